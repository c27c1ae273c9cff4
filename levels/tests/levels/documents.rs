//! The document tree, and how mistakes are shown.

use std::collections::BTreeMap;

use gamma_levels::{Diagnostics, Document, Place, TextFile};
use serde::Deserialize;

use crate::lines;

#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
struct Sample {
    limit_left: f64,
    at: [f32; 2],
    heading: Option<Heading>,
    parts: Vec<Part>,
    by_heading: BTreeMap<String, u8>,
}

#[derive(Debug, Deserialize, PartialEq)]
struct Part {
    count: u32,
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Heading {
    UpLeft,
    Still,
}

fn read(name: &str, text: &str) -> (Option<Sample>, Vec<String>) {
    let mut mistakes = Diagnostics::default();
    match Document::parse(TextFile::new(name, text)) {
        Ok(document) => (document.root().read(&mut mistakes), lines(&mistakes)),
        Err(mistake) => (None, lines(&mistake.into())),
    }
}

#[test]
fn toml_and_json_agree_in_any_spelling() {
    let toml =
        read("a.toml", "LIMIT_LEFT = 2\nat = [1, 0.5]\nheading = 'upLeft'\n[[parts]]\ncount = 3");
    let json = r#"{"limitLeft": 2e0, "At": [1, 0.5], "heading": "UP\u005fLEFT",
                   "parts": [{"count": 3}], "byHeading": null}"#;
    assert_eq!(toml, read("a.JSON", json));
    assert_eq!(toml.0.unwrap().heading, Some(Heading::UpLeft));
    assert_eq!(toml.1, [""; 0]);
}

#[test]
fn every_mistake_is_found_once_and_the_rest_is_read() {
    let text = "limit_lft = 1\nat = [1, 'é', inf]\nheading = 'stil'\n\
                parts = [{ count = -1 }, { cont = 1 }, {}, { count = 7 }]\n\
                by_heading = { Still = 1, up_left = -2 }\nAT = [0, 0]";
    let (sample, mistakes) = read("a.toml", text);
    assert_eq!(sample.unwrap().parts, [Part { count: 7 }]);
    let expected = [
        "a.toml:1:1: unknown key `limit_lft`; did you mean `limit_left`?",
        "a.toml:2:10: expected a number, found the text \"é\"",
        "a.toml:2:15: expected a finite number of a sensible size, found the number inf",
        "a.toml:3:11: unknown value `stil`; did you mean `still`?",
        "a.toml:4:20: expected a whole number, 0 or more, found the number -1",
        "a.toml:4:28: unknown key `cont`; did you mean `count`?",
        "a.toml:4:40: the key `count` is missing",
        "a.toml:5:37: expected a whole number from 0 to 255, found the number -2",
        "a.toml:6:1: duplicate key `AT`; it means the same as `at`, which is already given",
    ];
    assert_eq!(mistakes, expected);
}

#[test]
fn json_mistakes_have_places() {
    for (text, expected) in [
        (
            "{\"parts\": [ {} ,\n  [ ] ]}",
            "a.json:2:3: expected a table, found a list; its keys are `count`",
        ),
        ("{\"at\": [1, 2, 3]}", "a.json:1:8: expected a list of 2, found a list of 3"),
        ("{\"at\": [1]}", "a.json:1:8: expected a list of 2, found a list of 1"),
        ("{\"at\": [1, null]}", "a.json:1:12: a list cannot hold `null`"),
        ("{\"at\": 1,\n \"at\": 2}", "a.json:2:2: duplicate key `at`"),
        ("{\n\"at\": 1,}", "a.json:2:9: trailing comma"),
    ] {
        assert_eq!(read("a.json", text).1.last().unwrap(), expected);
    }
}

#[test]
fn deep_nesting_is_refused() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    for (depth, allowed) in [(70, true), (71, false), (100_000, false)] {
        let toml = TextFile::new("a.toml", format!("a = {}", nested(depth)));
        let json = TextFile::new("a.json", format!("{{\"a\": {}}}", nested(depth)));
        assert_eq!([toml, json].map(|file| Document::parse(file).is_ok()), [allowed; 2]);
    }
}

#[test]
fn places_within_strings_allow_for_quotes_and_escapes() {
    for (name, text, expected) in [
        ("a.toml", "a = \"\"\"\r\n..\r\n.X\r\n\"\"\"", (3, 2)),
        ("a.toml", "a = '''\n\\.X'''", (2, 3)),
        ("a.toml", "a = '''..\r\n\r\n.X'''", (3, 2)),
        ("a.toml", "a = \"\"\"\\\n  \\\\\\u00e9X\"\"\"", (2, 11)),
        ("a.json", r#"{"a": "\n\ud83d\ude00.X"}"#, (1, 23)),
    ] {
        let document = Document::parse(TextFile::new(name, text)).unwrap();
        let node = document.root().get("a").unwrap();
        let at = node.text().unwrap().find('X').unwrap();
        assert_eq!(node.place_in_text(at..at + 1).line_and_column(), Some(expected), "{text}");
    }
}

#[test]
fn a_mistake_is_shown_with_its_source() {
    let file = TextFile::new("a.toml", "x = 1\r\nwidht = 2\r\n");
    let mut mistakes = Diagnostics::default();
    mistakes.unknown(Place::new(&file, 7..12), "key", "widht", ["height", "width"]);
    let expected = "\
error: unknown key `widht`
 --> a.toml:2:1
  |
2 | widht = 2
  | ^^^^^
  |
  = help: did you mean `width`?

1 mistake";
    assert_eq!(mistakes.to_string(), expected);
}

#[test]
fn thousands_of_mistakes_on_one_long_line_stay_short() {
    let file = TextFile::new("a.json", "é".repeat(500_000));
    let mut mistakes = Diagnostics::default();
    for at in (0..5000).rev() {
        mistakes.report(Place::new(&file, at * 200..1_000_000), file.text());
    }
    let shown = mistakes.to_string();
    assert!(shown.len() < 100_000 && shown.contains("a.json:1:400001\n"), "{shown}");
    assert!(shown.ends_with("at least 1000 mistakes, of which 100 are shown"));
}

#[test]
fn keys_keep_the_order_of_the_file() {
    let document =
        Document::parse(TextFile::new("a.toml", "z = 1\nb.x = 1\na = 1\n[[c]]")).unwrap();
    let keys: Vec<_> = document.root().entries().map(|entry| entry.key()).collect();
    assert_eq!(keys, ["z", "b", "a", "c"]);
}

#[test]
fn toml_mistakes_have_places() {
    for (text, expected) in [
        ("at = 1\nat = 2", "a.toml:2:1: duplicate key `at`"),
        ("at = [1,\n2\n", "a.toml:1:6: unclosed array"),
        ("at = 2027-01-02", "a.toml:1:6: this is neither a number nor text in quotes"),
        ("at = 99999999999999999999", "a.toml:1:6: this number is too large"),
    ] {
        let found = read("a.toml", text).1;
        assert!(found[0].starts_with(expected), "{found:?}");
    }
}

#[test]
fn dotted_keys_within_inline_tables_cannot_overflow_the_stack() {
    let step = "a.".repeat(78) + "a = {";
    let text = step.repeat(79) + &"}".repeat(79);
    assert!(read("a.toml", &text).1[0].contains("deeper than the limit of 70"));
}
