//! The ways to change an entity.

use super::hooks::Harm;
use super::{EntityMut, World};
use crate::physics::Body;
use crate::storage::Flags;
use crate::{Entity, EventKind, Fixed, Heading, LARGEST_NUMBER, Vector, WORLD_REACH};

/// Saves keep the place and the velocity of a platform that has these.
const KEEPS_MOTION: Flags = Flags::RELOCATED.union(Flags::KEEPS_VELOCITY);

impl EntityMut<'_> {
    /// The whole world, to change. To look, [`world_ref`](Self::world_ref) borrows less.
    #[inline]
    pub fn world(&mut self) -> &mut World {
        self.world
    }

    /// Another entity of the same world, to change.
    #[inline]
    pub fn other_mut(&mut self, entity: Entity) -> Option<EntityMut<'_>> {
        self.world.get_mut(entity)
    }

    /// Says, from a block's `update`, that it has nothing to do. Once all of an entity's blocks say
    /// so, they cost nothing until a contact, harm or [`state_mut`](Self::state_mut) wakes it.
    #[inline]
    pub fn rest(&mut self) {
        self.world.pending.rests += 1;
    }

    /// Reports an event about this entity: a stock one, or by its name one of [`Block::EVENTS`](crate::Block::EVENTS).
    pub fn emit(&mut self, kind: impl Into<EventKind>, other: Option<Entity>) {
        let other = other.filter(|&other| self.space().holds(other)).map(|other| other.index);
        self.world.physics().emit(kind.into(), self.entity.index, other);
    }

    /// Sets its velocity, in units a second. A platform that is given one moves through anything,
    /// carrying and pushing; a body that has a heading sets its own horizontal part again.
    #[inline]
    pub fn set_velocity(&mut self, velocity: impl Into<Vector>) {
        self.edit(|body| body.velocity = velocity.into().within(LARGEST_NUMBER));
    }

    /// Sets the horizontal part of its velocity. For a body with a heading, use [`walk_at`](Self::walk_at).
    #[inline]
    pub fn set_velocity_x(&mut self, x: impl Into<Fixed>) {
        self.edit(|body| body.velocity.x = x.into().within(LARGEST_NUMBER));
    }

    /// Sets the vertical part of its velocity.
    #[inline]
    pub fn set_velocity_y(&mut self, y: impl Into<Fixed>) {
        self.edit(|body| body.velocity.y = y.into().within(LARGEST_NUMBER));
    }

    /// Sets its velocity from outside, as a spring does: this ends a jump, a dash or a climb, and
    /// gives air jumps and dashes back.
    ///
    /// A walker keeps the new horizontal speed until it lands or hits a wall. It walks on as before
    /// if that speed is zero, or is the one that it had. Saves keep the motion of a platform that was
    /// launched, which they do not after [`set_velocity`](Self::set_velocity).
    pub fn launch(&mut self, velocity: impl Into<Vector>) {
        self.edit(|body| {
            body.launch(velocity.into().within(LARGEST_NUMBER));
            body.flags |= KEEPS_MOTION.only_if(!body.flags.is_dynamic());
        });
    }

    /// Makes it walk that way at its `speed`.
    #[inline]
    pub fn set_heading(&mut self, heading: Heading) {
        self.edit(|body| body.head(heading));
    }

    /// Makes its next move, if it has a heading, one at this speed rather than at its own `speed`. It
    /// still turns at its limits and edges.
    #[inline]
    pub fn walk_at(&mut self, speed: impl Into<Fixed>) {
        self.edit(|body| body.override_speed(speed.into()));
    }

    /// Makes it look that way; [`Heading::Still`] changes nothing.
    #[inline]
    pub fn face(&mut self, heading: Heading) {
        self.edit(|body| body.face(heading));
    }

    /// Sets its gravity for good, in units a second squared, downwards.
    pub fn set_gravity(&mut self, gravity: impl Into<Fixed>) {
        self.edit(|body| body.set_gravity(gravity.into()));
    }

    /// Multiplies its gravity for its next move only.
    #[inline]
    pub fn scale_gravity(&mut self, factor: impl Into<Fixed>) {
        if let Some(slot) = self.slot() {
            self.world.state.scale_gravity(slot, factor.into());
        }
    }

    /// Lets its next move fall through one-way platforms. Returns whether it is now clear of the ground.
    pub fn drop_through(&mut self) -> bool {
        let Some(slot) = self.slot() else { return false };
        let physics = self.world.physics();
        physics.state.bodies[slot].flags |= Flags::DROPPING;
        physics.state.update_ground(physics.level, slot);
        let body = &mut physics.state.bodies[slot];
        let is_clear = !body.flags.contains(Flags::GROUNDED);
        body.flags.set(Flags::DROPPING, is_clear);
        is_clear
    }

    /// Moves it now, as far as solids allow, touching what it meets. Sideways, a body follows slopes.
    /// Returns how far it went.
    pub fn move_by(&mut self, movement: impl Into<Vector>) -> Vector {
        let Some(slot) = self.slot().filter(|_| self.is_alive()) else { return Vector::ZERO };
        let moved = self.world.physics().move_by(slot, movement.into());
        self.world.tidy_up();
        moved
    }

    /// Puts its bottom-left corner somewhere else, passing nothing on the way, and stops it.
    pub fn set_position(&mut self, position: impl Into<Vector>) {
        if let Some(slot) = self.slot() {
            self.world.physics().teleport(slot, position.into().within(2 * WORLD_REACH));
            self.world.tidy_up();
        }
    }

    /// As [`set_position`](Self::set_position), and saves keep the new place even of something that
    /// is not a body, such as a platform or a coin. A route starts again from there. Blocks take it
    /// for a [launch](Self::launch), so it ends a dash.
    pub fn move_to(&mut self, position: impl Into<Vector>) {
        self.edit(|body| body.flags |= Flags::RELOCATED | Flags::LAUNCHED);
        self.set_position(position);
    }

    /// Changes its size, about the middle of its feet.
    pub fn set_size(&mut self, size: impl Into<Vector>) {
        let size = size.into().within(2 * WORLD_REACH);
        self.reshape(|body| {
            let size = Vector::new(size.x.max(Fixed::STEP), size.y.max(Fixed::STEP));
            body.set_bounds(body.bounds().resized(size));
        });
    }

    /// Sets whether it blocks others.
    pub fn set_solid(&mut self, solid: bool) {
        self.set_flag(Flags::SOLID, solid);
    }

    /// Takes it out of the way, as a gate does when it opens, or puts it back as its spec has it.
    /// While it is absent its blocks run, but it is not drawn, and nothing meets it or finds it in an area.
    pub fn set_present(&mut self, present: bool) {
        let (usual, shape) = (self.archetype().flags, Flags::SOLID | Flags::LADDER | Flags::HIDDEN);
        let flags = if present { usual & shape } else { Flags::ABSENT | Flags::HIDDEN };
        self.reshape(|body| body.flags = (body.flags - shape - Flags::ABSENT) | flags);
    }

    /// Sets its player's score.
    pub fn set_score(&mut self, score: u32) {
        let player = self.archetype().player;
        if let Some(player) = self.world.game_state.players.get_mut(player) {
            player.score = score;
        }
    }

    /// Harms it, once the running block is done. It dies, unless its `health` or its death rule says otherwise.
    pub fn hurt(&mut self, damage: u32, cause: Option<Entity>) {
        let cause = cause.filter(|&cause| self.space().holds(cause)).map(|cause| cause.index);
        self.world.pending.harms.push(Harm { victim: self.entity.index, damage, cause });
        self.world.tidy_up();
    }

    /// Kills it outright.
    pub fn die(&mut self) {
        self.world.physics().die(self.entity.index, None);
        self.world.tidy_up();
    }

    /// As [`die`](Self::die), with no event.
    pub fn remove(&mut self) {
        self.world.physics().remove(self.entity.index);
        self.world.tidy_up();
    }

    /// Brings it back if it is dead: a player's character at its respawn point, anything else where it died.
    pub fn revive(&mut self) {
        let index = self.entity.index;
        if !self.flags().intersects(Flags::ALIVE | Flags::VACANT) {
            self.world.with_level(|world, level| world.revive(level, index));
        }
    }

    pub(super) fn set_flag(&mut self, flag: Flags, value: bool) {
        if self.flags().contains(flag) == value {
            return;
        }
        if flag.intersects(Flags::ONLY_SHOWN) {
            self.edit(|body| body.flags.set(flag, value));
        } else {
            self.reshape(|body| {
                let was_dynamic = body.flags.is_dynamic();
                body.flags.set(flag, value);
                body.flags |= KEEPS_MOTION.only_if(was_dynamic && !body.flags.is_dynamic());
            });
        }
    }

    /// For a change that leaves the box, and what it meets, as they are.
    #[inline]
    fn edit(&mut self, edit: impl FnOnce(&mut Body)) {
        if let Some(slot) = self.slot() {
            self.world.state.wake(slot);
            edit(&mut self.world.state.bodies[slot]);
        }
    }

    fn reshape(&mut self, edit: impl FnOnce(&mut Body)) {
        if let Some(slot) = self.slot() {
            self.world.state.change(slot, edit);
            self.world.physics().depenetrate(slot);
            self.world.tidy_up();
        }
    }

    #[inline]
    fn slot(&mut self) -> Option<usize> {
        if self.known_slot >= self.world.state.bodies.len() {
            let physics = self.world.physics();
            self.known_slot = physics.state.promote(physics.level, self.entity.index)?;
        }
        Some(self.known_slot)
    }
}
