//! Tags in play. Those that drive behaviour are flags; any other is its spec's, or an edit to that.

use std::borrow::Borrow;

use super::{EntityMut, EntityView, World};
use crate::level::Flags;
use crate::{Name, same_name};

impl<W: Borrow<World>> EntityView<W> {
    /// Whether it has the tag now, in any spelling.
    #[inline]
    pub fn has_tag(&self, tag: &str) -> bool {
        match Flags::of_tag(tag) {
            Some(flag) => self.flags().contains(flag),
            None => self.edited(tag).unwrap_or_else(|| self.spec().has_tag(tag)),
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

    fn edits(&self) -> &[(u32, Name, bool)] {
        let edits = &self.world.borrow().stage.tag_edits;
        let own = &edits[edits.partition_point(|edit| edit.0 < self.entity.index)..];
        &own[..own.partition_point(|edit| edit.0 == self.entity.index)]
    }

    fn edited(&self, tag: &str) -> Option<bool> {
        self.edits().iter().find(|edit| same_name(&edit.1, tag)).map(|edit| edit.2)
    }
}

impl EntityMut<'_> {
    /// Adds or removes a tag. One that drives behaviour takes effect at once.
    #[inline]
    pub fn set_tag(&mut self, tag: &str, present: bool) {
        match Flags::of_tag(tag) {
            Some(flag) => self.set_flag(flag, present),
            None if self.has_tag(tag) == present || self.is_terrain() => {}
            None => self.toggle(tag, present),
        }
    }

    /// An edit is kept only while the tag differs from the spec, so equal worlds hash alike.
    fn toggle(&mut self, tag: &str, present: bool) {
        let (index, differs) = (self.entity.index, self.spec().has_tag(tag) != present);
        let edits = &mut self.world.stage.tag_edits;
        edits.retain(|edit| edit.0 != index || !same_name(&edit.1, tag));
        if differs {
            let at = edits.partition_point(|edit| (edit.0, edit.1.as_str()) < (index, tag));
            edits.insert(at, (index, tag.into(), present));
        }
    }
}
