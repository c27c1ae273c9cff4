//! One level's entities, characters and spawns, handed to the engine.

use std::collections::HashMap;

use gamma_engine::{Level, Name, Spec, Value, Vector, same_name};
use gamma_scene::Look;
use gamma_scene::look::STOCK_TEMPLATES;

use super::advice::Adviser;
use super::layer::{Layer, fill, has_size};
use super::ledger::{Ledger, Origin};
use super::shelf::{Chapter, Content, Shelf};
use super::types::Recipe;
use super::vocabulary::{Key, reads};
use crate::draft::Piece;
use crate::{Kind, Mistake, Mistakes, Node, Place};

/// What the levels of a game share while they are built.
pub(super) struct Shared<'a> {
    pub(super) shelf: &'a Shelf<'a>,
    /// The table of `game.toml`.
    pub(super) game: Option<Node<'a>>,
    pub(super) players: Option<usize>,
    /// Some level gives the character a `type` of its own.
    pub(super) characters_differ: bool,
}

pub(super) struct Builder<'a, 'b> {
    pub(super) shared: &'b Shared<'a>,
    /// The level's number.
    pub(super) number: usize,
    pub(super) look: &'b Look,
    pub(super) level: Level,
    pub(super) ledger: Ledger<'a>,
    /// What each `level` of a door has turned out to mean.
    pub(super) destinations: HashMap<Value, Option<usize>>,
    /// Tile cells in this level and those before it.
    pub(super) cells: &'b mut usize,
    pub(super) adviser: &'b mut Adviser<'a>,
    pub(super) mistakes: &'b mut Mistakes,
}

