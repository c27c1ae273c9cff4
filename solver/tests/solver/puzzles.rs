//! In random rooms of keys, switches, gates and crates, no proof contradicts play: neither one from the
//! start, nor one from the middle of play.
//!
//! Set `GAMMA_SOAK` to a number of levels for a longer run.

use fastrand::Rng;
use gamma_engine::blocks::*;
use gamma_engine::prelude::*;
use gamma_solver::{Answer, Goal, Solver};

use crate::bound::is_proven;
use crate::drawing::drawn;
use crate::honesty::{character, seeds};

/// A walled room with pits in its floor, and a barrier before its door.
fn puzzle(seed: u64) -> Option<Game> {
    let random = &mut Rng::with_seed(seed);
    let (width, height) = (random.usize(10..18), 10);
    let mut rows = vec![vec!['#'; width + 4]; height + 1];
    let mut floors = vec![4; width + 3];
    for x in 1..width + 3 {
        let is_level = x == 1 || x >= width || random.u32(..3) > 0;
        floors[x] = if is_level { floors[x - 1] } else { random.usize(1..7) };
        (floors[x]..height).for_each(|y| rows[y][x] = '.');
    }
    let (barrier, opener) =
        [('G', 'g'), ('R', 'p'), ('R', 'p'), ('R', 'r'), ('B', 'o')][random.usize(..5)];
    (floors[width]..height).for_each(|y| rows[y][width] = barrier);
    rows[floors[width]][width + 2] = 'D';
    let extras: Vec<_> = (0..random.u32(..4))
        .flat_map(|_| random.choice(*b"ccC^SwejH%B>").map(char::from))
        .collect();
    let timed = random.usize(1..width);
    for letter in extras.into_iter().chain([opener, '@']) {
        let x = random.usize(1..width);
        rows[floors[x]][x] = letter;
    }
    let mut level = drawn(&rows.iter().rev().map(String::from_iter).collect::<Vec<_>>().join(" "));
    let switch = Spec::at(timed as i32, floors[timed] as i32).size(1, 1).set("opens", "red");
    level.add(switch.set("open_time", random.f64()).with::<Switch>());
    level.character(if random.bool() { character(random) } else { Spec::new() });
    Game::new([level]).ok()
}

#[test]
fn no_proof_contradicts_the_search() {
    let (mut proven, mut solved) = (0, 0);
    for (seed, game) in seeds(24).filter_map(|seed| Some((seed, puzzle(seed)?))) {
        let (is_proven, solver) = (is_proven(&game, &Goal::End), Solver::new(&game));
        proven += u32::from(is_proven);
        let Ok(Answer::Solved(way)) = Solver::new(&game).search_only(30_000).solve(&Goal::End)
        else {
            continue;
        };
        assert!(!is_proven, "seed {seed}");
        let mut world = World::new(&game);
        for inputs in way.inputs.chunks(way.inputs.len().div_ceil(8)) {
            assert!(!solver.is_lost(&world, &Goal::End).unwrap(), "seed {seed}, {world:?}");
            inputs.iter().for_each(|&input| world.step(&[input]));
        }
        solved += 1;
    }
    println!("{proven} proven, {solved} solved");
    assert!(proven > 1 && solved > 3, "the rooms test too little");
}

/// Plays at random, and now and then quits and continues. Gives the world after each run of one input, for
/// as long as nothing tagged `probe` has been touched, and whether one was.
fn wander(game: &Game, seed: u64) -> (Vec<World>, bool) {
    let (mut world, mut worlds, mut random) = (World::new(game), Vec::new(), Rng::with_seed(seed));
    for _ in 0..80 {
        let input = Input(
            random.u32(..128) & random.u32(..128) | 1 << random.u32(..2) | random.u32(..2) << 4,
        );
        for _ in 0..random.u32(1..40) {
            world.step(&[input]);
            let is_probe = |it: &EntityRef| it.has_tag("probe") && !it.is_alive();
            if world.events().iter().flat_map(|it| world.get(it.entity)).any(|it| is_probe(&it)) {
                return (worlds, true);
            }
        }
        if random.u32(..16) == 0 {
            world.resume(&world.progress());
        }
        worlds.push(world.clone());
    }
    (worlds, false)
}

/// The probe is put at the last new place that play gets to.
#[test]
fn what_play_gets_to_later_is_never_called_lost() {
    let mut checked = 0;
    for seed in seeds(12) {
        let make = |levels| gamma_random_games::ruled_game(seed, seed as u32, levels);
        let mut levels = gamma_random_games::levels(seed);
        let (worlds, _) = wander(&make(gamma_random_games::levels(seed)), seed);
        let places: Vec<_> =
            worlds.iter().map(|it| (it.level(), it.character().bounds())).collect();
        let is_near = |one: &(usize, Aabb), other: &(usize, Aabb)| {
            one.0 == other.0 && one.1.grown(2).overlaps(&other.1)
        };
        let newest =
            (0..places.len()).rfind(|&at| places[..at].iter().all(|it| !is_near(it, &places[at])));
        let (level, bounds) = places[newest.unwrap()];
        levels[level].add(Spec::from(bounds).collectable().tagged(["probe"]));
        let game = make(levels);
        let (worlds, true) = wander(&game, seed) else { continue };
        let standing: Vec<_> = worlds.iter().filter(|it| it.character().is_grounded()).collect();
        for world in standing.iter().rev().step_by(3).take(3) {
            let is_lost = Solver::new(&game).is_lost(world, &Goal::Named("probe".into()));
            assert_eq!(is_lost, Ok(false), "seed {seed}, {world:?}");
            checked += 1;
        }
    }
    assert!(checked > 10, "the games test too little");
}
