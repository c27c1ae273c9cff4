//! Names that only play can confirm. If one is misspelt, a claim that forbids something would pass.

use std::collections::BTreeSet;

use gamma_engine::{EventKind, Name, World, did_you_mean, same_name};
use gamma_levels::Place;

use super::mismatch::Mismatch;

/// The names in a scenario that nothing in the game's files has, and what a run has shown of them.
#[derive(Clone, Default)]
pub(super) struct UnconfirmedNames {
    /// Numbers of entities that must be spawned, and have not been yet.
    pub(super) entities: Vec<(Name, Place)>,
    /// Events of the game's own.
    pub(super) events: Vec<(Name, Place)>,
    /// Values that the game does not declare, and that its code has not set yet.
    pub(super) values: Vec<(Name, Place)>,
    happened: BTreeSet<&'static str>,
}

impl UnconfirmedNames {
    pub(super) fn observe(&mut self, world: &World) {
        self.entities.retain(|(id, _)| world.find(id).is_none());
        self.values.retain(|(name, _)| world.value(name).is_none());
        let own = world.events().iter().filter(|it| matches!(it.kind, EventKind::Custom(_)));
        self.happened.extend(own.map(|event| event.kind.name()));
    }

    /// The names that the whole run has shown to be wrong.
    pub(super) fn mismatches(&self, tick: u64) -> impl Iterator<Item = Mismatch> {
        let of_entities = self.entities.iter().map(move |(id, place)| {
            Mismatch::new(tick, place, format!("there is no `{id}` at any tick of this run"))
        });
        let of_values = self.values.iter().map(move |(name, place)| {
            let message = format!("there is no value `{name}` at any tick of this run");
            Mismatch::new(tick, place, message).help("give it a starting value in `[values]`")
        });
        let unseen = self
            .events
            .iter()
            .filter(|it| !self.happened.iter().any(|name| same_name(name, &it.0)));
        of_entities.chain(of_values).chain(unseen.filter_map(move |(name, place)| {
            let like = did_you_mean(name, self.happened.iter().copied())?;
            let message = format!("the event `{like}` happened; is `{name}` a slip for it?");
            let help = "if both are real, list them in a block's `EVENTS`";
            Some(Mismatch::new(tick, place, message).help(help))
        }))
    }
}
