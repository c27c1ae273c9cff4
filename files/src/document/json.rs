//! JSON to the tree, in one pass.
//!
//! `serde_json` tells no positions, but it lends out the raw text of a key or a plain value, and
//! between those lies only punctuation.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::{Data, Pair, Span, Tree, syntax_hints, too_deep};
use crate::{Diagnostic, Place, TextFile, limits};

pub(super) fn parse(file: &Arc<TextFile>) -> Result<Tree, Diagnostic> {
    let mut reader = Reader { file, at: 0, depth: 0, diagnostic: None };
    let mut json = serde_json::Deserializer::from_str(file.text());
    match (&mut reader).deserialize(&mut json).and_then(|tree| json.end().map(|()| tree)) {
        Ok(tree) => Ok(tree.unwrap_or(Tree { span: Span(0, 0), data: Data::Table([].into()) })),
        Err(error) => Err(reader.diagnostic.unwrap_or_else(|| json_error(file, &error))),
    }
}

/// `serde_json`'s error, at its place in the file.
pub fn json_error(file: &Arc<TextFile>, error: &serde_json::Error) -> Diagnostic {
    let place = Place::at_line(file, error.line(), error.column());
    syntax_hints::explain(Diagnostic::new(place, json_error_message(error)), file.text())
}

/// The error's message without its position.
pub fn json_error_message(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message).to_owned()
}

struct Reader<'a> {
    file: &'a Arc<TextFile>,
    /// The byte after the last thing read.
    at: usize,
    depth: usize,
    /// Why reading was stopped, if the syntax was not the cause.
    diagnostic: Option<Diagnostic>,
}

impl Reader<'_> {
    /// Moves to the next bracket, key or value, and gives its first byte.
    fn skip_punctuation(&mut self) -> Option<u8> {
        let rest = &self.file.text().as_bytes()[self.at..];
        let gap = rest.iter().position(|byte| !b" \n\r\t,:".contains(byte))?;
        self.at += gap;
        Some(rest[gap])
    }

    fn pass(&mut self, raw: &RawValue) -> Range<usize> {
        let span = self.file.span_of(raw.get());
        self.at = span.end;
        span
    }

    fn stop<E: de::Error>(&mut self, span: Range<usize>, message: impl Into<String>) -> E {
        self.diagnostic.get_or_insert(Diagnostic::new(Place::new(self.file, span), message));
        E::custom("")
    }

    fn text<'r, E: de::Error>(&mut self, raw: &'r RawValue) -> Result<Cow<'r, str>, E> {
        let (span, raw) = (self.pass(raw), raw.get());
        if !raw.contains('\\') {
            return Ok(raw[1..raw.len() - 1].into());
        }
        serde_json::from_str(raw).map_err(|error| self.stop(span, json_error_message(&error)))
    }

    fn plain<E: de::Error>(&mut self, raw: &RawValue) -> Result<Option<Data>, E> {
        self.pass(raw);
        Ok(Some(match raw.get() {
            "null" => return Ok(None),
            "true" => Data::Bool(true),
            "false" => Data::Bool(false),
            text if text.starts_with('"') => Data::Text(self.text(raw)?.into()),
            number => match number.parse() {
                Ok(integer) => Data::Integer(integer),
                Err(_) => Data::Float(number.parse().map_err(E::custom)?),
            },
        }))
    }
}

/// Gives `None` for `null`, which in a table is the same as leaving the key out.
impl<'de> DeserializeSeed<'de> for &mut Reader<'_> {
    type Value = Option<Tree>;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Option<Tree>, D::Error> {
        let opens = matches!(self.skip_punctuation(), Some(b'{' | b'['));
        let start = self.at;
        let data = if opens {
            if self.depth > limits::BRACKETS {
                return Err(self.stop(start..start + 1, too_deep()));
            }
            (self.at, self.depth) = (start + 1, self.depth + 1);
            let data = json.deserialize_any(&mut *self)?;
            self.skip_punctuation();
            (self.at, self.depth) = (self.at + 1, self.depth - 1);
            Some(data)
        } else {
            self.plain(<&RawValue>::deserialize(json)?)?
        };
        Ok(data.map(|data| Tree { span: Span::new(start..self.at), data }))
    }
}

impl<'de> Visitor<'de> for &mut Reader<'_> {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list or a table")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Data, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(&mut *self)? {
            let null = self.at.saturating_sub("null".len())..self.at;
            items.push(item.ok_or_else(|| self.stop(null, "a list cannot hold `null`"))?);
        }
        Ok(Data::List(items.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Data, A::Error> {
        let mut pairs = Vec::new();
        while let Some(raw) = table.next_key::<&RawValue>()? {
            let (span, key) = (Span::new(self.pass(raw)), self.text(raw)?.into());
            if let Some(value) = table.next_value_seed(&mut *self)? {
                pairs.push(Pair { key, span, value });
            }
        }
        let mut seen = FxHashSet::with_capacity_and_hasher(pairs.len(), FxBuildHasher);
        if let Some(pair) = pairs.iter().find(|pair| !seen.insert(&pair.key)) {
            return Err(self.stop(pair.span.range(), format!("duplicate key `{}`", pair.key)));
        }
        Ok(Data::Table(pairs.into()))
    }
}
