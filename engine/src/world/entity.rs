//! Looking at an entity.

use std::borrow::Borrow;

use super::game_state::Player;
use super::{Identity, World};
use crate::collision::Solidity;
use crate::level::Archetype;
use crate::physics::{Body, Space};
use crate::storage::{Flags, class};
use crate::{Aabb, Entity, Fixed, Heading, Input, Name, Side, Spec, Vector};

/// An entity in its world. Every method of an [`EntityRef`] and of an [`EntityMut`] is listed here.
#[derive(Clone, Copy)]
pub struct EntityView<W> {
    pub(super) world: W,
    pub(super) entity: Entity,
    /// Its slot, if it had one when the view was made; otherwise `usize::MAX`. Slots never change.
    pub(super) known_slot: usize,
}

/// An entity to look at. Its methods are those of [`EntityView`].
pub type EntityRef<'a> = EntityView<&'a World>;

/// An entity to change, and to look at with [`bounds`](EntityView::bounds), [`held`](EntityView::held)
/// and the rest of [`EntityView`]. Changes to terrain are ignored.
pub type EntityMut<'a> = EntityView<&'a mut World>;

impl World {
    /// An entity, dead or alive; `None` if the handle is stale.
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<EntityRef<'_>> {
        self.space().holds(entity).then(|| EntityView::new(self, entity))
    }

    /// As [`get`](Self::get), to change it.
    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Option<EntityMut<'_>> {
        self.space().holds(entity).then(|| EntityView::new(self, entity))
    }

    /// The entity with this [`id`](EntityView::id).
    pub fn find(&self, id: &str) -> Option<EntityRef<'_>> {
        let index = self.space().index_of(id).or_else(|| id.strip_prefix('#')?.parse().ok())?;
        self.listed(index)
    }

    /// As [`find`](Self::find), to change it.
    pub fn find_mut(&mut self, id: &str) -> Option<EntityMut<'_>> {
        self.get_mut(self.find(id)?.handle())
    }

    /// Every entity of the level, dead or alive, but for terrain. The characters come first.
    pub fn entities(&self) -> impl Iterator<Item = EntityRef<'_>> {
        (0..self.index_count()).filter_map(|index| self.listed(index))
    }

    /// The players' characters, in order.
    pub fn characters(&self) -> impl ExactSizeIterator<Item = EntityRef<'_>> {
        (0..self.game_state.players.len() as u32).map(|index| self.view(index))
    }

    /// The first player's character.
    ///
    /// # Panics
    /// If the game was given no players.
    #[inline]
    pub fn character(&self) -> EntityRef<'_> {
        self.characters().next().expect("this game has no players")
    }

    /// As [`character`](Self::character), to change it.
    pub fn character_mut(&mut self) -> EntityMut<'_> {
        let entity = self.character().handle();
        EntityView::new(self, entity)
    }

    #[inline]
    pub(super) fn view(&self, index: u32) -> EntityRef<'_> {
        EntityView::new(self, self.space().entity(index))
    }

    #[inline(always)]
    pub(super) fn view_mut(&mut self, index: u32) -> EntityMut<'_> {
        let entity = self.space().entity(index);
        EntityView::new(self, entity)
    }

    fn index_count(&self) -> u32 {
        (self.blueprint().placed.len() + self.state.bodies.len()) as u32
    }

    pub(super) fn listed(&self, index: u32) -> Option<EntityRef<'_>> {
        (index < self.index_count() && !self.space().is_terrain(index))
            .then(|| self.get(self.space().entity(index)))?
    }
}

impl<W: Borrow<World>> EntityView<W> {
    #[inline]
    pub(super) fn new(world: W, entity: Entity) -> Self {
        let known_slot = world.borrow().space().slot(entity.index).unwrap_or(usize::MAX);
        Self { world, entity, known_slot }
    }

    /// Its handle.
    #[inline]
    pub fn handle(&self) -> Entity {
        self.entity
    }

    /// The whole world, to look at. Unlike [`world`](EntityMut::world), it leaves the entity free to be read.
    #[inline]
    pub fn world_ref(&self) -> &World {
        self.world.borrow()
    }

