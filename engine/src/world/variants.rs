//! Finding or making the archetype for a [`VariantKey`]. `level/variant.rs` says what those are.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::World;
use crate::collision::TileEdits;
use crate::level::{Blueprint, Compiled, Form, Origin, SavedSpec, VariantKey};
use crate::physics::{LevelState, Space};
use crate::storage::{Flags, NONE};
use crate::{Blocks, Game, GameError, Json, Spec};

/// A level keeps so many variants before it gives the place of an unused one to a new one.
const SPARE_VARIANTS: usize = 64;

/// Turns names and keys into specs and archetypes. That takes the stock blocks, so the builder does it.
pub(crate) trait Compiler: Send + Sync {
    /// The blocks that the game was given, or else the stock ones.
    fn blocks(&self) -> &Blocks;

    /// Whether a name is that of one of the game's blocks.
    fn has_block(&self, game: &Game, name: &str) -> bool;

    /// Fails unless the spec could be made again from what this gives.
    fn save(&self, game: &Game, level: &Blueprint, spec: &Spec) -> Result<SavedSpec, GameError>;

    /// What a key comes to. A name that the game does not know does nothing.
    fn spec(&self, game: &Game, level: &Blueprint, key: &VariantKey) -> Spec;

    fn compile(
        &self,
        game: &Game,
        level: &Blueprint,
        key: VariantKey,
    ) -> Result<Compiled, GameError>;
}

impl World {
    pub(super) fn check_name(&self, name: &str) -> Result<(), GameError> {
        let is_known =
            self.blueprint.has_type(name) || self.game.compiler.has_block(&self.game, name);
        is_known.then_some(()).ok_or_else(|| GameError::UnknownType(name.into()))
    }

    /// As [`check_name`](Self::check_name), for a form, which may also name another level's type.
    pub(super) fn check_form_name(&self, name: &str) -> Result<(), GameError> {
        if self.game.is_borrowed(&self.blueprint, name) { Ok(()) } else { self.check_name(name) }
    }

    pub(super) fn save_spec(&self, spec: &Spec) -> Result<SavedSpec, GameError> {
        self.game.compiler.save(&self.game, &self.blueprint, spec)
    }

    /// The archetype for a key in this level, which is made now if need be.
    pub(super) fn archetype_for(&mut self, key: VariantKey) -> Result<u32, GameError> {
        if let Some(known) = self.blueprint.archetype_with(&key) {
            return Ok(known);
        }
        let compiled = self.game.compiler.compile(&self.game, &self.blueprint, key)?;
        let unused = self.unused_variant();
        let number = self.blueprint.add_variant(compiled, unused);
        let archetype = self.blueprint.archetype(number);
        self.state.tables.renew(archetype.table, archetype.empty_columns());
        Ok(number)
    }

    /// Reusing these keeps memory in proportion to what is alive, however many specs there have been.
    fn unused_variant(&self) -> Option<u32> {
        let level = &self.blueprint;
        if level.variants.len() < SPARE_VARIANTS {
            return None;
        }
        self.state.variant_uses.unused(level).find(|&archetype| {
            level.variant(archetype).is_some_and(|it| it.key.origin != Origin::Terrain)
                && self.pending.forms.iter().all(|change| change.archetype != archetype)
        })
    }
}

/// The key that an entity would have with this archetype.
pub(super) fn key_of(space: Space, index: u32, archetype: u32) -> VariantKey {
    if let Some(variant) = space.level.variant(archetype) {
        return variant.key.clone();
    }
    let origin = match space.prefab(index) {
        NONE => Origin::Placed(space.level.of_archetype(archetype).next().unwrap_or(index)),
        prefab => Origin::Prefab(prefab),
    };
    VariantKey { origin, form: Form::default() }
}

pub(super) fn form_of(space: Space, index: u32) -> Form {
    let variant = space.level.variant(space.archetype_and_row(index).0);
    variant.map(|variant| variant.key.form.clone()).unwrap_or_default()
}

/// What an entity was spawned from, if that was a spec.
pub(super) fn spec_of<'a>(space: Space<'a>, index: u32) -> Option<&'a SavedSpec> {
    match &space.level.variant(space.archetype_and_row(index).0)?.key.origin {
        Origin::Spec(spec) => Some(spec),
        _ => None,
    }
}

