//! Why a command could not do its work.

use std::io;
use std::path::PathBuf;

use gamma_engine::Problems;
use gamma_engine::render::RenderError;
use gamma_levels::{Mistake, Mistakes, ReadError};

/// Why a game could not be opened, or a command could not do its work. The exit status is 2.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// There are mistakes in files.
    #[error(transparent)]
    Mistakes(#[from] Mistakes),
    /// There are mistakes in levels that were made in Rust.
    #[error(transparent)]
    Problems(#[from] Problems),
    /// A renderer refused, or there is none.
    #[error(transparent)]
    Render(#[from] RenderError),
    /// A file could not be written. Whatever was there before still is.
    #[error("cannot write `{}`: {error}", path.display())]
    Write {
        /// Where it was to go.
        path: PathBuf,
        /// What the system said.
        error: io::Error,
    },
    /// Anything else, in words.
    #[error("{0}")]
    Other(String),
}

impl From<Mistake> for Failure {
    fn from(mistake: Mistake) -> Self {
        Self::Mistakes(mistake.into())
    }
}

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Self {
        Self::Mistakes(error.into())
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Other(message)
    }
}

impl From<&str> for Failure {
    fn from(message: &str) -> Self {
        Self::Other(message.into())
    }
}
