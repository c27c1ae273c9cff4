//! Archetypes that are made during play.
//!
//! A *variant* is an archetype that its level was not built with: that of an entity which was spawned
//! from a spec or has changed type, or of a new kind of terrain. Specs hold code, so a variant is
//! known by a [`VariantKey`], which is plain data that names its types and blocks. Snapshots and saves
//! hold the key, and the archetype is compiled from that again.
//!
//! A world plays an *extended* copy of a blueprint once it has variants. The copy shares all that is
//! large with its `base`, and only adds to the ends of `archetypes`, `tables` and `terrain`. Each
//! variant has a table of its own, so that the keys alone give the layout of all state.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Archetype, Blueprint, LayerNames, Terrain, Trait, name_key};
use crate::storage::MAX_ENTITIES;
use crate::{Json, Name, Vector, same_name};

/// Terrain of a variant has this entity index, plus the value of its cells. It is past any spawned entity.
pub(crate) const VARIANT_TERRAIN: u32 = 4 * MAX_ENTITIES as u32;

/// What an entity has been [turned into](crate::EntityMut::turn_into), and what it has had
/// [applied](crate::EntityMut::apply) and taken off. It names types and blocks, so it holds in any level.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Form {
    #[serde(rename = "type")]
    pub(crate) turned_into: Option<Name>,
    /// In order. None makes an earlier one pointless, so their number is bounded.
    pub(crate) steps: Vec<Step>,
}

impl Form {
    /// How many changes it holds: one for a new type, and one for each thing applied or taken off.
    pub fn changes(&self) -> usize {
        usize::from(self.turned_into.is_some()) + self.steps.len()
    }

    /// The name of its type, and those of the types and blocks that were applied.
    pub(crate) fn given_names(&self) -> impl Iterator<Item = &Name> {
        let applied = self.steps.iter().filter_map(|step| match step {
            Step::Apply(name) => Some(name),
            Step::ApplySpec(_) | Step::TakeOff(_) => None,
        });
        self.turned_into.iter().chain(applied)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Step {
    Apply(Name),
    ApplySpec(SavedSpec),
    TakeOff(Name),
}

/// A [`Spec`](crate::Spec) as plain data, with its blocks by name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedSpec {
    pub(crate) tags: Vec<Name>,
    pub(crate) blocks: Vec<Name>,
    /// A table.
    pub(crate) fields: Json,
}

impl SavedSpec {
    /// Whether applying this leaves no trace of having applied `other` before.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        let mut fields = other.fields.as_object().into_iter().flatten();
        fields.all(|(name, _)| self.fields.get(name).is_some())
            && other.tags.iter().all(|tag| self.tags.contains(tag))
            && other.blocks.iter().all(|block| self.blocks.contains(block))
    }
}

/// What an entity began as.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Origin {
    /// The first entity index with its archetype. An archetype's own number depends on how the level
    /// was compiled.
    Placed(u32),
    Prefab(u32),
    Spec(SavedSpec),
    /// A cell, whose form names its type.
    Terrain,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct VariantKey {
    pub(crate) origin: Origin,
    pub(crate) form: Form,
}

pub(crate) struct Variant {
    pub(crate) key: VariantKey,
    pub(crate) archetype: Arc<Archetype>,
    /// The size of its entities, unless each keeps the one that it was placed with.
    pub(crate) size: Option<Vector>,
    pub(crate) id: Option<Name>,
    /// The [keys](name_key) of its id and of its tags.
    pub(crate) id_key: Option<u64>,
    pub(crate) tag_keys: Vec<u64>,
}

impl Variant {
    pub(crate) fn has_id(&self, id: &str) -> bool {
        self.id.as_ref().is_some_and(|own| same_name(own, id))
    }
}

/// A variant that is ready to be added to its level.
pub(crate) struct Compiled {
    pub(crate) key: VariantKey,
    pub(crate) size: Option<Vector>,
    pub(crate) id: Option<Name>,
    pub(crate) archetype: Archetype,
    /// The level's, and any that the variant brings.
    pub(crate) layers: LayerNames,
}

