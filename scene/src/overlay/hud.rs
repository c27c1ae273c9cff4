use gamma_look::{BarPlace, Hud, HudItem};
use glam::DVec2;
use smol_str::format_smolstr;

use super::{Overlay, TextStyle};
use crate::bars::{ScreenBar, health_of};
use crate::rect::Rect;
use crate::shapes::{BAR, draw_bar};

/// A row of icons stops at this many.
const MAX_ICONS: f64 = 20.0;

impl Overlay<'_> {
    pub(super) fn hud(&mut self, scratch: &mut String) {
        let (world, Some(hud)) = (self.cx.world, &self.cx.look.hud) else { return };
        let room = self.screen.visible.grown(-(self.style.size * 0.6).round());
        for (number, (part, items)) in hud.parts().enumerate() {
            let names = Hud::names_of(part);
            let set_by_game = |name| world.value(&format_smolstr!("hud.{name}"))?.as_bool();
            let starts_hidden = hud.hidden.iter().any(|name| names.contains(&name.as_str()));
            if !names.into_iter().find_map(set_by_game).unwrap_or(!starts_hidden) {
                continue;
            }
            // The row is drawn from the screen's corner, and moved once its width is known.
            let (first_quad, mut pen) = (self.screen.quads.len(), 0.0);
            for item in items {
                let player = item.player.map(|number| number.saturating_sub(1) as usize);
                scratch.clear();
                item.value
                    .as_ref()
                    .and_then(|name| self.texts.append(world, name, player, scratch));
                pen = self.hud_item(item, scratch, pen);
                if item.is_bar() {
                    let full = || self.texts.character(world, player).map(|it| health_of(it).1);
                    let most = item.max.or_else(|| full().map(f64::from)).unwrap_or(1.0);
                    pen = self.hud_bar(item, scratch.parse().unwrap_or(0.0) / most, pen);
                }
                pen += self.style.size;
            }
            let size = DVec2::new(pen - self.style.size, self.style.line_height());
            let along = DVec2::new((number % 3) as f64 / 2.0, (number / 3) as f64);
            let corner = (room.min + (room.size() - size) * along).floor().as_vec2();
            self.screen.quads[first_quad..].iter_mut().for_each(|quad| quad.position += corner);
        }
    }

    /// Draws an item along the top of the screen from `pen`, and gives where it ends.
    fn hud_item(&mut self, item: &HudItem, value: &str, mut pen: f64) -> f64 {
        let color = item.color.filter(|_| !item.is_bar()).map_or(self.style.color, |it| it.0);
        let (style, value) =
            (TextStyle { color, ..self.style }, if item.is_bar() { "" } else { value });
        let (gap, height) = ((style.size * 0.35).round(), style.line_height());
        let label = self.texts.language.translate(item.label.as_deref().unwrap_or_default());
        let count = || value.parse().map_or(0.0, |count: f64| count.min(MAX_ICONS)) as usize;
        // Each step is some icons, and then some words.
        let steps =
            if item.repeat { [(0, label), (count(), "")] } else { [(1, label), (0, value)] };
        let icon = item.icon.as_ref().and_then(|name| self.cx.sprites.find(name));
        let milliseconds = self.cx.moment.milliseconds_since(0);
        for (icons, words) in steps {
            for icon in icon.iter().cycle().take(icons).map(|&icon| &self.cx.sprites[icon]) {
                let size = icon_size(icon.idle.at(0).texels().as_dvec2(), height);
                let area = Rect::at(DVec2::new(pen, (height - size.y) / 2.0), size);
                self.screen.put_steady(icon.idle.at(milliseconds), area);
                pen += size.x + gap;
            }
            if !words.is_empty() {
                pen += self.write(&style, words, DVec2::X * pen) + gap;
            }
        }
        pen - gap
    }

    /// Draws an item's bar after what ends at `pen`, and gives where the bar ends.
    fn hud_bar(&mut self, item: &HudItem, share: f64, pen: f64) -> f64 {
        let (em, left) = (self.style.size, pen + (self.style.size * 0.35).round());
        let size = (DVec2::new(7.0, 0.75) * em).round();
        let area = Rect::at(DVec2::new(left, (self.style.line_height() - size.y) / 2.0), size);
        draw_bar(&mut self.screen, area, share, item.color.map_or(BAR, |it| it.0));
        left + size.x
    }

    /// Stacks wide health bars inwards from the top and the bottom, clear of the HUD.
    pub(super) fn screen_bars(&mut self, bars: &[ScreenBar], scratch: &mut String) {
        let (screen, em, style) =
            (self.screen.visible.size(), self.style.size, self.style.scaled(0.8));
        let size = DVec2::new((20.0 * em).min(screen.x * 0.5), 0.7 * em).round();
        let hud = self.cx.look.hud.as_ref();
        let middles = hud.map(|hud| [&hud.bottom_center, &hud.top_center].map(|it| !it.is_empty()));
        let mut taken =
            middles.unwrap_or_default().map(|is_used| if is_used { 2.1 } else { 0.6 } * em);
        for &ScreenBar { number, share } in bars {
            let Some(bar) = self.cx.look.health_bars.values().nth(number) else { continue };
            let label =
                self.texts.fill(self.cx.world, bar.label.as_deref().unwrap_or_default(), scratch);
            let words = self.block(&style, label, size.x, 0.5, None).y;
            let is_top = bar.place == BarPlace::Top;
            let (taken, height) = (&mut taken[usize::from(is_top)], words + size.y);
            let top = if is_top { *taken } else { screen.y - *taken - height };
            *taken += height + 0.3 * em;
            let corner = DVec2::new((screen.x - size.x) / 2.0, top).round();
            self.block(&style, label, size.x, 0.5, Some(corner));
            let area = Rect::at(corner + DVec2::Y * words, size);
            draw_bar(&mut self.screen, area, share, bar.color.map_or(BAR, |it| it.0));
        }
    }
}

/// About as tall as a line, but small art is enlarged by a whole number.
fn icon_size(texels: DVec2, line_height: f64) -> DVec2 {
    let scale = line_height / texels.y;
    texels * if scale > 1.0 { scale.round() } else { scale }
}
