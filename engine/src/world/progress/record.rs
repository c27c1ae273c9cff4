//! Taking what lasts from a world.

use std::collections::BTreeMap;

use super::matching::Kinds;
use super::{
    Change, EntityProgress, LevelProgress, Motion, PlayerProgress, Progress, RespawnProgress, tiles,
};
use crate::physics::{Body, Space};
use crate::spec::Behaviour;
use crate::storage::{Column, Flags, NONE};
use crate::world::chips::Data;
use crate::world::game_state::Visit;
use crate::world::places::{is_kept, spawn_order};
use crate::world::script::Hook;
use crate::world::tags::{is_given, is_saved};
use crate::world::variants::{form_of, spec_of};
use crate::world::{Identity, World};
use crate::{Entity, Fixed, Name, Phase, Value, Vector};

impl World {
    /// All that lasts of the game so far: the clock, the values, the scores, the characters' keys
    /// and other tags, and for each level that was visited its respawn points, its
    /// [`changes`](Self::changes) and what was moving.
    pub fn progress(&self) -> Progress {
        let idle = self.idle.iter().filter(|(_, idle)| idle.visit.arrival > 0);
        let mut visited: Vec<_> = idle.map(|(_, it)| (it.space(), &it.visit)).collect();
        visited.sort_by_key(|(_, visit)| visit.arrival);
        visited.push((self.space(), &self.visit));
        let players = self.game_state.players.iter().zip(0..).map(|(player, index)| {
            let path = |level: u16| self.game.levels[usize::from(level)].path.clone();
            PlayerProgress {
                score: player.score,
                retreat: player.retreat.map(|it| (path(it.level), it.position)),
                change: self.change_of_character(index),
            }
        });
        let values = self.values().filter_map(|(name, data)| Some((name.into(), data.to_value()?)));
        let json_values = self.values().filter_map(|(name, data)| match data {
            Data::None | Data::Json(_) => Some((Name::new(name), data.to_json())),
            _ => None,
        });
        Progress {
            json_values: json_values.collect(),
            ticks: self.ticks_in_play(),
            finished: self.is_finished(),
            values: values.collect(),
            chips: self.chip_progress(),
            players: players.collect(),
            levels: visited.into_iter().map(|(it, visit)| self.level_progress(it, visit)).collect(),
        }
    }

    /// What has changed for good in the level being played, in the order of its entities, with the
    /// characters first. This is the part of [`progress`](Self::progress) that play here can alter.
    ///
    /// The dead, crates, spawned things other than projectiles, tags that came from outside an
    /// entity, and whatever blocks [save](crate::Block::save) all last. Where walkers and
    /// platforms have got to is left out.
    pub fn changes(&self) -> Vec<(Entity, Change)> {
        let characters = self.characters().map(|it| it.entity.index);
        let characters = characters.map(|index| (index, self.change_of_character(index)));
        let changes = characters.filter(|(_, change)| *change != Change::default());
        let changes = changes.chain(self.changes_in(self.space(), &self.visit));
        changes.map(|(index, change)| (self.space().entity(index), change)).collect()
    }

    fn level_progress(&self, space: Space, visit: &Visit) -> LevelProgress {
        let level = space.level;
        let mut changes: BTreeMap<_, _> = self.changes_in(space, visit).collect();
        let bodies = space.state.bodies[level.players..].iter();
        let mut motions: BTreeMap<_, _> =
            bodies.filter_map(|body| Some((body.index, motion_of(space, visit, body)?))).collect();
        let is_placed = |index: &u32| (*index as usize) < level.placed.len();
        let checkpoints = visit.respawns.iter().filter_map(|it| it.set_by).filter(is_placed);
        for index in checkpoints.chain(motions.keys().copied()) {
            changes.entry(index).or_default();
        }
        let mut changes = Vec::from_iter(changes);
        let placed = changes.partition_point(|it| is_placed(&it.0));
        changes[placed..].sort_by_cached_key(|it| spawn_order(space, it.0));
        let respawns = visit.respawns.iter().map(|respawn| {
            let spawn = level.spawns.iter().find(|spawn| spawn.1 == respawn.entrance);
            RespawnProgress {
                spawn: spawn.map(|spawn| spawn.0.clone()),
                entrance: spawn.is_none().then_some(respawn.entrance),
                checkpoint: respawn.checkpoint,
                set_by: respawn
                    .set_by
                    .and_then(|index| changes.iter().position(|it| it.0 == index)),
            }
        });
        let mut progress = LevelProgress {
            path: level.path.clone(),
            name: level.name.clone(),
            seed: level.seed.clone(),
            tiles: tiles::record(space),
            layout: Some(level.layout()),
            origin: level.spawn("main"),
            random: space.state.random.0.cast_signed(),
            respawns: respawns.collect(),
            ..LevelProgress::default()
        };
        let kinds = Kinds::new(level);
        for (index, change) in changes {
            let mut entity = EntityProgress {
                change,
                motion: motions.remove(&index),
                ..EntityProgress::default()
            };
            if let Some(prefab) = Identity::of(space, index).prefab() {
                entity.kind = prefab.into();
            } else if let Some(spec) = spec_of(space, index) {
                entity.spec = Some(spec.clone());
            } else {
                let kind = kinds.of(index);
                (entity.kind, entity.rank) = (kind.name.clone(), kind.rank(level, index));
                entity.id = level.ids.get(&index).cloned();
                entity.home = Some(level.placed[index as usize].bounds().position());
                progress.kinds.insert(kind.name.clone(), kind.summary());
            }
            progress.entities.push(entity);
        }
        progress
    }

