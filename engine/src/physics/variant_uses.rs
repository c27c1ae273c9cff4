//! Which of a level's variants its bodies have. It is worked out from them, and is not saved.

use fixedbitset::FixedBitSet;

use crate::level::Blueprint;

#[derive(Default)]
pub(crate) struct VariantUses {
    /// By variant: how many bodies have it. A vacant slot has none.
    counts: Vec<u32>,
    is_used: FixedBitSet,
}

clone_in_place!(VariantUses { is_used; counts });

impl VariantUses {
    /// Notes that one more body has an archetype, or with -1 one fewer.
    #[inline]
    pub(crate) fn count(&mut self, level: &Blueprint, archetype: u32, change: i32) {
        let Some(at) = archetype.checked_sub(level.first_variant()) else { return };
        self.counts.resize(level.variants.len(), 0);
        self.is_used.grow(level.variants.len());
        let count = &mut self.counts[at as usize];
        *count = count.wrapping_add_signed(change);
        self.is_used.set(at as usize, *count > 0);
    }

    /// The archetypes of the variants that no body has, in order.
    pub(crate) fn unused(&self, level: &Blueprint) -> impl Iterator<Item = u32> {
        let unused = self.is_used.zeroes().chain(self.is_used.len()..level.variants.len());
        unused.map(|at| level.first_variant() + at as u32)
    }
}
