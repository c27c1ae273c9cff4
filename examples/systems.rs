//! A game as a tree of systems that talk through typed messages, and a binder that follows its coins.
//!
//! Three coins in quick succession earn a few seconds of low gravity.
//!
//!     cargo run --example systems
//!     cargo run --example systems -- run --random 1 --sync-test
//!     cargo run --example systems -- rewind

use std::io::Write;

use gamma::chips::*;
use gamma::engine::Problems;
use gamma::prelude::*;
use serde::{Deserialize, Serialize};

fn main() -> ExitCode {
    match game() {
        Ok(game) if std::env::args().nth(1).as_deref() == Some("rewind") => rewind(&game),
        game => gamma::main(game),
    }
}

pub(crate) fn game() -> Result<Game, Problems> {
    Ok(Game::new([level()])?.with_chip(systems()))
}

fn level() -> Level {
    let mut level = Level::new("Streak");
    level.spawn("main", (2, 1));
    level.add(Spec::at(0, 0).size(30, 1).platform());
    level.add(Spec::at(0, 1).size(1, 12).platform());
    for (left, bottom) in [(3.5, 1.25), (4.5, 1.25), (5.5, 1.25), (12.0, 7.0), (15.0, 8.0)] {
        level.add(Spec::at(left, bottom).size(0.5, 0.5).score_collectable());
    }
    level.add(Spec::at(28, 1).size(1, 2).door());
    level
}

fn systems() -> Part {
    let announcer = On::new(Streak::KIND, |cx, message| {
        let Some(Streak { coins }) = cx.read(message) else { return };
        cx.world.show_caption(&format!("{coins} in a row!"), 1);
        if coins >= 3 && !cx.is_running("moon") {
            cx.add("moon", ());
        }
    });
    Forever
        .with(Counter { patience: 45 }.named("counter"))
        .with(announcer.named("announcer"))
        .with(Wait::seconds(4).with(LowGravity).named("moon").spare())
}

#[derive(Serialize, Deserialize)]
struct Streak {
    coins: u32,
}

impl Typed for Streak {
    const KIND: &str = "streak";
}

/// Counts the coins that come within so many ticks of each other.
struct Counter {
    patience: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Count {
    coins: u32,
    ticks_left: u32,
}

impl Chip for Counter {
    type State = Count;

    fn tick(&self, count: &mut Count, _: &mut Context) {
        count.ticks_left = count.ticks_left.saturating_sub(1);
        if count.ticks_left == 0 {
            count.coins = 0;
        }
    }

    fn receive(&self, count: &mut Count, cx: &mut Context, message: &Message) {
        if message.is("collected") {
            *count = Count { coins: count.coins + 1, ticks_left: self.patience };
            cx.dispatch_local(Streak { coins: count.coins });
        }
    }
}

struct LowGravity;

impl Chip for LowGravity {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context) {
        cx.world.character_mut().scale_gravity(0.4);
    }
}

/// Presentation, which lives outside the world. A real one would make and drop sprites or sounds.
struct Sparkles(Vec<String>);

impl Driver<EntityRef<'_>> for Sparkles {
    type Key = Entity;
    type Component = Name;

    fn key(&self, coin: &EntityRef) -> Entity {
        coin.handle()
    }

    fn filter(&self, entity: &EntityRef) -> bool {
        entity.is_alive() && entity.has_tag("collectable")
    }

    fn enter(&mut self, coin: &EntityRef) -> Option<Name> {
        self.0.push(format!("+{}", coin.id()));
        Some(coin.id())
    }

    fn exit(&mut self, _: &Entity, id: Name) {
        self.0.push(format!("-{id}"));
    }
}

/// Shows the binder catching up with a second of play, and then with a rewind.
fn rewind(game: &Game) -> ExitCode {
    let (start, mut later) = (World::new(game), World::new(game));
    (0..60).for_each(|_| later.step(&[Input::RIGHT]));
    let mut binder = Binder::new();
    for world in [&start, &later, &start] {
        let mut sparkles = Sparkles(Vec::new());
        binder.update(|| world.entities(), &mut sparkles);
        let _ = writeln!(std::io::stdout(), "tick {}: {}", world.tick(), sparkles.0.join(" "));
    }
    ExitCode::SUCCESS
}
