//! From a map's pixels to a level's units.

use gamma_engine::{Aabb, Vector};
use glam::{DVec2, dvec2};

use crate::level::Placement;
use crate::map::Map;
use crate::shape::Rect;

/// In units, y points up from the map's bottom edge.
#[derive(Clone, Copy, Default)]
pub(super) struct Units {
    pub unit: f64,
    floor: f64,
}

impl Units {
    pub(super) fn of(map: &Map) -> Self {
        Self { unit: map.unit, floor: map.bounds.max.y }
    }

    pub(super) fn point(self, pixel: DVec2) -> DVec2 {
        dvec2(pixel.x, self.floor - pixel.y) / self.unit
    }

    pub(super) fn pixel(self, point: DVec2) -> DVec2 {
        dvec2(point.x * self.unit, self.floor - point.y * self.unit)
    }

    /// A box's bottom-left corner.
    pub(super) fn corner(self, area: Rect) -> DVec2 {
        self.point(dvec2(area.min.x, area.max.y))
    }

    pub(super) fn place(self, archetype: usize, area: Rect) -> Placement {
        let (low, high) = (self.corner(area), self.point(dvec2(area.max.x, area.min.y)));
        Placement { archetype, edges: [low.x, low.y, high.x, high.y] }
    }

    /// Whether a box lies within a unit of the world. The engine has the last word on its edge.
    pub(super) fn is_near_world(self, area: Rect) -> bool {
        let reach = DVec2::splat(Aabb::WORLD.right.to_f64() + 1.0);
        [area.min, area.max].iter().all(|&corner| self.point(corner).abs().cmple(reach).all())
    }

    /// Measures within a cell whose top-left corner is the origin.
    pub(super) fn within_cell(self) -> Self {
        Self { floor: self.unit, ..self }
    }
}

pub(super) fn vector(point: DVec2) -> Vector {
    Vector::new(point.x, point.y)
}
