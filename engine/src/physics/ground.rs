//! Which of the things under a body is its ground.

use std::hint::select_unpredictable;

use super::body::Ground;
use super::query::Collider;
use crate::Aabb;
use crate::collision::Obstacle;
use crate::level::VARIANT_TERRAIN;
use crate::storage::{Flags, NONE};

/// Picks, of all that a body stands on, the one that carries it. That is the widest under it; of equals,
/// a body before a static entity, and then the greater entity index.
///
/// The best so far is packed into one number, so that picking takes no branch. From the highest bits,
/// it holds the width in steps, whether it is a body, its entity index, and whether it is a belt.
#[derive(Clone, Copy, Default)]
pub(super) struct GroundPicker(i64);

const IS_BODY: u32 = 26;
const WIDTH: u32 = IS_BODY + 1;
const _: () =
    assert!(VARIANT_TERRAIN + (u16::MAX as u32) < 1 << (IS_BODY - 1), "every index must fit");

impl GroundPicker {
    /// Takes `obstacle` into account, if a body at `feet` stands on it.
    #[inline]
    pub(super) fn consider(&mut self, feet: &Aabb, obstacle: &Obstacle<Collider>) {
        let (Collider { index, slot, flags }, width) = (obstacle.id, obstacle.width_under(feet));
        let which = u32::from(slot != NONE) << IS_BODY
            | index << 1
            | u32::from(flags.contains(Flags::BELT));
        self.0 = self.0.max(width.0 << WIDTH | i64::from(which));
    }

    #[inline]
    pub(super) fn ground(self) -> Ground {
        let is_some = self.0 >> WIDTH != 0;
        Ground {
            index: select_unpredictable(is_some, (self.0 as u32 % (1 << IS_BODY)) >> 1, NONE),
            is_belt: is_some & (self.0 & 1 == 1),
        }
    }
}
