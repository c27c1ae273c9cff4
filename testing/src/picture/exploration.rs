//! Pictures of how far the solver got, and of a soft-lock.

use gamma_engine::render::{Color, Image};
use gamma_engine::{Aabb, Game};
use gamma_solver::{Exploration, SoftLock};

use super::Trail;
use super::diagram::Diagram;

const ORANGE: Color = Color::rgb(255, 170, 50);
const PINK: Color = Color::rgb(255, 90, 220);

/// The level, with all that was reached in green and the way to the nearest approach in orange.
pub fn draw_exploration(exploration: &Exploration) -> Image {
    let (world, nearest) = (&exploration.nearest, ORANGE);
    let area = Aabb::around(exploration.reached.iter().copied().chain([world.level_bounds()]));
    let mut diagram = Diagram::new(world, area.unwrap_or_default().grown(1));
    for square in &exploration.reached {
        diagram.fill(square.grown(square.size().x * -0.3), Color::rgb(70, 170, 110));
    }
    diagram.path(&exploration.path, 2.0, nearest);
    diagram.outline(world.character().bounds(), nearest);
    exploration.goals.iter().for_each(|&goal| diagram.outline(goal, PINK));
    diagram.image
}

/// The level in which a soft-lock's tape ends, with the way there in orange and any cause there in pink.
pub(crate) fn draw_soft_lock(game: &Game, soft_lock: &SoftLock) -> Image {
    let trail = Trail::new(game, &soft_lock.inputs);
    let mut diagram = Diagram::new(&trail.end, trail.end.level_bounds().grown(1));
    trail.legs_in(trail.end.level()).for_each(|leg| diagram.path(&leg.points, 2.0, ORANGE));
    if soft_lock.level == trail.end.level() {
        diagram.outline(soft_lock.site, PINK);
    }
    diagram.image
}
