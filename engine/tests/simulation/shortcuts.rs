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
        play_both([(); 2].map(|()| warren(seed, |body| body)), seed, |[kept, forgetful], when| {
            assert_eq!(kept.hash(), forgetful.hash(), "{when}");
            assert_eq!(kept.contacts(), forgetful.contacts(), "{when}");
            forgetful.load(&forgetful.save()).unwrap();
        });
    }
}

/// Bodies that feel contacts take no shortcut.
#[test]
fn bodies_that_sweep_every_move_end_up_in_the_same_places() {
    for seed in 100..200 {
        let worlds = [warren(seed, |body| body), warren(seed, |body| body.collided(|_, _| ()))];
        play_both(worlds, seed, |[plain, feeling], when| {
            let state = |it: EntityRef| {
                (it.bounds(), it.velocity(), it.ground().map(|ground| ground.handle()))
            };
            for (one, other) in plain.entities().zip(feeling.entities()) {
                assert_eq!(state(one), state(other), "{when}");
            }
        });
    }
}

#[test]
fn the_hash_is_pinned_for_crowds() {
    let mut digest = 0_u64;
    for seed in 200..260 {
        let (mut world, random) = (warren(seed, |body| body), &mut Rng::with_seed(seed));
        for input in random_inputs(seed).take(TICKS) {
            meddle(&mut world, random);
            world.step(&[input]);
            digest = digest.rotate_left(1) ^ world.hash();
        }
    }
    assert_eq!(format!("{digest:016x}"), "2ad52c1c43706a38");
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
