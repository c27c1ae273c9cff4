//! A texture of the glyphs that have been drawn.

use std::collections::HashMap;

use etagere::AtlasAllocator;
use gamma_engine::render::{Color, Image, RenderError, RenderHelper};
use glam::{DVec2, UVec2};
use swash::GlyphId;
use swash::scale::ScaleContext;
use swash::zeno::{Mask, Origin};

use crate::atlas::{GLYPH_TEXTURE, allocate, blank, new_allocator};
use crate::font::{Font, FontKey};
use crate::graphic::Graphic;
use crate::rect::Rect;

/// The sides of the glyph texture when it is first needed, and at most.
const FIRST_SIDE: u32 = 496;
const LAST_SIDE: u32 = 4 * FIRST_SIDE;

#[derive(Default)]
pub(crate) struct GlyphCache {
    scaling: ScaleContext,
    /// Each with its area about its place on the baseline. `None` if it has no outline.
    glyphs: HashMap<(FontKey, GlyphId), Option<(Graphic, Rect)>>,
    /// `None` at first, so that a game without text never pays for the texture.
    allocator: Option<AtlasAllocator>,
    image: Image,
    pub is_uploaded: bool,
    overflowed: bool,
}

impl GlyphCache {
    /// The texels of a glyph and its area about its place on the baseline. A new one is rasterised.
    pub(super) fn glyph(&mut self, font: Font, id: GlyphId) -> Option<(Graphic, Rect)> {
        if let Some(&known) = self.glyphs.get(&(font.key(), id)) {
            return known;
        }
        let glyph = self.rasterise(font, id);
        self.glyphs.insert((font.key(), id), glyph);
        self.is_uploaded = false;
        glyph
    }

    fn rasterise(&mut self, font: Font, id: GlyphId) -> Option<(Graphic, Rect)> {
        let pixels = f32::from(font.pixels);
        let mut scaler = self.scaling.builder(font.face.font()).size(pixels).hint(true).build();
        // swash's `Render` would do this too, but links its code for bitmap and colour fonts.
        let mut outline = scaler.scale_outline(id)?;
        if font.bold {
            outline.embolden(pixels / 50.0, pixels / 50.0);
        }
        let mut alphas = Vec::new();
        let placement = Mask::new(outline.path())
            .origin(Origin::BottomLeft)
            .inspect(|format, width, height| alphas.resize(format.buffer_size(width, height), 0))
            .render_into(&mut alphas, None);
        let size = UVec2::new(placement.width, placement.height);
        let corner = self.allocator.as_mut().and_then(|allocator| allocate(allocator, size));
        self.overflowed |= corner.is_none();
        let ink: Vec<_> = alphas.iter().map(|&alpha| Color([255, 255, 255, alpha])).collect();
        self.image.paste(corner?, size.x, &ink);
        let offset = DVec2::new(placement.left.into(), (-placement.top).into());
        Some((Graphic::new(GLYPH_TEXTURE, corner?, size), Rect::at(offset, size.as_dvec2())))
    }

    /// Starts afresh with a larger texture if this one overflowed, and says so: the text must then
    /// be drawn again.
    pub(crate) fn grow_if_overflowed(&mut self) -> bool {
        if self.overflowed {
            let side = (2 * self.image.width()).clamp(FIRST_SIDE, LAST_SIDE);
            (self.allocator, self.image) = (Some(new_allocator(side)), blank(UVec2::splat(side)));
            self.glyphs.clear();
        }
        std::mem::take(&mut self.overflowed)
    }

    /// Sends the texture, unless the backend has it as it is.
    pub(crate) fn upload(&mut self, renderer: &mut dyn RenderHelper) -> Result<(), RenderError> {
        if !self.is_uploaded && !self.glyphs.is_empty() {
            renderer.set_texture(GLYPH_TEXTURE, &self.image)?;
            self.is_uploaded = true;
        }
        Ok(())
    }
}
