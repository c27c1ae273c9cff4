//! The crowd in rapier2d, with the terrain merged into few boxes.

use std::collections::BTreeSet;

use fastrand::Rng;
use glam::DVec2;
use rapier2d::control::KinematicCharacterController;
use rapier2d::prelude::*;

use super::workload::{Crowd, GRAVITY, JUMP_ODDS, JUMP_SPEED, MAX_FALL, WALK_SPEED, WALKER};
use super::{Rewind, SEED, Simulation, TICK, Walker};

const HALF: Vector = Vector::new(WALKER.0 as f32 / 2.0, WALKER.1 as f32 / 2.0);
/// What gravity takes from a speed in a tick.
const PULL: f32 = GRAVITY as f32 * TICK;

/// What moves the walkers.
#[derive(Clone, Copy)]
pub(super) enum Drive {
    /// The solver, with one iteration and locked rotations. This is the quickest to step.
    Dynamic,
    /// The character controller.
    Kinematic,
}

pub(super) struct Rapier {
    drive: Drive,
    now: State,
    snapshot: State,
}

#[derive(Default)]
struct State {
    world: PhysicsWorld,
    movers: Vec<Mover>,
    random: Rng,
}

#[derive(Clone, Copy)]
struct Mover {
    body: RigidBodyHandle,
    /// What it was last told to do.
    velocity: Vector,
    grounded: bool,
}

impl Rapier {
    pub(super) fn new(crowd: &Crowd, drive: Drive) -> Self {
        let mut world = PhysicsWorld { gravity: Vector::ZERO, ..PhysicsWorld::default() };
        world.integration_parameters.num_solver_iterations = 1;
        world.integration_parameters.max_ccd_substeps = 0;
        let slippery = |half: Vector| ColliderBuilder::cuboid(half.x, half.y).friction(0.0);
        for [corner, size] in merged(crowd) {
            world.insert_collider(slippery(size / 2.0).translation(corner + size / 2.0), None);
        }
        let movers = crowd.walkers.iter().map(|&(column, row, heads_right)| {
            let body = match drive {
                Drive::Dynamic => RigidBodyBuilder::dynamic().lock_rotations().can_sleep(false),
                Drive::Kinematic => RigidBodyBuilder::kinematic_position_based(),
            };
            let centre = Vector::new(column as f32 + 0.5, row as f32 + 0.5);
            let velocity = Vector::X * if heads_right { WALK_SPEED } else { -WALK_SPEED } as f32;
            let (body, _) = world.insert(body.translation(centre).linvel(velocity), slippery(HALF));
            Mover { body, velocity, grounded: false }
        });
        let now = State { movers: movers.collect(), world, random: Rng::with_seed(SEED) };
        Self { drive, now, snapshot: State::default() }
    }
}

/// The corner and the size of boxes that cover the solid cells: each as wide, then as tall, as can be.
fn merged(crowd: &Crowd) -> Vec<[Vector; 2]> {
    let mut left: BTreeSet<_> = crowd.solids().map(|(column, row)| (row, column)).collect();
    let mut boxes = Vec::new();
    while let Some((row, column)) = left.pop_first() {
        let (mut width, mut height) = (1, 1);
        while left.remove(&(row, column + width)) {
            width += 1;
        }
        while (0..width).all(|x| left.contains(&(row + height, column + x))) {
            (0..width).for_each(|x| _ = left.remove(&(row + height, column + x)));
            height += 1;
        }
        boxes.push([(column, row), (width, height)].map(|(x, y)| Vector::new(x as f32, y as f32)));
    }
    boxes
}

impl Mover {
    /// Turns, jumps or falls, given the velocity that its last move really had. Reading that is
    /// cheaper than reading contacts.
    fn steer(&mut self, achieved: Vector, random: &mut Rng) {
        if achieved.x / self.velocity.x < 0.5 {
            self.velocity.x = -self.velocity.x;
        }
        self.grounded = self.velocity.y < 0.0 && achieved.y > self.velocity.y / 2.0;
        self.velocity.y = match self.grounded {
            true if random.u32(..JUMP_ODDS) == 0 => JUMP_SPEED as f32,
            true => -PULL,
            false => (achieved.y - PULL).max(-MAX_FALL as f32),
        };
    }
}

impl State {
    fn step_dynamic(&mut self) {
        for mover in &mut self.movers {
            let body = &mut self.world.bodies[mover.body];
            mover.steer(body.linvel(), &mut self.random);
            body.set_linvel(mover.velocity, false);
        }
        self.world.step();
    }

    fn step_kinematic(&mut self) {
        let controller =
            KinematicCharacterController { snap_to_ground: None, ..Default::default() };
        let shape = Cuboid::new(HALF);
        for mover in &mut self.movers {
            let others = QueryFilter::new().exclude_rigid_body(mover.body);
            let queries = self.world.query_pipeline_with_filter(others);
            let (pose, wish) = (*self.world.bodies[mover.body].position(), mover.velocity * TICK);
            let moved = controller.move_shape(TICK, &queries, &shape, &pose, wish, |_| {});
            mover.steer(moved.translation / TICK, &mut self.random);
            self.world.bodies[mover.body]
                .set_next_kinematic_translation(pose.translation + moved.translation);
        }
        self.world.step();
    }

    /// The pipelines are only workspace, and the crowd has no joints, so those stay as they are.
    fn copy_from(&mut self, source: &Self) {
        let (world, from) = (&mut self.world, &source.world);
        world.islands.clone_from(&from.islands);
        world.broad_phase.clone_from(&from.broad_phase);
        world.narrow_phase.clone_from(&from.narrow_phase);
        world.bodies.clone_from(&from.bodies);
        world.colliders.clone_from(&from.colliders);
        self.movers.clone_from(&source.movers);
        self.random = Rng::with_seed(source.random.get_seed());
    }
}

impl Simulation for Rapier {
    fn name(&self) -> &'static str {
        match self.drive {
            Drive::Dynamic => "rapier2d dynamic bodies",
            Drive::Kinematic => "rapier2d clone",
        }
    }

    fn step(&mut self) {
        match self.drive {
            Drive::Dynamic => self.now.step_dynamic(),
            Drive::Kinematic => self.now.step_kinematic(),
        }
    }

    fn walkers(&self) -> Vec<Walker> {
        let units = |point: Vector| DVec2::new(point.x.into(), point.y.into());
        let walkers = self.now.movers.iter().map(|&Mover { body, grounded, .. }| {
            let centre = self.now.world.bodies[body].translation();
            Walker { min: units(centre - HALF), max: units(centre + HALF), grounded }
        });
        walkers.collect()
    }
}

impl Rewind for Rapier {
    fn save(&mut self) {
        self.snapshot.copy_from(&self.now);
    }

    fn restore(&mut self) {
        self.now.copy_from(&self.snapshot);
    }
}
