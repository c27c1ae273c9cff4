//! Tags in play. Those that drive behaviour are flags; any other is its spec's, or an edit to that.

use std::borrow::Borrow;

use super::identity::has_plain_tag;
use super::{EntityMut, EntityView, Identity, World};
use crate::physics::Space;
use crate::storage::{Flags, TagEntry};
use crate::{Name, same_name};

/// The tags that say what an entity is doing at the moment. If a block sets one, whosever that is, it
/// ends with that block. A save keeps it only if a rule set it: any other chip starts afresh, and would
/// never take it off.
const MOMENTARY: Flags = Flags::CLIMBING
    .union(Flags::DASHING)
    .union(Flags::CROUCHING)
    .union(Flags::SLIDING)
    .union(Flags::INVULNERABLE);

/// The origin of a momentary tag that a rule set. No block has this name. Saves hold it, so it must not change.
const RULES: &str = "(rules)";

/// Whether a tag with this origin was set by a block.
fn is_of_block(origin: &Option<Name>) -> bool {
    origin.as_ref().is_some_and(|name| name != RULES)
}

/// Whether saves keep a tag that has this origin.
pub(super) fn is_saved((_, tag, origin): &TagEntry<Option<Name>>) -> bool {
    origin.as_deref() == Some(RULES) || !is_momentary(tag)
}

fn is_momentary(tag: &str) -> bool {
    Flags::of_tag(tag).is_some_and(|flag| MOMENTARY.contains(flag))
}

/// Whether the edit that has this origin gave the tag or took it. The entity may not show that just now,
/// since a block can set a momentary tag over it, as `health` does after a hit.
pub(super) fn is_given(space: Space, (index, tag, block): &TagEntry<Option<Name>>) -> bool {
    match !is_of_block(block) && is_momentary(tag) {
        true => !space.archetype(*index).spec.has_tag(tag),
        false => Identity::of(space, *index).has_tag(tag),
    }
}

/// What play has done to an entity's tags, each with whether the entity now has it.
pub(super) struct EditedTags {
    /// With the block that did it, if one did.
    known: Vec<(Name, bool, Option<Name>)>,
    others: Vec<(Name, bool)>,
}

impl World {
    /// Forgets the edits to an entity's tags, other than to its flags, and who made any.
    pub(super) fn forget_tag_edits(&mut self, index: u32) {
        self.state.tag_edits.forget(index);
        self.visit.tag_origins.forget(index);
    }

    /// An entity's tags that differ from its spec. Those that its own blocks set on anything but a
    /// character have no known origin, and are left out unless it is to have `all`.
    pub(super) fn edited_tags(&self, index: u32, all: bool) -> EditedTags {
        let origins = self.visit.tag_origins.of(index);
        let has_origin = |tag: &Name| origins.iter().any(|it| same_name(&it.1, tag));
        let edits = self.state.tag_edits.of(index).iter();
        let others = edits.filter(|edit| all && !has_origin(&edit.1));
        EditedTags {
            known: origins
                .iter()
                .map(|it| (it.1.clone(), is_given(self.space(), it), it.2.clone()))
                .collect(),
            others: others.map(|(_, tag, is_present)| (tag.clone(), *is_present)).collect(),
        }
    }

    /// Calls `change` on each entity, dead or alive, that has `name` as its id or as a tag.
    pub fn each_named(&mut self, name: &str, mut change: impl FnMut(&mut EntityMut)) {
        let mut candidates = std::mem::take(&mut self.pending.candidates);
        let (level, with_id) = (self.blueprint(), self.space().index_of(name));
        candidates.clear();
        candidates.extend(level.tagged(name).chain(with_id));
        candidates.extend(self.state.tag_edits.iter().map(|edit| edit.0));
        // Any body may have gained a tag that is a flag or a variant's, and the level does not know
        // the spawned ones.
        let first = if Flags::of_tag(name).is_some() || level.is_extended() {
            0
        } else {
            level.bodies_at_start
        };
        candidates.extend(self.state.bodies[first..].iter().map(|body| body.index));
        candidates.sort_unstable();
        candidates.dedup();
        for &index in &candidates {
            let found =
                self.listed(index).filter(|entity| with_id == Some(index) || entity.has_tag(name));
            if let Some(entity) = found.map(|entity| entity.handle()) {
                change(&mut EntityView::new(&mut *self, entity));
            }
        }
        self.pending.candidates = candidates;
    }
}

