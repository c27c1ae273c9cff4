//! A cutscene and a race against the clock: a sequence, tweens, a race and a state machine.
//!
//! Pick up the key, and the gate rises for four seconds. Fire skips a step of the cutscene.
//!
//!     cargo run --example cutscene
//!     cargo run --example cutscene -- run --random 1 --sync-test

use gamma::chips::*;
use gamma::prelude::*;

const GATE_DOWN: (i32, i32) = (14, 1);
const GATE_UP: (i32, i32) = (14, 4);

fn main() -> ExitCode {
    gamma::main(game())
}

pub(crate) fn game() -> App {
    let flow = Flow { title: Some("The gate".into()), ending: Some("Just in time".into()) };
    App::from(level()).flow(flow).chip(story())
}

fn level() -> Level {
    let mut level = Level::new("The gate");
    level.spawn("main", (3, 1));
    level.add(Spec::at(0, 0).size(22, 1).platform());
    level.add(Spec::at(0, 1).size(1, 8).platform());
    level.add(Spec::at(5, 1.25).size(0.5, 0.5).id("key").collectable());
    level.add(Spec::at(GATE_DOWN.0, GATE_DOWN.1).size(1, 5).id("gate").color("#b5651d").platform());
    level.add(Spec::at(20, 1).size(1, 2).door());
    level
}

/// Each state is a child, and the signal with which it ends chooses the next.
fn story() -> Part {
    StateMachine::new("locked")
        .on("locked", "collected", "opening")
        .on("opening", "done", "open")
        .on("open", "through", "end")
        .on("open", "late", "closing")
        .on("closing", "done", "locked")
        .with(WaitFor::new("collected").named("locked"))
        .with(opening().named("opening"))
        .with(race_for_the_gate().named("open"))
        .with(closing().named("closing"))
}

/// One step after another, while the world stands still.
fn opening() -> Part {
    Sequence::new()
        .skippable(Input::FIRE)
        .with(say("Something rumbles..."))
        .with(Wait::seconds(1))
        .with(Tween::position("gate", GATE_UP).seconds(1.5).ease(Ease::InOut(Curve::Sine)))
        .with(say("Run!"))
        .freezing()
}

/// Whichever ends first stops the other.
fn race_for_the_gate() -> Part {
    let is_through = |cx: &mut Context| cx.world.character().bounds().left > GATE_DOWN.0 + 1;
    let countdown = Tween::number(4, 0, |cx, left| {
        cx.world.show_caption(&format!("Run! {:.1}", left.to_f64()), 0.1);
    });
    Race.with(Until::new(is_through).signal("through")).with(countdown.seconds(4).signal("late"))
}

fn closing() -> Part {
    let put_key_back = Run::new(|cx| cx.world.each_named("key", |key| key.revive()));
    Sequence::new()
        .with(say("Too slow"))
        .with(Tween::position("gate", GATE_DOWN).ease(Ease::Out(Curve::Bounce)))
        .with(put_key_back)
}

fn say(line: &'static str) -> Run {
    Run::new(move |cx| cx.world.show_caption(line, 2.5))
}
