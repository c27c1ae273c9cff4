//! Sums up a set of changes, in any order.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::{Add, AddAssign, Sub};

/// A digest of some changes, and a guess at how much progress they are.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Tally {
    pub(super) digest: u32,
    pub(super) worth: i32,
}

impl Tally {
    /// The worth of an ability, an open gate or a dead boss.
    pub(super) const FACT: i32 = 1024;

    pub(super) fn of(change: impl Hash, worth: i32) -> Self {
        Self { digest: digest(change) as u32, worth }
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let digest = self.digest.wrapping_add(other.digest);
        Self { digest, worth: self.worth.wrapping_add(other.worth) }
    }
}

impl Sub for Tally {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        let digest = self.digest.wrapping_sub(other.digest);
        Self { digest, worth: self.worth.wrapping_sub(other.worth) }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

pub(super) fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