impl<'a> Builder<'a, '_> {
    pub(super) fn build(mut self, chapter: &'a Chapter) -> (Level, Ledger<'a>) {
        let root = chapter.root();
        let part = |key| root.and_then(|root| root.get_as_meant(key));
        let mut character = None;
        if let Content::Drafted(draft) = &chapter.content {
            character = Some(&draft.character);
            for (name, position, place) in &draft.spawns {
                self.add_spawn(name, *position, place.clone());
            }
            for piece in &draft.entities {
                let spec = self.spec_of_piece(piece);
                self.level.add(spec);
                self.ledger.entities.push(Origin::Drafted(&piece.place));
            }
            draft.tiles.iter().for_each(|grid| self.add_grid(grid, &draft.place));
        }
        part("spawn").into_iter().for_each(|spawns| self.add_spawns(spawns));
        part("tiles").into_iter().for_each(|tiles| self.add_text_map(tiles));
        part("entities")
            .into_iter()
            .for_each(|list| self.add_entities(list, &mut Vec::new(), None));
        self.add_characters(part("character"), character);
        self.add_prefabs();
        (self.level, self.ledger)
    }

    fn add_spawns(&mut self, spawns: Node) {
        if spawns.kind() == Kind::List {
            let position = read_position(spawns, self.mistakes);
            return position.into_iter().for_each(|at| self.add_spawn("main", at, spawns.place()));
        }
        for entry in spawns.table(self.mistakes) {
            let position = read_position(entry.value(), self.mistakes);
            self.add_spawn(entry.key(), position.unwrap_or_default(), entry.value().place());
            if position.is_none() {
                self.ledger.doubt_spawn(entry.key());
            }
        }
    }

    pub(super) fn add_spawn(&mut self, name: &str, position: Vector, place: Place) {
        match self.ledger.add_spawn(name, place) {
            Ok(()) => drop(self.level.spawn(name, position)),
            Err(mistake) => self.mistakes.push(mistake),
        }
    }

    /// Adds each of `list`, under the layers in `stack`, from which it is replicated.
    fn add_entities(&mut self, list: Node<'a>, stack: &mut Vec<Layer<'a>>, outer: Option<u32>) {
        for node in list.one_or_many() {
            if self.mistakes.is_full() {
                return;
            }
            let layer = Layer::read(node, self.ledger.types.vocabulary, self.mistakes);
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
        let recipe = self.ledger.types.recipe_of(stack, self.mistakes);
        self.check_blocks(stack, &recipe);
        let spec = self.merge(Spec::new(), stack, &recipe, None);
        // Whatever it was meant to be, it is not to be blamed for a spawn in a wall.
        let spec =
            recipe.apply_or_platform(if recipe.doubtful { spec.or("solid", false) } else { spec });
        for layer in stack.iter().chain(self.ledger.types.layers(&recipe)) {
            self.adviser.review(layer, &spec, &recipe, self.mistakes);
        }
        spec
    }

    pub(super) fn spec_of_piece(&mut self, piece: &Piece) -> Spec {
        let mut recipe = Recipe::default();
        for name in piece.types.iter().filter(|name| !self.ledger.types.add_to(&mut recipe, name)) {
            self.mistakes.report(piece.place.clone(), format!("unknown type `{name}`"));
        }
        recipe.apply_or_platform(self.merge(piece.spec.clone(), &[], &recipe, Some(&piece.place)))
    }

    /// One character, or a list with one for each player. `defaults` is weaker than all else.
    fn add_characters(&mut self, own: Option<Node<'a>>, defaults: Option<&Piece>) {
        let of_game = self.shared.game.and_then(|game| game.get("character"));
        let lists = [of_game, own]
            .map(|node| node.into_iter().flat_map(one_for_each_player).collect::<Vec<_>>());
        for player in 0..lists[0].len().max(lists[1].len()).max(1) {
            let nodes = lists.iter().filter_map(|list| list.get(player).or(list.last()).copied());
            let vocabulary = self.ledger.types.vocabulary;
            let stack: Vec<_> =
                nodes.map(|node| Layer::read_single(node, vocabulary, self.mistakes)).collect();
            let recipe = self.ledger.types.recipe_of(&stack, self.mistakes);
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
            let mut spec =
                self.ledger.types.layers(&recipe).fold(Spec::new(), |spec, layer| layer.fill(spec));
            // A door to a spawn of its own level makes no sense in the levels that lack that spawn.
            let local = spec.get("spawn").is_some() && spec.get("level").is_none();
            if has_size(&recipe.apply(spec.clone())) && !local {
                spec = self.merge(spec, &[], &recipe, None);
                spec.remove("id");
                self.level.prefab(entry.key(), recipe.apply_or_platform(spec));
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
        let layers = stack.iter().rev().chain(self.ledger.types.layers(recipe));
        let mut spec = layers.clone().fold(spec, |spec, layer| layer.fill(spec));
        let place_of = |field| {
            let written = layers.clone().find_map(|layer| layer.given(field));
            written.map(|given| given.entry.value().place()).or(drafted_at.cloned())
        };
        if let Some(name) = spec
            .get("template")
            .and_then(Value::as_text)
            .filter(|name| !self.look.has_template(name))
        {
            let known = self.look.templates.keys().map(String::as_str).chain(STOCK_TEMPLATES);
            if let Some(spelling) = known.clone().find(|known| same_name(known, name)) {
                spec = spec.set("template", spelling);
            } else if let Some(place) = place_of("template") {
                self.mistakes.unknown(place, "template", name, known);
            }
        }
        let shelf = self.shared.shelf;
        let Some(written) =
            spec.get("level").filter(|level| matches!(level, Value::Text(_) | Value::Number(_)))
        else {
            return spec;
        };
        let found = *self
            .destinations
            .entry(written.clone())
            .or_insert_with(|| shelf.find(written, self.number));
        match (found, place_of("level")) {
            (Some(level), _) if !shelf.chapters[level].is_unreadable() => {
                return spec.set("level", level as u32);
            }
            // The name may be that of a level which could not be read.
            (None, Some(place)) if !shelf.chapters.iter().any(Chapter::is_unreadable) => {
                let name = written.as_text().map_or_else(|| written.to_string().into(), Name::from);
                self.mistakes.unknown(place, "level", &name, shelf.names());
            }
            _ => {}
        }
        spec.remove("level");
        spec.remove("spawn");
        spec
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
                self.mistakes.push_with(Mistake::new(given.entry.place(), message), |mistake| {
                    let block =
                        types.vocabulary.reader_of(field.name).map_or("", |block| block.name);
                    mistake.help(format!("it is a field of `{block}`: add that to `type`"))
                });
            }
        }
    }
}

/// A list of tables has one for each player; anything else describes them all.
pub(super) fn one_for_each_player(node: Node<'_>) -> Vec<Node<'_>> {
    let several = node.items().len() > 0 && node.items().all(|item| item.kind() == Kind::Table);
    if several { node.items().collect() } else { vec![node] }
}

/// `[x, y]`, in which a missing number is 0.
pub(super) fn read_position(node: Node, mistakes: &mut Mistakes) -> Option<Vector> {
    if node.kind() != Kind::List || node.items().len() > 2 {
        mistakes.report(node.place(), "expected two numbers: [x, y]");
        return None;
    }
    let numbers: Vec<Option<f64>> = node.items().map(|item| item.read(mistakes)).collect();
    let [x, y] = [0, 1].map(|axis| numbers.get(axis).copied().unwrap_or(Some(0.0)));
    Some(Vector::new(x?, y?))
}
