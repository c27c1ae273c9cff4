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

mod bands;
mod bitmap;
mod lanes;
mod light;
mod paint;
mod sample;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, Simd, dispatch};
use gamma_render::{Frame, Image, Quad, RenderError, RenderHelper, TextureId};

use crate::bands::{Bands, Job, MOST_QUADS};
use crate::bitmap::{Bitmap, pack};
use crate::light::Lamps;

/// Draws frames into memory.
pub struct HeadlessRenderer {
    level: Level,
    /// By [`TextureId`].
    textures: Vec<Option<Bitmap>>,
    picture: Bitmap,
    bands: Bands,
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
            bands: Bands::default(),
            lamps: Lamps::default(),
        }
    }

    /// The picture that was drawn last, row by row from the top, with no gap between rows.
    ///
    /// A pixel is `0xAARRGGBB`, premultiplied: without its top byte, it is what a window shows.
    pub fn pixels(&self) -> &[u32] {
        self.picture.visible()
    }

    /// Goes down the picture once, a band at a time. The quads have been sorted.
    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, frame: &Frame, sweep: Sweep) {
        let Self { textures, picture, bands, lamps, .. } = self;
        for (rows, jobs) in bands.iter() {
            if sweep.clears {
                let [start, end] =
                    [rows.start, rows.end].map(|row| row as usize * picture.stride());
                picture.pixels_mut()[start..end].fill(pack(frame.clear.into()));
            }
            for (job, texture) in jobs {
                let Some(texture) = &textures[usize::from(*texture)] else { continue };
                match job {
                    Job::Blit(blit) => blit.paint(simd, texture, picture),
                    Job::Placed(index) => {
                        let placement = &bands.placements[usize::from(*index)];
                        paint::placed(simd, placement, texture, picture, &rows);
                    }
                }
            }
            if sweep.lights {
                lamps.shine(simd, frame.lighting.base(), picture, rows);
            }
        }
    }
}

/// What is done to each band in one pass down the picture, in this order.
struct Sweep<'a> {
    clears: bool,
    quads: &'a [Quad],
    lights: bool,
}

impl<'a> Sweep<'a> {
    /// As few as will draw `frame`: usually one, or two if it is lit.
    fn all(frame: &'a Frame) -> impl Iterator<Item = Self> {
        let is_lit = frame.lighting.is_visible();
        let (first, unlit) =
            if is_lit { frame.lit_and_unlit() } else { (&frame.quads[..], &[][..]) };
        let last = first.len().saturating_sub(1) / MOST_QUADS;
        let first = (0..=last).map(move |number| Self {
            clears: number == 0,
            quads: first.chunks(MOST_QUADS).nth(number).unwrap_or_default(),
            lights: is_lit && number == last,
        });
        first.chain(unlit.chunks(MOST_QUADS).map(|quads| Self {
            clears: false,
            quads,
            lights: false,
        }))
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
        self.picture.resize(frame.size);
        self.lamps.aim(frame);
        for sweep in Sweep::all(frame) {
            self.bands.sort(sweep.quads, &self.textures, frame.size)?;
            dispatch!(self.level, simd => self.sweep(simd, frame, sweep));
        }
        Ok(())
    }

    fn read_pixels(&mut self) -> Result<Image, RenderError> {
        Ok(self.picture.to_image())
    }
}
