//! The limits on a TOML file that are checked on its tokens, since parsing takes many times the
//! file's size in memory.

use std::sync::Arc;

use gamma_engine::same_name;
use toml_parser::Source;
use toml_parser::lexer::TokenKind::{self, *};

use super::too_deep;
use crate::{Diagnostic, Place, TextFile, limits};

/// Refuses a file that would take the parser too much memory or stack.
///
/// The parser limits brackets and dotted keys, but not the product of the two.
pub(super) fn check_size(file: &Arc<TextFile>) -> Result<(), Diagnostic> {
    let too_many = |what: &str, limit: usize| {
        let message = format!("this file has more {what} than the limit of {limit}");
        Err(Diagnostic::new(Place::file(file.path()), message))
    };
    let (mut tables, mut dots, mut outer_dots) = (0, 0, Vec::new());
    let mut entities = EntityCount { section: Some(0), ..EntityCount::default() };
    for token in Source::new(file.text()).lex() {
        let (kind, span) = (token.kind(), token.span().start()..token.span().end());
        match kind {
            Whitespace | Comment => continue,
            Dot => dots += 1,
            LeftCurlyBracket | LeftSquareBracket => outer_dots.push(dots),
            RightCurlyBracket | RightSquareBracket => _ = outer_dots.pop(),
            Comma | Newline => dots = *outer_dots.last().unwrap_or(&0),
            _ => {}
        }
        tables += usize::from(kind == LeftCurlyBracket);
        if dots > limits::BRACKETS && kind == Equals {
            return Err(Diagnostic::new(Place::new(file, span), too_deep()));
        } else if tables > limits::INLINE_TABLES {
            return too_many("inline tables", limits::INLINE_TABLES);
        } else if kind != Newline {
            entities.add(kind, &file.text()[span]);
        }
    }
    if entities.count > limits::ENTITIES { too_many("entities", limits::ENTITIES) } else { Ok(()) }
}

/// Where a key leads: 0 is the level, 1 its `entities`, and each `replicate_with` within those is one
/// more. `None` is anywhere else.
type Depth = Option<u8>;

/// Counts a level's entities after `replicate_with`. Of a valid file, it never counts too many.
#[derive(Default)]
struct EntityCount {
    count: usize,
    previous: Option<TokenKind>,
    /// Those of the latest key, and of the latest header.
    key: Depth,
    section: Depth,
    /// That of the latest header which began an entity or a copy.
    last_entity: Depth,
    is_in_header: bool,
    /// For each open bracket: its depth, and whether its items are entities.
    brackets: Vec<(Depth, bool)>,
}

impl EntityCount {
    /// Takes the next token that is no space, newline or comment.
    fn add(&mut self, kind: TokenKind, text: &str) {
        let (depth, is_list) = self.brackets.last().copied().unwrap_or((self.section, false));
        let previous = self.previous.replace(kind);
        let begins_item = matches!(previous, Some(LeftSquareBracket | Comma));
        self.count += usize::from(is_list && begins_item && kind != RightSquareBracket);
        match kind {
            Atom | BasicString | LiteralString => {
                let outer = if previous == Some(Dot) { self.key } else { depth };
                self.key = outer.and_then(|outer| within(outer, text.trim_matches(['"', '\''])));
            }
            LeftSquareBracket | LeftCurlyBracket if previous == Some(Equals) => {
                let is_list = kind == LeftSquareBracket && self.key > Some(0);
                // Copies take the place of the entity that has them.
                self.count = self.count.saturating_sub(is_list.into());
                self.brackets.push((self.key, is_list));
            }
            LeftSquareBracket if self.brackets.is_empty() => {
                self.is_in_header = true;
                self.brackets.push((Some(0), false));
            }
            LeftSquareBracket | LeftCurlyBracket => self.brackets.push((depth, false)),
            RightSquareBracket | RightCurlyBracket => {
                if std::mem::take(&mut self.is_in_header) {
                    self.end_header();
                }
                self.brackets.pop();
            }
            _ => {}
        }
    }

    fn end_header(&mut self) {
        self.section = self.key;
        if self.brackets.len() == 2 && self.key > Some(0) {
            let is_first_copy = self.key > self.last_entity;
            self.count = self.count.saturating_sub(is_first_copy.into()) + 1;
            self.last_entity = self.key;
        }
    }
}

fn within(outer: u8, key: &str) -> Depth {
    match outer {
        // A scenario may hold its level.
        0 if same_name(key, "level") => Some(0),
        0 => same_name(key, "entities").then_some(1),
        _ => outer.checked_add(1).filter(|_| same_name(key, "replicate_with")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(text: &str) -> usize {
        let mut entities = EntityCount { section: Some(0), ..EntityCount::default() };
        for token in Source::new(text).lex() {
            if !matches!(token.kind(), Whitespace | Comment | Newline) {
                entities.add(token.kind(), &text[token.span().start()..token.span().end()]);
            }
        }
        entities.count
    }

    #[test]
    fn entities_are_counted_however_they_are_written() {
        let copy = "[[entities.replicate_with]]\n";
        for (text, entities) in [
            ("entities = [{ path = [[1, 2], [3, 4]] }, 'door', ['enemy', { x = 1.5 }],\n]", 3),
            ("[[entities]]\nreplicate_with = [ # {}, {}\n{}, { id = '{},' }]\n[[entities]]", 3),
            ("entities = [{ replicateWith = [{ 'replicate_with' = [{}, {}] }, {}] }, {}]", 4),
            ("entities = [['enemy', { replicate_with = [{}, {}] }], { replicate_with = [] }]", 2),
            ("entities.replicate_with = [{}, {}]", 2),
            ("[[entities]]\n[[entities]]\nreplicate_with = { x = 1 }", 2),
            (&format!("[[entities]]\n[entities.costs]\n{copy}{copy}[[entities]]\n{copy}"), 3),
            ("[level]\nentities = [{}, {}]", 2),
            ("[[level.entities]]\n[[level.entities]]\n[[expect]]", 2),
            ("types.entities = ['a', 'b']\n[animations]\nentities = [1]\nreplicate_with = [1]", 0),
        ] {
            assert_eq!(count(text), entities, "{text}");
        }
    }
}
