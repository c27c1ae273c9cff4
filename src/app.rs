//! What a program brings to the command line: its blocks, its rules and its own game.

#![cfg_attr(target_family = "wasm", expect(dead_code, reason = "a page has no command line"))]

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gamma_engine::chips::Part;
use gamma_engine::render::{RenderError, RenderHelper, RendererFactory};
use gamma_engine::{Block, Blocks, Game, Level, Problems, World, did_you_mean, offering};
use gamma_levels::{Bundle, Disk, Files, Loaded, Loader, Settings, ambiguous_level};
use gamma_scene::{Drawing, Looks, Painter, Painters};

use crate::AppError;
use crate::packed::AttachedGame;

/// A game as [`main`](crate::main) takes it. Commands that are given no path use its own levels.
///
/// ```no_run
/// # use gamma::prelude::*;
/// # use gamma::engine::blocks::Spring as Trampoline;
/// gamma::main(App::folder("game").block::<Trampoline>());
/// ```
///
/// A [`Level`] or a [`Game`] that was made in Rust converts into one.
#[derive(Clone, Default)]
pub struct App {
    pub(crate) blocks: Blocks,
    pub(crate) is_packed: bool,
    /// The name of the level to start in, if not the first.
    pub(crate) start: Option<String>,
    /// The program's own renderers, by name.
    pub(crate) backends: Vec<(String, RendererFactory)>,
    /// Whether each type's name is a tag in any game.
    tags_types: bool,
    home: Home,
    id: Option<String>,
    looks: Option<Looks>,
    painters: Painters,
    setups: Vec<Arc<dyn Fn(Game) -> Game + Send + Sync>>,
}

/// Where a program's own game is.
#[derive(Clone)]
enum Home {
    Disk(PathBuf),
    /// With the path to open in it.
    BuiltIn(Arc<Bundle>, PathBuf),
    Made(Result<Game, Problems>),
}

impl Default for Home {
    fn default() -> Self {
        Self::Disk(".".into())
    }
}

impl App {
    /// The game in the current folder, with the stock blocks.
    pub fn new() -> Self {
        Self::default()
    }

    /// The game in this folder, or in this level file.
    pub fn folder(path: impl Into<PathBuf>) -> Self {
        Self { home: Home::Disk(path.into()), ..Self::default() }
    }

    /// The game whose files are built into the program, with its `game.toml` at the top.
    pub fn built_in(files: Bundle) -> Self {
        Self { home: Home::BuiltIn(Arc::new(files), PathBuf::new()), ..Self::default() }
    }

    /// In a program that `gamma pack` made: the `game` that it attached, if any, becomes its own.
    pub(crate) fn packed_with(self, game: Option<AttachedGame>) -> Self {
        let home = game.map_or(self.home, |(files, path)| Home::BuiltIn(files.into(), path));
        Self { home, is_packed: true, ..self }
    }

    /// Applies the option `--level`.
    pub(crate) fn starting_in(&self, level: &Option<String>) -> Self {
        Self { start: level.clone(), ..self.clone() }
    }

    /// Applies the option `--players`.
    pub(crate) fn for_players(self, players: Option<u8>) -> Self {
        self.setup(move |game| game.with_players(players.unwrap_or_default().into()))
    }

    /// Lets level files name a block of your own as a `type`.
    pub fn block<B: Block>(self) -> Self {
        Self { blocks: self.blocks.with::<B>(), ..self }
    }

    /// Replaces all the blocks that level files can name.
    pub fn blocks(self, blocks: Blocks) -> Self {
        Self { blocks, ..self }
    }

    /// How levels that were made in Rust look. Level files say that for themselves.
    pub fn looks(self, looks: Looks) -> Self {
        Self { looks: Some(looks), ..self }
    }

    /// Calls `draw` for each frame of the window and for each picture, to add to it.
    pub fn draw(self, draw: impl Fn(&World, &mut Drawing) + Send + Sync + 'static) -> Self {
        let draw = Arc::new(draw);
        self.painter(move || {
            let draw = draw.clone();
            move |world: &World, drawing: &mut Drawing| draw(world, drawing)
        })
    }

    /// As [`draw`](Self::draw), for presentation that keeps state, plays sounds or moves the camera.
    /// Each window and each run of pictures gets its own from `make`.
    pub fn painter<P: Painter>(mut self, make: impl Fn() -> P + Send + Sync + 'static) -> Self {
        self.painters.add(make);
        self
    }

