//! From specs to a game. Each spec is read as it arrives; `compile` then finishes a level, and `checks`
//! looks at the whole game.

mod checks;
mod compile;
mod error;
mod generator;
mod implied;
mod library;
mod players;
mod tiles;

use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;
use std::sync::Arc;

use error::MAX_PROBLEMS;
pub use error::{LevelError, Problems, Subject};
use implied::implied_blocks;
pub use tiles::{Tile, Tiles};

use crate::level::{Archetype, LayerNames, Placed, read_id};
use crate::spec::{FieldError, Outline};
use crate::storage::{self, Flags};
use crate::{Aabb, Character, Fields, Game, Name, Side, Spec, Vector, World, folded};

impl Game {
    /// Checks the levels, and the doors between them.
    pub fn new(levels: impl IntoIterator<Item = Level>) -> Result<Self, Problems> {
        let levels = checks::finish_all(levels.into_iter().collect())?;
        Ok(Self::of(levels, Arc::new(library::Library::default())))
    }

    /// The same game, with its actions and chips, but with each level made anew from its start.
    pub fn remade(&self, remake: impl Fn(&World) -> Level) -> Result<Self, Problems> {
        let plain = Self::of(self.levels.clone(), self.compiler.clone());
        let starts = (0..).map_while(|level| plain.clone().starting_at(level).ok());
        let levels = starts.zip(&*self.levels).map(|(game, old)| {
            let mut level = Level { keeps_unknown_fields: true, ..remake(&World::new(&game)) };
            level.inherit_types(old);
            level
        });
        let mut game = self.clone();
        (game.levels, game.type_index) = (Self::new(levels)?.levels, Arc::default());
        Ok(game)
    }
}

/// A level being put together. Mistakes are collected, and [`Game::new`](crate::Game::new) reports them all.
///
/// ```
/// use gamma_engine::prelude::*;
///
/// let mut level = Level::new("First steps");
/// level.spawn("main", (1, 1)).add(Spec::at(0, 0).size(20, 1).platform());
/// let mut world = World::new(&Game::new([level])?);
/// world.step(&[Input::RIGHT]);
/// assert!(world.character().bounds().left > 1);
/// # Ok::<(), gamma_engine::Problems>(())
/// ```
#[derive(Default)]
pub struct Level {
    name: Name,
    path: Name,
    /// Of two with one name, the later counts.
    spawns: Vec<(Name, Vector)>,
    characters: Vec<Spec>,
    players: Option<usize>,
    placed: Vec<Placed>,
    /// The ids of those in `placed` that have one.
    ids: Vec<(usize, Name, Subject)>,
    prefabs: BTreeMap<Name, Arc<Spec>>,
    /// By folded name.
    types: BTreeMap<Name, Arc<Spec>>,
    tiles: Option<Tiles>,
    archetypes: Vec<Archetype>,
    /// By archetype: the first thing that had it.
    first_uses: Vec<Subject>,
    layers: LayerNames,
    errors: Vec<(Subject, FieldError)>,
    archetypes_by_hash: HashMap<u64, u32>,
    /// How many entities it was given, whether or not they could be placed.
    added: usize,
    keeps_unknown_fields: bool,
}

impl Level {
    /// The most entities that the levels of a game may start with, and the most bodies in a level.
    pub const MAX_ENTITIES: usize = storage::MAX_ENTITIES;

