//! No command destroys a source file.

use std::fs;

use crate::folder::{Folder, LEVEL};

/// A game with a sprite that Gamma drew, and beside it files that are not the game's.
fn game() -> Folder {
    let folder = Folder::meadow();
    folder.gamma("render meadow.toml --size 8x8 -o sky.png").exits(0);
    folder.write("meadow.toml", format!("sky.image = 'sky.png'\n{LEVEL}")).write("game.toml", "");
    folder.write("a.test.toml", "tape = 'door.tape'\nexpect.score = 1");
    folder
        .write("docs/notes.txt", "# Notes\n")
        .write("docs/page.html", "<!doctype html><title>Mine</title>");
    folder.write("docs/data.json", "{}").write("docs/walk.gif", "GIF89a and so on, and so forth");
    folder.write("docs/game.toml", "");
    image::RgbaImage::new(4, 4).save(folder.path("docs/hero.png")).unwrap();
    folder
}

#[test]
fn an_output_replaces_no_input_and_no_file_of_another_kind() {
    let folder = game();
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut commands = vec![
        "solve meadow.toml -o meadow.toml",
        "solve meadow.toml -o gone/../meadow.toml",
        "solve . -o game.toml",
        "solve meadow.toml -o a.test.toml",
        "solve meadow.toml -o docs/notes.txt",
        "solve meadow.toml -o docs",
        "solve meadow.toml -o docs/game.toml",
        "solve meadow.toml --picture sky.png",
        "solve meadow.toml --picture door.tape",
        "render meadow.toml -o ./docs/../sky.png",
        "render meadow.toml -o docs/hero.png",
        "render meadow.toml -o docs/walk.gif",
        "test --html a.test.toml",
        "test --html docs/page.html",
        "test --html game.toml",
        "test --junit door.tape",
        "fuzz meadow.toml -o meadow.toml",
        "schema -o meadow.toml",
        "schema -o docs/data.json",
        "pack . -o docs/notes.txt",
        "new gone/../docs",
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("sky.png", folder.path("link.png")).unwrap();
        fs::hard_link(folder.path("sky.png"), folder.path("twin.png")).unwrap();
        commands.extend(["render meadow.toml -o link.png", "render meadow.toml -o twin.png"]);
    }
    let before = folder.contents();
    for command in commands {
        assert_eq!(folder.gamma(command).exits(2).out, "", "`{command}` began its work");
        assert!(folder.contents() == before, "{command}");
    }
}

#[test]
fn an_output_replaces_an_earlier_one_or_an_empty_file() {
    let folder = game();
    folder.write("made-by-a-script", "");
    for command in [
        "solve meadow.toml -o way.tape",
        "render meadow.toml --size 8x8 -o out.png",
        "render meadow.toml --size 8x8 -o out.gif",
        "test --html made-by-a-script --junit out.xml",
        "schema -o out.json",
    ] {
        folder.gamma(command).exits(0);
        folder.gamma(command).exits(0);
    }
}

#[test]
fn a_picture_is_known_by_its_mark_or_as_version_0_1_wrote_it() {
    let (folder, render) = (Folder::meadow(), "render meadow.toml --size 8x8 -o a.png");
    folder.write("a.png", include_bytes!("version-1.png")).gamma(render).exits(0);
    // Another encoder gives other bytes. They are Gamma's only while they keep its chunk.
    let marked = fs::read(folder.path("a.png")).unwrap();
    image::open(folder.path("a.png")).unwrap().save(folder.path("a.png")).unwrap();
    folder.gamma(render).exits(2);
    let encoded_again = fs::read(folder.path("a.png")).unwrap();
    folder.write("a.png", [&marked[..45], &encoded_again[33..]].concat()).gamma(render).exits(0);
}

#[test]
fn a_recording_that_is_named_json_is_json() {
    let folder = game();
    let game = &gamma::App::new().open(Some(&folder.path(""))).unwrap().game;
    let tape = &[gamma::prelude::Input::RIGHT; 9].into_iter().collect();
    let recording = gamma::scenario::Recording { level: None, game, tape, expectations: None };
    let save = || recording.save(&folder.path("b.test.json"));
    save().and_then(|()| save()).unwrap();
    folder.gamma("test b.test.json").exits(0);
    folder.edit("b.test.json", "9 right", "9 left").gamma("test b.test.json").exits(1);
    folder.edit("b.test.json", "{", "{ \"solvable\": true,");
    assert!(save().is_err());
}

#[test]
fn a_golden_picture_is_never_a_sprite() {
    let folder = game();
    for (level, file) in [("", "sky.png"), ("level = {}", "sky.png"), ("", "docs/hero.png")] {
        folder.write(
            "a.test.toml",
            format!("{level}\npicture = {{ file = '{file}', size = '8x8' }}"),
        );
        let before = folder.contents();
        folder.gamma("test --bless").exits(2).complains(file);
        assert!(folder.contents() == before, "{level} {file}");
    }
    // This one has the right size, so it is a golden picture that another program has compressed.
    folder.edit("a.test.toml", "8x8", "4x4").gamma("test --bless").exits(0);
}

#[test]
fn a_picture_of_a_failure_takes_no_other_files_place() {
    let folder = game();
    folder.write("a.paths.failed.png", "mine").gamma("test").exits(0);
    folder
        .edit("a.test.toml", "score = 1", "left = 0")
        .gamma("test")
        .exits(1)
        .prints("will not replace");
    assert_eq!(folder.read("a.paths.failed.png"), "mine");
}

#[test]
fn a_recording_replaces_only_a_recording_that_nobody_added_to() {
    let folder = game();
    let game = &gamma::App::new().open(Some(&folder.path(""))).unwrap().game;
    let tape = &[gamma::prelude::Input::RIGHT; 9].into_iter().collect();
    let recording = gamma::scenario::Recording { level: None, game, tape, expectations: None };
    let save = || recording.save(&folder.path("b.test.toml"));
    save().unwrap();
    let recorded = folder.read("b.test.toml");
    folder.write("b.test.toml", format!("\u{feff}{}", recorded.replace('\n', "\r\n")));
    save().unwrap();
    for edited in [
        folder.read("a.test.toml"),
        format!("{recorded}\n[[never]]\nentity = \"character\"\nevent = \"jumped\"\n"),
        format!("solvable = true\n{recorded}"),
        format!("# The way to the coin.\n{recorded}"),
        recorded.replace("alive = true", "alive = true\ngrounded = true"),
        recorded.replace("died", "jumped"),
        recorded.replace("score = 0", "score = { max = 1 }"),
    ] {
        folder.write("b.test.toml", &edited);
        assert!(save().is_err() && folder.read("b.test.toml") == edited, "{edited}");
    }
}

#[test]
fn one_file_for_two_outputs_is_refused_before_either_is_written() {
    let folder = game();
    let before = folder.contents();
    for command in ["solve meadow.toml --html out -o ./out", "test --html out --junit out"] {
        folder.gamma(command).exits(2).complains("two outputs");
    }
    assert_eq!(folder.contents(), before);
}

#[test]
fn a_picture_may_go_to_an_empty_file_of_any_name_but_a_source_s() {
    let folder = game();
    folder.write("tmp.XyZ", "").gamma("render meadow.toml --size 8x8 -o tmp.XyZ").exits(0);
    assert!(fs::read(folder.path("tmp.XyZ")).unwrap().starts_with(b"\x89PNG"));
    folder.gamma("render meadow.toml -o docs/game.toml").exits(2);
    folder.gamma("render meadow.toml -o new.jpg").exits(2).complains("must end in");
}
