//! Walking the tree.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use gamma_engine::{did_you_mean, same_name};

use super::{Data, Pair, Tree};
use crate::{Diagnostic, Diagnostics, Place, TextFile};

/// A value in a [`Document`](crate::Document).
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    pub(super) file: &'a Arc<TextFile>,
    pub(super) tree: &'a Tree,
}

/// What a [`Node`] holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind<'a> {
    /// `true` or `false`.
    Bool(bool),
    /// Any number, whole or not. It may be infinite or NaN; [`Node::read`] refuses those.
    Number(f64),
    /// A string.
    Text(&'a str),
    /// See [`Node::items`].
    List,
    /// See [`Node::entries`].
    Table,
}

impl fmt::Display for Kind<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "`{value}`"),
            Self::Number(number) => write!(f, "the number {number}"),
            Self::Text(text) => write!(f, "the text \"{text}\""),
            Self::List => f.write_str("a list"),
            Self::Table => f.write_str("a table"),
        }
    }
}

/// A key of a table, with its value.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    file: &'a Arc<TextFile>,
    pair: &'a Pair,
}

impl<'a> Entry<'a> {
    /// The key as it was written.
    pub fn key(self) -> &'a str {
        &self.pair.key
    }

    /// Whether the key is `name`, in any letter case, and in camelCase or snake_case.
    pub fn is(self, name: &str) -> bool {
        same_name(self.key(), name)
    }

    /// Where the key is.
    pub fn place(self) -> Place {
        Place::new(self.file, self.pair.span.range())
    }

    /// The value.
    pub fn value(self) -> Node<'a> {
        Node { file: self.file, tree: &self.pair.value }
    }

    /// The mistake of spelling again, in another way, a key that its table already has.
    pub fn repeats(self, earlier: &str) -> Diagnostic {
        Diagnostic::new(self.place(), format!("duplicate key `{}`", self.key()))
            .help(format!("it means the same as `{earlier}`, which is already given"))
    }
}

