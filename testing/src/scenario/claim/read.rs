//! Reading a claim.

use gamma_engine::{EventKind, same_name};
use gamma_levels::{Diagnostic, Entry, Node};

use super::{Claim, Condition, EventPattern, Expected, Quantifier, Subject};
use crate::inspect::{EntityField, FieldType, FieldValue, WorldField};
use crate::scenario::reader::Reader;

/// The keys of a claim that are not the names of fields.
const KEYS: &str =
    "tick from to entity tagged event custom_event other count velocity tags without_tags";

const EXCLUSIVE_KEYS: [[&str; 2]; 4] =
    [["tick", "from"], ["tick", "to"], ["entity", "tagged"], ["event", "custom_event"]];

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
        let mut keys = Vec::from_iter(EntityField::ALL.iter().map(|it| it.name));
        keys.extend(WorldField::ALL.iter().map(|it| it.name).chain(KEYS.split(' ')));
        node.check_keys(&keys, reader.diagnostics);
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
            subject: read_subject(node, reader),
            event,
            count: node.get("count").and_then(|count| {
                Some((Expected::read(FieldType::Number, count, reader.diagnostics)?, count.place()))
            }),
            of_world: Vec::new(),
            of_entity: Vec::new(),
            tags: Vec::new(),
        };
        node.entries().for_each(|entry| claim.read_condition(entry, reader));
        claim.subject = claim.subject.take().or_else(|| claim.default_subject(reader));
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
        claim
    }

    fn read_condition(&mut self, entry: Entry, reader: &mut Reader) {
        let (node, is_velocity) = (entry.value(), entry.is("velocity"));
        if let Some(&field) = WorldField::ALL.iter().find(|field| entry.is(field.name)) {
            self.of_world.extend(Condition::read(field, node, reader.diagnostics));
        } else if let Some(&field) = EntityField::ALL.iter().find(|field| entry.is(field.name)) {
            self.of_entity.extend(Condition::read(field, node, reader.diagnostics));
        } else if is_velocity && node.items().len() != 2 {
            reader.diagnostics.push(node.is_not("two numbers or ranges: [x, y]"));
        } else if is_velocity {
            let parts = EntityField::ALL.iter().filter(|field| field.name.starts_with("velocity"));
            for (&field, part) in parts.zip(node.items()) {
                self.of_entity.extend(Condition::read(field, part, reader.diagnostics));
            }
        } else if entry.is("tags") || entry.is("without_tags") {
            let present = entry.is("tags");
            for tag in node.one_or_many() {
                // A misspelt tag is absent, and so would pass unnoticed.
                if present == self.is_prohibition() {
                    reader.check_spelling(tag);
                }
                let name = tag.read::<&str>(reader.diagnostics);
                self.tags.extend(name.map(|name| (name.into(), present, node.place())));
            }
        }
        if let Some(name) = node.text() {
            self.check_name(entry, name, reader);
        }
    }

    /// Checks the condition that was just read, if its value must name something in the game.
    fn check_name(&mut self, entry: Entry, name: &str, reader: &mut Reader) {
        let (node, is_among) =
            (entry.value(), |all: &[&str]| all.iter().any(|it| same_name(it, name)));
        if entry.is("level") {
            let world = reader.level(node).map(|level| &reader.inventory.levels[level]);
            let by_path = world.filter(|world| !same_name(world.level_name(), name));
            if let Some((world, condition)) = by_path.zip(self.of_world.last_mut()) {
                condition.field = WorldField::LEVEL_PATH;
                condition.wanted = Expected::Exactly((condition.field.read)(world));
            }
        } else if entry.is("ground") || entry.is("id") {
            // A number may stand for an id.
            let id = if entry.is("id") { reader.id(node) } else { reader.id_or_tiles(node) };
            if let Some((id, condition)) = id.zip(self.of_entity.last_mut()) {
                condition.wanted = Expected::Exactly(FieldValue::Text(id));
            }
        } else if entry.is("facing") && !is_among(&["left", "right"]) {
            reader.diagnostics.push(node.is_not("\"left\" or \"right\""));
        } else if entry.is("screen") && !reader.inventory.has_own_rules {
            if !is_among(&STOCK_SCREENS) {
                reader.diagnostics.unknown(node.place(), "screen", name, STOCK_SCREENS);
            } else if !reader.loaded.game.has_flow() {
                let help = "only a whole game with a `flow` has them";
                reader.refuse(node, "this game has no screens".into(), help);
            }
        }
    }

    fn default_subject(&self, reader: &Reader) -> Option<Subject> {
        let is_of_characters = |name| OF_CHARACTERS.iter().any(|kind| same_name(kind.name(), name));
        match &self.event {
            Some(event) if !is_of_characters(&event.name) => Some(Subject::Any),
            None if self.of_entity.is_empty() && self.tags.is_empty() => None,
            // Whatever must not happen to a player must not happen to any of them.
            _ if self.is_prohibition() => Some(Subject::Named(reader.characters(usize::MAX))),
            _ => Some(Subject::Named(reader.characters(1))),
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
        (Some(id), _) => reader.id(id).map(|id| Subject::Named(vec![id])),
        (_, tag) => reader.tag(tag?).map(Subject::Tagged),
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
    let other = other.map_or(Subject::Any, |id| Subject::Named(vec![id]));
    Some(EventPattern { name: name.into(), other })
}
