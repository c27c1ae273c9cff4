//! Seven boxes' corners, searched at once.

use bytemuck::{Pod, Zeroable, cast};
use wide::{i8x16, u8x16};

pub(super) const LANES: usize = 7;
/// The bit after those of a bucket's lanes, which says that it has another in its chain.
const SPILLS: u8 = 1 << LANES;
pub(super) const NO_BUCKET: u32 = u32::MAX;

/// The low byte of each of a point's coordinates. Points that are 256 apart look alike, so a search
/// finds all that it should and, now and then, one more.
pub(super) type Spot = [u8; 2];

/// All that a search reads, unless it finds something. These lie apart from their [`Roster`]s, so
/// that a large crowd's stay in the cache.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(16))]
pub(super) struct Bucket {
    spots: [Spot; LANES],
    /// A bit for each lane, and [`SPILLS`].
    used: u8,
    padding: u8,
}

/// The slot in each of a bucket's lanes, and then the next bucket in its chain.
pub(super) type Roster = [u32; LANES + 1];
pub(super) const NEXT: usize = LANES;

/// A rectangle of spots.
pub(super) struct Window {
    low: u8x16,
    span: u8x16,
}

impl Window {
    /// From `low` to `span` further on, both included.
    #[inline(always)]
    pub(super) fn new(low: [i64; 2], span: [i64; 2]) -> Self {
        let spread = |[x, y]: [i64; 2]| cast([u16::from_ne_bytes([x as u8, y as u8]); LANES + 1]);
        Self { low: spread(low), span: spread(span) }
    }

    /// For each of two buckets a byte, with a bit for each spot that is in it, in use or not.
    #[inline(always)]
    fn holds(&self, one: Bucket, other: Bucket) -> u32 {
        let overshoot = |bucket| (cast::<_, u8x16>(bucket) - self.low).saturating_sub(self.span);
        let by_lane = i8x16::from_i16x16_saturate(cast([overshoot(one), overshoot(other)]));
        by_lane.simd_eq(i8x16::ZERO).to_bitmask()
    }

    /// A bit for each lane that is in it.
    #[inline(always)]
    pub(super) fn lanes_of(&self, bucket: Bucket) -> u32 {
        self.holds(bucket, bucket) & u32::from(bucket.used & !SPILLS)
    }

    /// The same for four buckets, with a byte for each. `None` if any of them spills.
    #[inline(always)]
    pub(super) fn lanes_of_all(&self, [a, b, c, d]: [&Bucket; 4]) -> Option<u32> {
        let used = u32::from_le_bytes([a.used, b.used, c.used, d.used]);
        let spills = used & u32::from_le_bytes([SPILLS; 4]) != 0;
        (!spills).then_some((self.holds(*a, *b) | self.holds(*c, *d) << 16) & used)
    }
}

impl Bucket {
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
