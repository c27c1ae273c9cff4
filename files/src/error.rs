//! The error of a whole job: opening a game, playing it, testing it, or writing what came of that.

use std::io;
use std::path::PathBuf;

use gamma_engine::Problems;
use gamma_engine::render::RenderError;

use crate::{Diagnostic, Diagnostics, ReadError};

/// Why a game could not be opened, or a command could not do its work. The exit status is 2.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AppError {
    /// There are mistakes in files.
    #[error(transparent)]
    Diagnostics(#[from] Diagnostics),
    /// There are mistakes in levels that were made in Rust.
    #[error(transparent)]
    Problems(#[from] Problems),
    /// A renderer refused, or there is none.
    #[error(transparent)]
    Render(#[from] RenderError),
    /// A file could not be written. Whatever was there before still is.
    #[error("cannot write `{}`: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
    /// An output would destroy this file, which is described.
    #[error("will not replace `{}`, which is {}", .0.display(), .1)]
    Protected(PathBuf, String),
    /// Anything else, in words.
    #[error("{0}")]
    Other(String),
}

impl AppError {
    /// Any other error, by its message.
    pub fn other(error: impl ToString) -> Self {
        Self::Other(error.to_string())
    }

    /// The error as a terminal shows it, with colours.
    pub fn report(&self) -> String {
        match self {
            Self::Diagnostics(diagnostics) => format!("{diagnostics:#}"),
            other => format!("error: {other}"),
        }
    }
}

impl From<Diagnostic> for AppError {
    fn from(mistake: Diagnostic) -> Self {
        Self::Diagnostics(mistake.into())
    }
}

impl From<ReadError> for AppError {
    fn from(error: ReadError) -> Self {
        Self::Diagnostics(error.into())
    }
}

impl From<String> for AppError {
    fn from(message: String) -> Self {
        Self::Other(message)
    }
}
