//! Named sets of fields, and how a type's name becomes tables and blocks.
//!
//! Types form a graph, which is resolved once, depth first, with a check for cycles. The result for
//! each type is flat: its tables and its blocks, each once, with the strongest first.

use std::ptr;

use gamma_engine::blocks::BlockInfo;
use gamma_engine::{Field, Platform, Spec, same_name};
use gamma_import::Types as _;

use super::entity_table::{EntityTable, one_for_each_player};
use super::hints::{self, hint};
use super::vocabulary::{Key, Spellings, Vocabulary};
use crate::{Diagnostic, Diagnostics, Entry, Node, limits};

/// The `types` that one level can use, over the blocks.
pub(super) struct Types<'a> {
    pub(super) vocabulary: &'a Vocabulary<'a>,
    /// The game's, then the level's own.
    definitions: Vec<Definition<'a>>,
    by_name: Spellings<usize>,
}

struct Definition<'a> {
    entry: Entry<'a>,
    table: EntityTable<'a>,
    /// The game's type of the same name, which this one hides.
    hides: Option<usize>,
    resolved: Option<ResolvedType<'a>>,
}

/// What some names of types and blocks come to, the strongest first.
#[derive(Clone, Default)]
pub(super) struct ResolvedType<'a> {
    definitions: Vec<usize>,
    pub(super) blocks: Vec<&'a BlockInfo>,
    /// The longest chain of types in it.
    depth: usize,
    /// A mistake in it has been reported.
    pub(super) has_errors: bool,
}

