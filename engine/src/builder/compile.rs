//! Turns a level that has been put together into a blueprint.

use std::any::TypeId;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::{Arc, LazyLock};

use super::players::{MAX_PLAYERS, character_id};
use super::{Entry, Level, MAX_PROBLEMS, Subject, Tiles};
use crate::blocks::{Projectile, Route};
use crate::collision::{StaticIndex, TileGrid};
use crate::geometry::PackedAabb;
use crate::level::{Archetype, Blueprint, BoxGrid, Placed, Prefab, Terrain};
use crate::spec::{Attachment, FieldError};
use crate::storage::{Flags, NONE, class};
use crate::{Aabb, Block, Blocks, Character, Fields, Name, Phase, Spec, Vector, folded, same_name};

/// The names of the fields that the engine and the stock blocks read.
pub(super) static STOCK_FIELDS: LazyLock<BTreeSet<Name>> = LazyLock::new(|| {
    let blocks = Blocks::new();
    let of_blocks = blocks.iter().flat_map(|block| &block.fields);
    of_blocks.chain(blocks.common_fields()).map(|field| field.name.into()).collect()
});

/// What the checks that span a whole game still need from a [`Level`].
pub(super) struct Leftovers {
    pub(super) errors: Vec<(Subject, FieldError)>,
    pub(super) first_uses: Vec<Subject>,
    pub(super) main_was_given: bool,
}

impl Level {
    /// Takes its entities out of the `room` that the game has left; `None` if they do not fit.
    /// It shares the types that it has in common with the level before it, which is `previous`.
    pub(super) fn finish(
        mut self,
        number: u16,
        room: &mut usize,
        previous: Option<&Blueprint>,
    ) -> Option<(Blueprint, Leftovers)> {
        *room = room.checked_sub(self.added)?;
        let characters = self.read_characters();
        let players = characters.len();
        let main_was_given = self.read_spawns(&characters);
        let (tiles, terrain_entities, mut terrain) = self.read_tiles(room)?;
        let prefabs = self.read_prefabs();
        self.report_unknown_fields();
        let (ids, by_id) = self.read_ids(&characters);
        let listed = players + self.placed.len();
        terrain.iter_mut().for_each(|terrain| terrain.index += listed as u32);
        let characters = characters.iter().map(|entry| Placed::new(entry.archetype, entry.bounds));
        let placed = characters.chain(self.placed).chain(terrain_entities).collect();
        let mut behaviours = self.archetypes.iter().flat_map(|archetype| &archetype.behaviours);
        let mut blueprint = Blueprint {
            number,
            name: self.name,
            path: self.path,
            updates_after_move: behaviours.any(|it| it.phase == Phase::AfterMove),
            has_slopes: self.archetypes.iter().any(|it| it.flags.is_slope()),
            archetypes: self.archetypes.into_iter().map(Arc::new).collect(),
            placed,
            players,
            listed,
            ids: ids.into(),
            by_id: by_id.into(),
            tiles: tiles.into(),
            terrain,
            spawns: self.spawns,
            prefabs,
            types: shared_types(self.types, previous),
            keeps_unknown_fields: self.keeps_unknown_fields,
            layers: self.layers,
            ..Blueprint::default()
        };
        blueprint.assign_storage();
        previous.into_iter().for_each(|previous| blueprint.share_prefabs(previous));
        let Self { errors, first_uses, .. } = self;
        Some((blueprint, Leftovers { errors, first_uses, main_was_given }))
    }

