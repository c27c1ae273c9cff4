//! A few boxes, whose positions are tested against a rectangle all at once.
//!
//! A bucket has eight lanes. Only the low byte of each coordinate is kept, so points
//! that are 256 apart look alike. A test thus finds every lane that it should, and now and then one more.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x8, i32x4, u8x16, u16x8};

/// The last lane stands for the bucket's overflow list, and matches every test.
pub(super) const OVERFLOW: usize = 7;

/// It lies within one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(super) struct Bucket {
    /// A position in each lane but the last, which has a bit for each lane that is in use.
    lanes: [u16; 8],
    /// By lane: the low bits of the box's slot, or in the last, of the first link of the overflow list.
    pub(super) slots: [u16; 8],
}

impl Bucket {
    /// Takes the first free lane, or else [`OVERFLOW`].
    #[inline]
    pub(super) fn take_lane(&mut self) -> usize {
        let lane = (self.lanes[OVERFLOW].trailing_ones() as usize).min(OVERFLOW);
        self.lanes[OVERFLOW] |= 1 << lane;
        lane
    }

    #[inline]
    pub(super) fn overflows(&self) -> bool {
        self.lanes[OVERFLOW] >> OVERFLOW != 0
    }

    #[inline]
    pub(super) fn free_lane(&mut self, lane: usize) {
        self.lanes[OVERFLOW] &= !(1 << lane);
    }

    /// The lane is not [`OVERFLOW`].
    #[inline]
    pub(super) fn set(&mut self, lane: usize, [x, y]: [i64; 2]) {
        self.lanes[lane] = u16::from_ne_bytes([x as u8, y as u8]);
    }
}

/// A byte for each of `buckets`, with a bit for each lane that is in use and lies within `corners`: the
/// least x and y, and then the greatest, which are at most 255 further on.
#[inline(always)]
pub(super) fn matches(buckets: [&Bucket; 4], corners: [i32; 4]) -> u32 {
    // Every processor of a target has the baseline, so the choice is made in compiling.
    let inside = dispatch!(Level::baseline(), simd => lanes_inside(simd, buckets, corners));
    let [a, b, c, d] = buckets;
    let used = |bucket: &Bucket| bucket.lanes[OVERFLOW] as u8;
    (inside | 0x0101_0101 << OVERFLOW) & u32::from_le_bytes([used(a), used(b), used(c), used(d)])
}

#[inline(always)]
fn lanes_inside<S: Simd>(simd: S, [a, b, c, d]: [&Bucket; 4], corners: [i32; 4]) -> u32 {
    let bytes = i32x4::simd_from(simd, corners) << 24 >> 24;
    let bytes = bytes.saturating_narrow(bytes);
    let pairs: u16x8<S> = bytes.saturating_narrow(bytes).bitcast();
    let low: u8x16<S> = u16x8::splat(simd, pairs[0]).bitcast();
    let high: u8x16<S> = u16x8::splat(simd, pairs[1]).bitcast();
    let span = high - low;
    // A lane is inside just when neither of its bytes goes past the span.
    let excess = |bucket: &Bucket| -> i16x8<S> {
        let positions: u8x16<S> = u16x8::from_slice(simd, &bucket.lanes).bitcast();
        (positions - low).saturating_sub(span).bitcast()
    };
    let pair = |a, b| excess(a).saturating_narrow(excess(b)).simd_eq(0).to_bitmask() as u32;
    pair(a, b) | pair(c, d) << 16
}
