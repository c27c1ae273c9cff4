//! Where each part of a level was written, so that the engine's errors can be shown there.

use gamma_engine::{LevelError, Subject, folded};
use gamma_import::Archetype;

use super::description::Description;
use super::entity_table::{EntityTable, Outer};
use super::types::Types;
use crate::limits::SPAWNS;
use crate::{Diagnostic, Diagnostics, LevelPlaces, Node, Place};

/// Where an entity came from. Its own table is read again only if it has an error.
pub(super) enum Origin<'a> {
    Written(Node<'a>, Outer<'a>),
    Imported(&'a Archetype),
}

#[derive(Default)]
pub(super) struct SourceMap<'a> {
    pub(super) entities: Vec<Origin<'a>>,
    pub(super) legend: Vec<Origin<'a>>,
    /// The strongest table of each.
    pub(super) characters: Vec<Outer<'a>>,
    /// What a map says of its character.
    pub(super) imported_character: Option<&'a Archetype>,
    pub(super) tiles: Place,
    pub(super) places: LevelPlaces,
}

impl<'a> SourceMap<'a> {
    pub(super) fn new(file: Place) -> Self {
        let places = LevelPlaces { file: file.clone(), ..LevelPlaces::default() };
        Self { tiles: file, places, ..Self::default() }
    }

    pub(super) fn add_spawn(&mut self, name: &str, place: Place) -> Result<(), Diagnostic> {
        let LevelPlaces { file, spawns, .. } = &mut self.places;
        if let Some(first) = spawns.get(&folded(name)) {
            let diagnostic = place.diagnostic(format!("the spawn `{name}` is given twice"));
            let help = first.iter().map(|first| format!("the other is at {first}"));
            return Err(help.fold(diagnostic, Diagnostic::help));
        }
        if spawns.len() >= SPAWNS {
            let message = format!("this level has more spawns than the limit of {SPAWNS}");
            return Err(file.diagnostic(message));
        }
        spawns.insert(folded(name), Some(place));
        Ok(())
    }

    /// What a map says of the subject of an engine's error.
    pub(super) fn imported(&self, subject: &Subject) -> Option<&'a Archetype> {
        let origin = match *subject {
            Subject::Entity(number) => self.entities.get(number)?,
            Subject::Tile(number) => self.legend.get(number)?,
            Subject::Character(_) => return self.imported_character,
            _ => return None,
        };
        if let Origin::Imported(archetype) = origin { Some(archetype) } else { None }
    }

    /// The diagnostic for an engine's error, unless it follows from a mistake already reported.
    pub(super) fn diagnose(&self, error: LevelError, types: &Types<'a>) -> Option<Diagnostic> {
        let LevelPlaces { file, spawns, .. } = &self.places;
        let within = |entity: &Description, whole: Place| {
            let of_field = error.field.and_then(|field| entity.place_of(field));
            of_field.or((!entity.has_errors).then_some(whole))
        };
        // Reading the tables again finds only the mistakes that it found before.
        let in_table = |table: Outer<'a>| {
            let whole = table.as_ref().map_or(file.clone(), |table| table.node.place());
            within(&types.describe(table, &mut Diagnostics::default()), whole)
        };
        let at = |origin: Option<&Origin<'a>>| match origin {
            Some(Origin::Written(node, outer)) => {
                let table = types.vocabulary.read(*node, &mut Diagnostics::default());
                in_table(Some(EntityTable { outer: outer.clone(), ..table }.into()))
            }
            Some(Origin::Imported(archetype)) => Some(archetype.place.clone()),
            None => Some(file.clone()),
        };
        let place = match &error.subject {
            Subject::Level => file.clone(),
            Subject::Tiles => self.tiles.clone(),
            Subject::Entity(number) => at(self.entities.get(*number))?,
            Subject::Tile(number) => at(self.legend.get(*number))?,
            Subject::Character(number) => {
                in_table(self.characters.get(*number).cloned().flatten())?
            }
            Subject::Spawn(name) => spawns.get(&folded(name)).cloned().unwrap_or(at(None))?,
            Subject::Prefab(name) => match types.iter().find(|(entry, _)| entry.key() == name) {
                Some((entry, prefab)) => within(prefab, entry.place())?,
                None => file.clone(),
            },
        };
        Some(Diagnostic::new(place, error.message).suggest(error.suggestion))
    }
}
