//! Turning play into a scenario file.

use std::collections::HashSet;
use std::path::Path;

use gamma_engine::{EventKind, Game, World};
use gamma_levels::{AppError, Tape, has_extension};
use gamma_output::{Kind, Output, real_path};

use super::find::portable;
use super::trajectory::path_text;
use crate::inspect::quoted;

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
    /// Writes the scenario, whole or not at all. It replaces only an earlier recording that nobody
    /// has added claims or comments to.
    pub fn save(&self, file: &Path) -> Result<(), AppError> {
        Output::new(file, self.kind(), &[])?.write(self.text(file)?)
    }

    /// What it may replace.
    pub fn kind(&self) -> Kind {
        Kind::Recording(self.expectations.map(str::to_owned))
    }

    /// The scenario, with paths that start from where `file` is. It is JSON if `file` is named so.
    pub fn text(&self, file: &Path) -> Result<String, AppError> {
        let mut text = String::from("version = 1\n");
        if let Some(level) = self.level {
            let (level, folder) = (real_path(level), real_path(file.parent().unwrap_or(file)));
            let path = portable(&pathdiff::diff_paths(&level, folder).unwrap_or(level));
            text += &format!("level = {}\n", quoted(if path.is_empty() { "." } else { &path }));
        }
        if self.game.first_level() > 0 {
            text += &format!("start = {}\n", quoted(level_key(self.game, self.game.first_level())));
        }
        text += &format!("inputs = {}\n", inputs_text(self.tape, self.game));
        text +=
            &self.expectations.map_or_else(|| self.observe(), |it| format!("\n{}\n", it.trim()));
        if !has_extension(file, "json") {
            return Ok(text);
        }
        let table: toml::Table = text.parse().map_err(AppError::other)?;
        Ok(serde_json::to_string_pretty(&table).map_err(AppError::other)? + "\n")
    }

    /// Plays the tape, and gives the claims and the trajectories that say what happened.
    fn observe(&self) -> String {
        let mut world = World::new(self.game);
        let every = self.tape.ticks().div_ceil(MOST_POINTS).max(1);
        let mut paths: Vec<_> = world.characters().map(|it| vec![it.bounds().position()]).collect();
        let mut dead = HashSet::new();
        for inputs in self.tape.iter() {
            world.step(inputs);
            let deaths = world.events().iter().filter(|it| it.kind == EventKind::Died);
            dead.extend(
                deaths.filter_map(|it| world.characters().position(|c| c.handle() == it.entity)),
            );
            let is_due = world.tick().is_multiple_of(every);
            for (character, path) in world.characters().zip(&mut paths).filter(|_| is_due) {
                path.push(character.bounds().position());
            }
        }
        let (level, finished) = (quoted(level_key(self.game, world.level())), world.is_finished());
        let mut text = format!("\n[[expect]]\nlevel = {level}\nfinished = {finished}\n");
        if world.ticks_in_play() == 0 && !world.screen().is_empty() {
            text += &format!("screen = {}\n", quoted(world.screen()));
        }
        for (player, (character, path)) in world.characters().zip(paths).enumerate() {
            let entity = format!("entity = {}", quoted(&character.id()));
            let (alive, score, path) = (character.is_alive(), character.score(), path_text(&path));
            text += &format!("\n[[expect]]\n{entity}\nalive = {alive}\nscore = {score}\n");
            if !dead.contains(&player) && world.ticks_in_play() > 0 {
                text += &format!("\n[[never]]\n{entity}\nevent = \"died\"\n");
            }
            text += &format!("\n[[trajectory]]\n{entity}\nevery = {every}\npath = {path}\n");
        }
        text
    }
}

/// A tape as a TOML string.
pub(super) fn inputs_text(tape: &Tape, game: &Game) -> String {
    let text = tape.to_text(game);
    let lines = text.split_inclusive('\n').filter(|line| !line.starts_with('#'));
    format!("\"\"\"\n{}\"\"\"", String::from_iter(lines))
}

/// A level's name, or its path if an earlier level has the same name.
fn level_key(game: &Game, level: usize) -> &str {
    let name = game.level_names().nth(level).filter(|name| game.level_named(name) == Some(level));
    name.or(game.level_paths().nth(level)).unwrap_or_default()
}