impl<'a> ResolvedType<'a> {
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
        self.has_errors |= other.has_errors;
    }

    /// Reports it, at the name that was added last, if it has come to hold too many types.
    fn check_size(&mut self, name: Node, diagnostics: &mut Diagnostics) {
        if self.definitions.len() > limits::NAMES {
            let message = format!("this builds on more types than the limit of {}", limits::NAMES);
            diagnostics.report(name.place(), message);
            self.definitions.truncate(1);
            self.has_errors = true;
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
                let table = EntityTable::read_single(entry.value(), vocabulary, diagnostics);
                types.definitions.push(Definition { entry, table, hides, resolved: None });
            }
        }
        for index in 0..types.definitions.len() {
            types.resolve(index, &mut Vec::new(), diagnostics);
        }
        types
    }

    /// What a `[character]` says of the first player. Its mistakes are found when a level is built.
    pub(super) fn character(&self, table: Option<Node<'a>>) -> Spec {
        let Some(table) = table.and_then(|all| one_for_each_player(all).into_iter().next()) else {
            return Spec::new();
        };
        let ignored = &mut Diagnostics::default();
        let stack = [EntityTable::read_single(table, self.vocabulary, ignored)];
        self.fill(
            &self.resolve_stack(&stack, ignored),
            EntityTable::fill_all(stack.iter(), Spec::new()),
        )
    }

    fn fill(&self, resolved: &ResolvedType<'a>, spec: Spec) -> Spec {
        resolved.apply(EntityTable::fill_all(self.tables(resolved), spec))
    }

    /// Adds a type or a block to `resolved`, if there is one of this name.
    pub(super) fn add_to(&self, resolved: &mut ResolvedType<'a>, name: &str) -> bool {
        let of_type =
            self.by_name.get(name).and_then(|index| self.definitions[index].resolved.as_ref());
        let added = of_type.map(|other| resolved.add(other));
        added
            .or_else(|| self.vocabulary.block(name).map(|block| resolved.add_block(block)))
            .is_some()
    }

    /// What the strongest `type` in a stack of tables comes to.
    pub(super) fn resolve_stack(
        &self,
        stack: &[EntityTable<'a>],
        diagnostics: &mut Diagnostics,
    ) -> ResolvedType<'a> {
        let mut resolved = ResolvedType {
            has_errors: stack.iter().any(|table| table.has_errors),
            ..ResolvedType::default()
        };
        for &name in stack.iter().rev().find_map(|table| table.types.as_ref()).into_iter().flatten()
        {
            if !self.add_to(&mut resolved, name.text().unwrap_or_default()) {
                self.report_unknown(name, diagnostics);
                resolved.has_errors = true;
            }
            resolved.check_size(name, diagnostics);
        }
        resolved
    }

    /// The tables of the types in `resolved`, with the strongest first.
    pub(super) fn tables<'s>(
        &'s self,
        resolved: &'s ResolvedType,
    ) -> impl Iterator<Item = &'s EntityTable<'a>> + Clone {
        resolved.definitions.iter().map(|&index| &self.definitions[index].table)
    }

    /// Every type that no other hides.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Entry<'a>, &ResolvedType<'a>)> {
        let all = self.definitions.iter().enumerate();
        let visible = all.filter(|(index, it)| self.by_name.get(it.entry.key()) == Some(*index));
        visible.filter_map(|(_, it)| Some((it.entry, it.resolved.as_ref()?)))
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

    /// Resolves one type. `chain` holds the types that are waiting for it.
    fn resolve(&mut self, index: usize, chain: &mut Vec<usize>, diagnostics: &mut Diagnostics) {
        let Definition { entry, table, hides, resolved: None } = &self.definitions[index] else {
            return;
        };
        let (entry, hides, bases) = (*entry, *hides, table.types.clone());
        let mut resolved = ResolvedType {
            definitions: vec![index],
            has_errors: table.has_errors,
            ..ResolvedType::default()
        };
        // A type with the name of a block adjusts that block.
        let same_block = self.vocabulary.block(entry.key());
        resolved.blocks.extend(same_block.filter(|_| bases.is_none()));
        chain.push(index);
        for node in bases.into_iter().flatten() {
            let name = node.text().unwrap_or_default();
            let extends_hidden =
                same_name(name, entry.key()) && (hides.is_some() || same_block.is_some());
            let base = if extends_hidden { hides } else { self.by_name.get(name) };
            match (base, self.vocabulary.block(name)) {
                (Some(base), _) => match self.resolve_base(base, node, chain, diagnostics) {
                    Some(base) => resolved.add(base),
                    None => resolved.has_errors = true,
                },
                (None, Some(block)) => resolved.add_block(block),
                (None, None) => {
                    self.report_unknown(node, diagnostics);
                    resolved.has_errors = true;
                }
            }
            resolved.check_size(node, diagnostics);
        }
        chain.pop();
        resolved.depth += 1;
        self.definitions[index].resolved = Some(resolved);
    }

    fn resolve_base(
        &mut self,
        base: usize,
        named_at: Node,
        chain: &mut Vec<usize>,
        diagnostics: &mut Diagnostics,
    ) -> Option<&ResolvedType<'a>> {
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
        let resolved = self.definitions[base]
            .resolved
            .as_ref()
            .filter(|resolved| resolved.depth < limits::NESTING);
        if resolved.is_none() {
            let message = format!("types are nested deeper than the limit of {}", limits::NESTING);
            diagnostics.push(Diagnostic::new(named_at.place(), message));
        }
        resolved
    }
}

impl gamma_import::Types for Types<'_> {
    fn knows(&self, name: &str) -> bool {
        self.add_to(&mut ResolvedType::default(), name)
    }

    fn defines(&self, name: &str) -> bool {
        self.by_name.get(name).is_some()
    }

    fn names(&self) -> Vec<&str> {
        let types = self.definitions.iter().map(|definition| definition.entry.key());
        self.vocabulary.blocks.iter().map(|block| block.name).chain(types).collect()
    }

    fn complete(&self, name: &str, spec: Spec) -> Spec {
        let mut resolved = ResolvedType::default();
        self.add_to(&mut resolved, name);
        self.fill(&resolved, spec)
    }

    fn field(&self, name: &str) -> Option<&Field> {
        match self.vocabulary.key(name)? {
            Key::Common(field) | Key::OfBlock(field) => Some(field),
            Key::Type | Key::Tags | Key::ReplicateWith => None,
        }
    }
}
