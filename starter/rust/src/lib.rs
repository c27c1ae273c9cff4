//! What this game adds to Gamma. After changing a block's fields, tell your editor of them with
//! `cargo run -- schema -o gamma.schema.json`.

use gamma::prelude::*;

/// The game in the current folder, with its own blocks.
pub fn app() -> App {
    App::new().block::<Updraft>()
}

/// A block: behaviour that level files can name as a `type`. Its fields never change during play.
struct Updraft {
    lift: Fixed,
}

impl Block for Updraft {
    const NAME: &str = "updraft";
    const DOC: &str = "A column of wind that carries up whatever is in it.";

    /// What changes during play goes here, a counter for instance, so that rewinding and the
    /// solver know of it.
    type State = ();

    /// Gives defaults, and names the blocks that this one builds on.
    fn fill(spec: Spec) -> Spec {
        spec.or("solid", false).or("color", "#c0e8ff60").rectangle()
    }

    fn read(fields: &mut Fields) -> Self {
        Self { lift: fields.amount("lift", 12, "How fast things rise in it, in units a second.") }
    }

    /// Runs on every tick, for each thing that it touches.
    fn collided(&self, _: &mut (), me: &mut EntityMut, contact: &Contact) {
        if let Some(mut other) = me.other_mut(contact.other).filter(|other| other.is_body()) {
            other.launch((other.velocity().x, self.lift));
        }
    }
}
