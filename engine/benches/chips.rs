//! What chips cost: `cargo bench -p gamma-engine --bench chips`. It fails if a target is missed.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use gamma_engine::chips::*;
use gamma_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// The targets, in nanoseconds.
const IDLE_CHIP: f64 = 20.0;
const DELIVERY: f64 = 50.0;
/// How many messages are sent in a tick.
const BURST: usize = 1000;

#[derive(Serialize, Deserialize)]
struct Hit(u32, bool);

impl Typed for Hit {
    const KIND: &str = "hit";
}

struct Listener;

impl Chip for Listener {
    type State = u32;

    fn receive(&self, heard: &mut u32, cx: &mut Context, message: &Message) {
        *heard = heard.wrapping_add(cx.read(message).map_or(1, |Hit(damage, _)| damage));
    }
}

/// The best of many short runs, in nanoseconds for each of the `count` things that `work` does.
fn time(count: usize, mut work: impl FnMut()) -> f64 {
    let repeats = (20_000 / count).max(1);
    let run = |_| {
        let start = Instant::now();
        (0..repeats).for_each(|_| work());
        start.elapsed().as_secs_f64() * 1e9 / (repeats * count) as f64
    };
    (0..200).map(run).fold(f64::INFINITY, f64::min)
}

fn game() -> Game {
    let mut level = Level::new("Floor");
    level.add(Spec::at(-5, -1).size(10, 1).platform());
    Game::new([level]).unwrap()
}

fn tick_time(game: &Game, count: usize) -> f64 {
    let mut world = World::new(game);
    let nanoseconds = time(count, || black_box(&mut world).step(&[]));
    assert_eq!(world.chip_errors(), []);
    nanoseconds
}

fn restore_time(game: &Game, count: usize) -> f64 {
    let (source, mut copy) = (World::new(game), World::new(game));
    time(count, || black_box(&mut copy).restore(&source))
}

/// So many chips beside a frozen world, which takes no time itself.
fn crowd(count: usize, chip: impl Fn() -> Part) -> Game {
    game().with_chip((0..count).fold(Forever.freezing(), |all, _| all.with(chip())))
}

/// As [`crowd`], for chips that are made in play.
fn made_crowd(count: usize) -> Game {
    let start = Run::new(move |cx| (0..count).for_each(|_| _ = cx.make("wait", ())));
    game().with_chip(Forever.freezing().with(start).makes("wait", |()| Wait::ticks(u32::MAX)))
}

fn making_time() -> f64 {
    let maker = Until::new(|cx| {
        (0..BURST).for_each(|_| _ = cx.make("step", ()));
        false
    });
    tick_time(&game().with_chip(maker.freezing().makes("step", |()| Wait::ticks(0))), BURST)
}

fn message_time(listeners: usize, message: impl Fn() -> Message + Send + Sync + 'static) -> f64 {
    let sender = Until::new(move |cx| {
        (0..BURST).for_each(|_| cx.dispatch_local(message()));
        false
    });
    let game = crowd(listeners - 1, || Listener.into()).with_chip(Listener.named("ear"));
    tick_time(&game.with_chip(sender), BURST * listeners)
}

fn main() -> ExitCode {
    let waits = |count| crowd(count, || Wait::ticks(u32::MAX).into());
    let flowing = game().with_flow(Flow::default());
    let rows = [
        ("an idle chip's tick, among 100", tick_time(&waits(100), 100), Some(IDLE_CHIP)),
        (
            "an idle chip's tick, among 100,000",
            tick_time(&waits(100_000), 100_000),
            Some(IDLE_CHIP),
        ),
        ("  among 10,000 that were made", tick_time(&made_crowd(10_000), 10_000), Some(IDLE_CHIP)),
        ("making a chip and ending it", making_time(), None),
        ("a message to one chip", message_time(1, || Message::new("hi").to("ear")), Some(DELIVERY)),
        (
            "a typed message to one chip",
            message_time(1, || Hit(300, true).to("ear")),
            Some(DELIVERY),
        ),
        ("a delivery of a message to all 100", message_time(100, || "hi".into()), Some(DELIVERY)),
        ("restoring a chip, among 1,000", restore_time(&waits(1000), 1000), None),
        ("a small world's tick, with no chips", tick_time(&game(), 1), None),
        ("  with the stock flow", tick_time(&flowing, 1), None),
        ("restoring it, with no chips", restore_time(&game(), 1), None),
        ("  with the stock flow", restore_time(&flowing, 1), None),
    ];
    let mut status = ExitCode::SUCCESS;
    for (what, nanoseconds, target) in rows {
        println!("{what:40}{nanoseconds:8.1} ns");
        if let Some(target) = target.filter(|&target| nanoseconds >= target) {
            println!("  missed the target of {target} ns");
            status = ExitCode::FAILURE;
        }
    }
    status
}
