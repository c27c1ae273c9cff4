//! Getting a web player: one that is ready-made, or was kept, or else a new one.

use std::path::{Path, PathBuf};
use std::{env, fs};

use gamma_levels::{Disk, Files};
use gamma_output::{WEB_MARK, write_atomically};

use super::build::build;
use crate::AppError;
use crate::cli::pack::PackedGame;

/// The folder beside the program in which a release has its players.
const READY_MADE: &str = "web-players";

/// The Rust program that a player is.
#[derive(Clone, Copy)]
pub(super) struct Program {
    /// Whether it is the running one, which has a game's code, rather than `gamma` itself.
    pub(super) is_own: bool,
    pub(super) edition: Edition,
}

/// How much of the engine a player has. Each has all that the one before it has.
#[derive(Clone, Copy)]
pub(super) enum Edition {
    Flat,
    /// Tiled, LDtk and JPEG.
    AllFormats,
    Perspective,
}

impl Edition {
    pub(super) const ALL: [Self; 3] = [Self::Flat, Self::AllFormats, Self::Perspective];

    /// The least that plays a game.
    pub(super) fn for_game(game: &PackedGame) -> Self {
        let has_map = game.loaded.settings.places.iter().any(|level| level.is_map);
        let has_jpeg = game.files.iter().any(|(_, bytes)| bytes.starts_with(&[0xff, 0xd8, 0xff]));
        match has_map || has_jpeg {
            _ if game.loaded.looks.need_perspective() => Self::Perspective,
            true => Self::AllFormats,
            false => Self::Flat,
        }
    }

    /// This package's features that it adds.
    pub(super) fn features(self) -> &'static [&'static str] {
        &["all-formats", "perspective"][..self as usize]
    }

    fn name(self) -> &'static str {
        self.features().last().unwrap_or(&"flat")
    }

    /// Where its script and its module are in a folder of players.
    pub(super) fn paths(self, folder: &Path) -> [PathBuf; 2] {
        ["js", "wasm"].map(|extension| folder.join(self.name()).with_extension(extension))
    }
}

/// A program as WebAssembly, and the JavaScript that binds it to a page. Each ends with [`WEB_MARK`].
pub(super) struct WebPlayer {
    pub(super) script: Vec<u8>,
    pub(super) module: Vec<u8>,
}

impl WebPlayer {
    pub(super) fn get(program: Program, is_debug: bool) -> Result<Self, AppError> {
        let folder = this_program()?.with_file_name(READY_MADE);
        match folder.is_dir() && !program.is_own && !is_debug {
            true => Self::read(program.edition.paths(&folder)),
            false => Self::built(program, is_debug),
        }
    }

    /// A player is kept until the running program is built or installed again.
    pub(super) fn built(program: Program, is_debug: bool) -> Result<Self, AppError> {
        let (cache, running) = (cache()?, this_program()?);
        let name = running.file_stem().filter(|_| program.is_own).unwrap_or("gamma".as_ref());
        let folder = cache.join(if is_debug { "debug-players" } else { "players" }).join(name);
        let paths = program.edition.paths(&folder);
        let built_at =
            running.metadata().and_then(|file| file.modified()).map_err(AppError::other)?;
        let (stamp, stamp_path) =
            (format!("{running:?} {built_at:?}"), paths[0].with_extension("stamp"));

        let _lock = lock(&cache)?;
        if fs::read_to_string(&stamp_path).is_ok_and(|kept| kept == stamp)
            && let Ok(kept) = Self::read(paths.clone())
        {
            return Ok(kept);
        }
        let player = build(program, &running, is_debug, &cache)?.marked();
        _ = fs::remove_file(&stamp_path);
        let [script, module] = paths;
        write_atomically(&script, &player.script)?;
        write_atomically(&module, &player.module)?;
        write_atomically(&stamp_path, stamp).map(|()| player)
    }

    /// Adds the mark as a comment, and as the name of an empty custom section.
    fn marked(mut self) -> Self {
        let length = WEB_MARK.len() as u8;
        self.script.extend(format!("// {WEB_MARK}").bytes());
        self.module.extend([0, length + 1, length].into_iter().chain(WEB_MARK.bytes()));
        self
    }

    fn read(paths: [PathBuf; 2]) -> Result<Self, AppError> {
        let [script, module] = paths.map(|path| {
            let bytes = Files::new(&Disk).bytes(&path)?.into_owned();
            let damaged =
                || format!("`{}` is not a whole web player; get a new copy", path.display());
            if bytes.ends_with(WEB_MARK.as_bytes()) {
                Ok(bytes)
            } else {
                Err(AppError::from(damaged()))
            }
        });
        Ok(Self { script: script?, module: module? })
    }
}

/// With links followed, since the players of a release lie beside the file itself.
fn this_program() -> Result<PathBuf, String> {
    let path = env::current_exe().and_then(fs::canonicalize);
    path.map_err(|error| format!("cannot find this program's own file: {error}"))
}

/// Where players are built and kept.
fn cache() -> Result<PathBuf, String> {
    let chosen = env::var_os("GAMMA_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let root = chosen.or_else(|| Some(dirs::cache_dir()?.join("gamma")));
    let root = root.ok_or("there is no folder to keep a web player in; set GAMMA_CACHE to one")?;
    Ok(gamma_output::real_path(&root).join("web"))
}

/// Keeps other commands out of the cache, until the file is dropped.
fn lock(cache: &Path) -> Result<fs::File, AppError> {
    let path = cache.join(".lock");
    let file = fs::create_dir_all(cache).and_then(|()| fs::File::create(&path));
    file.and_then(|file| file.lock().map(|()| file)).map_err(|error| AppError::Write(path, error))
}
