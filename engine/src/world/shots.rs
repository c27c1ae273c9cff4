//! Firing: a shot starts at its shooter's face, and hits what is already in the way.

use super::{EntityMut, World};
use crate::level::Blueprint;
use crate::storage::class;
use crate::{Aabb, Contact, Entity, Side, Vector};

impl EntityMut<'_> {
    /// [Spawns](World::spawn) a prefab just outside the middle of the face that `velocity` points
    /// through, and gives it that velocity. If a solid leaves no room there, the shot hits that
    /// as soon as the running block is done.
    pub fn shoot(&mut self, prefab: &str, velocity: impl Into<Vector>) -> Option<Entity> {
        let (shooter, velocity, size) =
            (self.bounds(), velocity.into(), self.world.prefab_size(prefab)?);
        let side = Side::ALL.into_iter().max_by_key(|side| side.part_of(velocity))?;
        let centered = Aabb::at(shooter.position() + (shooter.size() - size) * 0.5, size);
        let muzzle = centered.moved(side.by(-centered.gap(side.opposite(), &shooter)));
        let shot = self.world.insert(prefab, muzzle.position()).ok()?;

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
