//! The world's exact numbers as floats, and its entities by name.

use gamma_engine::{Aabb, EntityRef, Fixed, Heading, Layers, Vector, WORLD_REACH, World};
use glam::DVec2;

use crate::region::Region;

#[inline]
pub(crate) fn units(vector: Vector) -> DVec2 {
    DVec2::new(vector.x.steps() as f64, vector.y.steps() as f64)
        * (1.0 / Fixed::STEPS_PER_UNIT as f64)
}

impl From<Aabb> for Region {
    #[inline]
    fn from(bounds: Aabb) -> Self {
        Self { min: units(bounds.position()), max: units(Vector::new(bounds.right, bounds.top)) }
    }
}

impl From<Region> for Aabb {
    fn from(region: Region) -> Self {
        let reach = DVec2::splat(2.0 * f64::from(WORLD_REACH));
        let [min, max] = [region.min, region.max].map(|corner| corner.max(-reach).min(reach));
        Self::new(min.x, min.y, max.x, max.y)
    }
}

/// The box of the world's tile map, which is empty if it has none.
pub(crate) fn tile_map(world: &World) -> Region {
    let (origin, columns, rows) = world.tile_grid();
    Region::at(units(origin), DVec2::new(columns as f64, rows as f64))
}

/// Where something that is now at `bounds` was, `alpha` of the way through the latest tick.
#[inline(always)]
pub(crate) fn interpolated(entity: EntityRef, bounds: Aabb, alpha: f64) -> Region {
    Region::from(bounds).moved(units(entity.moved()) * (alpha - 1.0))
}

#[inline]
pub(crate) fn faces_left(entity: EntityRef) -> bool {
    entity.facing() == Heading::Left
}

#[inline]
pub(crate) fn is_shown(entity: EntityRef) -> bool {
    entity.is_alive() && !entity.has_tag("hidden")
}

pub(crate) fn is_named(entity: EntityRef, world: &World, name: &str) -> bool {
    entity.has_tag(name) || world.find(name).is_some_and(|found| found.handle() == entity.handle())
}

/// Visits each shown entity and cell in `area` that has `name` as its id or as a tag.
pub(crate) fn each_named(
    world: &World,
    name: &str,
    area: Region,
    mut visit: impl FnMut(EntityRef, Aabb),
) {
    let with_id = world.find(name).map(|entity| entity.handle());
    world.each_overlapping(area.into(), Layers::ALL, |entity, bounds| {
        if (with_id == Some(entity.handle()) || entity.has_tag(name)) && is_shown(entity) {
            visit(entity, bounds);
        }
    });
}

/// A number that tells things apart by where they began, and is the same after a rewind.
pub(crate) fn seed_of(entity: EntityRef, bounds: Aabb) -> u64 {
    let home = entity.home().unwrap_or_default();
    let place = if entity.is_terrain() { bounds } else { home };
    (place.left.steps() as u64).rotate_left(32) ^ place.bottom.steps() as u64
}
