//! Notes on what is legal, but does nothing where it is written.

use std::collections::HashSet;

use gamma_engine::{Blocks, Spec, did_you_mean, same_name};

use super::layer::Layer;
use super::types::Recipe;
use super::vocabulary::reads;
use crate::Mistakes;

/// The tags that make an entity fall and walk, and last, one that only makes it face a way.
const AIMS: &[&str] =
    &["moveable", "character", "pushable", "jumping", "patrolling", "platformer", "shooter"];

/// The tags of which a field needs one, to have any effect.
fn tags_needed_by(field: &str) -> Option<&'static [&'static str]> {
    match field {
        "gravity" | "max_fall" | "jump_height" => Some(&AIMS[..AIMS.len() - 1]),
        "heading" => Some(AIMS),
        "limit_left" | "limit_right" => Some(&["patrolling"]),
        "level" | "spawn" => Some(&["door"]),
        _ => None,
    }
}

/// Speaks of each field and tag at most once.
#[derive(Default)]
pub(super) struct Adviser<'a> {
    fields: HashSet<&'static str>,
    tags: HashSet<&'a str>,
}

impl<'a> Adviser<'a> {
    /// Looks over one of the layers from which `spec` was made.
    pub(super) fn review(
        &mut self,
        layer: &Layer<'a>,
        spec: &Spec,
        recipe: &Recipe,
        mistakes: &mut Mistakes,
    ) {
        for given in &layer.fields {
            let field = given.key.name();
            let Some(needed) = tags_needed_by(field) else { continue };
            let used = needed.iter().any(|tag| spec.has_tag(tag))
                || recipe.blocks.iter().any(|block| reads(block, field));
            if !used && self.fields.insert(field) {
                let message = format!(
                    "`{field}` has no effect here, since this entity is not tagged `{}`",
                    needed[0]
                );
                mistakes.note(given.entry.place(), message);
            }
        }
        for &(tag, node) in layer.tags.iter().filter(|(tag, _)| self.tags.insert(tag)) {
            let meant = did_you_mean(tag, Blocks::tags().map(|(name, _)| name).chain(["platform"]));
            if let Some(meant) = meant.filter(|meant| !same_name(meant, tag)) {
                mistakes.note(
                    node.place(),
                    format!("the tag `{tag}` only classifies; did you mean `{meant}`?"),
                );
            }
        }
    }
}
