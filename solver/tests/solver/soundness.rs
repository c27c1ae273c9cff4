//! In random games, the search with the bound off never reaches what the bound ruled out.
//!
//! `GAMMA_SEEDS=FIRST..END` and `GAMMA_TICKS=N` make a longer run.

use std::time::Duration;

use gamma_engine::collision::Solidity;
use gamma_engine::prelude::*;
use gamma_solver::{Answer, Goal, Reach, Solver};

/// A thin collectable, and the index of its level.
type Probe = (usize, Aabb);

/// A random game with probes in it. It starts at a level that depends on the seed.
fn probed(seed: u64, probes: impl IntoIterator<Item = Probe>) -> Game {
    let mut levels = gamma_random_games::levels(seed);
    for (level, bounds) in probes {
        levels[level].add(Spec::from(bounds).collectable().tagged(["probe"]));
    }
    let first = seed as usize % levels.len();
    Game::new(levels).unwrap().starting_at(first).unwrap()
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
fn challenge(seed: u64, ticks: u64) -> Result<usize, String> {
    let game = probed(seed, lattice(&gamma_random_games::game(seed)));
    let mut ruled_out = Solver::new(&game).time(Duration::ZERO).collectables().unwrap();
    ruled_out.retain(|it| it.reach == Reach::Unreachable);
    for probes in ruled_out.chunk_by(|one, next| one.level == next.level) {
        let game = probed(seed, probes.iter().map(|it| (it.level, it.bounds)));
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

#[test]
fn the_search_never_reaches_what_the_bound_ruled_out() {
    let setting = |name, usual: &str| std::env::var(name).unwrap_or(usual.into());
    let (seeds, ticks) = (setting("GAMMA_SEEDS", "8..18"), setting("GAMMA_TICKS", "20000"));
    let (first, end) = seeds.split_once("..").unwrap();
    let (mut ruled_out, mut false_proofs) = (0, 0);
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        match challenge(seed, ticks.parse().unwrap()) {
            Ok(probes) => ruled_out += probes,
            Err(place) => {
                println!("{place}");
                false_proofs += 1;
            }
        }
    }
    println!("{ruled_out} probes were ruled out");
    assert_eq!(false_proofs, 0);
    assert!(ruled_out > 1000, "the games test too little");
}
