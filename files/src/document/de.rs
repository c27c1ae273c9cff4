//! Reading serde types from the tree, and carrying on past mistakes.
//!
//! A `Deserialize` implementation gives up at its first error. So the value at fault is reported
//! and set aside, and reading starts again without it.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::{fmt, ptr};

use gamma_engine::same_name;
use serde::de::value::{BorrowedStrDeserializer, MapAccessDeserializer};
use serde::de::{self, Deserialize, Deserializer, IntoDeserializer, Unexpected, Visitor};
use serde::forward_to_deserialize_any;

use super::{Data, Kind, Node, Tree};
use crate::{Diagnostic, Diagnostics};

/// Each bad value costs a pass, so one `read` gives up after so many, or once it has seen so many
/// values in all.
const ATTEMPTS: usize = 100;
const VISITS: usize = 200_000;

impl<'a> Node<'a> {
    /// Reads any serde type, reporting every unknown key and bad value at its place.
    ///
    /// The result is what could be read in spite of those; `None` always comes with a mistake.
    /// Fields and variants match as in [`Entry::is`](crate::Entry::is). That, and the check for
    /// unknown keys, needs the list of fields, which serde hides under `flatten` and `untagged`.
    /// The keys of a map are given as they were written.
    pub fn read<T: Deserialize<'a>>(self, diagnostics: &mut Diagnostics) -> Option<T> {
        self.read_beside(&[], diagnostics)
    }

    /// As [`read`](Self::read), from a table whose `others` keys are read by the caller.
    pub fn read_beside<T: Deserialize<'a>>(
        self,
        others: &[&str],
        diagnostics: &mut Diagnostics,
    ) -> Option<T> {
        let (mut set_aside, visits) = (HashSet::new(), Cell::new(0));
        for _ in (0..ATTEMPTS).take_while(|&attempt| attempt < 2 || visits.get() < VISITS) {
            let pass = Pass {
                root: self.tree,
                others,
                set_aside: &set_aside,
                visits: &visits,
                diagnostics: RefCell::new(diagnostics),
            };
            let reader = Reader { node: self, pass: &pass };
            match T::deserialize(reader) {
                Ok(value) => return Some(value),
                Err(error) => match reader.blame(error) {
                    Error::Reported(tree) if !ptr::eq(tree, self.tree) => set_aside.insert(tree),
                    _ => break,
                },
            };
        }
        None
    }
}

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("{0}")]
    Custom(String),
    #[error("expected {0}")]
    Expected(String),
    #[error("the key `{0}` is missing")]
    Missing(&'static str),
    /// Already among the mistakes; the pointer only identifies the value to set aside.
    #[error("a bad value")]
    Reported(*const Tree),
}

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        let message = message.to_string();
        match message.starts_with("data did not match any variant") {
            true => Self::Expected("another kind of value".into()),
            false => Self::Custom(message),
        }
    }

    fn invalid_type(_: Unexpected, expected: &dyn de::Expected) -> Self {
        Self::Expected(in_plain_words(expected))
    }

    fn invalid_value(found: Unexpected, expected: &dyn de::Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn invalid_length(found: usize, expected: &dyn de::Expected) -> Self {
        Self::Custom(format!("expected {}, found a list of {found}", in_plain_words(expected)))
    }

    fn missing_field(field: &'static str) -> Self {
        Self::Missing(field)
    }
}

/// Serde describes what it expects in Rust's terms, which the author of a level need not know.
fn in_plain_words(expected: &dyn de::Expected) -> String {
    let expected = expected.to_string();
    let count = expected.split(' ').find(|word| word.parse::<usize>().is_ok());
    match (expected.as_str(), count) {
        ("f32" | "f64", _) => "a number".into(),
        ("u8", _) => "a whole number from 0 to 255".into(),
        ("u16", _) => "a whole number from 0 to 65535".into(),
        ("u32" | "u64" | "usize", _) => "a whole number, 0 or more".into(),
        ("i16" | "i32" | "i64", _) => "a whole number".into(),
        ("a boolean", _) => "`true` or `false`".into(),
        ("a string" | "a borrowed string" | "path string", _) => "text in quotes".into(),
        ("a sequence", _) => "a list".into(),
        (text, _) if text == "a map" || text.starts_with("struct ") => "a table".into(),
        (text, Some(count))
            if ["an array", "a tuple", "in sequence"].iter().any(|word| text.contains(word)) =>
        {
            format!("a list of {count}")
        }
        _ => expected,
    }
}

struct Pass<'p> {
    root: *const Tree,
    /// Keys of the root that are known, but are not fields.
    others: &'p [&'p str],
    set_aside: &'p HashSet<*const Tree>,
    visits: &'p Cell<usize>,
    diagnostics: RefCell<&'p mut Diagnostics>,
}

#[derive(Clone, Copy)]
struct Reader<'de, 'r, 'p> {
    node: Node<'de>,
    pass: &'r Pass<'p>,
}

impl<'de> Reader<'de, '_, '_> {
    /// A reader of a value within this one, unless an earlier pass has set that aside.
    fn within(self, node: Node<'de>) -> Option<Self> {
        self.pass.visits.update(|visits| visits + 1);
        (!self.pass.set_aside.contains(&ptr::from_ref(node.tree))).then_some(Self { node, ..self })
    }

