//! The positions of a few boxes, tested against a rectangle all at once.
//!
//! A bucket has eight lanes of two bytes each. Only the low byte of each coordinate is kept, so points
//! that are 256 apart look alike. A test thus finds every lane that it should, and now and then one more.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x8, u8x16, u16x8};

/// The last lane stands for the bucket's overflow list, and matches every test.
pub(super) const OVERFLOW: usize = 7;

/// A position in each lane but the last, which has a bit for each lane that is in use.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(super) struct Bucket([u16; 8]);

impl Bucket {
    /// Takes the first free lane, or else [`OVERFLOW`].
    #[inline]
    pub(super) fn take_lane(&mut self) -> usize {
        let lane = (self.0[OVERFLOW].trailing_ones() as usize).min(OVERFLOW);
        self.0[OVERFLOW] |= 1 << lane;
        lane
    }

    #[inline]
    pub(super) fn free_lane(&mut self, lane: usize) {
        self.0[OVERFLOW] &= !(1 << lane);
    }

    /// The lane is not [`OVERFLOW`].
    #[inline]
    pub(super) fn set(&mut self, lane: usize, position: [i64; 2]) {
        self.0[lane] = pack(position);
    }
}

#[inline(always)]
fn pack([x, y]: [i64; 2]) -> u16 {
    u16::from_ne_bytes([x as u8, y as u8])
}

/// A byte for each of `buckets`, with a bit for each lane that is in use and lies from `low` to `span`
/// further on, both included. A span is at most 255.
#[inline(always)]
pub(super) fn matches(buckets: [&Bucket; 4], low: [i64; 2], span: [i64; 2]) -> u32 {
    // Every processor of a target has the baseline, so the choice is made in compiling.
    let inside = dispatch!(Level::baseline(), simd => lanes_inside(simd, buckets, low, span));
    let [a, b, c, d] = buckets;
    let used = |bucket: &Bucket| bucket.0[OVERFLOW] as u8;
    (inside | 0x0101_0101 << OVERFLOW) & u32::from_le_bytes([used(a), used(b), used(c), used(d)])
}

#[inline(always)]
fn lanes_inside<S: Simd>(
    simd: S,
    [a, b, c, d]: [&Bucket; 4],
    low: [i64; 2],
    span: [i64; 2],
) -> u32 {
    let low: u8x16<S> = u16x8::splat(simd, pack(low)).bitcast();
    let span: u8x16<S> = u16x8::splat(simd, pack(span)).bitcast();
    // A lane is inside just when neither of its bytes goes past the span.
    let excess = |bucket: &Bucket| -> i16x8<S> {
        let positions: u8x16<S> = u16x8::from_slice(simd, &bucket.0).bitcast();
        (positions - low).saturating_sub(span).bitcast()
    };
    let pair = |a, b| excess(a).saturating_narrow(excess(b)).simd_eq(0).to_bitmask() as u32;
    pair(a, b) | pair(c, d) << 16
}
