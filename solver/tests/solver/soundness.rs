//! In random games, the search with the bound off never reaches what the bound ruled out.
//!
//! `GAMMA_SEEDS=FIRST..END` and `GAMMA_TICKS=N` make a longer run. `GAMMA_RULES=N,N,N` gives the same levels
//! other rules.

use std::time::Duration;

use gamma_engine::chips::{Compose, On};
use gamma_engine::collision::Solidity;
use gamma_engine::prelude::*;
use gamma_solver::{Answer, Goal, Reach, Solver};

/// A thin collectable, and the index of its level.
type Probe = (usize, Aabb);

/// Makes a game of the levels of a seed.
type Make<'a> = &'a dyn Fn(u64, Vec<Level>) -> Game;

/// A random game with probes in it. It starts at a level that depends on the seed.
fn probed(seed: u64, make: Make, probes: impl IntoIterator<Item = Probe>) -> Game {
    let mut levels = gamma_random_games::levels(seed);
    for (level, bounds) in probes {
        levels[level].add(Spec::from(bounds).collectable().tagged(["probe"]));
    }
    let first = seed as usize % levels.len();
    make(seed, levels).starting_at(first).unwrap()
}

/// Probes all over the open space of a game, close together in height.
fn lattice(game: &Game) -> Vec<Probe> {
    let mut probes = Vec::new();
    for level in 0..game.level_names().len() {
        let world = World::new(&game.clone().starting_at(level).unwrap());
        let places = (0..40).flat_map(|x| (0..120).map(move |y| (2 * x, f64::from(y) / 4.0)));
        for bounds in places.map(|place| Aabb::at(place, (1, 0.05))) {
            let mut is_open = world.level_bounds().swept((0, 6)).contains(&bounds);
            world.each_overlapping(bounds, Layers::ALL, |it, _| {
                is_open &= it.solidity() == Solidity::Open
            });
            probes.extend(is_open.then_some((level, bounds)));
        }
    }
    probes
}

/// How many probes the bound rules out, or else the place of one of them that the search reaches.
fn challenge(seed: u64, make: Make, ticks: u64) -> Result<usize, String> {
    let game = probed(seed, make, lattice(&gamma_random_games::game(seed)));
    let mut ruled_out = Solver::new(&game).time(Duration::ZERO).collectables().unwrap();
    ruled_out.retain(|it| it.reach == Reach::Unreachable);
    for probes in ruled_out.chunk_by(|one, next| one.level == next.level) {
        let game = probed(seed, make, probes.iter().map(|it| (it.level, it.bounds)));
        let solver = Solver::new(&game).time(Duration::MAX).search_only(ticks);
        if let Answer::Solved(solution) = solver.solve(&Goal::Named("probe".into())).unwrap() {
            let mut world = World::new(&game);
            solution.inputs.iter().for_each(|&input| world.step(&[input]));
            let tags: Vec<_> = world.character().tags().map(String::from).collect();
            return Err(format!("seed {seed}: {world:?}, {:?}, {tags:?}", world.character()));
        }
    }
    Ok(ruled_out.len())
}

/// How many probes are ruled out in all, and in how many games the search reaches one of them.
fn challenge_all(usual_seeds: &str, make: Make) -> (usize, usize) {
    let setting = |name, usual: &str| std::env::var(name).unwrap_or(usual.into());
    let (seeds, ticks) = (setting("GAMMA_SEEDS", usual_seeds), setting("GAMMA_TICKS", "20000"));
    let (first, end) = seeds.split_once("..").unwrap();
    let (mut ruled_out, mut false_proofs) = (0, 0);
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        match challenge(seed, make, ticks.parse().unwrap()) {
            Ok(probes) => ruled_out += probes,
            Err(place) => {
                println!("{place}");
                false_proofs += 1;
            }
        }
    }
    println!("{ruled_out} probes were ruled out");
    (ruled_out, false_proofs)
}

#[test]
fn the_search_never_reaches_what_the_bound_ruled_out() {
    let (ruled_out, false_proofs) = challenge_all("8..18", &|_, levels| Game::new(levels).unwrap());
    assert_eq!(false_proofs, 0);
    assert!(ruled_out > 1000, "the games test too little");
}

#[test]
fn nor_does_it_in_games_with_rules() {
    // Between them, these two fail if the bound forgets grants, or moves, or what opens.
    for variant in std::env::var("GAMMA_RULES").unwrap_or("2,13".into()).split(',') {
        let variant = variant.parse().unwrap();
        let make = |seed, levels| gamma_random_games::ruled_game(seed, variant, levels);
        let (ruled_out, false_proofs) = challenge_all("10..17", &make);
        assert_eq!(false_proofs, 0);
        assert!(ruled_out > 1000, "the games test too little");
    }
}

#[test]
fn a_false_proof_is_caught() {
    let liar = || On::new("jumped", |cx, _| cx.world.character_mut().launch((0, 40))).motionless();
    let make = |_, levels| Game::new(levels).unwrap().with_chip(liar());
    assert!((9..11).any(|seed| challenge(seed, &make, 20_000).is_err()));
}
