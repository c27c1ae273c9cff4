//! The numbers of a layer's cells. They are most of any large map, so both loops here are tuned.

use gamma_look::art::Cell;

use crate::Result;

/// The most numbers whose cells one layer remembers.
const REMEMBERED: usize = 1 << 13;

/// Stops after one number more than `count`.
pub(crate) fn parse_csv(text: &str, count: usize) -> Result<Vec<u32>, String> {
    let mut numbers = Vec::with_capacity(count.min(text.len()));
    let bytes = text.as_bytes();
    let mut at = 0;
    while at < bytes.len() && numbers.len() <= count {
        let (start, mut number) = (at, 0_u64);
        while let Some(digit @ 0..10) = bytes.get(at).map(|byte| byte.wrapping_sub(b'0')) {
            number = number.wrapping_mul(10).wrapping_add(digit.into());
            at += 1;
        }
        let ends = matches!(bytes.get(at), None | Some(b',' | b' ' | b'\n' | b'\r' | b'\t'));
        if !ends || at - start > 10 || number > u32::MAX.into() {
            let word = text[start..].split([',', '\n', '\r']).next().unwrap_or_default();
            return Err(format!("`{word}` is not a tile number"));
        }
        if at > start {
            numbers.push(number as u32);
        }
        at += 1;
    }
    Ok(numbers)
}

/// A layer's numbers as cells, in the same memory. Zero is an empty one. Since nearly every cell
/// repeats an earlier one, `look_up` is seldom asked.
pub(crate) fn to_cells(
    numbers: Vec<u32>,
    mut look_up: impl FnMut(u32) -> Result<Cell>,
) -> Result<Vec<Cell>> {
    let mut failure = None;
    let look_up: &mut dyn FnMut(u32) -> Cell = &mut |number| {
        if number == 0 || failure.is_some() {
            return Cell::EMPTY;
        }
        look_up(number).map_err(|diagnostic| failure = Some(diagnostic)).unwrap_or(Cell::EMPTY)
    };
    let mut seen = [(0, Cell::EMPTY); REMEMBERED];
    let cells = numbers.into_iter().map(|number| {
        // Tiled's flips are the highest bits.
        let slot = &mut seen[(number ^ (number >> 28) << 9) as usize % REMEMBERED];
        if slot.0 != number {
            *slot = (number, look_up(number));
        }
        slot.1
    });
    let cells = cells.collect();
    failure.map_or(Ok(cells), Err)
}
