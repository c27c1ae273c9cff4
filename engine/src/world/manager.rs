//! Players, their deaths and returns, and their travels between levels.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Contact, EventKind, World};
use crate::blocks::Hook;
use crate::level::{Blueprint, Flags};
use crate::physics::LevelState;
use crate::{Aabb, Input, Name, Vector};

/// How far below everything in its level a falling character dies, in units.
const FATAL_DEPTH: i32 = 20;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Player {
    pub(super) score: u32,
    pub(super) held: Input,
    pub(super) held_before: Input,
    pub(super) respawn_at: Vector,
    ticks_dead: u32,
    /// As the tick began. It is false between ticks.
    #[serde(skip)]
    was_airborne: bool,
}

impl Player {
    pub(super) fn new(score: u32, respawn_at: Vector) -> Self {
        Self { score, respawn_at, ..Self::default() }
    }

    pub(super) fn hold(&mut self, input: Input) {
        self.held_before = std::mem::replace(&mut self.held, input);
    }
}

/// A move to another level, or to another place in this one, at the end of the tick.
pub(super) struct Journey {
    /// The entity index of the character that went through a door.
    pub(super) traveller: Option<u32>,
    /// `None` ends the game.
    to: Option<Arrival>,
}

struct Arrival {
    level: usize,
    position: Vector,
    respawn_at: Vector,
}

/// A level or a spawn that the game does not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnknownPlace {
    /// The index that was asked for.
    #[error("there is no level {0}")]
    Level(usize),
    /// The name that was asked for.
    #[error("there is no spawn `{0}`")]
    Spawn(Name),
}

impl World {
    /// Takes every character to a spawn of a level, which is as it was left, but for whatever
    /// reincarnates. Called by a block, it takes effect at the end of the tick.
    pub fn load_level(&mut self, level: usize, spawn: &str) -> Result<(), UnknownPlace> {
        let blueprint = self.game.levels.get(level).ok_or(UnknownPlace::Level(level))?;
        let position = blueprint.spawn(spawn).ok_or_else(|| UnknownPlace::Spawn(spawn.into()))?;
        let to = Some(Arrival { level, position, respawn_at: position });
        self.with_level(|world, _| world.pending.journey = Some(Journey { traveller: None, to }));
        Ok(())
    }

    /// Ends the game. Called by a block, it takes effect at the end of the tick.
    pub fn finish(&mut self) {
        self.with_level(|world, _| {
            world.pending.journey = Some(Journey { traveller: None, to: None })
        });
    }

    /// Puts every character on a spawn, alive and at rest. The rest of the level stays as it is.
    pub fn respawn(&mut self, spawn: &str) -> Result<(), UnknownPlace> {
        let position =
            self.blueprint().spawn(spawn).ok_or_else(|| UnknownPlace::Spawn(spawn.into()))?;
        self.with_level(|world, level| {
            for player in 0..level.players {
                world.progress.players[player].respawn_at = position;
                world.revive(level, player as u32);
            }
        });
        Ok(())
    }

    /// Brings an entity back: a player's character at its respawn point, anything else where it died.
    pub(super) fn revive(&mut self, level: &Blueprint, index: u32) {
        let Some(slot) = self.state.promote(level, index) else { return };
        self.state.change(slot, |body| body.flags |= Flags::ALIVE);
        self.scratch.departed.retain(|&departed| departed != slot);
        if let Some(player) = self.progress.players.get_mut(slot) {
            player.ticks_dead = 0;
            let bounds = Aabb::at(player.respawn_at, level.placed[slot].bounds().size());
            self.state.change(slot, |body| body.bounds = bounds);
            self.physics().teleport(slot, bounds.position());
            self.ignore_doors_at(slot);
        } else {
            self.physics().depenetrate(slot);
        }
        self.run(level, index, &mut Hook::Revived);
        self.physics().emit(EventKind::Respawned, index, None);
    }

    pub(super) fn note_who_is_airborne(&mut self) {
        for (player, body) in self.progress.players.iter_mut().zip(&self.state.bodies) {
            player.was_airborne = !body.flags.contains(Flags::GROUNDED);
        }
    }

    /// Reports landings, ends long falls, and brings the dead back when their time is up.
    pub(super) fn tend_characters(&mut self, level: &Blueprint) {
        for slot in 0..level.players {
            let (body, player) = (&self.state.bodies[slot], &mut self.progress.players[slot]);
            let (index, ground, is_grounded) =
                (body.index, body.ground, body.flags.contains(Flags::GROUNDED));
            let was_airborne = std::mem::take(&mut player.was_airborne);
            if !body.flags.contains(Flags::ALIVE) {
                player.ticks_dead = player.ticks_dead.saturating_add(1);
                if level
                    .archetype(body.archetype)
                    .respawn_after
                    .is_some_and(|delay| player.ticks_dead > delay)
                {
                    self.revive(level, index);
                }
            } else if is_grounded && was_airborne {
                self.physics().emit(EventKind::Landed, index, Some(ground));
            } else if !is_grounded
                && body.bounds.top < level.bounds.bottom - FATAL_DEPTH
                && self.pending.journey.is_none()
            {
                self.physics().die(index, None);
            }
        }
    }

