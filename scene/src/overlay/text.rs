//! Lines of text, shaped and drawn from a cache of glyphs.

use std::collections::HashMap;
use std::fmt::{Arguments, Write};
use std::sync::Arc;

use etagere::AtlasAllocator;
use gamma_engine::render::{Color, Image, RenderError, RenderHelper};
use glam::{DVec2, UVec2};
use swash::scale::{Render, ScaleContext, Source};
use swash::shape::ShapeContext;
use swash::text::Codepoint;
use swash::{CacheKey, FontRef, GlyphId};

use crate::atlas::{GLYPH_TEXTURE, blank, empty_room, find_room, paste};
use crate::canvas::Canvas;
use crate::picture::Picture;
use crate::region::Region;

/// The sides of the glyph texture when it is first needed, and at most.
const FIRST_SIDE: u32 = 496;
const LAST_SIDE: u32 = 4 * FIRST_SIDE;
const LARGEST_LETTERS: f64 = 300.0;

/// A font, parsed once.
#[derive(Clone)]
pub(crate) struct Face {
    /// `None` is the built-in font.
    bytes: Option<Arc<[u8]>>,
    offset: u32,
    key: CacheKey,
}

impl Face {
    /// Bytes that are no font give the built-in one.
    pub(crate) fn new(bytes: Option<Arc<[u8]>>) -> Self {
        let offset = bytes.as_ref().and_then(|bytes| Some(FontRef::from_index(bytes, 0)?.offset));
        Self {
            bytes: bytes.filter(|_| offset.is_some()),
            offset: offset.unwrap_or(0),
            key: CacheKey::new(),
        }
    }

    fn font(&self) -> FontRef<'_> {
        let data = self.bytes.as_deref().unwrap_or(epaint_default_fonts::HACK_REGULAR);
        FontRef { data, offset: self.offset, key: self.key }
    }

    fn covers(&self, text: &str) -> bool {
        let charmap = self.font().charmap();
        // Shaping joins an accent to its letter.
        let needs_glyph = |letter: &char| !letter.is_whitespace() && letter.combining_class() == 0;
        text.chars().filter(needs_glyph).all(|letter| charmap.map(letter) != 0)
    }
}

/// How a line is lettered.
#[derive(Clone, Copy)]
pub(crate) struct Style<'a> {
    /// `None` is the built-in monospaced font, at its own weight.
    pub face: Option<&'a Face>,
    /// The height of the em in pixels.
    pub size: f64,
    pub color: Color,
    pub shadow: Color,
}

