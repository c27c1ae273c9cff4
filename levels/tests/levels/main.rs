//! Everything that `gamma-levels` reads, as its users would write it.

mod as_typed;
mod documents;
mod editors;
mod entities;
mod field_names;
mod files;
mod flow;
mod games;
mod hints;
mod lasting_chips;
mod limits;
mod looks;
mod mistakes;
mod notes;
mod rules;
mod saves;
mod schema;
mod tapes;
mod text_maps;
mod translations;
mod versions;

use std::path::Path;

use gamma_engine::{Aabb, Blocks, World};
use gamma_levels::{Bundle, Diagnostics, Files, Loaded, load};

/// A level that uses most of the format, frozen at version 1.
const FIRST_STEPS: &str = include_str!("version_1/first.toml");

fn bundle(files: &[(&str, &str)]) -> Bundle {
    files.iter().map(|(path, text)| (path, text.as_bytes().to_vec())).collect()
}

/// Loads `path` from among some files.
fn open(files: &[(&str, &str)], path: &str) -> Result<Loaded, Diagnostics> {
    load(&mut Files::new(&bundle(files)), Path::new(path), &Blocks::new())
}

/// The start of a level written in TOML.
fn world(level: &str) -> World {
    World::new(&open(&[("a.toml", level)], "a.toml").unwrap().game)
}

/// What is wrong with a level written in TOML.
fn mistakes_in(level: &str) -> Vec<String> {
    lines(&open(&[("a.toml", level)], "a.toml").unwrap_err())
}

fn bounds(world: &World, id: &str) -> Aabb {
    world.find(id).unwrap().bounds()
}

/// Each mistake on one line: `file:line:column: message; help`.
fn lines(mistakes: &Diagnostics) -> Vec<String> {
    mistakes
        .iter()
        .map(|mistake| mistake.to_string().replace(std::path::MAIN_SEPARATOR, "/"))
        .collect()
}

/// Checks that there are just so many mistakes, and how each begins.
#[track_caller]
fn assert_start(found: &[String], expected: &[&str]) {
    let alike = found.len() == expected.len()
        && found.iter().zip(expected).all(|(found, start)| found.starts_with(start));
    assert!(alike, "found {found:#?}\nexpected {expected:#?}");
}
