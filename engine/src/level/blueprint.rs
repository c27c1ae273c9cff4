//! A finished level: everything about it that play cannot change.

use std::any::TypeId;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::OnceLock;

use super::builder::Entry;
use super::{Archetype, Filter, Flags, LayerNames, Level, Subject, Tiles, class};
use crate::blocks::{Projectile, Route};
use crate::collision::{StaticIndex, TileGrid};
use crate::geometry::PackedAabb;
use crate::spec::FieldError;
use crate::{Aabb, Block, Character, Fields, Name, Phase, Spec, Vector, folded, same_name};

/// No slot, row or entity.
pub(crate) const NONE: u32 = u32::MAX;

const MAX_PLAYERS: usize = 256;

pub(crate) struct Blueprint {
    /// Its index in the game.
    pub(crate) number: u16,
    pub(crate) name: Name,
    /// No other level of the game has the same.
    pub(crate) path: Name,
    pub(crate) archetypes: Vec<Archetype>,
    /// By entity index: the characters, the entities in the order given, those made from tiles, and
    /// from `listed` on, one for each kind of terrain.
    pub(crate) placed: Vec<Placed>,
    pub(crate) players: usize,
    pub(crate) listed: usize,
    /// How many entities start with a body.
    pub(crate) bodies_at_start: usize,
    /// Every entity index, in order of kind; made when first wanted.
    by_archetype: OnceLock<Vec<u32>>,
    pub(crate) ids: BTreeMap<u32, Name>,
    pub(crate) by_id: HashMap<Name, u32>,
    pub(crate) statics: StaticIndex,
    pub(crate) tiles: TileGrid,
    /// By the value of a cell. The first, for an empty one, has no flags.
    pub(crate) terrain: Vec<Terrain>,
    pub(crate) spawns: Vec<(Name, Vector)>,
    /// In order of name.
    pub(crate) prefabs: Vec<Prefab>,
    pub(crate) layers: LayerNames,
    /// For each table of state, a kind whose behaviours are its columns.
    pub(crate) tables: Vec<u32>,
    pub(crate) updates_after_move: bool,
    /// Around everything placed, every spawn and every path.
    pub(crate) bounds: Aabb,
    pub(super) layout: OnceLock<u32>,
    pub(super) fingerprint: OnceLock<u64>,
}

/// An entity that is in a level from the start.
#[derive(Clone, Copy)]
pub(crate) struct Placed {
    bounds: PackedAabb,
    pub(crate) archetype: u32,
    /// Its body, if it starts with one.
    pub(crate) slot: u32,
    /// Its row in its kind's table, if it has behaviours.
    pub(crate) row: u32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Terrain {
    pub(crate) index: u32,
    pub(crate) flags: Flags,
    pub(crate) filter: Filter,
}

pub(crate) struct Prefab {
    pub(crate) name: Name,
    pub(crate) archetype: u32,
    pub(crate) size: Vector,
}

/// What the checks that span a whole game still need from a [`Level`].
pub(super) struct Leftovers {
    pub(super) errors: Vec<(Subject, FieldError)>,
    pub(super) first_uses: Vec<Subject>,
    pub(super) main_was_given: bool,
}

impl Placed {
    pub(super) fn new(archetype: u32, bounds: Aabb) -> Self {
        Self { bounds: PackedAabb::new(&bounds), archetype, slot: NONE, row: NONE }
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Aabb {
        self.bounds.get()
    }
}

impl Level {
    /// Takes its entities out of the `room` that the game has left; `None` if they do not fit.
    pub(super) fn finish(
        mut self,
        number: u16,
        room: &mut usize,
    ) -> Option<(Blueprint, Leftovers)> {
        *room = room.checked_sub(self.added)?;
        let characters = self.read_characters();
        let players = characters.len();
        let main_was_given = self.read_spawns(&characters);
        let (tiles, terrain_entities, mut terrain) = self.read_tiles(room)?;
        let prefabs = self.read_prefabs();
        let (ids, by_id) = self.read_ids(&characters);
        let listed = players + self.placed.len();
        terrain.iter_mut().for_each(|terrain| terrain.index += listed as u32);
        let mut placed = self.placed;
        placed
            .splice(..0, characters.iter().map(|entry| Placed::new(entry.archetype, entry.bounds)));
        placed.extend(terrain_entities);
        placed.shrink_to_fit();
        let mut blueprint = Blueprint {
            number,
            name: self.name,
            path: self.path,
            updates_after_move: self
                .archetypes
                .iter()
                .flat_map(|archetype| &archetype.behaviours)
                .any(|it| it.phase == Phase::AfterMove),
            archetypes: self.archetypes,
            placed,
            players,
            listed,
            bodies_at_start: 0,
            by_archetype: OnceLock::new(),
            ids,
            by_id,
            statics: StaticIndex::default(),
            tiles,
            terrain,
            spawns: self.spawns,
            prefabs,
            layers: self.layers,
            tables: Vec::new(),
            bounds: Aabb::default(),
            layout: OnceLock::new(),
            fingerprint: OnceLock::new(),
        };
        blueprint.assign_homes();
        let Self { errors, first_uses, .. } = self;
        Some((blueprint, Leftovers { errors, first_uses, main_was_given }))
    }

