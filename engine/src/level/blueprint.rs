//! A finished level: everything about it that play cannot change.

use std::any::TypeId;
use std::collections::{BTreeMap, HashMap};

use super::builder::Entry;
use super::{Filter, Flags, Kind, LayerNames, Level, Problem, Subject, Tiles, class};
use crate::blocks::Projectile;
use crate::collision::{BoxIndex, TileGrid};
use crate::spec::Complaint;
use crate::{Aabb, Character, Fields, Name, Phase, Spec, Vector, folded, same_name};

/// No slot, row or entity.
pub(crate) const NONE: u32 = u32::MAX;

const MAX_PLAYERS: usize = 256;

pub(crate) struct Blueprint {
    /// Its index in the game.
    pub(crate) number: u16,
    pub(crate) name: Name,
    pub(crate) kinds: Vec<Kind>,
    /// By entity index: the characters, the entities in the order given, those made from tiles, and
    /// from `listed` on, one for each kind of terrain.
    pub(crate) placed: Vec<Placed>,
    pub(crate) players: usize,
    pub(crate) listed: usize,
    pub(crate) ids: BTreeMap<u32, Name>,
    pub(crate) by_id: HashMap<Name, u32>,
    pub(crate) fixtures: BoxIndex,
    /// Around the prominent fixtures. Outside it, a walker need not look for them.
    pub(crate) built_up: Aabb,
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
}

/// An entity that is in a level from the start.
#[derive(Clone, Copy)]
pub(crate) struct Placed {
    pub(crate) bounds: Aabb,
    pub(crate) kind: u32,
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
    pub(crate) kind: u32,
    pub(crate) size: Vector,
}

/// What the checks that span a whole game still need from a [`Level`].
pub(super) struct Leftovers {
    pub(super) problems: Vec<Problem>,
    pub(super) first_uses: Vec<Subject>,
    pub(super) main_was_given: bool,
}

impl Placed {
    pub(super) fn new(kind: u32, bounds: Aabb) -> Self {
        Self { bounds, kind, slot: NONE, row: NONE }
    }
}

impl Level {
    pub(super) fn finish(mut self, number: u16) -> (Blueprint, Leftovers) {
        let characters = self.read_characters();
        let players = characters.len();
        let main_was_given = self.spawns.iter().any(|(name, _)| same_name(name, "main"));
        if !main_was_given {
            self.spawn(
                "main",
                characters.first().map_or(Vector::ZERO, |first| first.bounds.position()),
            );
        }
        let (tiles, terrain_entities, mut terrain) = self.read_tiles();
        let prefabs = self.read_prefabs();
        let (ids, by_id) = self.read_ids(&characters);
        let listed = players + self.placed.len();
        terrain.iter_mut().for_each(|terrain| terrain.index += listed as u32);
        let mut placed = self.placed;
        placed.splice(..0, characters.iter().map(|entry| Placed::new(entry.kind, entry.bounds)));
        placed.extend(terrain_entities);
        placed.shrink_to_fit();
        let mut blueprint = Blueprint {
            number,
            name: self.name,
            updates_after_move: self
                .kinds
                .iter()
                .flat_map(|kind| &kind.behaviours)
                .any(|it| it.phase == Phase::AfterMove),
            kinds: self.kinds,
            placed,
            players,
            listed,
            ids,
            by_id,
            fixtures: BoxIndex::default(),
            built_up: Aabb::NOWHERE,
            tiles,
            terrain,
            spawns: self.spawns,
            prefabs,
            layers: self.layers,
            tables: Vec::new(),
            bounds: Aabb::default(),
        };
        blueprint.assign_homes();
        (
            blueprint,
            Leftovers { problems: self.problems, first_uses: self.first_uses, main_was_given },
        )
    }

