//! Seven boxes' corners, searched at once.

use bytemuck::{Pod, Zeroable, cast};
use wide::{i8x16, u8x16};

pub(super) const LANES: usize = 7;
/// Among the bits for several buckets' lanes, each bucket has a byte.
pub(super) const BITS_PER_BUCKET: usize = 8;
pub(super) const NO_BUCKET: u32 = u32::MAX;

/// The low byte of each of a point's coordinates. Points that are 256 apart look alike, so a search
/// finds all that it should and, now and then, one more.
pub(super) type Spot = [u8; 2];

/// All that a search reads of a bucket, unless it finds something. These lie together, apart from
/// their [`Roster`]s, so that a large crowd's stay in the cache.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub(super) struct Bucket {
    spots: [Spot; LANES],
    /// A bit for each lane.
    used: u8,
    /// 1 if the roster has `more`.
    spills: u8,
}

/// The rest of a bucket.
#[derive(Clone, Copy, Debug)]
pub(super) struct Roster {
    pub(super) slots: [u32; LANES],
    /// The next bucket in its chain.
    pub(super) more: u32,
}

impl Roster {
    pub(super) const EMPTY: Self = Self { slots: [0; LANES], more: NO_BUCKET };
}

/// A rectangle of spots.
pub(super) struct Window {
    low: u8x16,
    span: u8x16,
}

impl Window {
    /// From `low` to `span` further on, both included.
    #[inline(always)]
    pub(super) fn new(low: Spot, span: Spot) -> Self {
        let spread = |spot: Spot| cast([u16::from_ne_bytes(spot); 8]);
        Self { low: spread(low), span: spread(span) }
    }

    /// A bit for each lane of two buckets whose spot is in it, even if the lane is not in use.
    #[inline(always)]
    fn holds(&self, pair: [Bucket; 2]) -> u32 {
        let overshoot = |bucket| (cast::<_, u8x16>(bucket) - self.low).saturating_sub(self.span);
        let by_lane = i8x16::from_i16x16_saturate(cast([overshoot(pair[0]), overshoot(pair[1])]));
        by_lane.simd_eq(i8x16::ZERO).to_bitmask()
    }

    /// A bit for each lane in use whose spot is in it, and whether any of the buckets spills.
    #[inline(always)]
    pub(super) fn search(&self, [a, b, c, d]: [&Bucket; 4]) -> (u32, bool) {
        let used = u32::from_le_bytes([a.used, b.used, c.used, d.used]);
        let lanes = self.holds([*a, *b]) | self.holds([*c, *d]) << (2 * BITS_PER_BUCKET);
        (lanes & used & !SPILLS_ALL, used & SPILLS_ALL != 0)
    }
}

const SPILLS: u8 = 1 << LANES;
const SPILLS_ALL: u32 = u32::from_le_bytes([SPILLS; 4]);

impl Bucket {
    pub(super) const EMPTY: Self = Self { spots: [[0; 2]; LANES], used: 0, spills: 0 };

    /// A bit for each lane whose spot is in `window`.
    #[inline(always)]
    pub(super) fn lanes_in(&self, window: &Window) -> u32 {
        window.holds([*self; 2]) & u32::from(self.used & !SPILLS)
    }

    #[inline(always)]
    pub(super) fn set_spot(&mut self, lane: usize, spot: Spot) {
        self.spots[lane] = spot;
    }

    #[inline]
    pub(super) fn spills(&self) -> bool {
        self.used & SPILLS != 0
    }

    #[inline]
    pub(super) fn set_spills(&mut self, spills: bool) {
        self.used = self.used & !SPILLS | u8::from(spills) << LANES;
    }

    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.used | SPILLS == u8::MAX
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.used & !SPILLS == 0
    }

    /// Fills a free lane, and returns it.
    #[inline]
    pub(super) fn put(&mut self, spot: Spot) -> usize {
        let lane = self.used.trailing_ones() as usize;
        self.used |= 1 << lane;
        self.set_spot(lane, spot);
        lane
    }

    #[inline]
    pub(super) fn clear(&mut self, lane: usize) {
        self.used &= !(1 << lane);
    }

    /// Empties a lane, if any is in use, and returns it with its spot.
    pub(super) fn pop(&mut self) -> Option<(usize, Spot)> {
        let lane = (self.used & !SPILLS).checked_ilog2()? as usize;
        self.clear(lane);
        Some((lane, self.spots[lane]))
    }
}

/// The positions of the ones in `bits`, from the lowest.
#[inline(always)]
pub(super) fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
