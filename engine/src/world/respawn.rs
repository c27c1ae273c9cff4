//! Characters' deaths and returns, and putting a character down where it fits.
//!
//! Every way of putting one down, whether a respawn, a door, an open edge or a resumed game, goes
//! through [`World::put_down`]. So each has the same rule for a place that is blocked.

use super::game_state::{Location, Respawn};
use super::script::Hook;
use super::{EntityMut, EntityView, World};
use crate::level::Blueprint;
use crate::physics::Space;
use crate::storage::{Flags, NONE};
use crate::{Aabb, Entity, EventKind, GameError, Side, Vector, WORLD_REACH};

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
            let (respawn, has_failed) = (self.visit.respawns[slot], player.unlanded_respawns > 0);
            (player.ticks_dead, player.unlanded_respawns) =
                (0, player.unlanded_respawns.saturating_add(1));
            let home = self.space().home(index).unwrap_or_default();
            self.state.change(slot, |body| body.set_bounds(home));
            // A checkpoint may have lost its floor, and would then kill for ever.
            self.put_down(slot, respawn.checkpoint.filter(|_| !has_failed), respawn.entrance);
        } else {
            self.physics().depenetrate(slot);
        }
        self.run(level, index, &mut Hook::Revived);
        self.physics().emit(EventKind::Respawned, index, None);
    }

    /// Puts a character, at rest, at `preferred` if it fits there, and otherwise at `place` or beside
    /// whatever has moved onto that. Only an edit can build a wall there, and then it goes to `main`.
    pub(super) fn put_down(&mut self, slot: usize, preferred: Option<Vector>, place: Vector) {
        let (space, body) = (self.space(), &self.state.bodies[slot]);
        let at = |position| Aabb::at(position, body.bounds().size());
        let fit_at = |position| fit(space, body.index, at(position));
        let is_walled_in = space.solids_in(&at(place), space.filter(body), |it| it.slot == NONE);
        let place = match is_walled_in.is_some() && fit_at(place).is_none() {
            true => space.level.placed[slot].bounds().position(),
            false => place,
        };
        let fitted = preferred.and_then(fit_at).or_else(|| fit_at(place));
        let bounds = fitted.or_else(|| beside(space, body.index, at(place))).unwrap_or(at(place));
        self.state.change(slot, |body| body.set_bounds(bounds));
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
                let delay = self.blueprint.archetype(body.archetype).respawn_after;
                if delay.is_some_and(|delay| player.ticks_dead > delay) {
                    self.return_from_death(level, slot);
                }
            } else if body.flags.contains(Flags::GROUNDED) {
                self.note_ground(slot);
                if was_airborne {
                    self.physics().emit(EventKind::Landed, index, Some(ground));
                }
            } else if body.bounds().top < level.bounds.bottom - FATAL_DEPTH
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
        let here = Location { level: self.game_state.level, position: body.bounds().position() };
        let player = &mut self.game_state.players[slot];
        if is_safe {
            player.unlanded_respawns = 0;
        }
        // On the tick of a crossing, it stands within the edge.
        if is_firm && self.pending.transition.is_none() {
            player.firm_ground = here;
        }
    }

    /// An open edge can be crossed in mid-air over a hazard, where a character would die for ever.
    /// So one that dies again before it has landed goes back to the ground that it left.
    fn return_from_death(&mut self, level: &Blueprint, slot: usize) {
        let players = &self.game_state.players;
        let tries = 1 + u8::from(self.visit.respawns[slot].checkpoint.is_some());
        let is_trapped = players.iter().all(|player| player.unlanded_respawns >= tries);
        match players[slot].retreat.filter(|_| is_trapped) {
            Some(retreat) if self.has_room_at(retreat) => self.send_characters(retreat),
            _ => self.revive(level, slot as u32),
        }
    }
}

/// Where an entity would end up if it were put down with these `bounds`: at that size or else at the
/// smallest that its blocks allow, and moved a short way out of any solid. `None` if neither fits.
pub(super) fn fit(space: Space, index: u32, bounds: Aabb) -> Option<Aabb> {
    let archetype = space.archetype(index);
    let full = space.home(index).unwrap_or(bounds).size();
    let smallest =
        archetype.behaviours.iter().fold(full, |size, it| it.script().smallest_size(size));
    let small = Aabb::at(bounds.position(), smallest);
    space.fit(&bounds, archetype.filter).or_else(|| space.fit(&small, archetype.filter))
}

/// The nearest clear place on any side of the platforms and gates that cover `bounds`, with no other
/// wall on the way.
fn beside(space: Space, index: u32, bounds: Aabb) -> Option<Aabb> {
    let filter = space.archetype(index).filter;
    let cover = space.solids_in(&bounds, filter, |it| it.slot != NONE && !it.flags.is_dynamic())?;
    let mut ways = Side::ALL.map(|side| side.by(-bounds.gap(side.opposite(), &cover)));
    ways.sort_by_key(|way| way.length());
    let is_clear = |&way: &Vector| {
        space.solids_in(&bounds.swept(way), filter, |it| it.slot == NONE).is_none()
            && space.solids_in(&bounds.moved(way), filter, |it| !it.flags.is_dynamic()).is_none()
    };
    ways.into_iter().find(is_clear).map(|way| bounds.moved(way))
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
        let players = self.world.blueprint().players as u32;
        let set_by = self.world.pending.running.map(|it| it.0).filter(|&it| it >= players);
        if let Some(respawn) = self.world.visit.respawns.get_mut(self.entity.index as usize) {
            respawn.checkpoint = Some(position.into().within(WORLD_REACH));
            respawn.set_by = set_by;
            self.world.game_state.players[self.entity.index as usize].unlanded_respawns = 0;
        }
    }
}
