//! Saves of version 1, which knew levels by name and kept only scores, keys, coins and checkpoints.

use std::collections::{BTreeSet, HashSet};

use gamma_engine::blocks::{Checkpoint, Key};
use gamma_engine::{
    EntityProgress, EntityRef, Game, LevelProgress, Name, PlayerProgress, Progress, Vector, World,
    same_name,
};
use serde::Deserialize;

use super::Save;

/// How far a checkpoint with no id may have been moved and still be known, in units.
const LONGEST_MOVE: i32 = 8;

#[derive(Deserialize)]
pub(super) struct OldSave {
    /// By player.
    scores: Vec<u32>,
    /// The latest last.
    levels: Vec<OldLevel>,
}

#[derive(Deserialize)]
struct OldLevel {
    name: String,
    /// Where the characters came in.
    spawn: Option<Name>,
    /// The homes of what has added to the scores.
    #[serde(default)]
    collected: HashSet<Vector>,
    /// By player: what the keys open that were carried at any time in the level.
    #[serde(default)]
    keys: Vec<BTreeSet<Name>>,
    checkpoint: Option<OldCheckpoint>,
}

#[derive(Deserialize)]
struct OldCheckpoint {
    id: Option<Name>,
    at: Vector,
}

/// Gates were not saved, so every key that was ever carried is given back.
pub(super) fn migrate(old: &OldSave, game: &Game) -> Save {
    let players = (0..).zip(&old.scores).map(|(player, &score)| {
        let keys = old.levels.iter().filter_map(|level| level.keys.get(player)).flatten();
        let mut progress = PlayerProgress { score, ..PlayerProgress::default() };
        progress.change.tags.extend(keys.map(|opens| (Key::tag(opens), true)));
        progress
    });
    let mut names = HashSet::new();
    let levels = old.levels.iter().rev().filter(|level| names.insert(&level.name));
    let mut levels: Vec<_> = levels.filter_map(|level| migrate_level(level, game)).collect();
    levels.reverse();
    let progress = Progress { players: players.collect(), levels, ..Progress::default() };
    let mut restart = progress.clone();
    if let Some(level) = restart.levels.last_mut() {
        level.entities.retain(|entity| entity.change.blocks.is_empty());
        level.respawns.iter_mut().for_each(|it| (it.checkpoint, it.set_by) = (None, None));
    }
    Save { progress, restart: Some(restart) }
}

fn migrate_level(old: &OldLevel, game: &Game) -> Option<LevelProgress> {
    let is_collected = |it: &EntityRef| {
        let home = it.home().map(|home| home.position());
        it.has_tag("score_collectable") && home.is_some_and(|home| old.collected.contains(&home))
    };
    // Of several levels with the name, it is the first of those that fit it best.
    let named = game.level_names().enumerate().filter(|(_, name)| same_name(name, &old.name));
    let starts =
        named.filter_map(|(level, _)| Some(World::new(&game.clone().starting_at(level).ok()?)));
    let mut world = starts.min_by_key(|world| {
        let coins = world.entities().filter(is_collected).count();
        std::cmp::Reverse((
            world.level_name() == old.name,
            coins,
            find_checkpoint(old, world).is_some(),
        ))
    })?;
    world.skip_title();
    let coins: Vec<_> = world.entities().filter(is_collected).map(|it| it.handle()).collect();
    for coin in coins {
        world.get_mut(coin)?.remove();
    }
    let mut level = world.progress().levels.pop()?;
    let flag = find_checkpoint(old, &world);
    for (respawn, character) in level.respawns.iter_mut().zip(world.characters()) {
        respawn.spawn = old.spawn.clone();
        if let Some(flag) = flag.map(|flag| flag.bounds()) {
            let margin = (flag.size().x - character.bounds().size().x) / 2;
            respawn.checkpoint = Some(Vector::new(flag.left + margin, flag.bottom));
            respawn.set_by = Some(level.entities.len());
        }
    }
    if let Some(flag) = flag {
        let kind = flag.spec().behaviours().flatten().next()?.into();
        let mut lit =
            EntityProgress { kind, home: Some(flag.bounds().position()), ..Default::default() };
        lit.change.blocks.insert("checkpoint".into(), true.into());
        level.entities.push(lit);
    }
    Some(level)
}

/// The one with the saved id, or else the nearest.
fn find_checkpoint<'a>(old: &OldLevel, world: &'a World) -> Option<EntityRef<'a>> {
    let OldCheckpoint { id, at } = old.checkpoint.as_ref()?;
    let all = || world.entities().filter(|entity| entity.block::<Checkpoint>().is_some());
    let distance = |it: &EntityRef| (it.bounds().position() - *at).length();
    let nearest = || all().min_by_key(distance).filter(|it| distance(it) <= LONGEST_MOVE);
    all().find(|it| Some(it.id()) == *id).or_else(nearest)
}
