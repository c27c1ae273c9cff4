//! The stock blocks that a spec has by having one of their fields.

use crate::blocks::{Drops, Health, Knockback, Offer, Route};
use crate::spec::Attachment;
use crate::{Block, Spec};

pub(super) struct Implied {
    pub(super) name: &'static str,
    pub(super) fields: &'static [&'static str],
    pub(super) attachment: fn() -> Attachment,
    /// Whether a game's own block may have a field of the same name, which then implies nothing.
    gives_way: bool,
}

pub(super) const IMPLIED: [Implied; 5] = [
    Implied::by::<Route>(&["path", "travel"], false),
    Implied::by::<Health>(&["health"], false),
    Implied::by::<Offer>(Offer::FIELDS, true),
    Implied::by::<Drops>(Drops::FIELDS, true),
    Implied::by::<Knockback>(Knockback::FIELDS, true),
];

impl Implied {
    const fn by<B: Block>(fields: &'static [&'static str], gives_way: bool) -> Self {
        Self { name: B::NAME, fields, attachment: Attachment::block::<B>, gives_way }
    }
}

pub(super) fn implied_blocks(spec: &Spec) -> Vec<Attachment> {
    let is_own = |name| Attachment::fields_of(&spec.attachments).iter().any(|it| it.name == name);
    let is_implied = |block: &&Implied| {
        block.fields.iter().any(|&it| spec.get(it).is_some() && !(block.gives_way && is_own(it)))
    };
    IMPLIED.iter().filter(is_implied).map(|block| (block.attachment)()).collect()
}
