//! TOML to the tree, through the `toml` crate's spanned parse. The lines of a string end in LF,
//! however the file was saved.

use std::ops::Range;
use std::sync::Arc;

use gamma_engine::same_name;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::{Token, TokenKind};
use toml_parser::parser::{RecursionGuard, parse_document};
use toml_parser::{ParseError, Source};

use super::{Data, Pair, Span, Tree, too_deep};
use crate::files::BACKSLASH_HELP;
use crate::{Diagnostic, Place, TextFile, limits};

pub(super) fn parse(file: &Arc<TextFile>) -> Result<Tree, Diagnostic> {
    check_size(file)?;
    let root = DeTable::parse(file.text()).map_err(|error| syntax_error(file, &error))?;
    convert(file, Spanned::new(0..0, DeValue::Table(root.into_inner())), 0)
}

/// Refuses a file that would take the parser too much memory or stack.
///
/// The parser limits brackets and dotted keys, but not the product of the two.
fn check_size(file: &Arc<TextFile>) -> Result<(), Diagnostic> {
    let too_many = |what: &str, limit: usize| {
        let message = format!("this file has more {what} than the limit of {limit}");
        Err(Diagnostic::new(Place::file(file.path()), message))
    };
    let (mut tables, mut dots, mut outer_dots) = (0, 0, Vec::new());
    // A header is a line with no `=`, and `[[entities]]` is known by its last key.
    let (mut entities, mut is_header, mut key) = (0, true, "");
    for token in Source::new(file.text()).lex() {
        match token.kind() {
            TokenKind::LeftCurlyBracket => tables += 1,
            TokenKind::Equals => is_header = false,
            TokenKind::Newline => is_header = outer_dots.is_empty(),
            TokenKind::Atom | TokenKind::BasicString | TokenKind::LiteralString if is_header => {
                key = &file.text()[token.span().start()..token.span().end()];
            }
            TokenKind::RightSquareBracket if is_header && outer_dots.len() == 2 => {
                entities += usize::from(same_name(key.trim_matches(['"', '\'']), "entities"));
            }
            _ => {}
        }
        match token.kind() {
            TokenKind::Dot => dots += 1,
            TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket => outer_dots.push(dots),
            TokenKind::RightCurlyBracket | TokenKind::RightSquareBracket => _ = outer_dots.pop(),
            TokenKind::Comma | TokenKind::Newline => dots = *outer_dots.last().unwrap_or(&0),
            _ => {}
        }
        if dots > limits::BRACKETS && token.kind() == TokenKind::Equals {
            let span = token.span();
            return Err(Diagnostic::new(Place::new(file, span.start()..span.end()), too_deep()));
        } else if tables > limits::INLINE_TABLES {
            return too_many("inline tables", limits::INLINE_TABLES);
        } else if entities > limits::ENTITIES {
            return too_many("entities", limits::ENTITIES);
        }
    }
    Ok(())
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
