//! Named sets of fields, and how a type's name becomes tables and blocks.
//!
//! Types form a graph, which is resolved once, depth first, with a check for cycles. The result for
//! each type is flat: its tables and its blocks, each once, with the strongest first.

use std::collections::HashMap;
use std::iter::successors;
use std::rc::Rc;

use gamma_engine::blocks::BlockInfo;
use gamma_engine::{Blocks, Field, Spec, Tagged, same_name};
use gamma_import::Types as _;

use super::description::Description;
use super::entity_table::{EntityTable, Outer, one_for_each_player};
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
    table: Rc<EntityTable<'a>>,
    /// The game's type of the same name, which this one hides.
    hides: Option<usize>,
    resolved: Option<Description<'a>>,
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
                let index = types.definitions.len();
                if let Some(hidden) = hides {
                    types.by_name.insert(types.definitions[hidden].entry.key(), index);
                }
                types.by_name.insert(entry.key(), index);
                let table = vocabulary.single(entry.value(), diagnostics).into();
                types.definitions.push(Definition { entry, table, hides, resolved: None });
            }
        }
        for index in 0..types.definitions.len() {
            types.resolve(index, &mut Vec::new(), diagnostics);
        }
        types
    }

    /// Makes each type's name a tag of whatever is of that type, or of one that builds on it, so that
    /// rules can name it. A name that would give it the behaviour of a stock tag is left out.
    pub(super) fn tag_with_names(&mut self) {
        let definitions = self.definitions.iter().filter(|it| !is_stock_tag(it.entry.key()));
        let names: HashMap<_, _> =
            definitions.map(|it| (Rc::as_ptr(&it.table), it.entry.key())).collect();
        for resolved in self.definitions.iter_mut().filter_map(|it| it.resolved.as_mut()) {
            resolved
                .type_tags
                .extend(resolved.tables.iter().filter_map(|it| names.get(&Rc::as_ptr(it))));
        }
    }

    /// What a `[character]` says of the first player. Its mistakes are found when a level is built.
    pub(super) fn character(&self, table: Option<Node<'a>>) -> Spec {
        let Some(table) = table.and_then(|all| one_for_each_player(all).into_iter().next()) else {
            return Spec::new();
        };
        let ignored = &mut Diagnostics::default();
        let character = self.describe(Some(self.vocabulary.single(table, ignored).into()), ignored);
        character.apply(character.fill(Spec::new()))
    }

    /// Adds a type or a block to an entity, if there is one of this name.
    pub(super) fn add_to(&self, entity: &mut Description<'a>, name: &str) -> bool {
        let of_type = self.by_name.get(name).and_then(|at| self.definitions[at].resolved.as_ref());
        let added = of_type.map(|other| entity.add(other));
        added.or_else(|| self.vocabulary.block(name).map(|it| entity.add_block(it))).is_some()
    }

    /// An entity: its table, those outside that, and what the strongest `type` among them comes to.
    pub(super) fn describe(
        &self,
        table: Outer<'a>,
        diagnostics: &mut Diagnostics,
    ) -> Description<'a> {
        let own: Vec<_> = successors(table, |table| table.outer.clone()).collect();
        let typed = own.iter().position(|table| table.types.is_some());
        let mut entity = Description::default();
        for &name in typed.iter().flat_map(|&at| own[at].types.iter().flatten()) {
            if !self.add_to(&mut entity, name.text().unwrap_or_default()) {
                self.report_unknown(name, &mut entity, diagnostics);
            }
            entity.check_size(name, diagnostics);
        }
        entity.has_errors |= own.iter().any(|table| table.has_errors);
        entity.overridden = typed.map_or(own.len(), |at| at + 1)..own.len();
        entity.tables.splice(..0, own);
        entity
    }

    /// Every type that no other hides.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Entry<'a>, &Description<'a>)> {
        let all = self.definitions.iter().enumerate();
        let visible = all.filter(|(index, it)| self.by_name.get(it.entry.key()) == Some(*index));
        visible.filter_map(|(_, it)| Some((it.entry, it.resolved.as_ref()?)))
    }

    fn report_unknown(&self, node: Node, entity: &mut Description, diagnostics: &mut Diagnostics) {
        let name = node.text().unwrap_or_default();
        entity.has_errors = true;
        diagnostics.push_with(node.diagnostic(format!("unknown type `{name}`")), |diagnostic| {
            let diagnostic = diagnostic.choose_from(name, self.names());
            let help = hint(hints::TYPES, name).filter(|_| diagnostic.help.is_none());
            help.into_iter().fold(diagnostic, Diagnostic::help)
        });
    }

    /// Resolves one type. `chain` holds the types that are waiting for it.
    fn resolve(&mut self, index: usize, chain: &mut Vec<usize>, diagnostics: &mut Diagnostics) {
        let Definition { entry, table, hides, resolved: None } = &self.definitions[index] else {
            return;
        };
        let (entry, hides, bases) = (*entry, *hides, table.types.clone());
        let (tables, has_errors) = (vec![table.clone()], table.has_errors);
        let mut resolved = Description { tables, has_errors, ..Description::default() };
        // A type with the name of a block adjusts that block.
        let same_block = self.vocabulary.block(entry.key());
        if let Some(block) = same_block.filter(|_| bases.is_none()) {
            if is_older_than(&resolved.tables[0], block) {
                let name = block.name;
                let message = format!(
                    "this type sets `solid`, so it is a plain box and not the block `{name}`; \
                     say which it is with `type = \"{name}\"` or `type = \"platform\"`"
                );
                diagnostics.warn(entry.place(), message);
            } else {
                resolved.blocks.push(block);
            }
        }
        chain.push(index);
        for node in bases.into_iter().flatten() {
            let name = node.text().unwrap_or_default();
            let extends_hidden =
                same_name(name, entry.key()) && (hides.is_some() || same_block.is_some());
            let base = if extends_hidden { hides } else { self.by_name.get(name) };
            match (base, self.vocabulary.block(name)) {
                (Some(base), _) => match self.resolve_base(base, chain, diagnostics) {
                    Ok(base) => resolved.add(base),
                    Err(message) => {
                        diagnostics.report(node.place(), message);
                        resolved.has_errors = true;
                    }
                },
                (None, Some(block)) => resolved.add_block(block),
                (None, None) => self.report_unknown(node, &mut resolved, diagnostics),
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
        chain: &mut Vec<usize>,
        diagnostics: &mut Diagnostics,
    ) -> Result<&Description<'a>, String> {
        if let Some(start) = chain.iter().position(|&waiting| waiting == base) {
            let name = |&index: &usize| self.definitions[index].entry.key();
            let cycle: Vec<_> = chain[start..].iter().chain([&base]).map(name).collect();
            return Err(format!("these types form a cycle: `{}`", cycle.join("` -> `")));
        }
        if chain.len() < limits::NESTING {
            self.resolve(base, chain, diagnostics);
        }
        match &self.definitions[base].resolved {
            Some(resolved) if resolved.depth < limits::NESTING => Ok(resolved),
            _ => Err(format!("types are nested deeper than the limit of {}", limits::NESTING)),
        }
    }
}

