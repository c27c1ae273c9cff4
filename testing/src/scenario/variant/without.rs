//! A game that lacks something, to find out whether it can be skipped.

use std::collections::BTreeSet;

use gamma_engine::rules::Gifts;
use gamma_engine::{
    Blocks, EntityRef, Game, Level, Name, Spec, World, did_you_mean, offering, same_name,
};
use gamma_levels::AppError;

use super::Transform;
use crate::scenario::inventory::each_level;

/// The game as if nothing had any of `names` as its id, a tag or its type.
///
/// Such things are gone from every level, and spawning or granting one does nothing. A character stays,
/// and loses only the ability of that name. An entity's type is known only if it is
/// [one of its tags](gamma_levels::Loader::tagging_types).
pub fn without(game: &Game, names: &[String]) -> Result<Game, AppError> {
    if names.is_empty() {
        return Ok(game.clone());
    }
    let known = known_names(game);
    if let Some(name) = names.iter().find(|name| !known.iter().any(|it| same_name(it, name))) {
        let hint = offering(did_you_mean(name, known.iter().map(Name::as_str)));
        let name = name.escape_debug();
        return Err(format!("nothing to leave out has the id, tag or type `{name}`{hint}").into());
    }
    let remade = game.remade(|world| level_without(world, names));
    Ok(remade.map_err(|why| format!("the game cannot do without that: {why}"))?)
}

fn level_without(start: &World, names: &[String]) -> Level {
    let mut world = start.clone();
    for character in start.characters() {
        for name in names.iter().filter(|name| character.has_tag(name)) {
            // A tag that is neither a block nor a type gives no ability.
            _ = world.get_mut(character.handle()).map(|mut it| it.take_off(name));
        }
    }
    let is_named = |own: &str, spec: &Spec| {
        names.iter().any(|name| same_name(own, name) || spec.has_tag(name))
    };
    let mut level = Transform::default()
        .level(&world, &Gifts::default(), |it: EntityRef| !is_named(&it.id(), it.spec()));
    let nothing = |size| Spec::new().size(size, size).set("solid", false).set("alive", false);
    for (name, ..) in world.prefabs().filter(|it| is_named(it.0, it.1)) {
        level.prefab(name, nothing(1));
    }
    // An empty type also hides any block of its name from `grant`.
    let types = world.types().filter(|it| is_named(it.0, it.1)).map(|it| it.0);
    for name in types.chain(names.iter().map(String::as_str)) {
        level.define(name, Spec::new());
    }
    // A key may name a gate that is gone, and some prefab or entity must have every such name.
    let own = world.game().tags_and_ids().filter(|it| Blocks::tags().all(|tag| tag.0 != *it));
    level.prefab("left out", gamma_engine::Tagged::tagged(nothing(1), own));
    level
}

/// Every name that would take something out of the game.
fn known_names(game: &Game) -> BTreeSet<Name> {
    let gifts = game.gifts();
    let given = gifts.names().chain(gifts.tags());
    let mut known: BTreeSet<Name> = game.tags_and_ids().chain(given).map(Name::from).collect();
    for world in each_level(game) {
        let types = world.types().map(|it| it.0).chain(world.prefabs().map(|it| it.0));
        known.extend(types.map(Name::from));
        known.extend(world.entities().map(|it| it.id()));
        let blocks = Blocks::new();
        let is_part = |name: &&str| world.types().any(|(_, spec)| spec.has_tag(name));
        known.extend(blocks.iter().map(|it| it.name).filter(is_part).map(Name::from));
        world.characters().for_each(|it| _ = known.remove(&it.id()));
    }
    known
}
