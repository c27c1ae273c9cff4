//! `gamma pack`.

use std::path::{Component, Path, PathBuf};

use gamma_levels::{Files, Source, tidy};
use gamma_output::{Kind, Output};
use gamma_testing::scenario::portable;

use super::Status;
use crate::attachment::{Attachment, Player};
use crate::output::{outln, remark};
use crate::{App, AppError};

/// Makes one executable that a player can run: this program, with a game attached
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A game's folder, or a level
    path: Option<PathBuf>,
    /// The program to write [default: dist/NAME, after the game's folder]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// This program as built for another system, such as gamma.exe, to attach the game to instead
    #[arg(long, value_name = "FILE")]
    player: Option<PathBuf>,
}

impl Arguments {
    pub(super) fn execute(self, app: &App) -> Result<Status, AppError> {
        let path = self.path.as_deref();
        let mut files = app.files(path);
        let loaded = app.open_with(&mut files, path)?;
        loaded.check_images()?;
        gamma_sound::check(&loaded.settings).into_result(())?;

        let on_disk = files.read().filter(|_| app.on_disk(path).is_some());
        let inputs: Vec<_> = on_disk.map(Path::to_owned).collect();
        let start = tidy(app.within_files(path));
        let folder = GameFolder::of(&start, files.source());
        let player = self.player.as_deref().map_or_else(Player::own, Player::open)?;
        let default_output = folder.default_output(player.format.suffix());
        let output = match &self.output {
            Some(output) => Output::new(output, Kind::Program, &inputs),
            None => Output::by_default(&default_output, Kind::Program, &inputs),
        }?;
        let mut packed = Vec::new();
        for file in files.read() {
            packed.push((folder.packed_path(file)?, Files::new(files.source()).bytes(file)?));
        }
        let attachment = Attachment {
            start: &folder.name_of(&start).unwrap_or_default(),
            files: packed.iter().map(|(path, bytes)| (&**path, &**bytes)).collect(),
        };
        check_opens_alone(app, &attachment)?;
        let program = attachment.program(player)?;
        output.write(&program)?;

        if loaded.settings.id.is_none() {
            remark("note: give game.toml an `id`, so that saves are sure to outlast updates");
        }
        if !cfg!(feature = "window") && self.player.is_none() {
            remark("note: this program was built without `window`, so the copy cannot play");
        }
        files.read().try_for_each(|file| outln!("  {}", file.display()))?;
        let megabytes = program.len() as f64 / 1e6;
        outln!("packed `{}` ({megabytes:.1} MB)", output.path().display())?;
        Ok(Status::Success)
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

    fn default_output(&self, suffix: &str) -> PathBuf {
        let name = self.real.file_name().unwrap_or("game".as_ref());
        Path::new("dist").join(format!("{}{suffix}", name.display()))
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
