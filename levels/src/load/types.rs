//! Named sets of fields, and how a name becomes layers and blocks.

use std::ptr;

use gamma_engine::blocks::BlockInfo;
use gamma_engine::{Field, Platform, Spec, same_name};

use super::builder::one_for_each_player;
use super::hints::{self, hint};
use super::layer::Layer;
use super::vocabulary::{Key, Spellings, Vocabulary};
use crate::{Diagnostic, Diagnostics, Entry, Node, limits};

/// The `types` that one level can use, over the blocks.
pub(crate) struct Types<'a> {
    pub(super) vocabulary: &'a Vocabulary<'a>,
    /// The game's, then the level's own.
    definitions: Vec<Definition<'a>>,
    by_name: Spellings<usize>,
}

struct Definition<'a> {
    entry: Entry<'a>,
    layer: Layer<'a>,
    /// The game's type of the same name, which this one hides.
    hides: Option<usize>,
    recipe: Option<Recipe<'a>>,
}

/// What some names of types and blocks come to, the strongest first.
#[derive(Clone, Default)]
pub(super) struct Recipe<'a> {
    definitions: Vec<usize>,
    pub(super) blocks: Vec<&'a BlockInfo>,
    /// The longest chain of types in it.
    depth: usize,
    /// A mistake in it has been reported.
    pub(super) doubtful: bool,
}

impl<'a> Recipe<'a> {
    fn add_block(&mut self, block: &'a BlockInfo) {
        if !self.blocks.iter().any(|known| ptr::eq(*known, block)) {
            self.blocks.push(block);
        }
    }

    fn add(&mut self, other: &Self) {
        let known = self.definitions.len();
        for definition in &other.definitions {
            if !self.definitions[..known].contains(definition) {
                self.definitions.push(*definition);
            }
        }
        other.blocks.iter().for_each(|block| self.add_block(block));
        self.depth = self.depth.max(other.depth);
        self.doubtful |= other.doubtful;
    }

    /// Reports it, at the name that was added last, if it has come to hold too many types.
    fn check_size(&mut self, name: Node, diagnostics: &mut Diagnostics) {
        if self.definitions.len() > limits::NAMES {
            let message = format!("this builds on more types than the limit of {}", limits::NAMES);
            diagnostics.report(name.place(), message);
            self.definitions.truncate(1);
            self.doubtful = true;
        }
    }

    /// Passes a spec through the blocks.
    pub(super) fn apply(&self, spec: Spec) -> Spec {
        self.blocks.iter().fold(spec, |spec, block| block.apply(spec))
    }

    /// As [`apply`](Self::apply), for what is a platform unless it says otherwise.
    pub(super) fn apply_or_platform(&self, spec: Spec) -> Spec {
        if self.blocks.is_empty() { spec.platform() } else { self.apply(spec) }
    }
}

impl<'a> Types<'a> {
    /// Reads `types` tables, of which later ones win, and reports what is wrong in them.
    pub(super) fn read(
        tables: impl IntoIterator<Item = Node<'a>>,
        vocabulary: &'a Vocabulary<'a>,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut types = Self { vocabulary, definitions: Vec::new(), by_name: Spellings::default() };
        for table in tables {
            let first = types.definitions.len();
            for entry in table.table(diagnostics) {
                let hides = types.by_name.get(entry.key());
                if let Some(earlier) = hides.filter(|&earlier| earlier >= first) {
                    diagnostics.push(entry.repeats(types.definitions[earlier].entry.key()));
                }
                if let Some(hidden) = hides {
                    types
                        .by_name
                        .insert(types.definitions[hidden].entry.key(), types.definitions.len());
                }
                types.by_name.insert(entry.key(), types.definitions.len());
                let layer = Layer::read_single(entry.value(), vocabulary, diagnostics);
                types.definitions.push(Definition { entry, layer, hides, recipe: None });
            }
        }
        for index in 0..types.definitions.len() {
            types.resolve(index, &mut Vec::new(), diagnostics);
        }
        types
    }

    /// Whether a name is that of a type or a block.
    pub(crate) fn knows(&self, name: &str) -> bool {
        self.add_to(&mut Recipe::default(), name)
    }

    /// Whether a name is that of one of the game's own types.
    pub(crate) fn defines(&self, name: &str) -> bool {
        self.by_name.get(name).is_some()
    }

