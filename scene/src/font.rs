//! Fonts, and the shaping of a line of text into glyphs.

use std::sync::Arc;

use glam::DVec2;
use swash::shape::ShapeContext;
use swash::text::Codepoint;
use swash::{CacheKey, FontRef, GlyphId};

/// A font, parsed once.
#[derive(Clone)]
pub(crate) struct Face {
    /// `None` is the built-in font.
    pub(crate) bytes: Option<Arc<[u8]>>,
    offset: u32,
    key: CacheKey,
}

impl Face {
    /// Bytes that are no font give the built-in one.
    pub(crate) fn new(bytes: Option<Arc<[u8]>>) -> Self {
        let offset = bytes.as_ref().and_then(|bytes| Some(FontRef::from_index(bytes, 0)?.offset));
        let (bytes, offset) = bytes.zip(offset).unzip();
        Self { bytes, offset: offset.unwrap_or(0), key: CacheKey::new() }
    }

    pub(crate) fn font(&self) -> FontRef<'_> {
        let data = self.bytes.as_deref().unwrap_or(gamma_look::BUILT_IN_FONT);
        FontRef { data, offset: self.offset, key: self.key }
    }

    pub(crate) fn covers(&self, text: &str) -> bool {
        let charmap = self.font().charmap();
        // Shaping joins an accent to its letter.
        let needs_glyph = |letter: &char| !letter.is_whitespace() && letter.combining_class() == 0;
        text.chars().filter(needs_glyph).all(|letter| charmap.map(letter) != 0)
    }
}

impl Default for Face {
    fn default() -> Self {
        Self::new(None)
    }
}

/// A face at one size and weight.
#[derive(Clone, Copy)]
pub(crate) struct Font<'a> {
    pub face: &'a Face,
    /// The height of the em.
    pub pixels: u16,
    pub bold: bool,
}

/// Stands for a [`Font`] in a cache.
pub(crate) type FontKey = (CacheKey, u16, bool);

impl Font<'_> {
    pub(crate) fn key(self) -> FontKey {
        (self.face.key, self.pixels, self.bold)
    }
}

/// A line of text, shaped.
#[derive(Default)]
pub(crate) struct Line {
    /// Each glyph with its place from the start of the baseline.
    pub glyphs: Vec<(GlyphId, DVec2)>,
    /// For each letter or ligature: the bytes and the pixels from the line's start to its end.
    pub stops: Vec<(usize, f64)>,
    /// In pixels.
    pub width: f64,
}

impl Line {
    /// Replaces this line with `text`.
    pub(crate) fn shape(&mut self, context: &mut ShapeContext, font: Font, text: &str) {
        self.glyphs.clear();
        self.stops.clear();
        self.width = 0.0;
        let mut shaper = context.builder(font.face.font()).size(font.pixels.into()).build();
        shaper.add_str(text);
        shaper.shape_with(|cluster| {
            for glyph in cluster.glyphs {
                if !cluster.info.is_whitespace() {
                    let place = DVec2::new(self.width + f64::from(glyph.x), -f64::from(glyph.y));
                    self.glyphs.push((glyph.id, place));
                }
                self.width += f64::from(glyph.advance.round());
            }
            self.stops.push((cluster.source.end as usize, self.width));
        });
    }
}
