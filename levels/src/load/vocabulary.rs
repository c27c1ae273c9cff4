//! The blocks and fields that a file may name, indexed under every spelling.

use gamma_engine::blocks::BlockInfo;
use gamma_engine::{Blocks, Field, FieldType, Name, folded};
use rustc_hash::FxHashMap;

/// What a key of an entity stands for.
#[derive(Clone, Copy)]
pub(super) enum Key<'a> {
    Type,
    Tags,
    ReplicateWith,
    /// A field that any entity may have.
    Common(&'a Field),
    /// A field that only some blocks read.
    OfBlock(&'a Field),
}

impl Key<'_> {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Type => "type",
            Self::Tags => "tags",
            Self::ReplicateWith => "replicate_with",
            Self::Common(field) | Self::OfBlock(field) => field.name,
        }
    }
}

pub(super) struct Vocabulary<'a> {
    /// Others may take their place, if those have the same names and fields in the same order.
    pub(super) blocks: &'a Blocks,
    /// Each one's position among them.
    blocks_by_name: Spellings<usize>,
    keys: Spellings<Key<'a>>,
    /// The fields whose names [`FieldNames`](super::field_names::FieldNames) checks.
    pub(super) reviewed: Vec<&'a Field>,
}

impl<'a> Vocabulary<'a> {
    pub(super) fn new(blocks: &'a Blocks) -> Self {
        let (mut blocks_by_name, mut keys) = (Spellings::default(), Spellings::default());
        for (at, block) in blocks.iter().enumerate() {
            blocks_by_name.insert(block.name, at);
            block.fields.iter().for_each(|field| keys.insert(field.name, Key::OfBlock(field)));
        }
        let common = blocks.common_fields().iter().map(Key::Common);
        for key in common.chain([Key::Type, Key::Tags, Key::ReplicateWith]) {
            keys.insert(key.name(), key);
        }
        // GammaJS calls a door's `spawn` by this name.
        if let (None, Some(key)) = (keys.get("spawn_id"), keys.get("spawn")) {
            keys.insert("spawn_id", key);
        }
        let fields = blocks.iter().flat_map(|block| &block.fields).chain(blocks.common_fields());
        Self {
            blocks,
            blocks_by_name,
            keys,
            reviewed: fields.filter(|it| is_reviewed(it)).collect(),
        }
    }

    pub(super) fn block(&self, name: &str) -> Option<&'a BlockInfo> {
        self.blocks.iter().nth(self.blocks_by_name.get(name)?)
    }

    pub(super) fn key(&self, name: &str) -> Option<Key<'a>> {
        self.keys.get(name)
    }

    /// Every key, in no particular order, some more than once.
    pub(super) fn key_names(&self) -> impl Iterator<Item = &'static str> {
        self.keys.0.values().map(|key| key.name())
    }

    /// The block that reads a field and least else.
    pub(super) fn reader_of(&self, field: &str) -> Option<&'a BlockInfo> {
        let readers = self.blocks.iter().filter(|block| reads(block, field));
        readers.min_by_key(|block| block.fields.len())
    }
}

/// Whether a field holds names of types, values or actions.
fn is_reviewed(field: &Field) -> bool {
    matches!(field.holds, FieldType::Types | FieldType::Amounts | FieldType::Action)
}

pub(super) fn reads(block: &BlockInfo, field: &str) -> bool {
    block.fields.iter().any(|declared| declared.name == field)
}

/// A map from names in any spelling, which is quickest for the spelling that was put in.
pub(super) struct Spellings<T>(FxHashMap<Name, T>);

impl<T> Default for Spellings<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T: Copy> Spellings<T> {
    pub(super) fn insert(&mut self, name: &str, value: T) {
        self.0.insert(name.into(), value);
        self.0.insert(folded(name), value);
    }

    pub(super) fn get(&self, name: &str) -> Option<T> {
        self.0.get(name).or_else(|| self.0.get(&folded(name))).copied()
    }
}
