//! A block of your own, with fields, state and a `collided` handler, named in a level file.
//!
//!     cargo run --example custom_block
//!     cargo run --example custom_block -- run --random 1 --sync-test

use gamma::levels::Bundle;
use gamma::prelude::*;

/// Throws whatever lands on it, a little higher each time.
struct Trampoline {
    gain: Fixed,
    most_bounces: u32,
}

impl Block for Trampoline {
    const NAME: &str = "trampoline";
    /// The bounces so far. The world keeps this, so snapshots, rewinding and the solver all know it.
    type State = u32;

    fn fill(spec: Spec) -> Spec {
        spec.or("color", "#e060c0").platform()
    }

    fn read(fields: &mut Fields) -> Self {
        Self {
            gain: fields.amount("gain", 1.5, "The height that each bounce adds, in units."),
            most_bounces: fields.count("most_bounces", 3, "How many bounces add to the height."),
        }
    }

    fn collided(&self, bounces: &mut u32, me: &mut EntityMut, contact: &Contact) {
        if contact.side == Side::Top
            && let Some(mut jumper) = me.other_mut(contact.other)
        {
            *bounces = (*bounces + 1).min(self.most_bounces);
            let speed = jump_speed(self.gain * f64::from(*bounces), jumper.gravity());
            jumper.launch((jumper.velocity().x, speed));
        }
    }
}

const LEVEL: &str = r##"
name = "Trampoline"
spawn.main = [2, 1]
entities = [{ type = "trampoline", gain = 2, most_bounces = 4, left = 5, right = 9, top = 1, height = 1 }]

[tiles]
legend = { "#" = "platform", "D" = "door" }
rows = """
#............D.#
#........#######
#........#######
#........#######
#........#######
#........#######
#........#######
#####....#######
"""
"##;

pub(crate) fn game() -> App {
    App::built_in(Bundle::default().with("level.toml", LEVEL.as_bytes())).block::<Trampoline>()
}

fn main() -> ExitCode {
    gamma::main(game())
}
