//! Notes on what is legal, but does nothing where it is written.

use std::collections::HashSet;

use gamma_engine::{Blocks, Spec, did_you_mean, same_name};

use super::layer::Layer;
use super::types::Recipe;
use super::vocabulary::reads;
use crate::Diagnostics;

/// How many different tags are looked over. A game with more has had a program write them.
const TAGS: usize = 1000;

/// The tag that a spec would need for a field to have any effect, if it lacks that and its like.
fn missing_tag(field: &str, spec: &Spec) -> Option<&'static str> {
    let needed = match field {
        "heading" if spec.has_tag("shooter") => return None,
        "gravity" | "max_fall" | "jump_height" | "heading" if !spec.is_body() => "moveable",
        "limit_left" | "limit_right" => "patrolling",
        "level" | "spawn" => "door",
        _ => return None,
    };
    (!spec.has_tag(needed)).then_some(needed)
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
        diagnostics: &mut Diagnostics,
    ) {
        for given in &layer.fields {
            let field = given.key.name();
            if let Some(tag) = missing_tag(field, spec)
                && !recipe.blocks.iter().any(|block| reads(block, field))
                && self.fields.insert(field)
            {
                let message = format!(
                    "`{field}` has no effect here, since this entity is not tagged `{tag}`"
                );
                diagnostics.note(given.entry.place(), message);
            }
        }
        let is_new = |(tag, _): &&(&'a str, _)| self.tags.len() < TAGS && self.tags.insert(tag);
        for &(tag, node) in layer.tags.iter().filter(is_new) {
            let meant = did_you_mean(tag, Blocks::tags().map(|(name, _)| name).chain(["platform"]));
            if let Some(meant) = meant.filter(|meant| !same_name(meant, tag)) {
                diagnostics.note(
                    node.place(),
                    format!("the tag `{tag}` only classifies; did you mean `{meant}`?"),
                );
            }
        }
    }
}
