//! Gives the character all that it may have been granted.
//!
//! The bound for a character with more blocks covers one with fewer. That is not so of fields, which a
//! type replaces: a higher `gravity` would hide what the lower allowed. So if a grant changes how the
//! character already moves, or two grants give one block, only walls are taken to stop it.

use std::collections::BTreeMap;

use gamma_engine::blocks::*;
use gamma_engine::{Block, EntityRef, Name, World};

use crate::stock::{self, BLOCKS};

/// The blocks for which [`Abilities`](crate::bound::abilities::Abilities) allows, with or without.
const ABILITIES: [&str; 7] = [
    AirJump::NAME,
    Dash::NAME,
    Crouch::NAME,
    WallSlide::NAME,
    WallJump::NAME,
    StepUp::NAME,
    SnapDown::NAME,
];
/// The fields that take no part in the bound, so long as the character's blocks are the same.
const HARMLESS_FIELDS: [&str; 4] = ["health", "invulnerability", "color", "template"];

/// A copy of a world whose character has every one of `grants`, and whether its abilities then cover
/// those that it has with any of them. Each grant comes with the error for when it cannot be allowed for.
pub(super) fn apply(
    world: &World,
    grants: &BTreeMap<Name, String>,
) -> Result<(World, bool), String> {
    let (mut all, mut is_bounded, mut given) = (world.clone(), true, Vec::new());
    for (name, source) in grants {
        let mut one = world.clone();
        // What cannot be applied in a level gives nothing there.
        if one.character_mut().apply(name).and(all.character_mut().apply(name)).is_err() {
            continue;
        }
        let (before, after) = (world.character(), one.character());
        let is_new = |block: &Option<&str>| before.spec().behaviours().all(|it| it != *block);
        let blocks: Vec<_> = after.spec().behaviours().filter(is_new).flatten().collect();
        let is_of_new_block = |field: &str| {
            let mut fields =
                blocks.iter().filter_map(|it| BLOCKS.get(it)).flat_map(|it| &it.fields);
            fields.any(|it| it.name == field)
        };
        let new_tags = || after.tags().filter(|tag| !before.has_tag(tag));
        let is_plain = new_tags().all(|it| blocks.contains(&it) || !stock::drives_behaviour(it))
            && blocks.iter().all(|it| ABILITIES.contains(it) && !given.contains(it))
            && changed_fields(before, after)
                .all(|it| HARMLESS_FIELDS.contains(it) || is_of_new_block(it));
        // These decide where it fits, and what it can open, which even walls depend on.
        let reshapes = changed_fields(before, after)
            .any(|it| ["crouch_height", "shoots"].contains(it))
            || blocks.contains(&Crouch::NAME);
        let has_key = new_tags().any(stock::is_key_tag);
        if (reshapes && !is_plain) || has_key || stock::unknown_rule(after, true).is_some() {
            return Err(source.clone());
        }
        is_bounded &= is_plain;
        given.extend(blocks);
    }
    Ok((all, is_bounded))
}

/// The fields that differ, of all that stock blocks read.
fn changed_fields<'a>(
    before: EntityRef<'a>,
    after: EntityRef<'a>,
) -> impl Iterator<Item = &'static &'static str> + 'a {
    let all = BLOCKS.iter().flat_map(|it| &it.fields).chain(BLOCKS.common_fields());
    all.map(|it| &it.name).filter(move |it| before.spec().get(it) != after.spec().get(it))
}
