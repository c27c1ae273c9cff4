//! The world's exact numbers as floats, and its entities by name.

use std::collections::BTreeMap;

use gamma_engine::{Aabb, Fixed, Heading, Namesakes, Sighting, Vector, WORLD_REACH, World};
use glam::DVec2;

use crate::region::Region;

/// The engine's least length, in units.
pub(crate) const STEP: f64 = 1.0 / Fixed::STEPS_PER_UNIT as f64;

#[inline]
pub(crate) fn units(vector: Vector) -> DVec2 {
    DVec2::new(vector.x.steps() as f64, vector.y.steps() as f64) * STEP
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

/// Where something that has `moved` to `bounds` was, `alpha` of the way through the latest tick.
#[inline(always)]
pub(crate) fn interpolated(bounds: Aabb, moved: Vector, alpha: f64) -> Region {
    Region::from(bounds).moved(units(moved) * (alpha - 1.0))
}

#[inline]
pub(crate) fn faces_left(seen: &Sighting) -> bool {
    seen.facing == Heading::Left
}

/// Finds one level's entities by the ids and tags that its look names.
#[derive(Default)]
pub(crate) struct Directory(BTreeMap<String, Namesakes>);

impl Directory {
    pub(crate) fn namesakes(&mut self, world: &World, name: &str) -> &mut Namesakes {
        if !self.0.contains_key(name) {
            self.0.insert(name.into(), Namesakes::new(world, name));
        }
        self.0.get_mut(name).expect("it has been added")
    }

    /// Visits each entity and cell in `area` that has `name` and is not hidden.
    pub(crate) fn each_shown(
        &mut self,
        world: &World,
        name: &str,
        area: Region,
        mut visit: impl FnMut(&Sighting),
    ) {
        self.namesakes(world, name).each_in(world, area.into(), |seen| {
            if !seen.is_hidden() {
                visit(&seen);
            }
        });
    }
}

/// A number that tells things apart by where they began, and is the same after a rewind.
pub(crate) fn seed_of(seen: &Sighting) -> u64 {
    let home = seen.entity.home().unwrap_or_default();
    let place = if seen.entity.is_terrain() { seen.bounds } else { home };
    (place.left.steps() as u64).rotate_left(32) ^ place.bottom.steps() as u64
}
