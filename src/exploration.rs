//! A picture of how far the solver got.

use gamma_engine::Aabb;
use gamma_engine::render::{Color, Image};
use gamma_solver::Exploration;

use crate::picture::Sketch;

/// The level, with all that was reached in green and the way to the nearest approach in orange.
pub(crate) fn draw(exploration: &Exploration) -> Image {
    let (world, nearest) = (&exploration.nearest, Color::rgb(255, 170, 50));
    let area = Aabb::around(exploration.reached.iter().copied().chain([world.level_bounds()]));
    let mut sketch = Sketch::new(world, area.unwrap_or_default().grown(1));
    for square in &exploration.reached {
        sketch.fill(square.grown(square.size().x * -0.3), Color::rgb(70, 170, 110));
    }
    sketch.path(exploration.path.iter().copied(), 2.0, nearest);
    sketch.outline(world.character().bounds(), nearest);
    exploration.goals.iter().for_each(|&goal| sketch.outline(goal, Color::rgb(255, 90, 220)));
    sketch.into_image()
}
