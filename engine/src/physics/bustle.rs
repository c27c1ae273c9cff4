//! A coarse map of where prominent bodies are, so that a faint one far from them all need not look.

use super::Body;
use crate::Vector;
use crate::collision::PATCH;
use crate::level::class;

/// A bit for each district, and a word for each row of them. The map wraps round every 350 units.
#[derive(Clone, Copy, Default)]
pub(super) struct Bustle([u32; SIDE]);

const SIDE: usize = u32::BITS as usize;
/// A district is `1 << DISTRICT` steps a side, which is about eleven units.
const DISTRICT: u32 = 18;
/// The largest size, and the longest move, of a faint body that the map speaks for, in steps.
const SMALL: i64 = 1 << 16;

impl Bustle {
    /// If the body is prominent, marks every district in which the corner of a small body could be as
    /// it sets out to touch this one. That holds for as long as this one's corner stays in its patch.
    #[inline(always)]
    pub(super) fn mark(&mut self, body: &Body) {
        if body.flags.class() != class::BLOCKER {
            return;
        }
        let districts = |low: i64, size: i64| {
            let low = low >> PATCH << PATCH;
            let (first, last) = (low - 2 * SMALL - 1, low + (1 << PATCH) + size + SMALL);
            (first >> DISTRICT, ((last >> DISTRICT) - (first >> DISTRICT) + 1).min(SIDE as i64))
        };
        let (corner, size) = (body.bounds.position(), body.bounds.size());
        let ((column, columns), (row, rows)) =
            (districts(corner.x.0, size.x.0), districts(corner.y.0, size.y.0));
        let bits = (u32::MAX >> (SIDE as i64 - columns)).rotate_left(column as u32);
        (row..row + rows).for_each(|row| self.0[row as usize % SIDE] |= bits);
    }

    /// Whether a body may touch a prominent one on its way.
    #[inline(always)]
    pub(super) fn is_near(&self, body: &Body, movement: Vector) -> bool {
        let (corner, size) = (body.bounds.position(), body.bounds.size());
        let extent = size.x.0 | size.y.0 | movement.x.0.abs() | movement.y.0.abs();
        let row = self.0[(corner.y.0 >> DISTRICT) as usize % SIDE];
        extent >= SMALL || row.rotate_right((corner.x.0 >> DISTRICT) as u32) & 1 == 1
    }
}