    /// Adds a renderer, which `--backend NAME` chooses for `play` and `render`. The window shows
    /// what its `read_pixels` gives after each frame.
    pub fn backend<R: RenderHelper + 'static>(
        mut self,
        name: &str,
        open: impl Fn() -> Result<R, RenderError> + Send + Sync + 'static,
    ) -> Self {
        self.backends.push((name.into(), Arc::new(move || Ok(Box::new(open()?)))));
        self
    }

    /// What the saves of a game that was made in Rust are known by, whatever its program is called
    /// and wherever that is. A `game.toml` has its own `id`.
    pub fn id(self, id: &str) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    /// Passes every game that is opened through `setup`, after any that were given earlier.
    pub fn setup(mut self, setup: impl Fn(Game) -> Game + Send + Sync + 'static) -> Self {
        self.setups.push(Arc::new(setup));
        self
    }

    /// Adds a [chip](crate::chips) to every game that is opened.
    pub fn chip(self, chip: impl Into<Part>) -> Self {
        let chip = chip.into();
        self.setup(move |game| game.with_chip(chip.clone()))
    }

    /// Gives every game that is opened this [flow](Game::with_flow), in place of any in its files.
    pub fn flow(self, flow: impl Into<Part>) -> Self {
        let flow = flow.into();
        self.setup(move |game| game.with_flow(flow.clone()))
    }

    /// Loads a level or a game's folder, or with no path the program's own game, as the commands do.
    pub fn open(&self, path: Option<&Path>) -> Result<Loaded, AppError> {
        self.open_with(&mut self.files(path), path)
    }

    /// The files from which `path` is opened.
    pub(crate) fn files(&self, path: Option<&Path>) -> Files<'_> {
        match (path, &self.home) {
            (None, Home::BuiltIn(bundle, _)) => Files::new(&**bundle),
            _ => Files::new(&Disk),
        }
    }

    /// Where on the disk `path` leads; `None` for a game that is part of the program.
    pub(crate) fn on_disk<'a>(&'a self, path: Option<&'a Path>) -> Option<&'a Path> {
        path.or(if let Home::Disk(path) = &self.home { Some(path) } else { None })
    }

    /// Where `path` leads among its [`files`](Self::files).
    pub(crate) fn within_files<'a>(&'a self, path: Option<&'a Path>) -> &'a Path {
        path.unwrap_or(match &self.home {
            Home::Disk(own) | Home::BuiltIn(_, own) => own,
            Home::Made(_) => Path::new(""),
        })
    }

    /// As [`open`](Self::open), leaving in `files` a record of what was read.
    pub(crate) fn open_with(
        &self,
        files: &mut Files,
        path: Option<&Path>,
    ) -> Result<Loaded, AppError> {
        let mut loaded = match (path, &self.home) {
            (None, Home::Made(game)) => self.with_own_looks(game.clone()?),
            _ => self.loader().load(files, self.within_files(path))?,
        };
        if self.is_packed && path.is_none() {
            // Notes are for a game's designer, and a packed game is in a player's hands.
            loaded.notes.clear();
        }
        if let Some(name) = &self.start {
            loaded.game = starting_in(&loaded.game, name)?;
        }
        let loaded = self.set_up(loaded);
        if path.is_none() && matches!(self.home, Home::Made(_)) {
            loaded.game.check_types()?;
        }
        Ok(loaded)
    }

    fn loader(&self) -> Loader<'_> {
        Loader::new(&self.blocks).tagging_types(self.tags_types)
    }

    /// The last step of opening any game.
    fn set_up(&self, mut loaded: Loaded) -> Loaded {
        loaded.game = self.setups.iter().fold(loaded.game, |game, setup| setup(game));
        loaded.painters = self.painters.clone();
        let is_stock = self.is_stock(&loaded.game);
        loaded.notes.retain(|note| is_stock || !note.assumes_stock);
        loaded
    }

    /// Whether the game has no code of its own, which could give it names and texts that no file has.
    pub(crate) fn is_stock(&self, game: &Game) -> bool {
        self.blocks.is_stock() && !game.has_own_chips() && self.painters.is_empty()
    }

    /// Whether opening `path` takes any of this program's own Rust, which `gamma` itself would lack.
    pub(crate) fn has_own_code(&self, path: Option<&Path>) -> bool {
        let is_made = path.is_none() && matches!(self.home, Home::Made(_));
        is_made || !self.blocks.is_stock() || !self.setups.is_empty() || !self.painters.is_empty()
    }

    fn with_own_looks(&self, game: Game) -> Loaded {
        let name = game.level_names().next().unwrap_or_default().to_owned();
        Loaded {
            game: if self.blocks.is_stock() { game } else { game.with_blocks(self.blocks.clone()) },
            looks: self.looks.clone().unwrap_or_default(),
            painters: Painters::default(),
            image_places: Default::default(),
            settings: Settings { name, id: self.id.clone(), ..Settings::default() },
            notes: Vec::new(),
        }
    }
}

#[cfg(not(target_family = "wasm"))]
impl gamma_testing::scenario::GameSource for App {
    fn load(&self, path: Option<&Path>) -> Result<(Loaded, Vec<PathBuf>), AppError> {
        let mut files = self.files(path);
        let loaded = self.open_with(&mut files, path)?;
        let on_disk = files.read().filter(|_| self.on_disk(path).is_some());
        Ok((loaded, on_disk.map(Path::to_owned).collect()))
    }

    fn load_inline(
        &self,
        files: &mut Files,
        level: gamma_levels::Node,
    ) -> Result<Loaded, gamma_levels::Diagnostics> {
        Ok(self.set_up(self.loader().load_inline(files, level)?))
    }

    fn tagging_types(&self) -> Box<dyn gamma_testing::scenario::GameSource> {
        Box::new(Self { tags_types: true, ..self.clone() })
    }

    fn has_own_blocks(&self) -> bool {
        !self.blocks.is_stock()
    }
}

fn starting_in(game: &Game, name: &str) -> Result<Game, String> {
    if let Some(paths) = ambiguous_level(game, name) {
        return Err(format!("`{name}` fits more than one level; write its path: `{paths}`"));
    }
    game.level_named(name).and_then(|level| game.clone().starting_at(level).ok()).ok_or_else(|| {
        let hint = offering(did_you_mean(name, game.level_names()));
        format!("there is no level `{}`{hint}", name.escape_debug())
    })
}

/// The problems are reported by whichever command opens the game.
impl From<Result<Game, Problems>> for App {
    fn from(game: Result<Game, Problems>) -> Self {
        Self { home: Home::Made(game), ..Self::default() }
    }
}

impl From<Game> for App {
    fn from(game: Game) -> Self {
        Ok(game).into()
    }
}

impl From<Level> for App {
    fn from(level: Level) -> Self {
        Game::new([level]).into()
    }
}
