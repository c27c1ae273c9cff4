use std::collections::BTreeMap;
use std::fmt::{Display, Write};
use std::ops::Range;

use gamma_engine::render::Color;
use glam::DVec2;

use super::{Overlay, Style};
use crate::costume::Wardrobe;
use crate::look::{Hud, HudItem};
use crate::region::Region;
use crate::time::{Moment, TICK};

/// A row of icons stops at this many.
const MOST_ICONS: f64 = 20.0;
const PARTS: [&str; 6] =
    ["top_left", "top_center", "top_right", "bottom_left", "bottom_center", "bottom_right"];

/// The numbers of the parts that `"all"`, a section's name or a part's name stands for.
pub(crate) fn parts_named(name: &str) -> Option<Range<usize>> {
    match name {
        "all" => Some(0..6),
        "top" => Some(0..3),
        "bottom" => Some(3..6),
        _ => PARTS.iter().position(|&part| part == name).map(|part| part..part + 1),
    }
}

impl Hud {
    /// Each part's key and items.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (&'static str, &Vec<HudItem>)> {
        let Self {
            top_left, top_center, top_right, bottom_left, bottom_center, bottom_right, ..
        } = self;
        PARTS.into_iter().zip([
            top_left,
            top_center,
            top_right,
            bottom_left,
            bottom_center,
            bottom_right,
        ])
    }
}

/// Writes the world's value of that name for a character, counted from 0, if it has one.
pub(crate) type Readings<'a> = &'a dyn Fn(&str, usize, &mut String);

/// What the game has said about the HUD and messages.
#[derive(Default)]
pub(crate) struct HudState {
    values: BTreeMap<String, String>,
    /// For each part, what overrides the level's `hidden`.
    shown: [Option<bool>; 6],
    message: String,
    message_ticks: Range<u64>,
    /// Where text is put together.
    scratch: String,
}

impl HudState {
    pub(crate) fn set_value(&mut self, name: &str, value: impl Display) {
        if let Some(text) = self.values.get_mut(name) {
            text.clear();
            // Writing to a string cannot fail.
            let _ = write!(text, "{value}");
        } else {
            self.values.insert(name.into(), value.to_string());
        }
    }

    pub(crate) fn show(&mut self, name: &str, shown: bool) -> bool {
        parts_named(name).map(|parts| self.shown[parts].fill(Some(shown))).is_some()
    }

    pub(crate) fn say(&mut self, text: &str, tick: u64, seconds: f64) {
        text.clone_into(&mut self.message);
        self.message_ticks = tick..tick.saturating_add((seconds / TICK).round() as u64);
    }

    pub(crate) fn draw_hud(
        &mut self,
        overlay: &mut Overlay,
        hud: &Hud,
        wardrobe: &Wardrobe,
        readings: Readings,
        moment: Moment,
    ) {
        let margin = (overlay.style.size * 0.6).round();
        let room = overlay.screen.visible.grown(-margin);
        for (part, (_, items)) in hud.parts().enumerate() {
            let hidden = hud
                .hidden
                .iter()
                .filter_map(|name| parts_named(name))
                .any(|parts| parts.contains(&part));
            if !self.shown[part].unwrap_or(!hidden) {
                continue;
            }
            // The row is drawn from the screen's corner, and moved once its width is known.
            let (first_quad, mut pen) = (overlay.screen.quads.len(), 0.0);
            for item in items {
                self.scratch.clear();
                if let Some(name) = &item.value {
                    let player = item.player.unwrap_or(1).saturating_sub(1) as usize;
                    write_value(&self.values, readings, name, player, &mut self.scratch);
                }
                pen = overlay.hud_item(item, &self.scratch, wardrobe, pen, moment)
                    + overlay.style.size;
            }
            let size = DVec2::new(pen - overlay.style.size, overlay.style.line_height());
            let along = DVec2::new((part % 3) as f64 / 2.0, (part / 3) as f64);
            let corner = (room.min + (room.size() - size) * along).floor().as_vec2();
            overlay.screen.quads[first_quad..].iter_mut().for_each(|quad| quad.position += corner);
        }
    }

    pub(crate) fn draw_message(
        &mut self,
        overlay: &mut Overlay,
        readings: Readings,
        moment: Moment,
    ) {
        if !self.message_ticks.contains(&moment.tick) {
            return;
        }
        self.scratch.clear();
        let mut rest = self.message.as_str();
        while let Some((before, (name, after))) =
            rest.split_once('{').and_then(|(before, after)| Some((before, after.split_once('}')?)))
        {
            self.scratch.push_str(before);
            let length = self.scratch.len();
            write_value(&self.values, readings, name, 0, &mut self.scratch);
            if self.scratch.len() == length && !self.values.contains_key(name) {
                self.scratch.extend(["{", name, "}"]);
            }
            rest = after;
        }
        self.scratch.push_str(rest);
        overlay.message(&self.scratch);
    }
}

fn write_value(
    values: &BTreeMap<String, String>,
    readings: Readings,
    name: &str,
    player: usize,
    out: &mut String,
) {
    match values.get(name) {
        Some(text) => out.push_str(text),
        None => readings(name, player, out),
    }
}

impl Overlay<'_> {
    /// Draws an item along the top of the screen from `left`, and gives where it ends.
    fn hud_item(
        &mut self,
        item: &HudItem,
        value: &str,
        wardrobe: &Wardrobe,
        left: f64,
        moment: Moment,
    ) -> f64 {
        let style =
            Style { color: item.color.map_or(self.style.color, |color| color.0), ..self.style };
        let gap = (style.size * 0.35).round();
        let mut pen = left;
        let icons = |overlay: &mut Self, pen: &mut f64, count: usize| {
            let Some(costume) = item.icon.as_ref().and_then(|name| wardrobe.find(name)) else {
                return;
            };
            let size =
                icon_size(wardrobe[costume].idle.at(0).texels().as_dvec2(), style.line_height());
            for _ in 0..count {
                let area = Region::at(DVec2::new(*pen, (style.line_height() - size.y) / 2.0), size);
                wardrobe[costume].stamp(
                    &mut overlay.screen,
                    area,
                    moment.milliseconds_since(0),
                    Color::WHITE,
                );
                *pen += size.x + gap;
            }
        };
        let words = |overlay: &mut Self, pen: &mut f64, text: &str| {
            if !text.is_empty() {
                *pen +=
                    overlay.scribe.write(&mut overlay.screen, &style, text, DVec2::new(*pen, 0.0))
                        + gap;
            }
        };
        let label = item.label.as_deref().unwrap_or_default();
        if item.repeat {
            words(self, &mut pen, label);
            icons(
                self,
                &mut pen,
                value.parse().map_or(0.0, |count: f64| count.min(MOST_ICONS)) as usize,
            );
        } else {
            icons(self, &mut pen, 1);
            words(self, &mut pen, label);
            words(self, &mut pen, value);
        }
        pen - gap
    }
}

/// About as tall as a line, but small art is enlarged by a whole number.
fn icon_size(texels: DVec2, line_height: f64) -> DVec2 {
    let scale = line_height / texels.y;
    texels * if scale > 1.0 { scale.round() } else { scale }
}
