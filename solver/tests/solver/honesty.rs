//! On random levels full of coins, nothing that play collects is ever called unreachable.

use std::collections::BTreeSet;
use std::time::Duration;

use fastrand::Rng;
use gamma_engine::blocks::*;
use gamma_engine::prelude::*;
use gamma_solver::{Answer, Goal, Reach, Solver};

const SIZE: (i32, i32) = (44, 22);

/// Set `GAMMA_SOAK` to a number of levels for a longer run.
pub(crate) fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("GAMMA_SOAK").map_or(usual, |count| count.parse().unwrap())
}

pub(crate) fn character(random: &mut Rng) -> Spec {
    let mut spec = Spec::new();
    let numbers = [
        ("width", 0.4, 1.5),
        ("height", 0.5, 2.0),
        ("speed", 3.0, 14.0),
        ("gravity", 20.0, 120.0),
        ("max_fall", 4.0, 40.0),
        ("jump_height", 0.0, 5.0),
        ("jump_cut", 0.0, 1.0),
        ("coyote_time", 0.0, 0.4),
        ("fall_gravity", 0.3, 2.5),
        ("hang_speed", 0.0, 8.0),
        ("air_control", 0.1, 1.5),
        ("deceleration", 20.0, 200.0),
        ("stomp_height", 0.0, 5.0),
        ("corner_correction", 0.0, 1.0),
        ("climb_speed", 0.0, 15.0),
    ];
    for (field, least, most) in numbers {
        if random.u32(..4) == 0 {
            spec = spec.set(field, least + (most - least) * random.f64());
        }
    }
    let abilities: [fn(Spec) -> Spec; 10] = [
        Spec::with::<AirJump>,
        Spec::with::<Dash>,
        Spec::with::<WallJump>,
        Spec::with::<WallSlide>,
        Spec::with::<Crouch>,
        Spec::with::<StepUp>,
        Spec::with::<SnapDown>,
        Spec::with::<Shooter>,
        |spec| spec.set("health", 3),
        mario,
    ];
    abilities.into_iter().filter(|_| random.u32(..7) == 0).fold(spec, |spec, ability| ability(spec))
}

pub(crate) fn furniture(random: &mut Rng, (x, y): (f64, f64)) -> Spec {
    let (unit, speed) = (Spec::at(x, y).size(1, 1), random.i32(1..10));
    let away =
        (x + f64::from(random.i32(-6..7)), y + f64::from(random.i32(-1..2) * random.i32(0..5)));
    match random.u32(..18) {
        0 => unit.set("spring_push", random.i32(-1..2) * 18).with::<Spring>(),
        1 => unit.size(1, 4).ladder(),
        2 => unit.pushable(),
        3 => unit.speed(speed).platform_enemy(),
        4 => unit.speed(speed).patrol_enemy(),
        5 => unit.set("limit_left", x - 1.0).set("limit_right", x + 3.0).patrol_enemy(),
        6 => unit.jumping_enemy(),
        7 => unit.set("heading", "left").speed(speed).enemy().tagged(["rebound"]),
        8 | 9 => Spec::at(x, y).size(2, 0.5).path([away]).speed(speed).platform(),
        10 => unit.size(3, 0.25).set("belt_speed", random.i32(-9..10)).conveyor(),
        11 => unit.size(2, 0.5).set("solid", random.bool()).death_platform(),
        12 => unit.with::<Breakable>(),
        13 => unit.with::<Crumbling>(),
        14 => unit.with::<Checkpoint>(),
        15 => unit.size(1, 5).with::<Gate>(),
        16 => unit.size(2, 0.25).slippery(),
        _ => unit.door().set("spawn", "far"),
    }
}