    /// Keeps the last spawn of each name, and adds `main` if need be. Gives whether that was there.
    fn read_spawns(&mut self, characters: &[Entry]) -> bool {
        let mut names = HashSet::new();
        self.spawns.reverse();
        self.spawns.retain(|(name, _)| names.insert(folded(name)));
        self.spawns.reverse();
        if !names.contains("main") {
            self.spawn("main", characters.first().map_or(Vector::ZERO, |it| it.bounds.position()));
        }
        names.contains("main")
    }

    fn read_characters(&mut self) -> Vec<Entry> {
        let specs = std::mem::take(&mut self.characters);
        let count = self.players.unwrap_or(specs.len().max(1));
        if count > MAX_PLAYERS {
            let message = format!("{count} players is over the limit of {MAX_PLAYERS}");
            self.report(Subject::Level, FieldError::general(message));
        }
        let stock = Spec::new().character();
        (0..count.min(MAX_PLAYERS))
            .filter_map(|player| {
                let described = player.min(specs.len().saturating_sub(1));
                let mut spec =
                    specs.get(described).unwrap_or(&stock).clone().set("player", player as u32 + 1);
                if player > described {
                    spec.remove("id");
                }
                let id = if player == 0 {
                    "character".into()
                } else {
                    format!("character{}", player + 1)
                };
                let mut read = |spec: Spec| {
                    self.read(
                        spec.or("id", id.as_str()),
                        &Subject::Character(described),
                        |outline, _| outline.or_position(|_| Vector::ZERO),
                    )
                };
                // A stand-in keeps the other checks going.
                read(spec).or_else(|| read(stock.clone()))
            })
            .collect()
    }

