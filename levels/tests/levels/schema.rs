//! The JSON Schema and the manual describe what the loader reads.

use std::io::Write;

use gamma_engine::Blocks;
use serde_json::Value;

use crate::{mistakes_in, open};

fn schema() -> Value {
    serde_json::from_str(&gamma_levels::schema(&Blocks::new())).unwrap()
}

fn keys(table: &Value) -> impl Iterator<Item = &String> {
    table["properties"].as_object().unwrap().keys()
}

#[test]
fn the_loader_knows_every_key_in_the_schema() {
    let schema = schema();
    let of_entities =
        keys(&schema["definitions"]["Entity"]).map(|key| format!("entities = [{{ {key} = 1 }}]"));
    for level in keys(&schema).map(|key| format!("'{key}' = 1")).chain(of_entities) {
        let found = mistakes_in(&format!("{level}\nunheard_of = 1"));
        assert_eq!(
            found.iter().filter(|mistake| mistake.contains("unknown key")).count(),
            1,
            "{found:?}"
        );
    }
}

#[test]
fn every_reference_in_the_schema_leads_somewhere() {
    let schema = schema();
    let text = schema.to_string();
    let references: Vec<_> =
        text.split("\"$ref\":\"#").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    assert!(references.len() > 20);
    assert!(references.iter().all(|pointer| schema.pointer(pointer).is_some()), "{references:?}");
    assert_eq!(schema["definitions"]["Entity"]["properties"]["gravity"]["default"], 50);
}

/// An example that begins with a comment naming its file is part of one game.
#[test]
fn the_manuals_examples_load_and_it_lists_every_key() {
    let Ok(manual) =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/levels.md"))
    else {
        assert!(std::env::var_os("CI").is_none(), "the manual is missing");
        return writeln!(std::io::stderr(), "skipped: the manual is not beside this package")
            .unwrap();
    };
    let manual = manual.replace('\r', "");
    let mut game = vec![("sounds/jump.wav", ""), ("sounds/theme.ogg", "")];
    for example in manual.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next()) {
        match example.strip_prefix("# ").and_then(|rest| rest.lines().next()) {
            Some(path) => game.push((path, example)),
            None => drop(open(&[("a.toml", example)], "a.toml").unwrap()),
        }
    }
    assert_eq!(open(&game, "game.toml").unwrap().game.level_names().len(), 2);
    for key in keys(&schema()) {
        assert!(manual.contains(&format!("`{key}`")), "{key}");
    }
}
