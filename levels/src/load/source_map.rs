//! Where each part of a level was written, so that the engine's errors can be shown there.

use std::collections::HashMap;

use gamma_engine::{LevelError, Name, Subject, folded};

use super::entity_table::EntityTable;
use super::types::{ResolvedType, Types};
use crate::{Diagnostic, Diagnostics, LevelPlaces, Node, Place, limits};

#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    /// `outer` is what it was replicated from or overrides, as a number from [`SourceMap::add_outer`].
    Written {
        node: Node<'a>,
        outer: Option<u32>,
    },
    Imported(&'a Place),
}

pub(super) struct SourceMap<'a> {
    pub(super) types: Types<'a>,
    pub(super) entities: Vec<Origin<'a>>,
    pub(super) legend: Vec<Origin<'a>>,
    pub(super) tiles: Place,
    pub(super) level: Place,
    characters: Vec<Option<Origin<'a>>>,
    outers: Vec<Origin<'a>>,
    /// By folded name. A spawn whose position could not be read has no place.
    spawns: HashMap<Name, Option<Place>>,
}

impl<'a> SourceMap<'a> {
    pub(super) fn new(types: Types<'a>, level: Place) -> Self {
        let (entities, legend, characters, outers, spawns) = Default::default();
        Self { types, entities, legend, tiles: level.clone(), level, characters, outers, spawns }
    }

    pub(super) fn add_outer(&mut self, origin: Origin<'a>) -> u32 {
        self.outers.push(origin);
        self.outers.len() as u32 - 1
    }

    /// Records the next player's tables, the weakest first.
    pub(super) fn add_character(&mut self, nodes: impl Iterator<Item = Node<'a>>) {
        let origin = nodes.fold(None, |outer, node| {
            Some(Origin::Written { node, outer: outer.map(|outer| self.add_outer(outer)) })
        });
        self.characters.push(origin);
    }

    pub(super) fn add_spawn(&mut self, name: &str, place: Place) -> Result<(), Diagnostic> {
        if let Some(first) = self.spawns.get(&folded(name)) {
            let diagnostic = Diagnostic::new(place, format!("the spawn `{name}` is given twice"));
            return Err(first.iter().fold(diagnostic, |diagnostic, first| {
                diagnostic.help(format!("the other is at {first}"))
            }));
        }
        if self.spawns.len() >= limits::SPAWNS {
            let message =
                format!("this level has more spawns than the limit of {}", limits::SPAWNS);
            return Err(Diagnostic::new(self.level.clone(), message));
        }
        self.spawns.insert(folded(name), Some(place));
        Ok(())
    }

    pub(super) fn into_places(self) -> LevelPlaces {
        LevelPlaces { file: self.level, spawns: self.spawns }
    }

    pub(super) fn has_spawn(&self) -> bool {
        !self.spawns.is_empty()
    }

    pub(super) fn forget_spawn_place(&mut self, name: &str) {
        self.spawns.insert(folded(name), None);
    }

    /// The diagnostic for an engine's error, unless it follows from a mistake already reported.
    pub(super) fn diagnose(&self, error: LevelError) -> Option<Diagnostic> {
        let at = |origin: Option<&Origin<'a>>| match origin {
            Some(&origin) => self.place_in(origin, error.field),
            None => Some(self.level.clone()),
        };
        let place = match &error.subject {
            Subject::Level => self.level.clone(),
            Subject::Tiles => self.tiles.clone(),
            Subject::Entity(number) => at(self.entities.get(*number))?,
            Subject::Tile(number) => at(self.legend.get(*number))?,
            Subject::Character(number) => {
                at(self.characters.get(*number).and_then(Option::as_ref))?
            }
            Subject::Spawn(name) => {
                self.spawns.get(&folded(name)).cloned().unwrap_or(Some(self.level.clone()))?
            }
            Subject::Prefab(name) => match self.types.iter().find(|(entry, _)| entry.key() == name)
            {
                Some((entry, resolved)) => {
                    self.place_among(&[], resolved, error.field, entry.place())?
                }
                None => self.level.clone(),
            },
        };
        Some(Diagnostic::new(place, error.message).suggest(error.suggestion))
    }

    fn place_in(&self, origin: Origin<'a>, field: Option<&str>) -> Option<Place> {
        // Reading the tables again finds only the mistakes that it found before.
        let again = &mut Diagnostics::default();
        let (mut stack, mut next) = (Vec::new(), Some(origin));
        while let Some(origin) = next {
            match origin {
                Origin::Imported(place) => return Some(place.clone()),
                Origin::Written { node, outer } => {
                    stack.insert(0, EntityTable::read(node, self.types.vocabulary, again));
                    next = outer.map(|outer| self.outers[outer as usize]);
                }
            }
        }
        self.place_among(
            &stack,
            &self.types.resolve_stack(&stack, again),
            field,
            stack.last()?.node.place(),
        )
    }

    fn place_among(
        &self,
        stack: &[EntityTable<'a>],
        resolved: &ResolvedType<'a>,
        field: Option<&str>,
        whole: Place,
    ) -> Option<Place> {
        let mut tables = stack.iter().rev().chain(self.types.tables(resolved));
        match field.and_then(|field| tables.find_map(|table| table.given(field))) {
            Some(given) => Some(given.entry.value().place()),
            None => (!resolved.has_errors).then_some(whole),
        }
    }
}
