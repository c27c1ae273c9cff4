//! Draws a slope as a row of narrow columns, each cut from the art of level ground.

use gamma_engine::{EntityRef, Side};
use gamma_look::Fit;
use glam::{DVec2, UVec2};

use super::Sprite;
use crate::canvas::{Canvas, steps_across};
use crate::graphic::Graphic;
use crate::rect::Rect;

/// Columns to a unit, unless they would be narrower than a pixel.
const COLUMNS: f64 = 16.0;

/// The shape of an entity that is a ramp.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ramp {
    pub rises_left: bool,
    /// Only its surface is drawn, since it can be passed through.
    pub is_thin: bool,
    /// How deep its surface is drawn, in units, even where that reaches below its box. This lets its
    /// grass run on over the ground that it rises from.
    pub least_depth: f32,
}

impl Sprite {
    /// Whether a ramp's columns are cut from it. Otherwise it is a picture of the whole ramp.
    pub(crate) fn is_material(&self) -> bool {
        self.auto_tile.is_some() || self.fit == Fit::Repeat || self.idle.at(0).is_flat()
    }
}

impl Ramp {
    /// How thick a one-way ramp is drawn, in units.
    pub(crate) const THICKNESS: f64 = 0.3125;

    /// `None` for anything else.
    pub(crate) fn of(entity: EntityRef) -> Option<Self> {
        let uphill = entity.uphill()?;
        let is_thin = entity.has_tag("one_way");
        Some(Self { rises_left: uphill == Side::Left, is_thin, least_depth: 0.0 })
    }

    /// Draws `graphic`, one of `sprite`'s, on a ramp whose box is `area` of the canvas.
    #[inline(never)]
    pub(crate) fn draw(self, canvas: &mut Canvas, sprite: &Sprite, graphic: Graphic, area: Rect) {
        let (size, frame) = (area.size(), graphic.texels().max(UVec2::ONE));
        let count = (size.x / canvas.unit.x * COLUMNS).min(size.x).round().max(1.0);
        let width = size.x / count;
        // An auto-tiled surface is the middle of the top edge, and the middle tile lies under it.
        let (surface, filling, texel) = match sprite.auto_tile {
            Some(_) => {
                let tile = |row| graphic.beside(frame * UVec2::new(1, row), frame);
                (tile(0), tile(1), canvas.unit / frame.as_dvec2())
            }
            None => (graphic, graphic, canvas.unit * sprite.texel),
        };
        let [visible, _] = steps_across(canvas.visible, area.min, DVec2::new(width, 1.0));
        for number in (visible.start.max(0)..visible.end.min(count as i64)).map(|it| it as f64) {
            let share = if self.rises_left { count - number } else { number + 1.0 } / count;
            let min = DVec2::new(area.min.x + number * width, area.max.y - size.y * share);
            let bottom = match self.is_thin {
                true => min.y + Self::THICKNESS * canvas.unit.y,
                false => area.max.y.max(min.y + f64::from(self.least_depth) * canvas.unit.y),
            };
            let column = Rect { min, max: DVec2::new(area.min.x + (number + 1.0) * width, bottom) };
            if graphic.is_flat() {
                canvas.put(graphic, column);
                continue;
            }
            let across = (width / texel.x).round().max(1.0);
            let from = UVec2::new((number * width / texel.x).round() as u32 % frame.x, 0);
            let mut fill = |art: Graphic, part: Rect| {
                let strip = art.part(from, frame.with_x(across as u32));
                // Just over the width, so that rounding never starts a second copy.
                let texel = texel.with_x(width * 1.001 / f64::from(strip.texels().x));
                canvas.repeat(strip, part, texel);
            };
            let seam = bottom.min(min.y + texel.y * f64::from(frame.y));
            fill(surface, Rect { max: column.max.with_y(seam), ..column });
            if seam < bottom {
                fill(filling, Rect { min: min.with_y(seam), ..column });
            }
        }
    }
}
