//! Refusing a game of too many entities, before any is made.

use super::shelf::{Content, Shelf};
use crate::{Mistake, Node, Place, TextFile, limits};

/// Counts a TOML file's `[[entities]]`, which is far quicker than parsing it.
pub(super) fn check_text(file: &TextFile) -> Result<(), Mistake> {
    const HEADER: &str = "\n[[entities]]";
    if file.text().len() < HEADER.len() * limits::ENTITIES {
        return Ok(());
    }
    let first = file.text().starts_with(&HEADER[1..]);
    check_total(usize::from(first) + file.text().matches(HEADER).count(), Place::file(file.path()))
}

/// Counts the entities of every level, with their copies.
pub(super) fn check_game(shelf: &Shelf) -> Result<(), Mistake> {
    let mut total = 0;
    for chapter in &shelf.chapters {
        let (more, place) =
            match (&chapter.content, chapter.root().and_then(|root| root.get("entities"))) {
                (Content::Drafted(draft), _) => (draft.entities.len(), draft.place.clone()),
                (_, Some(list)) => (count(list, 0)?, list.place()),
                _ => continue,
            };
        total += more;
        check_total(total, place)?;
    }
    Ok(())
}

fn count(list: Node, depth: usize) -> Result<usize, Mistake> {
    if depth > limits::NESTING {
        let message =
            format!("`replicate_with` is nested deeper than the limit of {}", limits::NESTING);
        return Err(Mistake::new(list.place(), message));
    }
    let copies =
        |entity: Node| entity.get("replicate_with").map_or(Ok(1), |items| count(items, depth + 1));
    list.one_or_many().map(copies).sum()
}

fn check_total(total: usize, place: Place) -> Result<(), Mistake> {
    if total <= limits::ENTITIES {
        return Ok(());
    }
    Err(Mistake::new(place, format!("{total} entities are over the limit of {}", limits::ENTITIES)))
}