    /// Another entity of the same world.
    #[inline]
    pub fn other(&self, entity: Entity) -> Option<EntityRef<'_>> {
        self.world.borrow().get(entity)
    }

    /// The `id` that it was given, or else `#` and its number in the level.
    pub fn id(&self) -> Name {
        self.identity().id()
    }

    /// Its id, tags and spec, as one value.
    pub fn identity(&self) -> Identity<'_> {
        Identity::of(self.space(), self.entity.index)
    }

    /// The spec that it was made from, less its box and its id. Fields that no block reads are kept.
    #[inline]
    pub fn spec(&self) -> &Spec {
        &self.archetype().spec
    }

    /// A small number that it shares with the entities of its level that have the same [`spec`](Self::spec).
    #[doc(hidden)]
    #[inline]
    pub fn spec_number(&self) -> usize {
        self.archetype_number() as usize
    }

    /// Where it is. For terrain, this is the whole tile grid.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.known_body()
            .map_or_else(|| self.space().bounds(self.entity.index), |body| body.bounds())
    }

    /// Where it was when the level began, with the size of any type that it has been
    /// [turned into](EntityMut::turn_into). Something spawned has no home.
    pub fn home(&self) -> Option<Aabb> {
        self.space().home(self.entity.index)
    }

    /// Its own velocity in units a second, apart from that of whatever carries it.
    #[inline]
    pub fn velocity(&self) -> Vector {
        self.body().map_or(Vector::ZERO, |body| body.velocity)
    }

    /// How far it went when things last moved, carrying and pushing included, but not being placed.
    #[inline]
    pub fn moved(&self) -> Vector {
        self.body().map_or(Vector::ZERO, Body::moved)
    }

    /// In units a second squared, downwards.
    #[inline]
    pub fn gravity(&self) -> Fixed {
        self.body().map_or(self.archetype().motion.gravity, Body::gravity)
    }

    /// The way it walks.
    pub fn heading(&self) -> Heading {
        self.body().and_then(|body| body.heading).unwrap_or_default()
    }

    /// The way it looks: never [`Heading::Still`].
    #[inline]
    pub fn facing(&self) -> Heading {
        self.body()
            .map(|body| body.facing)
            .or(self.archetype().motion.heading.filter(|&it| it != Heading::Still))
            .unwrap_or(Heading::Right)
    }

    /// Whether it is in play.
    #[inline]
    pub fn is_alive(&self) -> bool {
        self.flags().contains(Flags::ALIVE)
    }

    /// Whether it is there to be met. See [`set_present`](EntityMut::set_present).
    #[inline]
    pub fn is_present(&self) -> bool {
        !self.flags().contains(Flags::ABSENT)
    }

    /// Whether it stands on something.
    #[inline]
    pub fn is_grounded(&self) -> bool {
        self.flags().contains(Flags::GROUNDED)
    }

    /// Whether it stands for all the cells of one kind in the tile grid.
    #[inline]
    pub fn is_terrain(&self) -> bool {
        self.space().is_terrain(self.entity.index)
    }

    /// Whether it falls and is stopped by solids, unlike a platform or a coin.
    #[inline]
    pub fn is_body(&self) -> bool {
        self.flags().is_dynamic()
    }

    /// Whether it is stuck inside a solid.
    pub fn is_embedded(&self) -> bool {
        self.flags().contains(Flags::EMBEDDED)
    }

    /// Whether it has been [launched](EntityMut::launch), or [put somewhere](EntityMut::move_to), since it last moved.
    #[inline]
    pub fn was_launched(&self) -> bool {
        self.flags().contains(Flags::LAUNCHED)
    }

    /// Whether it has ever been [put somewhere](EntityMut::move_to) for good, or changed its form.
    #[inline]
    pub(crate) fn was_relocated(&self) -> bool {
        self.flags().contains(Flags::RELOCATED)
    }

    /// Whether its next move [drops through](EntityMut::drop_through) one-way platforms.
    #[inline]
    pub fn is_dropping(&self) -> bool {
        self.flags().contains(Flags::DROPPING)
    }

    /// Which of its faces stop others.
    #[inline]
    pub fn solidity(&self) -> Solidity {
        self.flags().solidity()
    }

    /// What it stands on; of several things, the one that carries it.
    #[inline]
    pub fn ground(&self) -> Option<EntityRef<'_>> {
        let body = self.body().filter(|body| body.flags.contains(Flags::GROUNDED))?;
        Some(self.world.borrow().view(body.ground))
    }

    /// How fast it takes along what stands on it: its own motion, and its belt's.
    #[inline]
    pub fn surface_velocity(&self) -> Vector {
        let Vector { x, y } = self.body().map_or(Vector::ZERO, Body::lent_movement);
        Vector::new(x.per_second() + self.archetype().belt_speed, y.per_second())
    }

    /// Its `friction`: 1 for ordinary ground.
    #[inline]
    pub fn friction(&self) -> Fixed {
        self.archetype().friction
    }

    /// Its player's score; zero for anything but a character.
    pub fn score(&self) -> u32 {
        self.player()
            .filter(|_| self.flags().contains(Flags::CHARACTER))
            .map_or(0, |player| player.score)
    }

    /// What its player holds.
    #[inline]
    pub fn held(&self) -> Input {
        self.player().map_or(Input::NONE, |player| player.held)
    }

    /// The actions that its player holds now, and did not on the tick before.
    #[inline]
    pub fn pressed(&self) -> Input {
        self.player().map_or(Input::NONE, |player| player.held.pressed_since(player.held_before))
    }

    /// Which way its player aims, as a vector of length 1: along the right stick, or else at the
    /// pointer, or else along the left stick or the direction actions, or else the way it faces.
    pub fn aim(&self) -> Vector {
        let held = self.held();
        let at_pointer = held.pointer().map(|pointer| pointer - self.bounds().center());
        let ways = [held.right_stick(), at_pointer.unwrap_or_default(), held.left_stick()];
        let way = ways.into_iter().find(|&way| way != Vector::ZERO);
        way.unwrap_or(Vector::new(self.facing().times(Fixed::ONE), 0)).with_length(1)
    }

    /// One of the game's own actions, as in `me.pressed().has(me.action("blink"))`. If the game has
    /// none of that name, it is one that nobody ever holds.
    pub fn action(&self, name: &str) -> Input {
        self.world_ref().game().action(name).unwrap_or(Input::NONE)
    }

    /// The box around all that is solid to it in `area`, one-way platforms apart; `None` if it would fit there.
    pub fn solids_in(&self, area: Aabb) -> Option<Aabb> {
        self.space().solids_in(&area, self.archetype().filter, |collider| {
            collider.index != self.entity.index
        })
    }

    /// The box around all the ladders in `area`.
    pub fn ladders_in(&self, area: Aabb) -> Option<Aabb> {
        self.space().hull_of(&area, self.archetype().filter, |collider| {
            collider.flags.contains(Flags::LADDER)
        })
    }

    /// How far it could go towards `side`, up to `limit`. One-way platforms count.
    pub fn room(&self, side: Side, limit: impl Into<Fixed>) -> Fixed {
        let (space, limit) = (self.space(), limit.into());
        let slot = space.slot(self.entity.index);
        slot.map_or(limit, |slot| space.room(slot, &space.state.bodies[slot].bounds(), side, limit))
    }

    /// Whether there is a solid within `reach` of its `side` that it could push off. What would harm
    /// it is no foothold, and nor is what lies behind that, or a step of a slope.
    pub fn has_foothold(&self, side: Side, reach: impl Into<Fixed>) -> bool {
        let (space, bounds, reach) = (self.space(), self.bounds(), reach.into() + Fixed::STEP);
        let (room, is_mortal) =
            (self.room(side, reach), !self.flags().contains(Flags::INVULNERABLE));
        let (mut is_found, mut is_guarded) = (false, false);
        let strip = bounds.beyond(side, room + Fixed::STEP);
        space.each(&strip, class::ANY, self.archetype().filter, |it, other| {
            let is_harmful = is_mortal
                && it.flags & (Flags::DEATHTOUCH | Flags::ABSENT) == Flags::DEATHTOUCH
                && space.archetype(it.index).damage > 0;
            let gap = bounds.gap(side, other);
            is_guarded |= is_harmful && gap < room;
            is_found |= !is_harmful && gap == room && it.flags.solidity().stops_at(side.opposite());
        });
        room < reach && is_found && !is_guarded && self.slope_ahead(side, room + Fixed::STEP) == 0
    }

    #[inline]
    pub(super) fn space(&self) -> Space<'_> {
        self.world.borrow().space()
    }

    #[inline]
    pub(super) fn archetype(&self) -> &Archetype {
        self.space().level.archetype(self.archetype_number())
    }

    #[inline(always)]
    pub(super) fn archetype_number(&self) -> u32 {
        let known = self.known_body().map(|body| body.archetype);
        known.unwrap_or_else(|| self.space().archetype_and_row(self.entity.index).0)
    }

    #[inline(always)]
    pub(super) fn archetype_and_row(&self) -> (u32, u32) {
        let known = self.known_body().map(|_| self.space().archetype_and_row_in(self.known_slot));
        known.unwrap_or_else(|| self.space().archetype_and_row(self.entity.index))
    }

    #[inline]
    pub(super) fn flags(&self) -> Flags {
        self.known_body().map_or_else(|| self.space().flags(self.entity.index), |body| body.flags)
    }

    #[inline]
    fn body(&self) -> Option<&Body> {
        self.known_body().or_else(|| self.space().body(self.entity.index))
    }

    #[inline(always)]
    fn known_body(&self) -> Option<&Body> {
        self.world.borrow().state.bodies.get(self.known_slot)
    }

    #[inline]
    fn player(&self) -> Option<&Player> {
        self.world.borrow().game_state.players.get(self.archetype().player)
    }
}

impl<W: Borrow<World>> std::fmt::Debug for EntityView<W> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct(&self.id())
            .field("bounds", &self.bounds())
            .field("velocity", &self.velocity())
            .field("alive", &self.is_alive())
            .finish()
    }
}