impl<W: Borrow<World>> EntityView<W> {
    /// Whether it has the tag now, in any spelling.
    #[inline(always)]
    pub fn has_tag(&self, tag: &str) -> bool {
        match Flags::of_tag(tag) {
            Some(flag) => self.flags().contains(flag),
            None => has_plain_tag(self.spec(), self.edits(), tag),
        }
    }

    /// Its tags now: those left of its spec's, in order, and then those added.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        let kept = self.spec().tags.iter().map(Name::as_str).filter(|tag| self.has_tag(tag));
        let new_flags =
            self.flags().tag_names().filter(|tag| !self.spec().tags.iter().any(|own| own == tag));
        let added = self.edits().iter().filter(|edit| edit.2).map(|edit| edit.1.as_str());
        kept.chain(new_flags.map(|tag| -> &str { tag })).chain(added)
    }

    fn edits(&self) -> &[TagEntry<bool>] {
        self.world.borrow().state.tag_edits.of(self.entity.index)
    }
}

impl EntityMut<'_> {
    /// Adds or removes a tag. One that drives behaviour takes effect at once.
    ///
    /// A tag that a block sets on its own entity belongs to that block: it ends at a door beyond which
    /// the character lacks the block. One that is set by anything else lasts, and saves keep it unless it
    /// is momentary, as `invulnerable` is.
    #[inline(always)]
    pub fn set_tag(&mut self, tag: &str, present: bool) {
        if self.has_tag(tag) != present {
            self.change_tag(tag, present);
        }
    }

    /// As [`set_tag`](Self::set_tag), for a rule.
    pub(crate) fn set_tag_by_rule(&mut self, tag: &str, present: bool) {
        if self.has_tag(tag) != present {
            self.set_tag_by(tag, present, is_momentary(tag).then(|| RULES.into()));
        }
    }

    fn change_tag(&mut self, tag: &str, present: bool) {
        let block = self.world.pending.running.and_then(|(index, column)| {
            let name = &self.space().archetype(index).behaviours[column as usize].name;
            match is_momentary(tag) {
                true => Some(name.clone().unwrap_or_default()),
                false => name.clone().filter(|_| index == self.entity.index),
            }
        });
        self.set_tag_by(tag, present, block);
    }

    /// Edits its tags as they were under another spec, but for those of blocks that it now lacks.
    pub(super) fn restore_edited_tags(&mut self, EditedTags { known, others }: EditedTags) {
        others.into_iter().for_each(|(tag, present)| self.toggle(&tag, present));
        known.into_iter().for_each(|(tag, present, block)| self.restore_tag(&tag, present, block));
    }

    /// Sets a tag as it was in another level or in a save, unless the entity lacks the block that did.
    pub(super) fn restore_tag(&mut self, tag: &str, present: bool, block: Option<Name>) {
        if !is_of_block(&block) || self.archetype().behaviours.iter().any(|it| it.name == block) {
            self.set_tag_by(tag, present, block);
        }
    }

    fn set_tag_by(&mut self, tag: &str, present: bool, block: Option<Name>) {
        if self.is_terrain() {
            return;
        }
        let (index, tag) = (self.entity.index, Flags::usual_spelling(tag));
        let flag = Flags::of_tag(tag);
        let usual = self.archetype().flags;
        let differs =
            flag.map_or_else(|| self.spec().has_tag(tag), |it| usual.contains(it)) != present;
        let is_kept =
            differs && (!is_of_block(&block) || (index as usize) < self.space().level.players);
        // What was taken off from outside stays off, though a block may put it on for a moment.
        let origins = &mut self.world.visit.tag_origins;
        let stays_off = is_of_block(&block)
            && flag.is_some_and(|it| (usual & MOMENTARY).contains(it))
            && origins.of(index).iter().any(|it| it.1 == tag && !is_of_block(&it.2));
        if !stays_off {
            origins.set(index, tag, is_kept.then_some(block));
        }
        // Last, since a flag can move the entity out of the world, and so end it.
        match flag {
            Some(flag) => self.set_flag(flag, present),
            None => self.toggle(tag, present),
        }
    }

    /// An edit is kept only while the tag differs from the spec, so equal worlds hash alike.
    fn toggle(&mut self, tag: &str, present: bool) {
        let (index, differs) = (self.entity.index, self.spec().has_tag(tag) != present);
        self.world.state.tag_edits.set(index, tag, differs.then_some(present));
    }
}
