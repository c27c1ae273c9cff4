//! The outcomes of many scenarios, as files.

mod html;
mod junit;

use std::collections::BTreeSet;

pub use self::html::{html, html_with_links};
pub use self::junit::junit;
use super::{Outcome, Verdict};

impl Verdict {
    /// Its name in lower case.
    pub fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// Such as "11 passed, 1 failed".
pub fn tally(outcomes: &[Outcome]) -> String {
    let verdicts =
        BTreeSet::from_iter(outcomes.iter().map(|it| it.verdict).chain([Verdict::Passed]));
    let parts = verdicts.into_iter().map(|it| format!("{} {}", count(outcomes, it), it.word()));
    Vec::from_iter(parts).join(", ")
}

fn count(outcomes: &[Outcome], verdict: Verdict) -> usize {
    outcomes.iter().filter(|outcome| outcome.verdict == verdict).count()
}
