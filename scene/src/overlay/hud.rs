//! The HUD, and the health bars across the top and the bottom.
//!
//! Nothing here overlaps. A part that is wider than the screen wraps between its items, and one that
//! would meet another moves inwards, past it.

use std::ops::Range;

use gamma_look::{BarPlace, Hud, HudItem};
use glam::DVec2;
use smol_str::format_smolstr;

use super::{Overlay, TextStyle};
use crate::bars::{ScreenBar, health_of};
use crate::rect::Rect;
use crate::shapes::{BAR, draw_bar};

/// A row of icons stops at this many.
const MAX_ICONS: f64 = 20.0;

/// Each part's number in [`Hud::parts`]. The corners are placed first, so it is a middle part that gives way.
const PLACING_ORDER: [usize; 6] = [0, 2, 1, 3, 5, 4];

/// Where each of [`Hud::parts`] is on the screen, if it shows.
#[derive(Default)]
pub(super) struct HudAreas([Option<Rect>; 6]);

impl HudAreas {
    /// How far the HUD comes in from the top and from the bottom, over the middle `width` of the `screen`.
    pub(super) fn depths(&self, screen: Rect, width: f64) -> [f64; 2] {
        let middle = Rect::around(screen.centre(), screen.size().with_x(width));
        let parts =
            |range: Range<usize>| self.0[range].iter().flatten().filter(|it| it.overlaps(middle));
        let top = parts(0..3).map(|it| it.max.y).fold(0.0, f64::max);
        [top, parts(3..6).map(|it| screen.max.y - it.min.y).fold(0.0, f64::max)]
    }
}

impl Overlay<'_> {
    pub(super) fn hud(&mut self, scratch: &mut String) -> HudAreas {
        let mut areas = HudAreas::default();
        let (world, Some(hud)) = (self.cx.world, &self.cx.look.hud) else { return areas };
        let room = self.screen.visible.grown(-(self.style.size * 0.6).round());
        for number in PLACING_ORDER {
            let Some((part, items)) = hud.parts().nth(number) else { continue };
            let names = Hud::names_of(part);
            let set_by_game = |name| world.value(&format_smolstr!("hud.{name}"))?.as_bool();
            let starts_hidden = hud.hidden.iter().any(|name| names.contains(&name.as_str()));
            if items.is_empty()
                || !names.into_iter().find_map(set_by_game).unwrap_or(!starts_hidden)
            {
                continue;
            }
            let (first_quad, is_top) = (self.screen.quads.len(), number < 3);
            let drawn = self.hud_part(items, room, (number % 3) as f64 / 2.0, scratch);
            let height = drawn.size().y;
            let mut area =
                drawn.moved(DVec2::Y * if is_top { room.min.y } else { room.max.y - height });
            let (edge, gap) =
                (&areas.0[if is_top { 0..3 } else { 3..6 }], DVec2::X * self.style.size / 2.0);
            let meets = |area: Rect| {
                let padded = Rect { min: area.min - gap, max: area.max + gap };
                edge.iter().flatten().find(|other| other.overlaps(padded))
            };
            while let Some(other) = meets(area) {
                let step = if is_top { other.max.y - area.min.y } else { other.min.y - area.max.y };
                area = area.moved(DVec2::Y * step);
            }
            self.move_quads(first_quad..self.screen.quads.len(), DVec2::Y * area.min.y);
            areas.0[number] = Some(area);
        }
        areas
    }

    /// Draws a part in rows from the very top of the screen, and gives the box around them. Each has
    /// `align` of its spare `room` to its left.
    fn hud_part(
        &mut self,
        items: &[HudItem],
        room: Rect,
        align: f64,
        scratch: &mut String,
    ) -> Rect {
        let (em, height) = (self.style.size, self.style.line_height());
        let left_of = |width: f64| (room.min.x + (room.size().x - width) * align).floor();
        // An item is drawn at the screen's corner. It is moved along its row once its width is known,
        // and the row is moved once that is full.
        let (mut row_start, mut width, mut top, mut widest) =
            (self.screen.quads.len(), 0.0, 0.0, 0.0_f64);
        for (number, item) in items.iter().enumerate() {
            let start = self.screen.quads.len();
            let own = self.hud_item(item, scratch);
            let mut pen = if number == 0 { 0.0 } else { (width + em).round() };
            if number > 0 && pen + own > room.size().x {
                self.move_quads(row_start..start, DVec2::new(left_of(width), top));
                (row_start, pen, top) = (start, 0.0, top + height);
            }
            self.move_quads(start..self.screen.quads.len(), DVec2::X * pen);
            width = pen + own;
            widest = widest.max(width);
        }
        self.move_quads(row_start..self.screen.quads.len(), DVec2::new(left_of(width), top));
        Rect::at(DVec2::X * left_of(widest), DVec2::new(widest, top + height))
    }

    fn move_quads(&mut self, quads: Range<usize>, by: DVec2) {
        self.screen.quads[quads].iter_mut().for_each(|quad| quad.position += by.as_vec2());
    }

    /// Draws an item at the screen's top-left corner, and gives its width.
    fn hud_item(&mut self, item: &HudItem, scratch: &mut String) -> f64 {
        let (world, player) = (self.cx.world, item.player.map(|it| it.saturating_sub(1) as usize));
        let label = item.label.as_deref().unwrap_or_default();
        let label_length = self.texts.fill_for(world, label, player, scratch).len();
        item.value.as_ref().and_then(|name| self.texts.append(world, name, player, scratch));
        let (label, value) = scratch.split_at(label_length);
        let width = self.icons_and_words(item, label, value);
        if !item.is_bar() {
            return width;
        }
        // Only a bar of `health` may lack a `max`.
        let (amount, most) = match item.max {
            Some(most) => (value.parse().unwrap_or(0.0), most),
            None => {
                let (health, most) = self.texts.character(world, player).map_or((0, 1), health_of);
                (health.into(), most.into())
            }
        };
        self.hud_bar(item, amount / most, width)
    }

    /// Draws all of an item but its bar, and gives where that ends.
    fn icons_and_words(&mut self, item: &HudItem, label: &str, value: &str) -> f64 {
        let mut pen = 0.0;
        let color = item.color.filter(|_| !item.is_bar()).map_or(self.style.color, |it| it.0);
        let (style, value) =
            (TextStyle { color, ..self.style }, if item.is_bar() { "" } else { value });
        let (gap, height) = ((style.size * 0.35).round(), style.line_height());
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
    pub(super) fn screen_bars(&mut self, bars: &[ScreenBar], hud: &HudAreas, scratch: &mut String) {
        let (screen, em, style) =
            (self.screen.visible.size(), self.style.size, self.style.scaled(0.8));
        let size = DVec2::new((20.0 * em).min(screen.x * 0.5), 0.7 * em).round();
        let mut taken =
            hud.depths(self.screen.visible, size.x).map(|it| (it + 0.2 * em).max(0.6 * em));
        for &ScreenBar { number, share } in bars {
            let Some(bar) = self.cx.look.health_bars.values().nth(number) else { continue };
            let label =
                self.texts.fill(self.cx.world, bar.label.as_deref().unwrap_or_default(), scratch);
            let words = self.text_block(&style, label, size.x, 0.5, None).y;
            let is_top = bar.place == BarPlace::Top;
            let (taken, height) = (&mut taken[usize::from(!is_top)], words + size.y);
            let top = if is_top { *taken } else { screen.y - *taken - height };
            *taken += height + 0.3 * em;
            let corner = DVec2::new((screen.x - size.x) / 2.0, top).round();
            self.text_block(&style, label, size.x, 0.5, Some(corner));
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
