//! The shortcuts in `physics/shortcuts/`, and the broad phase, are there for speed and must change nothing.

use std::ops::Range;

use fastrand::Rng;
use gamma_engine::prelude::*;

use crate::random_inputs;
use crate::warrens::{meddle, sloping_warren, warren, warren_of_boxes};

/// Plays each random level with shortcuts and without, and compares the two after every tick.
fn compare_with_the_plain_rule(warren: fn(u64) -> World, seeds: Range<u64>, ticks: usize) {
    compare_while_meddling(warren, seeds, ticks, meddle);
}

fn compare_while_meddling(
    warren: fn(u64) -> World,
    seeds: Range<u64>,
    ticks: usize,
    meddle: fn(&mut World, &mut Rng),
) {
    let state = |it: EntityRef| (it.bounds(), it.velocity(), it.ground().map(|it| it.handle()));
    for seed in seeds {
        let (mut quick, mut random) = (warren(seed), Rng::with_seed(seed));
        let mut plain = quick.clone();
        plain.disable_shortcuts();
        for (input, tick) in random_inputs(seed).take(ticks).zip(1..) {
            let meddling = random.u64(..);
            for world in [&mut quick, &mut plain] {
                meddle(world, &mut Rng::with_seed(meddling));
                world.step(&[input]);
            }
            for (one, other) in quick.entities().zip(plain.entities()) {
                assert_eq!(state(one), state(other), "seed {seed}, tick {tick}: {one:?}");
            }
            assert_eq!(quick.contacts(), plain.contacts(), "seed {seed}, tick {tick}");
            assert_eq!(quick.events(), plain.events(), "seed {seed}, tick {tick}");
        }
        assert_eq!(quick.hash(), plain.hash(), "seed {seed}");
    }
}

#[test]
fn thousands_of_levels_begin_the_same_without_shortcuts() {
    compare_with_the_plain_rule(warren, 0..2000, 15);
}

/// It takes a while for bodies to pile up and to fall asleep.
#[test]
fn long_games_are_the_same_without_shortcuts() {
    compare_with_the_plain_rule(warren, 2000..2200, 150);
}

#[test]
fn slopes_are_the_same_without_shortcuts() {
    compare_with_the_plain_rule(sloping_warren, 0..150, 50);
    compare_with_the_plain_rule(|seed| World::new(&crate::hills::crowded(seed)), 0..30, 150);
}

#[test]
fn lone_walkers_on_rough_hills_have_the_same_state_on_every_tick_without_shortcuts() {
    // In the last two, a narrow body passes right over a pebble in one tick.
    for seed in (0..400).chain([2356, 5120]) {
        let mut quick = World::new(&crate::hills::rough(seed));
        let mut plain = quick.clone();
        plain.disable_shortcuts();
        for tick in 1..200 {
            [&mut quick, &mut plain].into_iter().for_each(|world| world.step(&[]));
            assert_eq!(quick.hash(), plain.hash(), "seed {seed}, tick {tick}");
            assert_eq!(quick.events(), plain.events(), "seed {seed}, tick {tick}");
        }
    }
}

#[test]
fn a_box_for_each_tile_is_the_same_without_shortcuts() {
    compare_with_the_plain_rule(warren_of_boxes, 0..60, 60);
    compare_while_meddling(warren_of_boxes, 60..80, 60, alter);
}

#[test]
fn each_box_of_a_grid_is_found_once() {
    for seed in 0..10 {
        let (mut world, random) = (warren_of_boxes(seed), &mut Rng::with_seed(seed));
        (0..100).for_each(|_| meddle(&mut world, random));
        let is_listed = |it: &EntityRef| !it.is_terrain() && !it.has_tag("slope");
        for area in world.entities().step_by(9).map(|it| it.bounds().grown(1.5)) {
            let mut found = Vec::new();
            world.each_overlapping(area, Layers::ALL, |it, _| {
                found.extend(is_listed(&it).then(|| it.handle()));
            });
            found.sort();
            let all =
                world.entities().filter(|it| it.is_alive() && it.is_present() && is_listed(it));
            let expected = all.filter(|it| it.bounds().overlaps(&area)).map(|it| it.handle());
            assert_eq!(found, expected.collect::<Vec<_>>(), "seed {seed}");
        }
    }
}

/// A restored world keeps what it knows of free space only if that holds in the snapshot too.
#[test]
fn a_world_that_is_restored_from_another_future_plays_as_that_does() {
    for seed in 0..60 {
        let start = [warren, warren_of_boxes][seed as usize % 2](seed);
        let (mut one, mut other, random) = (start.clone(), start, &mut Rng::with_seed(seed));
        for round in 0..4 {
            for world in [&mut one, &mut other] {
                (0..random.u32(..5)).for_each(|_| alter(world, random));
                crate::play(world, random.u32(..12), Input::NONE);
            }
            one.restore(&other);
            [&mut one, &mut other].into_iter().for_each(|it| _ = crate::play(it, 10, Input::NONE));
            assert_eq!(one.hash(), other.hash(), "seed {seed}, round {round}");
        }
    }
}

#[test]
fn a_walker_that_is_restored_from_before_a_wall_was_removed_stops_at_it() {
    let wall = Spec::at(8, 0).size(1, 3).id("wall").platform();
    let walker = Spec::at(5, 0).size(1, 1).id("walker").set("heading", "right").enemy();
    let start = crate::world_with([wall, walker]);
    let mut world = start.clone();
    world.find_mut("wall").unwrap().remove();
    crate::play(&mut world, 5, Input::NONE);
    world.restore(&start);
    crate::play(&mut world, 90, Input::NONE);
    assert!(world.find("walker").unwrap().bounds().right <= 8);
}

fn alter(world: &mut World, random: &mut Rng) {
    match random.bool() {
        true => gamma_random_games::alter(world, random),
        false => meddle(world, random),
    }
}

#[test]
fn games_whose_entities_and_tiles_change_are_the_same_without_shortcuts() {
    compare_while_meddling(warren, 3000..3100, 100, alter);
    compare_while_meddling(sloping_warren, 3100..3140, 100, alter);
}

#[test]
fn games_with_offers_combat_and_zones_are_the_same_without_shortcuts() {
    let mut happened = std::collections::BTreeSet::new();
    for seed in (2..90).step_by(3) {
        let mut quick = World::new(&gamma_random_games::game(seed));
        let (mut plain, mut player) = (quick.clone(), gamma_random_games::Player::new(seed));
        for tick in 0..400 {
            let input = player.input(&quick);
            plain.disable_shortcuts();
            [&mut quick, &mut plain].into_iter().for_each(|world| world.step(&[input]));
            let motion = |world: &World| {
                Vec::from_iter(world.entities().map(|it| (it.bounds(), it.velocity())))
            };
            assert_eq!(quick.events(), plain.events(), "seed {seed}, tick {tick}");
            assert_eq!(motion(&quick), motion(&plain), "seed {seed}, tick {tick}");
            happened.extend(quick.events().iter().map(|event| event.kind.name()));
        }
    }
    for event in ["paid", "attacked", "struck", "noticed", "splashed", "grabbed"] {
        assert!(happened.contains(event), "no game had `{event}`");
    }
}

/// A digest of every position, velocity, contact and event in some random levels.
fn digest_of_play(seeds: Range<u64>) -> u64 {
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
    assert_eq!(format!("{:016x}", digest_of_play(0..60)), "c1a2778122fed155");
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
