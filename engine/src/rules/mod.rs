//! Rules, which say "when this, do that" as plain data, and the claims that they share with scenarios.
//!
//! ```
//! use gamma_engine::prelude::*;
//! use gamma_engine::rules::{Action, Rule, Trigger};
//!
//! let mut level = Level::new("Field");
//! level.spawn("main", (1, 1)).add(Spec::at(0, 0).size(20, 1).platform());
//! let count = Action::Add("jumps".into(), 1.into());
//! let rule = Rule::new("count", Trigger::Event(EventKind::Jumped), [count.into()]);
//!
//! let mut world = World::new(&Game::new([level])?.with_value("jumps", 0).with_rules([rule]));
//! world.step(&[Input::NONE]);
//! world.step(&[Input::JUMP]);
//! assert_eq!(world.value("jumps"), Some(&1.into()));
//! # Ok::<(), gamma_engine::Problems>(())
//! ```
//!
//! A game's rules are one chip, the `rulebook`. At the end of each tick it finds the rules that fire
//! (`triggers`), and does their actions (`perform`) as far as the first that takes time. The rest of
//! such a list becomes a sequence of chips (`list`). All of their state is thus in the chips', and
//! `saved` is the form in which that lasts. After an edit, a list finds its place again by its rule's
//! `outline`.

mod action;
mod book;
mod cascade;
mod claim;
mod gifts;
mod list;
mod memory;
mod outline;
mod perform;
mod rule;
mod rulebook;
mod run;
mod saved;
mod triggers;

pub use action::{Action, Answer, Location, Step, Talk};
pub use claim::{
    Claim, Condition, EntityField, EntityState, Expected, FieldType, FieldValue, Needs, Observed,
    Scope, Subject, ValuePart, WorldField,
};
pub use gifts::{Gift, Gifts};
pub use rule::{Conditions, Rule, Trigger};
