//! Text, measured, wrapped and drawn from a cache of glyphs.

use gamma_engine::render::Color;
use glam::DVec2;

use super::glyphs::GlyphCache;
use super::{Overlay, SMALLEST_TEXT};
use crate::font::{Face, Font};
use crate::shortcuts::LineCache;

const MAX_TEXT_SIZE: f64 = 300.0;
/// The bytes that are shaped at first, in looking for where a line must break.
const FIRST_TRY: usize = 80;

/// How a line of text is drawn.
#[derive(Clone, Copy)]
pub(crate) struct TextStyle<'a> {
    /// `None` is the built-in monospaced font, at its own weight.
    pub face: Option<&'a Face>,
    /// The height of the em in pixels.
    pub size: f64,
    pub color: Color,
    pub shadow: Color,
}

impl<'a> TextStyle<'a> {
    pub(crate) fn monospaced(size: f64, color: Color) -> Self {
        Self { face: None, size, color, shadow: Color::TRANSPARENT }
    }

    /// Larger or smaller, but no smaller than can be read, unless it is already.
    pub(crate) fn scaled(self, factor: f64) -> Self {
        Self { size: (self.size * factor).round().max(self.size.min(SMALLEST_TEXT)), ..self }
    }

    /// Smaller, if need be, so that a line which is now `width` pixels wide takes at most `room`.
    pub(crate) fn fitted(self, width: f64, room: f64) -> Self {
        Self { size: (self.size * (room / width).min(1.0)).floor().max(1.0), ..self }
    }

    fn pixels(&self) -> u16 {
        self.size.clamp(1.0, MAX_TEXT_SIZE).round() as u16
    }

    pub(crate) fn line_height(&self) -> f64 {
        (f64::from(self.pixels()) * 1.3).round()
    }

    /// The font for `text`. The built-in face stands in if only it has all of the letters.
    fn font(&self, text: &str, built_in: &'a Face) -> Font<'a> {
        let own = self.face.filter(|face| face.bytes.is_some());
        let own = own.filter(|face| face.covers(text) || !built_in.covers(text));
        // The built-in face is too thin for a HUD.
        let bold = self.face.is_some() && own.is_none();
        Font { face: own.unwrap_or(built_in), pixels: self.pixels(), bold }
    }
}

/// The shaped lines and the rasterised glyphs that are kept from frame to frame.
#[derive(Default)]
pub(crate) struct TextCache {
    built_in: Face,
    pub(super) shaped: LineCache,
    pub glyphs: GlyphCache,
}

impl Overlay<'_> {
    /// The width of a line in pixels.
    pub(super) fn measure(&mut self, style: &TextStyle, text: &str) -> f64 {
        self.cache.shaped.shape(style.font(text, &self.cache.built_in), text).width
    }

    /// Draws a line from its top-left corner, and gives its width.
    pub(super) fn write(&mut self, style: &TextStyle, text: &str, corner: DVec2) -> f64 {
        let font = style.font(text, &self.cache.built_in);
        let (line, em) = (self.cache.shaped.shape(font, text), f64::from(font.pixels));
        let drop = (em / 14.0).round().max(1.0);
        for (color, shift) in [(style.shadow, drop), (style.color, 0.0)] {
            let baseline = corner + DVec2::new(0.0, em) + shift;
            for &(id, place) in line.glyphs.iter().filter(|_| color.0[3] > 0) {
                if let Some((graphic, area)) = self.cache.glyphs.glyph(font, id) {
                    self.screen.put(graphic.tinted(color), area.moved(baseline + place));
                }
            }
        }
        line.width
    }

    /// Wraps `text` to `width` pixels, and gives its size. With a top-left `corner`, it also draws
    /// it, with `align` of each line's spare room to the left. Lines beyond a screenful are left out.
    pub(super) fn text_block(
        &mut self,
        style: &TextStyle,
        mut text: &str,
        width: f64,
        align: f64,
        corner: Option<DVec2>,
    ) -> DVec2 {
        let mut size = DVec2::ZERO;
        while !text.is_empty() && size.y < self.screen.visible.size().y {
            let (line, rest) = self.wrap(style, text, width);
            let length = self.measure(style, line);
            if let Some(corner) = corner {
                let place = corner + DVec2::new((width - length) * align, size.y);
                self.write(style, line, (place + 1e-6).floor());
            }
            (size, text) = (DVec2::new(size.x.max(length), size.y + style.line_height()), rest);
        }
        size
    }

    /// Splits off as much of `text` as fits in `width` pixels, at a space or a line break if it can.
    fn wrap<'t>(&mut self, style: &TextStyle, text: &'t str, width: f64) -> (&'t str, &'t str) {
        let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
        let line = line.trim_end();
        // Only as much is shaped as could fit, or else a long paragraph would take quadratic time.
        let (mut length, width) = (FIRST_TRY, width.max(0.0));
        while self.measure(style, &line[..line.ceil_char_boundary(length)]) <= width {
            if length >= line.len() {
                return (line, rest);
            }
            length *= 2;
        }
        let stops = &self.cache.shaped.latest().stops;
        let fitting = stops.iter().take_while(|stop| stop.1 <= width).count();
        let most = stops.get(fitting.saturating_sub(1)).map_or(line.len(), |stop| stop.0);
        let space = line[..line.ceil_char_boundary(most + 1)].rfind(' ').filter(|&at| at > 0);
        let end = space.unwrap_or(most);
        (&line[..end], text[end..].trim_start_matches(' '))
    }
}
