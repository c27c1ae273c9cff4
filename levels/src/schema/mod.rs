//! A JSON Schema for level and game files, with which text editors complete and explain keys.

mod rules;

use gamma_engine::{Blocks, Field, FieldType, Input, Value};
use gamma_files::VERSION;
use gamma_import::Overrides;
use gamma_look::{Hex, Look};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value as Json, json};

use crate::settings::{WrittenSound, WrittenTranslation};
use crate::{Flow, MenuOptions};

/// The text of a JSON Schema (draft 7) that fits both level files and `game.toml`.
///
/// It knows the fields of every one of `blocks`, and describes the snake_case spelling of keys.
pub fn schema(blocks: &Blocks) -> String {
    let mut generator = SchemaSettings::draft07().into_generator();
    let mut keys = Look::json_schema(&mut generator).to_value()["properties"].take();
    for part in [level_keys(), game_keys(&mut generator)] {
        part.as_object().into_iter().flatten().for_each(|(key, schema)| keys[key] = schema.clone());
    }
    let entity = entity(blocks, &mut generator);
    let of_rules = rules::definitions(blocks, &mut generator);
    let mut definitions = generator.take_definitions(true);
    definitions.extend(of_rules.map(|(name, schema)| (name.to_owned(), schema)));
    definitions.insert("Entity".into(), entity);
    definitions
        .insert("TypeName".into(), open_choice(blocks.iter().map(|block| (block.name, block.doc))));
    definitions.insert("Tag".into(), open_choice(Blocks::tags()));
    let schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A Gamma level, or game.toml",
        "type": "object",
        "properties": keys,
        "additionalProperties": false,
        "definitions": definitions,
    });
    format!("{schema:#}\n")
}

fn level_keys() -> Json {
    let description = one_or_many(json!({ "anyOf": [reference("Entity"), reference("TypeName")] }));
    let position = json!({ "type": "array", "items": { "type": "number" }, "maxItems": 2 });
    json!({
        "$schema": { "type": "string" },
        "version": { "description": "The version of the format.", "const": VERSION },
        "name": { "description": "The name of the level or game. Default: that of its file or folder.", "type": "string" },
        "spawn": described(
            "Named places for the character's bottom-left corner. Play starts at `main`.",
            json!({ "anyOf": [map_of(position.clone()), position] }),
        ),
        "character": described("The character, or one for each player. Its `type` adds abilities.", description.clone()),
        "types": described("Named sets of fields, for use as a `type`.", map_of(description.clone())),
        "values": described(
            "The game's own values, as they start. Saves keep them.",
            map_of(json!({ "type": ["boolean", "number", "string"] })),
        ),
        "rules": described("What happens when. Rules that fire together run in the order of their names.", map_of(reference("Rule"))),
        "entities": described("What is in the level.", one_or_many(reference("Entity"))),
        "tiles": {
            "description": "A map drawn in text, with one character for each unit cell.",
            "type": "object",
            "properties": {
                "origin": described("The bottom-left corner of the last row.", position),
                "legend": described("What each character stands for: a type, several, or a table of fields.", map_of(description)),
                "rows": described("The rows, from the top. `.` and space are empty.", one_or_many(json!({ "type": "string" }))),
            },
            "additionalProperties": false,
        },
    })
}

