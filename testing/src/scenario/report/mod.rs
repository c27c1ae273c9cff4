//! The outcomes of many scenarios, as files.

mod html;
mod junit;

use std::collections::BTreeSet;

pub use self::html::html;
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

/// Text for XML or HTML, in an element or an attribute.
fn escape(text: &str) -> String {
    // XML 1.0 has no way to write these, escaped or not.
    let is_illegal = |c: char| {
        (c.is_control() && !matches!(c, '\n' | '\t')) || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    quick_xml::escape::escape(text.replace(is_illegal, "\u{fffd}")).into_owned()
}
