//! Why a game could not be played, or something of it could not be kept.

use gamma_levels::Diagnostics;

/// Why a game could not be loaded, shown or saved.
#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    /// There are mistakes in its files.
    #[error(transparent)]
    Diagnostics(#[from] Diagnostics),
    /// Anything else, in words.
    #[error("{0}")]
    Other(String),
}

impl PlayError {
    /// Any other error, by its message.
    pub fn other(error: impl ToString) -> Self {
        Self::Other(error.to_string())
    }

    /// As a terminal shows it, with colours.
    pub fn report(&self) -> String {
        match self {
            Self::Diagnostics(diagnostics) => format!("{diagnostics:#}"),
            Self::Other(message) => format!("error: {message}"),
        }
    }
}
