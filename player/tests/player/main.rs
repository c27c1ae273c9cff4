//! Whole sessions, driven as the window drives them, with a made-up clock.

#[path = "../../../tests/cli/alone.rs"]
mod alone;
mod controls;
mod memory;
mod menus;
#[cfg(feature = "net")]
mod network;
mod recording;
mod reloading;
mod saving;
mod timing;
mod touch;

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use gamma_engine::render::{Image, RenderHelper};
use gamma_engine::{Blocks, Game, Input, Vector, World};
use gamma_levels::{AppError, Disk, Files, Key, Loaded, Tape, load};
use gamma_player::desktop::{Connect, Launch, Watcher};
use gamma_player::{Button, Request, Session};
use gamma_render_headless::HeadlessRenderer;
use glam::UVec2;
use tempfile::TempDir;

const FIELD: &str = "
name = 'Field'
spawn.main = [1, 1]
[[entities]]
left = -100
right = 100
top = 1
height = 1
";

/// Rounded up, so that each one brings a tick.
const TICK: Duration = Duration::from_nanos(16_666_667);

/// A folder with games in it, and their saves.
struct Folder {
    root: TempDir,
    /// What is done to each game that is opened.
    setup: fn(Game) -> Game,
    has_tools: bool,
    /// Links the next game that is played to other machines.
    connect: RefCell<Option<Box<Connect<'static>>>>,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let (root, connect) = (TempDir::new().unwrap(), RefCell::default());
        let folder = Self { root, setup: |game| game, has_tools: true, connect };
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn field() -> Self {
        Self::with(&[("field.toml", FIELD)])
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// Each version gets a time of its own, however coarse the file system's clock.
    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        let before = path.metadata().and_then(|file| file.modified());
        gamma_output::write_atomically(&path, bytes).unwrap();
        if let Ok(before) = before {
            let file = fs::File::options().write(true).open(path).unwrap();
            file.set_modified(before + Duration::from_secs(2)).unwrap();
        }
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn play(&self, path: &str) -> Player<'_> {
        self.play_with(path, None, None).unwrap()
    }

    fn play_with(
        &self,
        path: &str,
        record: Option<&str>,
        inputs: Option<&str>,
    ) -> Result<Player<'_>, AppError> {
        let [path, record, inputs] =
            [Some(path), record, inputs].map(|name| name.map(|name| self.path(name)));
        let path = path.expect("it was given");
        let setup = self.setup;
        let launch = Launch {
            source: &Disk,
            path: Some(path.clone()),
            is_whole_game: path.is_dir(),
            open: Box::new(move |files| open(files, &path, setup)),
            saves: Some(self.path("saves")),
            record,
            inputs,
            connect: self.connect.borrow_mut().take(),
            has_tools: self.has_tools,
            log: |text| eprintln!("{text}"),
        };
        let (session, watcher) = Box::leak(Box::new(launch)).begin()?;
        Ok(Player { session, watcher, now: Duration::ZERO, renderer: HeadlessRenderer::new() })
    }

    /// Where a tape leads from a fresh start.
    fn replay(&self, path: &str, tape: &str) -> World {
        let game = open(&mut Files::new(&Disk), &self.path(path), self.setup).unwrap().game;
        let tape = Tape::open(&mut Files::new(&Disk), &self.path(tape), &game).unwrap();
        let mut world = World::new(&game);
        tape.iter().for_each(|inputs| world.step(inputs));
        world
    }
}

fn open(files: &mut Files, path: &Path, setup: fn(Game) -> Game) -> Result<Loaded, AppError> {
    let loaded = load(files, path, &Blocks::new())?;
    Ok(Loaded { game: setup(loaded.game), ..loaded })
}

fn button(name: &str) -> Button {
    Button { key: Key::named(name).next().unwrap(), pad: 0 }
}

struct Player<'a> {
    session: Session,
    watcher: Watcher<'a>,
    now: Duration,
    renderer: HeadlessRenderer,
}

impl Player<'_> {
    fn pass(&mut self, time: Duration) {
        self.now += time;
        self.session.advance(self.now);
    }

    fn ticks(&mut self, count: u32) {
        (0..count).for_each(|_| self.pass(TICK));
    }

    /// What the first player holds on each of the next ticks.
    fn held_over(&mut self, count: u32) -> Vec<Input> {
        let tick = |_| {
            self.pass(TICK);
            self.world().character().held()
        };
        (0..count).map(tick).collect()
    }

    fn press(&mut self, key: &str) -> Option<Request> {
        self.session.press(button(key))
    }

    fn release(&mut self, key: &str) {
        self.session.release(button(key));
    }

    /// Presses and releases each of these keys, in no time.
    fn tap(&mut self, keys: &str) {
        for key in keys.split(' ') {
            self.press(key);
            self.release(key);
        }
    }

    fn hold(&mut self, key: &str, ticks: u32) {
        self.press(key);
        self.ticks(ticks);
        self.release(key);
    }

    /// Moves down the open menu to the item that begins so.
    fn select(&mut self, label: &str) {
        let menu = self.session.menu().unwrap();
        let index = menu.items.iter().position(|item| item.starts_with(label)).unwrap();
        (0..index + menu.items.len() - menu.selected).for_each(|_| self.tap("Down"));
    }

    fn choose(&mut self, label: &str) {
        self.select(label);
        self.tap("Enter");
    }

    /// Says whether the game was loaded again.
    fn notice_changes(&mut self) -> bool {
        let revision = self.watcher.poll().or_else(|| self.watcher.poll());
        revision.map(|revision| self.session.reload(revision)).is_some()
    }

    fn world(&self) -> &World {
        self.session.world()
    }

    fn position(&self) -> Vector {
        self.world().character().bounds().position()
    }

    fn draw(&mut self, width: u32, height: u32) {
        self.session.draw(&mut self.renderer, UVec2::new(width, height)).unwrap();
    }

    fn picture(&mut self) -> Image {
        self.draw(320, 180);
        self.renderer.read_pixels().unwrap()
    }

    /// Ends the session, and gives the last hash.
    fn quit(mut self) -> u64 {
        let hash = self.world().hash();
        self.session.flush().unwrap();
        hash
    }
}
