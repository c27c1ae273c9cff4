use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use serde_json::Value;

use crate::folder::{Folder, Ran};

#[path = "../../starter/rust/src/lib.rs"]
#[expect(unreachable_pub, reason = "it is a library's root")]
pub(crate) mod rust_starter;

// Including these shows that they compile. They know the library as `game`, as this crate does itself.
#[path = "../../starter/rust/src/main.rs"]
#[expect(dead_code, reason = "it has a `main`")]
mod rust_starter_program;
#[path = "../../starter/rust/tests/scenarios.rs"]
#[expect(dead_code, reason = "it has a `main`")]
mod rust_starter_tests;

#[test]
fn a_new_game_is_sound_tested_and_finishable() {
    let folder = Folder::new();
    folder.gamma("new games/first").exits(0).prints("games/first");
    assert_eq!(folder.gamma("check games/first").exits(0).err, "");
    folder.gamma("test games/first").exits(0).prints("2 passed");
    folder.gamma("solve games/first").exits(0);
    folder.gamma("solve games/first --collectables").exits(0);
    assert!(folder.read("games/first/.github/workflows/test.yml").contains("gamma test"));
    assert!(folder.read("games/first/.github/workflows/release.yml").contains("gamma pack"));
    assert_eq!(folder.read("games/first/gamma.schema.json"), folder.gamma("schema").exits(0).out);
}

#[test]
fn a_new_adventure_is_sound_tested_and_finishable() {
    let folder = Folder::new();
    folder.gamma("new quest --template adventure").exits(0);
    assert_eq!(folder.gamma("check quest").exits(0).err, "");
    folder.gamma("test quest").exits(0).prints("2 passed");
    assert!(!folder.read("quest/game.toml").contains("starter"), "it has an id of its own");
    folder.gamma("new other --template adventur").exits(2).complains("adventure");
}

#[test]
fn each_new_game_has_an_id_of_its_own() {
    let id = || {
        let folder = Folder::new();
        folder.gamma("new game").exits(0);
        folder.read("game/game.toml").parse::<toml::Table>().unwrap()["id"].clone()
    };
    assert_ne!(id(), id());
}

#[test]
fn in_a_games_folder_a_command_with_no_path_means_that_game() {
    let folder = Folder::new();
    folder.gamma("new .").exits(0);
    folder
        .edit("levels/cave.toml", "one_way", "one_wya")
        .gamma("check")
        .exits(2)
        .complains("one_wya");
}

#[test]
fn the_game_takes_any_folders_name() {
    let folder = Folder::new();
    let name = if cfg!(windows) { "Zoë's {name} #1" } else { "Zoë's \"big\" \\ {name}\n#1" };
    Ran::from(folder.command("new --rust").arg(name)).exits(0);
    assert_eq!(rust_starter::app().open(Some(&folder.path(name))).unwrap().settings.name, name);
    folder.read(&format!("{name}/Cargo.toml")).parse::<toml::Table>().unwrap();
}

#[test]
fn only_a_new_folder_or_an_empty_one_is_written_to() {
    let folder = Folder::new();
    folder.write(".git/HEAD", "").gamma("new .").exits(0);
    folder.write("game.toml", "mine").write("notes/a.txt", "mine");
    for used in [".", "game.toml", "notes"] {
        folder.gamma(&format!("new {used}")).exits(2).complains("already exists");
    }
    assert_eq!(folder.read("game.toml"), "mine");
    assert_eq!(fs::read_dir(folder.path("notes")).unwrap().count(), 1);
}

/// The path leaves room, within Linux's 4,095 bytes, for the first folder but not for its file.
#[cfg(target_os = "linux")]
#[test]
fn a_failure_part_way_leaves_nothing() {
    let folder = Folder::new();
    let deep = format!("{}/", "d".repeat(109)).repeat(37);
    folder
        .gamma(&format!("new {deep}"))
        .exits(2)
        .complains("cannot write")
        .complains("release.yml");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 0);
}

#[test]
fn the_rust_games_block_is_needed_passes_its_tests_and_is_in_the_schema() {
    let folder = Folder::new();
    folder.gamma("new --rust .").exits(0).prints(env!("CARGO_MANIFEST_DIR"));
    folder.gamma("check game.toml").exits(2).complains("unknown type `updraft`");
    let own = |arguments| gamma::main_with(rust_starter::app(), arguments);
    assert_eq!(own(vec!["test".into(), folder.path("tests")]), ExitCode::SUCCESS);
    assert_eq!(own(vec!["schema".into(), "-o".into(), folder.path("own.json")]), ExitCode::SUCCESS);
    let schema: Value = serde_json::from_str(&folder.read("own.json")).unwrap();
    assert_eq!(schema["definitions"]["Entity"]["properties"]["lift"]["default"], 12);
}

/// Cargo in a new Rust game, with this workspace's lock file.
fn cargo_in_a_new_game(folder: &Folder) -> Command {
    Ran::from(folder.command("new --rust").arg("Zoë's game")).exits(0);
    let project = folder.path("Zoë's game");
    let lock = Path::new(env!("CARGO_MANIFEST_DIR")).join("Cargo.lock");
    fs::copy(lock, project.join("Cargo.lock")).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(project);
    cargo
}

#[test]
fn cargo_finds_the_rust_games_targets_and_features() {
    let folder = Folder::new();
    let ran = Ran::from(cargo_in_a_new_game(&folder).args(["tree", "--offline", "--depth=1"]));
    ran.exits(0).prints("zo-s-game v0.1.0").prints("gamma-platformer");
    assert!(!ran.err.contains("warning"), "{}", ran.err);
}

/// With this workspace's profile and target folder, so that little is compiled twice.
#[test]
#[ignore = "it checks every dependency again; CI runs it"]
fn the_rust_game_compiles() {
    let folder = Folder::new();
    let mut cargo = cargo_in_a_new_game(&folder);
    cargo.args(["check", "--offline", "--all-targets", "--no-default-features"]);
    cargo
        .args(["--config=profile.dev.debug=false", "--config=profile.dev.package.'*'.opt-level=0"]);
    cargo.arg("--target-dir").arg(Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap());
    let checked = Ran::from(&mut cargo);
    assert!(!checked.exits(0).err.contains("zo-s-game` ("), "it has warnings:\n{}", checked.err);
}
