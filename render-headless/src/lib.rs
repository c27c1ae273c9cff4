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
#[cfg(feature = "perspective")]
mod meshes;
mod paint;
mod shortcuts;

use fearless_simd::{Level, dispatch};
use gamma_render::{
    Color, Frame, Image, Perspective, Placement, Quad, RenderError, RenderHelper, TextureId,
};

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
    #[cfg(feature = "perspective")]
    meshes: meshes::MeshRenderer,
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
        Self {
            level,
            textures,
            picture,
            light_pass,
            bands: shortcuts.then(Bands::default),
            #[cfg(feature = "perspective")]
            meshes: Default::default(),
        }
    }

    /// The picture that was drawn last, row by row from the top, with no gap between rows.
    ///
    /// A pixel is `0xAARRGGBB`, premultiplied: without its top byte, it is what a window shows.
    pub fn pixels(&self) -> &[u32] {
        self.picture.visible()
    }

    /// Fills the picture with `clear` if there is one, paints `quads`, and then lights it if asked.
    fn paint(
        &mut self,
        quads: &[Quad],
        clear: Option<Color>,
        is_lit: bool,
    ) -> Result<(), RenderError> {
        let Self { level, textures, picture, light_pass, bands, .. } = self;
        let size = picture.size;
        let Some(bands) = bands else {
            let rows = &(0..size.y);
            if let Some(clear) = clear {
                picture.fill(rows, clear.into());
            }
            for quad in quads {
                let texture = textures.get(quad.texture)?;
                let Some(placed) = Placement::new(quad, texture.size, size) else { continue };
                let patch = Patch::of(&placed, rows, size.x);
                dispatch!(*level, simd => paint_any(simd, patch, &placed, texture, picture));
            }
            if is_lit {
                light_pass.apply(*level, picture, rows);
            }
            return Ok(());
        };
        // The same steps, band by band. There is usually one pass down the picture.
        let last = quads.len().saturating_sub(1) / MAX_QUADS;
        let passes = quads.chunks(MAX_QUADS).chain(quads.is_empty().then_some(quads));
        for (pass, quads) in passes.enumerate() {
            bands.sort(quads, textures, size)?;
            for rows in bands.rows() {
                dispatch!(*level, simd => {
                    if let (0, Some(clear)) = (pass, clear) {
                        picture.fill(&rows, clear.into());
                    }
                    bands.paint(simd, &rows, textures, picture);
                });
                if is_lit && pass == last {
                    light_pass.apply(*level, picture, &rows);
                }
            }
        }
        Ok(())
    }

    #[cfg(feature = "perspective")]
    fn paint_meshes(&mut self, perspective: &Perspective) -> Result<(), RenderError> {
        self.meshes.draw(self.level, perspective, &self.textures, &mut self.picture)
    }

    #[cfg(not(feature = "perspective"))]
    fn paint_meshes(&mut self, _: &Perspective) -> Result<(), RenderError> {
        Err(RenderError::OnlyQuads(self.name().into()))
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

    #[cfg(feature = "perspective")]
    fn set_mesh(
        &mut self,
        id: gamma_render::MeshId,
        mesh: &gamma_render::Mesh,
    ) -> Result<(), RenderError> {
        self.meshes.set_mesh(id, mesh)
    }

    fn draw(&mut self, frame: &Frame) -> Result<(), RenderError> {
        if !frame.has_area() {
            return Ok(());
        }
        RenderError::check_size(frame.size, Image::MAX_SIDE)?;
        self.picture.resize(frame.size);
        self.light_pass.set_lights(frame);
        let is_lit = frame.lighting.is_visible();
        let is_split = is_lit || frame.perspective.is_some();
        let (lit, unlit) =
            if is_split { frame.lit_and_unlit() } else { (&frame.quads[..], &[][..]) };
        self.paint(lit, Some(frame.clear), is_lit)?;
        if let Some(perspective) = &frame.perspective {
            self.paint_meshes(perspective)?;
        }
        if unlit.is_empty() { Ok(()) } else { self.paint(unlit, None, false) }
    }

    fn read_pixels(&mut self) -> Result<Image, RenderError> {
        Ok(self.picture.to_image())
    }
}