/// `None` if a spawn came out inside a wall.
fn level(seed: u64) -> Option<Game> {
    let (mut level, random) = (Level::new("Random"), &mut Rng::with_seed(seed));
    level.character(character(random)).spawn("main", (18, 6)).spawn("far", (2, 12));
    level.add(Spec::at(14, 5).size(9, 1).platform()).add(Spec::at(0, 0).size(1, 1).with::<Gate>());
    let quarter =
        |random: &mut Rng, most: i32| f64::from(random.i32(..4 * most).rem_euclid(4 * most)) / 4.0;
    let mut perches = vec![(14.0, 6.0), (21.0, 6.0)];
    for _ in 0..random.u32(2..9) {
        let (x, y) = (quarter(random, SIZE.0), quarter(random, SIZE.1 - 8));
        let (width, height) = (0.25 + quarter(random, 8), 0.25 + quarter(random, 4));
        let ledge = Spec::at(x, y).size(width, height);
        level.add(if random.u32(..5) == 0 { ledge.one_way() } else { ledge.platform() });
        perches.push((x, y + height));
    }
    for perch in perches {
        if random.bool() {
            level.add(furniture(random, perch));
        }
    }
    let somewhere = |random: &mut Rng| {
        Spec::at(quarter(random, SIZE.0), quarter(random, SIZE.1 - 8)).size(1, 1)
    };
    level.add(somewhere(random).with::<Switch>()).add(somewhere(random).door().id("exit"));
    for (x, y) in (0..SIZE.0).flat_map(|x| (0..SIZE.1).map(move |y| (x, y))) {
        level.add(
            Spec::at(f64::from(x) + random.f64(), f64::from(y) + random.f64())
                .size(0.05, 0.05)
                .collectable(),
        );
    }
    Game::new([level]).ok()
}

pub(crate) fn with_reach(solver: Solver, reach: Reach) -> BTreeSet<Name> {
    solver
        .collectables()
        .unwrap()
        .into_iter()
        .filter(|it| it.reach == reach)
        .map(|it| it.id)
        .collect()
}

/// The coins that some runs collect, and whether any of them finishes.
fn play_at_random(game: &Game, seed: u64) -> (BTreeSet<Name>, bool) {
    let (mut random, mut coins, mut finished) = (Rng::with_seed(seed), BTreeSet::new(), false);
    for _ in 0..6 {
        let mut world = World::new(game);
        while world.tick() < 1500 {
            let input = Input(
                random.u32(..128) & random.u32(..128) | 1 << random.u32(..2) | random.u32(..2) << 4,
            );
            (0..random.u32(1..40)).for_each(|_| world.step(&[input]));
        }
        let collected = world.entities().filter(|it| it.has_tag("collectable") && !it.is_alive());
        coins.extend(collected.map(|it| it.id()));
        finished |= world.is_finished();
    }
    (coins, finished)
}

#[test]
fn what_random_play_reaches_is_never_called_unreachable() {
    let (mut ruled_out, mut collected, mut finishes) = (0, 0, 0);
    for (seed, game) in seeds(30).filter_map(|seed| Some((seed, level(seed)?))) {
        let solver = || Solver::new(&game).time(Duration::ZERO);
        let (beyond, (coins, finished)) =
            (with_reach(solver(), Reach::Unreachable), play_at_random(&game, seed));
        assert_eq!(beyond.intersection(&coins).next(), None, "seed {seed}");
        if finished {
            assert!(
                !matches!(solver().solve(&Goal::End), Ok(Answer::Unreachable(_))),
                "seed {seed}"
            );
        }
        (ruled_out, collected, finishes) =
            (ruled_out + beyond.len(), collected + coins.len(), finishes + u32::from(finished));
    }
    println!("{ruled_out} coins ruled out, {collected} collected, {finishes} levels finished");
    assert!(ruled_out > 2500 && collected > 2500 && finishes > 1, "the levels test too little");
}

/// The search goes far nearer the limits than random play does.
#[test]
fn what_the_search_reaches_is_never_called_unreachable() {
    for (seed, game) in seeds(6).filter_map(|seed| Some((seed, level(seed)?))) {
        let beyond = with_reach(Solver::new(&game).time(Duration::ZERO), Reach::Unreachable);
        if !beyond.is_empty() {
            let coins = with_reach(Solver::new(&game).search_only(60_000), Reach::Reached);
            assert!(!coins.is_empty());
            assert_eq!(beyond.intersection(&coins).next(), None, "seed {seed}");
        }
    }
}
