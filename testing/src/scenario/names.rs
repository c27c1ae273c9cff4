//! Names that only play can confirm. If one is misspelt, a claim that forbids something would pass.

use std::collections::BTreeSet;

use gamma_engine::chips::Data;
use gamma_engine::rules::ValuePart;
use gamma_engine::{EventKind, Name, World, did_you_mean, same_name};
use gamma_levels::Place;
use serde_json::Value;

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
    /// Parts of typed values that have not been there yet.
    pub(super) parts: Vec<UnseenPart>,
    happened: BTreeSet<&'static str>,
}

#[derive(Clone)]
pub(super) struct UnseenPart {
    pub(super) part: ValuePart,
    pub(super) place: Place,
    /// One of its keys that was missing, and a key much like it that was there instead.
    pub(super) slip: Option<(Name, Name)>,
}

impl UnseenPart {
    /// Gives whether the part is there now. A table may be a map that has yet to get the key, so
    /// only a near miss is taken for a slip.
    fn observe(&mut self, world: &World) -> bool {
        let whole = world.value(self.part.value()).map(Data::to_json).unwrap_or_default();
        let mut value = &*whole;
        for key in self.part.keys() {
            let (inner, like) = match value {
                Value::Object(fields) => (
                    fields.iter().find(|it| same_name(it.0, key)).map(|it| it.1),
                    did_you_mean(key, fields.keys().map(String::as_str)),
                ),
                Value::Array(_) if key == ValuePart::LENGTH => return true,
                Value::Array(items) => (
                    key.parse().ok().and_then(|at: usize| items.get(at)),
                    did_you_mean(key, [ValuePart::LENGTH]),
                ),
                _ => return false,
            };
            let Some(inner) = inner else {
                self.slip = like.map(|like| (key.clone(), like.into())).or(self.slip.take());
                return false;
            };
            self.slip.take_if(|slip| slip.0 == *key);
            value = inner;
        }
        true
    }
}

impl UnconfirmedNames {
    pub(super) fn observe(&mut self, world: &World) {
        self.entities.retain(|(id, _)| world.find(id).is_none());
        self.values.retain(|(name, _)| world.value(name).is_none());
        self.parts.retain_mut(|it| !it.observe(world));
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
        let of_parts = self.parts.iter().filter_map(move |UnseenPart { part, place, slip }| {
            let (key, like) = slip.as_ref()?;
            let message = format!("there is no `{}` at any tick of this run", part.path());
            Some(
                Mismatch::new(tick, place, message)
                    .help(format!("is `{key}` a slip for `{like}`?")),
            )
        });
        let unseen = self
            .events
            .iter()
            .filter(|it| !self.happened.iter().any(|name| same_name(name, &it.0)));
        of_entities.chain(of_values).chain(of_parts).chain(unseen.filter_map(
            move |(name, place)| {
                let like = did_you_mean(name, self.happened.iter().copied())?;
                let message = format!("the event `{like}` happened; is `{name}` a slip for it?");
                let help = "if both are real, list them in a block's `EVENTS`";
                Some(Mismatch::new(tick, place, message).help(help))
            },
        ))
    }
}