impl Blueprint {
    /// Whether it has variants. If not, every placed entity still has its own archetype.
    #[inline]
    pub(crate) fn is_extended(&self) -> bool {
        self.base.is_some()
    }

    /// Whether it is one of the game's own levels: neither generated nor extended.
    pub(crate) fn is_games_own(&self) -> bool {
        !self.is_extended() && self.seed.is_none()
    }

    /// The level as it was built.
    #[inline]
    pub(crate) fn base(self: &Arc<Self>) -> &Arc<Self> {
        self.base.as_ref().unwrap_or(self)
    }

    /// The number of the first archetype that is a variant's.
    #[inline]
    pub(crate) fn first_variant(&self) -> u32 {
        (self.archetypes.len() - self.variants.len()) as u32
    }

    #[inline]
    pub(crate) fn variant(&self, archetype: u32) -> Option<&Arc<Variant>> {
        self.variants.get(archetype.checked_sub(self.first_variant())? as usize)
    }

    /// The archetype that a key stands for, if the level has it.
    pub(crate) fn archetype_with(&self, key: &VariantKey) -> Option<u32> {
        match key.origin {
            _ if key.form != Form::default() => {}
            Origin::Placed(index) => return Some(self.placed[index as usize].archetype),
            Origin::Prefab(number) => return Some(self.prefabs[number as usize].archetype),
            Origin::Spec(_) | Origin::Terrain => {}
        }
        Some(self.first_variant() + self.variants.position(key)? as u32)
    }

    /// Adds a variant, perhaps in place of the one whose archetype is `unused`. Gives its archetype.
    pub(crate) fn add_variant(self: &mut Arc<Self>, new: Compiled, unused: Option<u32>) -> u32 {
        let base = self.base().clone();
        let level = Arc::make_mut(self);
        let number = unused.unwrap_or(level.archetypes.len() as u32);
        let Compiled { key, size, id, mut archetype, layers } = new;
        let at = number as usize - base.archetypes.len();
        archetype.table = base.tables.len() + at;
        let archetype = Arc::new(archetype);
        if unused.is_some() {
            level.archetypes[number as usize] = archetype.clone();
        } else {
            level.archetypes.push(archetype.clone());
            level.tables.push(number);
        }
        let id_key = id.as_deref().map(name_key);
        let tag_keys = archetype.spec.tags.iter().map(|tag| name_key(tag)).collect();
        level.variants.set(at, Variant { key, archetype, size, id, id_key, tag_keys });
        level.updates_after_move = base.updates_after_move || level.variants.has(Trait::AfterMove);
        level.has_slopes = base.has_slopes || level.variants.has(Trait::Slope);
        (level.layers, level.base) = (layers, Some(base));
        number
    }

    /// The value for cells of a variant, which is given one now if it has none. If the level was
    /// built with terrain of the same spec, they are part of that entity.
    pub(crate) fn cell_value(self: &mut Arc<Self>, archetype: u32) -> usize {
        let first = self.base().terrain.len();
        if let Some(at) = self.terrain[first..].iter().position(|it| it.archetype == archetype) {
            return first + at;
        }
        let Archetype { spec, flags, filter, .. } = self.archetype(archetype);
        let same =
            self.terrain[1..first].iter().find(|it| self.archetype(it.archetype).spec == *spec);
        let value = self.terrain.len();
        let index = same.map_or(VARIANT_TERRAIN + value as u32, |same| same.index);
        let terrain = Terrain { index, archetype, flags: *flags, filter: *filter };
        Arc::make_mut(self).terrain.push(terrain);
        value
    }

    /// The kind of terrain that has an entity index of [`VARIANT_TERRAIN`] or more.
    #[cold]
    pub(crate) fn variant_terrain(&self, index: u32) -> Option<&Terrain> {
        let terrain = self.terrain.get(index.checked_sub(VARIANT_TERRAIN)? as usize);
        terrain.filter(|terrain| terrain.index == index)
    }
}
