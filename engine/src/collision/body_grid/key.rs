//! Hashing the cells of a grid.

/// A cell's hash. Its lowest bits are its home, among any power of two of them.
pub(super) type Key = u32;

/// What a row adds to a key; a column adds one. It was found by a search, for the number that keeps
/// cells with the same home furthest apart, however many homes there are.
const PER_ROW: Key = 0xFFEB_A4C6;
/// No two cells that are within so many of each other have the same key.
pub(super) const WIDEST_SEARCH: i64 = 4096;

/// What each of two by two cells adds to the key of the first. Their lowest two bits count from 0 to 3.
pub(super) const SQUARE: [Key; 4] = [0, 1, PER_ROW, PER_ROW + 1];

#[inline(always)]
pub(super) fn key([column, row]: [i64; 2]) -> Key {
    (column as Key).wrapping_add((row as Key).wrapping_mul(PER_ROW))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How far along a row it is to the first cell's home, from the start of one of the next `rows`.
    fn nearest(homes: u64, rows: i64) -> Option<u64> {
        let starts = (1..=rows).map(|row| u64::from(key([0, row])) % homes);
        starts.map(|start| start.min(homes - start)).min()
    }

    #[test]
    fn cells_that_are_searched_together_are_told_apart() {
        assert_eq!(SQUARE.map(|key| key % 4), [0, 1, 2, 3]);
        assert!(nearest(1 << Key::BITS, WIDEST_SEARCH) > Some(WIDEST_SEARCH as u64));
    }

    #[test]
    fn cells_with_the_same_home_are_far_apart() {
        for homes in (2..=22).map(|bits| 1_u64 << bits) {
            let reach = homes.isqrt() / 2;
            assert!(nearest(homes, reach as i64) > Some(reach), "{homes} homes");
        }
    }
}
