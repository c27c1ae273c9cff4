//! Getting a web player: one that is ready-made, or was kept, or else a new one.

use std::path::{Path, PathBuf};
use std::{env, fs};

use gamma_levels::{Disk, Files};
use gamma_output::{WEB_MARK, write_atomically};

use super::build::build;
use super::program::Program;
use crate::AppError;

/// The folder beside the program in which a release has its players.
const READY_MADE: &str = "web-players";
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A program as self-extracting WebAssembly, and the JavaScript that binds it to a page. Each ends
/// with the [`mark`].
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
        let built_at = running.metadata().and_then(|file| file.modified());
        let stamp = format!("{running:?} {:?}", built_at.map_err(AppError::other)?);
        let stamp_path = paths[0].with_extension("stamp");

        let _lock = lock(&cache)?;
        if fs::read_to_string(&stamp_path).is_ok_and(|kept| kept == stamp)
            && let Ok(kept) = Self::read(paths.clone())
        {
            return Ok(kept);
        }
        let player = Self::marked(build(program, &running, is_debug, &cache)?);
        _ = fs::remove_file(&stamp_path);
        let [script, module] = paths;
        write_atomically(&script, &player.script)?;
        write_atomically(&module, &player.module)?;
        write_atomically(&stamp_path, stamp).map(|()| player)
    }

    /// Adds the mark as a comment, and as the name of an empty custom section.
    fn marked([mut script, mut module]: [Vec<u8>; 2]) -> Self {
        let mark = mark();
        let length = mark.len() as u8;
        script.extend(format!("// {mark}").bytes());
        module.extend([0, length + 1, length].into_iter().chain(mark.bytes()));
        Self { script, module }
    }

    fn read(paths: [PathBuf; 2]) -> Result<Self, AppError> {
        let [script, module] = paths.map(|path| {
            let bytes = Files::new(&Disk).bytes(&path)?.into_owned();
            if bytes.ends_with(mark().as_bytes()) {
                return Ok(bytes);
            }
            Err(AppError::from(format!(
                "`{}` is cut short, or is of another version of Gamma\n\
                 help: get a new copy of `{READY_MADE}` from the release of {VERSION}",
                path.display()
            )))
        });
        Ok(Self { script: script?, module: module? })
    }
}

/// It names the version, since a player of another might misread the game, or play it differently.
fn mark() -> String {
    format!("{WEB_MARK} {VERSION}")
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
