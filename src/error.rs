//! Why a command could not do its work.

use std::io;
use std::path::PathBuf;

use gamma_engine::Problems;
use gamma_engine::render::RenderError;
use gamma_levels::{Diagnostic, Diagnostics, ReadError};
use gamma_output::OutputError;
use gamma_testing::TestError;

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

impl From<OutputError> for AppError {
    fn from(error: OutputError) -> Self {
        match error {
            OutputError::Io { path, error } => Self::Write { path, error },
            refusal => Self::Other(refusal.to_string()),
        }
    }
}

impl From<TestError> for AppError {
    fn from(error: TestError) -> Self {
        match error {
            TestError::Diagnostics(diagnostics) => Self::Diagnostics(diagnostics),
            other => Self::Other(other.to_string()),
        }
    }
}

impl From<String> for AppError {
    fn from(message: String) -> Self {
        Self::Other(message)
    }
}

impl From<&str> for AppError {
    fn from(message: &str) -> Self {
        Self::Other(message.into())
    }
}
