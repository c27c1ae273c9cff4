//! Reads the engine's stock blocks, and tells them from a game's own.

use std::sync::LazyLock;

use gamma_engine::blocks::*;
use gamma_engine::chips::MENU_MOVED;
use gamma_engine::{Block, EntityRef, Heading, Input, Name, Spec, Value, folded, same_name};

pub(crate) static BLOCKS: LazyLock<Blocks> = LazyLock::new(Blocks::new);

/// A number in a spec, or else the default that the stock `block` gives it.
///
/// # Panics
/// If neither that block nor every entity has such a field, with a default.
pub(crate) fn number(spec: &Spec, block: &str, field: &str) -> f64 {
    let default = || {
        let own = BLOCKS.get(block).into_iter().flat_map(|block| &block.fields);
        own.chain(BLOCKS.common_fields()).find(|it| it.name == field)?.default.as_ref()
    };
    let value = spec.get(field).or_else(default).and_then(Value::as_number);
    value.unwrap_or_else(|| panic!("`{block}` has no default for `{field}`"))
}

/// Whether a character's touch collects it.
pub(crate) fn is_pickup(entity: EntityRef) -> bool {
    entity.has_tag("collectable") || entity.has_tag("score_collectable")
}

/// Whether it is something to fight.
pub(crate) fn is_foe(entity: EntityRef) -> bool {
    !entity.is_terrain()
        && (entity.has_tag("weakhead") || entity.health().is_some() || entity.has_tag("enemy"))
}

pub(crate) fn is_liquid(zone: EntityRef) -> bool {
    zone.spec().get("liquid").and_then(Value::as_bool) == Some(true)
}

pub(crate) fn is_swimming(character: EntityRef) -> bool {
    character.state::<Swim>() == Some(&true)
}

pub(crate) fn is_hanging(character: EntityRef) -> bool {
    matches!(character.state::<LedgeGrab>(), Some(LedgeState::Hanging(_)))
}

/// Whether the character stands on something, holds a ladder or a ledge, or swims.
pub(crate) fn is_supported(character: EntityRef) -> bool {
    character.is_grounded()
        || character.has_tag("climbing")
        || is_swimming(character)
        || is_hanging(character)
}

/// The input that goes that way.
pub(crate) fn towards(heading: Heading) -> Input {
    match heading {
        Heading::Left => Input::LEFT,
        Heading::Right => Input::RIGHT,
        Heading::Still => Input::NONE,
    }
}

/// Whether stock blocks give and take this tag during play, to say what an entity is doing.
pub(crate) fn is_passing(tag: &str) -> bool {
    let all = "climbing dashing crouching sliding invulnerable hidden active shaking attacking
        attacking_up attacking_down winding_up chasing swimming hanging";
    all.split_whitespace().any(|it| same_name(it, tag))
}

pub(crate) fn is_key_tag(tag: &str) -> bool {
    folded(tag).starts_with(folded(&Key::tag("")).as_str())
}

/// Whether an entity may gain this tag with no rule giving it.
pub(crate) fn is_given_in_play(tag: &str) -> bool {
    is_passing(tag) || is_key_tag(tag)
}

/// Whether the engine or a stock block may act on this tag.
pub(crate) fn drives_behaviour(tag: &str) -> bool {
    is_given_in_play(tag)
        || BLOCKS.get(tag).is_some()
        || Blocks::tags().any(|it| same_name(it.0, tag))
}

/// Whether this is an event of a stock block or of dialogue that changes nothing that lasts.
pub(crate) fn is_passing_event(name: &str) -> bool {
    ["attacked", "struck", "noticed", "splashed", "grabbed", "refused", MENU_MOVED].contains(&name)
}

/// Whether a stock block has this name.
pub(crate) fn is_block_name(name: &str) -> bool {
    let implied = [Health::NAME, Route::NAME, Offer::NAME, Drops::NAME, Knockback::NAME];
    let of_character =
        [Running::NAME, Jump::NAME, Climb::NAME, DropThrough::NAME, CornerCorrection::NAME];
    BLOCKS.get(name).is_some() || implied.contains(&name) || of_character.contains(&name)
}

/// The name of the prefab that a shooter fires.
pub(crate) fn prefab_of(shooter: EntityRef) -> Name {
    let name = shooter.spec().get("shoots").and_then(Value::as_text);
    name.unwrap_or(Projectile::STOCK_PREFAB).into()
}

/// The names of those of these blocks that an entity has. A user's block may have taken the name of a
/// stock one, so types are compared.
macro_rules! among {
    ($entity:expr; $($block:ty),*) => {
        [$($entity.block::<$block>().map(|_| <$block>::NAME)),*].into_iter().flatten()
    };
}

/// The stock blocks on it that are for characters.
fn of_characters(it: EntityRef) -> impl Iterator<Item = &'static str> {
    let own =
        among!(it; Running, Jump, Climb, DropThrough, CornerCorrection, AirJump, Dash, Crouch);
    own.chain(among!(it; WallSlide, WallJump, StepUp, SnapDown, Swim, LedgeGrab))
}

/// The stock blocks on it that are for anything but a character.
fn of_others(it: EntityRef) -> impl Iterator<Item = &'static str> {
    let props = among!(it; Spring, Crumbling, Breakable, Projectile, Checkpoint, Switch, Key, Gate);
    props.chain(among!(it; Route, Offer, Drops, Zone, Chaser))
}

/// The first of its blocks, in words, that is not one of these or one that is for any entity.
fn first_beyond(entity: EntityRef, known: impl Iterator<Item = &'static str>) -> Option<String> {
    let mut known: Vec<_> =
        known.chain(among!(entity; Health, Shooter, Melee, Knockback)).collect();
    entity.spec().behaviours().find_map(|name| {
        let Some(name) = name else { return Some("a closure".into()) };
        let at = known.iter().position(|&known| known == name);
        at.map(|at| known.swap_remove(at)).is_none().then(|| format!("the block `{name}`"))
    })
}

/// Whether it has a closure, or a block that is not a stock one.
pub(crate) fn has_own_code(entity: EntityRef) -> bool {
    first_beyond(entity, of_characters(entity).chain(of_others(entity))).is_some()
}

/// The first rule on this entity, in words, that is not on the list of blocks that the bound models.
pub(crate) fn unknown_rule(entity: EntityRef, is_player: bool) -> Option<String> {
    match is_player {
        true => first_beyond(entity, of_characters(entity)),
        false => first_beyond(entity, of_others(entity)),
    }
}

/// One of its blocks that moves bodies in ways of which the bound knows only that walls stop them.
pub(crate) fn defies_gravity(it: EntityRef) -> Option<&'static str> {
    among!(it; Swim, LedgeGrab, Zone, Chaser, Melee, Knockback).next()
}