    /// An empty level, with the stock character at `main`, which is the origin until it is moved.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), path: name.into(), ..Self::default() }
    }

    /// Sets what saves know it by, which is otherwise its name: for a level from a file, the path of
    /// that within the game, with `/` between its parts. Levels that share one are told apart by
    /// their order.
    pub fn path(&mut self, path: &str) -> &mut Self {
        self.path = path.into();
        self
    }

    /// Names a place for a character's bottom-left corner. Play starts at `main`.
    pub fn spawn(&mut self, name: &str, position: impl Into<Vector>) -> &mut Self {
        self.spawns.push((name.into(), position.into()));
        self
    }

    /// Describes the next player's character, which is passed through [`Character::character`].
    /// Their ids are `character`, `character2` and so on.
    pub fn character(&mut self, spec: Spec) -> &mut Self {
        self.characters.push(spec.character());
        self
    }

    /// Sets how many characters there are, perhaps none. Those not described are like the last that was.
    pub fn players(&mut self, count: usize) -> &mut Self {
        self.players = Some(count);
        self
    }

    /// Adds an entity.
    pub fn add(&mut self, spec: Spec) -> &mut Self {
        let subject = Subject::Entity(self.added);
        self.added += 1;
        if self.added > Self::MAX_ENTITIES {
            return self;
        }
        let path_start = spec.path_start();
        let entry = self.read(spec, &subject, |outline, _| match path_start {
            Some(start) => outline.or_position(|_| start),
            None => outline,
        });
        if let Some(Entry { archetype, bounds, id }) = entry {
            self.ids.extend(id.map(|id| (self.placed.len(), id, subject)));
            self.placed.push(Placed::new(archetype, bounds));
        }
        self
    }

    /// Names a spec, which needs a size but no position, for [`World::spawn`](crate::World::spawn).
    /// Levels can share it in an `Arc`.
    pub fn prefab(&mut self, name: &str, spec: impl Into<Arc<Spec>>) -> &mut Self {
        self.prefabs.insert(name.into(), spec.into());
        self
    }

    /// Names a spec that needs no size, for [`apply`](crate::EntityMut::apply),
    /// [`turn_into`](crate::EntityMut::turn_into) and [`set_tile`](crate::World::set_tile), which
    /// also take the names of prefabs. It is checked when it is used.
    pub fn define(&mut self, name: &str, spec: impl Into<Arc<Spec>>) -> &mut Self {
        self.types.insert(folded(name), spec.into());
        self
    }

    /// Lets its specs have fields that no block reads, for your own code to find in
    /// [`spec`](crate::EntityView::spec). Otherwise each such field is reported, as it may be misspelt.
    pub fn keep_unknown_fields(&mut self) -> &mut Self {
        self.keeps_unknown_fields = true;
        self
    }

    /// Sets the tile grid.
    pub fn tiles(&mut self, tiles: Tiles) -> &mut Self {
        self.tiles = Some(tiles);
        self
    }

    /// Splits a spec into its archetype, its box and its id. `complete` supplies what the box may lack.
    fn read(
        &mut self,
        mut spec: Spec,
        subject: &Subject,
        complete: impl FnOnce(Outline, Flags) -> Outline,
    ) -> Option<Entry> {
        let placing = spec.take_placing();
        let archetype = self.archetype_of(spec, subject);
        let Archetype { flags, errors, .. } = &self.archetypes[archetype as usize];
        let mut fields = Fields::of(&placing);
        let mut outline = Outline::read(&mut fields);
        if flags.contains(Flags::CHARACTER) {
            outline = outline.or_size(Vector::new(0.75, 1));
        }
        let bounds = complete(outline, *flags).bounds(&mut fields);
        let id = read_id(&mut fields);
        fields.errors.extend_from_slice(errors);
        for error in fields.errors {
            self.report(subject.clone(), error);
        }
        Some(Entry { archetype, bounds: bounds?, id })
    }

    /// As [`read`](Self::read), for a box that lies in a cell whose corner is the origin.
    fn read_tile(&mut self, spec: Spec, number: usize) -> Option<Entry> {
        self.read(spec, &Subject::Tile(number), |outline, flags| {
            outline.or_size(Vector::new(1, 1)).or_position(|size| {
                let spare = Vector::new(1, 1) - size;
                let hangs = flags.solidity() == crate::collision::Solidity::OneWay(Side::Top);
                let floats = flags.intersects(Flags::PICKUP);
                let share = match (floats, hangs) {
                    (true, _) => 0.5,
                    (_, true) => 1.0,
                    _ => 0.0,
                };
                Vector::new(spare.x / 2, spare.y * share)
            })
        })
    }

    fn archetype_of(&mut self, spec: Spec, subject: &Subject) -> u32 {
        // Neighbours in a file are mostly alike, and comparing is quicker than hashing.
        let is_it = |&known: &u32| self.archetypes[known as usize].spec == spec;
        if let Some(last) = self.placed.last().map(|last| last.archetype).filter(is_it) {
            return last;
        }
        let hash = self.archetypes_by_hash.hasher().hash_one(&spec);
        if let Some(known) = self.archetypes_by_hash.get(&hash).copied().filter(is_it) {
            return known;
        }
        let archetype = self.archetypes.len() as u32;
        self.archetypes_by_hash.insert(hash, archetype);
        let implied = implied_blocks(&spec);
        self.archetypes.push(Archetype::new(spec, &implied, &mut self.layers));
        self.first_uses.push(subject.clone());
        archetype
    }

    fn report(&mut self, subject: Subject, error: FieldError) {
        if self.errors.len() < MAX_PROBLEMS {
            self.errors.push((subject, error));
        }
    }
}

/// A spec, read.
#[derive(Clone)]
struct Entry {
    archetype: u32,
    bounds: Aabb,
    id: Option<Name>,
}
