//! Blocks of 4×4 pixels, each of which is one vector with its rows in order.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};
use glam::{UVec2, Vec3};

use crate::lanes::{self, LANES};

/// Pixels along each side of a block.
pub(super) const SIDE: u32 = 4;

/// A number for each pixel of a block.
pub(super) type Floats<S> = f32x16<S>;

/// A value for each pixel of a picture, stored block by block.
#[derive(Default)]
pub(super) struct Blocks<T> {
    /// Blocks in a row.
    columns: usize,
    blocks: Vec<Block<T>>,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Block<T>(pub [T; LANES]);

impl<T: Copy> Blocks<T> {
    /// Makes room for `size` pixels. New blocks hold `value`, and old ones what they held.
    pub(super) fn resize(&mut self, size: UVec2, value: T) {
        self.columns = size.x.div_ceil(SIDE) as usize;
        self.blocks.resize(self.columns * size.y.div_ceil(SIDE) as usize, Block([value; LANES]));
    }

    /// Becomes `size` pixels of `value`.
    pub(super) fn reset(&mut self, size: UVec2, value: T) {
        self.blocks.clear();
        self.resize(size, value);
    }

    #[inline(always)]
    pub(super) fn all(&self) -> &[Block<T>] {
        &self.blocks
    }

    #[inline(always)]
    pub(super) fn at(&mut self, column: u32, row: u32) -> &mut [T; LANES] {
        &mut self.blocks[row as usize * self.columns + column as usize].0
    }
}

/// The column and the row of each lane within its block.
#[inline(always)]
pub(super) fn places<S: Simd>(simd: S) -> [i32x16<S>; 2] {
    [lanes::numbers(simd) & 3, lanes::numbers(simd) >> 2]
}

/// The column and the row in the picture of each pixel of a block.
#[inline(always)]
pub(super) fn pixels<S: Simd>(simd: S, column: u32, row: u32) -> [Floats<S>; 2] {
    let [x, y] = places(simd);
    [(x + (column * SIDE) as i32).to_float(), (y + (row * SIDE) as i32).to_float()]
}

/// `plane.x * x + plane.y * y + plane.z`.
#[inline(always)]
pub(super) fn on_plane<S: Simd>(plane: Vec3, [x, y]: [Floats<S>; 2]) -> Floats<S> {
    x * plane.x + y * plane.y + plane.z
}

/// The greater of the two, or `low` in place of NaN.
#[inline(always)]
pub(super) fn at_least<S: Simd>(value: Floats<S>, low: f32) -> Floats<S> {
    let low = Floats::splat(value.simd, low);
    value.simd_gt(low).select(value, low)
}

/// Holds a value in a range, and gives `high` in place of NaN. If the range is empty, it gives `low`.
#[inline(always)]
pub(super) fn clamp<S: Simd>(value: Floats<S>, low: f32, high: f32) -> Floats<S> {
    let high = Floats::splat(value.simd, high);
    at_least(value.simd_lt(high).select(value, high), low)
}

/// Rounds numbers from 0 to 2³¹ down.
#[inline(always)]
pub(super) fn whole<S: Simd>(value: Floats<S>) -> u32x16<S> {
    value.to_int::<i32x16<S>>().bitcast()
}

/// The byte at this `shift` in each lane, from 0 to 255.
#[inline(always)]
pub(super) fn channel<S: Simd>(pixels: u32x16<S>, shift: u32) -> Floats<S> {
    ((pixels >> shift) & 0xff).bitcast::<i32x16<S>>().to_float()
}