    /// Places the cells that are entities, if there is `room`, and leaves the terrain in the grid.
    fn read_tiles(&mut self, room: &mut usize) -> Option<(TileGrid, Vec<Placed>, Vec<Terrain>)> {
        let (mut entities, mut terrain) = (Vec::new(), vec![Terrain::default()]);
        let Some(tiles) = self.take_tiles() else {
            return Some((TileGrid::default(), entities, terrain));
        };
        let extent = Aabb::at(tiles.origin, tiles.size());
        let Tiles { origin, columns, mut cells, legend } = tiles;
        let legend = legend.into_iter().enumerate().map(|(at, spec)| self.read_tile(spec, at));
        let legend: Vec<_> = [None].into_iter().chain(legend).collect();
        let is_entity: Vec<_> = legend
            .iter()
            .map(|tile| tile.as_ref().is_some_and(|it| !self.is_terrain(it)))
            .collect();
        if is_entity.contains(&true) {
            let count = cells.iter().filter(|&&cell| is_entity[usize::from(cell)]).count();
            *room = room.checked_sub(count)?;
        }
        // Terrain is numbered as it is met, so that the order of the legend does not matter.
        let mut numbers: Vec<_> = legend.iter().map(|tile| tile.is_none().then_some(0)).collect();
        for (at, cell) in cells.iter_mut().enumerate() {
            let tile = usize::from(*cell);
            *cell = numbers[tile].unwrap_or_else(|| match &legend[tile] {
                Some(Entry { archetype, bounds, id }) if is_entity[tile] => {
                    let subject = Subject::Tile(tile - 1);
                    self.ids.extend(id.clone().map(|id| (self.placed.len(), id, subject)));
                    let corner = origin + Vector::new((at % columns) as i32, (at / columns) as i32);
                    self.placed.push(Placed::new(*archetype, bounds.moved(corner)));
                    0
                }
                Some(Entry { archetype, .. }) => {
                    let Archetype { flags, filter, .. } = self.archetypes[*archetype as usize];
                    terrain.push(Terrain { index: entities.len() as u32, flags, filter });
                    entities.push(Placed::new(*archetype, extent));
                    *numbers[tile].insert(entities.len() as u16)
                }
                None => 0,
            });
        }
        let is_blocker: Vec<_> =
            terrain.iter().map(|it| it.flags.class() == class::BLOCKER).collect();
        Some((TileGrid::new(origin, columns, cells, &is_blocker), entities, terrain))
    }

    fn take_tiles(&mut self) -> Option<Tiles> {
        let tiles = self.tiles.take()?;
        if Aabb::WORLD.contains(&Aabb::at(tiles.origin, tiles.size())) {
            return Some(tiles);
        }
        let message = "these tiles reach outside the world, whose limit is 50,000 units each way";
        self.report(Subject::Tiles, FieldError::general(message));
        None
    }

    fn is_terrain(&self, Entry { archetype, bounds, id }: &Entry) -> bool {
        self.archetypes[*archetype as usize].can_be_terrain()
            && *bounds == Aabb::new(0, 0, 1, 1)
            && id.is_none()
    }

    fn read_prefabs(&mut self) -> Vec<Prefab> {
        let mut specs = std::mem::take(&mut self.prefabs);
        if !specs.keys().any(|name| same_name(name, Projectile::STOCK_PREFAB)) {
            specs.insert(
                Projectile::STOCK_PREFAB.into(),
                Spec::new().size(0.25, 0.25).with::<Projectile>(),
            );
        }
        let read = |(name, spec): (Name, Spec)| {
            let entry = self.read(spec, &Subject::Prefab(name.clone()), |outline, _| {
                outline.or_position(|_| Vector::ZERO)
            })?;
            Some(Prefab { name, archetype: entry.archetype, size: entry.bounds.size() })
        };
        specs.into_iter().filter_map(read).collect()
    }

