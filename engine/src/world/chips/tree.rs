//! The chips with which a game begins.

use std::any::Any;
use std::sync::Arc;

use super::{Chip, Compose, Forever, Part, Plan};
use crate::Name;

/// The name of the parent of every chip given to [`Game::with_chip`](crate::Game::with_chip). A flow
/// removes, adds and pauses them all through it.
pub const GAME: &str = "game";

pub(crate) struct Tree {
    flow: Option<Part>,
    game: Part,
    /// A root, whose children are `flow` and `game`.
    pub(super) plan: Arc<Plan>,
}

impl Tree {
    /// The first of the game's own chips that is a `C`, not counting their descendants.
    pub(crate) fn chip<C: Chip>(&self) -> Option<&C> {
        self.game.children.iter().find_map(|part| (&*part.script as &dyn Any).downcast_ref())
    }

    /// The same, with `chip` in place of each such [chip](Self::chip).
    pub(crate) fn replacing<C: Chip>(&self, chip: &Part) -> Self {
        let mut game = self.game.clone();
        let old = game.children.iter_mut().filter(|part| (&*part.script as &dyn Any).is::<C>());
        old.for_each(|part| part.clone_from(chip));
        Self::new(self.flow.clone(), game)
    }
}

impl Tree {
    pub(crate) fn with_chip(tree: Option<&Self>, chip: Part) -> Self {
        Self::new(tree.and_then(|tree| tree.flow.clone()), Self::game(tree).with(chip))
    }

    pub(crate) fn with_flow(tree: Option<&Self>, flow: Part) -> Self {
        Self::new(Some(flow), Self::game(tree))
    }

    pub(crate) fn has_flow(&self) -> bool {
        self.flow.is_some()
    }

    pub(crate) fn is_stock(&self) -> bool {
        self.game.children.iter().chain(&self.flow).all(|part| part.options.is_stock)
    }

    pub(crate) fn affecting_motion(&self) -> Option<Name> {
        self.game.children.iter().chain(&self.flow).find_map(Part::affecting_motion)
    }

    /// Its shape and names, to tell a snapshot of some other tree.
    pub(crate) fn outline(&self) -> Vec<(Option<usize>, &str, u64)> {
        self.plan
            .nodes
            .iter()
            .map(|node| (node.parent, node.label.as_str(), node.options.digest))
            .collect()
    }

    fn game(tree: Option<&Self>) -> Part {
        tree.map_or_else(|| Forever.named(GAME), |tree| tree.game.clone())
    }

    fn new(flow: Option<Part>, game: Part) -> Self {
        let children = flow.iter().chain([&game]).cloned().collect();
        Self { flow, game, plan: Plan::new(Part { children, ..Forever.into() }).into() }
    }
}
