//! Counting things in TOML or JSON without parsing it, which takes ten times as long and builds a
//! tree. Only brackets, strings and comments are told apart.

use gamma_engine::same_name;
use memchr::{memchr, memchr2};

use crate::limits;

/// How many tables and lists lie directly in the lists whose key is `list`, or `nested`. An item
/// that holds a `nested` list counts as that list's items. Keys with escapes in them are missed.
pub(crate) fn tally(text: &str, list: &str, nested: Option<&str>) -> usize {
    let is_nested = |key| nested.is_some_and(|nested| same_name(key, nested));
    let (mut items, mut parents) = (0_usize, 0);
    // For each open bracket, whether its items count; and the dots in the last header that did.
    let (mut open, mut last_dots) = (Vec::new(), 0);
    let (bytes, mut at) = (text.as_bytes(), 0);
    while let Some(gap) = bytes[at..].iter().position(|&byte| MATTERS[usize::from(byte)]) {
        let (start, rest) = (at + gap, &bytes[at + gap..]);
        at = start + 1;
        match rest[0] {
            b'"' | b'\'' => at = start + string_length(rest),
            b'#' => at = start + memchr(b'\n', rest).unwrap_or(rest.len()),
            b']' | b'}' => drop(open.pop()),
            _ if open.len() > 2 * limits::BRACKETS => break,
            b'[' if open.is_empty()
                && rest.starts_with(b"[[")
                && key_before(text, start).is_none() =>
            {
                at = start + memchr(b']', rest).unwrap_or(rest.len());
                let header = &text[start + 2..at];
                let (key, dots) = (last_word(header), header.matches('.').count());
                if is_nested(key) || dots == 0 && same_name(key, list) {
                    (items, parents) = (items + 1, parents + usize::from(dots > last_dots));
                    last_dots = dots;
                }
            }
            bracket => {
                items += usize::from(open.last() == Some(&true));
                let key = (bracket == b'[').then(|| key_before(text, start)).flatten();
                parents += usize::from(key.is_some_and(is_nested));
                open.push(key.is_some_and(|key| same_name(key, list) || is_nested(key)));
            }
        }
    }
    items.saturating_sub(parents)
}

const MATTERS: [bool; 256] = {
    let (mut matters, mut byte) = ([false; 256], 0);
    while byte < 128 {
        matters[byte] = matches!(byte as u8, b'"' | b'\'' | b'#' | b'[' | b']' | b'{' | b'}');
        byte += 1;
    }
    matters
};

/// The key of the value that starts at `at`, if it has one.
fn key_before(text: &str, at: usize) -> Option<&str> {
    text[..at].trim_ascii_end().strip_suffix(['=', ':']).map(last_word)
}

fn last_word(text: &str) -> &str {
    let text = text.trim_ascii_end().trim_end_matches(['"', '\'']);
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    &text[text.len() - text.bytes().rev().take_while(is_in_word).count()..]
}

/// Of the string that `text` starts with, quotes and all.
fn string_length(text: &[u8]) -> usize {
    let quote = text[0];
    let quotes = if text.starts_with(&[quote; 3]) { 3 } else { 1 };
    let escape = if quote == b'"' { b'\\' } else { quote };
    let mut at = quotes;
    while let Some(gap) = text.get(at..).and_then(|rest| memchr2(quote, escape, rest)) {
        at += gap;
        match text[at..].iter().take_while(|&&byte| byte == quote).count() {
            0 => at += 2,
            run if run < quotes => at += run,
            run => return at + if quotes == 1 { 1 } else { run },
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::tally;

    #[test]
    fn items_are_counted_however_they_are_written() {
        for (expected, text) in [
            (2, "[[entities]]\n  [[ 'ENTITIES' ]] # [[entities]]\n[[types.entities]]\n[[hud]]"),
            (
                3,
                "[[entities]]\n[[entities.replicate_with]]\n[[entities.replicateWith]]\n[[entities]]",
            ),
            (2, "[[entities]]\npath = [[0, 0], [1, 1]]\nreplicate_with = [{}, { a = [{}] }]"),
            (3, "entities = [{ replicate_with = [{}, { replicate_with = [{}] }] }, ['a', {}]]"),
            (2, r#"{"entities": [{"id": "\"}, {\\"}, {"id": "it's #1"}], "sky": [{}]}"#),
            (
                1,
                "a = '''\n[[entities]]''''\nb = '\\'\nc = \"\"\" \"\" [[entities]]\"\"\"\n[[entities]]",
            ),
            (0, "entities = [\"{}"),
        ] {
            assert_eq!(tally(text, "entities", Some("replicate_with")), expected, "{text}");
        }
    }
}
