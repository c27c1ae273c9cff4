//! Pixels as the loops want them.

use gamma_engine::render::{Image, Premultiplied};
use glam::UVec2;

use crate::lanes::LANES;

/// A texture or a picture: premultiplied `0xAARRGGBB` pixels, row by row.
#[derive(Default)]
pub(crate) struct Bitmap {
    pub(crate) size: UVec2,
    /// Ends in [`LANES`] spare pixels, so that a whole vector can start at any real one.
    pub(crate) pixels: Vec<u32>,
}

impl Bitmap {
    /// Becomes `size` pixels of one colour.
    #[inline(always)]
    pub(crate) fn reset(&mut self, size: UVec2, color: Premultiplied) {
        self.size = size;
        self.pixels.clear();
        self.pixels.resize(self.len() + LANES, pack(color));
    }

    /// The distance from a pixel to the one below it.
    pub(crate) fn stride(&self) -> usize {
        self.size.x as usize
    }

    fn len(&self) -> usize {
        self.stride() * self.size.y as usize
    }

    pub(crate) fn visible(&self) -> &[u32] {
        &self.pixels[..self.len()]
    }

    pub(crate) fn to_image(&self) -> Image {
        let colors = self.visible().iter().map(|&pixel| unpack(pixel).into()).collect();
        Image::new(self.size.x, self.size.y, colors).expect("there is a colour for each pixel")
    }
}

impl From<&Image> for Bitmap {
    fn from(image: &Image) -> Self {
        let pixels = image.pixels().iter().map(|&color| pack(color.into()));
        Self { size: image.size(), pixels: pixels.chain([0; LANES]).collect() }
    }
}

#[inline(always)]
pub(crate) fn pack(Premultiplied([red, green, blue, alpha]): Premultiplied) -> u32 {
    u32::from_be_bytes([alpha, red, green, blue])
}

fn unpack(pixel: u32) -> Premultiplied {
    let [alpha, red, green, blue] = pixel.to_be_bytes();
    Premultiplied([red, green, blue, alpha])
}
