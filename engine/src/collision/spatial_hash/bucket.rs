//! The positions of a few boxes, tested against a rectangle all at once.
//!
//! A bucket has eight lanes, each of which is one byte of two words: one for x and one for y. Only the
//! low seven bits of a coordinate are kept, so points that are 128 apart look alike. A test thus finds
//! every lane that it should, and now and then one more.

/// The last lane has no position. It stands for the bucket's overflow list, and matches every test.
pub(super) const OVERFLOW: usize = 7;

/// The top bit of every lane.
const TOP_BITS: u64 = 0x8080_8080_8080_8080;
/// The greatest coordinate that a lane holds.
const MAX: u8 = 0x7F;
/// A window with this span matches every position.
pub(super) const WIDEST: i64 = MAX as i64;

/// Each coordinate, repeated in all the lanes that have a position. A table is quicker here than a
/// multiplication, since it loads straight into a vector register.
static REPEATED: [u64; 128] = {
    let (mut table, mut coordinate) = ([0; 128], 0);
    while coordinate < table.len() {
        table[coordinate] = coordinate as u64 * 0x0001_0101_0101_0101;
        coordinate += 1;
    }
    table
};

#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
pub(super) struct Bucket {
    /// A free lane holds one more than [`MAX`], to which any offset can be added with no carry.
    xs: [u8; 8],
    ys: [u8; 8],
}

impl Bucket {
    pub(super) const EMPTY: Self = Self { xs: [MAX + 1; 8], ys: [0; 8] };

    /// The first free lane, or [`OVERFLOW`].
    #[inline]
    pub(super) fn free_lane(&self) -> usize {
        ((u64::from_le_bytes(self.xs) & TOP_BITS).trailing_zeros() as usize / 8).min(OVERFLOW)
    }

    #[inline]
    pub(super) fn set(&mut self, lane: usize, [x, y]: [i64; 2]) {
        (self.xs[lane % 8], self.ys[lane % 8]) = (x as u8 & MAX, y as u8 & MAX);
    }

    #[inline]
    pub(super) fn free(&mut self, lane: usize) {
        self.xs[lane] = MAX + 1;
    }
}

/// A rectangle of positions, in the form that tests a whole bucket with a few additions.
pub(super) struct Window {
    /// By axis, in each lane: what brings the window's first coordinate to zero.
    offset: [u64; 2],
    /// By axis, in each lane: what brings its last one from there to [`MAX`].
    headroom: [u64; 2],
}

impl Window {
    /// From `low` to `span` further on, both included. A span is at most [`WIDEST`].
    #[inline(always)]
    pub(super) fn new(low: [i64; 2], span: [i64; 2]) -> Self {
        let repeat = |coordinate: i64| REPEATED[(coordinate & WIDEST) as usize];
        Self {
            offset: [repeat(-low[0]), repeat(-low[1])],
            headroom: [repeat(WIDEST - span[0]), repeat(WIDEST - span[1])],
        }
    }

    /// A byte for each lane. Its top `N` bits say, for each of `buckets` from the lowest, whether the
    /// lane is in use and in the window.
    ///
    /// Both axes go through the same steps, which the compiler turns into vector instructions.
    #[inline(always)]
    pub(super) fn matches<const N: usize>(&self, buckets: [&Bucket; N]) -> u64 {
        let mut misses = [0; 2];
        for bucket in buckets {
            for (axis, lanes) in [bucket.xs, bucket.ys].into_iter().enumerate() {
                let lanes = u64::from_le_bytes(lanes);
                // The second addition sets the top bit of a lane just when the lane is outside.
                let inside = lanes.wrapping_add(self.offset[axis]) & !TOP_BITS;
                let outside = inside.wrapping_add(self.headroom[axis]);
                misses[axis] = misses[axis] >> 1 | (outside | lanes) & TOP_BITS;
            }
        }
        !(misses[0] | misses[1]) & u64::from_le_bytes([u8::MAX << (8 - N); 8])
    }
}
