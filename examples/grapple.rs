//! A grappling hook: an ability that is picked up and saved, aimed with a stick or the mouse, and
//! drawn by the game's own code.
//!
//! Take the hook. Then aim with the mouse, the right stick or the arrows, and hold C or the left
//! button to swing.
//!
//!     cargo run --example grapple

use gamma::levels::Bundle;
use gamma::prelude::*;
use gamma::scene::{Color, Drawing};
use serde::{Deserialize, Serialize};

/// Hangs the character from whatever it aims at, for as long as `fire` is held.
struct Grapple {
    reach: Fixed,
    reel_speed: Fixed,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Rope {
    anchor: Vector,
    length: Fixed,
}

impl Grapple {
    /// Where a rope that was thrown along `aim` would catch.
    fn target(&self, world: &World, from: Vector, aim: Vector) -> Option<Vector> {
        Some(world.cast_ray(from, from + aim * self.reach, world.layers(["default"]))?.position)
    }
}

impl Block for Grapple {
    const NAME: &str = "grapple";
    const EVENTS: &[&str] = &["hooked"];
    type State = Option<Rope>;

    fn read(fields: &mut Fields) -> Self {
        Self {
            reach: fields.amount("rope_length", 12, "How far the hook flies, in units."),
            reel_speed: fields.amount("reel_speed", 5, "Units/s at which the rope shortens."),
        }
    }

    fn update(&self, rope: &mut Option<Rope>, me: &mut EntityMut) {
        let centre = me.bounds().center();
        if me.pressed().has(Input::FIRE)
            && let Some(anchor) = self.target(me.world_ref(), centre, me.aim())
        {
            *rope = Some(Rope { anchor, length: (anchor - centre).length() });
            me.emit("hooked", None);
        }
        rope.take_if(|_| !me.held().has(Input::FIRE));
        let Some(Rope { anchor, length }) = rope else { return };
        *length = length.approach(2.into(), self.reel_speed.per_tick());
        let (inwards, stretch) = (*anchor - centre, (*anchor - centre).length() - *length);
        if stretch > 0 {
            // A taut rope sets the speed along itself, and leaves the speed across it alone.
            let (along, velocity) = (inwards.with_length(1), me.velocity());
            let pull = stretch.per_second().min(self.reel_speed) - velocity.dot(along);
            me.launch(velocity + along * pull.max(0.into()));
        }
        me.suspend_steering(6);
    }

    fn revived(&self, rope: &mut Option<Rope>, _: &mut EntityMut) {
        *rope = None;
    }
}

/// A pickup that gives the ability. What is applied to a character lasts, so saves keep it.
struct Hook;

impl Block for Hook {
    const NAME: &str = "hook";
    type State = ();

    fn fill(spec: Spec) -> Spec {
        spec.collectable()
    }

    fn read(_: &mut Fields) -> Self {
        Self
    }

    fn collided(&self, (): &mut (), me: &mut EntityMut, contact: &Contact) {
        if let Some(mut other) = me.other_mut(contact.other).filter(|it| it.has_tag("character")) {
            other.apply(Grapple::NAME).expect("the game knows this block");
        }
    }
}

/// Draws the rope or, with none, a mark where it would catch.
fn draw(world: &World, drawing: &mut Drawing) {
    for hero in world.characters().filter(EntityRef::is_alive) {
        let Some(grapple) = hero.block::<Grapple>() else { continue };
        let hand = drawing.bounds(hero).center();
        let mark = |at| Aabb::at(at, Vector::ZERO).grown(0.15);
        if let Some(Some(Rope { anchor, .. })) = hero.state::<Grapple>() {
            drawing.line(hand, *anchor).color(Color::rgb(130, 85, 45)).z(0);
            drawing.rect(mark(*anchor)).color(Color::rgb(220, 220, 230)).rotation(45);
        } else if let Some(target) = grapple.target(world, hand, hero.aim()) {
            drawing.line(hand, target).color(Color([255, 255, 255, 110])).size(0.04);
            drawing.rect(mark(target)).color(Color::rgb(255, 90, 90)).rotation(45);
        }
    }
}

const LEVEL: &str = r##"
name = "Chasm"
analog = ["right_stick", "pointer"]
keys.fire = ["C", "MouseLeft", "PadR2"]
effects.collected.message.text = "Aim, and hold {key.fire} to swing"
effects.hooked.shake = { strength = 0.06, seconds = 0.15 }

[tiles]
legend = { "#" = "platform", "@" = "spawn", "H" = "hook", "^" = "death_platform", "D" = "door" }
rows = """
##################################
#................................#
#................................#
#................................#
#................................#
#................................#
#................................#
#.@..H..........................D#
##########............############
##########............############
##########^^^^^^^^^^^^############
##################################
"""
"##;

pub(crate) fn game() -> App {
    let files = Bundle::default().with("level.toml", LEVEL.as_bytes());
    App::built_in(files).id("gamma-grapple").block::<Grapple>().block::<Hook>().draw(draw)
}

fn main() -> ExitCode {
    gamma::main(game())
}