    fn read_characters(&mut self) -> Vec<Entry> {
        let specs = std::mem::take(&mut self.characters);
        let count = self.players.unwrap_or(specs.len().max(1));
        if count > MAX_PLAYERS {
            self.object(
                Subject::Level,
                format!("{count} players is over the limit of {MAX_PLAYERS}"),
            );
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

    /// Places the cells that are entities, and leaves the terrain in the grid.
    fn read_tiles(&mut self) -> (TileGrid, Vec<Placed>, Vec<Terrain>) {
        let no_tiles = || (TileGrid::default(), Vec::new(), vec![Terrain::default()]);
        let Some(tiles) = self.tiles.take() else { return no_tiles() };
        if !Aabb::WORLD.contains(&Aabb::at(tiles.origin, tiles.size())) {
            self.object(
                Subject::Tiles,
                "these tiles reach outside the world, whose limit is 50,000 units each way",
            );
            return no_tiles();
        }
        let extent = Aabb::at(tiles.origin, tiles.size());
        let Tiles { origin, columns, mut cells, legend } = tiles;
        let legend: Vec<_> = legend
            .into_iter()
            .enumerate()
            .map(|(number, spec)| self.read_tile(spec, number))
            .collect();
        let whole_cell = Aabb::new(0, 0, 1, 1);
        // Terrain is numbered as it is met, so that the order of the legend does not matter.
        let mut numbers = vec![0; legend.len() + 1];
        let (mut entities, mut terrain) = (Vec::new(), vec![Terrain::default()]);
        for (at, cell) in cells.iter_mut().enumerate().filter(|(_, cell)| **cell != 0) {
            let tile = usize::from(*cell);
            if let (0, Some(Entry { kind, bounds, id })) = (numbers[tile], &legend[tile - 1]) {
                let Kind { flags, filter, .. } = self.kinds[*kind as usize];
                if self.kinds[*kind as usize].can_be_terrain()
                    && *bounds == whole_cell
                    && id.is_none()
                {
                    numbers[tile] = terrain.len() as u16;
                    terrain.push(Terrain { index: entities.len() as u32, flags, filter });
                    entities.push(Placed::new(*kind, extent));
                } else {
                    self.ids.extend(
                        id.clone().map(|id| (self.placed.len(), id, Subject::Tile(tile - 1))),
                    );
                    self.place(
                        *kind,
                        bounds.moved(
                            origin + Vector::new((at % columns) as i32, (at / columns) as i32),
                        ),
                    );
                }
            }
            *cell = numbers[tile];
        }
        (TileGrid::new(origin, columns, cells), entities, terrain)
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
            Some(Prefab { name, kind: entry.kind, size: entry.bounds.size() })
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
                self.report(subject, Complaint { field: Some("id"), message, suggestion: None });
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
        let mut seen = vec![false; self.kinds.len()];
        for number in self
            .placed
            .iter()
            .map(|placed| placed.kind)
            .chain(self.prefabs.iter().map(|prefab| prefab.kind))
        {
            let kind = &mut self.kinds[number as usize];
            if !kind.behaviours.is_empty() && !std::mem::replace(&mut seen[number as usize], true) {
                let columns =
                    kind.behaviours.iter().map(|behaviour| behaviour.script_type).collect();
                kind.table = *tables.entry(columns).or_insert_with(|| {
                    self.tables.push(number);
                    self.tables.len() - 1
                });
            }
        }
        let (mut slots, mut rows) = (0.., vec![0..; self.tables.len()]);
        for placed in &mut self.placed {
            let kind = &self.kinds[placed.kind as usize];
            placed.slot = if kind.moves() { slots.next() } else { None }.unwrap_or(NONE);
            placed.row = if kind.behaviours.is_empty() { None } else { rows[kind.table].next() }
                .unwrap_or(NONE);
        }
        let fixed =
            self.placed[..self.listed].iter().zip(0..).filter(|(placed, _)| placed.slot == NONE);
        let fixed = fixed.map(|(placed, index)| {
            (placed.bounds, index, self.kinds[placed.kind as usize].flags.class())
        });
        let prominent = fixed.clone().filter(|&(.., class)| class == class::PROMINENT);
        self.built_up = Aabb::around(prominent.map(|(bounds, ..)| bounds)).unwrap_or(Aabb::NOWHERE);
        self.fixtures = BoxIndex::new(fixed);
    }

    /// Puts the characters on `main`, and measures the level.
    pub(super) fn settle_spawns(&mut self) {
        let main = self.spawn("main").unwrap_or_default();
        for character in &mut self.placed[..self.players] {
            character.bounds = Aabb::at(main, character.bounds.size());
        }
        let paths = self
            .placed
            .iter()
            .filter(|placed| self.kind(placed.kind).flags.contains(Flags::ON_PATH))
            .flat_map(|placed| {
                let points =
                    Fields::of(&self.kind(placed.kind).spec).points("path", "").unwrap_or_default();
                points.into_iter().map(|point| Aabb::at(point, placed.bounds.size()))
            });
        let spawns = self.spawns.iter().map(|&(_, position)| Aabb::at(position, Vector::ZERO));
        let all = self.placed.iter().map(|placed| placed.bounds).chain(paths).chain(spawns);
        self.bounds = Aabb::around(all).unwrap_or_default();
    }

    #[inline]
    pub(crate) fn kind(&self, number: u32) -> &Kind {
        &self.kinds[number as usize]
    }

    pub(crate) fn spawn(&self, name: &str) -> Option<Vector> {
        self.spawns.iter().find(|(known, _)| same_name(known, name)).map(|&(_, position)| position)
    }

    pub(crate) fn prefab(&self, name: &str) -> Option<usize> {
        self.prefabs.iter().position(|prefab| same_name(&prefab.name, name))
    }

    pub(crate) fn index_of(&self, id: &str) -> Option<u32> {
        self.by_id.get(id).or_else(|| self.by_id.get(&folded(id))).copied()
    }
}
