//! A picture of how far the solver got.

use gamma_engine::Aabb;
use gamma_engine::render::{Color, Image};
use gamma_solver::Exploration;

use super::diagram::Diagram;

/// The level, with all that was reached in green and the way to the nearest approach in orange.
pub fn draw_exploration(exploration: &Exploration) -> Image {
    let (world, nearest) = (&exploration.nearest, Color::rgb(255, 170, 50));
    let area = Aabb::around(exploration.reached.iter().copied().chain([world.level_bounds()]));
    let mut diagram = Diagram::new(world, area.unwrap_or_default().grown(1));
    for square in &exploration.reached {
        diagram.fill(square.grown(square.size().x * -0.3), Color::rgb(70, 170, 110));
    }
    diagram.path(&exploration.path, 2.0, nearest);
    diagram.outline(world.character().bounds(), nearest);
    exploration.goals.iter().for_each(|&goal| diagram.outline(goal, Color::rgb(255, 90, 220)));
    diagram.image
}