    /// The changes of all entities but the characters, by entity index.
    fn changes_in(&self, space: Space, visit: &Visit) -> impl Iterator<Item = (u32, Change)> {
        let state = space.state;
        let gone = state.gone.ones().map(|index| index as u32);
        let bodies = state.bodies.iter().map(|body| body.index);
        let with_blocks = state.tables.all.iter().flat_map(|table| table.owners.iter().copied());
        let tagged = visit.tag_origins.iter().map(|origin| origin.0);
        let triggering =
            self.triggers().filter(|it| space.holds(it.source)).map(|it| it.source.index);
        let candidates = gone.chain(bodies).chain(with_blocks).chain(tagged).chain(triggering);
        let mut candidates: Vec<_> =
            candidates.filter(|&it| it != NONE && it as usize >= space.level.players).collect();
        candidates.sort_unstable();
        candidates.dedup();
        candidates.into_iter().filter_map(move |index| {
            let (flags, archetype) = (space.flags(index), space.archetype(index));
            let (is_alive, home) =
                (flags.contains(Flags::ALIVE), space.home(index).map(|it| it.position()));
            let body = space.body(index).filter(|body| is_kept(space, body));
            // Something spawned is gone unless it is kept.
            home.or(body.map(|body| body.bounds().position()))?;
            let velocity = body.and_then(|body| kept_velocity(space, body));
            let body = body.filter(|body| home.is_none() || keeps_its_place(space, body));
            let change = Change {
                alive: (is_alive != archetype.flags.contains(Flags::ALIVE)).then_some(is_alive),
                at: body.map(|body| body.bounds().position()).filter(|&at| Some(at) != home),
                velocity,
                ..self.change_of_blocks_and_tags(space, visit, index)
            };
            (change != Change::default()).then_some((index, change))
        })
    }

    /// A tag that a character's own block set lasts if it would outlast a respawn. Only the block
    /// knows that, so it is asked in a copy of the world.
    fn change_of_character(&self, index: u32) -> Change {
        let mut change = self.change_of_blocks_and_tags(self.space(), &self.visit, index);
        if !change.tagged_by.is_empty() {
            let mut respawned = self.clone();
            respawned.run(self.blueprint(), index, &mut Hook::Revived);
            let kept =
                respawned.change_of_blocks_and_tags(respawned.space(), &respawned.visit, index);
            (change.tags, change.tagged_by) = (kept.tags, kept.tagged_by);
        }
        change
    }

    fn change_of_blocks_and_tags(&self, space: Space, visit: &Visit, index: u32) -> Change {
        let mut change = Change { form: form_of(space, index), ..Change::default() };
        for origin @ (_, tag, block) in visit.tag_origins.of(index) {
            if is_saved(origin) {
                change.tags.insert(tag.clone(), is_given(space, origin));
                change.tagged_by.extend(block.clone().map(|block| (tag.clone(), block)));
            }
        }
        // A character has no `Motion`, so all of its blocks are here.
        let is_character = (index as usize) < space.level.players;
        change.blocks = saved_by_blocks(space, index, |it| is_character || it != Phase::Control);
        change.states =
            by_block(space, index, |it, states, row| it.script().lasting_state(states, row));
        if let Some(trigger) = self.triggers().find(|it| it.source == space.entity(index)) {
            change.triggers = Some(trigger.target.clone());
            change.trigger_ticks = trigger.until.map(|it| (it - self.ticks_in_play()) as u32);
        }
        change
    }
}

