//! From a map's pixels to a level's units, in which y points up from the map's bottom edge.

use gamma_engine::Aabb;
use glam::{DVec2, dvec2};

use crate::level::Placement;
use crate::map::Map;
use crate::shape::Rect;

impl Map {
    pub(super) fn point(&self, pixel: DVec2) -> DVec2 {
        dvec2(pixel.x, self.bounds.max.y - pixel.y) / self.unit
    }

    /// A box's bottom-left corner.
    pub(super) fn corner(&self, area: Rect) -> DVec2 {
        self.point(dvec2(area.min.x, area.max.y))
    }

    pub(super) fn placement(&self, (archetype, area): (usize, Rect)) -> Placement {
        let (low, high) = (self.corner(area), self.point(dvec2(area.max.x, area.min.y)));
        Placement { archetype, edges: [low.x, low.y, high.x, high.y] }
    }

    /// Whether a box lies within a unit of the world. The engine has the last word on its edge.
    pub(super) fn is_near_world(&self, area: Rect) -> bool {
        let reach = DVec2::splat(Aabb::WORLD.right.to_f64() + 1.0);
        [area.min, area.max].iter().all(|&corner| self.point(corner).abs().cmple(reach).all())
    }
}
