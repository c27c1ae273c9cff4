//! Entities that come and go in play.

use super::World;
use crate::level::{Form, Origin, Prefab, SavedSpec, VariantKey, read_id};
use crate::physics::{Body, Record};
use crate::spec::Outline;
use crate::storage::{Flags, MAX_ENTITIES, NONE};
use crate::{Aabb, Entity, EventKind, Fields, GameError, Spec, Vector};

impl World {
    /// Adds an entity, with its bottom-left corner at `position`, from one of the level's
    /// [prefabs](crate::Level::prefab); in level files, each of `types` that has a size is one.
    ///
    /// Once a spawned entity dies it is forgotten, and its handle is stale.
    pub fn spawn(
        &mut self,
        prefab: &str,
        position: impl Into<Vector>,
    ) -> Result<Entity, GameError> {
        let entity = self.insert(prefab, position.into())?;
        Ok(self.settle(entity))
    }

    /// As [`spawn`](Self::spawn), from a spec with its box and any id.
    ///
    /// Snapshots and saves hold the spec with its blocks by name. So those must be
    /// [known to the game](crate::Game::with_blocks), and it may have no closure. Specs that differ
    /// only in their place are read once.
    ///
    /// ```
    /// use gamma_engine::prelude::*;
    ///
    /// let mut world = World::new(&Game::new([Level::new("Crypt")])?);
    /// let bat = world.spawn_spec(Spec::at(4, 2).size(1, 0.5).id("bat").speed(5).patrol_enemy())?;
    /// assert_eq!(world.find("bat").map(|it| it.handle()), Some(bat));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn spawn_spec(&mut self, mut spec: Spec) -> Result<Entity, GameError> {
        let (start, placing) = (spec.path_start(), spec.take_placing());
        let mut fields = Fields::of(&placing);
        let (outline, id) = (Outline::read(&mut fields), read_id(&mut fields));
        let outline = start.map_or(outline, |start| outline.or_position(|_| start));
        let Some(bounds) = outline.bounds(&mut fields) else {
            return Err(fields.errors.swap_remove(0).into());
        };
        if let Some(id) = id {
            if self.space().index_of(&id).is_some() {
                return Err(GameError::BadSpec(format!("the id `{id}` is already in use")));
            }
            spec = spec.id(&id);
        }
        let saved = self.save_spec(&spec.size(bounds.size().x, bounds.size().y))?;
        let entity = self.insert_spec(saved, bounds.position())?;
        Ok(self.settle(entity))
    }

    /// Moves something that was just inserted out of any solid.
    fn settle(&mut self, entity: Entity) -> Entity {
        let slot = entity.index as usize - self.blueprint().placed.len();
        self.physics().depenetrate(slot);
        self.tidy_up();
        entity
    }

    /// As [`spawn`](Self::spawn), but it is left where it is even if that is inside a solid.
    pub(super) fn insert(&mut self, prefab: &str, position: Vector) -> Result<Entity, GameError> {
        let level = self.blueprint();
        let number = level.prefab(prefab).ok_or_else(|| GameError::UnknownPrefab(prefab.into()))?;
        let Prefab { archetype, size, .. } = level.prefabs[number];
        self.insert_body(archetype, number as u32, Aabb::at(position, size))
    }

    pub(super) fn insert_spec(
        &mut self,
        spec: SavedSpec,
        position: Vector,
    ) -> Result<Entity, GameError> {
        let key = VariantKey { origin: Origin::Spec(spec), form: Form::default() };
        let archetype = self.archetype_for(key)?;
        let size = self.blueprint.variant(archetype).and_then(|variant| variant.size);
        self.insert_body(archetype, NONE, Aabb::at(position, size.expect("a spec needs a size")))
    }

    fn insert_body(&mut self, number: u32, prefab: u32, bounds: Aabb) -> Result<Entity, GameError> {
        let (level, state) = (&*self.blueprint, &mut self.state);
        let archetype = level.archetype(number);
        if !bounds.overlaps(&Aabb::WORLD) {
            return Err(GameError::OutsideWorld);
        } else if state.bodies.len() - state.vacant.len() >= MAX_ENTITIES {
            return Err(GameError::LevelFull);
        }
        let slot = state.vacant.pop().map_or(state.bodies.len(), |slot| slot as usize);
        let index = (level.placed.len() + slot) as u32;
        let row = if archetype.behaviours.is_empty() {
            NONE
        } else {
            state.tables.add_row(archetype.table, index)
        };
        let last = state.records.as_slice().get(slot);
        let generation = last.map_or(1, |last| last.generation.wrapping_add(1));
        state.records.set(slot, Record { generation, prefab, row });
        state.variant_uses.count(level, number, 1);
        let mut body = Body::new(index, bounds, number, archetype);
        body.flags |= Flags::ALIVE;
        state.bodies.resize(state.bodies.len().max(slot + 1), body);
        state.change(slot, |vacant| *vacant = body);
        self.physics().emit(EventKind::Spawned, index, None);
        Ok(self.space().entity(index))
    }

    /// The size of what [`spawn`](Self::spawn) would add.
    pub fn prefab_size(&self, prefab: &str) -> Option<Vector> {
        Some(self.blueprint().prefabs[self.blueprint().prefab(prefab)?].size)
    }

    /// The level's prefabs, each with its name and size.
    pub fn prefabs(&self) -> impl Iterator<Item = (&str, &Spec, Vector)> {
        let level = self.blueprint();
        level.prefabs.iter().map(|it| (&*it.name, &level.archetype(it.archetype).spec, it.size))
    }

    /// The types that the level [defines](crate::Level::define), by their [folded](crate::folded) names.
    pub fn types(&self) -> impl Iterator<Item = (&str, &Spec)> {
        self.blueprint().types.iter().map(|(name, spec)| (name.as_str(), spec))
    }

    /// Whether so many spawned entities, or more, are in the level.
    pub(crate) fn has_spawned(&self, count: usize) -> bool {
        let (state, level) = (&self.state, self.blueprint());
        let placed = level.bodies_at_start + state.promoted.len();
        state.bodies.len().saturating_sub(placed + state.vacant.len()) >= count
    }

    /// Reports an event, whose entity may have gone in this tick.
    pub(crate) fn report(&mut self, event: crate::Event) {
        self.scratch.events.push(event);
    }

    /// Between ticks, does at once what would have waited for the end of one.
    #[inline]
    pub(super) fn tidy_up(&mut self) {
        if !self.pending.is_busy {
            self.with_level(|_, _| ());
        }
    }

    /// Frees the slots of the spawned entities that have died.
    pub(super) fn free_departed(&mut self) {
        for at in 0..self.scratch.departed.len() {
            let (level, slot) = (&self.blueprint, self.scratch.departed[at]);
            let index = self.state.bodies[slot].index;
            self.tombstones.add(level, &self.state, index);
            let body = &mut self.state.bodies[slot];
            body.flags |= Flags::VACANT;
            self.state.variant_uses.count(level, body.archetype, -1);
            self.state.vacant.push(slot as u32);
            if self.state.records[slot].row != NONE {
                let row = self.state.records.replace_row(slot, NONE);
                self.state.tables.free_row(level.archetype(body.archetype).table, row);
            }
            self.forget_tag_edits(index);
            self.visit.respawns.iter_mut().for_each(|it| _ = it.set_by.take_if(|it| *it == index));
        }
        self.scratch.departed.clear();
    }
}
