//! Tiled and LDtk files: our own small ones, and other people's real ones.

mod bad_input;
mod evidence;
mod exits;
mod foreign_fields;
mod game_file;
mod ldtk;
mod offers;
mod pictures;
mod roles;
mod samples;
mod tiled;
mod tiled_project;
mod words;

use std::path::Path;

use gamma_engine::{Aabb, Blocks, Input, World};
use gamma_levels::{Diagnostics, Files, Loaded, Tape, TextFile, load};

/// 8 by 3 tiles of 16 pixels.
const TILES: &[u8] = include_bytes!("../../../editors/tiles.png");

/// Loads the first of some files, which have `tiles.png` beside them.
fn open(files: &[(&str, &str)]) -> Result<Loaded, Diagnostics> {
    let source = crate::bundle(files).with("tiles.png", TILES);
    load(&mut Files::new(&source), Path::new(files[0].0), &Blocks::new())
}

fn map(text: &str) -> Loaded {
    open(&[("a.tmx", text)]).unwrap()
}

/// A map of 12 by 6 tiles. `tiles` lies within its tileset, and `layers` after that.
fn tmx(tiles: &str, layers: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="12" height="6" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="set" tilewidth="16" tileheight="16"><image source="tiles.png"/>{tiles}</tileset>
{layers}
</map>"#
    )
}

/// The numbers of a picture whose rows are the bottom ones of such a map. Each digit is a gid.
fn gids(rows: &[&str]) -> Vec<u32> {
    let rows = std::iter::repeat_n("", 6 - rows.len()).chain(rows.iter().copied());
    let cells = rows.flat_map(|row| row.chars().chain(std::iter::repeat('.')).take(12));
    cells.map(|cell| cell.to_digit(10).unwrap_or(0)).collect()
}

fn csv(gids: &[u32]) -> String {
    gids.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
}

fn layer(name: &str, rows: &[&str]) -> String {
    format!(r#"<layer name="{name}"><data encoding="csv">{}</data></layer>"#, csv(&gids(rows)))
}

fn objects(name: &str, objects: &str) -> String {
    format!(r#"<objectgroup name="{name}">{objects}</objectgroup>"#)
}

/// A floor whose top is at 1, and a start on it at 1.5.
fn floor() -> String {
    layer("Ground", &["111111111111"]) + &start()
}

fn start() -> String {
    objects("Start", r#"<object id="99" name="spawn" x="24" y="80"><point/></object>"#)
}

fn property(name: &str, kind: &str, value: &str) -> String {
    format!(r#"<properties><property name="{name}" type="{kind}" value="{value}"/></properties>"#)
}

/// Plays a tape, and shows `watch` the world after each tick.
fn watch(loaded: &Loaded, tape: &str, mut watch: impl FnMut(&World)) -> World {
    let tape = Tape::parse(&TextFile::new("tape", tape), &loaded.game).unwrap();
    let mut world = World::new(&loaded.game);
    tape.iter().for_each(|inputs: &[Input]| {
        world.step(inputs);
        watch(&world);
    });
    world
}

fn play(loaded: &Loaded, tape: &str) -> World {
    watch(loaded, tape, |_| {})
}

/// What is solid in a level, as the box around all of it within `area`.
fn solids(loaded: &Loaded, area: Aabb) -> Option<Aabb> {
    World::new(&loaded.game).character().solids_in(area)
}

#[track_caller]
fn assert_notes(loaded: &Loaded, expected: &str) {
    let notes: Vec<_> = loaded.notes.iter().map(|note| &note.message).collect();
    assert!(notes.iter().any(|note| note.contains(expected)), "no `{expected}` in {notes:#?}");
}

fn is_solid(loaded: &Loaded, x: f64, y: f64) -> bool {
    solids(loaded, Aabb::new(x - 0.01, y - 0.01, x + 0.01, y + 0.01)).is_some()
}

fn tile(id: u32, inside: &str) -> String {
    format!(r#"<tile id="{id}">{inside}</tile>"#)
}

/// A unit box that stands on the floor at x = 4.
fn on_floor(attributes: &str, inside: &str) -> String {
    objects(
        "a",
        &format!(
            r#"<object id="1" x="64" y="64" width="16" height="16" {attributes}>{inside}</object>"#
        ),
    )
}

fn in_game(game: &str, text: &str) -> Result<Loaded, Diagnostics> {
    open(&[("game.toml", game), ("a.tmx", text)])
}
