//! All that the files say about one entity or type: its tables of fields, and its blocks.

use std::ops::Range;
use std::ptr;
use std::rc::Rc;

use gamma_engine::blocks::BlockInfo;
use gamma_engine::{Platform, Spec, Tagged};

use super::entity_table::{EntityTable, fill};
use super::vocabulary::reads;
use crate::{Diagnostics, Node, Place, limits};

/// Both lists hold each item once, with the strongest first.
#[derive(Clone, Default)]
pub(super) struct Description<'a> {
    /// An entity's own table, then those that it was replicated from, then those of its types.
    pub(super) tables: Vec<Rc<EntityTable<'a>>>,
    pub(super) blocks: Vec<&'a BlockInfo>,
    /// The names of its types, if they are to be tags.
    pub(super) type_tags: Vec<&'a str>,
    /// The `tables` whose `type` has been overridden. They may have fields for that other type.
    pub(super) overridden: Range<usize>,
    /// The object or the layer in an editor's map that it was made from.
    pub(super) imported_at: Option<&'a Place>,
    /// The longest chain of types in it.
    pub(super) depth: usize,
    /// A mistake in it has been reported.
    pub(super) has_errors: bool,
}

impl<'a> Description<'a> {
    pub(super) fn add_block(&mut self, block: &'a BlockInfo) {
        if !self.blocks.iter().any(|known| ptr::eq(*known, block)) {
            self.blocks.push(block);
        }
    }

    /// Adds a type, which is weaker than all that is here.
    pub(super) fn add(&mut self, other: &Self) {
        let known = self.tables.len();
        for table in &other.tables {
            if !self.tables[..known].iter().any(|known| Rc::ptr_eq(known, table)) {
                self.tables.push(table.clone());
            }
        }
        other.blocks.iter().for_each(|block| self.add_block(block));
        self.type_tags.extend(&other.type_tags);
        self.depth = self.depth.max(other.depth);
        self.has_errors |= other.has_errors;
    }

    /// Reports it, at the name that was added last, if it has come to hold too many types.
    pub(super) fn check_size(&mut self, name: Node, diagnostics: &mut Diagnostics) {
        if self.tables.len() > limits::NAMES {
            let message = format!("this builds on more types than the limit of {}", limits::NAMES);
            diagnostics.report(name.place(), message);
            self.tables.truncate(1);
            self.has_errors = true;
        }
    }

    /// Whether any of its blocks declares a field.
    pub(super) fn reads(&self, field: &str) -> bool {
        self.blocks.iter().any(|block| reads(block, field))
    }

    /// Where the value of a field was written.
    pub(super) fn place_of(&self, field: &str) -> Option<Place> {
        let given = self.tables.iter().find_map(|table| table.given(field));
        given.map(|given| given.entry.value().place()).or(self.imported_at.cloned())
    }

    /// Whether a field's value can only be a map's, which was perhaps meant for another engine.
    pub(super) fn is_guess(&self, field: &str) -> bool {
        self.imported_at.is_some() && self.tables.iter().all(|it| it.given(field).is_none())
    }

    /// Gives a spec the tags of the tables, and the fields that it lacks.
    pub(super) fn fill(&self, spec: Spec) -> Spec {
        let spec = self.tables.iter().fold(spec, |spec, table| {
            fill(spec, table.fields.iter().map(|given| (given.key.name(), &given.value)))
        });
        let tags = self.tables.iter().flat_map(|table| &table.tags).map(|(tag, _)| tag);
        spec.tagged(tags.chain(&self.type_tags))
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
