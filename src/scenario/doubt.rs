//! Names that may be slips. A claim that something never happens would hold for any of them.

use gamma_engine::{EventKind, Name, World, did_you_mean, same_name};
use gamma_levels::Place;

use super::miss::Miss;

/// A name that nothing in the game's files bears out.
pub(super) enum Doubt {
    /// The number of something that must be spawned.
    Entity(Name, Place),
    /// An event of the game's own.
    Event(Name, Place),
}

/// Follows the doubts of one run.
pub(super) struct Doubter<'a> {
    open: Vec<&'a Doubt>,
    /// The names of the events that have happened.
    events: Vec<&'static str>,
}

impl<'a> Doubter<'a> {
    pub(super) fn new(doubts: &'a [Doubt]) -> Self {
        Self { open: doubts.iter().collect(), events: Vec::new() }
    }

    pub(super) fn see(&mut self, world: &World) {
        self.open
            .retain(|doubt| !matches!(doubt, Doubt::Entity(id, _) if world.find(id).is_some()));
        for event in world.events().iter().filter(|_| !self.open.is_empty()) {
            if matches!(event.kind, EventKind::Custom(name) if !self.events.contains(&name)) {
                self.events.push(event.kind.name());
            }
        }
    }

    /// The doubts that the run has borne out.
    pub(super) fn misses(&self, tick: u64) -> impl Iterator<Item = Miss> {
        self.open.iter().filter_map(move |doubt| match doubt {
            Doubt::Entity(id, place) => {
                Some(Miss::new(tick, place, format!("there is no `{id}` at any tick of this run")))
            }
            Doubt::Event(name, _) if self.events.iter().any(|it| same_name(it, name)) => None,
            Doubt::Event(name, place) => {
                let like = did_you_mean(name, self.events.iter().copied())?;
                let message = format!("the event `{like}` happened; is `{name}` a slip for it?");
                Some(
                    Miss::new(tick, place, message)
                        .help("if both are real, list them in a block's `EVENTS`"),
                )
            }
        })
    }
}
