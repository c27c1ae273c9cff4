//! `gamma pack --web`: a page, a player and a game, as a folder and as a ZIP.

mod build;
mod player;
mod program;
// It belongs to the binder, which has no tests of its own.
#[cfg(test)]
#[path = "binder/streams.rs"]
mod streams;

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use gamma_output::{Kind, Output, WEB_MARK};
use xxhash_rust::xxh3::xxh3_64;
use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use self::player::WebPlayer;
use self::program::{Edition, Program};
use super::{PackedGame, with_size};
use crate::AppError;
use crate::output::outln;

const FILES: [&str; 4] = ["index.html", "player.js", "player.wasm", "game.bin"];

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Options {
    /// Writes a folder for any static host, and a ZIP of it for itch.io
    #[arg(long, group = "for_web")]
    pub(super) web: bool,
    /// Only builds the players for games with no Rust. `--web` needs no compiler if they are in
    /// `web-players` beside this program
    #[arg(long, value_name = "FOLDER", group = "for_web", conflicts_with_all = ["path", "output"])]
    pub(super) web_players: Option<PathBuf>,
    /// Builds the web player sooner, but large and slow, and with checks for overflow
    #[arg(long, requires = "for_web")]
    debug: bool,
}

/// Writes the game to `folder`, and says what it wrote.
pub(super) fn write(
    game: &PackedGame,
    folder: Option<&Path>,
    has_own_code: bool,
    options: &Options,
) -> Result<String, AppError> {
    let default = Path::new("dist").join(format!("{}-web", game.name));
    let folder = folder.unwrap_or(&default);
    // A folder such as `.` has no name to give the ZIP, but its full path has.
    let named = folder.file_name().map(|_| folder.components().collect());
    let archive =
        named.unwrap_or_else(|| gamma_output::real_path(folder)).with_added_extension("zip");
    let paths = FILES.iter().map(|name| folder.join(name)).chain([archive.clone()]);
    let outputs = paths.map(|path| Output::by_default(&path, Kind::Web, &game.inputs));
    let outputs = outputs.collect::<Result<Vec<_>, _>>()?;

    // One unoptimised player serves every game.
    let edition = if options.debug { Edition::FULL } else { Edition::for_game(game) };
    let program = Program { is_own: has_own_code, edition };
    let WebPlayer { script, module } = WebPlayer::get(program, options.debug)?;
    let mut data = postcard::to_stdvec(&game.attachment()).map_err(AppError::other)?;
    data.extend(WEB_MARK.bytes());
    let page = page(&game.loaded.settings.name, &module, &data);
    let files = [page.as_bytes(), &script, &module, &data];
    let zip = zip(files).map_err(AppError::other)?;
    Output::write_together(outputs.iter().zip(files.into_iter().chain([&*zip])))?;
    Ok(format!("`{}` and {}", folder.display(), with_size(&archive, &zip)))
}

/// Writes the players that a release has beside `gamma`.
pub(super) fn write_players(folder: &Path, options: &Options) -> Result<(), AppError> {
    for edition in Edition::ALL {
        let [script, module] =
            edition.paths(folder).map(|it| Output::by_default(&it, Kind::Web, &[]));
        let outputs = [script?, module?];
        let player = WebPlayer::built(Program { is_own: false, edition }, options.debug)?;
        Output::write_together(outputs.iter().zip([&*player.script, &player.module]))?;
        outln!("wrote {}", with_size(outputs[1].path(), &player.module))?;
    }
    Ok(())
}

/// The page knows the sizes of its files for its progress bar, and a digest of each so that no
/// browser mixes them with those of an earlier upload.
fn page(name: &str, module: &[u8], data: &[u8]) -> String {
    let about = |bytes: &[u8]| {
        format!(r#"data-size="{}" data-version="{:x}""#, bytes.len(), xxh3_64(bytes))
    };
    include_str!("index.html")
        .replace("{{player}}", &about(module))
        .replace("{{game}}", &about(data))
        .replace("{{mark}}", WEB_MARK)
        .replace("/* page.css */", include_str!("page.css"))
        .replace("/* page.js */", include_str!("page.js"))
        // Last, so that nothing in the name is replaced.
        .replace("{{name}}", &quick_xml::escape::escape(name))
}

fn zip(files: [&[u8]; FILES.len()]) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in FILES.into_iter().zip(files) {
        // It is only uploaded, so speed counts for more than size.
        zip.start_file(name, SimpleFileOptions::default().compression_level(Some(2)))?;
        zip.write_all(bytes)?;
    }
    zip.set_comment(WEB_MARK)?;
    Ok(zip.finish()?.into_inner())
}
