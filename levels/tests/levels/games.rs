//! Games of several files.

use std::fs;
use std::path::Path;

use gamma_engine::{Blocks, Input, Vector, World};
use gamma_levels::{Disk, Document, Files, Loaded, TextFile, load, load_inline};

use crate::{assert_start, bounds, bundle, lines, open};

const CAVE: &str = "name = 'The Cave'\nspawn.back = [7, 0]";

fn names(loaded: &Loaded) -> Vec<&str> {
    loaded.game.level_names().collect()
}

/// A level whose character starts in a door.
fn door_to(level: &str) -> String {
    format!(
        "entities = [{{ type = 'door', points = [[0, -1], [1, 1]], level = {level}, spawn = 'back' }}]"
    )
}

fn assert_leads_to_the_cave(loaded: &Loaded) {
    let mut world = World::new(&loaded.game);
    world.step(&[]);
    assert_eq!(world.character().bounds().position(), Vector::new(7, 0));
}

#[test]
fn a_folder_takes_its_levels_in_order_of_name() {
    let files = [
        "g/level10.toml",
        "g/Level2.toml",
        "g/level2.test.toml",
        "g/Cargo.toml",
        "g/notes.txt",
        "g/.#x.toml",
    ];
    let loaded = open(&files.map(|path| (path, "")), "g").unwrap();
    assert_eq!(names(&loaded), ["Level2", "level10"]);
    assert_eq!(loaded.settings.name, "g");
    assert_eq!(
        names(&open(&[("g/game.toml", ""), ("g/levels/a.json", "{}")], "g/").unwrap()),
        ["a"]
    );
    assert_start(
        &lines(&open(&[("g/notes.txt", "")], "g").unwrap_err()),
        &["g: this game has no levels"],
    );
}

#[test]
fn a_door_names_a_level_by_name_file_or_number() {
    for level in ["'The Cave'", "'the_cave'", "'second.toml'", "'Second'", "'.\\second.toml'", "1"]
    {
        let files =
            [("g/first.toml", &*door_to(level)), ("g/second.toml", CAVE), ("g/third.toml", "")];
        assert_leads_to_the_cave(&open(&files, "g").unwrap());
        let lone = open(&files, "g/first.toml").unwrap();
        assert_leads_to_the_cave(&lone);
        assert_eq!(names(&lone), ["first", "The Cave"]);
    }
    let files = [("a.toml", &*door_to("'secnod'")), ("second.toml", CAVE)];
    assert_start(
        &lines(&open(&files, "a.toml").unwrap_err()),
        &["a.toml:1:66: unknown level `secnod`; did you mean `second`?"],
    );
}

#[test]
fn a_broken_level_does_not_make_the_doors_to_it_wrong() {
    let files = [
        ("a.toml", &*door_to("'The Cave'")),
        ("b.toml", &*door_to("'c'")),
        ("c.toml", "name = 'The Cave"),
    ];
    assert_start(&lines(&open(&files, ".").unwrap_err()), &["c.toml:1:17:"]);
}

#[test]
fn an_inline_level_reaches_the_files_beside_its_own() {
    let scenario = TextFile::new("g/a.test.toml", format!("[level]\n{}", door_to("'cave'")));
    let (document, source) = (Document::parse(scenario).unwrap(), bundle(&[("g/cave.toml", CAVE)]));
    let level = document.root().get("level").unwrap();
    assert_leads_to_the_cave(
        &load_inline(&mut Files::new(&source), level, &Blocks::new()).unwrap(),
    );
}

#[test]
fn a_listed_level_opens_as_part_of_its_game() {
    let folder = tempfile::tempdir().unwrap();
    let game = folder.path().join("Mon été");
    fs::create_dir_all(game.join("levels")).unwrap();
    fs::write(
        game.join("game.toml"),
        "name = 'Both'\nlevels = ['levels\\b.toml', 'levels/a.toml']",
    )
    .unwrap();
    for name in ["a", "b", "stray"] {
        fs::write(game.join(format!("levels/{name}.toml")), "").unwrap();
    }
    let mut files = Files::new(&Disk);
    let loaded = load(&mut files, &game.join("levels/../levels/a.toml"), &Blocks::new()).unwrap();
    assert_eq!(
        (names(&loaded), loaded.game.first_level(), &*loaded.settings.name),
        (vec!["b", "a"], 1, "Both")
    );
    assert_eq!(files.read().count(), 3);

    let mut files = Files::new(&Disk);
    let stray = load(&mut files, &game.join("levels/stray.toml"), &Blocks::new()).unwrap();
    assert_eq!((names(&stray), files.read().count()), (vec!["stray"], 1));
    assert!(stray.notes[0].message.contains("does not list this level"));
}