fn game_keys(generator: &mut SchemaGenerator) -> Json {
    let names = one_or_many(json!({ "type": "string" }));
    let sound = json!({ "anyOf": [{ "type": "string" }, generator.subschema_for::<WrittenSound>(), { "const": false }] });
    let mut keys = map_of(json!({ "anyOf": [names, map_of(names.clone())] }));
    keys["properties"] = Input::NAMES.iter().map(|&action| (action, names.clone())).collect();
    json!({
        "id": { "description": "Names the game's saves. Choose one that no other game has, and never change it.", "type": "string", "minLength": 1 },
        "levels": described("The game's level files, in order. Default: those in its folder, by name.", names.clone()),
        "players": { "description": "How many characters each level has.", "type": "integer", "minimum": 0 },
        "actions": described("The game's own actions, beyond the stock ones.", names),
        "analog": { "description": "The sticks, or the pointer, that the game reads.", "type": ["array", "string"], "items": { "enum": gamma_engine::Analog::ALL.map(|it| it.name()) } },
        "keys": described("The keys for each action. A second player's are under `p2`.", keys),
        "sounds": described("The sound for each event.", map_of(sound.clone())),
        "music": described("A sound that repeats during play, or `false` for none.", sound),
        "flow": generator.subschema_for::<Flow>(),
        "menu": generator.subschema_for::<MenuOptions>(),
        "language": { "description": "The language that the game is written in, as the menu lists it. Default: English.", "type": "string" },
        "translations": described(
            "The file of each other language, by the name that the menu lists.",
            map_of(json!({ "anyOf": [{ "type": "string" }, generator.subschema_for::<WrittenTranslation>()] })),
        ),
        "editors": generator.subschema_for::<Overrides>(),
    })
}

fn entity(blocks: &Blocks, generator: &mut SchemaGenerator) -> Json {
    let mut keys = json!({
        "type": described("Blocks or types, of which the first wins. Default: `platform`.", one_or_many(reference("TypeName"))),
        "tags": described("Tags, which add to those of its type.", one_or_many(reference("Tag"))),
        "replicate_with": described("Makes one copy for each item, whose fields win.", one_or_many(reference("Entity"))),
    });
    let of_blocks = blocks.iter().flat_map(|block| &block.fields);
    for field in blocks.common_fields().iter().chain(of_blocks) {
        let schema = field_schema(field, generator);
        let known = &mut keys[field.name];
        if known.is_null() {
            *known = schema;
        } else if known["type"] != schema["type"] {
            // Two blocks use this name for different things.
            *known = json!({ "anyOf": [known.take(), schema] });
        }
    }
    json!({ "type": "object", "properties": keys, "additionalProperties": false })
}

fn field_schema(field: &Field, generator: &mut SchemaGenerator) -> Json {
    let pair =
        json!({ "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 2 });
    let mut schema = match &field.holds {
        FieldType::Number => json!({ "type": "number" }),
        FieldType::Amount => json!({ "type": "number", "minimum": 0 }),
        FieldType::Count => json!({ "type": "integer", "minimum": 0 }),
        FieldType::Flag => json!({ "type": "boolean" }),
        FieldType::Text | FieldType::Action => json!({ "type": "string" }),
        FieldType::NameOrNumber => json!({ "type": ["string", "integer"] }),
        FieldType::Color => Hex::json_schema(generator).to_value(),
        FieldType::Choice(words) => json!({ "type": "string", "enum": words }),
        FieldType::Names | FieldType::Types => one_or_many(json!({ "type": "string" })),
        FieldType::Amounts => {
            json!({ "type": ["object", "number"], "additionalProperties": { "type": "number" } })
        }
        FieldType::Vector => pair,
        FieldType::Points => json!({ "type": "array", "items": pair }),
    };
    if let Some(default) = &field.default {
        schema["default"] = to_json(default);
    }
    described(field.doc, schema)
}

fn to_json(value: &Value) -> Json {
    match value {
        Value::Number(number) if number.fract() == 0.0 => json!(*number as i64),
        Value::Number(number) => json!(number),
        Value::Bool(truth) => json!(truth),
        Value::Text(text) => json!(text),
        Value::List(items) => items.iter().map(to_json).collect(),
    }
}

/// Any text, with these offered and explained.
fn open_choice<'a>(known: impl Iterator<Item = (&'a str, &'a str)>) -> Json {
    let known = known.map(|(name, doc)| json!({ "const": name, "description": doc }));
    json!({ "anyOf": known.chain([json!({ "type": "string" })]).collect::<Json>() })
}

fn described(doc: &str, mut schema: Json) -> Json {
    schema["description"] = doc.into();
    schema
}

fn reference(name: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn one_or_many(schema: Json) -> Json {
    json!({ "anyOf": [schema, { "type": "array", "items": schema }] })
}

fn map_of(schema: Json) -> Json {
    json!({ "type": "object", "additionalProperties": schema })
}
