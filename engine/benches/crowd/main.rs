//! What a tick costs: crowds of walkers, and the kinds of level that might be unduly slow.
//!
//! `cargo bench -p gamma-engine --bench crowd [-- WORD [SIZE]]` runs the rows whose names hold the word.

mod others;
mod timing;
mod workload;

use std::hint::black_box;

use gamma_engine::prelude::*;
use timing::{best_of, timed};
use workload::Crowd;

const WARM_TICKS: u32 = 60;
const TIMED_TICKS: u32 = 120;

/// Nanoseconds for each of `entities` in a tick.
fn step_cost(mut start: World, entities: usize) -> f64 {
    let play = |world: &mut World, ticks| (0..ticks).for_each(|_| world.step(&[]));
    play(&mut start, WARM_TICKS);
    let mut world = start.clone();
    let time = best_of(|| {
        world.restore(&start);
        timed(|| play(&mut world, TIMED_TICKS))
    });
    time.as_nanos() as f64 / f64::from(TIMED_TICKS) / entities as f64
}

/// Microseconds to take a snapshot and to restore it, with a tick after each, as in rollback.
fn snapshot_cost(mut world: World) -> f64 {
    (0..WARM_TICKS).for_each(|_| world.step(&[]));
    let mut snapshot = world.snapshot();
    let time = best_of(|| {
        let saving = timed(|| black_box(&mut snapshot).restore(&world));
        world.step(&[]);
        let restoring = timed(|| black_box(&mut world).restore(&snapshot));
        world.step(&[]);
        saving + restoring
    });
    time.as_secs_f64() * 1e6
}

fn main() {
    let arguments: Vec<_> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let wanted = arguments.first().cloned().unwrap_or_default();
    let sizes = arguments
        .get(1)
        .and_then(|size| size.parse().ok())
        .map_or(vec![100, 1_000, 10_000, 100_000], |size| vec![size]);
    let row = |name: &str, cost: &dyn Fn(usize) -> f64| {
        if name.contains(&wanted) {
            println!(
                "{name:<44}{}",
                sizes.iter().map(|&size| format!("{:>10.1}", cost(size))).collect::<String>()
            );
        }
    };
    println!(
        "{:<44}{}",
        "ns for each entity in a tick",
        sizes.iter().map(|size| format!("{size:>10}")).collect::<String>()
    );
    row("crowd A", &|size| step_cost(Crowd::new(size, 1).world(false), size));
    row("crowd B", &|size| step_cost(Crowd::new(size, 1).world(true), size));
    for (name, build) in others::LEVELS {
        row(name, &|size| {
            step_cost(World::new(&Game::new([build(size)]).expect("the level is sound")), size)
        });
    }
    row("snapshot and restore of B (µs in all)", &|size| {
        snapshot_cost(Crowd::new(size, 1).world(true))
    });
}
