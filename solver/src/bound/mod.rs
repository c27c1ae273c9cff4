//! Proving that something cannot be reached.

use std::collections::BTreeSet;

use gamma_engine::Entity;

use crate::survey::Atlas;

/// What keeps the bound from saying anything of this game.
pub(crate) fn obstacle(atlas: &Atlas) -> Option<String> {
    atlas.unknown_rule.clone()
}

/// Those of `targets` that the character can certainly never touch.
pub(crate) fn rule_out(_: &Atlas, _: &BTreeSet<Entity>) -> BTreeSet<Entity> {
    BTreeSet::new()
}
