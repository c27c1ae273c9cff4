//! Hashing the cells of a grid.

/// A cell's hash.
pub(super) type Key = u32;

/// What a column and a row add to a key: the fractions of the R2 sequence, which spread the cells of
/// any region evenly. Two by two cells have four different homes, given at least `FEWEST_HOMES`, and
/// no two cells within `WIDEST_SEARCH` of each other have the same key.
const PER_COLUMN: Key = 0xC13F_A9A9;
const PER_ROW: Key = 0x91E1_0DA5;
pub(super) const FEWEST_HOMES: usize = 8;
pub(super) const WIDEST_SEARCH: i64 = 4096;

#[inline(always)]
pub(super) fn key([column, row]: [i64; 2]) -> Key {
    (column as Key).wrapping_mul(PER_COLUMN).wrapping_add((row as Key).wrapping_mul(PER_ROW))
}

/// What each of two by two cells adds to the key of the first. There is one in each quarter of all keys.
pub(super) const SQUARE: [Key; 4] = [0, PER_COLUMN.wrapping_add(PER_ROW), PER_ROW, PER_COLUMN];

/// Which of the [`SQUARE`] that begins with the cell `first` is `cell`.
#[inline(always)]
pub(super) fn place_in_square(first: Key, cell: Key) -> usize {
    (cell.wrapping_sub(first) >> (Key::BITS - 2)) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_that_are_searched_together_are_told_apart() {
        let distance = |key: Key| key.min(key.wrapping_neg());
        for offset in [[1, 0], [0, 1], [1, 1], [1, -1]] {
            assert!(distance(key(offset)) > Key::MAX / FEWEST_HOMES as Key);
        }
        assert_eq!(SQUARE.map(|cell| place_in_square(0, cell)), [0, 1, 2, 3]);
        let mut rows: Vec<_> = (-WIDEST_SEARCH..=WIDEST_SEARCH).map(|row| key([0, row])).collect();
        rows.sort_unstable();
        assert!(rows.is_sorted_by(|one, next| one < next));
        assert!((1..=WIDEST_SEARCH).all(|column| rows.binary_search(&key([column, 0])).is_err()));
    }
}
