//! Copies of a world: in memory, as bytes, and as a hash.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::game_state::{GameState, IdleLevel, IdleLevels, Location, Visit};
use super::variants::Extension;
use super::{Pending, Tombstones, World};
use crate::level::Blueprint;
use crate::physics::{LevelState, Scratch, Space};
use crate::storage::{Flags, NONE, put, take};
use crate::{Game, LARGEST_NUMBER, SnapshotError, Vector, WORLD_REACH};

/// Begins a saved snapshot. The number changes whenever the layout does.
const SIGNATURE: &[u8] = b"gamma snapshot 4\n";

impl Clone for World {
    fn clone(&self) -> Self {
        Self {
            game: self.game.clone(),
            tick: self.tick,
            game_state: self.game_state.clone(),
            blueprint: self.blueprint.clone(),
            state: self.state.clone(),
            visit: self.visit.clone(),
            idle: self.idle.clone(),
            freezers: self.freezers,
            chips: self.chips.clone(),
            overlay: self.overlay.clone(),
            scratch: Scratch::default(),
            tombstones: Tombstones::default(),
            pending: Pending::default(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        // Shared parts are left alone when they are the same: threads would fight over their counts.
        if !self.game.is(&source.game) {
            (self.game, self.pending) = (source.game.clone(), Pending::default());
        }
        if !Arc::ptr_eq(&self.blueprint, &source.blueprint) {
            self.blueprint = source.blueprint.clone();
            self.state.forget_level(&source.state);
        }
        if !self.idle.is(&source.idle) {
            self.idle = source.idle.clone();
        }
        (self.tick, self.freezers) = (source.tick, source.freezers);
        self.game_state.clone_from(&source.game_state);
        self.state.clone_from(&source.state);
        self.visit.clone_from(&source.visit);
        self.chips.clone_from(&source.chips);
        self.overlay.clone_from(&source.overlay);
        self.scratch.events.clear();
        self.tombstones.clear();
        self.scratch.contacts.clear();
    }
}

impl World {
    /// A copy to come back to.
    pub fn snapshot(&self) -> Self {
        self.clone()
    }

    /// Becomes a copy of `snapshot`, reusing its own memory.
    pub fn restore(&mut self, snapshot: &Self) {
        self.clone_from(snapshot);
    }

    /// A digest of the whole state, which is the same on every machine and in every build.
    pub fn hash(&self) -> u64 {
        xxh3_64(&self.encode(Vec::new(), [self.tick, self.ticks_in_play()]))
    }

    /// As [`hash`](Self::hash), leaving out the tick: two worlds that agree on it play on alike.
    pub fn hash_without_tick(&self) -> u64 {
        xxh3_64(&self.encode(Vec::new(), [0; 2]))
    }

    /// The whole state as bytes, which only the same game on the same version of the engine can load.
    pub fn save(&self) -> Vec<u8> {
        let mut bytes = self.encode(self.header(), [self.tick, self.ticks_in_play()]);
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// Becomes what was [saved](Self::save). If it cannot, nothing changes.
    pub fn load(&mut self, bytes: &[u8]) -> Result<(), SnapshotError> {
        if !bytes.starts_with(SIGNATURE) {
            return Err(SnapshotError::Foreign);
        }
        let (body, sum) = bytes.split_last_chunk().ok_or(SnapshotError::Damaged)?;
        if xxh3_64(body).to_le_bytes() != *sum {
            return Err(SnapshotError::Damaged);
        }
        let state = body.strip_prefix(&*self.header()).ok_or(SnapshotError::OtherGame)?;
        *self = Self::decode(&self.game, state)?;
        Ok(())
    }

    /// Names the first block or chip whose state differs in `other`, a world of the same game.
    pub fn differing_state(&self, other: &Self) -> Option<String> {
        let tables = self.state.tables.all.iter().zip(&other.state.tables.all);
        let mut blocks =
            tables.zip(&self.blueprint().tables).flat_map(|((one, other), &archetype)| {
                let columns = one.columns.iter().zip(&other.columns);
                columns.zip(&self.blueprint().archetype(archetype).behaviours).filter_map(
                    |(pair, block)| {
                        let owner = self.listed(one.owners[pair.0.difference(&**pair.1)?])?;
                        Some(format!("{block} of `{}`", owner.id()))
                    },
                )
            });
        let of_chips = || self.chips.as_ref()?.difference(other.chips.as_ref()?);
        blocks.next().filter(|_| self.level_id() == other.level_id()).or_else(of_chips)
    }

    fn header(&self) -> Vec<u8> {
        [SIGNATURE, &self.game.fingerprint().to_le_bytes()].concat()
    }

    fn encode(&self, mut bytes: Vec<u8>, clocks: [u64; 2]) -> Vec<u8> {
        let others: Vec<_> = self.idle.iter().map(|(number, _)| number).collect();
        put(&(clocks, &self.game_state, others), &mut bytes);
        let idle = self.idle.iter().map(|(_, idle)| (&idle.blueprint, &idle.state, &idle.visit));
        for (level, state, visit) in
            [(&self.blueprint, &self.state, &self.visit)].into_iter().chain(idle)
        {
            put(&(Extension::of(level, state), state, visit), &mut bytes);
            state.tables.save(&mut bytes);
        }
        put(&self.overlay, &mut bytes);
        self.chips.iter().for_each(|chips| chips.save(&mut bytes));
        bytes
    }

    /// The checksum has passed, but anyone can compute one, so nothing in `bytes` is trusted.
    fn decode(game: &Game, mut bytes: &[u8]) -> Result<Self, SnapshotError> {
        let ([tick, ticks_in_play], game_state, others) =
            take::<([u64; 2], GameState, Vec<u16>)>(&mut bytes)?;
        let mut next_level = |number: u16| {
            let (extension, mut state, visit) =
                take::<(Option<Extension>, LevelState, Visit)>(&mut bytes)?;
            let extension = extension.unwrap_or_default();
            let blueprint = extension.level(game, number).ok_or(SnapshotError::Damaged)?;
            let level = &*blueprint;
            let name = |table: usize, column: usize| {
                level.archetype(level.tables[table]).behaviours[column].to_string()
            };
            state.tables = level.empty_tables();
            state.tables.load(&mut bytes, name)?;
            if !link_to_level(&mut state, level, &extension)
                || !visit_fits(&visit, Space { level, state: &state })
            {
                return Err(SnapshotError::Damaged);
            }
            state.index_bodies();
            Ok(IdleLevel { blueprint, state, visit })
        };
        let IdleLevel { blueprint, state, visit } = next_level(game_state.level)?;
        let mut idle = IdleLevels::default();
        for number in others {
            idle.insert(number, next_level(number)?);
        }
        let (overlay, mut chips) = (take(&mut bytes)?, game.blank_chips());
        let freezers = chips.as_mut().map_or(Ok(0), |chips| chips.load(&mut bytes))?;
        let players = &game_state.players;
        let mut locations =
            players.iter().flat_map(|it| it.retreat.into_iter().chain([it.firm_ground]));
        let is_sound = bytes.is_empty()
            && players.len() == game.players()
            && locations.all(|Location { level, position }| {
                usize::from(level) < game.levels.len() && is_near(position)
            })
            && idle.get(game_state.level).is_none()
            && tick.max(ticks_in_play).max(game_state.arrivals) <= u64::MAX / 2;
        let world = Self {
            game: game.clone(),
            tick,
            game_state: GameState { ticks_in_play, ..game_state },
            blueprint,
            state,
            visit,
            idle,
            freezers,
            chips,
            overlay,
            scratch: Scratch::default(),
            tombstones: Tombstones::default(),
            pending: Pending::default(),
        };
        is_sound.then_some(world).ok_or(SnapshotError::Damaged)
    }
}

/// Whether a place is no further out than a body can get.
fn is_near(place: Vector) -> bool {
    place.within(6 * WORLD_REACH) == place
}

fn visit_fits(visit: &Visit, space: Space) -> bool {
    let indexes = (space.level.placed.len() + space.state.bodies.len()) as u32;
    let is_entity = |index: u32| index < indexes && space.holds(space.entity(index));
    visit.respawns.len() == space.level.players
        && visit.respawns.iter().all(|it| {
            let is_prop =
                |it| it >= space.level.players as u32 && is_entity(it) && !space.is_terrain(it);
            is_near(it.entrance) && is_near(it.point()) && it.set_by.is_none_or(is_prop)
        })
        && visit.tag_origins.iter().all(|it| is_entity(it.0) && !space.is_terrain(it.0))
}

/// Gives the bodies of a decoded state their archetypes. Returns whether every index in it points
/// where it should.
fn link_to_level(state: &mut LevelState, level: &Blueprint, extension: &Extension) -> bool {
    if state.records.as_slice().len() != state.bodies.len() {
        return false;
    }
    for (body, record) in state.bodies.iter_mut().zip(state.records.as_slice()) {
        let placed = level.placed.get(body.index as usize).map(|it| it.archetype);
        let spawned = level.prefabs.get(record.prefab as usize).map(|it| it.archetype);
        body.archetype = placed.or(spawned).unwrap_or(NONE);
    }
    if extension.link(level, state).is_none() || state.bodies.iter().any(|it| it.archetype == NONE)
    {
        return false;
    }
    let is_own = |index: u32, slot: u32| {
        state.bodies.get(slot as usize).is_some_and(|body| body.index == index)
    };
    let mut vacant = state.vacant.clone();
    vacant.sort_unstable();
    let flagged = (0..).zip(&state.bodies).filter(|(_, body)| body.flags.contains(Flags::VACANT));
    let space = Space { level, state };
    state.gone.len() == level.placed.len()
        && state.promoted.is_sorted_by(|one, next| one.0 < next.0)
        && state.tile_edits.fit(&level.tiles, level.terrain.len())
        && level.placed.iter().zip(0..).all(|(it, index)| it.slot == NONE || is_own(index, it.slot))
        && state.promoted.iter().all(|it| (it.0 as usize) < level.listed && is_own(it.0, it.1))
        && (0..state.bodies.len()).all(|slot| body_fits(space, slot))
        && vacant.into_iter().eq(flagged.map(|(slot, _)| slot))
        && rows_fit(space)
}

fn body_fits(space: Space, slot: usize) -> bool {
    let (level, body) = (space.level, &space.state.bodies[slot]);
    let row = space.state.records[slot].row;
    let (size, is_vacant) = (body.bounds().size(), body.flags.contains(Flags::VACANT));
    let has_ground = body.flags.intersects(Flags::GROUNDED | Flags::ON_BELT);
    level
        .placed
        .get(body.index as usize)
        .is_none_or(|it| (it.row == row || level.is_extended()) && !is_vacant)
        && space.slot(body.index) == Some(slot)
        && !(is_vacant && body.flags.contains(Flags::ALIVE))
        && size.x.min(size.y) > 0
        && body.velocity.within(LARGEST_NUMBER) == body.velocity
        && (!has_ground
            || (body.ground as usize) < level.placed.len() + space.state.bodies.len()
            || level.variant_terrain(body.ground).is_some())
        && (row == NONE || !level.archetype(body.archetype).behaviours.is_empty())
}

/// Whether entities and the rows of state point at each other.
fn rows_fit(space: Space) -> bool {
    let (tables, placed) = (&space.state.tables.all, space.level.placed.len() as u32);
    let bodies = space.state.bodies.iter().zip(space.state.records.as_slice());
    let spawned = bodies.filter(|(body, record)| record.prefab != NONE || body.index >= placed);
    let mut rows_in_use = 0;
    let all_owned = (0..placed).chain(spawned.map(|(body, _)| body.index)).all(|index| {
        let (archetype, row) = (space.archetype(index), space.archetype_and_row(index).1);
        if archetype.behaviours.is_empty() || space.flags(index).contains(Flags::VACANT) {
            return row == NONE;
        }
        rows_in_use += 1;
        tables[archetype.table].owners.get(row as usize) == Some(&index)
    });
    let owned = tables.iter().flat_map(|table| &table.owners).filter(|&&it| it != NONE).count();
    all_owned && owned == rows_in_use && tables.iter().all(|table| table.is_sound())
}
