//! A finished level: everything about it that play cannot change.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use super::{Archetype, BoxGrid, Filter, LayerNames, Variants};
use crate::collision::{StaticIndex, TileGrid};
use crate::geometry::PackedAabb;
use crate::storage::{Flags, NONE, Tables};
use crate::{Aabb, Json, Name, Spec, Vector, folded, same_name};

/// Whatever grows with a level's size is shared between clones.
#[derive(Clone, Default)]
pub(crate) struct Blueprint {
    /// Its index in the game.
    pub(crate) number: u16,
    /// How many levels have been generated in its place, itself included.
    pub(crate) edition: u16,
    /// What it was generated from.
    pub(crate) seed: Option<Json>,
    pub(crate) name: Name,
    /// No other level of the game has the same.
    pub(crate) path: Name,
    pub(crate) archetypes: Vec<Arc<Archetype>>,
    /// By entity index: the characters, the entities in the order given, those made from tiles, and
    /// from `listed` on, one for each kind of terrain.
    pub(crate) placed: Arc<[Placed]>,
    pub(crate) players: usize,
    pub(crate) listed: usize,
    /// How many entities start with a body.
    pub(crate) bodies_at_start: usize,
    /// Every entity index, in order of archetype; made when first wanted.
    pub(crate) by_archetype: Arc<OnceLock<Vec<u32>>>,
    pub(crate) ids: Arc<BTreeMap<u32, Name>>,
    pub(crate) by_id: Arc<HashMap<Name, u32>>,
    /// Those of the level as it was built; made when first wanted.
    pub(crate) names: Arc<OnceLock<super::named::Names>>,
    pub(crate) box_grid: Option<Arc<BoxGrid>>,
    /// The static entities that are not in that grid.
    pub(crate) statics: Arc<StaticIndex>,
    pub(crate) tiles: Arc<TileGrid>,
    /// By the value of a cell. The first, for an empty one, has no flags.
    pub(crate) terrain: Vec<Terrain>,
    pub(crate) spawns: Vec<(Name, Vector)>,
    /// In order of name.
    pub(crate) prefabs: Vec<Prefab>,
    /// By folded name: the types that are not prefabs.
    pub(crate) types: Arc<BTreeMap<Name, Spec>>,
    pub(crate) keeps_unknown_fields: bool,
    pub(crate) layers: LayerNames,
    /// For each table of state, an archetype whose behaviours are its columns.
    pub(crate) tables: Vec<u32>,
    pub(crate) updates_after_move: bool,
    /// Whether any archetype is a slope. Without one, no move looks for steps.
    pub(crate) has_slopes: bool,
    /// Around everything placed, every spawn and every path.
    pub(crate) bounds: Aabb,
    /// The same, without the open edges.
    pub(crate) inner_bounds: Aabb,
    pub(crate) layout: OnceLock<u32>,
    pub(crate) fingerprint: OnceLock<u64>,
    /// Those of the last archetypes, in order.
    pub(crate) variants: Variants,
    /// The level as it was built, if this is a copy with variants.
    pub(crate) base: Option<Arc<Self>>,
}

/// An entity that is in a level from the start.
#[derive(Clone, Copy)]
pub(crate) struct Placed {
    pub(crate) bounds: PackedAabb,
    pub(crate) archetype: u32,
    /// Its body, if it starts with one.
    pub(crate) slot: u32,
    /// Its row in its archetype's table, if it has behaviours.
    pub(crate) row: u32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Terrain {
    pub(crate) index: u32,
    pub(crate) archetype: u32,
    pub(crate) flags: Flags,
    pub(crate) filter: Filter,
}

#[derive(Clone)]
pub(crate) struct Prefab {
    pub(crate) name: Name,
    pub(crate) archetype: u32,
    pub(crate) size: Vector,
}

impl Placed {
    pub(crate) fn new(archetype: u32, bounds: Aabb) -> Self {
        Self { bounds: PackedAabb::new(&bounds), archetype, slot: NONE, row: NONE }
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Aabb {
        self.bounds.get()
    }
}

impl Prefab {
    /// Its spec, with its size.
    pub(crate) fn spec(&self, level: &Blueprint) -> Spec {
        level.archetype(self.archetype).spec.clone().size(self.size.x, self.size.y)
    }
}

impl Blueprint {
    /// What the handles of its entities know it by: its number, with its edition above that.
    #[inline]
    pub(crate) fn id(&self) -> u32 {
        u32::from(self.number) | u32::from(self.edition) << u16::BITS
    }

