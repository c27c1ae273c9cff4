//! A stranger's game, beside files of the user's own that it must not take in or overwrite.

use std::fs;
use std::os::unix::fs::symlink;

use crate::folder::{Folder, LEVEL};

const SECRET: &str = "token = 'hunter2'";

/// The game is in `theirs`, and commands run from the folder above, which also has `mine`.
fn beside_my_files() -> Folder {
    let folder = Folder::new();
    for name in ["garden.tmx", "cellar.ldtk", "tiles.tsx", "tiles.png"] {
        let bytes =
            fs::read(format!("{}/levels/editors/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        folder.write(&format!("theirs/{name}"), &bytes).write(&format!("mine/{name}"), &bytes);
    }
    folder.write("mine/secret.toml", SECRET).write("theirs/meadow.toml", LEVEL);
    symlink("../mine", folder.path("theirs/link")).unwrap();
    folder
}

/// Each way in which a file in `theirs` can name one in `mine`.
fn ways_to(folder: &Folder, name: &str) -> [String; 5] {
    _ = symlink(format!("../mine/{name}"), folder.path(&format!("theirs/alias-{name}")));
    [
        format!("../mine/{name}"),
        format!("gone/../../mine/{name}"),
        folder.path("mine").join(name).display().to_string(),
        format!("link/{name}"),
        format!("alias-{name}"),
    ]
}

#[test]
fn no_kind_of_level_packs_an_outside_file() {
    let folder = beside_my_files();
    folder.write("theirs/sky.toml", format!("sky.image = 'tiles.png'\n{LEVEL}"));
    for (level, naming, named) in [
        ("garden.tmx", "garden.tmx", "tiles.tsx"),
        ("garden.tmx", "tiles.tsx", "tiles.png"),
        ("cellar.ldtk", "cellar.ldtk", "tiles.png"),
        ("sky.toml", "sky.toml", "tiles.png"),
    ] {
        let naming = &format!("theirs/{naming}");
        let original = folder.read(naming);
        for way in ways_to(&folder, named) {
            folder.write(naming, original.replace(named, &way));
            folder.gamma(&format!("pack theirs/{level} -o out")).exits(2).complains("cannot pack");
        }
        folder.write(naming, original);
    }
    assert!(!folder.path("out").exists());
}

#[test]
fn a_report_does_not_quote_an_outside_file() {
    let folder = beside_my_files();
    symlink("../mine/secret.toml", folder.path("theirs/link.test.toml")).unwrap();
    for (number, way) in ways_to(&folder, "secret.toml").iter().enumerate() {
        folder.write(&format!("theirs/{number}.test.toml"), format!("level = '{way}'"));
        let scenario = format!("level = 'meadow.toml'\ntape = '{way}'");
        folder.write(&format!("theirs/{number}-tape.test.toml"), scenario);
    }
    let ran = folder.gamma("test theirs --junit out.xml --html out.html");
    ran.exits(2).prints("11 invalid").complains("outside the scenario's project");
    for text in [ran.out, ran.err, folder.read("out.xml"), folder.read("out.html")] {
        assert!(!text.contains("token") && !text.contains("hunter2"), "{text}");
    }
}

#[test]
fn an_outside_picture_is_neither_shown_nor_blessed() {
    let folder = beside_my_files();
    let before = fs::read(folder.path("mine/tiles.png")).unwrap();
    for way in ways_to(&folder, "tiles.png") {
        folder
            .write("theirs/a.test.toml", format!("level = 'meadow.toml'\npicture.file = '{way}'"));
        folder.gamma("test theirs --bless --html out.html").exits(2).complains("a golden picture");
        assert!(!folder.read("out.html").contains("base64"));
    }
    assert!(fs::read(folder.path("mine/tiles.png")).unwrap() == before);
}

#[test]
fn a_picture_that_draws_on_outside_files_says_so() {
    let folder = beside_my_files();
    folder.edit("theirs/tiles.tsx", "tiles.png", "link/tiles.png");
    folder.write("theirs/a.test.toml", "level = 'garden.tmx'\npicture.size = '32x18'");
    let note = "draws on `theirs/link/tiles.png`, outside";
    folder.gamma("test theirs --html out.html").exits(1).prints(note);
    assert!(folder.read("out.html").contains(note));
    folder.gamma("test theirs --bless").exits(0).prints(note);
}

#[test]
fn a_link_where_a_file_is_left_unasked_is_not_followed() {
    let folder = beside_my_files();
    folder.edit("theirs/meadow.toml", "top = 3.75", "top = 30");
    folder.write("theirs/a.test.toml", "level = 'meadow.toml'\nexpect.left = 5");
    fs::create_dir(folder.path("theirs/dist")).unwrap();
    for (link, command) in [
        ("meadow.unsolved.png", "solve meadow.toml --seconds 0"),
        ("a.paths.failed.png", "test"),
        ("dist/theirs", "pack meadow.toml"),
    ] {
        let link = folder.path("theirs").join(link);
        symlink(folder.path("mine/secret.toml"), &link).unwrap();
        folder.command(command).current_dir(folder.path("theirs")).output().unwrap();
        assert!(link.is_file() && !link.is_symlink(), "{command}");
        assert_eq!(folder.read("mine/secret.toml"), SECRET);
    }
}
