//! Chips, messages and binders, as a game would use them.

mod binders;
mod changes;
mod composites;
mod data;
mod dialogue;
mod flow;
mod frameworks;
mod lasting;
mod lifecycle;
mod making;
mod messages;
mod rules;
mod snapshots;
mod ties;
mod tweens;

use std::sync::{Arc, Mutex};

use gamma_engine::chips::*;
use gamma_engine::prelude::*;

/// A floor with a coin on it, lava to the left of the character and the way out to the right.
fn level() -> Level {
    let mut level = Level::new("Yard");
    level.spawn("main", (1, 1));
    level.add(Spec::at(-10, 0).size(30, 1).platform());
    level.add(Spec::at(-3, 1).size(1, 1).death_platform());
    level.add(Spec::at(4, 1).size(0.5, 0.5).id("coin").score_collectable());
    level.add(Spec::at(9, 1).size(1, 2).door());
    level
}

fn game() -> Game {
    Game::new([level()]).unwrap()
}

fn world(chip: impl Into<Part>) -> World {
    World::new(&game().with_chip(chip))
}

fn hold(world: &mut World, ticks: u32, input: Input) {
    (0..ticks).for_each(|_| world.step(&[input]));
}

fn idle(world: &mut World, ticks: u32) {
    hold(world, ticks, Input::NONE);
}

fn post(world: &mut World, message: impl Into<Message>) {
    world.step_with_mail(&[], &[message.into()]);
}

fn errors(world: &mut World) -> Vec<String> {
    world.take_chip_errors().iter().map(ChipError::to_string).collect()
}

/// Two levels, `near` and `far`, each with a crate and a prefab.
fn two_levels() -> Game {
    let level = |name| {
        let mut level = Level::new(name);
        level.add(Spec::at(-20, -1).size(40, 1).platform());
        level.add(Spec::at(5, 0).size(1, 1).id("crate").moveable());
        level.prefab("imp", Spec::new().size(1, 1).moveable());
        level
    };
    Game::new(["near", "far"].map(level)).unwrap()
}

/// What chips did, in order.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<String>>>);

impl Log {
    fn push(&self, line: String) {
        self.0.lock().unwrap().push(line);
    }

    /// Everything since the last call.
    fn take(&self) -> String {
        std::mem::take(&mut *self.0.lock().unwrap()).join(", ")
    }

    /// A chip that notes every hook, but not the world's events. It obeys the messages `end` and `halt`.
    fn spy(&self, name: &'static str) -> Part {
        Spy { name, log: self.clone() }.named(name)
    }

    /// An instant step that notes the tick and its signal, and passes the signal on.
    fn mark(&self, name: &'static str) -> Part {
        let log = self.clone();
        let note = move |cx: &mut Context, signal: &Signal| {
            log.push(format!("{name}@{} {}{}", cx.world.tick(), signal.name, signal.data));
            signal.clone()
        };
        Run::given(note).named(name)
    }
}

struct Spy {
    name: &'static str,
    log: Log,
}

impl Spy {
    fn note(&self, what: impl std::fmt::Display) {
        self.log.push(format!("{} {what}", self.name));
    }
}

impl Chip for Spy {
    type State = ();

    fn activate(&self, (): &mut (), _: &mut Context, _: &Signal) {
        self.note("on");
    }

    fn tick(&self, (): &mut (), _: &mut Context) {
        self.note("tick");
    }

    fn receive(&self, (): &mut (), cx: &mut Context, message: &Message) {
        if cx.event().is_none() {
            self.note(format_args!("got {}", message.kind));
        }
        match message.kind.as_str() {
            "end" => cx.terminate(()),
            "halt" if message.data.as_text() == Some(self.name) => cx.stop_message(),
            _ => {}
        }
    }

    fn pause(&self, (): &mut (), _: &mut Context) {
        self.note("pause");
    }

    fn resume(&self, (): &mut (), _: &mut Context) {
        self.note("resume");
    }

    fn terminate(&self, (): &mut (), _: &mut Context, signal: &Signal) {
        self.note(format_args!("off {}", signal.name));
    }
}

/// Adds, removes, pauses or resumes the chip that a message of that kind names.
fn console() -> Part {
    let command = |kind, act: fn(&mut Context, &str)| {
        On::new(kind, move |cx, message| act(cx, message.data.as_text().unwrap())).named("console")
    };
    Forever
        .with(Forever.with(command("add", |cx, name| cx.add(name, ()))))
        .with(Forever.with(command("remove", |cx, name| cx.remove(name))))
        .with(Forever.with(command("pause", |cx, name| cx.pause(name))))
        .with(Forever.with(command("resume", |cx, name| cx.resume(name))))
}

fn command(world: &mut World, kind: &'static str, name: &str) {
    post(world, Message::new(kind).carrying(name).to("console"));
}
