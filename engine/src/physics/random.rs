//! The random numbers that are part of a level's state.

use serde::{Deserialize, Serialize};

use crate::Fixed;

/// A SplitMix64 sequence.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Random(pub(crate) u64);

impl Random {
    /// The next number, scaled to lie below `bound`.
    #[inline(always)]
    pub(crate) fn below(&mut self, bound: u32) -> u32 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        (((mixed >> 32) * u64::from(bound)) >> 32) as u32
    }

    /// A number from 0 to 1 that is below `chance` with that probability. None is drawn for a chance of
    /// one or more.
    #[inline(always)]
    pub(super) fn draw_for(&mut self, chance: Fixed) -> Fixed {
        Fixed(if chance >= 1 { 0 } else { self.below(Fixed::STEPS_PER_UNIT as u32).into() })
    }
}
