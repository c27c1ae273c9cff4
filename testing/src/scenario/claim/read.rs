//! Reading a claim.

use gamma_engine::rules::{EntityField, Expected, Subject, WorldField};
use gamma_engine::{EventKind, same_name};
use gamma_levels::{Diagnostic, Entry, Node};

use super::{Claim, EventPattern, Quantifier};
use crate::scenario::names::UnseenPart;
use crate::scenario::reader::Reader;

/// The keys that a scenario's claim has, and a rule's does not.
const KEYS: [&str; 6] = ["tick", "from", "to", "event", "custom_event", "other"];

const EXCLUSIVE_KEYS: [[&str; 2]; 3] =
    [["tick", "from"], ["tick", "to"], ["event", "custom_event"]];

/// What `screen` can be with the stock flow.
const STOCK_SCREENS: [&str; 5] = ["title", "play", "pause", "death", "ending"];

/// The events whose entity is, unless a claim says otherwise, the character. Any other is anyone's.
const OF_CHARACTERS: [EventKind; 12] = {
    use EventKind::*;
    [
        Jumped, Landed, Dashed, Touched, Entered, Exited, Hurt, Died, Crushed, Embedded, Respawned,
        Door,
    ]
};

impl Claim {
    pub(in crate::scenario) fn read(
        quantifier: Quantifier,
        node: Node,
        reader: &mut Reader,
    ) -> Self {
        let before = reader.diagnostics.len();
        let body = reader.claims().claim(node, &KEYS);
        for [first, second] in EXCLUSIVE_KEYS {
            if let Some(extra) = node.get(first).and(node.get(second)) {
                let message = format!("give `{first}` or `{second}`, not both");
                reader.diagnostics.report(extra.place(), message);
            }
        }
        let event = read_event(node, reader);
        let mut claim = Self {
            place: node.place(),
            quantifier,
            ticks: read_ticks(node, quantifier == Quantifier::Expect && event.is_none(), reader),
            stated_tick: node.get("tick").map(Node::place),
            event,
            body,
        };
        claim.body.subject = read_subject(node, reader).or_else(|| claim.default_subject(reader));
        node.entries().for_each(|entry| claim.check_names(entry, reader));
        if let Some((event, written)) = claim.event.as_ref().zip(node.get("custom_event"))
            && claim.is_prohibition()
        {
            reader.check_custom_event(&event.name, written);
        }
        if reader.diagnostics.len() == before
            && let Err(mistake) = claim.check_applies(node, reader.inventory)
        {
            reader.diagnostics.push(mistake);
        }
        if reader.diagnostics.len() == before {
            claim.check_has_source(reader.inventory, reader.diagnostics);
            reader.claims().note_unset_texts(&claim.body.of_world);
        }
        claim
    }

    /// Checks a condition whose value must name something in the game.
    fn check_names(&mut self, entry: Entry, reader: &mut Reader) {
        let node = entry.value();
        if entry.is("tags") || entry.is("without_tags") {
            // A misspelt tag is absent, and so would pass unnoticed.
            if entry.is("tags") == self.is_prohibition() {
                node.one_or_many().for_each(|tag| reader.check_spelling(tag));
            }
        } else if entry.is("values") && self.is_prohibition() {
            // So is a misspelt value. Those that the game declares are there from the first tick.
            reader
                .unconfirmed
                .values
                .extend(node.entries().map(|it| (it.key().into(), it.place())));
            for it in &self.body.of_world {
                if let WorldField::Part(part) = &it.field {
                    let (part, place) = (part.clone(), it.place.clone());
                    reader.unconfirmed.parts.push(UnseenPart { part, place, slip: None });
                }
            }
        }
        let Some(name) = node.text() else { return };
        if entry.is("ground") || entry.is("id") {
            // A number may stand for an id.
            let (field, id) = match entry.is("id") {
                true => (EntityField::Id, reader.id(node)),
                false => (EntityField::Ground, reader.id_or_tiles(node)),
            };
            let condition = self.body.of_entity.iter_mut().find(|it| it.field == field);
            if let Some((id, condition)) = id.zip(condition) {
                condition.wanted = Expected::Exactly(id.into());
            }
        } else if entry.is(WorldField::Screen.name()) && !reader.inventory.has_own_code {
            let has_rules = !reader.loaded.game.rules().is_empty();
            let known = || {
                STOCK_SCREENS
                    .into_iter()
                    .chain(["dialogue", "menu"].into_iter().filter(|_| has_rules))
            };
            if !known().any(|it| same_name(it, name)) {
                reader.diagnostics.unknown(node.place(), "screen", name, known());
            } else if !has_rules && !reader.loaded.game.has_flow() {
                let help = "only a whole game with a `flow` has them";
                reader.refuse(node, "this game has no screens".into(), help);
            }
        }
    }

    fn default_subject(&self, reader: &Reader) -> Option<Subject> {
        let is_of_characters = |name| OF_CHARACTERS.iter().any(|kind| same_name(kind.name(), name));
        match &self.event {
            Some(event) if !is_of_characters(&event.name) => Some(Subject::Any),
            None if self.body.of_entity.is_empty() && self.body.tags.is_empty() => None,
            // Whatever must not happen to a player must not happen to any of them.
            _ if self.is_prohibition() => Some(Subject::Ids(reader.characters(usize::MAX))),
            _ => Some(Subject::Ids(reader.characters(1))),
        }
    }
}

/// With no tick given, a claim is about the last one if `at_end`, and otherwise about them all.
fn read_ticks(node: Node, at_end: bool, reader: &mut Reader) -> [Option<u64>; 2] {
    match ["tick", "from", "to"].map(|key| node.get(key).and_then(|tick| reader.tick(tick))) {
        [Some(tick), ..] => [Some(tick); 2],
        [_, None, None] if at_end => [None; 2],
        [_, from, to] => {
            if from.zip(to).is_some_and(|(from, to)| from > to) {
                reader.diagnostics.report(node.place(), "`from` is later than `to`");
            }
            [from.or(Some(0)), to]
        }
    }
}

fn read_subject(node: Node, reader: &mut Reader) -> Option<Subject> {
    match (node.get("entity"), node.get("tagged")) {
        (Some(id), _) if id.text() == Some("*") => Some(Subject::Any),
        (Some(id), _) => reader.id(id).map(|id| Subject::Ids(vec![id])),
        (_, tag) => reader.tag(tag?).map(|tag| Subject::Tagged(tag.as_str().into())),
    }
}

fn read_event(node: Node, reader: &mut Reader) -> Option<EventPattern> {
    let written = node.get("event").or(node.get("custom_event"))?;
    let mut name: &str = written.read(reader.diagnostics)?;
    match reader.event_names().find(|known| same_name(known, name)) {
        Some(known) => name = known,
        None if node.get("event").is_some() => {
            let help = "an event that is in no block's `EVENTS` goes in `custom_event`";
            let mistake =
                Diagnostic::new(written.place(), format!("unknown event `{name}`")).help(help);
            reader.diagnostics.push(mistake.choose_from(name, reader.event_names()));
        }
        None => {}
    }
    let other = node.get("other").and_then(|other| reader.id_or_tiles(other));
    let other = other.map_or(Subject::Any, |id| Subject::Ids(vec![id]));
    Some(EventPattern { name: name.into(), other })
}
