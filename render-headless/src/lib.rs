//! A CPU rasteriser for the Gamma platformer engine.
//!
//! It needs no GPU and gives the same bytes on every CPU. Each loop is written once, and runs with
//! the widest vector instructions that the machine has.
//!
//! ```
//! use gamma_engine::render::{Color, Frame, Quad, RenderHelper};
//! use gamma_render_headless::HeadlessRenderer;
//!
//! let square = Quad::colored([2.0, 2.0].into(), [4.0, 4.0].into(), Color::WHITE);
//! let frame = Frame { size: [8, 8].into(), quads: vec![square], ..Frame::default() };
//!
//! let mut renderer = HeadlessRenderer::new();
//! renderer.draw(&frame)?;
//! assert_eq!(renderer.read_pixels()?.pixel(3, 3), Color::WHITE);
//! # Ok::<(), gamma_engine::render::RenderError>(())
//! ```

mod bitmap;
mod lanes;
mod light;
mod paint;
mod sample;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, Simd, dispatch};
use gamma_engine::render::{Frame, Image, Placement, Quad, RenderError, RenderHelper, TextureId};

use crate::bitmap::Bitmap;
use crate::light::Lamps;

/// Draws frames into memory.
pub struct HeadlessRenderer {
    level: Level,
    /// By [`TextureId`].
    textures: Vec<Option<Bitmap>>,
    picture: Bitmap,
    lamps: Lamps,
}

impl HeadlessRenderer {
    /// A renderer with no picture yet, and no texture but [`TextureId::WHITE`].
    pub fn new() -> Self {
        let white = Bitmap::from(&Image::white());
        Self {
            level: Level::new(),
            textures: vec![Some(white)],
            picture: Bitmap::default(),
            lamps: Lamps::default(),
        }
    }

    /// The picture that was drawn last, row by row from the top, with no gap between rows.
    ///
    /// A pixel is `0xAARRGGBB`, premultiplied: without its top byte, it is what a window shows.
    pub fn pixels(&self) -> &[u32] {
        self.picture.visible()
    }

    #[inline(always)]
    fn paint_frame<S: Simd>(&mut self, simd: S, frame: &Frame) -> Result<(), RenderError> {
        let (lit, unlit) = frame.lit_and_unlit();
        self.picture.reset(frame.size, frame.clear.into());
        for (quads, light) in [(lit, frame.lighting.is_visible()), (unlit, false)] {
            self.paint_quads(simd, quads)?;
            if light {
                self.lamps.shine(simd, frame, &mut self.picture);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn paint_quads<S: Simd>(&mut self, simd: S, quads: &[Quad]) -> Result<(), RenderError> {
        for quad in quads {
            let Some(Some(texture)) = self.textures.get(usize::from(quad.texture.0)) else {
                return Err(RenderError::UnknownTexture(quad.texture));
            };
            if let Some(placement) = Placement::new(quad, texture.size, self.picture.size) {
                paint::quad(simd, &placement, texture, &mut self.picture);
            }
        }
        Ok(())
    }
}

impl Default for HeadlessRenderer {
    fn default() -> Self {
        Self::new()
    }
}

impl RenderHelper for HeadlessRenderer {
    fn name(&self) -> &str {
        "headless"
    }

    fn set_texture(&mut self, id: TextureId, image: &Image) -> Result<(), RenderError> {
        RenderError::check_size(image.size(), Image::MAX_SIDE)?;
        let index = usize::from(id.0);
        self.textures.resize_with(self.textures.len().max(index + 1), || None);
        self.textures[index] = Some(image.into());
        Ok(())
    }

    fn draw(&mut self, frame: &Frame) -> Result<(), RenderError> {
        if !frame.has_area() {
            return Ok(());
        }
        RenderError::check_size(frame.size, Image::MAX_SIDE)?;
        dispatch!(self.level, simd => self.paint_frame(simd, frame))
    }

    fn read_pixels(&mut self) -> Result<Image, RenderError> {
        Ok(self.picture.to_image())
    }
}
