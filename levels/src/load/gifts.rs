//! What rules and pickups can do to an entity in play, so that no check goes only by how it starts.

use std::collections::BTreeSet;

use gamma_engine::{Blocks, Name, Spec, Tagged, same_name};
use gamma_import::Types as _;

use super::rules::{gather, operands};
use super::types::Types;
use crate::Node;

/// Whom an action reaches is known only in play, so any entity is taken to get all of this.
#[derive(Default)]
pub(super) struct Gifts {
    /// Every field that is given, and every tag that is a stock one or a block's.
    pub(super) spec: Spec,
    /// Whether a rule has `launch` or `move_to`.
    pub(super) moves: bool,
    /// Whether a rule has `hurt`, which harms what nothing else can.
    pub(super) hurts: bool,
    /// Whether a rule has `revoke`, which may take away what keeps a field from working.
    pub(super) revokes: bool,
}

impl Gifts {
    /// `granted` is what fields such as `grants` name. Each of the `levels` may define a name its own way.
    pub(super) fn new<'a>(
        files: &[Node],
        granted: &BTreeSet<Name>,
        levels: impl Iterator<Item = &'a Types<'a>>,
    ) -> Self {
        let named = |key| files.iter().flat_map(move |&file| gather(file, key));
        let has = |key| files.iter().any(|&file| !operands(file, key).is_empty());
        let stock = || Blocks::tags().map(|(tag, _)| tag);
        let tags = named("tag").filter_map(|name| stock().find(|tag| same_name(tag, name)));
        let mut spec = Spec::new().tagged(tags);
        let names = named("grant").chain(named("become")).chain(granted.iter().map(Name::as_str));
        let names: BTreeSet<_> = names.collect();
        for types in levels {
            for gift in names.iter().map(|name| types.complete(name, Spec::new())) {
                let tags = stock().chain(types.vocabulary.blocks.iter().map(|block| block.name));
                spec = spec.tagged(tags.filter(|tag| gift.has_tag(tag)));
                spec = gift.fields().fold(spec, |spec, (name, value)| spec.or(name, value.clone()));
            }
        }
        Self {
            spec,
            moves: has("launch") || has("move_to"),
            hurts: has("hurt"),
            revokes: has("revoke"),
        }
    }
}
