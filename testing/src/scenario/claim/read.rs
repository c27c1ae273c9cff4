//! Reading a claim.

use gamma_engine::{EventKind, same_name};
use gamma_levels::{Diagnostic, Diagnostics, Entry, Node};

use super::{Claim, Condition, EventPattern, Expected, Quantifier, Subject};
use crate::inspect::{EntityField, FieldType, FieldValue, WorldField};
use crate::scenario::reader::Reader;

const KEYS: [&str; 12] = [
    "tick",
    "from",
    "to",
    "entity",
    "tagged",
    "event",
    "custom_event",
    "other",
    "count",
    "velocity",
    "tags",
    "without_tags",
];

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
        let fields = EntityField::ALL
            .iter()
            .map(|it| it.name)
            .chain(WorldField::ALL.iter().map(|it| it.name));
        node.check_keys(&fields.chain(KEYS).collect::<Vec<_>>(), reader.diagnostics);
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
        if claim.subject.is_none() {
            claim.subject = claim.default_subject(reader);
        }
        if let Some((event, written)) = claim.event.as_ref().zip(node.get("custom_event"))
            && claim.is_prohibition()
        {
            reader.check_custom_event(&event.name, written);
        }
        if reader.diagnostics.len() == before {
            let contradiction =
                claim.contradiction(node).map(|it| Diagnostic::new(node.place(), it));
            let diagnostic =
                contradiction.or_else(|| claim.check_applies(node, reader.inventory).err());
            diagnostic.into_iter().for_each(|diagnostic| reader.diagnostics.push(diagnostic));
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
            self.of_entity.extend(
                parts
                    .zip(node.items())
                    .filter_map(|(&field, part)| Condition::read(field, part, reader.diagnostics)),
            );
        } else if entry.is("tags") || entry.is("without_tags") {
            let present = entry.is("tags");
            for tag in node.one_or_many() {
                // A misspelt tag is absent, and so would pass unnoticed.
                if present == self.is_prohibition() {
                    reader.check_spelling(tag);
                }
                self.tags.extend(
                    tag.read::<&str>(reader.diagnostics)
                        .map(|name| (name.into(), present, node.place())),
                );
            }
        }
        match node.text() {
            Some(name) if entry.is("level") => {
                let world = reader.level(node).map(|level| &reader.inventory.levels[level]);
                if let Some((world, condition)) = world.zip(self.of_world.last_mut())
                    && !same_name(world.level_name(), name)
                {
                    condition.field = WorldField::LEVEL_PATH;
                    condition.wanted = Expected::Exactly((condition.field.read)(world));
                }
            }
            Some(_) if entry.is("ground") || entry.is("id") => {
                // A number may stand for an id.
                let id = if entry.is("id") { reader.id(node) } else { reader.id_or_tiles(node) };
                if let Some((id, condition)) = id.zip(self.of_entity.last_mut()) {
                    condition.wanted = Expected::Exactly(FieldValue::Text(id));
                }
            }
            Some(name)
                if entry.is("screen")
                    && !reader.inventory.has_own_rules
                    && !STOCK_SCREENS.iter().any(|known| same_name(known, name)) =>
            {
                reader.diagnostics.unknown(node.place(), "screen", name, STOCK_SCREENS);
            }
            Some(way)
                if entry.is("facing") && !same_name(way, "left") && !same_name(way, "right") =>
            {
                reader.diagnostics.push(node.is_not("\"left\" or \"right\""));
            }
            _ => {}
        }
    }

    fn default_subject(&self, reader: &Reader) -> Option<Subject> {
        match &self.event {
            Some(event)
                if !OF_CHARACTERS.iter().any(|kind| same_name(kind.name(), &event.name)) =>
            {
                Some(Subject::Any)
            }
            None if self.of_entity.is_empty() && self.tags.is_empty() => None,
            // Whatever must not happen to a player must not happen to any of them.
            _ if self.is_prohibition() => Some(Subject::Named(reader.characters(usize::MAX))),
            _ => Some(Subject::Named(reader.characters(1))),
        }
    }

    fn contradiction(&self, node: Node) -> Option<&'static str> {
        let is_plural = matches!(self.subject, Some(Subject::Tagged(_) | Subject::Any));
        Some(match (&self.event, self.count.is_some()) {
            (None, false) if self.conditions() == 0 => {
                "this says nothing: give it a field, such as `grounded = true`, or an `event`"
            }
            (None, _) if node.get("other").is_some() => "`other` needs an `event`",
            (None, true) if !is_plural => "`count` needs an `event`, or `tagged` entities to count",
            (Some(_), _) if self.quantifier == Quantifier::Always => {
                "an event belongs in `[[expect]]` or `[[never]]`"
            }
            (Some(_), true) if self.quantifier == Quantifier::Never => {
                "to limit how often an event happens, use `count` in `[[expect]]`"
            }
            _ => return None,
        })
    }
}

/// With no tick given, a claim is about the last one if `at_end`, and otherwise about them all.
fn read_ticks(node: Node, at_end: bool, reader: &mut Reader) -> [Option<u64>; 2] {
    at_most_one(node, ["tick", "from"], reader.diagnostics);
    at_most_one(node, ["tick", "to"], reader.diagnostics);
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
    at_most_one(node, ["entity", "tagged"], reader.diagnostics);
    match (node.get("entity"), node.get("tagged")) {
        (Some(id), _) if id.text() == Some("*") => Some(Subject::Any),
        (Some(id), _) => reader.id(id).map(|id| Subject::Named(vec![id])),
        (_, tag) => reader.tag(tag?).map(Subject::Tagged),
    }
}

fn read_event(node: Node, reader: &mut Reader) -> Option<EventPattern> {
    at_most_one(node, ["event", "custom_event"], reader.diagnostics);
    let written = node.get("event").or(node.get("custom_event"))?;
    let mut name: &str = written.read(reader.diagnostics)?;
    if node.get("event").is_some() {
        let own = reader.own_events;
        let known = || EventKind::STOCK.iter().map(|kind| kind.name()).chain(own.iter().copied());
        match known().find(|known| same_name(known, name)) {
            Some(known) => name = known,
            None => {
                let diagnostic =
                    Diagnostic::new(written.place(), format!("unknown event `{name}`"));
                let diagnostic = diagnostic.choose_from(name, known());
                reader.diagnostics.push(match diagnostic.help {
                    Some(_) => diagnostic,
                    None => diagnostic
                        .help("an event that is in no block's `EVENTS` goes in `custom_event`"),
                });
            }
        }
    }
    let other = node.get("other").and_then(|other| reader.id_or_tiles(other));
    Some(EventPattern {
        name: name.into(),
        other: other.map_or(Subject::Any, |id| Subject::Named(vec![id])),
    })
}

fn at_most_one(node: Node, [first, second]: [&str; 2], diagnostics: &mut Diagnostics) {
    if let Some(extra) = node.get(first).and(node.get(second)) {
        diagnostics.report(extra.place(), format!("give `{first}` or `{second}`, not both"));
    }
}
