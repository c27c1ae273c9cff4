//! Which level's definition a type's name stands for.
//!
//! A character takes its form into levels that may lack the types in it. Such a level borrows each
//! from another. The choice depends only on the game, so no snapshot or save has to hold it.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use crate::level::Blueprint;
use crate::{Game, Name, Spec, folded};

/// By a type's folded name: the numbers of the levels that have it, in order. Made when first wanted.
pub(crate) type TypeIndex = OnceLock<BTreeMap<Name, Vec<u16>>>;

impl Game {
    /// The level whose type a name means in `level`: that one itself, or else the nearest before it,
    /// or else the nearest after. Another level's type does not hide a block.
    pub(crate) fn level_with_type<'a>(
        &'a self,
        level: &'a Blueprint,
        name: &str,
    ) -> Option<&'a Blueprint> {
        if level.has_type(name) {
            return Some(level);
        } else if self.compiler.has_block(self, name) {
            return None;
        }
        let numbers = self.type_index.get_or_init(|| self.index_types()).get(&folded(name))?;
        let before = numbers.partition_point(|&number| number <= level.number);
        Some(&self.levels[usize::from(numbers[before.saturating_sub(1)])])
    }

    /// The spec of the type that a name means in `level`, with its size if it has one.
    pub(crate) fn type_in(&self, level: &Blueprint, name: &str) -> Option<Spec> {
        self.level_with_type(level, name)?.type_named(name)
    }

    /// Whether a name means another level's type in `level`.
    pub(crate) fn is_borrowed(&self, level: &Blueprint, name: &str) -> bool {
        !level.has_type(name) && self.level_with_type(level, name).is_some()
    }

    fn index_types(&self) -> BTreeMap<Name, Vec<u16>> {
        let mut index = BTreeMap::<_, Vec<_>>::new();
        for level in &*self.levels {
            for name in level.types.keys().chain(level.prefabs.iter().map(|it| &it.name)) {
                index.entry(folded(name)).or_default().push(level.number);
            }
        }
        index
    }
}
