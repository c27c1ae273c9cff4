//! Reads a game's rules: where each applies, what it is about, and where it leads.

use gamma_engine::rules::{Action, Rule, Subject};
use gamma_engine::{EntityRef, Selector};

/// Whether a rule may be in force in a level.
pub(crate) fn applies_in(rule: &Rule, level: usize) -> bool {
    rule.level.is_none_or(|own| own == level)
}

/// Where it can take the character: to a level, or with `None` to the end of the game.
pub(crate) fn exits(rule: &Rule) -> impl Iterator<Item = Option<usize>> {
    rule.all_steps().filter_map(|step| match step.action {
        Action::Go(level, _) => Some(Some(level)),
        Action::Finish => Some(None),
        _ => None,
    })
}

/// Whether an entity is its `who` or its `other`.
pub(crate) fn is_about(rule: &Rule, entity: EntityRef) -> bool {
    applies_in(rule, entity.world_ref().level())
        && rule.who.iter().chain(&rule.other).any(|name| name.names(entity))
}

/// The ids and tags by which a subject chooses its entities.
pub(crate) fn names_in(subject: &Subject) -> Vec<Selector> {
    match subject {
        Subject::Ids(ids) => ids.iter().map(|id| id.as_str().into()).collect(),
        Subject::Tagged(name) | Subject::Named(name) => vec![name.clone()],
        Subject::Any | Subject::Who | Subject::Other | Subject::Character => Vec::new(),
    }
}