    fn read_ids(&mut self, characters: &[Entry]) -> (BTreeMap<u32, Name>, HashMap<Name, u32>) {
        let of_characters = characters
            .iter()
            .enumerate()
            .filter_map(|(at, entry)| Some((at, entry.id.clone()?, Subject::Character(at))));
        let of_others = std::mem::take(&mut self.ids)
            .into_iter()
            .map(|(at, id, subject)| (at + characters.len(), id, subject));
        let (mut ids, mut by_id) = (BTreeMap::new(), HashMap::new());
        for (index, id, subject) in of_characters.chain(of_others) {
            if by_id.insert(id.clone(), index as u32).is_some() {
                let message = format!("the id `{id}` is already in use");
                self.report(subject, FieldError { field: Some("id"), message, suggestion: None });
            }
            ids.insert(index as u32, id);
        }
        // Another spelling finds an entity too, unless it is the very id of a different one.
        for (&index, id) in &ids {
            by_id.entry(folded(id)).or_insert(index);
        }
        (ids, by_id)
    }
}

impl Blueprint {
    /// Gives each entity its body or its place in the index, and its row of state.
    fn assign_homes(&mut self) {
        let mut tables: HashMap<Vec<TypeId>, usize> = HashMap::new();
        let mut seen = vec![false; self.archetypes.len()];
        for number in self
            .placed
            .iter()
            .map(|placed| placed.archetype)
            .chain(self.prefabs.iter().map(|prefab| prefab.archetype))
        {
            let archetype = &mut self.archetypes[number as usize];
            if !archetype.behaviours.is_empty()
                && !std::mem::replace(&mut seen[number as usize], true)
            {
                let columns =
                    archetype.behaviours.iter().map(|behaviour| behaviour.script_type).collect();
                archetype.table = *tables.entry(columns).or_insert_with(|| {
                    self.tables.push(number);
                    self.tables.len() - 1
                });
            }
        }
        let (mut slots, mut rows) = (0.., vec![0..; self.tables.len()]);
        for placed in &mut self.placed {
            let archetype = &self.archetypes[placed.archetype as usize];
            placed.slot = if archetype.moves() { slots.next() } else { None }.unwrap_or(NONE);
            placed.row =
                if archetype.behaviours.is_empty() { None } else { rows[archetype.table].next() }
                    .unwrap_or(NONE);
        }
        self.bodies_at_start = slots.start as usize;
        let fixed =
            self.placed[..self.listed].iter().zip(0..).filter(|(placed, _)| placed.slot == NONE);
        let fixed = fixed.map(|(placed, index)| {
            (placed.bounds(), index, self.archetypes[placed.archetype as usize].flags.class())
        });
        self.statics = StaticIndex::new(fixed);
    }

    /// Puts the characters on `main`, and measures the level.
    pub(super) fn settle_spawns(&mut self) {
        let main = self.spawn("main").unwrap_or_default();
        for character in &mut self.placed[..self.players] {
            character.bounds = PackedAabb::new(&Aabb::at(main, character.bounds().size()));
        }
        let paths = self
            .placed
            .iter()
            .filter(|placed| self.archetype(placed.archetype).flags.contains(Flags::ON_PATH))
            .flat_map(|placed| {
                let route = Route::read(&mut Fields::of(&self.archetype(placed.archetype).spec));
                let points: Vec<_> = route.points(placed.bounds().position()).collect();
                points.into_iter().map(|point| Aabb::at(point, placed.bounds().size()))
            });
        let spawns = self.spawns.iter().map(|&(_, position)| Aabb::at(position, Vector::ZERO));
        let all = self.placed.iter().map(|placed| placed.bounds()).chain(paths).chain(spawns);
        self.bounds = Aabb::around(all).unwrap_or_default();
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

    /// The indexes of the placed entities that start with `tag`.
    pub(crate) fn tagged<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = u32> {
        let archetypes =
            (0..).zip(&self.archetypes).filter(move |(_, archetype)| archetype.spec.has_tag(tag));
        archetypes.flat_map(|(archetype, _)| self.of_archetype(archetype))
    }

    /// The indexes of the placed entities of one kind, in order.
    pub(crate) fn of_archetype(&self, archetype: u32) -> impl Iterator<Item = u32> {
        let archetype_of = |index: &u32| self.placed[*index as usize].archetype;
        let by_archetype = self.by_archetype.get_or_init(|| {
            let mut indexes: Vec<_> = (0..self.placed.len() as u32).collect();
            indexes.sort_by_key(archetype_of);
            indexes
        });
        let first = by_archetype.partition_point(|index| archetype_of(index) < archetype);
        by_archetype[first..]
            .iter()
            .copied()
            .take_while(move |index| archetype_of(index) == archetype)
    }

    pub(crate) fn index_of(&self, id: &str) -> Option<u32> {
        self.by_id.get(id).or_else(|| self.by_id.get(&folded(id))).copied()
    }
}
