//! What is kept from one run of a game to the next.

mod progress;

use std::path::{Path, PathBuf};
use std::{fs, io};

use gamma_levels::{Disk, Source};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(super) use self::progress::Progress;
use super::clerk::Clerk;
use super::controls::Choices;
use crate::output;

/// Of both files.
const VERSION: i64 = 1;
const LARGEST_FILE: usize = 16_000_000;

/// What a player has chosen in the menus.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Preferences {
    /// From 0 to 100.
    pub(super) music: u8,
    /// From 0 to 100.
    pub(super) effects: u8,
    pub(super) keys: Choices,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { music: 100, effects: 100, keys: Choices::new() }
    }
}

/// One file of one game. The default keeps nothing.
#[derive(Default)]
pub(super) struct SaveFile {
    path: Option<PathBuf>,
    read_only: bool,
}

impl SaveFile {
    pub(super) fn new(saves: Option<&Path>, game: &str, file: &str, read_only: bool) -> Self {
        Self { path: saves.map(|saves| saves.join(folder_name(game)).join(file)), read_only }
    }

    /// What the file holds, if that `fits` the game. Anything else is set aside, and the error is
    /// what to tell the player.
    pub(super) fn read<T: DeserializeOwned>(
        &mut self,
        fits: impl FnOnce(&T) -> bool,
    ) -> Result<Option<T>, String> {
        let Some(path) = self.path.clone() else { return Ok(None) };
        let fault = match Disk.read(&path, LARGEST_FILE).map(|it| parse(&it)) {
            Ok(Ok(contents)) if fits(&contents) => return Ok(Some(contents)),
            Ok(Ok(_)) => "does not fit this game",
            Ok(Err(fault)) => fault,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(_) => "cannot be read",
        };
        let mut places = (1..).map(|number| path.with_extension(format!("aside-{number}.toml")));
        let aside = places.find(|place| !place.exists()).expect("the numbers never end");
        self.read_only = self.read_only || fs::rename(&path, &aside).is_err();
        Err(match self.read_only {
            true => format!("{} {fault}, and is left as it is", path.display()),
            false => {
                format!("{} {fault}, and was set aside as {}", path.display(), aside.display())
            }
        })
    }

    pub(super) fn write(&self, contents: &impl Serialize, clerk: &mut Clerk) {
        let Some(path) = self.path.clone().filter(|_| !self.read_only) else { return };
        let table = toml::to_string(contents).expect("a save is a table of plain values");
        let text = format!("version = {VERSION}\n{table}");
        clerk.ask(move || output::write_file(&path, text).map(|()| None));
    }
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, &'static str> {
    const DAMAGED: &str = "is damaged";
    let table: toml::Table = toml::from_slice(bytes).map_err(|_| DAMAGED)?;
    match table.get("version").and_then(toml::Value::as_integer) {
        Some(VERSION) => table.try_into().map_err(|_| DAMAGED),
        Some(newer) if newer > VERSION => Err("is from a newer version"),
        _ => Err(DAMAGED),
    }
}

/// A game's name as one folder's, whatever characters it has.
fn folder_name(game: &str) -> String {
    let words = game.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("-").to_lowercase();
    if name.is_empty() { "game".into() } else { name.chars().take(60).collect() }
}
