use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::process::Command;

use crate::folder::{Folder, LEVEL, Ran};

impl Folder {
    /// Runs a program in this folder.
    fn packed(&self, program: &str, arguments: &str) -> Ran {
        let mut command = Command::new(self.path(program));
        Ran::from(command.args(arguments.split_whitespace()).current_dir(self.path("")))
    }

    fn size(&self, name: &str) -> u64 {
        self.path(name).metadata().unwrap().len()
    }
}

/// A game in `game`, beside a level that is not its own.
fn game_listing(level: &str) -> Folder {
    let folder = Folder::meadow();
    folder.write("game/own.toml", LEVEL);
    folder.write("game/game.toml", format!("levels = ['{level}']"));
    folder
}

#[test]
fn a_packed_game_plays_and_looks_the_same_without_its_folder() {
    let folder = Folder::new();
    folder.gamma("new game").exits(0);
    folder.write("game/notes.txt", "a private note");
    let packing = folder.gamma("pack game");
    assert_eq!(packing.exits(0).prints("coin.wav").out.lines().count(), 8 + 1, "{}", packing.out);
    let trace = folder.gamma("run game --random 1 --trace").json();
    folder.gamma("render game --size 160x90 -o loose.png").exits(0);
    fs::remove_dir_all(folder.path("game")).unwrap();

    let program = &format!("dist/game{EXE_SUFFIX}");
    assert_eq!(folder.packed(program, "run --random 1 --trace").json(), trace);
    folder.packed(program, "render --size 160x90 -o packed.png").exits(0);
    let [loose, packed] = ["loose.png", "packed.png"].map(|it| fs::read(folder.path(it)).unwrap());
    assert!(loose == packed);
    let bytes = fs::read(folder.path(program)).unwrap();
    assert!(!String::from_utf8_lossy(&bytes[bytes.len() - 100_000..]).contains("a private note"));
}

#[test]
fn packing_from_a_packed_program_replaces_its_game() {
    let folder = game_listing("own.toml");
    folder.edit("meadow.toml", "Meadow", "Other").gamma("pack meadow.toml -o first.exe").exits(0);
    folder.packed("first.exe", "run").exits(0).prints("Other");
    folder.gamma("pack game -o direct.exe").exits(0);
    folder.packed("first.exe", "pack game -o second.exe").exits(0);
    folder.packed("second.exe", "pack -o third.exe").exits(0);
    folder.packed("third.exe", "run").exits(0).prints("Meadow");
    assert_eq!(
        ["second.exe", "third.exe"].map(|it| folder.size(it)),
        [folder.size("direct.exe"); 2]
    );
}

#[test]
fn a_packed_game_keeps_the_designers_notes_from_the_player() {
    let folder = game_listing("own.toml");
    folder.write("game/own.toml", format!("hud.top_left = [{{ value = 'blink' }}]\n{LEVEL}"));
    folder.gamma("check game").exits(0).complains("note");
    folder.gamma("pack game -o out.exe").exits(0);
    // This has the notes that `play` would print, and needs no window.
    assert_eq!(folder.packed("out.exe", "check").exits(0).err, "");
}

#[test]
fn the_built_in_game_packs_too() {
    let folder = Folder::new();
    folder.gamma("pack -o own.exe").exits(0);
    assert_eq!(folder.packed("own.exe", "run --json").json(), folder.gamma("run --json").json());
}

#[test]
fn nothing_outside_the_folder_is_packed() {
    let folder = game_listing("../meadow.toml");
    let refused = || {
        let from_within = Ran::from(folder.command("pack .").current_dir(folder.path("game")));
        for ran in [folder.gamma("pack game"), from_within] {
            ran.exits(2).complains("cannot pack").complains("meadow.toml");
        }
        assert!(!folder.path("dist").exists() && !folder.path("game/dist").exists());
    };
    refused();
    folder.edit("game/game.toml", "../meadow.toml", folder.path("meadow.toml").to_str().unwrap());
    refused();
    #[cfg(unix)]
    for (target, link, level) in
        [("../meadow.toml", "a.toml", "a.toml"), ("..", "up", "up/meadow.toml")]
    {
        std::os::unix::fs::symlink(target, folder.path("game").join(link)).unwrap();
        folder.write("game/game.toml", format!("levels = ['{level}']"));
        refused();
    }
}

#[cfg(unix)]
#[test]
fn links_within_the_folder_and_to_it_are_followed() {
    let folder = game_listing("alias.toml");
    std::os::unix::fs::symlink("own.toml", folder.path("game/alias.toml")).unwrap();
    std::os::unix::fs::symlink("game", folder.path("link")).unwrap();
    folder.gamma("pack link -o out").exits(0);
    folder.packed("out", "run").exits(0).prints("Meadow");
}

#[test]
fn a_game_that_would_not_open_is_refused_and_nothing_is_lost() {
    let folder = game_listing("own.toml");
    folder.gamma("pack game -o game/own.toml").exits(2).complains("one of the game's files");
    assert_eq!(folder.read("game/own.toml"), LEVEL);

    folder.write("out", "the last release: GammaPak");
    folder.edit("game/game.toml", "own.toml", folder.path("game/own.toml").to_str().unwrap());
    Ran::from(folder.command("pack -o out").arg(folder.path("game")))
        .exits(2)
        .complains("absolute");
    folder.edit("game/own.toml", "door", "dor").gamma("pack game -o out").exits(2).complains("dor");
    assert_eq!(folder.read("out"), "the last release: GammaPak");
}

/// The damage is done by other programs: a file that this one had open for writing could be held
/// by another test's child, and would then not start.
#[cfg(target_os = "linux")]
#[test]
fn a_damaged_program_says_so() {
    let folder = game_listing("own.toml");
    folder.gamma("pack game -o whole").exits(0);
    let overwrite = |from_end| {
        let at = folder.size("whole") - from_end;
        format!("printf '~' | dd of=damaged bs=1 seek={at} conv=notrunc")
    };
    for damage in [overwrite(100), overwrite(17), overwrite(1), "truncate -s -100 damaged".into()] {
        let script = format!("cp whole damaged && {damage}");
        Ran::from(Command::new("sh").args(["-c", &script]).current_dir(folder.path(""))).exits(0);
        folder.packed("damaged", "run").exits(2).complains("attached to this program is damaged");
    }
}
