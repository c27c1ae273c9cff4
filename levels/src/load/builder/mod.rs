//! One level's entities, characters and spawns, handed to the engine.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use gamma_engine::{Level, Spec, Value, Vector, folded};
use gamma_files::Budget;
use gamma_import::{Archetype, Level as Imported, Placement, Types as _};

use super::description::Description;
use super::entity_table::{EntityTable, Outer, fill, has_size, one_for_each_player};
use super::field_names::FieldNames;
use super::left_out::LeftOut;
use super::links::Links;
use super::lints::Lints;
use super::source_map::{Origin, SourceMap};
use super::sources::{Content, LevelSource, Sources};
use super::types::Types;
use super::vocabulary::Key;
use crate::{Diagnostic, Diagnostics, Kind, Node, Place};

mod rows;
mod tiles;

/// What the levels of a game share while they are built.
pub(super) struct Shared<'a> {
    pub(super) sources: &'a Sources<'a>,
    /// The game's folder.
    pub(super) folder: &'a Path,
    /// The table of `game.toml`.
    pub(super) game: Option<Node<'a>>,
    pub(super) players: Option<usize>,
    /// Some level gives the character a `type` of its own.
    pub(super) characters_differ: bool,
    /// Types' names are to be tags.
    pub(super) tags_types: bool,
}

pub(super) struct Builder<'a, 'b> {
    pub(super) shared: &'b Shared<'a>,
    pub(super) types: &'b Types<'a>,
    /// What each type came to in the latest level that had it.
    pub(super) type_specs: &'b mut HashMap<&'a str, Arc<Spec>>,
    pub(super) links: Links<'b>,
    pub(super) left_out: &'b LeftOut,
    pub(super) level: Level,
    pub(super) source_map: SourceMap<'a>,
    pub(super) budget: &'b mut Budget,
    pub(super) lints: &'b mut Lints<'a>,
    pub(super) names: &'b mut FieldNames,
    pub(super) diagnostics: &'b mut Diagnostics,
}

