//! Refusing a game of too many entities, before any is made.

use super::shelf::{Content, Shelf};
use crate::budget::Allowance;
use crate::document::tally;
use crate::{Diagnostic, Node, limits};

/// The entities in the text of a level, or at worst fewer. This is far quicker than parsing it.
pub(super) fn estimate(text: &str) -> usize {
    tally(text, "entities", Some("replicate_with"))
}

/// Counts the entities of every level exactly, with their copies.
pub(super) fn check_game(shelf: &Shelf) -> Result<(), Diagnostic> {
    let mut entities = Allowance::entities();
    for chapter in shelf.chapters() {
        if let Content::Drafted(draft) = &chapter.content {
            entities.spend(draft.entities.len(), &draft.place)?;
        } else if let Some(list) = chapter.root().and_then(|root| root.get_as_meant("entities")) {
            entities.spend(count(list, 0)?, &list.place())?;
        }
    }
    Ok(())
}

fn count(list: Node, depth: usize) -> Result<usize, Diagnostic> {
    if depth > limits::NESTING {
        let message =
            format!("`replicate_with` is nested deeper than the limit of {}", limits::NESTING);
        return Err(Diagnostic::new(list.place(), message));
    }
    let copies = |entity: Node| {
        let items = entity.one_or_many().find_map(|part| part.get("replicate_with"));
        items.map_or(Ok(1), |items| count(items, depth + 1))
    };
    list.one_or_many().map(copies).sum()
}
