//! Values that seldom change, and that a snapshot therefore seldom has to copy.

use std::ops::Deref;

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A value with a digest of all the changes that it has had. Two with the same digest have been through
/// the same changes, so `clone_from` leaves one as it is.
///
/// Unlike a shared pointer, this never allocates on a change, and threads have no count to fight over.
#[derive(Default)]
pub(crate) struct Revised<T> {
    value: T,
    revision: u64,
}

impl<T> Revised<T> {
    /// Lends the value for a change. `change` must tell that from any other.
    #[inline]
    pub(crate) fn revise<const N: usize>(&mut self, change: [u64; N]) -> &mut T {
        let bytes = change.map(u64::to_le_bytes);
        self.revision = xxh3_64_with_seed(bytes.as_flattened(), self.revision);
        &mut self.value
    }

    /// Lends the value for a change that a copy can do without.
    #[inline]
    pub(crate) fn refine(&mut self) -> &mut T {
        &mut self.value
    }

    /// Makes the next `clone_from` copy `source`, whatever it has been through.
    pub(crate) fn differ_from(&mut self, source: &Self) {
        self.revision = !source.revision;
    }
}

impl<T> Deref for Revised<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Clone> Clone for Revised<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), revision: self.revision }
    }

    fn clone_from(&mut self, source: &Self) {
        if self.revision != source.revision {
            self.value.clone_from(&source.value);
            self.revision = source.revision;
        }
    }
}
