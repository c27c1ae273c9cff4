//! Characters' deaths and returns, and putting a character down where it fits.
//!
//! Every way of putting one down, whether a respawn, a door, an open edge or a resumed game, goes
//! through [`World::put_down`]. So a character is never left inside a solid.

use super::game_state::{Location, Respawn};
use super::script::Hook;
use super::{EntityMut, EntityView, World};
use crate::level::Blueprint;
use crate::physics::Space;
use crate::storage::Flags;
use crate::{Aabb, Entity, EventKind, GameError, Vector, WORLD_REACH};

/// How far below everything in its level a falling character dies, in units.
const FATAL_DEPTH: i32 = 20;

impl World {
    /// Puts every character on a spawn, alive and at rest, and forgets their checkpoints in this
    /// level. The rest of the level stays as it is.
    pub fn respawn(&mut self, spawn: &str) -> Result<(), GameError> {
        let position =
            self.blueprint().spawn(spawn).ok_or_else(|| GameError::UnknownSpawn(spawn.into()))?;
        self.with_level(|world, level| {
            for player in 0..level.players {
                world.visit.respawns[player] = Respawn::at(position);
                world.game_state.players[player].retreat = None;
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
        if let Some(player) = self.game_state.players.get_mut(slot) {
            (player.ticks_dead, player.is_unlanded) = (0, true);
            self.state.change(slot, |body| body.bounds = level.placed[slot].bounds());
            let respawn = self.visit.respawns[slot];
            self.put_down(slot, &[respawn.point(), respawn.entrance]);
        } else {
            self.physics().depenetrate(slot);
        }
        self.run(level, index, &mut Hook::Revived);
        self.physics().emit(EventKind::Respawned, index, None);
    }

    /// Puts a character, at rest, at the first of `places` where it fits, or else at `main`. If even
    /// that is covered, it stands on top of what covers it.
    pub(super) fn put_down(&mut self, slot: usize, places: &[Vector]) {
        let (space, main) = (self.space(), self.blueprint().placed[slot].bounds().position());
        let body = &self.state.bodies[slot];
        let above = std::iter::successors(Some(main), |&position| {
            let bounds = Aabb::at(position, body.bounds.size());
            let wall = space.solids_in(&bounds, space.filter(body), |it| !it.flags.is_dynamic())?;
            Some(Vector::new(position.x, wall.top))
        });
        let mut places = places.iter().copied().chain(above);
        let bounds = places
            .find_map(|position| fit(space, body.index, Aabb::at(position, body.bounds.size())))
            .expect("the last of the places is clear");
        self.state.change(slot, |body| body.bounds = bounds);
        self.physics().teleport(slot, bounds.position());
        self.ignore_doors_at(slot);
    }

    pub(super) fn note_who_is_airborne(&mut self) {
        for (player, body) in self.game_state.players.iter_mut().zip(&self.state.bodies) {
            player.was_airborne = !body.flags.contains(Flags::GROUNDED);
        }
    }

    /// Reports landings, ends long falls, and brings the dead back when their time is up.
    pub(super) fn tend_characters(&mut self, level: &Blueprint) {
        for slot in 0..level.players {
            let (body, player) = (&self.state.bodies[slot], &mut self.game_state.players[slot]);
            let (index, ground) = (body.index, body.ground);
            let was_airborne = std::mem::take(&mut player.was_airborne);
            if !body.flags.contains(Flags::ALIVE) {
                player.ticks_dead = player.ticks_dead.saturating_add(1);
                let delay = level.archetype(body.archetype).respawn_after;
                if delay.is_some_and(|delay| player.ticks_dead > delay) {
                    self.return_from_death(level, slot);
                }
            } else if body.flags.contains(Flags::GROUNDED) {
                self.note_ground(slot);
                if was_airborne {
                    self.physics().emit(EventKind::Landed, index, Some(ground));
                }
            } else if body.bounds.top < level.bounds.bottom - FATAL_DEPTH
                && self.pending.transition.is_none()
            {
                self.physics().die(index, None);
            }
        }
    }

    fn note_ground(&mut self, slot: usize) {
        let (space, body) = (self.space(), &self.state.bodies[slot]);
        let ground = space.archetype(body.ground);
        let is_safe = !ground.flags.contains(Flags::DEATHTOUCH);
        let is_firm = is_safe && ground.behaviours.is_empty() && space.slot(body.ground).is_none();
        let here = Location { level: self.game_state.level, position: body.bounds.position() };
        let player = &mut self.game_state.players[slot];
        player.is_unlanded &= !is_safe;
        // On the tick of a crossing, it stands within the edge.
        if is_firm && self.pending.transition.is_none() {
            player.firm_ground = here;
        }
    }

    /// An open edge can be crossed in mid-air over a hazard, where a character would die for ever.
    /// So one that dies again before it has landed goes back to the ground that it left.
    fn return_from_death(&mut self, level: &Blueprint, slot: usize) {
        let players = &self.game_state.players;
        let is_trapped = self.visit.respawns[slot].checkpoint.is_none()
            && players.iter().all(|player| player.is_unlanded);
        match players[slot].retreat.filter(|_| is_trapped) {
            Some(retreat) => self.send_characters(retreat),
            None => self.revive(level, slot as u32),
        }
    }
}

/// Where an entity would end up if it were put down with these `bounds`: at that size or else at the
/// smallest that its blocks allow, and moved a short way out of any solid. `None` if neither fits.
pub(super) fn fit(space: Space, index: u32, bounds: Aabb) -> Option<Aabb> {
    let archetype = space.archetype(index);
    let full = space.level.placed.get(index as usize).map_or(bounds, |it| it.bounds()).size();
    let smallest =
        archetype.behaviours.iter().fold(full, |size, it| it.script().smallest_size(size));
    let small = Aabb::at(bounds.position(), smallest);
    space.fit(&bounds, archetype.filter).or_else(|| space.fit(&small, archetype.filter))
}

impl<W: std::borrow::Borrow<World>> EntityView<W> {
    /// Where a player's character comes back after dying: at the point that was last
    /// [set](EntityMut::set_respawn_point) in this level, or else where it came in.
    pub fn respawn_point(&self) -> Option<Vector> {
        self.respawn().map(Respawn::point)
    }

    /// The entity whose block set its [respawn point](Self::respawn_point), if one did.
    pub fn checkpoint(&self) -> Option<Entity> {
        self.respawn()?.set_by.map(|index| self.space().entity(index))
    }

    /// The box that a body would have if it were put down with its bottom-left corner at
    /// `position`, crouching or moved a short way if need be. `None` if it would be stuck in a solid.
    pub fn fit_at(&self, position: impl Into<Vector>) -> Option<Aabb> {
        fit(self.space(), self.entity.index, Aabb::at(position, self.bounds().size()))
    }

    fn respawn(&self) -> Option<&Respawn> {
        self.world_ref().visit.respawns.get(self.entity.index as usize)
    }
}

impl EntityMut<'_> {
    /// Sets where a player's character comes back after dying in this level.
    pub fn set_respawn_point(&mut self, position: impl Into<Vector>) {
        let level = self.world.blueprint();
        let props = level.players as u32..level.listed as u32;
        let set_by = self.world.pending.running.map(|it| it.0).filter(|it| props.contains(it));
        if let Some(respawn) = self.world.visit.respawns.get_mut(self.entity.index as usize) {
            respawn.checkpoint = Some(position.into().within(WORLD_REACH));
            respawn.set_by = set_by;
        }
    }
}