/// Whether a name drives behaviour when it is a tag.
pub(super) fn is_stock_tag(name: &str) -> bool {
    Blocks::tags().any(|(stock, _)| same_name(stock, name))
}

/// The same blocks, each of which also gives its name as a tag, as [`Types::tag_with_names`] has a type do.
pub(super) fn tagging_with_names(blocks: &Blocks) -> Blocks {
    blocks.iter().cloned().fold(blocks.clone(), |all, block| {
        let tag = Some(block.name).filter(|name| !is_stock_tag(name));
        all.define(block.name, block.doc, move |spec| block.apply(spec).tagged(tag))
    })
}

/// Whether a type that has the name of `block` was written before there was such a block. The blocks
/// that came after the format's first release are as solid as they need to be, so only a type that
/// makes such a thing out of a plain box has a reason to say.
fn is_older_than(table: &EntityTable, block: &BlockInfo) -> bool {
    ["chaser", "flying_chaser", "slope", "water", "zone"].contains(&block.name)
        && table.given("solid").is_some()
        && block.fields.iter().all(|field| table.given(field.name).is_none())
}

impl gamma_import::Types for Types<'_> {
    fn knows(&self, name: &str) -> bool {
        self.add_to(&mut Description::default(), name)
    }

    fn defines(&self, name: &str) -> bool {
        self.by_name.get(name).is_some()
    }

    fn names(&self) -> Vec<&str> {
        let types = self.definitions.iter().map(|definition| definition.entry.key());
        self.vocabulary.blocks.iter().map(|block| block.name).chain(types).collect()
    }

    fn complete(&self, name: &str, spec: Spec) -> Spec {
        let mut resolved = Description::default();
        self.add_to(&mut resolved, name);
        resolved.apply(resolved.fill(spec))
    }

    fn field(&self, name: &str) -> Option<&Field> {
        match self.vocabulary.key(name)? {
            Key::Common(field) | Key::OfBlock(field) => Some(field),
            Key::Type | Key::Tags | Key::ReplicateWith => None,
        }
    }
}
