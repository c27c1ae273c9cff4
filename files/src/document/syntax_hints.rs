//! Help with syntax errors that come from pasted text, whose cause is hard to see.

use crate::Diagnostic;

/// Bytes on each side of a mistake in which its cause is looked for.
const REACH: usize = 40;

const CAUSES: [(&[&str], &str); 4] = [
    (
        &["\u{a0}", "\u{202f}", "\u{3000}"],
        "this line has a special space, as web pages do: retype it",
    ),
    (&["“", "”", "‘", "’"], "this line has curly quotes: use `\"` or `'`"),
    (&["```"], "this line is Markdown's, and no part of the file"),
    (&["//", "/*"], "JSON has no comments, and TOML's begin with `#`"),
];

/// Gives help to a mistake in `text` that has none, if one of those is its likely cause.
pub(super) fn explain(diagnostic: Diagnostic, text: &str) -> Diagnostic {
    let at = diagnostic.place.bytes().map_or(0, |bytes| bytes.start);
    let before = &text[text.floor_char_boundary(at.saturating_sub(REACH))..at];
    let after = &text[at..text.floor_char_boundary(at + REACH)];
    let line =
        [before.rsplit('\n').next(), after.lines().next()].map(Option::unwrap_or_default).concat();
    let cause = CAUSES.iter().find(|(signs, _)| signs.iter().any(|sign| line.contains(sign)));
    match cause {
        Some((_, help)) if diagnostic.help.is_none() => diagnostic.help(*help),
        _ if text.trim_start().is_empty() => diagnostic.help("the file is empty"),
        _ => diagnostic,
    }
}
