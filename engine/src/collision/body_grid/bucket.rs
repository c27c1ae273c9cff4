//! Eight boxes' corners, searched at once.

use wide::u8x16;

pub(super) const LANES: usize = 8;
pub(super) const NO_BUCKET: u32 = u32::MAX;

const EVERY_BYTE: u64 = u64::MAX / 255;

/// The low byte of each of a point's coordinates. Points that are 256 apart look alike, so a search
/// finds all that it should and, now and then, one more.
pub(super) type Spot = [u8; 2];

#[derive(Clone, Copy, Debug)]
pub(super) struct Bucket {
    /// Every lane's x, and then every lane's y.
    spots: [u8; 2 * LANES],
    slots: [u32; LANES],
    /// A bit for each lane.
    used: u8,
    /// The next bucket in its chain.
    pub(super) more: u32,
}

/// A rectangle of spots.
pub(super) struct Window {
    low: u8x16,
    span: u8x16,
}

impl Window {
    /// From `low` to `high`, both included.
    #[inline(always)]
    pub(super) fn new(low: [i64; 2], high: [i64; 2]) -> Self {
        let spread = |x: i64, y: i64| {
            bytemuck::cast([u64::from(x as u8) * EVERY_BYTE, u64::from(y as u8) * EVERY_BYTE])
        };
        let span = |axis: usize| (high[axis] - low[axis]).min(255);
        Self { low: spread(low[0], low[1]), span: spread(span(0), span(1)) }
    }
}

impl Bucket {
    pub(super) const EMPTY: Self =
        Self { spots: [0; 2 * LANES], slots: [0; LANES], used: 0, more: NO_BUCKET };

    /// A bit for each lane whose spot is in `window`.
    #[inline(always)]
    pub(super) fn lanes_in(&self, window: &Window) -> u32 {
        let offsets = u8x16::from(self.spots) - window.low;
        let axes = offsets.min(window.span).simd_eq(offsets).to_bitmask();
        axes & axes >> LANES & u32::from(self.used)
    }

    #[inline(always)]
    pub(super) fn slot(&self, lane: usize) -> usize {
        self.slots[lane % LANES] as usize
    }

    #[inline(always)]
    pub(super) fn set_spot(&mut self, lane: usize, [x, y]: Spot) {
        (self.spots[lane], self.spots[LANES + lane]) = (x, y);
    }

    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.used == u8::MAX
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.used == 0
    }

    /// Fills a free lane, and returns it.
    #[inline]
    pub(super) fn put(&mut self, slot: usize, spot: Spot) -> usize {
        let lane = self.used.trailing_ones() as usize % LANES;
        self.used |= 1 << lane;
        self.slots[lane] = slot as u32;
        self.set_spot(lane, spot);
        lane
    }

    #[inline]
    pub(super) fn clear(&mut self, lane: usize) {
        self.used &= !(1 << lane);
    }

    /// Empties a lane, if any is in use, and returns what it held.
    pub(super) fn pop(&mut self) -> Option<(usize, Spot)> {
        let lane = self.used.checked_ilog2()? as usize;
        self.clear(lane);
        Some((self.slot(lane), [self.spots[lane], self.spots[LANES + lane]]))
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
