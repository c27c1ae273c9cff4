//! One level's entities, characters and spawns, handed to the engine.

use std::path::Path;

use gamma_engine::{Level, Spec, Value, Vector};

use super::advice::Adviser;
use super::layer::{Layer, fill, has_size};
use super::ledger::{Ledger, Origin};
use super::links::Links;
use super::shelf::{Chapter, Content, Shelf};
use super::types::Recipe;
use super::vocabulary::{Key, reads};
use crate::budget::Budget;
use crate::draft::{Draft, Piece, Placement};
use crate::{Diagnostic, Diagnostics, Kind, Node, Place};

/// What the levels of a game share while they are built.
pub(super) struct Shared<'a> {
    pub(super) shelf: &'a Shelf<'a>,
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
    pub(super) ledger: Ledger<'a>,
    pub(super) budget: &'b mut Budget,
    pub(super) adviser: &'b mut Adviser<'a>,
    pub(super) diagnostics: &'b mut Diagnostics,
}

impl<'a> Builder<'a, '_> {
    pub(super) fn build(mut self, chapter: &'a Chapter) -> (Level, Ledger<'a>) {
        let root = chapter.root();
        let part = |key| root.and_then(|root| root.get_as_meant(key));
        let mut character = None;
        if let Content::Drafted(draft) = &chapter.content {
            character = Some(&draft.character);
            self.add_draft(draft);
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
            .filter(|_| !self.ledger.has_spawn() && self.diagnostics.is_empty())
        {
            let message = "this level has no spawn, so play starts at [0, 0]; \
                `\"@\" = \"spawn\"` in the legend marks one";
            self.diagnostics.note(rows.place(), message);
        }
        (self.level, self.ledger)
    }

    /// Whether it is at a limit, or has found all the mistakes that anyone would read.
    fn is_done(&self) -> bool {
        self.diagnostics.is_full() || self.budget.is_spent()
    }

    fn add_draft(&mut self, draft: &'a Draft) {
        for (name, position, place) in &draft.spawns {
            self.add_spawn(name, *position, place.clone());
        }
        for placement in &draft.entities {
            if self.is_done() {
                return;
            }
            let (spec, origin) = self.spec_of_placement(draft, placement);
            self.level.add(spec);
            self.ledger.entities.push(origin);
        }
        draft.tiles.iter().for_each(|grid| self.add_grid(draft, grid));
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
                self.ledger.doubt_spawn(entry.key());
            }
        }
    }

    pub(super) fn add_spawn(&mut self, name: &str, position: Vector, place: Place) {
        match self.ledger.add_spawn(name, place) {
            Ok(()) => drop(self.level.spawn(name, position)),
            Err(diagnostic) => self.diagnostics.push(diagnostic),
        }
    }

    /// Adds each of `list`, under the layers in `stack`, from which it is replicated.
    fn add_entities(&mut self, list: Node<'a>, stack: &mut Vec<Layer<'a>>, outer: Option<u32>) {
        for node in list.one_or_many() {
            if self.is_done() {
                return;
            }
            let layer = Layer::read(node, self.ledger.types.vocabulary, self.diagnostics);
            let copies = layer.replicate_with;
            stack.push(layer);
            let origin = Origin::Written { node, outer };
            if let Some(copies) = copies {
                let outer = self.ledger.add_outer(origin);
                self.add_entities(copies.value(), stack, Some(outer));
            } else {
                let spec = self.spec_of(stack);
                self.level.add(spec);
                self.ledger.entities.push(origin);
            }
            stack.pop();
        }
    }

    /// The spec of an entity or a tile, from its own layers, of which the last is the strongest.
    pub(super) fn spec_of(&mut self, stack: &[Layer<'a>]) -> Spec {
        let recipe = self.ledger.types.recipe_of(stack, self.diagnostics);
        self.check_blocks(stack, &recipe);
        let spec = self.merge(Spec::new(), stack, &recipe, None);
        // Whatever it was meant to be, it is not to be blamed for a spawn in a wall.
        let spec =
            recipe.apply_or_platform(if recipe.doubtful { spec.or("solid", false) } else { spec });
        self.review(stack, &spec, &recipe);
        spec
    }

    fn review(&mut self, stack: &[Layer<'a>], spec: &Spec, recipe: &Recipe<'a>) {
        // What a reported mistake has hidden might have given its fields a use.
        if !recipe.doubtful {
            let layers = stack.iter().chain(self.ledger.types.layers(recipe));
            self.adviser.review(layers, spec, recipe, self.diagnostics);
        }
    }

    pub(super) fn spec_of_placement(
        &mut self,
        draft: &'a Draft,
        placement: &Placement,
    ) -> (Spec, Origin<'a>) {
        let (piece, [left, bottom, right, top]) = (&draft.pieces[placement.piece], placement.edges);
        let mut recipe = Recipe::default();
        for name in piece.types.iter().filter(|name| !self.ledger.types.add_to(&mut recipe, name)) {
            self.diagnostics.report(piece.place.clone(), format!("unknown type `{name}`"));
        }
        let spec = piece.spec.clone().set("bottom", bottom).set("left", left);
        let spec =
            self.merge(spec.set("right", right).set("top", top), &[], &recipe, Some(&piece.place));
        let spec = recipe.apply_or_platform(spec);
        self.review(&[], &spec, &recipe);
        for field in &piece.written {
            self.adviser.review_field(field, || piece.place.clone(), &spec, &recipe);
        }
        (spec, Origin::Drafted(&piece.place))
    }

    /// One character, or a list with one for each player. `defaults` is weaker than all else.
    fn add_characters(&mut self, own: Option<Node<'a>>, defaults: Option<&Piece>) {
        let of_game = self.shared.game.and_then(|game| game.get("character"));
        let lists = [of_game, own]
            .map(|node| node.into_iter().flat_map(one_for_each_player).collect::<Vec<_>>());
        for player in 0..lists[0].len().max(lists[1].len()).max(1) {
            if self.budget.is_spent() {
                return;
            }
            let nodes = lists.iter().filter_map(|list| list.get(player).or(list.last()).copied());
            let vocabulary = self.ledger.types.vocabulary;
            let stack: Vec<_> =
                nodes.map(|node| Layer::read_single(node, vocabulary, self.diagnostics)).collect();
            let recipe = self.ledger.types.recipe_of(&stack, self.diagnostics);
            let mut with_stock = recipe.clone();
            with_stock.blocks.extend(
                defaults
                    .iter()
                    .flat_map(|piece| &piece.types)
                    .filter_map(|name| vocabulary.block(name)),
            );
            with_stock.blocks.extend(vocabulary.block("character"));
            // The game may tune an ability that only some levels grant.
            let excused = usize::from(self.shared.characters_differ && !lists[0].is_empty());
            self.check_blocks(&stack[excused..], &with_stock);
            let mut spec = self.merge(Spec::new(), &stack, &recipe, None);
            if let Some(Piece { types, spec: weakest, .. }) = defaults {
                spec = fill(spec, weakest.fields().collect::<Vec<_>>().into_iter());
                spec = types.iter().fold(spec, |spec, name| self.ledger.types.complete(name, spec));
            }
            self.review(&stack, &with_stock.apply(spec.clone()), &with_stock);
            self.level.character(recipe.apply(spec));
            self.ledger.add_character(stack.iter().map(|layer| layer.node));
        }
        if let Some(players) = self.shared.players {
            self.level.players(players);
        }
    }

    /// Every type with a size can be spawned in play.
    fn add_prefabs(&mut self) {
        let types: Vec<_> =
            self.ledger.types.iter().map(|(entry, recipe)| (entry, recipe.clone())).collect();
        for (entry, recipe) in types {
            if self.budget.is_spent() {
                return;
            }
            let mut spec = self.inherit(Spec::new(), &[], &recipe);
            // A door to a spawn of its own level makes no sense in the levels that lack that spawn.
            let local = spec.get("spawn").is_some() && spec.get("level").is_none();
            if has_size(&recipe.apply(spec.clone())) && !local {
                spec = self.link(spec, &[], &recipe, None);
                spec.remove("id");
                let spec = recipe.apply_or_platform(spec);
                // Other types may be completed by their entities, but a shot is only ever spawned.
                if spec.has_tag("projectile") {
                    self.review(&[], &spec, &recipe);
                }
                self.level.prefab(entry.key(), spec);
            }
        }
    }

    /// Fills a spec from layers and types, and checks the names in it that stand for other things.
    fn merge(
        &mut self,
        spec: Spec,
        stack: &[Layer<'a>],
        recipe: &Recipe<'a>,
        drafted_at: Option<&Place>,
    ) -> Spec {
        let spec = self.inherit(spec, stack, recipe);
        self.link(spec, stack, recipe, drafted_at)
    }

    fn inherit(&mut self, spec: Spec, stack: &[Layer<'a>], recipe: &Recipe<'a>) -> Spec {
        if self.budget.is_spent() {
            return spec;
        }
        let layers = stack.iter().rev().chain(self.ledger.types.layers(recipe));
        let spec = Layer::fill_all(layers.clone(), spec);
        let bytes = spec.fields().map(|(_, value)| size_beyond(value)).sum::<usize>()
            + layers.map(|layer| (1 + layer.tags.len()) * size_of::<Value>()).sum::<usize>();
        let place = || stack.last().map_or_else(|| self.ledger.level.clone(), |it| it.node.place());
        self.budget.bytes.spend_with(bytes, place).unwrap_or_else(|it| self.diagnostics.push(it));
        spec
    }

    fn link(
        &mut self,
        spec: Spec,
        stack: &[Layer<'a>],
        recipe: &Recipe<'a>,
        drafted_at: Option<&Place>,
    ) -> Spec {
        let place_of = |field: &str| {
            let mut layers = stack.iter().rev().chain(self.ledger.types.layers(recipe));
            let written = layers.find_map(|layer| layer.given(field));
            written.map(|given| given.entry.value().place()).or(drafted_at.cloned())
        };
        self.links.resolve(spec, place_of, self.diagnostics)
    }

    /// Reports each field that none of a recipe's blocks reads.
    fn check_blocks(&mut self, stack: &[Layer<'a>], recipe: &Recipe<'a>) {
        // A layer whose `type` has been overridden may have fields for that type.
        let first = stack.iter().rposition(|layer| layer.types.is_some()).unwrap_or(0);
        let types = &self.ledger.types;
        for given in
            stack[first..].iter().chain(types.layers(recipe)).flat_map(|layer| &layer.fields)
        {
            let Key::OfBlock(field) = given.key else { continue };
            if !recipe.doubtful && !recipe.blocks.iter().any(|block| reads(block, field.name)) {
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

/// A list of tables has one for each player; anything else describes them all.
pub(super) fn one_for_each_player(node: Node<'_>) -> Vec<Node<'_>> {
    let several = node.items().len() > 0 && node.items().all(|item| item.kind() == Kind::Table);
    if several { node.items().collect() } else { vec![node] }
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
