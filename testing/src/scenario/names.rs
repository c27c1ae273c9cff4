//! Names that only play can confirm. If one is misspelt, a claim that forbids something would pass.

use gamma_engine::{EventKind, Name, World, did_you_mean, same_name};
use gamma_levels::Place;

use super::mismatch::Mismatch;

/// A name that nothing in the game's files has.
pub(super) enum UnconfirmedName {
    /// The number of something that must be spawned.
    Entity(Name, Place),
    /// An event of the game's own.
    Event(Name, Place),
}

/// Watches one run for such names.
pub(super) struct NameChecker<'a> {
    open: Vec<&'a UnconfirmedName>,
    /// The names of the events that have happened.
    events: Vec<&'static str>,
}

impl<'a> NameChecker<'a> {
    pub(super) fn new(unconfirmed: &'a [UnconfirmedName]) -> Self {
        Self { open: unconfirmed.iter().collect(), events: Vec::new() }
    }

    pub(super) fn observe(&mut self, world: &World) {
        self.open
            .retain(|unconfirmed| !matches!(unconfirmed, UnconfirmedName::Entity(id, _) if world.find(id).is_some()));
        for event in world.events().iter().filter(|_| !self.open.is_empty()) {
            if matches!(event.kind, EventKind::Custom(name) if !self.events.contains(&name)) {
                self.events.push(event.kind.name());
            }
        }
    }

    /// The names that the run has shown to be wrong.
    pub(super) fn mismatches(&self, tick: u64) -> impl Iterator<Item = Mismatch> {
        self.open.iter().filter_map(move |unconfirmed| match unconfirmed {
            UnconfirmedName::Entity(id, place) => Some(Mismatch::new(
                tick,
                place,
                format!("there is no `{id}` at any tick of this run"),
            )),
            UnconfirmedName::Event(name, _) if self.events.iter().any(|it| same_name(it, name)) => {
                None
            }
            UnconfirmedName::Event(name, place) => {
                let like = did_you_mean(name, self.events.iter().copied())?;
                let message = format!("the event `{like}` happened; is `{name}` a slip for it?");
                Some(
                    Mismatch::new(tick, place, message)
                        .help("if both are real, list them in a block's `EVENTS`"),
                )
            }
        })
    }
}
