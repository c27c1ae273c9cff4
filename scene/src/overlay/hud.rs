use gamma_engine::render::Color;
use glam::DVec2;
use smol_str::format_smolstr;

use super::{Overlay, Readout, Style};
use crate::costume::Wardrobe;
use crate::region::Region;
use crate::shot::Shot;
use crate::time::Moment;
use gamma_look::{Hud, HudItem};

/// A row of icons stops at this many.
const MOST_ICONS: f64 = 20.0;

impl Overlay<'_> {
    pub(super) fn hud(&mut self, hud: &Hud, shot: &Shot, readout: &mut Readout) {
        let room = self.screen.visible.grown(-(self.style.size * 0.6).round());
        for (number, (part, items)) in hud.parts().enumerate() {
            let names = Hud::names_of(part);
            let said = names
                .iter()
                .find_map(|name| shot.world.value(&format_smolstr!("hud.{name}"))?.as_bool());
            if !said
                .unwrap_or_else(|| !hud.hidden.iter().any(|name| names.contains(&name.as_str())))
            {
                continue;
            }
            // The row is drawn from the screen's corner, and moved once its width is known.
            let (first_quad, mut pen) = (self.screen.quads.len(), 0.0);
            for item in items {
                let player = item.player.unwrap_or(1).saturating_sub(1) as usize;
                let value =
                    item.value.as_ref().map_or("", |name| readout.value(shot.world, name, player));
                pen = self.hud_item(item, value, &shot.stage.wardrobe, pen, shot.moment)
                    + self.style.size;
            }
            let size = DVec2::new(pen - self.style.size, self.style.line_height());
            let along = DVec2::new((number % 3) as f64 / 2.0, (number / 3) as f64);
            let corner = (room.min + (room.size() - size) * along).floor().as_vec2();
            self.screen.quads[first_quad..].iter_mut().for_each(|quad| quad.position += corner);
        }
    }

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
