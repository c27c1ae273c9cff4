//! JUnit XML, which CI services read.

use super::{Outcome, Verdict, count};
use crate::markup::escape;

/// The outcomes as JUnit XML.
pub fn junit(outcomes: &[Outcome]) -> String {
    let totals = format!(
        r#"name="gamma" tests="{}" failures="{}" errors="{}" time="{:.3}""#,
        outcomes.len(),
        count(outcomes, Verdict::Failed) + count(outcomes, Verdict::Undecided),
        count(outcomes, Verdict::Invalid),
        outcomes.iter().fold(0.0, |sum, outcome| sum + outcome.time.as_secs_f64()),
    );
    let cases: String = outcomes.iter().map(test_case).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  <testsuite {totals}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

fn test_case(outcome: &Outcome) -> String {
    let (name, time) = (escape(&outcome.name()), outcome.time.as_secs_f64());
    let start = format!(
        r#"    <testcase name="{name}" classname="scenarios" file="{name}" time="{time:.3}""#
    );
    let element = match outcome.verdict {
        Verdict::Passed | Verdict::Blessed => return start + "/>\n",
        Verdict::Failed | Verdict::Undecided => "failure",
        Verdict::Invalid => "error",
    };
    let (message, details) = (escape(&outcome.headline), escape(&outcome.details));
    format!(
        "{start}>\n      <{element} message=\"{message}\">{details}</{element}>\n    </testcase>\n"
    )
}
