use std::fmt;

use crate::spec::FieldError;
use crate::{Name, offering};

/// For each level.
pub(super) const MAX_PROBLEMS: usize = 1000;

/// One reason why a [`Game`](crate::Game) could not be made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelError {
    /// The index of the level.
    pub level: usize,
    /// What in it is at fault.
    pub subject: Subject,
    /// Which field of that, if it is one field.
    pub field: Option<&'static str>,
    /// What is wrong.
    pub message: String,
    /// What may have been meant.
    pub suggestion: Option<Name>,
}

/// A part of a [`Level`](crate::Level). Numbers count from zero, in the order in which parts were given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The level as a whole.
    Level,
    /// A spec given to [`add`](crate::Level::add).
    Entity(usize),
    /// A spec given to [`character`](crate::Level::character).
    Character(usize),
    /// A spec given to [`Tiles::define`](crate::Tiles::define).
    Tile(usize),
    /// The tile grid itself.
    Tiles,
    /// A [`spawn`](crate::Level::spawn).
    Spawn(Name),
    /// A [`prefab`](crate::Level::prefab).
    Prefab(Name),
}

/// Everything that is wrong with a game's levels, up to a thousand [`LevelError`]s for each.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
pub struct Problems(pub Vec<LevelError>);

impl LevelError {
    pub(super) fn new(level: usize, subject: Subject, error: FieldError) -> Self {
        let FieldError { field, message, suggestion } = error;
        Self { level, subject, field, message, suggestion }
    }
}

impl fmt::Display for LevelError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "level {}", self.level)?;
        match &self.subject {
            Subject::Level => Ok(()),
            Subject::Entity(number) => write!(f, ", entity {number}"),
            Subject::Character(number) => write!(f, ", character {number}"),
            Subject::Tile(number) => write!(f, ", tile {number}"),
            Subject::Tiles => write!(f, ", tiles"),
            Subject::Spawn(name) => write!(f, ", spawn `{name}`"),
            Subject::Prefab(name) => write!(f, ", prefab `{name}`"),
        }?;
        write!(f, ": {}{}", self.message, offering(self.suggestion.as_deref()))
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(LevelError::to_string).collect::<Vec<_>>().join("\n"))
    }
}

/// Reads as `Display` does, because this is what `unwrap` and a failing `main` print.
impl fmt::Debug for Problems {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
