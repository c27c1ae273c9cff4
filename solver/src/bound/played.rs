//! Proves that a goal is lost from some state of play, by taking that state for the start of a game.
//!
//! The player may also quit and continue at any moment, which is a respawn that takes no time.

use gamma_engine::blocks::{Gate, Health, Route};
use gamma_engine::collision::Solidity;
use gamma_engine::{Change, EntityRef, Vector, World};

use super::Proof;
use super::abilities::Momentum;
use super::arrivals::point;
use super::flood::Budget;
use crate::goal::Targets;
use crate::info::{GameInfo, LevelInfo, Motion, Object, Role};
use crate::stock;

/// Whether it is proven that nothing leads from `world` to a target, not even dying or Continue. An error
/// says what keeps it from proving anything, in words. It uses about `memory` bytes at most.
pub(crate) fn is_lost(
    game_info: &GameInfo,
    world: &World,
    targets: &Targets,
    memory: usize,
) -> Result<bool, String> {
    if world.is_finished() {
        return Ok(false);
    }
    check_rest(game_info, world)?;
    let levels = game_info.levels.iter().map(|info| as_played(info, world));
    let played = game_info.resumed(levels.collect::<Result<_, _>>()?, world.level());
    let mut proof = Proof::new(&played, targets, Budget::new(memory, 0))?;
    proof.may_continue = true;
    proof.resume(world);
    proof.run()?;
    Ok(proof.is_everything_ruled_out())
}

/// Refuses a state that holds more than a proof's start can: a move, or a list of actions, under way.
fn check_rest(game_info: &GameInfo, world: &World) -> Result<(), String> {
    let character = world.character();
    let ground =
        character.ground().filter(|_| character.is_alive() && !character.has_tag("dashing"));
    let ground = ground.ok_or("a character that is not standing")?;
    // An open edge may send it back to the last firm ground, which only the engine remembers.
    let is_firm = ground.spec().behaviours().next().is_none()
        && !ground.has_tag("deathtouch")
        && !ground.is_body()
        && ground.velocity() == Vector::ZERO;
    let is_edge = |it: EntityRef| it.has_tag("door") && it.spec().get("offset").is_some();
    if world.running_rules().next().is_some() {
        Err("a rule whose actions are under way".into())
    } else if !is_firm && game_info.entities().any(is_edge) {
        Err("open edges, and a character that is not on firm ground".into())
    } else {
        Ok(())
    }
}

/// A level that began as `start`, as it is in `world`.
fn as_played(start: &LevelInfo, world: &World) -> Result<LevelInfo, String> {
    let (mut world, level) = (world.clone(), start.world.level());
    // Either way the character stands upright, with the abilities that it would have there.
    let arrival = if level == world.level() {
        world.respawn("main")
    } else {
        world.load_level(level, "main")
    };
    arrival.expect("every level has a main spawn");
    let changed =
        || format!("rules that have rebuilt `{}`", start.world.level_name().escape_debug());
    let is_rebuilt = |(entity, change): (_, Change)| {
        world.get(entity).is_none_or(|entity| is_beyond_play(entity, &change))
    };
    if world.changed_cells().next().is_some() || world.changes().into_iter().any(is_rebuilt) {
        return Err(changed());
    }
    let character = world.character();
    stock::unknown_rule(character, true).map_or(Ok(()), Err)?;
    let is_mortal = character.block::<Health>().is_none() && !character.has_tag("invulnerable");
    let mut objects = Vec::with_capacity(start.objects.len());
    for mut object in start.objects.iter().cloned() {
        let entity = world.get_mut(object.entity).ok_or_else(changed)?;
        let is_in_place =
            entity.bounds().contains(&object.bounds) && entity.velocity() == Vector::ZERO;
        object.role.is_deadly &= is_mortal;
        object.role.is_permanent &=
            entity.is_alive() && (!object.role.is_gate || Gate::is_shut(&entity));
        object.role.is_breakable &= entity.is_alive();
        match object.role.motion {
            _ if !entity.is_alive() && !entity.has_tag("reincarnate") => {
                (object.role, object.bounds) = (Role::GONE, entity.bounds());
            }
            Motion::Dynamic => object.bounds = entity.bounds(),
            Motion::OnPath if entity.state::<Route>().is_some_and(|it| it.is_displaced()) => {
                return Err(changed());
            }
            Motion::Static if !is_in_place => return Err(changed()),
            _ => {}
        }
        objects.push(object);
    }
    for spawned in world.entities().filter(|it| it.home().is_none()) {
        if spawned.solidity() != Solidity::Open || stock::unknown_rule(spawned, false).is_some() {
            return Err(changed());
        }
        let role = Role::of(spawned, is_mortal);
        objects.push(Object { entity: spawned.handle(), bounds: spawned.bounds(), role });
    }
    Ok(LevelInfo { world, objects })
}

/// Whether only an action that the bound does not model can have made this change.
fn is_beyond_play(entity: EntityRef, change: &Change) -> bool {
    let is_character = entity.has_tag("character");
    let is_moved = change.at.is_some() && entity.home().is_some() && !entity.is_body();
    let mut tags = change.tags.keys();
    (!is_character && (is_moved || change.form != Default::default()))
        || tags.any(|tag| stock::drives_behaviour(tag) && !stock::is_given_in_play(tag))
}

impl Proof<'_> {
    /// Begins where the character stands in `world`, and wherever it could come back to life.
    fn resume(&mut self, world: &World) {
        let (character, here, progress) = (world.character(), world.level(), world.progress());
        for (saved, level) in progress.levels.iter().zip(progress.find_levels(world.game())) {
            let (respawn, level) = (&saved.respawns[0], level.expect("the game is the same"));
            self.arrivals[level].checkpoint = respawn.checkpoint;
            let spawn = world.spawns().find(|it| Some(it.0) == respawn.spawn.as_deref());
            let entrance = respawn.entrance.or(spawn.map(|it| it.1)).filter(|_| level == here);
            self.last_resorts.extend(entrance.map(|it| (here, it)));
        }
        if let Some((path, place)) = &progress.players[0].retreat {
            let level = world.game().level_paths().position(|it| it == path);
            self.last_resorts.extend(level.map(|it| (it, *place)));
        }
        self.bring(here, Momentum::of_runner(character.velocity().x.abs().to_f64()));
        for place in character.respawn_point().into_iter().chain([character.bounds().position()]) {
            self.enter(here, point(place), false);
        }
    }
}