impl Style<'_> {
    pub(crate) fn monospaced(size: f64, color: Color) -> Self {
        Self { face: None, size, color, shadow: Color::TRANSPARENT }
    }

    fn pixels(&self) -> u16 {
        self.size.clamp(1.0, LARGEST_LETTERS).round() as u16
    }

    pub(crate) fn line_height(&self) -> f64 {
        (f64::from(self.pixels()) * 1.3).round()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct GlyphKey {
    font: CacheKey,
    glyph: GlyphId,
    pixels: u16,
    bold: bool,
}

/// Draws text, and keeps the texture of its glyphs.
pub(crate) struct Scribe {
    built_in: Face,
    shaping: ShapeContext,
    /// The line that was shaped last: each glyph with its place from the start of the baseline.
    line: Vec<(GlyphKey, DVec2)>,
    cache: GlyphCache,
    scratch: String,
}

impl Scribe {
    pub(crate) fn new() -> Self {
        Self {
            built_in: Face::new(None),
            shaping: ShapeContext::new(),
            line: Vec::new(),
            cache: GlyphCache::new(),
            scratch: String::new(),
        }
    }

    /// The width of a line in pixels.
    pub(crate) fn measure(&mut self, style: &Style, text: &str) -> f64 {
        let face = face_for(style, text, &self.built_in);
        // The built-in font is thin for a HUD.
        let bold = style.face.is_some() && face.bytes.is_none();
        let mut shaper = self.shaping.builder(face.font()).size(style.pixels().into()).build();
        shaper.add_str(text);
        self.line.clear();
        let mut pen = 0.0;
        shaper.shape_with(|cluster| {
            for glyph in cluster.glyphs {
                let key =
                    GlyphKey { font: face.key, glyph: glyph.id, pixels: style.pixels(), bold };
                if !cluster.info.is_whitespace() {
                    self.line
                        .push((key, DVec2::new(pen + f64::from(glyph.x), -f64::from(glyph.y))));
                }
                pen += f64::from(glyph.advance.round());
            }
        });
        pen
    }

    /// Draws a line from its top-left corner, and gives its width.
    pub(crate) fn write(
        &mut self,
        canvas: &mut Canvas,
        style: &Style,
        text: &str,
        corner: DVec2,
    ) -> f64 {
        let width = self.measure(style, text);
        let face = face_for(style, text, &self.built_in);
        let em = f64::from(style.pixels());
        let drop = (em / 14.0).round().max(1.0);
        for (color, shift) in [(style.shadow, drop), (style.color, 0.0)] {
            let baseline = corner + DVec2::new(0.0, em) + shift;
            for &(key, place) in self.line.iter().filter(|_| color.0[3] > 0) {
                if let Some((picture, area)) = self.cache.glyph(face, key) {
                    canvas.put(picture.tinted(color), area.moved(baseline + place));
                }
            }
        }
        width
    }

    /// As [`write`](Self::write), with no new string.
    pub(crate) fn write_formatted(
        &mut self,
        canvas: &mut Canvas,
        style: &Style,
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
        style: &Style,
        text: &'t str,
        width: f64,
    ) -> (&'t str, &'t str) {
        let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
        let line = line.trim_end();
        if self.measure(style, line) <= width {
            return (line, rest);
        }
        let mut fits = |end: &usize| self.measure(style, &line[..*end]) <= width;
        let space = line.match_indices(' ').map(|space| space.0).take_while(&mut fits).last();
        let mut ends = line.char_indices().map(|(at, letter)| at + letter.len_utf8());
        let first = ends.next().unwrap_or(0);
        let end =
            space.filter(|&at| at > 0).or_else(|| ends.take_while(fits).last()).unwrap_or(first);
        (&line[..end], text[end..].trim_start_matches(' '))
    }

    /// Starts the glyph texture afresh if it overflowed, and says so: the text must be drawn again.
    pub(crate) fn make_room(&mut self) -> bool {
        self.cache.make_room()
    }

    /// Sends the glyph texture, if it has changed or `again` is set.
    pub(crate) fn upload(
        &mut self,
        renderer: &mut dyn RenderHelper,
        again: bool,
    ) -> Result<(), RenderError> {
        if (self.cache.changed || again) && !self.cache.glyphs.is_empty() {
            renderer.set_texture(GLYPH_TEXTURE, &self.cache.image)?;
        }
        self.cache.changed = false;
        Ok(())
    }
}

/// The style's font, or the built-in one if that has letters of `text` which it lacks.
fn face_for<'a>(style: &Style<'a>, text: &str, built_in: &'a Face) -> &'a Face {
    let own = style.face.filter(|face| face.bytes.is_some());
    own.filter(|face| face.covers(text) || !built_in.covers(text)).unwrap_or(built_in)
}

struct GlyphCache {
    scaling: ScaleContext,
    /// Each with its area about its place on the baseline. `None` if it has no outline.
    glyphs: HashMap<GlyphKey, Option<(Picture, Region)>>,
    room: AtlasAllocator,
    image: Image,
    changed: bool,
    overflowed: bool,
}

impl GlyphCache {
    /// It has no room, so that a game without text never pays for the texture.
    fn new() -> Self {
        Self {
            scaling: ScaleContext::new(),
            glyphs: HashMap::new(),
            room: empty_room(1),
            image: blank(UVec2::ONE),
            changed: false,
            overflowed: false,
        }
    }

    fn glyph(&mut self, face: &Face, key: GlyphKey) -> Option<(Picture, Region)> {
        if let Some(&known) = self.glyphs.get(&key) {
            return known;
        }
        let glyph = self.rasterise(face, key);
        self.glyphs.insert(key, glyph);
        self.changed = true;
        glyph
    }

    fn rasterise(&mut self, face: &Face, key: GlyphKey) -> Option<(Picture, Region)> {
        let pixels = f32::from(key.pixels);
        let mut scaler = self.scaling.builder(face.font()).size(pixels).hint(true).build();
        let weight = if key.bold { pixels / 50.0 } else { 0.0 };
        let mask =
            Render::new(&[Source::Outline]).embolden(weight).render(&mut scaler, key.glyph)?;
        let size = UVec2::new(mask.placement.width, mask.placement.height);
        let corner = find_room(&mut self.room, size);
        self.overflowed |= corner.is_none();
        let ink: Vec<_> = mask.data.iter().map(|&alpha| Color([255, 255, 255, alpha])).collect();
        paste(&mut self.image, corner?, size.x, &ink);
        let offset = DVec2::new(mask.placement.left.into(), (-mask.placement.top).into());
        Some((Picture::new(GLYPH_TEXTURE, corner?, size), Region::at(offset, size.as_dvec2())))
    }

    fn make_room(&mut self) -> bool {
        if self.overflowed {
            let side = (2 * self.image.width()).clamp(FIRST_SIDE, LAST_SIDE);
            (self.room, self.image) = (empty_room(side), blank(UVec2::splat(side)));
            self.glyphs.clear();
        }
        std::mem::take(&mut self.overflowed)
    }
}
