//! The window under sway, a Wayland compositor, with no screen.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::YARD;
use crate::desk::{Process, gamma, skip, wait_for};

const NOBODY: u32 = 65534;
const CONFIG: &str = "output * resolution 320x180\nxwayland disable\nswaybg_command -";

/// A compositor, and the yard in a window on it.
struct Sway {
    /// It goes first, since a game that is stuck in drawing ends only then.
    _sway: Process,
    game: Option<Process>,
    folder: TempDir,
}

impl Sway {
    fn new() -> Option<Self> {
        let folder = TempDir::new().unwrap();
        let path = folder.path();
        fs::write(path.join("yard.toml"), YARD).unwrap();
        fs::write(path.join("config"), CONFIG).unwrap();
        let mut sway = Command::new("sway");
        // sway does not run as root.
        if path.metadata().unwrap().uid() == 0 {
            std::os::unix::fs::chown(path, Some(NOBODY), None).unwrap();
            fs::set_permissions(path.join("config"), Permissions::from_mode(0o644)).unwrap();
            sway.uid(NOBODY).gid(NOBODY);
        }
        sway.args(["--config", "config"]).current_dir(path).stderr(Stdio::null()).env_clear();
        sway.env("XDG_RUNTIME_DIR", path).env("SWAYSOCK", path.join("commands"));
        sway.envs([("WLR_BACKENDS", "headless"), ("WLR_RENDERER", "pixman")]);
        let _sway = Process(sway.spawn().inspect_err(|_| skip("sway")).ok()?);
        let sway = Self { _sway, game: None, folder };
        wait_for("sway", || sway.ask("--type get_version"));
        Some(sway)
    }

    fn ask(&self, words: &str) -> Option<String> {
        let mut swaymsg = Command::new("swaymsg");
        swaymsg.args(words.split(' ')).env("SWAYSOCK", self.folder.path().join("commands"));
        let output = swaymsg.output().unwrap();
        output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
    }

    fn gamma(&self, arguments: &str) -> Command {
        let mut command = gamma(self.folder.path(), arguments);
        command.env("XDG_RUNTIME_DIR", self.folder.path()).env("WAYLAND_DISPLAY", "wayland-1");
        command
    }

    /// Starts the game, and waits for its window.
    fn play(&mut self, renderer: &str) {
        let mut game =
            self.gamma(&format!("play yard.toml --record run.tape --renderer {renderer}"));
        let protocol = File::create(self.folder.path().join("protocol")).unwrap();
        self.game = Some(Process(game.env("WAYLAND_DEBUG", "1").stderr(protocol).spawn().unwrap()));
        let title = format!("Yard, recording ({renderer})");
        wait_for(&title, || self.ask("--type get_tree").filter(|tree| tree.contains(&title)));
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap_or_default()
    }

    /// How many ticks have been recorded. No key is pressed, so the tape's last line has them all.
    fn ticks(&self) -> usize {
        self.read("run.tape").lines().last().and_then(|line| line.parse().ok()).unwrap_or(0)
    }

    /// How many pictures the game has given to the compositor.
    fn frames(&self) -> usize {
        self.read("protocol").matches(".attach(").count()
    }
}

fn wait_for_more(what: &str, more: usize, count: impl Fn() -> usize) {
    let before = count();
    wait_for(what, || (count() >= before + more).then_some(()));
}

fn plays_on_while_hidden(renderer: &str) {
    let Some(mut sway) = Sway::new() else { return };
    sway.play(renderer);
    sway.ask("workspace 2").unwrap();
    // More than the tape can have been behind by.
    wait_for_more("ticks while the window is hidden", 90, || sway.ticks());
    sway.ask("workspace 1").unwrap();
    wait_for_more("frames once it is shown again", 10, || sway.frames());
    sway.ask("[app_id=^gamma$] move scratchpad").expect("the window has its program's name");
    let game = sway.game.as_mut().unwrap();
    game.signal("TERM");
    assert!(game.ends_well());
}

#[test]
fn a_hidden_window_plays_on_with_the_cpu() {
    plays_on_while_hidden("headless");
}

#[test]
#[cfg(feature = "wgpu")]
fn a_hidden_window_plays_on_with_wgpu() {
    if gamma::render_wgpu::WgpuRenderer::offscreen().is_err() {
        return skip("a graphics adapter");
    }
    plays_on_while_hidden("wgpu");
}

#[test]
#[cfg(feature = "wgpu")]
fn with_no_adapter_the_message_has_the_cause() {
    let Some(sway) = Sway::new() else { return };
    let mut game = sway.gamma("play yard.toml --renderer wgpu");
    let output = game.env("WGPU_BACKEND", "metal").output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(said.contains("no graphics adapter") && said.contains("metal support not"), "{said}");
}
