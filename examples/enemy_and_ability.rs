//! A new enemy and a new ability, with an action, events and a HUD value of their own.
//!
//! B blinks through a wall, and the bat swoops at whoever it sees.
//!
//!     cargo run --example enemy_and_ability
//!     cargo run --example enemy_and_ability -- solve

use gamma::levels::Bundle;
use gamma::prelude::*;
use serde::{Deserialize, Serialize};

/// Hangs still until it sees the character, and then flies to where it last saw it.
struct Bat {
    sight: Fixed,
    speed: Fixed,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Hunt {
    last_seen: Option<Vector>,
}

impl Bat {
    fn spot(&self, me: &EntityMut) -> Option<Vector> {
        let (world, eye) = (me.world_ref(), me.bounds().center());
        let prey = world.character();
        let there = prey.bounds().center();
        let is_in_view = prey.is_alive()
            && (there - eye).length() <= self.sight
            && world
                .cast_ray(eye, there, Layers::ALL)
                .is_none_or(|hit| hit.entity == prey.handle());
        is_in_view.then_some(there)
    }
}

impl Block for Bat {
    const NAME: &str = "bat";
    const EVENTS: &[&str] = &["spotted"];
    type State = Hunt;

    /// With no `heading` it does not walk, so its velocity is this block's to set.
    fn fill(spec: Spec) -> Spec {
        spec.or("gravity", 0).or("height", 0.75).enemy().tagged(["deathtouch", "weakhead"])
    }

    fn read(fields: &mut Fields) -> Self {
        Self {
            sight: fields.amount("sight", 6, "How far it sees, in units."),
            speed: fields.amount("swoop_speed", 4, "Units/s at which it flies."),
        }
    }

    fn update(&self, hunt: &mut Hunt, me: &mut EntityMut) {
        if let Some(prey) = self.spot(me)
            && hunt.last_seen.replace(prey).is_none()
        {
            me.emit("spotted", None);
        }
        let way = hunt.last_seen.map_or(Vector::ZERO, |there| there - me.bounds().center());
        hunt.last_seen.take_if(|_| way.length() < 0.5);
        me.set_velocity(way.with_length(self.speed));
        me.set_tag("hunting", hunt.last_seen.is_some());
    }
}

/// Puts the character a little way ahead, whatever is between.
struct Blink {
    distance: Fixed,
    recharge: u32,
}

impl Block for Blink {
    const NAME: &str = "blink";
    const EVENTS: &[&str] = &["blinked"];
    /// The ticks until it may blink again.
    type State = u32;

    fn read(fields: &mut Fields) -> Self {
        Self {
            distance: fields.amount("blink_distance", 3, "How far it blinks, in units."),
            recharge: fields.ticks("blink_recharge", 1, "Seconds between blinks."),
        }
    }

    fn update(&self, wait: &mut u32, me: &mut EntityMut) {
        *wait = wait.saturating_sub(1);
        let goal = me.bounds().moved((me.facing().times(self.distance), 0));
        let fits = me.solids_in(goal).is_none() && me.world_ref().level_bounds().contains(&goal);
        if *wait == 0 && fits && me.pressed().has(me.action("blink")) {
            *wait = self.recharge;
            me.set_position(goal.position());
            me.emit("blinked", None);
        }
        me.world().set_value("blink", if *wait == 0 { "ready" } else { "..." });
    }
}

const LEVEL: &str = r##"
name = "Belfry"
actions = ["blink"]
keys.blink = "B"
character.type = "blink"
camera.height = 10
hud.top_left = [{ label = "Blink (B)", value = "blink" }]
effects.blinked.particles = { color = "#80ffff" }
effects.spotted.message.text = "It has seen you"
ambient = "#a0a0c0"
light.eyes = { attached = "hunting", color = "#ff4040", radius = 3 }

[tiles]
legend = { "#" = "platform", "@" = "spawn", "B" = "bat", "D" = "door" }
rows = """
######################
#....#.....B....#....#
#....#..........#....#
#....#..........#....#
#@...#..........#...D#
######################
"""
"##;

pub(crate) fn game() -> App {
    let files = Bundle::default().with("level.toml", LEVEL.as_bytes());
    App::built_in(files).block::<Bat>().block::<Blink>()
}

fn main() -> ExitCode {
    gamma::main(game())
}