#[test]
fn a_level_builds_on_what_its_game_shares() {
    let game = "character = { width = 2, height = 3 }
                types.rock = { width = 4, height = 4 }
                templates.Grey.color = '#888888'
                camera.zoom = 2";
    let level = "character.height = 1
                 types.rock = { type = 'rock', height = 1, template = 'grey' }
                 entities = [{ id = 'a', type = 'rock', left = 5, bottom = 0 }]";
    let loaded = open(&[("game.toml", game), ("a.toml", level)], "game.toml").unwrap();
    let world = World::new(&loaded.game);
    assert_eq!(world.character().bounds().size(), Vector::new(2, 1));
    assert_eq!(bounds(&world, "a").size(), Vector::new(4, 1));
    assert_eq!(loaded.looks.levels[0].camera.zoom, Some(2.0));
}

#[test]
fn keys_sounds_and_music_become_settings() {
    let game = r"players = 2
                 actions = ['throw_bomb']
                 music = 'sound\tune.ogg'
                 keys = { Jump = ['z', 'space'], p2.throwBomb = 'b' }
                 sounds.jumped = { file = 'sound/hop.wav', volume = 0.5 }";
    let files = [
        ("g/game.toml", game),
        ("g/a.toml", ""),
        ("g/b.toml", "music = false"),
        ("g/sound/tune.ogg", "tune"),
        ("g/sound/hop.wav", "hop"),
    ];
    let Loaded { game, settings, .. } = open(&files, "g").unwrap();
    let keys: Vec<_> =
        settings.keys.iter().map(|it| (it.player, it.action, it.keys.len())).collect();
    assert_eq!(keys, [(0, Input::JUMP, 2), (1, game.action("throw_bomb").unwrap(), 1)]);
    assert_eq!(
        (&*settings.sounds["jumped"].bytes, settings.sounds["jumped"].volume),
        (&b"hop"[..], 0.5)
    );
    let music: Vec<_> =
        settings.music.iter().map(|music| music.as_ref().map(|it| &*it.path)).collect();
    assert_eq!(music, [Some(Path::new("g/sound/tune.ogg")), None]);
}

#[test]
fn an_unknown_key_name_is_a_mistake() {
    let game = "[keys]\nleft = ['ArrowLeft', 'KeyA', 'pad_left']\njump = ['Z', 'Spcae']";
    let mistakes = open(&[("game.toml", game), ("a.toml", "")], ".").unwrap_err();
    let expected = "game.toml:3:14: unknown key or button `Spcae`; did you mean `Space`?";
    assert_eq!(lines(&mistakes), [expected]);
}

#[test]
fn mistakes_in_a_game_file_have_places() {
    let game = "levels = ['a.toml', 'cave.tml']\nkeys = { jmup = 'z', p2.jump = 'x' }\nsounds.died = 'x.wav'\nentities = []";
    let expected = [
        "game.toml:1:21: cannot find `cave.tml`; did you mean `cave.toml`?",
        "game.toml:2:10: unknown action `jmup`; did you mean `jump`?",
        "game.toml:2:25: there is no player 2",
        "game.toml:3:15: cannot find `x.wav`",
        "game.toml:4:1: the key `entities` belongs in a level's file",
        "a.toml:1:1: the key `players` belongs in `game.toml`",
    ];
    let files = [("game.toml", game), ("a.toml", "players = 2"), ("cave.toml", "")];
    assert_start(&lines(&open(&files, ".").unwrap_err()), &expected);
}

#[test]
fn two_levels_of_one_name_get_a_note() {
    let notes = open(&[("a.toml", CAVE), ("b.toml", CAVE)], ".").unwrap().notes;
    assert_start(
        &[notes[0].to_string()],
        &["b.toml:1:8: note: an earlier level has this name too"],
    );
}

#[test]
fn an_unlisted_level_is_told_why_it_lacks_the_games_types() {
    let files =
        [("game.toml", "levels = ['a.toml']\ntypes.lamp = {}"), ("b.toml", "entities = ['lamp']")];
    let expected = "b.toml:1:13: unknown type `lamp`; `game.toml` does not list this level";
    assert_start(&lines(&open(&files, "b.toml").unwrap_err()), &[expected]);
}

