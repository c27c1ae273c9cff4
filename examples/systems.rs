//! A game as a tree of systems that talk through typed messages, and a painter with a binder.
//!
//! Three coins in quick succession earn a few seconds of low gravity.
//!
//!     cargo run --example systems
//!     cargo run --example systems -- run --random 1 --sync-test

use gamma::chips::*;
use gamma::engine::Problems;
use gamma::prelude::*;
use gamma::scene::{Color, Drawing, Feedback, Painter};
use serde::{Deserialize, Serialize};

fn main() -> ExitCode {
    gamma::main(App::from(game()).painter(Glitter::default))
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

/// Presentation, which lives outside the world. Its binder has two drivers.
#[derive(Default)]
struct Glitter {
    binder: Binder<Entity, (Driven<Vector>, Driven<u32>)>,
    drivers: (Pops, Hangtime),
}

/// Remembers where each coin is, and leaves a rising "+1" there when it goes.
#[derive(Default)]
struct Pops(Vec<(Vector, u32)>);

impl Driver<EntityRef<'_>> for Pops {
    type Key = Entity;
    type Component = Vector;

    fn key(&self, coin: &EntityRef) -> Entity {
        coin.handle()
    }

    fn filter(&self, entity: &EntityRef) -> bool {
        entity.is_alive() && entity.has_tag("collectable")
    }

    fn enter(&mut self, coin: &EntityRef) -> Option<Vector> {
        Some(coin.bounds().center())
    }

    fn exit(&mut self, _: &Entity, place: Vector) {
        self.0.push((place, 0));
    }
}

/// Counts the ticks that each character has been in the air.
#[derive(Default)]
struct Hangtime;

impl Driver<EntityRef<'_>> for Hangtime {
    type Key = Entity;
    type Component = u32;

    fn key(&self, character: &EntityRef) -> Entity {
        character.handle()
    }

    fn filter(&self, entity: &EntityRef) -> bool {
        entity.has_tag("character") && !entity.is_grounded()
    }

    fn enter(&mut self, _: &EntityRef) -> Option<u32> {
        Some(0)
    }

    fn update(&mut self, _: &EntityRef, ticks: &mut u32) {
        *ticks += 1;
    }
}

impl Painter for Glitter {
    fn observe(&mut self, world: &World, _: &mut Feedback) {
        self.binder.update(|| world.entities(), &mut self.drivers);
        self.drivers.0.0.iter_mut().for_each(|(_, age)| *age += 1);
        self.drivers.0.0.retain(|(_, age)| *age < 40);
    }

    fn draw(&self, _: &World, drawing: &mut Drawing) {
        for &(place, age) in &self.drivers.0.0 {
            drawing.text("+1", place + Vector::new(0, 1.0 + f64::from(age) / 30.0));
        }
        for (&character, (_, in_air)) in self.binder.iter() {
            if in_air.get().is_some_and(|&ticks| ticks > 60) {
                drawing.tint(character, Color::rgb(255, 220, 120));
            }
        }
    }
}
