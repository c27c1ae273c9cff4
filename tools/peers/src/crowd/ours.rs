//! The crowd in Gamma.

use gamma_engine::{Aabb, World};
use glam::DVec2;

use super::{Rewind, Simulation, Walker};

impl Simulation for World {
    fn name(&self) -> &'static str {
        "Gamma"
    }

    fn step(&mut self) {
        World::step(self, &[]);
    }

    fn walkers(&self) -> Vec<Walker> {
        let living = self.entities().filter(|entity| entity.is_alive());
        let walkers = living.map(|entity| {
            let Aabb { left, bottom, right, top } = entity.bounds();
            Walker {
                min: DVec2::new(left.to_f64(), bottom.to_f64()),
                max: DVec2::new(right.to_f64(), top.to_f64()),
                grounded: entity.is_grounded(),
            }
        });
        walkers.collect()
    }
}

pub(super) struct Rewinding {
    world: World,
    snapshot: World,
}

impl Rewinding {
    pub(super) fn new(world: World) -> Self {
        Self { snapshot: world.snapshot(), world }
    }
}

impl Simulation for Rewinding {
    fn name(&self) -> &'static str {
        self.world.name()
    }

    fn step(&mut self) {
        self.world.step(&[]);
    }

    fn walkers(&self) -> Vec<Walker> {
        self.world.walkers()
    }
}

impl Rewind for Rewinding {
    fn save(&mut self) {
        self.snapshot.restore(&self.world);
    }

    fn restore(&mut self) {
        self.world.restore(&self.snapshot);
    }
}
