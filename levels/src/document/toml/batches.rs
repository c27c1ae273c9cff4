//! Feeding the parser a little at a time, since a file's tokens take ten times its size.
//!
//! A batch ends after a line, or after an item of a long list. In a list, the parser is given
//! closing brackets that are not there, and the next batch starts with the list's opening again.
//! The events of both are held back.

use toml_parser::Source;
use toml_parser::lexer::{Token, TokenKind};
use toml_parser::parser::{Event, ValidateWhitespace, parse_document};

use super::{Fault, describe, span_of};
use crate::document::too_deep;
use crate::limits;

/// The fewest tokens that are worth a batch.
const BATCH: usize = 1024;

/// Gives `take` each event of the file once, in order, until there is a fault.
pub(super) fn each_event(
    source: Source,
    take: impl FnMut(Event) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut batch = Batch { source, take, tokens: Vec::new(), done: 0 };
    // The positions in `tokens` of the brackets that have not been closed.
    let mut open = Vec::new();
    for token in source.lex() {
        let at = batch.tokens.len();
        batch.tokens.push(token);
        match (token.kind(), open.last()) {
            (TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket, _) => {
                open.push(at);
                if open.len() > limits::BRACKETS {
                    // An earlier mistake, such as a missing bracket, is more likely the cause.
                    let deep = span_of(token.span());
                    let earlier = batch.parse(usize::MAX).err().filter(|(span, _)| span.1 < deep.0);
                    return Err(earlier.unwrap_or((deep, too_deep())));
                }
            }
            (TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket, _) => drop(open.pop()),
            (TokenKind::Newline, None) if at >= BATCH => {
                batch.parse(usize::MAX)?;
                batch.tokens.clear();
            }
            // What is parsed again is never more than what is new.
            (TokenKind::Comma, Some(&list))
                if at - list >= BATCH.max(list) && batch.is_list(list) =>
            {
                batch.close(&open);
                batch.parse(token.span().end())?;
                batch.tokens.truncate(list + 1);
                batch.done = token.span().end();
            }
            _ => {}
        }
    }
    batch.parse(usize::MAX)
}

struct Batch<'a, F> {
    source: Source<'a>,
    take: F,
    tokens: Vec<Token>,
    /// The events before this byte have been taken.
    done: usize,
}

impl<F: FnMut(Event) -> Result<(), Fault>> Batch<'_, F> {
    fn is_list(&self, bracket: usize) -> bool {
        self.tokens[bracket].kind() == TokenKind::LeftSquareBracket
    }

    fn close(&mut self, open: &[usize]) {
        for &bracket in open.iter().rev() {
            let closing = if self.is_list(bracket) { "]" } else { "}" };
            self.tokens.extend(Source::new(closing).lex().next());
        }
    }

    /// Takes the events from `done` up to the byte `end`.
    fn parse(&mut self, end: usize) -> Result<(), Fault> {
        let (mut fault, mut error, mut ended) = (None, None, false);
        let mut receiver = |event: Event| {
            if !ended && event.span().start() >= self.done {
                fault = (self.take)(event).err();
                ended = fault.is_some() || event.span().end() >= end;
            }
        };
        let mut receiver = ValidateWhitespace::new(&mut receiver, self.source);
        parse_document(&self.tokens, &mut receiver, &mut error);
        // After an error the parser makes up what is missing, which may cause a fault of its own.
        error.map(describe).or(fault).map_or(Ok(()), Err)
    }
}
