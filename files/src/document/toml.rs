//! TOML to the tree, through the `toml` crate's spanned parse. The lines of a string end in LF,
//! however the file was saved.

use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::Token;
use toml_parser::parser::{RecursionGuard, parse_document};
use toml_parser::{ParseError, Source};

use super::toml_size::check_size;
use super::{Data, Pair, Span, Tree, too_deep};
use crate::files::BACKSLASH_HELP;
use crate::{Diagnostic, Place, TextFile, limits};

pub(super) fn parse(file: &Arc<TextFile>) -> Result<Tree, Diagnostic> {
    check_size(file)?;
    let root = DeTable::parse(file.text()).map_err(|error| syntax_error(file, &error))?;
    convert(file, Spanned::new(0..0, DeValue::Table(root.into_inner())), 0)
}

fn convert(file: &Arc<TextFile>, raw: Spanned<DeValue>, depth: usize) -> Result<Tree, Diagnostic> {
    let span = Span::new(raw.span());
    let refuse = |message: &str| Diagnostic::new(Place::new(file, span.range()), message);
    let data = match raw.into_inner() {
        DeValue::String(text) if file.text()[span.range()].contains('\r') => {
            Data::Text(text.replace("\r\n", "\n").into())
        }
        DeValue::String(text) => Data::Text(text.into()),
        DeValue::Boolean(value) => Data::Bool(value),
        DeValue::Integer(number) => {
            let number = i64::from_str_radix(number.as_str(), number.radix());
            Data::Integer(number.map_err(|_| refuse("this number is too large"))?)
        }
        DeValue::Float(number) => {
            Data::Float(number.as_str().parse().map_err(|_| refuse("this is not a number"))?)
        }
        DeValue::Datetime(_) => return Err(refuse("this is neither a number nor text in quotes")),
        _ if depth > limits::BRACKETS => return Err(refuse(&too_deep())),
        DeValue::Array(items) => {
            let items = items.into_iter().map(|item| convert(file, item, depth + 1));
            Data::List(items.collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => {
            let mut pairs = Vec::with_capacity(table.len());
            for (key, value) in table {
                let (span, value) = (Span::new(key.span()), convert(file, value, depth + 1)?);
                pairs.push(Pair { key: key.into_inner().into(), span, value });
            }
            pairs.sort_unstable_by_key(|pair| pair.span.0);
            Data::Table(pairs.into())
        }
    };
    Ok(Tree { span, data })
}

/// The parser's error, with advice on the mistakes that levels invite.
fn syntax_error(file: &Arc<TextFile>, error: &toml::de::Error) -> Diagnostic {
    let (text, message) = (file.text(), error.message());
    let is_unclosed = message.starts_with("unclosed") || message.starts_with("invalid multi-line");
    let span = is_unclosed.then(|| opening(text)).flatten().or(error.span()).unwrap_or_default();
    let place = Place::new(file, span);
    let span = place.bytes().unwrap_or_default();
    let rest_of_line = text[span.start..].lines().next().unwrap_or_default();
    let diagnostic = match message {
        "duplicate key" => Diagnostic::new(place, format!("duplicate key `{}`", &text[span])),
        _ if message.contains("recursion") => Diagnostic::new(place, too_deep()),
        _ => Diagnostic::new(place, message),
    };
    if message.contains("escape") {
        diagnostic.help(BACKSLASH_HELP)
    } else if rest_of_line.split([',', '{', '=']).any(|part| part.trim().starts_with('#')) {
        diagnostic.help("`#` begins a comment unless it is in quotes")
    } else if message.contains("unquoted key") {
        diagnostic.help("write any other key in quotes")
    } else {
        diagnostic
    }
}

/// Where the first bracket or string that is never closed was opened. The `toml` crate's error
/// says only where the parser gave up, which may be the end of the file.
fn opening(text: &str) -> Option<Range<usize>> {
    let (source, mut error, events) = (Source::new(text), None::<ParseError>, &mut ());
    let mut events = RecursionGuard::new(events, limits::BRACKETS as u32);
    parse_document(&source.lex().into_vec(), &mut events, &mut error);
    // A string of many lines that is never closed is the last token.
    let is_last = |token: &Token| token.span().end() == text.len();
    let span =
        error.map_or_else(|| source.lex().find(is_last).map(|it| it.span()), |it| it.context())?;
    Some(span.start()..span.end())
}
