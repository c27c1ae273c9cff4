//! The program for Windows, under Wine. `tools/wine/run` builds it, and runs these one at a time.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::desk::{Desk, Window, wait_for};
use crate::{walk_there_and_back, yard};

/// The yard, on a display that Wine has to itself.
struct Wine(Desk);

impl Wine {
    fn new() -> Self {
        Self(yard().expect("Wine needs a display"))
    }

    fn run(&self, program: &Path) -> Command {
        let mut command = self.0.program("wine".as_ref());
        command.arg(program);
        command
    }

    fn walk(&self, window: &Window) {
        // Only a window that is all on the screen can be looked at.
        self.0.xdotool(&format!("windowsize --sync {} 1200 675", window.id));
        walk_there_and_back(&self.0, window);
    }

    /// Makes the yard into a game for Windows, with the program for Linux.
    fn pack(&self) -> PathBuf {
        fs::write(self.0.path("game.toml"), "name = 'My Game'\nid = 'mine'").unwrap();
        assert!(
            self.0.gamma("pack . -o game.exe --player").arg(player()).status().unwrap().success()
        );
        self.0.path("game.exe")
    }
}

/// Wine's own programs would hold on to the display. This stops those of `WINEPREFIX` alone.
impl Drop for Wine {
    fn drop(&mut self) {
        for option in ["--kill", "--wait"] {
            Command::new("wineserver").arg(option).status().unwrap();
        }
    }
}

fn player() -> PathBuf {
    env::var_os("GAMMA_EXE").expect("tools/wine/run sets GAMMA_EXE").into()
}

fn photograph(window: &Window, name: &str) {
    window.photograph(&player().with_file_name(name).with_extension("png"));
}

#[test]
#[ignore = "tools/wine/run runs it"]
fn keys_move_the_character_on_both_renderers_and_wgpu_gives_up_its_window() {
    let wine = Wine::new();
    let (desk, mut game) = (&wine.0, wine.run(&player()));
    // Wine 8.0 cannot compile shaders for DirectX 12.
    game.env("WGPU_BACKEND", "vulkan");
    let mut window = desk.open(game.args(["play", "yard.toml", "--renderer", "headless"]));
    let first = window.id;
    for (renderer, is_in_first_window) in [("wgpu", true), ("headless", false)] {
        desk.xdotool("key F2");
        window = window.replaced(&format!("({renderer})"));
        assert_eq!(window.id == first, is_in_first_window);
        wine.walk(&window);
        photograph(&window, renderer);
    }
    desk.xdotool("key Escape Up Return");
    assert!(window.ends_well());
}

#[test]
#[ignore = "tools/wine/run runs it"]
fn a_game_that_was_packed_on_linux_plays_and_saves_with_no_console() {
    let wine = Wine::new();
    let (desk, game) = (&wine.0, wine.pack());
    // `start` gives a console to any program that asks for one, as Explorer does.
    let mut start = wine.run("start".as_ref());
    start.args(["/wait", "/unix"]).arg(&game).env("GAMMA_SAVES", "saves");
    let window = desk.open_titled(&mut start, "My Game");
    wine.walk(&window);
    assert_eq!(desk.titles(), ["My Game"]);
    window.close();
    assert!(window.ends_well());
    let saved = fs::read_to_string(desk.path("saves/mine/progress.toml")).unwrap();
    assert!(saved.contains("score = 1\n"), "{saved}");

    let run = ["run", "--random", "1", "--trace"];
    let [on_windows, on_linux] = [wine.run(&game).args(run), desk.gamma("").args(run)]
        .map(|command| String::from_utf8(command.output().unwrap().stdout).unwrap());
    assert!(on_linux.contains("hash") && on_windows == on_linux);
}

#[test]
#[ignore = "tools/wine/run runs it"]
fn a_packed_games_fatal_error_is_shown_to_its_player() {
    let wine = Wine::new();
    let (desk, game) = (&wine.0, wine.pack());
    let whole = fs::read(&game).unwrap();
    fs::write(&game, &whole[..whole.len() - 1]).unwrap();
    let message = desk.open_titled(&mut wine.run(&game), "The game cannot go on");
    wait_for("its text", || message.columns_of([0x000000])[0]);
    photograph(&message, "error");
    desk.xdotool("key Return");
    assert!(!message.ends_well());

    let said = wine.run(&game).arg("run").output().unwrap().stderr;
    assert!(String::from_utf8_lossy(&said).contains("damaged"), "a script gets no message box");
}
