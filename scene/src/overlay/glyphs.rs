//! Fonts, and a texture of the glyphs that have been drawn.

use std::collections::HashMap;
use std::sync::Arc;

use etagere::AtlasAllocator;
use gamma_engine::render::{Color, Image, RenderError, RenderHelper};
use glam::{DVec2, UVec2};
use swash::scale::{Render, ScaleContext, Source};
use swash::text::Codepoint;
use swash::{CacheKey, FontRef, GlyphId};

use crate::atlas::{GLYPH_TEXTURE, blank, empty_room, find_room};
use crate::picture::Picture;
use crate::region::Region;

/// The sides of the glyph texture when it is first needed, and at most.
const FIRST_SIDE: u32 = 496;
const LAST_SIDE: u32 = 4 * FIRST_SIDE;

/// A font, parsed once.
#[derive(Clone)]
pub(crate) struct Face {
    /// `None` is the built-in font.
    pub(super) bytes: Option<Arc<[u8]>>,
    offset: u32,
    pub(super) key: CacheKey,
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

    pub(super) fn font(&self) -> FontRef<'_> {
        let data = self.bytes.as_deref().unwrap_or(gamma_look::BUILT_IN_FONT);
        FontRef { data, offset: self.offset, key: self.key }
    }

    pub(super) fn covers(&self, text: &str) -> bool {
        let charmap = self.font().charmap();
        // Shaping joins an accent to its letter.
        let needs_glyph = |letter: &char| !letter.is_whitespace() && letter.combining_class() == 0;
        text.chars().filter(needs_glyph).all(|letter| charmap.map(letter) != 0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct GlyphKey {
    pub font: CacheKey,
    pub glyph: GlyphId,
    pub pixels: u16,
    pub bold: bool,
}

pub(super) struct GlyphCache {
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
    pub(super) fn new() -> Self {
        Self {
            scaling: ScaleContext::new(),
            glyphs: HashMap::new(),
            room: empty_room(1),
            image: blank(UVec2::ONE),
            changed: false,
            overflowed: false,
        }
    }

    pub(super) fn glyph(&mut self, face: &Face, key: GlyphKey) -> Option<(Picture, Region)> {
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
        self.image.paste(corner?, size.x, &ink);
        let offset = DVec2::new(mask.placement.left.into(), (-mask.placement.top).into());
        Some((Picture::new(GLYPH_TEXTURE, corner?, size), Region::at(offset, size.as_dvec2())))
    }

    /// Starts afresh if the texture overflowed, and says so: the text must be drawn again.
    pub(super) fn make_room(&mut self) -> bool {
        if self.overflowed {
            let side = (2 * self.image.width()).clamp(FIRST_SIDE, LAST_SIDE);
            (self.room, self.image) = (empty_room(side), blank(UVec2::splat(side)));
            self.glyphs.clear();
        }
        std::mem::take(&mut self.overflowed)
    }

    /// Sends the glyph texture, if it has changed or `again` is set.
    pub(super) fn upload(
        &mut self,
        renderer: &mut dyn RenderHelper,
        again: bool,
    ) -> Result<(), RenderError> {
        if (self.changed || again) && !self.glyphs.is_empty() {
            renderer.set_texture(GLYPH_TEXTURE, &self.image)?;
        }
        self.changed = false;
        Ok(())
    }
}
