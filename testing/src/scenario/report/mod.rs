//! The outcomes of many scenarios, as files.

mod html;
mod junit;

pub use self::html::html;
pub use self::junit::junit;
use super::{Outcome, Verdict};

impl Verdict {
    /// Its name in lower case.
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Blessed => "blessed",
            Self::Undecided => "undecided",
            Self::Failed => "failed",
            Self::Invalid => "invalid",
        }
    }
}

/// Such as "11 passed, 1 failed".
pub fn tally(outcomes: &[Outcome]) -> String {
    let part = |verdict: Verdict| {
        let count = count(outcomes, verdict);
        (count > 0 || verdict == Verdict::Passed).then(|| format!("{count} {}", verdict.word()))
    };
    let verdicts =
        [Verdict::Passed, Verdict::Blessed, Verdict::Undecided, Verdict::Failed, Verdict::Invalid];
    verdicts.into_iter().filter_map(part).collect::<Vec<_>>().join(", ")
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
