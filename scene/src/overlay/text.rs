//! Text, measured, wrapped and drawn from a cache of glyphs.

use std::fmt::{Arguments, Write};

use gamma_engine::render::Color;
use glam::DVec2;

use super::glyphs::GlyphCache;
use crate::canvas::Canvas;
use crate::font::Face;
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

impl TextStyle<'_> {
    pub(crate) fn monospaced(size: f64, color: Color) -> Self {
        Self { face: None, size, color, shadow: Color::TRANSPARENT }
    }

    fn pixels(&self) -> u16 {
        self.size.clamp(1.0, MAX_TEXT_SIZE).round() as u16
    }

    pub(crate) fn line_height(&self) -> f64 {
        (f64::from(self.pixels()) * 1.3).round()
    }
}

/// Draws text, and keeps the texture of its glyphs.
#[derive(Default)]
pub(crate) struct TextRenderer {
    built_in: Face,
    pub(super) shaped: LineCache,
    pub glyphs: GlyphCache,
    scratch: String,
}

impl TextRenderer {
    /// The width of a line in pixels.
    pub(crate) fn measure(&mut self, style: &TextStyle, text: &str) -> f64 {
        let face = face_for(style, text, &self.built_in);
        // The built-in font is thin for a HUD.
        let bold = style.face.is_some() && face.bytes.is_none();
        self.shaped.shape(face, style.pixels(), bold, text).width
    }

    /// Draws a line from its top-left corner, and gives its width.
    pub(crate) fn write(
        &mut self,
        canvas: &mut Canvas,
        style: &TextStyle,
        text: &str,
        corner: DVec2,
    ) -> f64 {
        let width = self.measure(style, text);
        let face = face_for(style, text, &self.built_in);
        let em = f64::from(style.pixels());
        let drop = (em / 14.0).round().max(1.0);
        for (color, shift) in [(style.shadow, drop), (style.color, 0.0)] {
            let baseline = corner + DVec2::new(0.0, em) + shift;
            for &(key, place) in self.shaped.latest().glyphs.iter().filter(|_| color.0[3] > 0) {
                if let Some((graphic, area)) = self.glyphs.glyph(face, key) {
                    canvas.put(graphic.tinted(color), area.moved(baseline + place));
                }
            }
        }
        width
    }

    /// As [`write`](Self::write), with no new string.
    pub(crate) fn write_formatted(
        &mut self,
        canvas: &mut Canvas,
        style: &TextStyle,
        line: Arguments,
        corner: DVec2,
    ) {
        let mut text = std::mem::take(&mut self.scratch);
        text.clear();
        if text.write_fmt(line).is_ok() {
            self.write(canvas, style, &text, corner);
        }
        self.scratch = text;
    }

    /// Splits off as much of `text` as fits in `width`, at a space or a line break if it can.
    pub(crate) fn wrap<'t>(
        &mut self,
        style: &TextStyle,
        text: &'t str,
        width: f64,
    ) -> (&'t str, &'t str) {
        let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
        let line = line.trim_end();
        // Only as much is shaped as could fit, or else a long paragraph would take quadratic time.
        let mut length = FIRST_TRY;
        while self.measure(style, &line[..line.ceil_char_boundary(length)]) <= width {
            if length >= line.len() {
                return (line, rest);
            }
            length *= 2;
        }
        let stops = &self.shaped.latest().stops;
        let fitting = stops.iter().take_while(|stop| stop.1 <= width).count();
        let most = stops.get(fitting.saturating_sub(1)).map_or(line.len(), |stop| stop.0);
        let space = line[..line.ceil_char_boundary(most + 1)].rfind(' ').filter(|&at| at > 0);
        let end = space.unwrap_or(most);
        (&line[..end], text[end..].trim_start_matches(' '))
    }
}

/// The style's font, or the built-in one if that has letters of `text` which it lacks.
fn face_for<'a>(style: &TextStyle<'a>, text: &str, built_in: &'a Face) -> &'a Face {
    let own = style.face.filter(|face| face.bytes.is_some());
    own.filter(|face| face.covers(text) || !built_in.covers(text)).unwrap_or(built_in)
}