    /// The tables for its blocks' state, with no rows.
    pub(crate) fn empty_tables(&self) -> Tables {
        Tables::new(self.tables.iter().map(|&it| self.archetype(it).empty_columns()))
    }

    #[inline]
    pub(crate) fn archetype(&self, number: u32) -> &Archetype {
        &self.archetypes[number as usize]
    }

    pub(crate) fn spawn(&self, name: &str) -> Option<Vector> {
        self.spawns.iter().find(|(known, _)| same_name(known, name)).map(|&(_, position)| position)
    }

    pub(crate) fn prefab(&self, name: &str) -> Option<usize> {
        self.prefabs.iter().position(|prefab| same_name(&prefab.name, name))
    }

    pub(crate) fn has_type(&self, name: &str) -> bool {
        self.prefab(name).is_some() || self.types.contains_key(&folded(name))
    }

    /// The spec of a prefab, or of another of its types.
    pub(crate) fn type_named(&self, name: &str) -> Option<Spec> {
        let prefab = self.prefab(name).map(|number| self.prefabs[number].spec(self));
        prefab.or_else(|| self.types.get(&folded(name)).cloned())
    }

    /// The type that cells of this value were set to in play; `None` for an empty one.
    pub(crate) fn tile_name(&self, value: u16) -> Option<&Name> {
        let terrain = self.terrain.get(usize::from(value)).filter(|_| value != 0)?;
        self.variant(terrain.archetype)?.key.form.turned_into.as_ref()
    }

    /// The indexes of the placed entities that start with `tag`.
    pub(crate) fn tagged<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = u32> {
        let archetypes =
            (0..).zip(&self.archetypes).filter(move |(_, archetype)| archetype.spec.has_tag(tag));
        archetypes.flat_map(|(archetype, _)| self.of_archetype(archetype))
    }

    /// The indexes of the placed entities of one archetype, in order.
    pub(crate) fn of_archetype(&self, archetype: u32) -> impl Iterator<Item = u32> {
        let archetype_of = |index: &u32| self.placed[*index as usize].archetype;
        let by_archetype = self.by_archetype.get_or_init(|| {
            let mut indexes: Vec<_> = (0..self.placed.len() as u32).collect();
            indexes.sort_by_key(archetype_of);
            indexes
        });
        let first = by_archetype.partition_point(|index| archetype_of(index) < archetype);
        let count = by_archetype[first..].partition_point(|index| archetype_of(index) == archetype);
        by_archetype[first..][..count].iter().copied()
    }

    pub(crate) fn index_of(&self, id: &str) -> Option<u32> {
        self.by_id.get(id).or_else(|| self.by_id.get(&folded(id))).copied()
    }
}

/// A way to name a level. The number says which: by its name, by that folded, or by its path.
pub(crate) type LevelAlias = (u8, Name);

/// What a name may stand for, from the surest to the loosest.
pub(crate) fn meanings(name: &str) -> impl Iterator<Item = LevelAlias> {
    (0..3).map(move |way| match way {
        0 => (0, name.into()),
        1 => (1, folded(name)),
        _ => (2, name.replace('\\', "/").trim_start_matches("./").into()),
    })
}

impl Blueprint {
    /// Everything by which a door or a user may name it.
    pub(crate) fn aliases(&self) -> [LevelAlias; 4] {
        let bare = self.path.rsplit_once('.').map_or(&*self.path, |(stem, _)| stem);
        [(0, self.name.clone()), (1, folded(&self.name)), (2, self.path.clone()), (2, bare.into())]
    }
}

pub(crate) fn tags_and_ids(levels: &[Arc<Blueprint>]) -> impl Iterator<Item = &str> {
    let built = levels.iter().flat_map(|level| &level.archetypes).map(|it| &it.spec);
    let types = levels.iter().flat_map(|level| level.types.values());
    let tags = built.chain(types).flat_map(|spec| &spec.tags);
    tags.chain(levels.iter().flat_map(|level| level.ids.values())).map(Name::as_str)
}
