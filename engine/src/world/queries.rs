//! Asking a world what is where.

use super::{EntityRef, World};
use crate::collision::{Corners, Obstacle, Obstacles, Solidity, Sweep};
use crate::level::Filter;
use crate::storage::{Flags, class};
use crate::{Aabb, Entity, Side, Vector};

/// The collision layers that a query looks at. See [`World::layers`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layers(u64);

impl Layers {
    /// Every layer.
    pub const ALL: Self = Self(u64::MAX);
}

/// The first solid face that a cast meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    /// Whose it is.
    pub entity: Entity,
    /// Which face.
    pub side: Side,
    /// Where the ray's tip, or the box's bottom-left corner, is then: exact across the face, and to within a step along it.
    pub position: Vector,
}

impl World {
    /// The level's layers of these names.
    pub fn layers<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Layers {
        let bits = names.into_iter().filter_map(|name| self.blueprint().layers.bit(name));
        Layers(bits.fold(0, |all, bit| all | bit))
    }

    /// Visits each living entity that overlaps `area`, with its box, and each such cell of terrain.
    ///
    /// This is the quick way, and its order is arbitrary: a rule that depends on order should use
    /// [`overlapping`](Self::overlapping).
    #[inline]
    pub fn each_overlapping<'a>(
        &'a self,
        area: Aabb,
        layers: Layers,
        mut visit: impl FnMut(EntityRef<'a>, Aabb),
    ) {
        self.space().each(&area, class::ANY, Filter::query(layers.0), |collider, bounds| {
            if !collider.flags.contains(Flags::ABSENT) {
                visit(self.view(collider.index), *bounds);
            }
        });
    }

    /// The living entities that overlap `area`, in order. Each kind of terrain counts once.
    pub fn overlapping(&self, area: Aabb, layers: Layers) -> Vec<Entity> {
        let mut found = Vec::new();
        self.each_overlapping(area, layers, |entity, _| found.push(entity.handle()));
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The first solid that a box would meet on a straight move. What it starts inside is ignored,
    /// so an entity can cast its own box; a one-way platform counts only from its solid side.
    pub fn cast_box(
        &self,
        start: Aabb,
        movement: impl Into<Vector>,
        layers: Layers,
    ) -> Option<Hit> {
        let (space, mut obstacles) = (self.space(), Vec::new());
        let mut sweep = Sweep::new(start, movement.into(), Corners::Stop);
        sweep.trace(&mut obstacles, |area, obstacles| {
            space.each(&area, class::BLOCKER, Filter::query(layers.0), |found, bounds| {
                let solidity = found.flags.solidity();
                if solidity != Solidity::Open && !bounds.overlaps(&start) {
                    obstacles.push(Obstacle { id: found.index, bounds: *bounds, solidity });
                }
            });
        });
        let hits =
            obstacles.iter().filter_map(|obstacle| Some((sweep.contact(obstacle)?, obstacle.id)));
        let (meeting, index) = hits.min_by_key(|(meeting, index)| (meeting.time, *index))?;
        Some(Hit {
            entity: space.entity(index),
            side: meeting.side.opposite(),
            position: start.position() + sweep.travelled_by(meeting.time),
        })
    }

    /// The first solid on the line from one point to another; as [`cast_box`](Self::cast_box).
    ///
    /// A ray that runs exactly along a seam meets what lies above it, or to its right.
    pub fn cast_ray(
        &self,
        from: impl Into<Vector>,
        to: impl Into<Vector>,
        layers: Layers,
    ) -> Option<Hit> {
        let (from, to) = (from.into(), to.into());
        // With no thickness at all, it would slip between two tiles.
        let thickness = |along: crate::Fixed| crate::Fixed((along == 0).into());
        let tip = Aabb::at(from, (thickness(to.x - from.x), thickness(to.y - from.y)));
        self.cast_box(tip, to - from, layers)
    }
}

/// Every living entity and cell of terrain, on every layer.
impl Obstacles for World {
    type Id = Entity;

    fn each_in(&self, area: Aabb, mut visit: impl FnMut(Obstacle<Entity>)) {
        self.each_overlapping(area, Layers::ALL, |entity, bounds| {
            visit(Obstacle { id: entity.handle(), bounds, solidity: entity.solidity() })
        });
    }
}
