//! The simulation, through its public API.

mod aiming;
mod allocation;
mod blocks;
mod collision;
mod doors;
mod extremes;
mod forms;
mod hills;
mod launches;
mod live_levels;
mod manual;
mod original_cases;
mod piles;
mod progress;
mod props;
mod queries;
mod respawns;
mod rooms;
mod shortcuts;
mod slopes;
mod snapshots;
mod specs;
mod warrens;
#[path = "../../benches/crowd/workload.rs"]
mod workload;

use gamma_engine::prelude::*;

/// A level with a floor whose top is at zero, from -50 to 50, and the character at the origin.
fn level_with(specs: impl IntoIterator<Item = Spec>) -> Level {
    let mut level = Level::new("test");
    level.spawn("main", (0, 0)).add(Spec::at(-50, -1).size(100, 1).id("floor").platform());
    specs.into_iter().for_each(|spec| _ = level.add(spec));
    level
}

fn world_of(level: Level) -> World {
    World::new(&Game::new([level]).unwrap())
}

fn world_with(specs: impl IntoIterator<Item = Spec>) -> World {
    world_of(level_with(specs))
}

/// Holds `input` for so many ticks, and returns what happened.
fn play(world: &mut World, ticks: u32, input: Input) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..ticks {
        world.step(&[input]);
        events.extend_from_slice(world.events());
    }
    events
}

fn count(events: &[Event], kind: EventKind) -> usize {
    events.iter().filter(|event| event.kind == kind).count()
}

/// What a restless player holds: each choice lasts a few ticks.
fn random_inputs(seed: u64) -> impl Iterator<Item = Input> {
    let mut random = fastrand::Rng::with_seed(seed);
    std::iter::repeat_with(move || {
        let held = Input(random.u32(..) & random.u32(..) & 0b111_1100);
        std::iter::repeat_n(
            held | [Input::NONE, Input::LEFT, Input::RIGHT][random.usize(..3)],
            random.usize(1..30),
        )
    })
    .flatten()
}
