//! What rules cost: `cargo bench -p gamma-engine --bench rules`. It fails if a target is missed.
//!
//! Each figure is the difference between a game with many such rules and a game with one, for each
//! rule. Given a case's number, a number of rules and a number of ticks, it only plays those, for
//! counting instructions.

use std::hint::black_box;
use std::ops::Bound::{Included, Unbounded};
use std::process::ExitCode;
use std::time::Instant;

use gamma_engine::prelude::*;
use gamma_engine::rules::*;

const RULES: usize = 500;
/// The targets, in nanoseconds a tick for each rule.
const WAITING: f64 = 0.1;
const TESTED: f64 = 100.0;

/// What each case is, its target, and one of its rules.
type Case = (&'static str, f64, fn() -> Rule);

const CASES: [Case; 7] = [
    ("waiting for an event", WAITING, || rule(Trigger::Event(EventKind::Died), Some("king"), [])),
    ("waiting to be used", WAITING, || rule(Trigger::Event(EventKind::Used), Some("elder"), [])),
    ("waiting for its time", WAITING, || rule(Trigger::Every(1 << 30), None, [])),
    ("testing a value", TESTED, || rule(Trigger::Change, None, [value_is_large()])),
    ("testing the health of an id", TESTED, || {
        rule(Trigger::Change, Some("boss"), [at_most(EntityField::Health, 4)])
    }),
    ("testing the health of a type", TESTED, || {
        rule(Trigger::Change, Some("king"), [at_most(EntityField::Health, 4)])
    }),
    ("testing the distance of a type", TESTED, || {
        rule(Trigger::Change, Some("king"), [at_most(EntityField::Distance, 4)])
    }),
];

fn rule<const N: usize>(trigger: Trigger, who: Option<&str>, required: [Claim; N]) -> Rule {
    let conditions = Conditions { required: required.into(), ..Conditions::default() };
    Rule { who: who.map(Into::into), conditions, ..Rule::new("", trigger, [Action::Finish.into()]) }
}

fn value_is_large() -> Claim {
    let wanted = Expected::Between(Included(10.into()), Unbounded);
    let field = WorldField::Value("value_5".into(), 5);
    Claim { of_world: vec![Condition { field, wanted, place: () }], ..Claim::default() }
}

fn at_most(field: EntityField, most: i32) -> Claim {
    let wanted = Expected::Between(Unbounded, Included(most.into()));
    Claim {
        subject: Some(Subject::Who),
        of_entity: vec![Condition { field, wanted, place: () }],
        ..Claim::default()
    }
}

/// A room with a boss, an elder, ten other enemies and ten values.
fn room(rule: &Rule, count: usize) -> World {
    let mut level = Level::new("Room");
    level.add(Spec::at(-5, -1).size(60, 1).platform());
    level.add(Spec::at(8, 0).size(1, 2).region().id("elder"));
    level.add(Spec::at(12, 0).size(2, 2).set("health", 8).enemy().id("boss").tagged(["king"]));
    (0..10).for_each(|at| _ = level.add(Spec::at(20 + 2 * at, 0).size(1, 1).enemy()));
    let game = (0..10)
        .fold(Game::new([level]).unwrap(), |game, at| game.with_value(&format!("value_{at}"), 0));
    let named = |number| Rule { name: format!("rule_{number}").into(), ..rule.clone() };
    World::new(&game.with_rules((0..count).map(named)))
}

fn play(world: &mut World, ticks: usize) {
    (0..ticks).for_each(|_| black_box(&mut *world).step(&[]));
    assert!(!world.is_finished() && world.chip_errors().is_empty());
}

/// The best of many short runs, in nanoseconds a tick.
fn tick_time(mut world: World) -> f64 {
    let run = |_| {
        let start = Instant::now();
        play(&mut world, 100);
        start.elapsed().as_secs_f64() * 1e9 / 100.0
    };
    (0..200).map(run).fold(f64::INFINITY, f64::min)
}

fn main() -> ExitCode {
    let numbers: Vec<usize> = std::env::args().filter_map(|it| it.parse().ok()).collect();
    if let [case, rules, ticks] = numbers[..] {
        play(&mut room(&CASES[case].2(), rules), ticks);
        return ExitCode::SUCCESS;
    }
    let [none, one] = [0, 1].map(|count| tick_time(room(&CASES[0].2(), count)));
    println!("{:32} {:8.2} ns a tick, of {one:.0}", "having any rules", one - none);
    let mut status = ExitCode::SUCCESS;
    for (name, target, rule) in CASES {
        let [one, many] = [1, 1 + RULES].map(|count| tick_time(room(&rule(), count)));
        let each = (many - one) / RULES as f64;
        println!("{name:32} {each:8.2} ns a tick for each rule (target {target})");
        status = if each > target { ExitCode::FAILURE } else { status };
    }
    status
}
