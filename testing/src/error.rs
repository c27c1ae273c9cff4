//! Why a scenario could not be run. One that runs and fails has an `Outcome` instead.

use gamma_engine::render::RenderError;
use gamma_levels::{Diagnostic, Diagnostics, SaveError};
use gamma_output::OutputError;

/// Why scenarios could not be found, read or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TestError {
    /// A scenario, its level or its tape has mistakes.
    #[error(transparent)]
    Diagnostics(#[from] Diagnostics),
    /// A game that is not in files could not be opened, or could not be rebuilt for a variant.
    #[error("{0}")]
    Game(String),
    /// There is no scenario in these places.
    #[error("no scenario file (*.test.toml) is in {0}")]
    NoScenarios(String),
    /// A folder could not be searched.
    #[error(transparent)]
    Search(#[from] walkdir::Error),
    /// A picture could not be drawn.
    #[error(transparent)]
    Render(#[from] RenderError),
    /// The save that `quit_at` wrote could not be read back.
    #[error("the save does not open: {0}")]
    Save(#[from] SaveError),
    /// A file could not be written.
    #[error(transparent)]
    Output(#[from] OutputError),
}

impl From<Diagnostic> for TestError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Diagnostics(diagnostic.into())
    }
}
