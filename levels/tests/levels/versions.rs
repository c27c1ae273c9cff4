//! What was written for version 1 loads as it always did, and what is newer is refused.
//!
//! Nothing in `version_1/` may be edited, so there is no way to bless it.

use std::fmt::Write;
use std::path::Path;

use gamma_engine::{Aabb, Blocks, Input, Spec, World};
use gamma_levels::{Disk, Files, Loaded, load};

use crate::{lines, open};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/levels/version_1");

#[test]
fn the_frozen_game_loads_to_what_it_always_did() {
    let loaded = load(&mut Files::new(&Disk), &Path::new(FOLDER).join("game"), &Blocks::new());
    let found = describe(&loaded.unwrap());
    let expected = std::fs::read_to_string(Path::new(FOLDER).join("game.txt")).unwrap();
    found.lines().zip(expected.lines()).for_each(|(found, expected)| assert_eq!(found, expected));
    assert_eq!(found.lines().count(), expected.lines().count());
}

fn describe(Loaded { game, looks, settings, .. }: &Loaded) -> String {
    let mut text = format!("{}: {:?}\n", settings.name, game.actions().collect::<Vec<_>>());
    writeln!(text, "{}\n{}", compact(&settings.keys), compact(&settings.flow)).unwrap();
    let sounds = settings.sounds.iter().map(|(event, sound)| (event.as_str(), Some(sound)));
    for (event, sound) in sounds.chain(settings.music.iter().map(|it| ("music", it.as_ref()))) {
        let sound = sound.map(|sound| (sound.path.file_name(), sound.volume));
        writeln!(text, "{event}: {sound:?}").unwrap();
    }
    for (level, look) in looks.levels.iter().enumerate() {
        text += &describe_level(World::new(&game.clone().starting_at(level).unwrap()));
        let mut look = look.clone();
        for file in look.files_mut() {
            *file.path = Path::new(file.path).file_name().unwrap().to_string_lossy().into();
        }
        let gamma_scene::Look { templates, camera, ambient, light, sky, background, .. } = &look;
        let stage = (templates, camera, ambient, light, sky, background);
        writeln!(
            text,
            "{}",
            compact(&(stage, &look.hud, &look.screens, &look.font, &look.effects))
        )
        .unwrap();
    }
    text
}

/// What is in it at the start, and where that is after a second and a half of play.
fn describe_level(mut world: World) -> String {
    let edges = |Aabb { left, bottom, right, top }| format!("[{left}, {bottom}, {right}, {top}]");
    let fields = |spec: &Spec| {
        spec.fields().map(|(name, value)| format!(" {name}={value}")).collect::<String>()
    };
    let mut text = format!("level {}\n", world.level_name());
    for (name, at) in world.spawns() {
        writeln!(text, "spawn {name} [{}, {}]", at.x, at.y).unwrap();
    }
    for (name, spec, size) in world.prefabs() {
        writeln!(text, "type {name} [{}, {}]{}", size.x, size.y, fields(spec)).unwrap();
    }
    for it in world.entities() {
        let tags = it.tags().collect::<Vec<_>>().join(",");
        writeln!(text, "{} {} {tags}{}", it.id(), edges(it.bounds()), fields(it.spec())).unwrap();
    }
    for tick in 0..90 {
        world.step(&[
            if tick % 30 < 20 { Input::RIGHT | Input::JUMP } else { Input::DASH },
            Input::RIGHT,
        ]);
    }
    for it in world.entities().filter(|it| it.is_body()) {
        writeln!(text, "then {} {}", it.id(), edges(it.bounds())).unwrap();
    }
    text
}

/// A value on one line, without what was left unsaid, so that keys can be added to the format.
fn compact(value: &impl std::fmt::Debug) -> String {
    let text = format!("{value:#?}");
    let is_said =
        |line: &&str| ![": None,", ": [],", ": {},"].iter().any(|end| line.ends_with(end));
    text.lines().filter(is_said).map(str::trim).collect()
}

#[test]
fn a_type_that_was_called_water_before_there_was_such_a_block_stays_a_plain_box() {
    let ticks_to_land = |water: &str| {
        let level = format!(
            "spawn.main = [0, 9]
             types.water = {water}
             entities = [{{ type = 'water', left = -5, bottom = 1, width = 10, height = 9 }},
                         {{ left = -5, bottom = 0, width = 10, height = 1 }}]"
        );
        let loaded = open(&[("a.toml", &level)], "a.toml").unwrap();
        let mut world = World::new(&loaded.game);
        while !world.character().is_grounded() {
            world.step(&[]);
        }
        (world.tick(), loaded.notes.iter().any(|it| it.message.contains("it is a plain box")))
    };
    let (in_air, _) = ticks_to_land("{ type = 'platform', solid = false }");
    assert_eq!(ticks_to_land("{ solid = false, color = '#0000ff' }"), (in_air, true));
    for adjusted in [
        "{ color = '#0000ff' }",
        "{ solid = false, drag = 3 }",
        "{ type = 'water', solid = false }",
    ] {
        let (ticks, is_noted) = ticks_to_land(adjusted);
        assert!(ticks > 2 * in_air && !is_noted, "{adjusted}");
    }
}

#[test]
fn a_newer_file_is_refused_as_newer_whatever_is_in_it() {
    for (file, text, place) in [
        ("a.toml", "slopes = true\nentities = 3\nversion = 2", "3:11"),
        ("a.toml", "# Dates are no values today.\r\nVERSION = 2\r\nmade = 2030-01-01", "2:11"),
        ("a.json", r#"{"slopes": true, "name": [], "version": 2}"#, "1:41"),
        ("a.json", r#"{"version": 2, "entities": [null]}"#, "1:13"),
        ("game.toml", "version = 2\n[levels]\nfirst = { file = 'a.toml' }", "1:11"),
        ("game.json", r#"{"version": 2, "chapters": ["a.toml"]}"#, "1:13"),
    ] {
        let expected = format!(
            "{file}:{place}: this file is of version 2, which is newer than this Gamma reads; \
             the newest version that it reads is 1; update Gamma"
        );
        // A level must not open without its game just because that cannot be understood.
        let level = if file.starts_with("game") { "a.toml" } else { file };
        for path in ["", file, level] {
            let mistakes = open(&[(level, ""), (file, text)], path).unwrap_err();
            assert_eq!(lines(&mistakes), [&*expected], "{path}");
        }
    }
}
