//! Chips that are made during play, each tied to an entity, with bars drawn from their states.
//!
//! Fire calls a wisp, for as long as there is mana, and down dismisses the oldest. Wisps sting
//! whatever enemy is near, which wears them out. They and the mana are saved.
//!
//!     cargo run --example summoner
//!     cargo run --example summoner -- run --random 1 --sync-test

use gamma::chips::*;
use gamma::prelude::*;
use gamma::scene::{Color, Drawing};
use serde::{Deserialize, Serialize};

/// Mana comes back at one a tick.
const FULL_MANA: u32 = 480;
const PRICE: u32 = 120;

fn main() -> ExitCode {
    gamma::main(game())
}

pub(crate) fn game() -> App {
    let summoner = Summoner.lasting().makes("wisp", |wisp: Wisp| wisp.lasting());
    App::from(level()).chip(summoner).draw(draw)
}

fn level() -> Level {
    let mut level = Level::new("The hall");
    level.spawn("main", (3, 1));
    level.add(Spec::at(0, 0).size(34, 1).platform()).add(Spec::at(0, 1).size(1, 9).platform());
    let ogre = Spec::at(26, 1).size(2, 6).id("ogre").enemy().tagged(["deathtouch"]);
    level.add(ogre.set("health", 8).set("invulnerability", 0.1));
    level.add(Spec::at(32, 1).size(1, 2).door());
    let wisp = Spec::new().size(0.4, 0.4).color("#ff8c1a").set("solid", false);
    level.prefab("wisp", wisp.set("gravity", 0).moveable().tagged(["wisp"]));
    level
}

struct Summoner;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Magic {
    spent: u32,
    called: u32,
}

impl Chip for Summoner {
    type State = Magic;

    fn tick(&self, magic: &mut Magic, cx: &mut Context) {
        magic.spent = magic.spent.saturating_sub(1);
        if cx.is_pressed(Input::FIRE)
            && magic.spent + PRICE <= FULL_MANA
            && let Ok(body) = cx.world.spawn("wisp", cx.world.character().bounds().center())
        {
            let perch = Vector::from_angle(20 + (magic.called % 5) as i32 * 35).with_length(1.6);
            let wisp = cx.make("wisp", &Wisp { perch, stings: 3 + magic.called % 3 });
            cx.tie(wisp, body);
            *magic = Magic { spent: magic.spent + PRICE, called: magic.called + 1 };
        }
        let oldest = cx.child_states::<Wisp>().next().map(|(wisp, _)| wisp);
        if let Some(wisp) = oldest.filter(|_| cx.is_pressed(Input::DOWN)) {
            cx.remove(wisp);
        }
    }
}

/// A wisp's settings: where it hovers beside the character, and how many times it can sting.
#[derive(Serialize, Deserialize)]
struct Wisp {
    perch: Vector,
    stings: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Wear {
    stung: u32,
    /// The ticks until it may sting again.
    rest: u32,
}

impl Chip for Wisp {
    type State = Wear;

    fn tick(&self, wear: &mut Wear, cx: &mut Context) {
        wear.rest = wear.rest.saturating_sub(1);
        let home = cx.world.character().bounds().center() + self.perch;
        let prey = (cx.world.entities().filter(|it| it.is_alive() && it.has_tag("enemy")))
            .map(|enemy| (enemy.handle(), enemy.bounds().center()))
            .find(|&(_, there)| wear.rest == 0 && (there - home).length() < 8);
        let Some(mut me) = cx.entity().and_then(|body| cx.world.get_mut(body)) else { return };
        let way = prey.map_or(home, |(_, there)| there) - me.bounds().center();
        me.set_velocity(way * 6);
        if let Some((enemy, _)) = prey.filter(|_| way.length() < 2) {
            me.other_mut(enemy).into_iter().for_each(|mut enemy| enemy.hurt(1, None));
            *wear = Wear { stung: wear.stung + 1, rest: 40 + 7 * self.stings };
        }
        if wear.stung == self.stings {
            cx.terminate(());
        }
    }

    /// The tie ends the chip with its body, and this ends the body with its chip.
    fn terminate(&self, _: &mut Wear, cx: &mut Context, _: &Signal) {
        cx.entity().and_then(|body| cx.world.get_mut(body)).into_iter().for_each(|mut it| it.die());
    }
}

fn draw(world: &World, drawing: &mut Drawing) {
    let blue = Color::rgb(80, 170, 255);
    for (id, wisp, wear) in world.chips::<Wisp>() {
        if let Some(body) = world.chip_entity(id).and_then(|body| world.get(body)) {
            drawing.health_bar(body, wisp.stings - wear.stung, wisp.stings).color(blue);
        }
    }
    for enemy in world.entities().filter(|it| it.is_alive() && it.has_tag("enemy")) {
        if let Some((left, full)) = enemy.health().zip(enemy.max_health()) {
            drawing.health_bar(enemy, left, full);
        }
    }
    for magic in world.chip_states::<Summoner>() {
        let area = Aabb::at(Vector::new(30, 666), Vector::new(300, 24));
        drawing.bar(area, FULL_MANA - magic.spent, FULL_MANA).color(blue).on_screen();
    }
}
