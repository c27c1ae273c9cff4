//! Finding the entities that have an id or a tag, quickly enough to do so on every tick.
//!
//! A name is folded and hashed once. Each level keeps a table from such hashes to the archetypes
//! that have the tag and the entity that has the id, so a search compares text only for the tags
//! that play has changed.

use std::fmt;

use super::{EntityRef, World};
use crate::level::{Named, name_key};
use crate::physics::Space;
use crate::storage::Flags;
use crate::{Game, Name, same_name};

/// An id or a tag, prepared for finding the entities that have it. Any name converts to one.
#[derive(Clone, Debug)]
pub struct Selector {
    name: Name,
    key: u64,
    flag: Option<Flags>,
}

impl From<&str> for Selector {
    fn from(name: &str) -> Self {
        Self { name: name.into(), key: name_key(name), flag: Flags::of_tag(name) }
    }
}

/// Two are equal if they are spellings of one name.
impl PartialEq for Selector {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl Selector {
    /// The name, as it was written.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether an entity has this as its id or as a tag.
    pub fn names(&self, entity: EntityRef) -> bool {
        let (space, index) = (entity.space(), entity.entity.index);
        let named = space.level.named(self.key);
        self.id_in(space, named) == Some(index) || self.is_tag_at(space, named, index)
    }

    /// Whether an entity has this as a tag.
    pub fn is_tag_of(&self, entity: EntityRef) -> bool {
        let space = entity.space();
        self.is_tag_at(space, space.level.named(self.key), entity.entity.index)
    }

    /// Visits each entity, dead or alive, that has this as its id or as a tag, in no set order.
    /// Terrain is left out.
    #[inline]
    pub fn each<'a>(&self, world: &'a World, mut visit: impl FnMut(EntityRef<'a>)) {
        self.search(world.space(), true, &mut |index| visit(world.view(index)));
    }

    /// As [`each`](Self::each), for the tag alone.
    #[inline]
    pub fn each_tagged<'a>(&self, world: &'a World, mut visit: impl FnMut(EntityRef<'a>)) {
        self.search(world.space(), false, &mut |index| visit(world.view(index)));
    }

    /// The indexes of the levels in which something starts with this as its id or as a tag.
    pub(crate) fn levels<'a>(&'a self, game: &'a Game) -> impl Iterator<Item = usize> + 'a {
        (0..game.levels.len()).filter(|&number| {
            let level = &game.levels[number];
            level.index_of(&self.name).is_some() || level.tagged(&self.name).next().is_some()
        })
    }

    fn search(&self, space: Space, by_id: bool, visit: &mut dyn FnMut(u32)) {
        let Space { level, state } = space;
        let named = level.named(self.key);
        let id = self.id_in(space, named).filter(|_| by_id);
        id.into_iter().for_each(&mut *visit);
        let edits = || state.tag_edits.iter().filter(|edit| self.is_spelt(&edit.1));
        let is_edited = self.flag.is_none() && edits().next().is_some();
        if self.flag.is_none() && named.archetypes.is_empty() && !is_edited {
            return;
        }
        let mut visit = |index| (Some(index) != id).then(|| visit(index));
        for &archetype in &named.static_archetypes {
            for index in level.of_archetype(archetype) {
                let is_static = !space.is_terrain(index) && space.slot(index).is_none();
                if is_static && (!is_edited || self.is_tag_at(space, named, index)) {
                    visit(index);
                }
            }
        }
        for body in &state.bodies {
            let is_tagged = match self.flag {
                Some(flag) => body.flags.contains(flag),
                None if is_edited => self.is_tag_at(space, named, body.index),
                None => named.has_archetype(body.archetype),
            };
            if is_tagged && !body.flags.contains(Flags::VACANT) {
                visit(body.index);
            }
        }
        if is_edited {
            let gained = edits().filter(|edit| edit.2 && space.slot(edit.0).is_none());
            gained.for_each(|edit| _ = visit(edit.0));
        }
    }

    #[inline]
    fn id_in(&self, space: Space, named: &Named) -> Option<u32> {
        if named.is_spawned_id { space.index_of(&self.name) } else { named.id }
    }

    #[inline]
    fn is_tag_at(&self, space: Space, named: &Named, index: u32) -> bool {
        if let Some(flag) = self.flag {
            return space.flags(index).contains(flag);
        }
        let edits = &space.state.tag_edits[space.state.tag_edits_of(index)];
        let edit = edits.iter().find(|edit| self.is_spelt(&edit.1));
        edit.map_or_else(|| named.has_archetype(space.archetype_and_row(index).0), |edit| edit.2)
    }

    /// Most names differ in their first letter, which is quick to see.
    #[inline]
    fn is_spelt(&self, name: &str) -> bool {
        let initial = |name: &str| name.bytes().next().filter(u8::is_ascii_alphabetic);
        let initials = initial(name).zip(initial(&self.name));
        initials.is_none_or(|(one, other)| one.eq_ignore_ascii_case(&other))
            && same_name(name, &self.name)
    }
}
