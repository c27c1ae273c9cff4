//! TOML to the tree.
//!
//! `toml_parser` reads the syntax, and the tables are put together here. The `toml` crate would do
//! both, but its tree takes 2.5 kB for each entity: 5 GB for a level at the limit.

mod batches;
mod table;

use std::borrow::Cow;
use std::sync::Arc;

use toml_parser::decoder::ScalarKind;
use toml_parser::parser::{Event, EventKind};
use toml_parser::{Expected, ParseError, Source};

use self::table::{Key, Table};
use super::{Data, Span, Tree, too_deep};
use crate::files::BACKSLASH_HELP;
use crate::{Diagnostic, Place, TextFile, limits};

/// What is wrong, and where.
type Fault = (Span, String);

pub(super) fn parse(file: &Arc<TextFile>) -> Result<Tree, Diagnostic> {
    let source = Source::new(file.text());
    let mut reader = Reader {
        source,
        root: Table::new(Span(0, 0)),
        header: Vec::new(),
        keys: Vec::new(),
        open: Vec::new(),
        start: 0,
    };
    match batches::each_event(source, |event| reader.take(event)) {
        Ok(()) => Ok(reader.root.close()),
        Err((span, message)) => {
            let help =
                help(&message, &file.text()[file.text().floor_char_boundary(span.range().start)..]);
            let diagnostic = Diagnostic::new(Place::new(file, span.range()), message);
            Err(help.into_iter().fold(diagnostic, Diagnostic::help))
        }
    }
}

/// Advice on the slips that levels invite. `rest` is the text from the mistake on.
fn help(message: &str, rest: &str) -> Option<&'static str> {
    if message.contains("escape") {
        return Some(BACKSLASH_HELP);
    }
    let has_comment =
        rest.lines().next()?.split([',', '{', '=']).any(|part| part.trim().starts_with('#'));
    let is_bare = message.contains("unquoted key");
    let advice = has_comment.then_some("`#` begins a comment unless it is in quotes");
    advice.or(is_bare.then_some("write any other key in quotes"))
}

struct Reader<'a> {
    source: Source<'a>,
    root: Table,
    /// The keys of the latest `[header]`.
    header: Vec<Key>,
    /// The keys that wait for their values, from the outermost in.
    keys: Vec<Key>,
    /// The brackets that have not been closed, each with how many `keys` lie outside it.
    open: Vec<(Open, usize)>,
    /// Where the header that is being read starts.
    start: u32,
}

enum Open {
    List(Span, Vec<Tree>),
    Table(Table),
}

impl Reader<'_> {
    fn take(&mut self, event: Event) -> Result<(), Fault> {
        let span = span_of(event.span());
        match event.kind() {
            EventKind::SimpleKey => {
                let (text, ()) =
                    self.decode(&event, |raw, text, error| raw.decode_key(text, error))?;
                self.keys.push(Key { text: text.into(), span });
                self.check_depth(span)?;
            }
            EventKind::Scalar => self.add(Tree { span, data: self.scalar(&event)? })?,
            EventKind::ArrayOpen => self.begin(Open::List(span, Vec::new()), span)?,
            EventKind::InlineTableOpen => self.begin(Open::Table(Table::new(span)), span)?,
            EventKind::ArrayClose | EventKind::InlineTableClose => {
                let Some((open, outer_keys)) = self.open.pop() else { return Ok(()) };
                let tree = match open {
                    Open::List(span, items) => Tree { span, data: Data::List(items.into()) },
                    Open::Table(table) => table.close(),
                };
                self.keys.truncate(outer_keys);
                self.add(Tree { span: Span(tree.span.0, span.1), ..tree })?;
            }
            EventKind::StdTableOpen | EventKind::ArrayTableOpen => {
                self.header.clear();
                self.start = span.0;
            }
            EventKind::StdTableClose | EventKind::ArrayTableClose => {
                std::mem::swap(&mut self.header, &mut self.keys);
                let repeats = event.kind() == EventKind::ArrayTableClose;
                self.root.begin(&self.header, repeats, Span(self.start, span.1))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn begin(&mut self, open: Open, span: Span) -> Result<(), Fault> {
        self.open.push((open, self.keys.len()));
        self.check_depth(span)
    }

    /// Each key leads one level down, and so does each list.
    fn check_depth(&self, span: Span) -> Result<(), Fault> {
        let lists = self.open.iter().filter(|(open, _)| matches!(open, Open::List(..))).count();
        let fits = self.header.len() + self.keys.len() + lists <= limits::BRACKETS + 1;
        if fits { Ok(()) } else { Err((span, too_deep())) }
    }

    /// Puts a finished value into whatever is open.
    fn add(&mut self, value: Tree) -> Result<(), Fault> {
        let (table, outer_keys) = match self.open.last_mut() {
            Some((Open::List(_, items), _)) => {
                items.push(value);
                return Ok(());
            }
            Some((Open::Table(table), outer_keys)) => (table, *outer_keys),
            None => (self.root.descend(&self.header, false)?, 0),
        };
        table.assign(self.keys.get(outer_keys..).unwrap_or_default(), value)?;
        self.keys.truncate(outer_keys);
        Ok(())
    }

    fn scalar(&self, event: &Event) -> Result<Data, Fault> {
        let (text, kind) = self.decode(event, |raw, text, error| raw.decode_scalar(text, error))?;
        let data = match kind {
            ScalarKind::String => Ok(Data::Text(text.into())),
            ScalarKind::Boolean(value) => Ok(Data::Bool(value)),
            ScalarKind::Integer(radix) => i64::from_str_radix(&text, radix.value())
                .map(Data::Integer)
                .or(Err("this number is too large")),
            ScalarKind::Float => text.parse().map(Data::Float).or(Err("this is not a number")),
            ScalarKind::DateTime => Err("this is neither a number nor text in quotes"),
        };
        data.map_err(|message| (span_of(event.span()), message.into()))
    }

    fn decode<'s, T>(
        &'s self,
        event: &Event,
        decode: impl FnOnce(toml_parser::Raw<'s>, &mut Cow<'s, str>, &mut Option<ParseError>) -> T,
    ) -> Result<(Cow<'s, str>, T), Fault> {
        let raw = self.source.get(event).expect("events lie within their source");
        let (mut text, mut error) = (Cow::Borrowed(""), None);
        let kind = decode(raw, &mut text, &mut error);
        error.map_or(Ok((text, kind)), |error| Err(describe(error)))
    }
}

fn span_of(span: toml_parser::Span) -> Span {
    Span::new(span.start()..span.end())
}

fn describe(error: ParseError) -> Fault {
    let name = |expected: &Expected| match expected {
        Expected::Literal("\n") => Some("a new line".to_owned()),
        Expected::Literal(text) => Some(format!("`{text}`")),
        Expected::Description(text) => Some((*text).to_owned()),
        _ => None,
    };
    let expected: Vec<_> = error.expected().unwrap_or_default().iter().filter_map(name).collect();
    // What was never closed is best shown where it was opened.
    let unclosed = ["unclosed", "invalid multi-line"]
        .iter()
        .any(|start| error.description().starts_with(start));
    let span = error.context().filter(|_| unclosed).or(error.unexpected()).or(error.context());
    let span = span.map_or(Span(0, 0), span_of);
    match expected.is_empty() {
        true => (span, error.description().to_owned()),
        false => (span, format!("{}; expected {}", error.description(), expected.join(" or "))),
    }
}
