//! Leeway, sleep and the moves that skip the sweep are there for speed, and must change nothing.

use fastrand::Rng;
use gamma_engine::prelude::*;

use crate::random_inputs;
use crate::warrens::{meddle, warren};

const TICKS: usize = 250;

/// Plays two worlds alike, and gives them to `compare` after each tick.
fn play_both(mut worlds: [World; 2], seed: u64, mut compare: impl FnMut(&mut [World; 2], &str)) {
    let mut random = Rng::with_seed(seed);
    for input in random_inputs(seed).take(TICKS) {
        let meddling = random.u64(..);
        for world in &mut worlds {
            meddle(world, &mut Rng::with_seed(meddling));
            world.step(&[input]);
        }
        let when = format!("seed {seed}, tick {}", worlds[0].tick());
        compare(&mut worlds, &when);
    }
}

/// A world that has just been loaded has no leeway, and nobody in it sleeps.
#[test]
fn a_world_that_forgets_all_it_has_seen_plays_the_same() {
    for seed in 0..100 {
        play_both([(); 2].map(|()| warren(seed)), seed, |[kept, forgetful], when| {
            assert_eq!(kept.hash(), forgetful.hash(), "{when}");
            assert_eq!(kept.contacts(), forgetful.contacts(), "{when}");
            forgetful.load(&forgetful.save()).unwrap();
        });
    }
}

/// A digest of every position, velocity, contact and event in some random levels.
fn digest_of_play(seeds: std::ops::Range<u64>) -> u64 {
    let mut numbers = Vec::new();
    seeds.fold(0, |digest, seed| {
        let (mut world, random) = (warren(seed), &mut Rng::with_seed(seed));
        random_inputs(seed).take(100).fold(digest, |digest, input| {
            meddle(&mut world, random);
            world.step(&[input]);
            numbers.clear();
            for entity in world.entities() {
                let (at, velocity) = (entity.bounds().position(), entity.velocity());
                numbers.extend([at.x, at.y, velocity.x, velocity.y].map(Fixed::steps));
            }
            for Contact { side, other_bounds, impact, .. } in world.contacts() {
                let parts = [other_bounds.left, other_bounds.bottom, impact.x, impact.y];
                numbers.extend(parts.map(Fixed::steps).into_iter().chain([*side as i64]));
            }
            for Event { kind, at, .. } in world.events() {
                numbers.extend([at.x.steps(), at.y.steps(), kind.name().len() as i64]);
            }
            let mix = |digest: u64, &number| digest.wrapping_mul(0x100_0000_01B3) ^ number as u64;
            numbers.iter().fold(digest, mix)
        })
    })
}

/// Unlike a state hash, this changes only when play does.
#[test]
fn the_play_of_crowds_is_pinned() {
    assert_eq!(format!("{:016x}", digest_of_play(0..60)), "74a03ea6ceed5f61");
}

#[test]
fn a_resting_crate_notices_a_one_way_lift_that_stops_level_with_its_floor() {
    let lift =
        Spec::at(4, -0.2).size(3, 0.5).id("lift").path([(4.5, -0.5)]).set("wait", 9).one_way();
    let mut world = crate::world_with([lift, Spec::at(5, 0).size(1, 1).id("crate").pushable()]);
    crate::play(&mut world, 60, Input::NONE);
    assert_eq!(world.find("crate").unwrap().ground().unwrap().id(), "lift");
}

#[test]
fn a_weightless_crate_that_was_let_through_its_ledge_stands_on_it_again() {
    let weightless = Spec::at(5, 3).size(1, 1).id("crate").set("gravity", 0).pushable();
    let mut world = crate::world_with([Spec::at(4, 2).size(3, 1).one_way(), weightless]);
    assert!(world.find_mut("crate").unwrap().drop_through());
    crate::play(&mut world, 2, Input::NONE);
    assert!(world.find("crate").unwrap().is_grounded());
}
