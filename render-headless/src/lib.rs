//! A CPU rasteriser for the Gamma platformer engine.
//!
//! It needs no GPU and gives the same bytes on every CPU. Each loop is written once, and runs with
//! the widest vector instructions that the machine has.
//!
//! ```
//! use gamma_render::{Color, Frame, Quad, RenderHelper};
//! use gamma_render_headless::HeadlessRenderer;
//!
//! let square = Quad::colored([2.0, 2.0].into(), [4.0, 4.0].into(), Color::WHITE);
//! let frame = Frame { size: [8, 8].into(), quads: vec![square], ..Frame::default() };
//!
//! let mut renderer = HeadlessRenderer::new();
//! renderer.draw(&frame)?;
//! assert_eq!(renderer.read_pixels()?.pixel(3, 3), Color::WHITE);
//! # Ok::<(), gamma_render::RenderError>(())
//! ```

mod bitmap;
mod lanes;
mod light;
mod paint;
mod shortcuts;

use fearless_simd::{Level, dispatch};
use gamma_render::{Frame, Image, Placement, RenderError, RenderHelper, TextureId};

use crate::bitmap::{Bitmap, Textures};
use crate::light::LightPass;
use crate::paint::{Patch, paint_any};
use crate::shortcuts::{Bands, MAX_QUADS};

/// Draws frames into memory.
pub struct HeadlessRenderer {
    level: Level,
    textures: Textures,
    picture: Bitmap,
    light_pass: LightPass,
    /// `None` if the shortcuts are off.
    bands: Option<Bands>,
}

impl HeadlessRenderer {
    /// A renderer with no picture yet, and no texture but [`TextureId::WHITE`].
    pub fn new() -> Self {
        Self::for_tests(Level::new(), true)
    }

    /// A renderer that uses one instruction set, with or without its shortcuts.
    #[doc(hidden)]
    pub fn for_tests(level: Level, shortcuts: bool) -> Self {
        let textures = Textures(vec![Some((&Image::white()).into())]);
        let (picture, light_pass) = Default::default();
        Self { level, textures, picture, light_pass, bands: shortcuts.then(Bands::default) }
    }

    /// The picture that was drawn last, row by row from the top, with no gap between rows.
    ///
    /// A pixel is `0xAARRGGBB`, premultiplied: without its top byte, it is what a window shows.
    pub fn pixels(&self) -> &[u32] {
        self.picture.visible()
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
        self.textures.0.resize_with(self.textures.0.len().max(index + 1), || None);
        self.textures.0[index] = Some(image.into());
        Ok(())
    }

    fn draw(&mut self, frame: &Frame) -> Result<(), RenderError> {
        if !frame.has_area() {
            return Ok(());
        }
        RenderError::check_size(frame.size, Image::MAX_SIDE)?;
        let Self { level, textures, picture, light_pass, bands } = self;
        picture.resize(frame.size);
        light_pass.set_lights(frame);
        let is_lit = frame.lighting.is_visible();
        let (lit, unlit) = if is_lit { frame.lit_and_unlit() } else { (&frame.quads[..], &[][..]) };
        let Some(bands) = bands else {
            let rows = &(0..frame.size.y);
            picture.fill(rows, frame.clear.into());
            for (quads, lights) in [(lit, is_lit), (unlit, false)] {
                for quad in quads {
                    let texture = textures.get(quad.texture)?;
                    let Some(placed) = Placement::new(quad, texture.size, frame.size) else {
                        continue;
                    };
                    let patch = Patch::of(&placed, rows, frame.size.x);
                    dispatch!(*level, simd => paint_any(simd, patch, &placed, texture, picture));
                }
                if lights {
                    light_pass.apply(*level, picture, rows);
                }
            }
            return Ok(());
        };
        // The same steps, band by band. There is usually one pass down the picture, or two if it is lit.
        let lit_passes = lit.chunks(MAX_QUADS).chain(lit.is_empty().then_some(lit));
        let last_lit = lit_passes.clone().count() - 1;
        for (pass, quads) in lit_passes.chain(unlit.chunks(MAX_QUADS)).enumerate() {
            bands.sort(quads, textures, frame.size)?;
            for rows in bands.rows() {
                if pass == 0 {
                    picture.fill(&rows, frame.clear.into());
                }
                dispatch!(*level, simd => bands.paint(simd, &rows, textures, picture));
                if is_lit && pass == last_lit {
                    light_pass.apply(*level, picture, &rows);
                }
            }
        }
        Ok(())
    }

    fn read_pixels(&mut self) -> Result<Image, RenderError> {
        Ok(self.picture.to_image())
    }
}
