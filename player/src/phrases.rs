//! The session's own words, in the player's language.

use std::fmt::{Display, Write};

use gamma_engine::same_name;
use gamma_scene::look::{Language, STOCK_TEXTS, placeholders};

/// The translation of `text`, in which each `{name}` among `values` is filled in.
pub(crate) fn phrase(language: &Language, text: &str, values: &[(&str, &dyn Display)]) -> String {
    let mut filled = String::new();
    for (words, name) in placeholders(language.translate(text)) {
        filled.push_str(words);
        let Some(name) = name else { break };
        _ = match values.iter().find(|(known, _)| same_name(known, name)) {
            Some((_, value)) => write!(filled, "{value}"),
            None => write!(filled, "{{{name}}}"),
        };
    }
    filled
}

/// The translation of `text` as a whole, or else of each of its lines. A line may be one of the
/// stock texts with numbers filled in, as a network's notices are.
pub(crate) fn translate_lines(language: &Language, text: &str) -> String {
    let line = |line: &str| {
        let stock = STOCK_TEXTS.iter().find_map(|text| Some((text, numbers_in(line, text)?)));
        let Some((text, numbers)) = stock else { return language.translate(line).to_owned() };
        let values = numbers.iter().map(|(name, number)| (*name, number as &dyn Display));
        phrase(language, text, &Vec::from_iter(values))
    };
    let by_line = || Vec::from_iter(text.split('\n').map(line)).join("\n");
    language.get(text).map_or_else(by_line, str::to_owned)
}

/// The number that stands in `line` for each `{name}` of `pattern`, if the rest of them is alike.
fn numbers_in<'a>(mut line: &'a str, pattern: &'a str) -> Option<Vec<(&'a str, &'a str)>> {
    let mut numbers = Vec::new();
    for (words, name) in placeholders(pattern) {
        line = line.strip_prefix(words)?;
        let Some(name) = name else { break };
        let digits = line.len() - line.trim_start_matches(|it: char| it.is_ascii_digit()).len();
        let number;
        (number, line) = Some(line.split_at(digits)).filter(|_| digits > 0)?;
        numbers.push((name, number));
    }
    line.is_empty().then_some(numbers)
}

#[test]
fn a_notice_is_translated_around_its_numbers() {
    let texts =
        [("{present} of {players} players", "{players} joueurs, {present} ici"), ("Map", "Carte")];
    let texts = texts.map(|(text, translation)| (text.into(), translation.into())).into();
    let language = Language { texts, ..Language::default() };
    let shown = translate_lines(&language, "Map\n2 of 14 players\nsome of 3 players");
    assert_eq!(shown, "Carte\n14 joueurs, 2 ici\nsome of 3 players");
}
