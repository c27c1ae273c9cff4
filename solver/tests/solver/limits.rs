//! Random near misses. Play finds how far a character gets from a ledge, and the bound must allow all of that.
//!
//! Set `GAMMA_SOAK` to a number of levels for a longer run.

use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;
use gamma_engine::blocks::*;
use gamma_engine::prelude::*;
use gamma_solver::{Reach, Solver};

use crate::drawing::game;
use crate::honesty::{character, furniture, seeds, with_reach};

/// Each action is held from one tick for so many. Between them, `right` is held.
pub(crate) type Script = [(Input, u32, u32); 6];

/// Plays a script, and shows each tick to `watch` until that says to stop.
pub(crate) fn perform(mut world: World, script: &Script, mut watch: impl FnMut(&World) -> bool) {
    for tick in 0..160 {
        let held = script.iter().filter(|&&(_, from, ticks)| (from..from + ticks).contains(&tick));
        let input = held.fold(Input::NONE, |all, it| all | it.0);
        world.step(&[if input.has(Input::LEFT) { input } else { input | Input::RIGHT }]);
        if !watch(&world) {
            break;
        }
    }
}

/// A script in which one action has been replaced, or some have been moved a little.
pub(crate) fn mutated(mut script: Script, random: &mut Rng) -> Script {
    let (jump, dash, up) = (Input::JUMP, Input::DASH, Input::UP);
    let straight_up = dash | up | Input::LEFT | Input::RIGHT;
    let actions = [jump, jump, jump, dash, dash | up, straight_up, up, Input::DOWN, Input::LEFT];
    let (at, shift) = (random.usize(..6), random.i32(-3..4));
    let (action, from, ticks) = &mut script[at];
    match random.u32(..5) {
        0 => *from = from.saturating_add_signed(shift),
        1 => *ticks = ticks.saturating_add_signed(shift),
        2 => {
            let first = *from;
            let later = script.iter_mut().filter(|it| it.1 >= first);
            later.for_each(|it| it.1 = it.1.saturating_add_signed(shift));
        }
        _ => {
            *action = actions[random.usize(..actions.len())];
            (*from, *ticks) = (random.u32(..110), random.u32(1..60) >> random.u32(..4));
        }
    }
    script
}

/// A running jump, and a jump out of a dash that is followed by another dash.
pub(crate) const OPENINGS: [Script; 2] = {
    let (idle, jump) = ((Input::NONE, 0, 0), (Input::JUMP, 20, 25));
    let climb = Input(Input::DASH.bits() | Input::UP.bits());
    [
        [jump, idle, idle, idle, idle, idle],
        [(Input::DASH, 17, 1), jump, (climb, 50, 1), idle, idle, idle],
    ]
};

/// A ledge that ends at about x = 0, with a few things near its end.
fn ledge(seed: u64) -> Level {
    let (mut level, random) = (Level::new("Ledge"), &mut Rng::with_seed(seed));
    let preset = [|it| it, |it| it, |it| it, celeste][random.usize(..4)];
    level.character(preset(character(random))).spawn("main", (-4, 0));
    let end = random.f64();
    level.add(Spec::at(-6, -2).size(6.0 + end, 2).platform());
    for _ in 0..random.u32(..3) {
        let (x, y) = (8.0 * random.f64(), 8.0 * random.f64() - 4.0);
        level.add(match random.u32(..7) {
            0 | 1 => Spec::at(-2, 2.0 + random.f64()).size(2.0 + x, 30).platform(),
            2 => Spec::at(1.0 + x, y).size(0.1 + random.f64(), 1).platform(),
            3 => Spec::at(-2, 0).size(1, 1).pushable(),
            4 => Spec::at(-2, 0).size(2.0 + end, 3.0 * random.f64() + 0.1).slope(),
            5 => Spec::at(x, y).size(1, 0.5).set("spring_height", y + 5.0).with::<Spring>(),
            _ => furniture(random, (-1.5, 0.0)),
        });
    }
    level.spawn("far", (-4, 0));
    level
}

/// The furthest to the right that play gets at each height, and the highest at each place across, as
/// specks just inside the character's box. Each is improved by changing the script that got there.
fn frontier(game: &Game, seed: u64, runs: usize) -> Vec<Aabb> {
    let (start, random) = (World::new(game), &mut Rng::with_seed(seed));
    let mut best = BTreeMap::<(bool, i64), (Fixed, Vector, Script)>::new();
    for run in 0..runs {
        let parent = best.values().nth(random.usize(..best.len().max(1)));
        let script =
            mutated(parent.filter(|_| run > 20).map_or(OPENINGS[run % 2], |it| it.2), random);
        perform(start.clone(), &script, |world| {
            let bounds = world.character().bounds();
            let corner = Vector::new(bounds.right, bounds.top);
            let is_in_play = world.character().is_alive() && bounds.top > -8 && world.level() == 0;
            for (is_height, along, far) in [(true, corner.x, corner.y), (false, corner.y, corner.x)]
            {
                let key = (is_height, (along.to_f64() * 2.0).floor() as i64);
                if is_in_play && best.get(&key).is_none_or(|it| far > it.0) {
                    best.insert(key, (far, corner, script));
                }
            }
            is_in_play
        });
    }
    let speck = Vector::new(Fixed::STEP, Fixed::STEP) * 2;
    best.values().map(|it| Aabb::at(it.1 - speck, speck)).collect()
}

/// How many of these places the bound rules out in the level of a seed.
fn ruled_out(seed: u64, places: impl Iterator<Item = Aabb>) -> usize {
    let mut level = ledge(seed);
    places.for_each(|place| _ = level.add(Spec::from(place).collectable()));
    with_reach(Solver::new(&game(level)).time(Duration::ZERO), Reach::Unreachable).len()
}

#[test]
fn the_furthest_that_play_gets_is_never_called_unreachable() {
    let (mut false_proofs, mut tight) = (Vec::new(), 0);
    for seed in seeds(16) {
        let Ok(game) = Game::new([ledge(seed)]) else { continue };
        let frontier = frontier(&game, seed, 400);
        if ruled_out(seed, frontier.iter().copied()) > 0 {
            false_proofs.push(seed);
        }
        if seed < 4 {
            tight += ruled_out(seed, frontier.iter().map(|it| it.moved((0.5, 0.5))));
        }
    }
    assert_eq!(false_proofs, [0; 0]);
    assert!(tight > 20, "play stays too far from the bound to test it: {tight}");
}
