//! One level's entities, characters and spawns, handed to the engine.

use std::path::Path;

use gamma_engine::{Level, Spec, Value, Vector};
use gamma_files::Budget;
use gamma_import::{Archetype, Level as Imported, Placement, Types as _};

use super::entity_table::{EntityTable, fill, has_size, one_for_each_player};
use super::links::Links;
use super::lints::Lints;
use super::source_map::{Origin, SourceMap};
use super::sources::{Content, LevelSource, Sources};
use super::types::ResolvedType;
use super::vocabulary::{Key, reads};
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
}

pub(super) struct Builder<'a, 'b> {
    pub(super) shared: &'b Shared<'a>,
    pub(super) links: Links<'b>,
    pub(super) level: Level,
    pub(super) source_map: SourceMap<'a>,
    pub(super) budget: &'b mut Budget,
    pub(super) lints: &'b mut Lints<'a>,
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
        part("entities")
            .into_iter()
            .for_each(|list| self.add_entities(list, &mut Vec::new(), None));
        self.add_characters(part("character"), character);
        self.add_prefabs();
        if let Some(rows) = part("tiles")
            .and_then(|it| it.get("rows"))
            .filter(|_| !self.source_map.has_spawn() && self.diagnostics.is_empty())
        {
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
                self.source_map.forget_spawn_place(entry.key());
            }
        }
    }

    pub(super) fn add_spawn(&mut self, name: &str, position: Vector, place: Place) {
        match self.source_map.add_spawn(name, place) {
            Ok(()) => drop(self.level.spawn(name, position)),
            Err(diagnostic) => self.diagnostics.push(diagnostic),
        }
    }

    /// Adds each of `list`, under the tables in `stack`, from which it is replicated.
    fn add_entities(
        &mut self,
        list: Node<'a>,
        stack: &mut Vec<EntityTable<'a>>,
        outer: Option<u32>,
    ) {
        for node in list.one_or_many() {
            if self.is_done() {
                return;
            }
            let table = EntityTable::read(node, self.source_map.types.vocabulary, self.diagnostics);
            let copies = table.replicate_with;
            stack.push(table);
            let origin = Origin::Written { node, outer };
            if let Some(copies) = copies {
                let outer = self.source_map.add_outer(origin);
                self.add_entities(copies.value(), stack, Some(outer));
            } else {
                let spec = self.spec_of(stack);
                self.level.add(spec);
                self.source_map.entities.push(origin);
            }
            stack.pop();
        }
    }

    /// The spec of an entity or a tile, from its own tables, of which the last is the strongest.
    pub(super) fn spec_of(&mut self, stack: &[EntityTable<'a>]) -> Spec {
        let resolved = self.source_map.types.resolve_stack(stack, self.diagnostics);
        self.check_blocks(stack, &resolved);
        let spec = self.merge(Spec::new(), stack, &resolved, None);
        // An entity with a mistake is not solid, so that no spawn is reported as inside it.
        let spec = resolved.apply_or_platform(if resolved.has_errors {
            spec.or("solid", false)
        } else {
            spec
        });
        self.review(stack, &spec, &resolved);
        spec
    }

    fn review(&mut self, stack: &[EntityTable<'a>], spec: &Spec, resolved: &ResolvedType<'a>) {
        // What a reported mistake has hidden might have given its fields a use.
        if !resolved.has_errors {
            let tables = stack.iter().chain(self.source_map.types.tables(resolved));
            self.lints.review(tables, spec, resolved, self.diagnostics);
        }
    }

    pub(super) fn spec_of_placement(
        &mut self,
        imported: &'a Imported,
        placement: &Placement,
    ) -> (Spec, Origin<'a>) {
        let (archetype, [left, bottom, right, top]) =
            (&imported.archetypes[placement.archetype], placement.edges);
        let mut resolved = ResolvedType::default();
        for name in
            archetype.types.iter().filter(|name| !self.source_map.types.add_to(&mut resolved, name))
        {
            self.diagnostics.report(archetype.place.clone(), format!("unknown type `{name}`"));
        }
        let spec = archetype.spec.clone().set("bottom", bottom).set("left", left);
        let spec = self.merge(
            spec.set("right", right).set("top", top),
            &[],
            &resolved,
            Some(&archetype.place),
        );
        let spec = resolved.apply_or_platform(spec);
        self.review(&[], &spec, &resolved);
        for field in &archetype.written {
            self.lints.review_field(field, || archetype.place.clone(), &spec, &resolved);
        }
        (spec, Origin::Imported(&archetype.place))
    }

    /// One character, or a list with one for each player. `defaults` is weaker than all else.
    fn add_characters(&mut self, own: Option<Node<'a>>, defaults: Option<&Archetype>) {
        let of_game = self.shared.game.and_then(|game| game.get("character"));
        let lists = [of_game, own]
            .map(|node| node.into_iter().flat_map(one_for_each_player).collect::<Vec<_>>());
        for player in 0..lists[0].len().max(lists[1].len()).max(1) {
            if self.budget.is_spent() {
                return;
            }
            let nodes = lists.iter().filter_map(|list| list.get(player).or(list.last()).copied());
            let vocabulary = self.source_map.types.vocabulary;
            let stack: Vec<_> = nodes
                .map(|node| EntityTable::read_single(node, vocabulary, self.diagnostics))
                .collect();
            let resolved = self.source_map.types.resolve_stack(&stack, self.diagnostics);
            let mut with_stock = resolved.clone();
            with_stock.blocks.extend(
                defaults
                    .iter()
                    .flat_map(|archetype| &archetype.types)
                    .filter_map(|name| vocabulary.block(name)),
            );
            with_stock.blocks.extend(vocabulary.block("character"));
            // The game may tune an ability that only some levels grant.
            let excused = usize::from(self.shared.characters_differ && !lists[0].is_empty());
            self.check_blocks(&stack[excused..], &with_stock);
            let mut spec = self.merge(Spec::new(), &stack, &resolved, None);
            if let Some(Archetype { types, spec: weakest, .. }) = defaults {
                spec = fill(spec, weakest.fields().collect::<Vec<_>>().into_iter());
                spec = types
                    .iter()
                    .fold(spec, |spec, name| self.source_map.types.complete(name, spec));
            }
            self.review(&stack, &with_stock.apply(spec.clone()), &with_stock);
            self.level.character(resolved.apply(spec));
            self.source_map.add_character(stack.iter().map(|table| table.node));
        }
        if let Some(players) = self.shared.players {
            self.level.players(players);
        }
    }

    /// Every type with a size can be spawned in play.
    fn add_prefabs(&mut self) {
        let types: Vec<_> = self
            .source_map
            .types
            .iter()
            .map(|(entry, resolved)| (entry, resolved.clone()))
            .collect();
        for (entry, resolved) in types {
            if self.budget.is_spent() {
                return;
            }
            let mut spec = self.inherit(Spec::new(), &[], &resolved);
            // A door to a spawn of its own level makes no sense in the levels that lack that spawn.
            let local = spec.get("spawn").is_some() && spec.get("level").is_none();
            if has_size(&resolved.apply(spec.clone())) && !local {
                spec = self.link(spec, &[], &resolved, None);
                spec.remove("id");
                let spec = resolved.apply_or_platform(spec);
                // Other types may be completed by their entities, but a shot is only ever spawned.
                if spec.has_tag("projectile") {
                    self.review(&[], &spec, &resolved);
                }
                self.level.prefab(entry.key(), spec);
            }
        }
    }

    /// Fills a spec from its tables and types, and resolves its `template` and `level`.
    fn merge(
        &mut self,
        spec: Spec,
        stack: &[EntityTable<'a>],
        resolved: &ResolvedType<'a>,
        imported_at: Option<&Place>,
    ) -> Spec {
        let spec = self.inherit(spec, stack, resolved);
        self.link(spec, stack, resolved, imported_at)
    }

    fn inherit(
        &mut self,
        spec: Spec,
        stack: &[EntityTable<'a>],
        resolved: &ResolvedType<'a>,
    ) -> Spec {
        if self.budget.is_spent() {
            return spec;
        }
        let tables = stack.iter().rev().chain(self.source_map.types.tables(resolved));
        let spec = EntityTable::fill_all(tables.clone(), spec);
        let bytes = spec.fields().map(|(_, value)| size_beyond(value)).sum::<usize>()
            + tables.map(|table| (1 + table.tags.len()) * size_of::<Value>()).sum::<usize>();
        let place =
            || stack.last().map_or_else(|| self.source_map.level.clone(), |it| it.node.place());
        self.budget.bytes.spend_with(bytes, place).unwrap_or_else(|it| self.diagnostics.push(it));
        spec
    }

    fn link(
        &mut self,
        spec: Spec,
        stack: &[EntityTable<'a>],
        resolved: &ResolvedType<'a>,
        imported_at: Option<&Place>,
    ) -> Spec {
        let place_of = |field: &str| {
            let mut tables = stack.iter().rev().chain(self.source_map.types.tables(resolved));
            let written = tables.find_map(|table| table.given(field));
            written.map(|given| given.entry.value().place()).or(imported_at.cloned())
        };
        self.links.resolve(spec, place_of, self.diagnostics)
    }

    /// Reports each field that none of the entity's blocks reads.
    fn check_blocks(&mut self, stack: &[EntityTable<'a>], resolved: &ResolvedType<'a>) {
        // A table whose `type` has been overridden may have fields for that type.
        let first = stack.iter().rposition(|table| table.types.is_some()).unwrap_or(0);
        let types = &self.source_map.types;
        for given in
            stack[first..].iter().chain(types.tables(resolved)).flat_map(|table| &table.fields)
        {
            let Key::OfBlock(field) = given.key else { continue };
            if !resolved.has_errors && !resolved.blocks.iter().any(|block| reads(block, field.name))
            {
                let message =
                    format!("`{}` means nothing to this entity's blocks", given.entry.key());
                self.diagnostics.push_with(
                    Diagnostic::new(given.entry.place(), message),
                    |diagnostic| {
                        let block =
                            types.vocabulary.reader_of(field.name).map_or("", |block| block.name);
                        diagnostic.help(format!("it is a field of `{block}`: add that to `type`"))
                    },
                );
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