impl<'a> Node<'a> {
    /// The file that it is in.
    pub fn file(self) -> &'a Arc<TextFile> {
        self.file
    }

    /// Where it is. For a TOML table with a `[header]`, that is the header.
    pub fn place(self) -> Place {
        Place::new(self.file, self.tree.span.range())
    }

    /// A mistake in this value.
    pub fn diagnostic(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.place(), message)
    }

    /// What it holds.
    pub fn kind(self) -> Kind<'a> {
        match &self.tree.data {
            Data::Bool(value) => Kind::Bool(*value),
            Data::Integer(number) => Kind::Number(*number as f64),
            Data::Float(number) => Kind::Number(*number),
            Data::Text(text) => Kind::Text(text),
            Data::List(_) => Kind::List,
            Data::Table(_) => Kind::Table,
        }
    }

    /// The string, if it is one.
    pub fn text(self) -> Option<&'a str> {
        if let Kind::Text(text) = self.kind() { Some(text) } else { None }
    }

    /// The items of a list; of anything else, none.
    pub fn items(self) -> impl ExactSizeIterator<Item = Node<'a>> + Clone {
        let items: &[Tree] = if let Data::List(items) = &self.tree.data { items } else { &[] };
        items.iter().map(move |tree| Node { tree, ..self })
    }

    /// The items of a list, or else the value itself: for keys that take one thing or several.
    pub fn one_or_many(self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.items().chain((self.kind() != Kind::List).then_some(self))
    }

    /// The entries of a table, in the order of the file; of anything else, none.
    pub fn entries(self) -> impl ExactSizeIterator<Item = Entry<'a>> + Clone {
        let pairs: &[Pair] = if let Data::Table(pairs) = &self.tree.data { pairs } else { &[] };
        pairs.iter().map(move |pair| Entry { file: self.file, pair })
    }

    /// A table's value for a key, which is matched as by [`Entry::is`].
    pub fn get(self, key: &str) -> Option<Node<'a>> {
        self.entries().find(|entry| entry.is(key)).map(Entry::value)
    }

    /// As [`get`](Self::get), or else the value of a misspelling of the key. That is reported
    /// elsewhere; taking it as meant keeps all that depends on the value from being reported too.
    pub fn get_as_meant(self, key: &str) -> Option<Node<'a>> {
        let misspelt = || self.entries().find(|entry| did_you_mean(entry.key(), [key]).is_some());
        self.get(key).or_else(|| misspelt().map(Entry::value))
    }

    /// The mistake of finding this value where `expected`, such as "a list", should be.
    pub fn is_not(self, expected: &str) -> Diagnostic {
        let diagnostic = self.diagnostic(format!("expected {expected}, found {}", self.kind()));
        match (expected, self.kind()) {
            ("a list", Kind::Table) => {
                diagnostic.help("write `[{ ... }]`, or double a header's brackets")
            }
            _ => diagnostic,
        }
    }

    /// The entries of a table. Anything else is reported, and has none.
    pub fn table(self, diagnostics: &mut Diagnostics) -> impl Iterator<Item = Entry<'a>> + use<'a> {
        if self.kind() != Kind::Table {
            diagnostics.push(self.is_not("a table"));
        }
        self.entries()
    }

    /// Reports anything but a table, and every key that is not among `known` or is there twice.
    pub fn check_keys(self, known: &[&str], diagnostics: &mut Diagnostics) {
        let mut seen = vec![None; known.len()];
        for entry in self.table(diagnostics) {
            if diagnostics.is_full() {
                return;
            }
            let Some(index) = known.iter().position(|name| entry.is(name)) else {
                diagnostics.unknown(entry.place(), "key", entry.key(), known.iter().copied());
                continue;
            };
            if let Some(earlier) = seen[index].replace(entry.key()) {
                diagnostics.push(entry.repeats(earlier));
            }
        }
    }

    /// Where some bytes of a string's value are in the file, quotes, escapes and CRLF allowed for.
    pub fn place_in_text(self, bytes: Range<usize>) -> Place {
        let (span, text) = (self.tree.span.range(), self.text().unwrap_or_default());
        let raw = &self.file.text()[span.clone()];
        let body = match raw.strip_prefix("\"\"\"").or_else(|| raw.strip_prefix("'''")) {
            Some(body) => body.strip_prefix("\r\n").or(body.strip_prefix('\n')).unwrap_or(body),
            None => raw.get(1..).unwrap_or_default(),
        };
        let marks: &[char] = if raw.starts_with('"') { &['\\', '\r'] } else { &['\r'] };
        let find = |offset| span.end - skip_escaped(body, marks, text, offset).len();
        Place::new(self.file, find(bytes.start)..find(bytes.end))
    }
}

/// What is left of a string's source after the part that spells `text[..offset]`. Each of
/// `marks` begins an escape, and the CR of a line's end counts as one.
fn skip_escaped<'a>(mut source: &'a str, marks: &[char], text: &str, offset: usize) -> &'a str {
    let mut done = 0;
    while let Some(plain) = source.get(..offset - done).unwrap_or(source).find(marks) {
        let escape = &source[plain + 1..];
        done += plain;
        if source[plain..].starts_with('\\') && escape.starts_with(char::is_whitespace) {
            source = escape.trim_start();
            continue;
        }
        let character = text.get(done..).and_then(|rest| rest.chars().next()).unwrap_or_default();
        let length = match escape.bytes().next() {
            Some(b'x') => 3,
            Some(b'u') if character.len_utf16() == 2 => 11,
            Some(b'u') => 5,
            Some(b'U') => 9,
            _ => 1,
        };
        source = escape.get(length..).unwrap_or_default();
        done = offset.min(done + character.len_utf8());
    }
    source.get(offset - done..).unwrap_or_default()
}
