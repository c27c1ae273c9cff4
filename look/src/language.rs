//! Translations, and the engine's own words.

use std::collections::BTreeMap;
use std::fmt;

use gamma_engine::TICKS_PER_SECOND;

/// A language that a game can be shown in. Only presentation knows of it, so it never changes play.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Language {
    /// As the menu lists it.
    pub name: String,
    /// The path among the [`Assets`](crate::Assets) of a font that takes the place of the game's.
    pub font: Option<String>,
    /// Each translation, by the text that the game or the engine has, without spaces at its ends.
    pub texts: BTreeMap<String, String>,
}

impl Language {
    /// The name of the language of the engine's own texts, and of a game that names none.
    pub const OF_ENGINE: &str = "English";

    /// The translation of `text`, or else `text` itself.
    pub fn translate<'a>(&'a self, text: &'a str) -> &'a str {
        self.get(text).unwrap_or(text)
    }

    /// The translation of `text`, whatever the spaces at its ends.
    pub fn get(&self, text: &str) -> Option<&str> {
        self.texts.get(text.trim()).map(String::as_str)
    }
}

/// Every text that the engine's own screens and menus show, but for the names of actions and keys.
pub const STOCK_TEXTS: &[&str] = &[
    "Press jump",
    "Paused",
    "The end",
    "Options",
    "Continue: {level}",
    "New game",
    "Resume",
    "Restart level",
    "Choose level",
    "Map",
    "Best times",
    "Whole game",
    "Best time: {time}",
    "Controls",
    "Music < {volume}% >",
    "Effects < {volume}% >",
    "Language < {language} >",
    "Quit",
    "{action}: {keys}",
    "press a key",
    "none",
    "Default keys",
    "Back",
    "The game goes on",
    "Calling the host",
    "Calling the server",
    "Waiting for players",
    "{present} of {players} players",
    "Waiting for player {player}",
    "You are player {player}",
    "Player {player} has left",
    "The server has gone",
];

/// A number of ticks that shows as a timer does, to the hundredth of a second: `1:02.35`.
/// With none, it shows dashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timer(pub Option<u64>);

impl fmt::Display for Timer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(ticks) = self.0 else { return f.write_str("-:--.--") };
        let rate = u64::from(TICKS_PER_SECOND);
        let (seconds, hundredths) = (ticks / rate, ticks % rate * 100 / rate);
        match [seconds / 3600, seconds / 60 % 60, seconds % 60] {
            [0, minutes, seconds] => write!(f, "{minutes}:{seconds:02}.{hundredths:02}"),
            [hours, minutes, seconds] => {
                write!(f, "{hours}:{minutes:02}:{seconds:02}.{hundredths:02}")
            }
        }
    }
}

/// `text` in pieces: the words before each `{name}` with that name, and then the rest with none.
pub fn placeholders(text: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let found = text.split_once('{').and_then(|it| Some((it.0, it.1.split_once('}')?)));
        let Some((before, (name, after))) = found else { return Some((text, None)) };
        rest = Some(after);
        Some((before, Some(name)))
    })
}
