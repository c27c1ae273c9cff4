//! Allows for the steps of slopes, which lift whatever walks, flies or is pushed into them.
//!
//! Each box of a slope is ground like any other. What is new is that a body whose feet are just below
//! the top of one is put on it, and keeps the upward speed that it had. So near each top, a mover may
//! start afresh with the highest throw that it ever has.

use gamma_engine::{Aabb, Vector};

use super::map::Map;
use crate::info::{LevelInfo, Object};

/// The highest step that the engine takes, in units.
const HIGHEST_STEP: f64 = 0.2;
/// How far above or below another a body on a slope may be, and still push it, in units.
const LONGEST_SKIRT: i32 = 4;

impl LevelInfo {
    /// How much higher or lower a push can reach through a line of so many bodies than their sizes allow.
    pub(super) fn skirt_reach(&self, bodies: usize) -> Vector {
        Vector::new(0, if self.has_slopes() { LONGEST_SKIRT * bodies as i32 } else { 0 })
    }

    fn has_slopes(&self) -> bool {
        self.objects.iter().any(|object| object.role.is_slope)
    }

    /// Where the corner of a box of `size` may be once it is out of the solids that it is put down in
    /// at `area`. It is moved by up to half its size, or up out of a slope by its whole height.
    pub(super) fn after_way_out(&self, area: Aabb, size: Vector) -> Aabb {
        let up = if self.has_slopes() { size.y } else { size.y * 0.5 };
        area.swept((size.x * 0.5, up)).swept(-(size * 0.5))
    }
}

/// The box around the tops of some columns.
pub(super) fn tops(columns: &[Object]) -> Aabb {
    let tops = columns.iter().map(|it| Aabb { bottom: it.bounds.top, ..it.bounds });
    Aabb::around(tops).expect("there is a column")
}

/// Lets a mover be thrown by `height` wherever a step may lift it, perhaps through a stack of others
/// that spans `reach`. Returns those areas.
pub(super) fn mark_steps(map: &mut Map, info: &LevelInfo, height: f64, reach: Vector) -> Vec<Aabb> {
    let runs = map.runs(info).filter(|run| run[0].role.is_slope && run[0].role.is_ground());
    let areas = runs.map(|run| {
        let near = tops(run).swept((0, HIGHEST_STEP)).swept((0, -HIGHEST_STEP));
        near.swept((-map.most.x - reach.x, 0)).swept(reach)
    });
    let areas: Vec<_> = areas.collect();
    areas.iter().for_each(|&area| map.paint_throw(area, height.max(HIGHEST_STEP)));
    areas
}
