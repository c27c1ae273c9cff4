//! What belongs to things in the level but is drawn over it: painters' shapes, and prompts.

use gamma_engine::Vector;
use gamma_look::{Drawing, Figure, Shape};
use glam::DVec2;

use super::{Overlay, TextStyle};
use crate::canvas::Viewport;
use crate::math::direction;
use crate::rect::Rect;
use crate::shapes::{depth_of, draw_shape};
use crate::world::{interpolated, units};

/// How many times a second a prompt bobs.
const BOB_RATE: f64 = 1.2;

impl Overlay<'_> {
    /// Draws those shapes of one space that have no depth.
    pub(super) fn shapes(&mut self, drawing: &Drawing, on_screen: bool, scratch: &mut String) {
        let size = self.screen.visible.size();
        let screen_space = Viewport {
            unit: DVec2::splat(size.y / Drawing::SCREEN_HEIGHT),
            visible: Rect::at(DVec2::NEG_Y * size.y, size),
        };
        let space = if on_screen { screen_space } else { self.viewport };
        let is_due = |it: &&Shape| it.is_on_screen == on_screen && depth_of(it).is_none();
        for shape in drawing.shapes().iter().filter(is_due) {
            if let Figure::Text(words, at) = &shape.figure {
                let text = self.texts.fill(self.cx.world, drawing.words(words), scratch);
                self.painted_text(shape, text, *at, space);
            }
            draw_shape(self.cx, &mut space.canvas(self.screen.quads), drawing, shape);
        }
    }

    fn painted_text(&mut self, shape: &Shape, text: &str, at: Vector, space: Viewport) {
        let size = shape.size.map_or(self.style.size, |size| size * space.unit.y).max(1.0);
        let style =
            TextStyle { size, color: shape.color.unwrap_or(self.style.color), ..self.style };
        let height = style.line_height() * text.lines().count() as f64;
        let mut pen = space.to_screen(units(at)) - DVec2::Y * height / 2.0;
        // No letter is more than a few ems wide, so text this far off need not even be shaped.
        let reach = DVec2::new(4.0 * style.line_height() * text.len() as f64, 2.0 * height);
        if !Rect::around(pen, 2.0 * reach).overlaps(self.screen.visible) {
            return;
        }
        for line in text.lines() {
            let indent = self.measure(&style, line) * shape.align;
            self.write(&style, line, (pen - DVec2::X * indent).floor());
            pen.y += style.line_height();
        }
    }

    /// Draws the key for `up`, and any words, over each entity that has a prompt.
    pub(super) fn prompts(&mut self, scratch: &mut String) {
        let (world, moment) = (self.cx.world, self.cx.moment);
        let style = self.style.scaled(0.7);
        let bob = direction(moment.seconds_since(0) * BOB_RATE * 360.0).y * style.size / 8.0;
        for (entity, words) in world.prompts() {
            let Some(entity) = world.get(*entity) else { continue };
            let area = interpolated(entity.bounds(), entity.moved(), moment.alpha);
            let top = self.viewport.to_screen(area.centre().with_y(area.max.y));
            if !Rect::around(top, DVec2::splat(8.0 * style.size)).overlaps(self.screen.visible) {
                continue;
            }
            let width = self.key_hint(&style, "{key.up}", words, None, scratch);
            let padding = (style.size * 0.3).round();
            let size = DVec2::new(width, style.line_height()) + 2.0 * padding;
            let corner = top - DVec2::new(size.x / 2.0, size.y + style.size * 0.6 + bob);
            let corner = corner.min(self.screen.visible.max - size).max(DVec2::ZERO).round();
            self.rounded_box(Self::PANEL, Rect::at(corner, size));
            self.key_hint(&style, "{key.up}", words, Some(corner + padding), scratch);
        }
    }
}