/// How a level in play differs from the game's own, as a snapshot holds it.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Extension {
    /// For a generated level, its seed and its edition.
    generated: Option<(Json, u16)>,
    variants: Vec<VariantKey>,
    /// The variant of each value of a cell past the level's own.
    terrain: Vec<u32>,
    /// The slot and the variant of each body that has one.
    bodies: Vec<(u32, u32)>,
}

impl Extension {
    /// `None` for a level that is as the game has it.
    pub(super) fn of(level: &Arc<Blueprint>, state: &LevelState) -> Option<Self> {
        let variant = |archetype: u32| archetype.checked_sub(level.first_variant());
        let bodies = (0..).zip(&state.bodies);
        (!level.is_games_own()).then(|| Self {
            generated: level.seed.clone().map(|seed| (seed, level.edition)),
            variants: level.variants.iter().map(|variant| variant.key.clone()).collect(),
            terrain: level.terrain.iter().filter_map(|it| variant(it.archetype)).collect(),
            bodies: bodies.filter_map(|(slot, it)| Some((slot, variant(it.archetype)?))).collect(),
        })
    }

    /// Makes the level again. `None` if anything in it, which may be damaged, does not fit the game.
    pub(super) fn level(&self, game: &Game, number: u16) -> Option<Arc<Blueprint>> {
        let mut level = match &self.generated {
            Some((seed, edition)) => game.generate(number, seed, *edition).ok()?,
            None => game.levels.get(usize::from(number))?.clone(),
        };
        for key in &self.variants {
            let exists = match key.origin {
                Origin::Placed(index) => (index as usize) < level.listed,
                Origin::Prefab(number) => (number as usize) < level.prefabs.len(),
                Origin::Spec(_) | Origin::Terrain => true,
            };
            let compiled =
                exists.then(|| game.compiler.compile(game, &level, key.clone()))?.ok()?;
            level.add_variant(compiled, None);
        }
        for &variant in &self.terrain {
            let is_terrain = level.variants.get(variant as usize)?.key.origin == Origin::Terrain;
            let archetype = is_terrain.then_some(level.first_variant() + variant)?;
            (level.cell_value(archetype) <= TileEdits::MAX_VALUE.into()).then_some(())?;
        }
        Some(level)
    }

    /// Gives decoded bodies the archetypes of their variants. `None` if one does not exist, or is not
    /// of what that body began as.
    pub(super) fn link(&self, level: &Blueprint, state: &mut LevelState) -> Option<()> {
        for &(slot, variant) in &self.bodies {
            let body = state.bodies.get_mut(slot as usize)?;
            let is_spawned = body.index as usize >= level.placed.len();
            let fits = match level.variants.get(variant as usize)?.key.origin {
                // The variant of one that has gone may have been replaced.
                _ if body.flags.contains(Flags::VACANT) => true,
                Origin::Placed(_) => !is_spawned,
                Origin::Prefab(number) => {
                    is_spawned && state.records[slot as usize].prefab == number
                }
                Origin::Spec(_) => is_spawned,
                Origin::Terrain => false,
            };
            body.archetype = fits.then_some(level.first_variant() + variant)?;
        }
        for body in state.bodies.iter().filter(|it| level.variant(it.archetype).is_some()) {
            let uses = i32::from(!body.flags.contains(Flags::VACANT));
            state.variant_uses.count(level, body.archetype, uses);
        }
        Some(())
    }
}

/// For drawing: tells when what is known by [`spec_number`](crate::EntityView::spec_number) is out of date.
#[doc(hidden)]
pub struct SpecNumbering(Arc<Blueprint>);

impl SpecNumbering {
    /// That of the level being played.
    pub fn of(world: &World) -> Self {
        Self(world.blueprint.clone())
    }

    /// Whether every spec number and every value of a cell means in `world` what it did.
    pub fn holds(&self, world: &World) -> bool {
        Arc::ptr_eq(&self.0, &world.blueprint)
    }

    /// How many of the first spec numbers mean in `world` what they did, if it is in the same level.
    pub fn lasting(&self, world: &World) -> Option<usize> {
        Arc::ptr_eq(self.0.base(), world.blueprint.base()).then(|| self.0.first_variant() as usize)
    }
}