    /// Sends a character through the door that it touches, if it is the first to go in this tick.
    pub(super) fn try_door(&mut self, contact: &Contact) {
        let space = self.space();
        let (exit, bounds) =
            (&space.archetype(contact.other.index).exit, space.bounds(contact.entity.index));
        let center_is_in =
            || Aabb::at(bounds.center(), Vector::ZERO).overlaps(&contact.other_bounds);
        if self.pending.journey.is_some()
            || !if exit.offset.is_some() { center_is_in() } else { contact.began }
        {
            return;
        }
        let to = exit.level.as_ref().and_then(|level| level.as_number()).map(|level| {
            let destination = &self.game.levels[level as usize];
            let named =
                destination.spawn(exit.spawn.as_deref().unwrap_or("main")).unwrap_or_default();
            let position = exit.offset.map_or(named, |offset| bounds.position() + offset);
            let nearest = destination
                .spawns
                .iter()
                .map(|spawn| spawn.1)
                .min_by_key(|&spawn| (spawn - position).length());
            Arrival {
                level: level as usize,
                position,
                respawn_at: nearest.filter(|_| exit.spawn.is_none()).unwrap_or(named),
            }
        });
        self.pending.journey = Some(Journey { traveller: Some(contact.entity.index), to });
        self.physics().emit(EventKind::Door, contact.entity.index, Some(contact.other.index));
    }

    pub(super) fn make_journey(&mut self, levels: &[Blueprint]) {
        let Some(journey) = self.pending.journey.take() else { return };
        self.progress.finished = journey.to.is_none();
        if let Some(Arrival { level, position, respawn_at }) = journey.to {
            if level != self.level() {
                self.change_stage(&levels[self.level()], &levels[level]);
            }
            self.reincarnate(&levels[level]);
            for slot in 0..levels[level].players {
                self.put_down(&levels[level], slot, position, respawn_at);
            }
            self.deal_harm(&levels[level]);
            self.free_departed();
            // Nothing may wait between ticks, where a snapshot would miss it.
            self.pending.journey = None;
        }
        if !self.blueprint().placed.is_empty() {
            let kind =
                if self.progress.finished { EventKind::Finished } else { EventKind::Arrived };
            self.physics().emit(kind, 0, None);
        }
    }

    /// Puts the level being played away, and takes out another with the characters as they were.
    fn change_stage(&mut self, from: &Blueprint, to: &Blueprint) {
        let away = Arc::make_mut(&mut self.away);
        let old = std::mem::replace(
            &mut self.state,
            away.remove(&to.number).unwrap_or_else(|| LevelState::new(to)),
        );
        self.progress.level = to.number;
        self.scratch.contacts.clear();
        let is_character = |index: u32| (index as usize) < to.players;
        self.state.tag_edits.retain(|edit| !is_character(edit.0));
        self.state
            .tag_edits
            .splice(..0, old.tag_edits.iter().filter(|edit| is_character(edit.0)).cloned());
        for (slot, before) in old.bodies[..from.players].iter().enumerate() {
            let (old_archetype, new_archetype) =
                (from.archetype(before.archetype), to.archetype(to.placed[slot].archetype));
            let changed = (before.flags ^ old_archetype.flags) & (Flags::TAG_BITS | Flags::ALIVE);
            self.state.change(slot, |body| {
                body.flags = (new_archetype.flags - changed) | (before.flags & changed);
                (body.velocity, body.facing, body.bounds) =
                    (before.velocity, before.facing, to.placed[slot].bounds());
            });
            let row = to.placed[slot].row as usize;
            for (column, behaviour) in new_archetype.behaviours.iter().enumerate() {
                if let Some(source) = old_archetype
                    .behaviours
                    .iter()
                    .position(|old| old.script_type == behaviour.script_type)
                {
                    let source = &*old.tables.all[old_archetype.table].columns[source];
                    self.state.tables.all[new_archetype.table].columns[column].copy_row(
                        row,
                        source,
                        before.row as usize,
                    );
                }
            }
        }
        away.insert(from.number, old);
    }

    fn reincarnate(&mut self, level: &Blueprint) {
        let bodies = self.state.bodies[level.players..].iter().map(|body| body.index);
        let statics = self
            .state
            .gone
            .ones()
            .map(|index| index as u32)
            .filter(|&index| self.space().slot(index).is_none());
        let is_due = |&index: &u32| {
            self.space().flags(index) & (Flags::REINCARNATE | Flags::ALIVE | Flags::VACANT)
                == Flags::REINCARNATE
        };
        for index in bodies.chain(statics).filter(is_due).collect::<Vec<_>>() {
            self.revive(level, index);
        }
    }

    /// Ends a character's journey. It keeps its velocity; if it was dead, it lives again.
    fn put_down(&mut self, level: &Blueprint, slot: usize, position: Vector, respawn_at: Vector) {
        self.progress.players[slot].respawn_at = respawn_at;
        if !self.state.bodies[slot].flags.contains(Flags::ALIVE) {
            self.revive(level, slot as u32);
        }
        let velocity = self.state.bodies[slot].velocity;
        self.physics().teleport(slot, position);
        self.state.bodies[slot].velocity = velocity;
        self.wake(slot as u32);
        self.ignore_doors_at(slot);
    }
}