    fn report_unknown_fields(&mut self) {
        let mut errors = Vec::new();
        let checked =
            self.archetypes.iter().zip(&self.first_uses).filter(|_| !self.keeps_unknown_fields);
        for (Archetype { spec, .. }, subject) in checked {
            for (name, _) in spec.fields().filter(|(name, _)| !STOCK_FIELDS.contains(*name)) {
                let own = Attachment::fields_of(&spec.attachments);
                let known = || {
                    own.iter().map(|field| field.name).chain(STOCK_FIELDS.iter().map(Name::as_str))
                };
                if errors.len() < MAX_PROBLEMS && !known().any(|known| known == name) {
                    let error = FieldError::general(format!("unknown field `{name}`"));
                    errors.push((subject.clone(), error.suggesting(name, known())));
                }
            }
        }
        errors.into_iter().for_each(|(subject, error)| self.report(subject, error));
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
                let id = character_id(player);
                let subject = Subject::Character(described);
                let mut read = |spec: Spec| self.read_unplaced(spec.or("id", &*id), &subject);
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
        let is_entity = |tile: &Option<_>| tile.as_ref().is_some_and(|it| !self.is_terrain(it));
        let is_entity: Vec<_> = legend.iter().map(is_entity).collect();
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
                    let index = entities.len() as u32;
                    terrain.push(Terrain { index, archetype: *archetype, flags, filter });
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

    /// Reads a spec that needs no position.
    fn read_unplaced(&mut self, spec: Spec, subject: &Subject) -> Option<Entry> {
        self.read(spec, subject, |outline, _| outline.or_position(|_| Vector::ZERO))
    }

    fn read_prefabs(&mut self) -> Vec<Prefab> {
        let mut specs = std::mem::take(&mut self.prefabs);
        if !specs.keys().any(|name| same_name(name, Projectile::STOCK_PREFAB)) {
            let bullet = Spec::new().size(0.25, 0.25).with::<Projectile>();
            specs.insert(Projectile::STOCK_PREFAB.into(), bullet.into());
        }
        let read = |(name, spec): (Name, Arc<Spec>)| {
            let spec = Arc::unwrap_or_clone(spec);
            let entry = self.read_unplaced(spec, &Subject::Prefab(name.clone()))?;
            Some(Prefab { name, archetype: entry.archetype, size: entry.bounds.size() })
        };
        specs.into_iter().filter_map(read).collect()
    }

    fn read_ids(&mut self, characters: &[Entry]) -> (BTreeMap<u32, Name>, HashMap<Name, u32>) {
        let of_character =
            |at: usize| Some((at, characters[at].id.clone()?, Subject::Character(at)));
        let of_characters = (0..characters.len()).filter_map(of_character);
        let of_others = std::mem::take(&mut self.ids).into_iter();
        let of_others = of_others.map(|(at, id, subject)| (at + characters.len(), id, subject));
        let (mut ids, mut by_id) = (BTreeMap::new(), HashMap::new());
        for (index, id, subject) in of_characters.chain(of_others) {
            if by_id.insert(id.clone(), index as u32).is_some() {
                self.report(
                    subject,
                    FieldError::new("id", format!("the id `{id}` is already in use")),
                );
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

/// Those of the `previous` level, if they are the same.
fn shared_types(
    types: BTreeMap<Name, Arc<Spec>>,
    previous: Option<&Blueprint>,
) -> Arc<BTreeMap<Name, Spec>> {
    let own = types.iter().map(|(name, spec)| (name, &**spec));
    match previous.filter(|it| it.types.iter().eq(own)) {
        Some(previous) => previous.types.clone(),
        None => Arc::new(types.into_iter().map(|it| (it.0, Arc::unwrap_or_clone(it.1))).collect()),
    }
}

impl Blueprint {
    /// Takes another level's archetype for each prefab that is the same there. All of an archetype
    /// follows from its spec, but for its filter and its table, which depend on the level.
    fn share_prefabs(&mut self, other: &Self) {
        for prefab in &self.prefabs {
            let Ok(at) = other.prefabs.binary_search_by(|it| it.name.cmp(&prefab.name)) else {
                continue;
            };
            let own = &mut self.archetypes[prefab.archetype as usize];
            let theirs = &other.archetypes[other.prefabs[at].archetype as usize];
            if (own.filter, own.table) == (theirs.filter, theirs.table) && own.spec == theirs.spec {
                *own = theirs.clone();
            }
        }
    }

    /// Gives each entity its body or its place in the index, and its row of state.
    pub(super) fn assign_storage(&mut self) {
        let mut tables: HashMap<Vec<TypeId>, usize> = HashMap::new();
        let mut seen = vec![false; self.archetypes.len()];
        let placed = self.placed.iter().map(|placed| placed.archetype);
        for number in placed.chain(self.prefabs.iter().map(|prefab| prefab.archetype)) {
            let archetype = &mut self.archetypes[number as usize];
            if !archetype.behaviours.is_empty()
                && !std::mem::replace(&mut seen[number as usize], true)
            {
                let columns =
                    archetype.behaviours.iter().map(|behaviour| behaviour.script_type).collect();
                Arc::make_mut(archetype).table = *tables.entry(columns).or_insert_with(|| {
                    self.tables.push(number);
                    self.tables.len() - 1
                });
            }
        }
        let (mut slots, mut rows) = (0, vec![0; self.tables.len()]);
        let next = |count: &mut u32| std::mem::replace(count, *count + 1);
        for placed in Arc::make_mut(&mut self.placed) {
            let archetype = &self.archetypes[placed.archetype as usize];
            placed.slot = if archetype.moves() { next(&mut slots) } else { NONE };
            placed.row = if archetype.behaviours.is_empty() {
                NONE
            } else {
                next(&mut rows[archetype.table])
            };
        }
        self.bodies_at_start = slots as usize;
        self.box_grid = BoxGrid::new(self).map(Arc::new);
        let fixed = self.placed[..self.listed].iter().zip(0..).filter(|&(placed, index)| {
            placed.slot == NONE
                && !self.box_grid.as_ref().is_some_and(|grid| grid.holds(index, &placed.bounds()))
        });
        let fixed = fixed.map(|(placed, index)| {
            (placed.bounds(), index, self.archetypes[placed.archetype as usize].flags.class())
        });
        self.statics = StaticIndex::new(fixed).into();
    }

    /// Puts the characters on `main`, and measures the level.
    pub(super) fn settle_spawns(&mut self) {
        let main = self.spawn("main").unwrap_or_default();
        for character in &mut Arc::make_mut(&mut self.placed)[..self.players] {
            character.bounds = PackedAabb::new(&Aabb::at(main, character.bounds().size()));
        }
        let spawns = self.spawns.iter().map(|&(_, position)| Aabb::at(position, Vector::ZERO));
        let mut all = Aabb::around(spawns).unwrap_or_default();
        let mut edges = all;
        for placed in &*self.placed {
            let (Archetype { spec, flags, exit, .. }, bounds) =
                (self.archetype(placed.archetype), placed.bounds());
            let whole = if exit.offset.is_some() { &mut edges } else { &mut all };
            *whole = whole.union(&bounds);
            if flags.contains(Flags::ON_PATH) {
                let route = Route::read(&mut Fields::of(spec));
                all = route
                    .points(bounds.position())
                    .fold(all, |all, it| all.union(&Aabb::at(it, bounds.size())));
            }
        }
        (self.bounds, self.inner_bounds) = (all.union(&edges), all);
    }
}
