//! The visibility buffer, and the step that turns it into colours.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use glam::UVec2;

use super::blocks::{self, Blocks, Floats, SIDE};
use super::face::{BLENDED, FOGGED, Face, Surface};
use super::lamps::Light;
use crate::bitmap::{Bitmap, Textures};
use crate::lanes::{self, LANES, Pixels};

/// Marks a pixel that has no face to be shaded.
const NO_FACE: u32 = u32::MAX;

/// The faces that have been drawn, and the pixels at which they wait to be shaded.
#[derive(Default)]
pub(super) struct Visibility {
    pub(super) faces: Vec<Face>,
    /// For each pixel, an index into `faces`, or [`NO_FACE`].
    pub(super) numbers: Blocks<u32>,
}

impl Visibility {
    /// When there are this many faces they are shaded and forgotten, which bounds a frame's memory.
    pub(super) const MAX_FACES: usize = 1 << 16;

    /// Prepares for a picture. Shading has left every pixel without a face.
    pub(super) fn reset(&mut self, size: UVec2) {
        self.numbers.resize(size, NO_FACE);
        self.faces.clear();
        self.faces.reserve(Self::MAX_FACES);
    }

    /// Blends into `picture` the faces that wait in the blocks from `first` to `last`.
    #[inline(always)]
    pub(super) fn shade<S: Simd>(
        &mut self,
        simd: S,
        [first, last]: [UVec2; 2],
        light: &Light,
        textures: &Textures,
        picture: &mut Bitmap,
    ) {
        for row in first.y..last.y + 1 {
            for column in first.x..last.x + 1 {
                let stored = self.numbers.at(column, row);
                let numbers = u32x16::load_array_ref(simd, stored);
                let has_face = numbers.simd_ne(NO_FACE);
                let pixels = blocks::pixels(simd, column, row);
                let mut surface: Option<Surface<S>> = None;
                let mut left = has_face.to_bitmask();
                while left != 0 {
                    let number = stored[left.trailing_zeros() as usize % LANES];
                    let (face, lanes) = (&self.faces[number as usize], numbers.simd_eq(number));
                    left &= !lanes.to_bitmask();
                    let Ok(texture) = textures.get(face.texture) else { continue };
                    let part = face.at(pixels, texture);
                    match &mut surface {
                        Some(surface) => surface.merge(lanes, &part),
                        None => surface = Some(part),
                    }
                }
                let Some(surface) = surface else { continue };
                *stored = [NO_FACE; LANES];
                let shown = has_face & pixels[0].simd_lt(picture.size.x as f32);
                let color = color(&surface, light.on(&surface, pixels, column, row), light);
                blend(shown.select(color, Pixels::splat(simd, 0)), picture, column, row);
            }
        }
    }
}

/// A surface under this much red, green and blue light, and in the fog.
#[inline(always)]
fn color<S: Simd>(surface: &Surface<S>, lit: [Floats<S>; 3], light: &Light) -> Pixels<S> {
    let (fog, zero) = (&light.list.fog, Floats::splat(surface.depth.simd, 0.0));
    let thickness = blocks::clamp((surface.depth - fog.start) * fog.slope, 0.0, 1.0) * fog.most;
    let thickness = surface.is(FOGGED).select(thickness, zero);
    let texel_alpha = blocks::channel(surface.texel, 24);
    let alpha = blocks::clamp(texel_alpha * surface.color[3], 0.0, 255.0);
    let alpha = surface.is(BLENDED).select(alpha, zero + 255.0);
    let unmultiply = (zero + 1.0) / blocks::at_least(texel_alpha, 1.0);
    let mut packed = blocks::whole(alpha + 0.5);
    for (channel, lit) in lit.into_iter().enumerate() {
        let texel = blocks::channel(surface.texel, 16 - 8 * channel as u32) * unmultiply;
        let unfogged = blocks::clamp(texel * surface.color[channel] * lit, 0.0, 1.0);
        let fogged = unfogged - (unfogged - fog.color[channel]) * thickness;
        packed = (packed << 8) | blocks::whole(fogged * alpha + 0.5);
    }
    packed
}

/// Draws a block on top of the picture. It must be transparent where it is past the right edge.
#[inline(always)]
fn blend<S: Simd>(mut front: Pixels<S>, picture: &mut Bitmap, column: u32, row: u32) {
    const WIDTH: usize = SIDE as usize;
    let (stride, last_row) = (picture.stride(), picture.size.y - 1);
    // Rows past the bottom read the last one, and are not stored.
    let start =
        |line: u32| (row * SIDE + line).min(last_row) as usize * stride + column as usize * WIDTH;
    let (starts, pixels) = ([0, 1, 2, 3].map(start), picture.pixels_mut());
    if front.simd_lt(crate::paint::OPAQUE).any_true() {
        let mut behind = [[0; WIDTH]; WIDTH];
        for line in 0..WIDTH {
            behind[line].copy_from_slice(&pixels[starts[line]..][..WIDTH]);
        }
        front = lanes::over(front, Pixels::from_slice(front.simd, behind.as_flattened()));
    }
    for line in 0..WIDTH {
        if row * SIDE + line as u32 <= last_row {
            pixels[starts[line]..][..WIDTH]
                .copy_from_slice(&front.as_slice()[line * WIDTH..][..WIDTH]);
        }
    }
}