    fn report(self, diagnostic: Diagnostic) -> Error {
        self.pass.diagnostics.borrow_mut().push(diagnostic);
        Error::Reported(self.node.tree)
    }

    /// Reports an error at this value, unless it only follows from a mistake further in.
    fn blame(self, error: Error) -> Error {
        let mut inside = self.node.items().chain(self.node.entries().map(|entry| entry.value()));
        match error {
            Error::Reported(_) => error,
            _ if inside.any(|node| self.within(node).is_none()) => Error::Reported(self.node.tree),
            Error::Expected(expected) => self.report(self.node.is_not(&expected)),
            _ => self.report(self.node.diagnostic(error.to_string())),
        }
    }

    fn table<V: Visitor<'de>>(
        self,
        entries: impl Iterator<Item = (&'de str, Node<'de>)>,
        visitor: V,
    ) -> Result<V::Value, Error> {
        let mut entries = entries.filter_map(|(key, node)| Some((key, self.within(node)?)));
        visitor.visit_map(Entries { rest: &mut entries, value: None })
    }

    fn list<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let mut items = self.node.items().filter_map(|node| self.within(node));
        let value = visitor.visit_seq(Items(&mut items))?;
        let (found, unread) = (self.node.items().len(), items.count());
        let expected = found - unread;
        match unread {
            0 => Ok(value),
            _ => Err(de::Error::invalid_length(found, &&*format!("a list of {expected}"))),
        }
    }

    fn read<S: de::DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self).map_err(|error| self.blame(error))
    }
}

impl<'de> Deserializer<'de> for Reader<'de, '_, '_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match &self.node.tree.data {
            Data::Bool(value) => visitor.visit_bool(*value),
            Data::Integer(number) => visitor.visit_i64(*number),
            Data::Float(number) if (*number as f32).is_finite() => visitor.visit_f64(*number),
            Data::Float(_) => Err(Error::Expected("a finite number of a sensible size".into())),
            Data::Text(text) => visitor.visit_borrowed_str(text),
            Data::List(_) => self.list(visitor),
            Data::Table(_) => {
                self.table(self.node.entries().map(|e| (e.key(), e.value())), visitor)
            }
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let mut fields = fields.to_vec();
        fields.dedup_by(|a, b| same_name(a, b));
        if self.node.kind() != Kind::Table {
            let help = format!("its keys are `{}`", fields.join("`, `"));
            return Err(self.report(self.node.is_not("a table").help(help)));
        }
        let others = if ptr::eq(self.node.tree, self.pass.root) { self.pass.others } else { &[] };
        let known = [&fields, others].concat();
        let has_unknown_key =
            self.node.entries().any(|entry| !known.iter().any(|key| entry.is(key)));
        self.node.check_keys(&known, &mut self.pass.diagnostics.borrow_mut());
        let given = fields.iter().filter_map(|&field| Some((field, self.node.get(field)?)));
        match self.table(given, visitor) {
            // The key that seems to be missing is most likely the misspelt one.
            Err(Error::Missing(_)) if has_unknown_key => Err(Error::Reported(self.node.tree)),
            result => result,
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let entry = self.node.entries().next().filter(|_| self.node.entries().len() == 1);
        let Some(name) = self.node.text().or(entry.map(|entry| entry.key())) else {
            return Err(Error::Expected(format!("one of `{}`", variants.join("`, `"))));
        };
        let Some(&variant) = variants.iter().find(|variant| same_name(variant, name)) else {
            let diagnostic = self.node.diagnostic(format!("unknown value `{name}`"));
            return Err(self.report(diagnostic.choose_from(name, variants.iter().copied())));
        };
        let Some(entry) = entry else { return visitor.visit_enum(variant.into_deserializer()) };
        let mut rest = self.within(entry.value()).map(|value| (variant, value)).into_iter();
        visitor.visit_enum(MapAccessDeserializer::new(Entries { rest: &mut rest, value: None }))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf
        unit unit_struct seq tuple tuple_struct map identifier
    }
}

/// The items of a list, as serde asks for them.
struct Items<'i, 'de, 'r, 'p>(&'i mut dyn Iterator<Item = Reader<'de, 'r, 'p>>);

/// The entries of a table, as serde asks for them.
struct Entries<'i, 'de, 'r, 'p> {
    rest: &'i mut dyn Iterator<Item = (&'de str, Reader<'de, 'r, 'p>)>,
    /// The value of the key that was last given out.
    value: Option<Reader<'de, 'r, 'p>>,
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de, '_, '_> {
    type Error = Error;

    fn next_element_seed<S: de::DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.0.next().map(|item| item.read(seed)).transpose()
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_, 'de, '_, '_> {
    type Error = Error;

    fn next_key_seed<S: de::DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let Some((key, value)) = self.rest.next() else { return Ok(None) };
        self.value = Some(value);
        seed.deserialize(BorrowedStrDeserializer::new(key)).map(Some)
    }

    fn next_value_seed<S: de::DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.value.take().expect("serde asks for a key before its value").read(seed)
    }
}
