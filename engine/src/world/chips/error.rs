//! What can go wrong in a game's chips.

use super::Origin;
use crate::{Name, offering};

/// A mistake that a game's chips made, or a bad message that they were sent. The world plays on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at tick {tick}, {kind}")]
pub struct ChipError {
    /// When it first happened.
    pub tick: u64,
    /// What happened.
    pub kind: ChipErrorKind,
}

/// What a [`ChipError`] is about. Names are escaped when shown, since other machines choose some.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it all")]
pub enum ChipErrorKind {
    #[error("the message `{}` was part of an endless cascade, which was cut off", .0.escape_debug())]
    EndlessCascade(Name),
    #[error("the chip `{0}` was part of a loop in which no step takes any time, which was cut off")]
    EndlessLoop(Name),
    #[error(
        "the message `{}` from {from} is for an unknown recipient, `{}`{}",
        kind.escape_debug(), to.escape_debug(), offering(suggestion.as_deref())
    )]
    UnknownRecipient { kind: Name, to: Name, from: Origin, suggestion: Option<Name> },
    #[error("the message `{}` from {from} is for `{to}`, which is not networked", kind.escape_debug())]
    NotNetworked { kind: Name, to: Name, from: Origin },
    #[error("the message `{}` from {from} has nowhere to go: no networked chip for it is running", kind.escape_debug())]
    Unheard { kind: Name, from: Origin },
    #[error(
        "the message `{}` from {from} has nowhere to go: the game has no server or client",
        kind.escape_debug()
    )]
    Unsent { kind: Name, from: Origin },
    #[error("the message `{kind}` from {from} is malformed: its data is not of that type")]
    Malformed { kind: Name, from: Origin },
    #[error("there is no chip named `{}`{}", name.escape_debug(), offering(suggestion.as_deref()))]
    UnknownChip { name: Name, suggestion: Option<Name> },
    #[error("no chip named `{0}` can be added: each is running, or its parent is not")]
    NoneSpare(Name),
    #[error("there is no recipe named `{}`{}", name.escape_debug(), offering(suggestion.as_deref()))]
    UnknownRecipe { name: Name, suggestion: Option<Name> },
    #[error("the chip `{}` cannot be made: {reason}", recipe.escape_debug())]
    Unmade { recipe: Name, reason: &'static str },
    #[error("the chip `{chip}` failed: {reason}")]
    Failed { chip: Name, reason: String },
    #[error("the rule `{}` {fault}", rule.escape_debug())]
    Rule { rule: Name, fault: String },
}
