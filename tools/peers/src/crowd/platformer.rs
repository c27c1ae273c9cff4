//! The crowd in macroquad-platformer, which counts whole pixels with y down.

use fastrand::Rng;
use glam::DVec2;
use macroquad::math::vec2;
use macroquad_platformer::{Actor, Tile, World};

use super::workload::{Crowd, GRAVITY, JUMP_ODDS, JUMP_SPEED, MAX_FALL, WALK_SPEED, WALKER};
use super::{SEED, Simulation, TICK, Walker};

/// Pixels to a unit. It moves a pixel at a time, so small tiles are quick.
const UNIT: f32 = 8.0;
const WIDTH: f32 = (WALKER.0 as f32 * UNIT).round();
const HEIGHT: f32 = (WALKER.1 as f32 * UNIT).round();

pub(super) struct Platformer {
    world: World,
    /// The warren's height in pixels.
    height: f32,
    movers: Vec<Mover>,
    random: Rng,
}

/// Speeds are in units a second, rightwards and upwards.
struct Mover {
    actor: Actor,
    walk: f32,
    rise: f32,
    grounded: bool,
}

impl Platformer {
    pub(super) fn new(crowd: &Crowd) -> Self {
        let mut tiles = vec![Tile::Empty; crowd.columns * crowd.rows];
        for (column, row) in crowd.solids() {
            tiles[(crowd.rows - 1 - row) * crowd.columns + column] = Tile::Solid;
        }
        let (mut world, height) = (World::new(), crowd.rows as f32 * UNIT);
        world.add_static_tiled_layer(tiles, UNIT, UNIT, crowd.columns, 1);
        let movers = crowd.walkers.iter().map(|&(column, row, heads_right)| {
            let corner = vec2(column as f32 * UNIT + 1.0, height - row as f32 * UNIT - HEIGHT);
            let actor = world.add_actor(corner, WIDTH as i32, HEIGHT as i32);
            let walk = if heads_right { WALK_SPEED } else { -WALK_SPEED } as f32;
            Mover { actor, walk, rise: 0.0, grounded: false }
        });
        Self { movers: movers.collect(), world, height, random: Rng::with_seed(SEED) }
    }
}

impl Simulation for Platformer {
    fn name(&self) -> &'static str {
        "macroquad-platformer"
    }

    fn step(&mut self) {
        let world = &mut self.world;
        for Mover { actor, walk, rise, grounded } in &mut self.movers {
            *grounded =
                *rise <= 0.0 && world.collide_check(*actor, world.actor_pos(*actor) + vec2(0., 1.));
            *rise = match *grounded {
                true if self.random.u32(..JUMP_ODDS) == 0 => JUMP_SPEED as f32,
                true => 0.0,
                false => (*rise - GRAVITY as f32 * TICK).max(-MAX_FALL as f32),
            };
            if !world.move_h(*actor, *walk * UNIT * TICK) {
                *walk = -*walk;
            }
            if *rise != 0.0 && !world.move_v(*actor, -*rise * UNIT * TICK) {
                *rise = 0.0;
            }
        }
    }

    fn walkers(&self) -> Vec<Walker> {
        let units = |x: f32, y: f32| DVec2::new(x.into(), y.into()) / f64::from(UNIT);
        let walkers = self.movers.iter().map(|mover| {
            let corner = self.world.actor_pos(mover.actor);
            let min = units(corner.x, self.height - corner.y - HEIGHT);
            Walker { min, max: min + units(WIDTH, HEIGHT), grounded: mover.grounded }
        });
        walkers.collect()
    }
}
