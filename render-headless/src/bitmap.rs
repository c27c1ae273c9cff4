//! Textures and pictures, in the layout that the vector loops read and write.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use gamma_render::{Image, Premultiplied, RenderError, TextureId};
use glam::UVec2;

use crate::lanes::LANES;

/// A texture or a picture: premultiplied `0xAARRGGBB` pixels, row by row.
#[derive(Default)]
pub(crate) struct Bitmap {
    pub(crate) size: UVec2,
    /// Ends in at least [`LANES`] spare pixels, so that a whole vector can start at any real one.
    lines: Vec<CacheLine>,
}

/// A vector that lies across two of these takes twice as long to load or store.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u32; LANES]);

impl Bitmap {
    /// Becomes `size` pixels, which may hold anything.
    pub(crate) fn resize(&mut self, size: UVec2) {
        self.size = size;
        self.lines.resize(self.len().div_ceil(LANES) + 1, CacheLine::zeroed());
    }

    /// The distance from a pixel to the one below it.
    #[inline(always)]
    pub(crate) fn stride(&self) -> usize {
        self.size.x as usize
    }

    fn len(&self) -> usize {
        self.stride() * self.size.y as usize
    }

    /// Every pixel, and then the spare ones.
    #[inline(always)]
    pub(crate) fn pixels(&self) -> &[u32] {
        bytemuck::must_cast_slice(&self.lines)
    }

    #[inline(always)]
    pub(crate) fn pixels_mut(&mut self) -> &mut [u32] {
        bytemuck::must_cast_slice_mut(&mut self.lines)
    }

    #[inline(always)]
    pub(crate) fn fill(&mut self, rows: &Range<u32>, color: Premultiplied) {
        let stride = self.stride();
        self.pixels_mut()[rows.start as usize * stride..rows.end as usize * stride]
            .fill(pack(color));
    }

    pub(crate) fn visible(&self) -> &[u32] {
        &self.pixels()[..self.len()]
    }

    pub(crate) fn to_image(&self) -> Image {
        let unpack = |pixel: &u32| Premultiplied(pixel.rotate_left(8).to_be_bytes()).into();
        let colors = self.visible().iter().map(unpack).collect();
        Image::new(self.size.x, self.size.y, colors).expect("there is a colour for each pixel")
    }
}

impl From<&Image> for Bitmap {
    fn from(image: &Image) -> Self {
        let mut bitmap = Self::default();
        bitmap.resize(image.size());
        for (pixel, &color) in bitmap.pixels_mut().iter_mut().zip(image.pixels()) {
            *pixel = pack(color.into());
        }
        bitmap
    }
}

/// The textures that have been set, by [`TextureId`].
pub(crate) struct Textures(pub Vec<Option<Bitmap>>);

impl Textures {
    #[inline(always)]
    pub(crate) fn get(&self, id: TextureId) -> Result<&Bitmap, RenderError> {
        match self.0.get(usize::from(id.0)) {
            Some(Some(texture)) => Ok(texture),
            _ => Err(RenderError::UnknownTexture(id)),
        }
    }
}

#[inline(always)]
pub(crate) fn pack(Premultiplied([red, green, blue, alpha]): Premultiplied) -> u32 {
    u32::from_be_bytes([alpha, red, green, blue])
}
