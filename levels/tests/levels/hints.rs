//! What a newcomer writes from habit gets help, and what would silently do nothing gets a note.

use crate::{lines, mistakes_in, open};

const MAP: &str =
    "tiles = { rows = ['@j', '##'], legend = { '#' = 'platform', '@' = 'spawn', j = 'jelly' } }
types.jelly = { type = 'enemy', id = 'boss' }";

fn notes_on(level: &str) -> Vec<String> {
    let loaded = open(&[("a.toml", level), ("a.wav", "")], "a.toml").unwrap();
    loaded.notes.iter().map(|note| note.message.clone()).collect()
}

#[test]
fn each_habit_from_elsewhere_is_one_mistake_with_its_help() {
    let cases = [
        ("title = 'Abyss'", "under `[flow]`"),
        ("gravity = 12", "under `[character]`"),
        ("legend.x = 'door'", "under `[tiles]`"),
        ("background = '#024'", "`sky.color`"),
        ("sky = '#024'", "its keys are `color`"),
        ("effects.hurt.shake = true", "its keys are `strength`, `seconds`"),
        ("light.attached = 'character'", "`[light.NAME]`"),
        ("hud.top_left = { value = 'score' }", "`[{ ... }]`"),
        ("character.type = 'double_jump'", "`air_jump`"),
        ("character.type = 'grappling_hook'", "blocks.md"),
        ("character.lives = 3", "`health`"),
        ("character.ambient = '#111'", "above the first table"),
        ("character.image = 'a.png'", "`[templates.NAME]`"),
        ("character.template = 'art/a.png'", "`[templates.NAME]`"),
        ("types.exit = { type = 'door', to = 'b' }", "`level` and `spawn`"),
        ("entities = [{ type = 'door', position = [1, 2], width = 1, height = 1 }]", "`left`"),
        ("character = { type = 'shooter', shoots = 'dart' }\ntypes.dart = 'projectile'", "`width`"),
        ("tiles = { rows = '#', legend.x = 'door' }", "begins a comment"),
        ("tiles.legend.@ = 'spawn'", "in quotes"),
        ("types.exit = { type = 'door', levels = 'a' }", "did you mean `level`?"),
        ("templates.a.frame_size = 1.5", "a whole number of pixels"),
        ("music = 'snd/a.wav'", "relative to the file"),
    ];
    for (level, help) in cases {
        let found = mistakes_in(level);
        assert!(found.len() == 1 && found[0].contains(help), "{level}: {found:#?}");
    }
}

#[test]
fn a_path_that_lacks_its_extension_is_offered_the_file() {
    let files = [("game.toml", "levels = ['cave']"), ("cave.toml", "")];
    assert!(lines(&open(&files, "game.toml").unwrap_err())[0].ends_with("mean `cave.toml`?"));
}

#[test]
fn a_name_that_nothing_has_gets_a_note() {
    let cases = [
        ("light.glow.attached = 'jelly'", "`tags = \"jelly\"`"),
        ("camera.attached = 'bos'", "did you mean `boss`?"),
        ("effects.died.who = 'perl'", "nothing has the id or tag `perl`"),
        ("background = [{ color = '#111', attached = 'perl' }]", "`perl`"),
        ("sounds.'died:perl' = 'a.wav'", "`perl`"),
        ("hud.top_left = [{ value = 'pearls' }]", "no value `pearls`"),
        ("flow.ending = '{score} and {pearls}'", "no value `pearls`"),
        ("screens.titel.text = 'x'", "no screen `titel`"),
    ];
    for (text, note) in cases {
        let notes = notes_on(&format!("{MAP}\n{text}"));
        assert!(notes.len() == 1 && notes[0].contains(note), "{text}: {notes:#?}");
    }
    let sound = "camera.attached = 'Boss'\nlight.a.attached = 'active'\neffects.died.who = 'enemy'
        hud.top_left = [{ value = 'score' }]\nscreens.ending.text = '{time} {key.jump}'";
    assert_eq!(notes_on(&format!("{MAP}\n{sound}")), [""; 0]);
}

#[test]
fn a_text_map_with_no_spawn_gets_a_note() {
    let level = "tiles = { rows = '..#', legend.'#' = 'platform' }";
    assert!(notes_on(level)[0].contains("no spawn"));
    assert_eq!(notes_on(&format!("{level}\nspawn.main = [2, 1]")), [""; 0]);
    let unread = open(&[("a.toml", "tiles.rows = '@'")], "a.toml").unwrap_err();
    assert!(unread.notes().is_empty(), "the unknown tile may be the spawn");
}

#[test]
fn one_number_is_the_size_of_a_square_frame() {
    let loaded = open(&[("a.toml", "templates.a.frame_size = 16")], "a.toml").unwrap();
    assert_eq!(loaded.looks.levels[0].templates["a"].frame_size, Some([16, 16]));
}
