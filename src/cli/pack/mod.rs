//! `gamma pack`.

mod web;

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use gamma_levels::{Files, Loaded, Source, tidy};
use gamma_output::{Kind, Output};
use gamma_testing::scenario::portable;

use super::Status;
use crate::attachment::Player;
use crate::output::{outln, remark};
use crate::packed::Attachment;
use crate::{App, AppError};

/// Makes what a player runs: this program with a game attached, or a web page
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A game's folder, or a level
    path: Option<PathBuf>,
    /// The program to write, or with `--web` the folder [default: dist/NAME or dist/NAME-web,
    /// after the game's folder]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// This program as built for another system, such as gamma.exe, to attach the game to instead
    #[arg(long, value_name = "FILE", conflicts_with = "for_web")]
    player: Option<PathBuf>,
    #[command(flatten)]
    web: web::Options,
}

impl Arguments {
    pub(super) fn execute(self, app: &App) -> Result<Status, AppError> {
        if let Some(folder) = &self.web.web_players {
            return web::write_players(folder, &self.web).map(|()| Status::Success);
        }
        let path = self.path.as_deref();
        let mut files = app.files(path);
        let loaded = app.open_with(&mut files, path)?;
        loaded.check_images()?;
        gamma_sound::check(&loaded.settings).into_result(())?;

        let on_disk = files.read().filter(|_| app.on_disk(path).is_some());
        let inputs: Vec<_> = on_disk.map(Path::to_owned).collect();
        let start = tidy(app.within_files(path));
        let folder = GameFolder::of(&start, files.source());
        let sounds = loaded.settings.every_sound().filter(|_| self.web.web);
        let sounds = HashMap::<_, _>::from_iter(sounds.map(|sound| (&*sound.path, sound)));
        let mut packed = Vec::new();
        for file in files.read() {
            let bytes = match sounds.get(file) {
                Some(sound) => gamma_sound::for_browsers(sound)?.into(),
                None => Files::new(files.source()).bytes(file)?,
            };
            packed.push((folder.packed_path(file)?, bytes));
        }
        let (start, name) = (folder.name_of(&start).unwrap_or_default(), folder.name());
        let game = PackedGame { loaded, files: packed, start, name, inputs };
        check_opens_alone(app, &game.attachment())?;
        let has_own_code = app.has_own_code(path);
        let summary = match self.web.web {
            true => web::write(&game, self.output.as_deref(), has_own_code, &self.web)?,
            false => self.write_program(&game, has_own_code)?,
        };

        if game.loaded.settings.id.is_none() {
            remark("note: give game.toml an `id`, so that saves are sure to outlast updates");
        }
        files.read().try_for_each(|file| outln!("  {}", file.display()))?;
        outln!("packed {summary}")?;
        Ok(Status::Success)
    }

    /// Says what it wrote.
    fn write_program(&self, game: &PackedGame, has_own_code: bool) -> Result<String, AppError> {
        let player = match &self.player {
            Some(path) => Player::open(path, has_own_code),
            None => Player::own(),
        }?;
        let default = Path::new("dist").join(format!("{}{}", game.name, player.format.suffix()));
        let output = match &self.output {
            Some(output) => Output::new(output, Kind::Program, &game.inputs),
            None => Output::by_default(&default, Kind::Program, &game.inputs),
        }?;
        let program = game.attachment().program(player)?;
        output.write(&program)?;
        if !cfg!(feature = "window") && self.player.is_none() {
            remark("note: this program was built without `window`, so the copy cannot play");
        }
        Ok(with_size(output.path(), &program))
    }
}

fn with_size(path: &Path, bytes: &[u8]) -> String {
    format!("`{}` ({:.1} MB)", path.display(), bytes.len() as f64 / 1e6)
}

/// A game that is ready to be written.
struct PackedGame<'a> {
    loaded: Loaded,
    /// By the paths that they will have.
    files: Vec<(String, Cow<'a, [u8]>)>,
    /// The path to open among them.
    start: String,
    /// That of its folder.
    name: String,
    /// The files on the disk that it was made from.
    inputs: Vec<PathBuf>,
}

impl PackedGame<'_> {
    fn attachment(&self) -> Attachment<'_> {
        let files = self.files.iter().map(|(path, bytes)| (&**path, &**bytes)).collect();
        Attachment { start: &self.start, files }
    }
}

/// The folder outside which nothing is packed.
struct GameFolder<'a> {
    source: &'a dyn Source,
    given: &'a Path,
    /// With symbolic links followed.
    real: PathBuf,
}

impl<'a> GameFolder<'a> {
    fn of(start: &'a Path, source: &'a dyn Source) -> Self {
        let given = start.parent().filter(|_| !source.is_folder(start)).unwrap_or(start);
        Self { source, given, real: source.full_path(&Path::new(".").join(given)) }
    }

    fn name(&self) -> String {
        self.real.file_name().unwrap_or("game".as_ref()).display().to_string()
    }

    /// A path from just above the folder, whose name a game with no `name` takes. `None` is outside.
    fn name_of(&self, path: &Path) -> Option<String> {
        let within = path.strip_prefix(self.given).ok()?;
        let descends = within.components().all(|part| matches!(part, Component::Normal(_)));
        let folder = Path::new(self.real.file_name().unwrap_or_default());
        descends.then(|| portable(&folder.join(within)))
    }

    fn packed_path(&self, file: &Path) -> Result<String, String> {
        let real = self.source.full_path(file);
        let reason = match self.name_of(file) {
            Some(name) if real.starts_with(&self.real) => return Ok(name),
            Some(_) => format!("is a link to `{}`, outside", real.display()),
            None => "is named by a path that leaves".into(),
        };
        Err(format!(
            "cannot pack `{}`, which {reason} the game's folder, `{}`\n\
             help: keep a copy in that folder and name it by a relative path, or pack a folder that holds both",
            file.display(),
            self.real.display()
        ))
    }
}

/// Opens the game as the packed program will, with no disk to fall back on.
fn check_opens_alone(app: &App, attachment: &Attachment) -> Result<(), String> {
    let Some((bundle, start)) = attachment.game() else { return Ok(()) };
    app.open_with(&mut Files::new(&bundle), Some(&start)).map(drop).map_err(|failure| {
        format!("the game would not open on another machine; is a path absolute?\n\n{failure}")
    })
}
