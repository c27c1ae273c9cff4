//! The world's exact numbers as floats, and its entities by name.

use std::collections::BTreeMap;

use gamma_engine::{Aabb, EntityInfo, Fixed, NameQuery, Vector, WORLD_REACH, World};
use glam::DVec2;

use crate::rect::Rect;
use crate::time::Moment;

/// The engine's least length, in units.
pub(crate) const STEP: f64 = 1.0 / Fixed::STEPS_PER_UNIT as f64;

/// A vector in the engine's steps.
#[inline]
pub(crate) fn steps(vector: Vector) -> DVec2 {
    DVec2::new(vector.x.steps() as f64, vector.y.steps() as f64)
}

#[inline]
pub(crate) fn units(vector: Vector) -> DVec2 {
    steps(vector) * STEP
}

impl From<Aabb> for Rect {
    #[inline]
    fn from(bounds: Aabb) -> Self {
        Self { min: units(bounds.position()), max: units(Vector::new(bounds.right, bounds.top)) }
    }
}

impl From<Rect> for Aabb {
    fn from(rect: Rect) -> Self {
        let reach = DVec2::splat(2.0 * f64::from(WORLD_REACH));
        let [min, max] = [rect.min, rect.max].map(|corner| corner.max(-reach).min(reach));
        Self::new(min.x, min.y, max.x, max.y)
    }
}

/// The box of the world's tile map, which is empty if it has none.
pub(crate) fn tile_map(world: &World) -> Rect {
    let (origin, columns, rows) = world.tile_grid();
    Rect::at(units(origin), DVec2::new(columns as f64, rows as f64))
}

/// Where something that has `moved` to `bounds` was, `alpha` of the way through the latest tick.
#[inline(always)]
pub(crate) fn interpolated(bounds: Aabb, moved: Vector, alpha: f64) -> Rect {
    Rect::from(bounds).moved(units(moved) * (alpha - 1.0))
}

/// Where the centre of an entity is drawn, in units.
pub(crate) fn centre_at(entity: &EntityInfo, moment: Moment) -> DVec2 {
    interpolated(entity.bounds(), entity.moved(), moment.alpha).centre()
}

/// Finds one level's entities by the ids and tags that its look names.
#[derive(Default)]
pub(crate) struct NameQueries {
    by_name: BTreeMap<String, NameQuery>,
    pub shortcuts: bool,
}

impl NameQueries {
    pub(crate) fn query(&mut self, world: &World, name: &str) -> &mut NameQuery {
        if !self.by_name.contains_key(name) {
            let query = NameQuery::new(world, name).with_scanning(self.shortcuts);
            self.by_name.insert(name.into(), query);
        }
        self.by_name.get_mut(name).expect("it has been added")
    }

    /// Visits each entity and cell in `area` that has `name` and is not hidden.
    pub(crate) fn each_shown(
        &mut self,
        world: &World,
        name: &str,
        area: Rect,
        mut visit: impl FnMut(&EntityInfo),
    ) {
        self.query(world, name).each_in(world, area.into(), |info| {
            if !info.is_hidden() {
                visit(&info);
            }
        });
    }
}

/// A number that tells things apart by where they began, and is the same after a rewind.
pub(crate) fn seed_of(info: &EntityInfo) -> u64 {
    let home = info.entity().home().unwrap_or_default();
    let place = if info.entity().is_terrain() { info.bounds() } else { home };
    (place.left.steps() as u64).rotate_left(32) ^ place.bottom.steps() as u64
}
