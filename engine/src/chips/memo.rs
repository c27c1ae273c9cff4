//! Telling when a value has changed.

use serde::{Deserialize, Serialize};

/// Remembers a value, to tell when it changes. It can be kept in a chip's state or in a driver's
/// component.
///
/// ```
/// let mut label = gamma_engine::chips::Memo::default();
/// assert!(label.update(("Score", 1)));
/// assert!(!label.update(("Score", 1)));
/// assert!(label.update(("Score", 2)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Memo<T>(Option<T>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: PartialEq> Memo<T> {
    /// Keeps `value`. Returns whether it is the first, or differs from the one before.
    pub fn update(&mut self, value: T) -> bool {
        self.0.replace(value) != self.0
    }
}