impl<'a> Builder<'a, '_> {
    pub(super) fn build(mut self, source: &'a LevelSource) -> (Level, SourceMap<'a>) {
        let root = source.root();
        let part = |key| root.and_then(|root| root.get_as_meant(key));
        let mut character = None;
        if let Content::Imported(imported) = &source.content {
            character = Some(&imported.character);
            self.add_imported(imported);
        }
        part("spawn").into_iter().for_each(|spawns| self.add_spawns(spawns));
        part("tiles").into_iter().for_each(|tiles| self.add_text_map(tiles));
        part("entities").into_iter().for_each(|list| self.add_entities(list, None));
        self.add_characters(part("character"), character);
        self.add_prefabs();
        let lacks_spawn = self.source_map.places.spawns.is_empty() && self.diagnostics.is_empty();
        if let Some(rows) = part("tiles").and_then(|it| it.get("rows")).filter(|_| lacks_spawn) {
            let message = "this level has no spawn, so play starts at [0, 0]; \
                `\"@\" = \"spawn\"` in the legend marks one";
            self.diagnostics.note(rows.place(), message);
        }
        (self.level, self.source_map)
    }

    /// Whether it is at a limit, or has found all the mistakes that anyone would read.
    fn is_done(&self) -> bool {
        self.diagnostics.is_full() || self.budget.is_spent()
    }

    fn add_imported(&mut self, imported: &'a Imported) {
        self.source_map.places.is_map = true;
        self.source_map.imported_character = Some(&imported.character);
        self.source_map.places.unknown.clone_from(&imported.unknown);
        for (name, position) in &imported.spawns {
            self.add_spawn(name, *position, imported.place.clone());
        }
        for placement in &imported.entities {
            if self.is_done() {
                return;
            }
            let (spec, origin) = self.spec_of_placement(imported, placement);
            self.level.add(spec);
            self.source_map.entities.push(origin);
        }
        imported.tiles.iter().for_each(|grid| self.add_grid(imported, grid));
    }

    fn add_spawns(&mut self, spawns: Node) {
        if spawns.kind() == Kind::List {
            let position = read_position(spawns, self.diagnostics);
            return position.into_iter().for_each(|at| self.add_spawn("main", at, spawns.place()));
        }
        for entry in spawns.table(self.diagnostics) {
            let position = read_position(entry.value(), self.diagnostics);
            self.add_spawn(entry.key(), position.unwrap_or_default(), entry.value().place());
            if position.is_none() {
                self.source_map.places.spawns.insert(folded(entry.key()), None);
            }
        }
    }

    pub(super) fn add_spawn(&mut self, name: &str, position: Vector, place: Place) {
        if self.diagnostics.ok(self.source_map.add_spawn(name, place)).is_some() {
            self.level.spawn(name, position);
        }
    }

    /// Adds each of `list`, as a copy of `outer` if there is one.
    fn add_entities(&mut self, list: Node<'a>, outer: Outer<'a>) {
        for node in list.one_or_many() {
            if self.is_done() {
                return;
            }
            let table = self.types.vocabulary.read(node, self.diagnostics);
            let table = EntityTable { outer: outer.clone(), ..table };
            if let Some(copies) = table.replicate_with {
                self.add_entities(copies.value(), Some(table.into()));
            } else {
                let spec = self.spec_of(table);
                self.level.add(spec);
                self.source_map.entities.push(Origin::Written(node, outer.clone()));
            }
        }
    }

    /// The spec of an entity or a tile that is written in a table.
    fn spec_of(&mut self, table: EntityTable<'a>) -> Spec {
        let entity = self.types.describe(Some(table.into()), self.diagnostics);
        self.check_blocks(&entity);
        let spec = self.inherit(Spec::new(), &entity);
        let spec = self.link(spec, &entity);
        // An entity with a mistake is not solid, so that no spawn is reported as inside it.
        let spec = if entity.has_errors { spec.or("solid", false) } else { spec };
        let spec = entity.apply_or_platform(spec);
        self.lints.review(&spec, &entity, self.diagnostics);
        spec
    }

    /// The spec of an entity or a tile from an editor's map.
    fn spec_of_placement(&mut self, level: &'a Imported, at: &Placement) -> (Spec, Origin<'a>) {
        let archetype @ Archetype { types, spec, written, place, .. } =
            &level.archetypes[at.archetype];
        let mut entity = Description { imported_at: Some(place), ..Description::default() };
        for name in types.iter().filter(|name| !self.types.add_to(&mut entity, name)) {
            self.diagnostics.report(place.clone(), format!("unknown type `{name}`"));
        }
        let [left, bottom, right, top] = at.edges;
        let spec = self.left_out.remove_from(spec).set("bottom", bottom).set("left", left);
        let spec = self.inherit(spec.set("right", right).set("top", top), &entity);
        let spec = entity.apply_or_platform(self.link(spec, &entity));
        self.lints.review(&spec, &entity, self.diagnostics);
        for field in written {
            self.lints.review_field(field, || place.clone(), &spec, &entity);
        }
        (spec, Origin::Imported(archetype))
    }

    /// One character, or a list with one for each player. `defaults` is weaker than all else.
    fn add_characters(&mut self, own: Option<Node<'a>>, defaults: Option<&Archetype>) {
        let of_game = self.shared.game.and_then(|game| game.get("character"));
        let lists = [of_game, own].map(|node| node.map(one_for_each_player).unwrap_or_default());
        let vocabulary = self.types.vocabulary;
        for player in 0..lists[0].len().max(lists[1].len()).max(1) {
            if self.budget.is_spent() {
                return;
            }
            let nodes = lists.iter().filter_map(|list| list.get(player).or(list.last()));
            let table = nodes.fold(None, |outer, &node| {
                Some(Rc::new(EntityTable { outer, ..vocabulary.single(node, self.diagnostics) }))
            });
            let character = self.types.describe(table.clone(), self.diagnostics);
            let mut with_stock = character.clone();
            let stock = defaults.iter().flat_map(|it| &it.types).map(|name| name.as_str());
            with_stock
                .blocks
                .extend(stock.chain(["character"]).filter_map(|it| vocabulary.block(it)));
            // The game's table, which is the weakest, may tune an ability that only some levels grant.
            if self.shared.characters_differ && of_game.is_some() {
                with_stock.overridden.start = with_stock.overridden.end - 1;
            }
            self.check_blocks(&with_stock);
            let spec = self.inherit(Spec::new(), &character);
            let mut spec = self.link(spec, &character);
            if let Some(Archetype { types, spec: weakest, .. }) = defaults {
                let weakest = self.left_out.remove_from(weakest);
                spec = fill(spec, weakest.fields().collect::<Vec<_>>().into_iter());
                spec = types.iter().fold(spec, |spec, name| self.types.complete(name, spec));
            }
            self.lints.review(&with_stock.apply(spec.clone()), &with_stock, self.diagnostics);
            self.level.character(character.apply(spec));
            self.source_map.characters.push(table);
        }
        if let Some(players) = self.shared.players {
            self.level.players(players);
        }
    }

    /// Every type can be named in play, and one with a size can be spawned.
    fn add_prefabs(&mut self) {
        for (entry, prefab) in self.types.iter() {
            if self.budget.is_spent() {
                return;
            }
            let mut spec = self.inherit(Spec::new(), prefab);
            // A door to a spawn of its own level makes no sense in the levels that lack that spawn.
            let local = spec.get("spawn").is_some() && spec.get("level").is_none();
            if has_size(&prefab.apply(spec.clone())) && !local {
                spec = self.link(spec, prefab);
                spec.remove("id");
                let spec = prefab.apply_or_platform(spec);
                // Other types may be completed by their entities, but a shot is only ever spawned.
                if spec.has_tag("projectile") {
                    self.lints.review(&spec, prefab, self.diagnostics);
                }
                let spec = self.share(entry.key(), spec);
                self.level.prefab(entry.key(), spec);
            } else {
                // Its entities may complete it, so only they can show that it has a mistake.
                let ignored = &mut Diagnostics::default();
                let spec = self.links.template(spec, prefab, ignored);
                let spec = self.share(entry.key(), prefab.apply(spec));
                self.level.define(entry.key(), spec);
            }
        }
    }

    /// Keeps one copy of a type's spec for as many levels in a row as have the same.
    fn share(&mut self, name: &'a str, spec: Spec) -> Arc<Spec> {
        if self.type_specs.get(name).is_none_or(|known| **known != spec) {
            self.type_specs.insert(name, spec.into());
        }
        self.type_specs[name].clone()
    }

    /// Fills a spec from an entity's tables, checks its names, and counts what it copies against the limit.
    fn inherit(&mut self, spec: Spec, entity: &Description) -> Spec {
        if self.budget.is_spent() {
            return spec;
        }
        let mut spec = entity.fill(spec);
        self.names.review(&mut spec, entity, self.types, self.diagnostics);
        self.lints.review_values(&spec, entity);
        let values = entity.tables.iter().map(|table| 1 + table.tags.len()).sum::<usize>();
        let bytes = spec.fields().map(|(_, value)| size_beyond(value)).sum::<usize>();
        let place = entity.tables.first().map(|table| table.node.place());
        let place = place.as_ref().unwrap_or(&self.source_map.places.file);
        self.diagnostics.ok(self.budget.bytes.spend(values * size_of::<Value>() + bytes, place));
        spec
    }

    /// Resolves a spec's `template` and `level`.
    fn link(&mut self, spec: Spec, entity: &Description) -> Spec {
        let spec = self.links.template(spec, entity, self.diagnostics);
        self.links.level(spec, entity, self.diagnostics)
    }

    /// Reports each field that none of the entity's blocks reads.
    fn check_blocks(&mut self, entity: &Description<'a>) {
        let (tables, overridden) = (&entity.tables, &entity.overridden);
        let tables = tables[..overridden.start].iter().chain(&tables[overridden.end..]);
        for given in tables.flat_map(|table| &table.fields).filter(|_| !entity.has_errors) {
            if let Key::OfBlock(field) = given.key
                && !entity.reads(field.name)
            {
                let message =
                    format!("`{}` means nothing to this entity's blocks", given.entry.key());
                self.diagnostics.push_with(Diagnostic::new(given.entry.place(), message), |it| {
                    let block =
                        self.types.vocabulary.reader_of(field.name).map_or("", |it| it.name);
                    it.help(format!("it is a field of `{block}`: add that to `type`"))
                });
            }
        }
    }
}

/// The bytes of a value's text or items.
fn size_beyond(value: &Value) -> usize {
    match value {
        Value::Text(text) => text.len(),
        Value::List(items) => items.iter().map(|item| size_of::<Value>() + size_beyond(item)).sum(),
        Value::Number(_) | Value::Bool(_) => 0,
    }
}

/// `[x, y]`, in which a missing number is 0.
pub(super) fn read_position(node: Node, diagnostics: &mut Diagnostics) -> Option<Vector> {
    if node.kind() != Kind::List || node.items().len() > 2 {
        diagnostics.report(node.place(), "expected two numbers: [x, y]");
        return None;
    }
    let numbers: Vec<Option<f64>> = node.items().map(|item| item.read(diagnostics)).collect();
    let [x, y] = [0, 1].map(|axis| numbers.get(axis).copied().unwrap_or(Some(0.0)));
    Some(Vector::new(x?, y?))
}
