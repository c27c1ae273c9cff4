//! Firing: a shot starts at its shooter's face, and hits what is already in the way.

use super::{EntityMut, World};
use crate::level::{Blueprint, SavedSpec};
use crate::storage::class;
use crate::{Aabb, Contact, Entity, Side, Vector, same_name};

impl EntityMut<'_> {
    /// [Spawns](World::spawn) a prefab just outside the middle of the face that `velocity` points
    /// through, and gives it that velocity. If a solid leaves no room there, the shot hits that
    /// as soon as the running block is done.
    pub fn shoot(&mut self, prefab: &str, velocity: impl Into<Vector>) -> Option<Entity> {
        let (size, borrowed) = match self.world.prefab_size(prefab) {
            Some(size) => (size, None),
            None => self.borrowed_shot(prefab).map(|(size, spec)| (size, Some(spec)))?,
        };
        let (shooter, velocity) = (self.bounds(), velocity.into());
        let side = Side::ALL.into_iter().max_by_key(|side| side.part_of(velocity))?;
        let centered = Aabb::at(shooter.position() + (shooter.size() - size) * 0.5, size);
        let muzzle = centered.moved(side.by(-centered.gap(side.opposite(), &shooter)));
        let shot = match borrowed {
            Some(spec) => self.world.insert_spec(spec, muzzle.position()).ok()?,
            None => self.world.insert(prefab, muzzle.position()).ok()?,
        };

        let (space, mut walls) = (self.space(), Vec::new());
        let ahead = muzzle.intersection(&shooter.beyond(side, size[side.axis()]));
        space.each(&ahead, class::BLOCKER, space.archetype(shot.index).filter, |it, bounds| {
            let gap = shooter.gap(side, bounds);
            if gap >= 0 && it.flags.solidity().stops_at(side.opposite()) {
                walls.extend((it.index != shot.index).then_some((gap, it.index, *bounds)));
            }
        });
        walls.sort_by_key(|&(gap, index, _)| (gap, index));
        let nearest = walls.iter().take_while(|wall| wall.0 == walls[0].0);
        let hits = nearest.map(|it| Contact::hit(shot, side, space.entity(it.1), it.2, velocity));
        let hits: Vec<_> = hits.collect();
        if hits.is_empty() {
            let slot = space.slot(shot.index)?;
            self.world.physics().depenetrate(slot);
        }
        self.world.view_mut(shot.index).set_velocity(velocity);
        self.world.pending.hits.extend(hits);
        self.world.tidy_up();
        Some(shot)
    }

    /// The size and the spec of another level's prefab, if the entity's fields name it. Only a type
    /// from another level can make them do so.
    #[cold]
    fn borrowed_shot(&self, prefab: &str) -> Option<(Vector, SavedSpec)> {
        self.archetype().references.iter().find(|it| same_name(&it.name, prefab))?;
        let home = self.world.game.level_with_type(&self.world.blueprint, prefab)?;
        let prefab = &home.prefabs[home.prefab(prefab)?];
        Some((prefab.size, self.world.save_spec(&prefab.spec(home)).ok()?))
    }
}

impl World {
    /// Lets the shots that began against a solid take effect.
    #[inline]
    pub(super) fn resolve_hits(&mut self, level: &Blueprint) {
        if !self.pending.hits.is_empty() {
            for hit in std::mem::take(&mut self.pending.hits) {
                self.resolve(level, hit);
            }
            // A hit that fires another shot at a wall could go on for ever.
            self.pending.hits.clear();
        }
    }
}
