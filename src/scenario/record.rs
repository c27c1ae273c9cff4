//! Turning play into a scenario file.

use std::path::Path;

use gamma_engine::{EventKind, Game, World};
use gamma_levels::Tape;

use super::find::{portable, real_path};
use super::trajectory::path_text;
use crate::inspect::Reading;
use crate::{AppError, output};

/// A longer run's trajectory skips ticks.
const MOST_POINTS: u64 = 3600;

/// A run that can be kept as a scenario file.
#[derive(Clone, Copy)]
pub struct Recording<'a> {
    /// The path from which the game was opened; `None` for the program's own game.
    pub level: Option<&'a Path>,
    /// The game.
    pub game: &'a Game,
    /// What was held, from the game's start.
    pub tape: &'a Tape,
    /// What to expect, as TOML. With `None`, the tape is played again, and the scenario expects the
    /// same trajectories, the same end, and no death if there was none.
    pub expectations: Option<&'a str>,
}

impl Recording<'_> {
    /// Writes the scenario, whole or not at all.
    pub fn save(&self, file: &Path) -> Result<(), AppError> {
        let mut text = String::from("version = 1\n");
        if let Some(level) = self.level {
            let (level, folder) = (real_path(level), real_path(file.parent().unwrap_or(file)));
            let path = portable(&pathdiff::diff_paths(&level, folder).unwrap_or(level));
            text += &format!("level = {}\n", quoted(if path.is_empty() { "." } else { &path }));
        }
        if self.game.first_level() > 0 {
            text += &format!("start = {}\n", quoted(World::new(self.game).level_name()));
        }
        text += &format!("inputs = {}\n", inputs_text(self.tape, self.game));
        text += &self
            .expectations
            .map_or_else(|| self.observe(), |given| format!("\n{}\n", given.trim()));
        output::write_file(file, text)
    }

    fn observe(&self) -> String {
        let (mut world, every) =
            (World::new(self.game), self.tape.ticks().div_ceil(MOST_POINTS).max(1));
        let mut paths: Vec<_> = world.characters().map(|it| vec![it.bounds().position()]).collect();
        let mut deaths = vec![false; paths.len()];
        for inputs in self.tape.iter() {
            world.step(inputs);
            for ((character, path), died) in world.characters().zip(&mut paths).zip(&mut deaths) {
                path.extend(
                    world.tick().is_multiple_of(every).then(|| character.bounds().position()),
                );
                *died |= world
                    .events()
                    .iter()
                    .any(|it| it.kind == EventKind::Died && it.entity == character.handle());
            }
        }
        let mut text = format!(
            "\n[[expect]]\nlevel = {}\nfinished = {}\n",
            quoted(world.level_name()),
            world.is_finished()
        );
        for ((character, path), died) in world.characters().zip(paths).zip(deaths) {
            let entity = format!("entity = {}", quoted(&character.id()));
            text += &format!(
                "\n[[expect]]\n{entity}\nalive = {}\nscore = {}\n",
                character.is_alive(),
                character.score()
            );
            if !died {
                text += &format!("\n[[never]]\n{entity}\nevent = \"died\"\n");
            }
            text += &format!(
                "\n[[trajectory]]\n{entity}\nevery = {every}\npath = {}\n",
                path_text(&path)
            );
        }
        text
    }
}

/// A tape as a TOML string.
pub(super) fn inputs_text(tape: &Tape, game: &Game) -> String {
    let text = tape.to_text(game);
    format!(
        "\"\"\"\n{}\"\"\"",
        text.split_inclusive('\n').filter(|line| !line.starts_with('#')).collect::<String>()
    )
}

fn quoted(text: &str) -> String {
    Reading::Text(text.into()).to_string()
}
