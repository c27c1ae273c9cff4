//! Any state is refused and changes nothing, or else is a world that plays and can be saved again.
//!
//! The input is a snapshot without its heading and its checksum. Those are
//! put right here, since otherwise no input would get as far as the reader.

#![no_main]

use std::sync::LazyLock;

use gamma_engine::blocks::*;
use gamma_engine::chips::{Compose, Flow, Sequence, Tween, Wait};
use gamma_engine::prelude::*;
use gamma_fuzz::sow;
use xxhash_rust::xxh3::xxh3_64;

const CHECKSUM_BYTES: usize = 8;
const FINGERPRINT_BYTES: usize = 8;

/// A world at its start, and as bytes.
static START: LazyLock<(World, Vec<u8>)> = LazyLock::new(|| {
    let rise = Tween::position("gate", (13, 2)).seconds(0.5);
    let chip = Sequence::new().looping().with(Wait::seconds(1)).with(rise);
    let game = Game::new([room(celeste(Spec::new()), 1), room(mario(Spec::new()), 0)]).unwrap();
    let world = World::new(&game.with_chip(chip).with_flow(Flow::default()));
    (world.clone(), world.save())
});

/// One of everything that keeps state, on the way to a door.
fn room(character: Spec, next: u32) -> Level {
    let small = |x: i32, y: i32| Spec::at(x, y).size(0.75, 0.75);
    let mut level = Level::new(["Second", "First"][next as usize]);
    level.character(character.set("health", 3)).spawn("main", (0, 0));
    for spec in [
        Spec::at(-3, -1).size(25, 1).platform(),
        Spec::at(1, 0).size(1, 5).ladder(),
        Spec::at(2, 0).size(3, 3).region(),
        Spec::at(17, 0).size(1, 9).set("level", next).door(),
        Spec::at(4, 2).size(2, 0.5).path([(4, 2), (7, 4)]).one_way(),
        Spec::at(14, 0).size(2, 0.25).conveyor(),
        small(-2, 0).set("shot_interval", 0.3).with::<Shooter>(),
        small(2, 0).score_collectable().tagged(["reincarnate"]),
        small(3, 0).with::<Key>(),
        small(4, 0).with::<Checkpoint>(),
        small(5, 0).set("open_time", 0.5).with::<Switch>(),
        small(5, 3).pushable(),
        small(7, 0).with::<Crumbling>(),
        small(8, 2).with::<Breakable>(),
        small(9, 0).with::<Spring>(),
        small(11, 0).set("health", 2).set("jump_chance", 0.1).jumping_enemy(),
        small(13, 0).id("gate").with::<Gate>(),
        small(14, 1).pushable(),
        small(16, 0).platform_enemy(),
    ] {
        level.add(spec);
    }
    level
}

/// A snapshot's first line and its game's fingerprint, and then its state.
fn split(snapshot: &[u8]) -> (&[u8], &[u8]) {
    let line = snapshot.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    snapshot[..snapshot.len() - CHECKSUM_BYTES].split_at(line + FINGERPRINT_BYTES)
}

/// Runs right, jumping, dashing and firing now and then.
fn play(world: &mut World, ticks: u32) {
    let buttons = [Input::JUMP, Input::NONE, Input::JUMP, Input::FIRE | Input::UP, Input::DASH];
    (0..ticks as usize).for_each(|tick| world.step(&[Input::RIGHT | buttons[tick / 4 % 5]]));
}

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    let mut world = START.0.clone();
    (0..20).map(move |_| {
        play(&mut world, 27);
        split(&world.save()).1.to_vec()
    })
}

libfuzzer_sys::fuzz_target!(init: sow("snapshot", seeds()), |state: &[u8]| {
    let (start, saved) = &*START;
    let mut snapshot = [split(saved).0, state].concat();
    snapshot.extend(xxh3_64(&snapshot).to_le_bytes());
    let mut world = start.clone();
    if world.load(&snapshot).is_err() {
        return assert!(world.save() == *saved);
    }
    play(&mut world, 12);
    for entity in world.entities() {
        _ = (entity.id(), entity.tags().count(), entity.ground().map(|it| it.id()));
    }
    world.load_level(1 - world.level(), "main").unwrap();
    play(&mut world, 4);
    world.save();
});
