//! What the search shows to those who drive it for ends of their own.

use std::sync::Arc;

use gamma_engine::{Input, World};

use super::keys::{History, Keys};
use super::relevance::Relevance;
use super::rollout::Outcome;
use super::tally::digest;
use super::tree::{NodeId, Tree};
use crate::info::GameInfo;

/// The state in which a rollout ended, with the character alive.
pub(crate) struct Visit<'a> {
    pub(crate) world: &'a World,
    /// Two visits of one search that share this are alike in all that lasts, but for the respawn point.
    pub(crate) key: u64,
    /// Whether the character died in this rollout, and has respawned.
    pub(crate) has_died: bool,
    tree: &'a Tree,
    parent: NodeId,
    inputs: &'a [Input],
}

impl<'a> Visit<'a> {
    pub(super) fn of(outcome: &'a Outcome, parent: NodeId, tree: &'a Tree) -> Option<Self> {
        let (world, sample) = outcome.end.as_ref().zip(outcome.samples.last())?;
        let key = digest((sample.history.archive(), sample.history.minor, sample.detail));
        Some(Self { world, key, has_died: outcome.died, tree, parent, inputs: &outcome.inputs })
    }

    /// The inputs that lead here from the start of the search.
    pub(crate) fn inputs(&self) -> Vec<Input> {
        [&self.tree.inputs(self.parent), self.inputs].concat()
    }

    /// The state in which the rollout began.
    pub(crate) fn origin(&self) -> World {
        self.tree.world(self.parent)
    }
}

/// Tells worlds apart as the search does, whatever the way to them.
pub(crate) struct Digester<'a>(Vec<Keys<'a>>);

/// What may open a way in one world. The levels that are not being played are left out.
pub(crate) struct Digests {
    /// The changes in the level being played. It is zero if there are none.
    pub(crate) changes: u32,
    /// That level, its gates and walls, and all that doors carry but amounts.
    pub(crate) circumstances: u64,
    /// A measure of the score and the numbers among the values, as far as anything needs them.
    pub(crate) wealth: i32,
}

impl<'a> Digester<'a> {
    pub(crate) fn new(game_info: &'a GameInfo) -> Self {
        Self(Keys::by_level(game_info, &Arc::new(Relevance::new(game_info))))
    }

    pub(crate) fn of(&self, world: &World) -> Digests {
        let mut history = History::default();
        self.0[world.level()].refresh(world, &mut history);
        Digests {
            changes: history.here.digest,
            circumstances: digest((history.layout, history.carried.digest)),
            wealth: history.amounts.worth,
        }
    }
}
