use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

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

/// What `pack` looks at in a program: the header of one for Windows's console, and Gamma's stamp.
fn windows_player(version: &str) -> Vec<u8> {
    let mut program = vec![0; 0x200];
    for (at, bytes) in [(0, &b"MZ"[..]), (0x3c, b"\x80"), (0x80, b"PE"), (0xdc, b"\x03")] {
        program[at..][..bytes.len()].copy_from_slice(bytes);
    }
    // In two parts, or this program would hold a second stamp.
    let words = ["A game is attached", "to this file"].join(" ");
    [program, format!("{words}\0{version}\0").into()].concat()
}

#[test]
fn a_player_for_another_system_decides_the_programs_name_and_changes() {
    let (folder, mut player) =
        (game_listing("own.toml"), windows_player(env!("CARGO_PKG_VERSION")));
    folder.write("player", &player).gamma("pack game --player player").exits(0).prints("game.exe");
    let packed = fs::read(folder.path("dist/game.exe")).unwrap();
    let changed = (0..player.len()).filter(|&at| packed[at] != player[at]);
    let changes: Vec<_> = changed.map(|at| (at, packed[at])).collect();
    assert_eq!(changes, [(0xdc, 2), (0x200 + 31, 1)], "the subsystem, and the stamp's flag");

    player[..4].copy_from_slice(b"\xcf\xfa\xed\xfe");
    folder.write("player", &player).gamma("pack game --player player").exits(0);
    let for_macos = fs::read(folder.path("dist/game")).unwrap();
    assert!(for_macos == [&player, &packed[player.len()..]].concat(), "its signature must hold");
}

#[test]
fn a_player_that_could_not_play_the_game_is_refused() {
    let (folder, good) = (game_listing("own.toml"), windows_player(env!("CARGO_PKG_VERSION")));
    for (player, complaint) in [
        (&windows_player(concat!(env!("CARGO_PKG_VERSION"), "-beta"))[..], "another version"),
        (&good[..0x200 + 31], "another version"),
        (&good[..0x200], "is not `gamma`"),
        (&good[..0xdd], "is not a program"),
        (&good[0x200..], "is not a program"),
        (b"", "is not a program"),
    ] {
        folder
            .write("player", player)
            .gamma("pack game --player player")
            .exits(2)
            .complains(complaint);
    }
    folder.gamma("pack game --player plaier").exits(2).complains("did you mean `player`");
    assert!(!folder.path("dist").exists());
}

#[test]
fn a_rust_game_is_not_packed_with_plain_gamma() {
    let folder = Folder::new();
    folder.gamma("new --rust game").exits(0);
    let pack = |player: &Path| {
        let (game, output) = (folder.path("game"), folder.path("out"));
        let words = [Path::new("pack"), &game, "--player".as_ref(), player, "-o".as_ref(), &output];
        gamma::main_with(crate::app(), words)
    };
    assert_eq!(pack(env!("CARGO_BIN_EXE_gamma").as_ref()), ExitCode::from(2));
    folder.write("own", windows_player(env!("CARGO_PKG_VERSION")));
    assert_eq!(pack(&folder.path("own")), ExitCode::SUCCESS);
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
