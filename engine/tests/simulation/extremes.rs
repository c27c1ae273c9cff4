//! The largest and smallest values that a level may hold. Tests are built with overflow checks.

use fastrand::Rng;
use gamma_engine::blocks::celeste;
use gamma_engine::prelude::*;
use gamma_engine::{LARGEST_NUMBER, WORLD_REACH};

use crate::warrens::{meddle, pick};
use crate::{play, random_inputs, world_of, world_with};

const MOST: f64 = LARGEST_NUMBER as f64;
const REACH: f64 = WORLD_REACH as f64;

fn extreme_spec(random: &mut Rng) -> Spec {
    let mut span = || {
        let size = pick(random, &[0.001, 1.0, REACH, 2.0 * REACH]);
        (pick(random, &[-REACH, -size / 2.0, REACH - size]), size)
    };
    let ((left, width), (bottom, height)) = (span(), span());
    let mut spec = Spec::at(left, bottom).size(width, height).set("solid", random.bool());
    for field in ["speed", "jump_height", "max_fall", "friction"] {
        spec = spec.set(field, pick(random, &[0.0, 0.001, 5.0, MOST]));
    }
    let mut signed = || pick(random, &[-MOST, -0.001, 0.0, 50.0, MOST]);
    spec = spec.set("gravity", signed()).set("belt_speed", signed());
    spec = spec.set("velocity", [signed(), signed()]);
    match random.u32(..6) {
        0 => spec.platform(),
        1 => spec.path([(-REACH, -REACH), (REACH, REACH)]).platform(),
        2 => spec.pushable(),
        3 => spec.jumping_enemy().tagged(["rebound", "platformer"]),
        4 => spec.region(),
        _ => spec.character(),
    }
}

#[test]
fn extreme_sizes_speeds_and_places_overflow_nothing_and_can_be_saved() {
    let mut lost = 0;
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let mut level = Level::new("");
        level.players(0);
        (0..random.usize(1..8)).for_each(|_| _ = level.add(extreme_spec(random)));
        let mut world = world_of(level);
        for input in random_inputs(seed).take(40) {
            meddle(&mut world, random);
            world.step(&[input]);
            lost += crate::count(world.events(), EventKind::Died);
            assert_eq!(world.clone().load(&world.save()), Ok(()), "seed {seed}");
        }
    }
    assert!(lost > 100, "only {lost} left the world");
}

#[test]
fn a_body_that_falls_for_ever_dies_at_the_edge_of_the_world() {
    let mut world = world_with([Spec::at(99, 0).size(1, 1).id("stone").moveable()]);
    play(&mut world, 3000, Input::NONE);
    let stone = world.find("stone").unwrap();
    assert!(!stone.is_alive());
    assert!(stone.bounds().top <= -WORLD_REACH && stone.bounds().top > -WORLD_REACH - 100);
}

#[test]
fn an_extreme_character_overflows_nothing() {
    let mut level = Level::new("");
    level.add(Aabb::WORLD.region()).add(Spec::at(-50_000, -50_000).size(100_000, 1).platform());
    let wild =
        Spec::at(0, 9).size(1, 1).set("gravity", -1e6).velocity(1e6, -1e6).set("jump_height", 1e6);
    level
        .add(wild.clone().id("wild").jumping_enemy())
        .add(wild.path([(49_000, 49_000), (-49_000, 0)]).speed(1e6));
    level.character(celeste(
        Spec::new()
            .speed(1e6)
            .set("acceleration", 1e6)
            .set("jump_height", 1e6)
            .set("dash_speed", 1e6),
    ));
    let mut world = world_of(level);
    random_inputs(1).take(600).for_each(|input| world.step(&[input]));
    assert!(!world.find("wild").unwrap().is_alive(), "what leaves the world dies");
}
