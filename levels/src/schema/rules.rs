//! The part of the schema that describes rules.

use gamma_engine::rules::{EntityField, FieldType};
use gamma_engine::{Blocks, EventKind};
use schemars::SchemaGenerator;
use serde_json::{Value as Json, json};

use super::{described, map_of, one_or_many, reference};
use crate::claim::WrittenRange;
use crate::verbs::{Takes, VERBS};

/// Each definition, with its name.
pub(super) fn definitions(
    blocks: &Blocks,
    generator: &mut SchemaGenerator,
) -> [(&'static str, Json); 4] {
    [
        ("Rule", rule(blocks)),
        ("Action", action()),
        ("Choice", choice()),
        ("Claim", claim(generator)),
    ]
}

fn rule(blocks: &Blocks) -> Json {
    let events =
        EventKind::STOCK.iter().map(|kind| kind.name()).chain(blocks.events().iter().copied());
    let events = json!({ "anyOf": [{ "enum": events.collect::<Json>() }, text()] });
    let mut rule = table(json!({
        "on": described("The event that fires it. `used` is `up`, pressed by a character that touches `who`.", events),
        "every": described("Seconds between firings, in place of `on`. With neither, it fires when `if` becomes true.", seconds()),
        "who": described("An id, a tag or a type's name. It runs for each such entity.", reference("Tag")),
        "other": described("The id, tag or type that the event's second entity must have.", reference("Tag")),
        "if": claims("Claims that must all hold."),
        "unless": claims("Claims of which none may hold."),
        "once": described("Whether it fires only once in a game.", flag()),
        "prompt": described("Words to show while `who` can be used.", text()),
        "do": actions(),
    }));
    rule["required"] = json!(["do"]);
    rule
}

fn action() -> Json {
    let mut keys = json!({
        "entity": described("Whom it acts on: an id, a tag, a type, `character` or `other`. Default: `who`.", reference("Tag")),
        "at": described("An entity or a point. Default: `who`.", value(Takes::Place)),
        "seconds": described("How long the camera looks. Default: 1.", seconds()),
        "speaker": described("The name of who speaks.", text()),
        "portrait": described("A template to show beside the words.", text()),
        "choices": described("What the player may choose.", one_or_many(json!({ "anyOf": [reference("Choice"), text()] }))),
    });
    VERBS.iter().for_each(|verb| keys[verb.name] = described(verb.doc, value(verb.takes)));
    table(keys)
}

fn value(takes: Takes) -> Json {
    let count = json!({ "type": "integer", "minimum": 0 });
    let pair =
        json!({ "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 2 });
    match takes {
        Takes::Values => map_of(json!({ "type": ["boolean", "number", "string"] })),
        Takes::Type => reference("TypeName"),
        Takes::Types => one_or_many(reference("TypeName")),
        Takes::TypeOrFalse => json!({ "anyOf": [reference("TypeName"), { "const": false }] }),
        Takes::Tags => one_or_many(reference("Tag")),
        Takes::Count => count,
        Takes::CountOrTrue => json!({ "anyOf": [count, { "const": true }] }),
        Takes::Seconds => seconds(),
        Takes::Pair => pair,
        Takes::Place => json!({ "anyOf": [text(), pair] }),
        Takes::Name => text(),
        Takes::NameOrTrue => json!({ "anyOf": [text(), { "const": true }] }),
        Takes::Pages => one_or_many(text()),
        Takes::True => json!({ "const": true }),
    }
}

fn choice() -> Json {
    table(json!({
        "text": described("Its words.", text()),
        "if": claims("Claims that must all hold for it to be offered."),
        "unless": claims("Claims of which none may hold for it to be offered."),
        "enabled": claims("Claims without which it is shown, but cannot be chosen."),
        "detail": described("Words at its right, such as a price.", text()),
        "icon": described("A template to show at its left.", text()),
        "stays": described("Whether the choices come back after its actions.", flag()),
        "do": actions(),
    }))
}

fn claim(generator: &mut SchemaGenerator) -> Json {
    let number =
        json!({ "anyOf": [{ "type": "number" }, generator.subschema_for::<WrittenRange>()] });
    let mut keys = json!({
        "entity": described("What it is about: an id, a tag, a type, `character` or `other`. Default: `who`.", reference("Tag")),
        "tagged": described("In place of `entity`: every entity that has this tag.", reference("Tag")),
        "count": described("How many of them meet the other fields.", number.clone()),
        "velocity": described("Its velocity: [x, y].", json!({ "type": "array", "items": number, "minItems": 2, "maxItems": 2 })),
        "tags": described("It has all of these tags.", one_or_many(reference("Tag"))),
        "without_tags": described("It has none of these tags.", one_or_many(reference("Tag"))),
        "values": described("The game's values. A number may be a range.", map_of(json!({ "anyOf": [number, flag(), text()] }))),
        "finished": described("Whether the game has ended.", flag()),
        "level": described("The level being played.", text()),
        "screen": described("The screen that is showing.", text()),
    });
    for field in EntityField::ALL {
        let schema = match field.holds() {
            FieldType::Number => number.clone(),
            FieldType::Flag => flag(),
            FieldType::Text => text(),
        };
        keys[field.name()] = described(field.doc(), schema);
    }
    table(keys)
}

fn claims(doc: &str) -> Json {
    described(doc, one_or_many(reference("Claim")))
}

fn actions() -> Json {
    described("Actions, in order.", one_or_many(reference("Action")))
}

fn table(keys: Json) -> Json {
    json!({ "type": "object", "properties": keys, "additionalProperties": false })
}

fn text() -> Json {
    json!({ "type": "string" })
}

fn flag() -> Json {
    json!({ "type": "boolean" })
}

fn seconds() -> Json {
    json!({ "type": "number", "minimum": 0 })
}
