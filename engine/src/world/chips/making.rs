//! Making chips during play, from recipes.

use std::sync::Arc;

use super::runtime::Command;
use super::states::{ChipStates, Status};
use super::{ChipErrorKind, ChipId, Context, Data, Recipe, Target};
use crate::{Name, did_you_mean};

/// The most chips that may have been [made](Context::make) and not have ended, with their descendants.
pub const MAX_MADE_CHIPS: usize = 100_000;
/// How deep chips that were [made](Context::make) may lie within each other.
pub const MAX_MADE_DEPTH: usize = 24;

/// What stands for a chip that could not be made.
const STALE: ChipId = ChipId(u64::MAX);

/// Making chips.
impl Context<'_> {
    /// Makes a chip from the [recipe](super::Compose::makes) of this name, as the last child of the
    /// chip that has the recipe: this one, or else its nearest such ancestor, or else any in the game.
    ///
    /// It starts as soon as this hook returns, with the settings as its signal's data, unless that
    /// parent starts its own children, as a sequence does. It is gone when it ends. If it cannot be
    /// made, that is an error, and the handle is stale.
    pub fn make(&mut self, recipe: &str, settings: impl Into<Data>) -> ChipId {
        let states = &*self.states;
        let ancestors = states.layout.lineage(self.me);
        let ancestors = ancestors.filter(|&slot| states.own_recipe(slot, recipe).is_some());
        let others = self.tree.recipes_named(recipe).iter().map(|&(slot, _)| slot);
        let parent = ancestors.chain(others).find(|&slot| states.status(slot) != Status::Inactive);
        self.make_at(parent, recipe, settings.into())
    }

    /// As [`make`](Self::make), as a child of the first running chip of a name, or of the one with a
    /// handle. The recipe is that chip's own, or else one of a chip with which the game began.
    pub fn make_under<'t>(
        &mut self,
        parent: impl Into<Target<'t>>,
        recipe: &str,
        settings: impl Into<Data>,
    ) -> ChipId {
        let parent = self.states.find_running(self.me, parent.into()).next();
        self.make_at(parent, recipe, settings.into())
    }

    /// The settings with which this chip was made, or else its nearest ancestor that was made.
    pub fn settings(&self) -> &Data {
        &self.states.layout.branch(self.me).settings
    }

    fn make_at(&mut self, parent: Option<usize>, recipe: &str, settings: Data) -> ChipId {
        let Some(slot) = self.make_slot(parent, recipe, settings) else { return STALE };
        self.stand_in_for_saved(slot);
        self.states.layout.id(slot)
    }

    pub(super) fn make_slot(
        &mut self,
        parent: Option<usize>,
        name: &str,
        settings: Data,
    ) -> Option<usize> {
        let Some(recipe) = self.states.recipe(parent.unwrap_or(0), name) else {
            if self.has_room_for_errors() {
                let known = self.tree.recipes.keys().chain(self.plan.recipes.keys());
                let suggestion = did_you_mean(name, known.map(Name::as_str)).map(Name::from);
                self.report(ChipErrorKind::UnknownRecipe { name: name.into(), suggestion });
            }
            return None;
        };
        let recipe = recipe.clone();
        let Some(left) = self.queues.changes_left.checked_sub(1) else {
            self.report(ChipErrorKind::EndlessLoop(recipe.name.clone()));
            return None;
        };
        self.queues.changes_left = left;
        let parent = parent.ok_or("its parent is not running");
        match parent.and_then(|parent| Ok((parent, self.states.add(parent, &recipe, settings)?))) {
            Ok((parent, slot)) => {
                // A loop of large chips uses the allowance up as quickly as it uses memory.
                self.queues.changes_left = left.saturating_sub(self.states.slots.len() - slot - 1);
                if self.states.layout.node(parent).chip_type.starts_children {
                    self.set_status(slot, Status::Due);
                }
                self.queues.commands.push(Command::Adopt(slot));
                Some(slot)
            }
            Err(reason) => {
                self.report(ChipErrorKind::Unmade { recipe: recipe.name.clone(), reason });
                None
            }
        }
    }
}

impl ChipStates {
    /// The recipe of this name for a child of `parent`.
    pub(super) fn recipe(&self, parent: usize, name: &str) -> Option<&Arc<Recipe>> {
        let of_game = || Some(&self.layout.branches[0].plan.recipes_named(name).first()?.1);
        self.own_recipe(parent, name).or_else(of_game)
    }

    fn own_recipe(&self, slot: usize, name: &str) -> Option<&Arc<Recipe>> {
        let branch = self.layout.branch(slot);
        let mut recipes = branch.plan.recipes_named(name).iter();
        Some(&recipes.rfind(|(node, _)| branch.first + node == slot)?.1)
    }

    /// Adds what a recipe builds, and gives its first slot or the reason why it cannot.
    pub(super) fn add(
        &mut self,
        parent: usize,
        recipe: &Recipe,
        settings: Data,
    ) -> Result<usize, &'static str> {
        const TOO_MANY: &str = "the game is at its limit of 100,000 chips made in play";
        if self.layout.branch(parent).depth >= MAX_MADE_DEPTH {
            return Err("chips that are made may lie at most 24 deep within each other");
        } else if self.layout.living >= MAX_MADE_CHIPS {
            return Err(TOO_MANY);
        }
        let plan = recipe.plan(&settings).ok_or("its settings are not of the recipe's type")?;
        if self.layout.living + plan.nodes.len() > MAX_MADE_CHIPS {
            return Err(TOO_MANY);
        }
        Ok(self.append(plan, Some(parent), recipe.name.clone(), settings))
    }
}
