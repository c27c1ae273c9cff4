use gamma_look::{Hud, HudItem};
use glam::DVec2;
use smol_str::format_smolstr;

use super::{Overlay, TextStyle};
use crate::hud_text::HudText;
use crate::rect::Rect;

/// A row of icons stops at this many.
const MAX_ICONS: f64 = 20.0;

impl Overlay<'_> {
    pub(super) fn hud(&mut self, values: &HudText, scratch: &mut String) {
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
                let player = item.player.unwrap_or(1).saturating_sub(1) as usize;
                scratch.clear();
                item.value.as_ref().and_then(|name| values.append(world, name, player, scratch));
                pen = self.hud_item(item, scratch, pen) + self.style.size;
            }
            let size = DVec2::new(pen - self.style.size, self.style.line_height());
            let along = DVec2::new((number % 3) as f64 / 2.0, (number / 3) as f64);
            let corner = (room.min + (room.size() - size) * along).floor().as_vec2();
            self.screen.quads[first_quad..].iter_mut().for_each(|quad| quad.position += corner);
        }
    }

    /// Draws an item along the top of the screen from `pen`, and gives where it ends.
    fn hud_item(&mut self, item: &HudItem, value: &str, mut pen: f64) -> f64 {
        let style =
            TextStyle { color: item.color.map_or(self.style.color, |it| it.0), ..self.style };
        let (gap, height) = ((style.size * 0.35).round(), style.line_height());
        let label = item.label.as_deref().unwrap_or_default();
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
}

/// About as tall as a line, but small art is enlarged by a whole number.
fn icon_size(texels: DVec2, line_height: f64) -> DVec2 {
    let scale = line_height / texels.y;
    texels * if scale > 1.0 { scale.round() } else { scale }
}
