//! Copies of a world: in memory, as bytes, and as a hash.

use std::collections::BTreeMap;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::{Pending, Progress, Tables, Tombstones, World};
use crate::level::{Blueprint, Flags, NONE};
use crate::physics::{LevelState, Scratch, Space};
use crate::{Aabb, Game, LARGEST_NUMBER, WORLD_REACH};

/// Begins a saved snapshot. The number changes whenever the layout does.
const SIGNATURE: &[u8] = b"gamma snapshot 1\n";

/// Why bytes could not be [loaded](World::load).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SnapshotError {
    /// They are not a snapshot from this version of the engine.
    #[error("this is not a snapshot from this version of Gamma")]
    Foreign,
    /// They were cut short or altered.
    #[error("this snapshot is damaged")]
    Damaged,
    /// They do not fit the levels of this world's game.
    #[error("this snapshot is of a different game")]
    OtherGame,
}

impl From<postcard::Error> for SnapshotError {
    /// The checksum has passed by then, so the bytes are whole but have another shape.
    fn from(_: postcard::Error) -> Self {
        Self::OtherGame
    }
}

impl Clone for World {
    fn clone(&self) -> Self {
        Self {
            game: self.game.clone(),
            tick: self.tick,
            ticks_in_play: self.ticks_in_play,
            progress: self.progress.clone(),
            state: self.state.clone(),
            away: self.away.clone(),
            board: self.board.clone(),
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
        if !Arc::ptr_eq(&self.away, &source.away) {
            self.away = source.away.clone();
        }
        (self.tick, self.ticks_in_play) = (source.tick, source.ticks_in_play);
        self.progress.clone_from(&source.progress);
        self.state.clone_from(&source.state);
        self.board.clone_from(&source.board);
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
        xxh3_64(&self.encode(Vec::new(), self.clocks()))
    }

    /// As [`hash`](Self::hash), leaving out the tick: two worlds that agree on it play on alike.
    pub fn hash_without_tick(&self) -> u64 {
        xxh3_64(&self.encode(Vec::new(), [0; 2]))
    }

    /// The whole state as bytes, which only the same game on the same version of the engine can load.
    pub fn save(&self) -> Vec<u8> {
        let mut bytes = self
            .encode([SIGNATURE, &self.game.fingerprint().to_le_bytes()].concat(), self.clocks());
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// Becomes what was [saved](Self::save). If it cannot, nothing changes.
    pub fn load(&mut self, bytes: &[u8]) -> Result<(), SnapshotError> {
        if !bytes.starts_with(SIGNATURE) {
            return Err(SnapshotError::Foreign);
        }
        let (body, _) = bytes
            .split_last_chunk()
            .filter(|(body, sum)| xxh3_64(body).to_le_bytes() == **sum)
            .ok_or(SnapshotError::Damaged)?;
        let state = body
            .strip_prefix(SIGNATURE)
            .and_then(|rest| rest.strip_prefix(&self.game.fingerprint().to_le_bytes()));
        *self = Self::decode(&self.game, state.ok_or(SnapshotError::OtherGame)?)?;
        Ok(())
    }

    fn clocks(&self) -> [u64; 2] {
        [self.tick, self.ticks_in_play]
    }

    fn encode(&self, bytes: Vec<u8>, clocks: [u64; 2]) -> Vec<u8> {
        let others: Vec<_> = self.away.keys().collect();
        let encoded =
            postcard::to_extend(&(clocks, &self.progress, others), bytes).and_then(|bytes| {
                let mut stages = [&self.state].into_iter().chain(self.away.values());
                stages.try_fold(bytes, |bytes, state| {
                    state.tables.save(postcard::to_extend(state, bytes)?)
                })
            });
        encoded
            .and_then(|bytes| self.board.iter().try_fold(bytes, |bytes, board| board.save(bytes)))
            .and_then(|bytes| {
                self.overlay.iter().try_fold(bytes, |bytes, it| postcard::to_extend(it, bytes))
            })
            .expect("state must serialise to a format that is not self-describing")
    }

    fn decode(game: &Game, bytes: &[u8]) -> Result<Self, SnapshotError> {
        let (([tick, ticks_in_play], progress, others), mut bytes) =
            postcard::take_from_bytes::<([u64; 2], Progress, Vec<u16>)>(bytes)?;
        let mut next_stage = |number: u16| {
            let level = game.levels.get(usize::from(number)).ok_or(SnapshotError::OtherGame)?;
            let (mut state, rest) = postcard::take_from_bytes::<LevelState>(bytes)?;
            (state.tables, bytes) = Tables::load(level, rest)?;
            fit(&mut state, level).map(|()| state).ok_or(SnapshotError::OtherGame)
        };
        let state = next_stage(progress.level)?;
        let away = others
            .into_iter()
            .map(|number| Ok((number, next_stage(number)?)))
            .collect::<Result<BTreeMap<_, _>, SnapshotError>>()?;
        let mut board = game.blank_board();
        if let Some(board) = &mut board {
            bytes = board.load(bytes).ok_or(SnapshotError::OtherGame)?;
        }
        let mut overlay = None;
        if !bytes.is_empty() {
            (overlay, bytes) =
                postcard::take_from_bytes(bytes).map(|(it, rest)| (Some(it), rest))?;
        }
        let players_fit = progress.players.len() == game.players()
            && progress.players.iter().all(|it| it.respawn_at.within(WORLD_REACH) == it.respawn_at);
        if !bytes.is_empty() || !players_fit || tick.max(ticks_in_play) > u64::MAX / 2 {
            return Err(SnapshotError::OtherGame);
        }
        Ok(Self {
            game: game.clone(),
            tick,
            ticks_in_play,
            progress,
            state,
            away: Arc::new(away),
            board,
            overlay,
            scratch: Scratch::default(),
            tombstones: Tombstones::default(),
            pending: Pending::default(),
        })
    }
}

/// Restores what follows from the level, if every index in a decoded stage points where it should.
fn fit(state: &mut LevelState, level: &Blueprint) -> Option<()> {
    let ensure = |condition: bool| condition.then_some(());
    let (placed, slots) = (level.placed.len(), state.bodies.len());
    let is_own = |index: u32, slot: u32| {
        state.bodies.get(slot as usize).is_some_and(|body| body.index == index)
    };
    ensure(
        state.gone.len() == placed
            && state.promoted.is_sorted_by(|one, next| one.0 < next.0)
            && state.tag_edits.is_sorted(),
    )?;
    ensure(
        level.placed.iter().zip(0..).all(|(it, index)| it.slot == NONE || is_own(index, it.slot)),
    )?;
    ensure(
        state
            .promoted
            .iter()
            .all(|&(index, slot)| (index as usize) < level.listed && is_own(index, slot)),
    )?;
    for slot in 0..slots {
        let body = state.bodies[slot];
        let archetype = match level.placed.get(body.index as usize) {
            Some(placed) => ensure(placed.row == body.row && !body.flags.contains(Flags::VACANT))
                .map(|()| placed.archetype)?,
            None => level.prefabs.get(body.prefab as usize)?.archetype,
        };
        let (size, is_vacant) = (body.bounds.size(), body.flags.contains(Flags::VACANT));
        ensure(
            Space { level, state }.slot(body.index) == Some(slot)
                && !(is_vacant && body.flags.contains(Flags::ALIVE)),
        )?;
        ensure(
            Aabb::WORLD.grown(6 * WORLD_REACH).contains(&body.bounds) && size.x > 0 && size.y > 0,
        )?;
        ensure(body.velocity.within(LARGEST_NUMBER) == body.velocity)?;
        ensure(
            !body.flags.intersects(Flags::GROUNDED | Flags::ON_BELT)
                || (body.ground as usize) < placed + slots,
        )?;
        ensure(body.row == NONE || !level.archetype(archetype).behaviours.is_empty())?;
        state.bodies[slot].archetype = archetype;
    }
    let mut vacant = state.vacant.clone();
    vacant.sort_unstable();
    ensure(
        vacant.into_iter().eq((0..)
            .zip(&state.bodies)
            .filter(|(_, body)| body.flags.contains(Flags::VACANT))
            .map(|(slot, _)| slot)),
    )?;
    ensure(rows_fit(Space { level, state }))?;
    state.index_bodies();
    Some(())
}

/// Whether entities and the rows of state point at each other.
fn rows_fit(space: Space) -> bool {
    let tables = &space.state.tables.all;
    let spawned = space
        .state
        .bodies
        .iter()
        .filter(|body| body.prefab != NONE || body.index as usize >= space.level.placed.len());
    let mut rows_in_use = 0;
    let all_owned =
        (0..space.level.placed.len() as u32).chain(spawned.map(|body| body.index)).all(|index| {
            let (archetype, row) = (space.archetype(index), space.archetype_and_row(index).1);
            let has_none =
                archetype.behaviours.is_empty() || space.flags(index).contains(Flags::VACANT);
            rows_in_use += usize::from(!has_none);
            if has_none {
                row == NONE
            } else {
                tables[archetype.table].owners.get(row as usize) == Some(&index)
            }
        });
    let owned =
        tables.iter().flat_map(|table| &table.owners).filter(|&&owner| owner != NONE).count();
    all_owned && owned == rows_in_use && tables.iter().all(|table| table.is_sound())
}
