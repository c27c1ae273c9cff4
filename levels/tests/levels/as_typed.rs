//! Files as people save and type them load to the same game.

use std::path::Path;

use gamma_engine::{Blocks, Input, World};
use gamma_levels::{Bundle, Disk, Files, Loaded, load};

use crate::{FIRST_STEPS, mistakes_in, open};

const TILES: &[u8] = include_bytes!("../../editors/tiles.png");
const SAMPLES: [(&str, &str); 5] = [
    ("a.toml", FIRST_STEPS),
    ("a.json", include_str!("version_1/first.json")),
    ("a.tmx", include_str!("../../editors/garden.tmx")),
    ("a.ldtk", include_str!("../../editors/cellar.ldtk")),
    ("tiles.tsx", include_str!("../../editors/tiles.tsx")),
];

fn hash_after_a_run(loaded: &Loaded) -> u64 {
    let mut world = World::new(&loaded.game);
    (0..90).for_each(|_| world.step(&[Input::RIGHT | Input::JUMP]));
    world.hash()
}

/// What each sample level comes to when every file is saved by `save`.
fn saved_by(save: impl Fn(&str) -> Vec<u8>) -> Vec<(u64, gamma_scene::Look)> {
    let source: Bundle =
        SAMPLES.iter().map(|(path, text)| (path, save(&text.replace('\r', "")))).collect();
    let source = source.with("tiles.png", TILES);
    let outcome = |(path, _): &(&str, _)| {
        let loaded = load(&mut Files::new(&source), path.as_ref(), &Blocks::new()).unwrap();
        (hash_after_a_run(&loaded), loaded.looks.levels[0].clone())
    };
    SAMPLES[..4].iter().map(outcome).collect()
}

#[test]
fn line_endings_byte_order_marks_and_indentation_change_nothing_in_any_format() {
    let expected = saved_by(|text| text.into());
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(saved_by(|text| text.replace('\n', "\r\n").into()) == expected);
    assert!(saved_by(|text| format!("\u{feff}{text}").into()) == expected);
    assert!(saved_by(|text| format!("\n{}\n", text.replace('\n', " \n\t ")).into()) == expected);
    assert!(saved_by(utf16) == expected);
    assert!(saved_by(|text| text.replace("speed = 8", "speed = 7").into()) != expected);
}

#[test]
fn a_text_of_several_lines_plays_the_same_with_crlf() {
    let level = "rules.hello = { on = 'arrived', do = { say = '''\nOne\nTwo''' } }\n";
    let hash = |text: &str| hash_after_a_run(&open(&[("a.toml", text)], "a.toml").unwrap());
    assert_eq!(hash(level), hash(&level.replace('\n', "\r\n")));
    assert_ne!(hash(level), hash(&level.replace("One\n", "One\n\n")));
}

#[test]
fn keys_and_names_may_be_in_capitals_or_as_gammajs_spells_them() {
    let level = r#"
        spawn.back_door = [5, 0]
        templates.old_wood.color = '#804000'
        types.old_guard = { type = 'patrol_enemy', width = 1, height = 1, heading = 'right' }
        [[entities]]
        type = 'old_guard'
        tags = ['one_way']
        template = 'old_wood'
        bottom = 0
        replicate_with = [{ left = 3, limit_left = 2 }, { left = 8, type = ['score_collectable', 'old_guard'] }]
        [[entities]]
        type = 'door'
        points = [[1, 0], [2, 2]]
        spawn_id = 'back_door'"#;
    let camel_case =
        level.split('_').map(|part| part[..1].to_uppercase() + &part[1..]).collect::<String>();
    assert!(camel_case.contains("replicateWith") && camel_case.contains("patrolEnemy"));
    let hash = |path, text: &str| hash_after_a_run(&open(&[(path, text)], path).unwrap());
    assert_eq!(hash("a.toml", &camel_case), hash("a.toml", level));
    assert_eq!(hash("A.TOML", &level.to_uppercase()), hash("a.toml", level));
    assert_eq!(hash("a.toml", &level.replace("'old_", "'OLD ")), hash("a.toml", level));
}

#[test]
fn paths_may_have_spaces_accents_and_backslashes() {
    let [.., (_, map), (_, project), (_, tileset)] = SAMPLES;
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path().join("Mon jeu d'été");
    for (path, bytes) in [
        (
            "game.toml",
            r"levels = ['1 forêt\a.toml', '1 forêt\b.json', '1 forêt/c.tmx', 'd.ldtk']".into(),
        ),
        ("1 forêt/a.toml", r"templates.a.image = '..\mes décors\pavé 1.png'".into()),
        ("1 forêt/b.json", r#"{"sky": {"image": "..\\mes d\u00e9cors\\pavé 1.png"}}"#.into()),
        ("1 forêt/c.tmx", map.replace("tiles.tsx", r"..\mes décors\pavé.tsx").into()),
        ("d.ldtk", project.replace("tiles.png", r"mes décors\\pavé 1.png").into()),
        ("mes décors/pavé.tsx", tileset.replace("tiles.png", r".\pav&#233; 1.png").into()),
        ("mes décors/pavé 1.png", TILES.to_vec()),
    ] {
        std::fs::create_dir_all(home.join(path).parent().unwrap()).unwrap();
        std::fs::write(home.join(path), bytes).unwrap();
    }
    let mut files = Files::new(&Disk);
    load(&mut files, &home, &Blocks::new()).unwrap();
    assert_eq!(files.read().count(), 7);
    assert!(files.read().any(|path| path.ends_with(Path::new("mes décors").join("pavé 1.png"))));
}

#[test]
fn rows_indented_with_both_tabs_and_spaces_are_refused_rather_than_shifted() {
    let found = mistakes_in("tiles.legend.x = 'platform'\ntiles.rows = '''\n    ..x\n\txxx\n'''");
    assert_eq!(
        found,
        [
            "a.toml:4:1: the rows are indented with both tabs and spaces, so they may not line up; use one or the other"
        ]
    );
}

#[test]
fn what_was_pasted_from_a_web_page_is_told_why_it_is_refused() {
    for (file, text, cause) in [
        ("a.toml", "version =\u{a0}1", "special space"),
        ("a.toml", "name = “First”", "curly quotes"),
        ("a.json", "```json\n{}\n```", "Markdown"),
        ("a.json", "{\n// The first\n}", "no comments"),
        ("a.ldtk", "\n", "the file is empty"),
    ] {
        let found = crate::lines(&open(&[(file, text)], file).unwrap_err());
        assert!(found[0].contains(cause), "{found:?}");
    }
}