/// Whether saves keep where it is, and not as part of a [`Motion`].
fn keeps_its_place(space: Space, body: &Body) -> bool {
    let is_relocated = body.flags.contains(Flags::RELOCATED) && !body.flags.is_dynamic();
    stays_put(space, body) || is_relocated && !is_moving(space, body)
}

/// Whether it is a dynamic body that moves only when something moves it, as a crate does.
fn stays_put(space: Space, body: &Body) -> bool {
    let archetype = space.level.archetype(body.archetype);
    let walks =
        archetype.flags.intersects(Flags::STEERING | Flags::HAS_MOVEMENT_RULE | Flags::CHARACTER)
            || body.heading.is_some_and(|heading| heading.side().is_some());
    body.flags.is_dynamic() && !walks && archetype.motion.velocity == Vector::ZERO
}

/// The velocity that a platform has been given for good, if that is not the one that it was written with.
fn kept_velocity(space: Space, body: &Body) -> Option<Vector> {
    let is_kept = body.flags & (Flags::KEEPS_VELOCITY | Flags::ON_PATH) == Flags::KEEPS_VELOCITY;
    let differs = || body.velocity != space.level.archetype(body.archetype).motion.velocity;
    (is_kept && !body.flags.is_dynamic() && differs()).then_some(body.velocity)
}

/// A platform whose velocity a chip or a game's own block sets does not count, because what moves it
/// starts afresh when a game is resumed.
fn is_moving(space: Space, body: &Body) -> bool {
    let archetype = space.level.archetype(body.archetype);
    match body.flags.is_dynamic() {
        true => !stays_put(space, body) || body.velocity != Vector::ZERO,
        false => {
            body.flags.contains(Flags::ON_PATH)
                || archetype.motion.velocity != Vector::ZERO
                || kept_velocity(space, body).is_some()
        }
    }
}

fn motion_of(space: Space, visit: &Visit, body: &Body) -> Option<Motion> {
    let archetype = space.level.archetype(body.archetype);
    let mut start = Body::new(body.index, body.bounds(), body.archetype, archetype);
    let suspension = visit.suspensions.binary_search_by_key(&space.entity(body.index), |it| it.0);
    let suspension = suspension.ok().filter(|_| body.flags.contains(Flags::SUSPENDED));
    let suspended = suspension.map_or(0, |at| visit.suspensions[at].1);
    // A body that lies still may yet have been turned, or be at the top of a throw.
    let bearing = |it: &Body| (it.heading, it.facing, it.remainder);
    let is_disturbed =
        body.flags.is_dynamic() && (suspended > 0 || bearing(body) != bearing(&start));
    body.heading.into_iter().for_each(|heading| start.head(heading));
    ((is_moving(space, body) || is_disturbed) && is_kept(space, body)).then(|| Motion {
        fields: archetype.fields_digest(),
        remainder: body.remainder,
        facing: (body.facing != start.facing).then_some(body.facing as i8),
        suspended,
        at: body.bounds().position(),
        velocity: body.velocity,
        heading: body.heading.map(|heading| heading as i8),
        thrown: body.flags.contains(Flags::THROWN),
        momentum: Fixed(body.momentum.into()).per_second(),
        blocks: saved_by_blocks(space, body.index, |phase| phase == Phase::Control),
    })
}

fn saved_by_blocks(
    space: Space,
    index: u32,
    is_wanted: impl Fn(Phase) -> bool,
) -> BTreeMap<Name, Value> {
    by_block(space, index, |it, states, row| {
        is_wanted(it.phase).then(|| it.script().save(states, row))?
    })
}

/// What `read` makes of the state of each of an entity's blocks, given its column and its row.
fn by_block<T>(
    space: Space,
    index: u32,
    read: impl Fn(&Behaviour, &dyn Column, usize) -> Option<T>,
) -> BTreeMap<Name, T> {
    let (archetype, row) = (space.archetype(index), space.archetype_and_row(index).1 as usize);
    let saved = archetype.behaviours.iter().enumerate().filter_map(|(column, block)| {
        let states = &*space.state.tables.all[archetype.table].columns[column];
        block.name.clone().zip(read(block, states, row))
    });
    saved.collect()
}