#[test]
fn a_game_or_a_lone_level_may_have_an_id() {
    let files =
        [("g/game.toml", "id = 'q'"), ("g/a.toml", ""), ("b.toml", "id = 'r'"), ("c.toml", "")];
    let id = |path| open(&files, path).unwrap().settings.id;
    assert_eq!(["g", "g/a.toml", "b.toml"].map(|path| id(path).unwrap()), ["q", "q", "r"]);
    assert_eq!(id("c.toml"), None);
    let files = [("g/game.toml", "id = ' '"), ("g/a.toml", "id = 'q'")];
    assert_start(
        &lines(&open(&files, "g").unwrap_err()),
        &["g/a.toml:1:1: the key `id` belongs in `game.toml`", "g/game.toml:1:6: expected a name"],
    );
}

#[test]
fn a_level_has_the_same_path_however_its_game_is_opened() {
    let list = r"levels = ['forest/1.toml', '.\cave\1.toml', '../common/1.toml']";
    for folder in ["", "g", "../g", "/home/g", ".."] {
        let paths = ["game.toml", "forest/1.toml", "cave/1.toml", "../common/1.toml"];
        let paths = paths.map(|path| Path::new(folder).join(path).display().to_string());
        let files: Vec<_> = paths.iter().map(String::as_str).zip([list, "", "", ""]).collect();
        for opened in [folder, &paths[0], &paths[2]] {
            let game = open(&files, opened).unwrap().game;
            let found: Vec<_> = game.level_paths().collect();
            assert_eq!(found, ["forest/1.toml", "cave/1.toml", "../common/1.toml"], "{opened}");
        }
    }
}

#[test]
fn an_editors_level_is_known_by_its_map_or_its_iid() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("editors");
    let path = |file| {
        let loaded = load(&mut Files::new(&Disk), &folder.join(file), &Blocks::new()).unwrap();
        loaded.game.level_paths().next().unwrap().to_owned()
    };
    assert_eq!(path("garden.tmx"), "garden.tmx");
    let iid = path("cellar.ldtk").strip_prefix("cellar.ldtk#").unwrap().to_owned();
    let project = fs::read_to_string(folder.join("cellar.ldtk")).unwrap();
    assert!(project.contains(&format!(r#""iid": "{iid}""#)), "{iid}");
}

#[test]
fn a_door_tells_files_of_one_name_apart_by_path_or_gets_a_note() {
    let game = |door_in: &str, level: &str| {
        let door = door_to(level);
        let list = format!("levels = ['{door_in}', 'forest/1.toml', 'cave/1.toml']");
        let files = [
            ("g/game.toml", &*list),
            (&format!("g/{door_in}"), &*door),
            ("g/forest/1.toml", "spawn.back = [3, 0]"),
            ("g/cave/1.toml", "spawn.back = [7, 0]"),
        ];
        open(&files, "g")
    };
    for level in ["'cave/1'", "'cave/1.toml'", r"'cave\1'"] {
        assert_leads_to_the_cave(&game("hub.toml", level).unwrap());
        assert_leads_to_the_cave(&game("forest/2.toml", level).unwrap());
    }
    assert_leads_to_the_cave(&game("forest/2.toml", "'../cave/1'").unwrap());
    assert_leads_to_the_cave(&game("cave/2.toml", "'1.toml'").unwrap());
    assert!(game("hub.toml", "'cave/1'").unwrap().notes.is_empty());
    for level in ["'1'", "'1.toml'"] {
        let notes = game("hub.toml", level).unwrap().notes;
        let end = "leads to `forest/1.toml`; write that path, or another such as `cave/1.toml`";
        assert!(notes.len() == 1 && notes[0].message.ends_with(end), "{notes:?}");
    }
}

#[test]
fn a_type_of_the_game_means_in_each_level_what_that_level_makes_of_it() {
    let game = "types.fast = { speed = 3 }
        types.bat = { type = ['fast', 'enemy'], width = 1, height = 1 }
        types.edge = { type = 'door', offset = [1, 0], width = 1, height = 1 }";
    let own = "types.fast = { speed = 9 }";
    let files = [
        ("g/game.toml", game),
        ("g/a.toml", ""),
        ("g/b.toml", ""),
        ("g/c.toml", own),
        ("g/d.toml", ""),
    ];
    let game = open(&files, "g").unwrap().game;
    for (level, speed) in [3, 3, 9, 3].into_iter().enumerate() {
        let mut world = World::new(&game.clone().starting_at(level).unwrap());
        let [bat, edge] = ["bat", "edge"].map(|name| world.spawn(name, (5, 5)).unwrap());
        assert_eq!(world.get(bat).unwrap().spec().get("speed"), Some(&speed.into()));
        assert_eq!(world.get(edge).unwrap().destination().unwrap().level, level);
        let fast = world.types().find(|it| it.0 == "fast").unwrap().1;
        assert_eq!(fast.get("speed"), Some(&speed.into()));
    }
}
