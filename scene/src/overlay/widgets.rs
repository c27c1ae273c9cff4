//! The small parts from which boxes, menus and prompts are made.

use gamma_engine::render::Color;
use glam::DVec2;

use super::{Overlay, TextStyle};
use crate::graphic::faded;
use crate::rect::Rect;

impl Overlay<'_> {
    /// The background of a box. It is nearly opaque, so that text can be read over any level.
    pub(super) const PANEL: Color = Color([0x14, 0x14, 0x24, 0xf0]);

    /// The width of a thin line, in whole pixels.
    pub(super) fn hairline(&self) -> f64 {
        (self.style.size / 12.0).round().max(1.0)
    }

    /// Fills a box, leaving out a small square at each corner.
    pub(super) fn rounded_box(&mut self, color: Color, area: Rect) {
        let notch = self.hairline();
        let (inner, edge) = (area.grown(-notch), DVec2::new(area.size().x - 2.0 * notch, notch));
        let middle = Rect { min: area.min.with_y(inner.min.y), max: area.max.with_y(inner.max.y) };
        self.screen.fill(color, middle);
        for y in [area.min.y, inner.max.y] {
            self.screen.fill(color, Rect::at(inner.min.with_y(y), edge));
        }
    }

    /// A rounded box with a line around it.
    pub(super) fn panel(&mut self, area: Rect) {
        let line = self.hairline();
        self.rounded_box(Self::PANEL, area);
        self.screen.outline(faded(self.accent, 0.75), area.grown(-2.0 * line), line);
    }

    /// Marks the line of a list that is selected.
    pub(super) fn highlight(&mut self, row: Rect) {
        self.screen.fill(faded(self.accent, 0.18), row);
        self.screen.fill(self.accent, Rect::at(row.min, row.size().with_x(self.style.size / 6.0)));
    }

    /// A triangle `width` pixels wide, from the middle of its `base`. It points down if `sign` is 1,
    /// and up if that is -1.
    pub(super) fn arrow(&mut self, base: DVec2, width: f64, sign: f64) {
        let (step, base) = (self.hairline(), base.round());
        let steps = (width / 2.0 / step).round().max(2.0);
        for number in 0..steps as u32 {
            let centre = base + DVec2::Y * sign * step * (f64::from(number) + 0.5);
            let size = DVec2::new(2.0 * (steps - f64::from(number)) - 1.0, 1.0) * step;
            self.screen.fill(self.accent, Rect::around(centre, size));
        }
    }

    /// Draws a template as large as fits in `area`. Small art is enlarged by a whole number.
    pub(super) fn picture(&mut self, template: &str, area: Rect, tint: Color) {
        let Some(sprite) = self.cx.sprites.find(template) else { return };
        let graphic = self.cx.sprites[sprite].idle.at(self.cx.moment.milliseconds_since(0));
        let texels = graphic.turned(graphic.texels().as_dvec2());
        let scale = (area.size() / texels).min_element();
        let size = texels * if scale > 1.0 { scale.floor() } else { scale };
        self.screen.put_steady(graphic.tinted(tint), Rect::around(area.centre(), size));
    }

    /// A key's name on a key cap, and then any words. It gives their width, and draws them if it is
    /// given their top-left `corner`.
    pub(super) fn key_hint(
        &mut self,
        style: &TextStyle,
        key: &str,
        words: &str,
        corner: Option<DVec2>,
        scratch: &mut String,
    ) -> f64 {
        let (world, gap) = (self.cx.world, (style.size * 0.35).round());
        let key = self.texts.fill(world, key, scratch);
        let ink = TextStyle { color: Self::PANEL, shadow: Color::TRANSPARENT, ..*style };
        let cap = DVec2::new(self.measure(&ink, key) + 2.0 * gap, style.line_height());
        if let Some(corner) = corner {
            self.rounded_box(self.accent, Rect::at(corner, cap));
            self.write(&ink, key, corner + DVec2::X * gap);
        }
        let words = self.texts.fill(world, words, scratch);
        match corner {
            _ if words.is_empty() => cap.x,
            Some(at) => cap.x + 2.0 * gap + self.write(style, words, at + DVec2::X * (cap.x + gap)),
            None => cap.x + 2.0 * gap + self.measure(style, words),
        }
    }
}