    /// The names of the blocks, and of the game's types.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let types = self.definitions.iter().map(|definition| definition.entry.key());
        self.vocabulary.blocks.iter().map(|block| block.name).chain(types)
    }

    /// What a spec comes to as an entity of this type or block.
    pub(crate) fn complete(&self, name: &str, spec: Spec) -> Spec {
        let mut recipe = Recipe::default();
        self.add_to(&mut recipe, name);
        self.fill(&recipe, spec)
    }

    /// What a `[character]` says of the first player. Its mistakes are found when a level is built.
    pub(super) fn character(&self, table: Option<Node<'a>>) -> Spec {
        let Some(table) = table.and_then(|all| one_for_each_player(all).into_iter().next()) else {
            return Spec::new();
        };
        let unheard = &mut Diagnostics::default();
        let stack = [Layer::read_single(table, self.vocabulary, unheard)];
        self.fill(&self.recipe_of(&stack, unheard), Layer::fill_all(stack.iter(), Spec::new()))
    }

    fn fill(&self, recipe: &Recipe<'a>, spec: Spec) -> Spec {
        recipe.apply(Layer::fill_all(self.layers(recipe), spec))
    }

    /// The field that any block declares under this name, in any spelling.
    pub(crate) fn field(&self, name: &str) -> Option<&'a Field> {
        match self.vocabulary.key(name)? {
            Key::Common(field) | Key::OfBlock(field) => Some(field),
            Key::Type | Key::Tags | Key::ReplicateWith => None,
        }
    }

    /// Adds a type or a block to a recipe, if there is one of this name.
    pub(super) fn add_to(&self, recipe: &mut Recipe<'a>, name: &str) -> bool {
        let of_type =
            self.by_name.get(name).and_then(|index| self.definitions[index].recipe.as_ref());
        let added = of_type.map(|other| recipe.add(other));
        added.or_else(|| self.vocabulary.block(name).map(|block| recipe.add_block(block))).is_some()
    }

    /// What the strongest `type` in a stack of layers comes to.
    pub(super) fn recipe_of(
        &self,
        stack: &[Layer<'a>],
        diagnostics: &mut Diagnostics,
    ) -> Recipe<'a> {
        let mut recipe =
            Recipe { doubtful: stack.iter().any(|layer| layer.doubtful), ..Recipe::default() };
        for &name in stack.iter().rev().find_map(|layer| layer.types.as_ref()).into_iter().flatten()
        {
            if !self.add_to(&mut recipe, name.text().unwrap_or_default()) {
                self.report_unknown(name, diagnostics);
                recipe.doubtful = true;
            }
            recipe.check_size(name, diagnostics);
        }
        recipe
    }

    /// The layers of a recipe's types, the strongest first.
    pub(super) fn layers<'s>(
        &'s self,
        recipe: &'s Recipe,
    ) -> impl Iterator<Item = &'s Layer<'a>> + Clone {
        recipe.definitions.iter().map(|&index| &self.definitions[index].layer)
    }

    /// Every type that no other hides.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Entry<'a>, &Recipe<'a>)> {
        let all = self.definitions.iter().enumerate();
        let visible = all.filter(|(index, it)| self.by_name.get(it.entry.key()) == Some(*index));
        visible.filter_map(|(_, it)| Some((it.entry, it.recipe.as_ref()?)))
    }

    fn report_unknown(&self, name: Node, diagnostics: &mut Diagnostics) {
        let (place, name) = (name.place(), name.text().unwrap_or_default());
        diagnostics.push_with(
            Diagnostic::new(place, format!("unknown type `{name}`")),
            |diagnostic| {
                let diagnostic = diagnostic.choose_from(name, self.names());
                hint(hints::TYPES, name)
                    .filter(|_| diagnostic.help.is_none())
                    .into_iter()
                    .fold(diagnostic, Diagnostic::help)
            },
        );
    }

    /// Works out a type's recipe. `chain` holds the types that are waiting for it.
    fn resolve(&mut self, index: usize, chain: &mut Vec<usize>, diagnostics: &mut Diagnostics) {
        let Definition { entry, layer, hides, recipe: None } = &self.definitions[index] else {
            return;
        };
        let (entry, hides, bases) = (*entry, *hides, layer.types.clone());
        let mut recipe =
            Recipe { definitions: vec![index], doubtful: layer.doubtful, ..Recipe::default() };
        // A type with the name of a block adjusts that block.
        let namesake = self.vocabulary.block(entry.key());
        recipe.blocks.extend(namesake.filter(|_| bases.is_none()));
        chain.push(index);
        for node in bases.into_iter().flatten() {
            let name = node.text().unwrap_or_default();
            let extends_namesake =
                same_name(name, entry.key()) && (hides.is_some() || namesake.is_some());
            let base = if extends_namesake { hides } else { self.by_name.get(name) };
            match (base, self.vocabulary.block(name)) {
                (Some(base), _) => match self.recipe_of_base(base, node, chain, diagnostics) {
                    Some(base) => recipe.add(base),
                    None => recipe.doubtful = true,
                },
                (None, Some(block)) => recipe.add_block(block),
                (None, None) => {
                    self.report_unknown(node, diagnostics);
                    recipe.doubtful = true;
                }
            }
            recipe.check_size(node, diagnostics);
        }
        chain.pop();
        recipe.depth += 1;
        self.definitions[index].recipe = Some(recipe);
    }

    fn recipe_of_base(
        &mut self,
        base: usize,
        named_at: Node,
        chain: &mut Vec<usize>,
        diagnostics: &mut Diagnostics,
    ) -> Option<&Recipe<'a>> {
        if let Some(start) = chain.iter().position(|&waiting| waiting == base) {
            let names = chain[start..]
                .iter()
                .chain([&base])
                .map(|&index| self.definitions[index].entry.key());
            let cycle = names.collect::<Vec<_>>().join("` -> `");
            diagnostics.report(named_at.place(), format!("these types form a cycle: `{cycle}`"));
            return None;
        }
        if chain.len() < limits::NESTING {
            self.resolve(base, chain, diagnostics);
        }
        let recipe =
            self.definitions[base].recipe.as_ref().filter(|recipe| recipe.depth < limits::NESTING);
        if recipe.is_none() {
            let message = format!("types are nested deeper than the limit of {}", limits::NESTING);
            diagnostics.push(Diagnostic::new(named_at.place(), message));
        }
        recipe
    }
}
