//! A level's variants, indexed so that adding or finding one costs the same however many there are.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Variant, VariantKey};
use crate::Phase;

/// Something that a variant may have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Trait {
    /// An id or a tag, by its [key](super::name_key).
    Id(u64),
    Tag(u64),
    /// A block that updates after the move.
    AfterMove,
    Slope,
}

/// In the order of their archetypes.
#[derive(Clone, Default)]
pub(crate) struct Variants {
    all: Vec<Arc<Variant>>,
    /// Each one's position, by the digest of its key.
    positions: FxHashMap<u64, usize>,
    /// How many have each trait that any has.
    counts: FxHashMap<Trait, usize>,
}

impl Variants {
    pub(super) fn position(&self, key: &VariantKey) -> Option<usize> {
        self.positions.get(&digest(key)).copied().filter(|&at| self.all[at].key == *key)
    }

    /// Whether any of them has this.
    #[inline]
    pub(crate) fn has(&self, wanted: Trait) -> bool {
        self.counts.contains_key(&wanted)
    }

    /// `at` may be one past the last.
    pub(super) fn set(&mut self, at: usize, variant: Variant) {
        if let Some(old) = self.all.get(at) {
            self.positions.remove(&digest(&old.key));
            for lost in traits(old) {
                if let Some(count @ 2..) = self.counts.remove(&lost) {
                    self.counts.insert(lost, count - 1);
                }
            }
        }
        self.positions.insert(digest(&variant.key), at);
        traits(&variant).for_each(|gained| *self.counts.entry(gained).or_default() += 1);
        self.all.splice(at..self.all.len().min(at + 1), [Arc::new(variant)]);
    }
}

impl Deref for Variants {
    type Target = [Arc<Variant>];

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.all
    }
}

fn digest(key: &VariantKey) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(key)
}

fn traits(Variant { archetype, id_key, tag_keys, .. }: &Variant) -> impl Iterator<Item = Trait> {
    let after_move = archetype.behaviours.iter().any(|it| it.phase == Phase::AfterMove);
    (tag_keys.iter().copied().map(Trait::Tag))
        .chain(id_key.map(Trait::Id))
        .chain(after_move.then_some(Trait::AfterMove))
        .chain(archetype.flags.is_slope().then_some(Trait::Slope))
}
