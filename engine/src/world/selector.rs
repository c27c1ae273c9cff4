//! Finding the entities that have an id or a tag, quickly enough to do so on every tick.
//!
//! A name is folded and hashed once. Each level keeps a table from such hashes to the archetypes
//! that have the tag and the entity that has the id, so a search compares text only for the tags
//! that play has changed.

use std::fmt;

use super::{EntityRef, World};
use crate::level::{Named, Trait, name_key};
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
        self.search(world.space(), true, |index| visit(world.view(index)));
    }

    /// As [`each`](Self::each), for the tag alone.
    #[inline]
    pub fn each_tagged<'a>(&self, world: &'a World, mut visit: impl FnMut(EntityRef<'a>)) {
        self.search(world.space(), false, |index| visit(world.view(index)));
    }

    /// Whether it names a character, and nothing else either here or in a level that was left.
    pub(crate) fn names_only_characters(&self, world: &World, left: usize) -> bool {
        let mut is_so = world.characters().any(|it| self.names(it));
        for space in
            world.idle.get(left as u16).map(|it| it.space()).into_iter().chain([world.space()])
        {
            self.search(space, true, |index| is_so &= (index as usize) < space.level.players);
        }
        is_so
    }

    /// What it shares with every spelling of its name, and with no other name.
    pub(crate) fn key(&self) -> u64 {
        self.key
    }

    /// The keys of all the selectors that [name](Self::names) an entity, and perhaps of a few more.
    #[inline]
    pub(crate) fn keys_of<'a>(entity: &'a EntityRef) -> impl Iterator<Item = u64> + 'a {
        let (space, index) = (entity.space(), entity.entity.index);
        let edits = space.state.tag_edits.of(index).iter().map(|edit| &*edit.1);
        let gained = entity.flags().tags() - entity.archetype().flags;
        let flags = (!gained.is_empty()).then(|| gained.tag_names()).into_iter().flatten();
        let in_play = edits.map(name_key).chain(flags.map(name_key));
        space.level.keys_of(index, entity.archetype_number()).chain(in_play)
    }

    /// The indexes of the levels in which something starts with this as its id or as a tag.
    pub(crate) fn levels<'a>(&'a self, game: &'a Game) -> impl Iterator<Item = usize> + 'a {
        (0..game.levels.len()).filter(|&number| {
            let level = &game.levels[number];
            level.index_of(&self.name).is_some() || level.tagged(&self.name).next().is_some()
        })
    }

    #[inline]
    fn search(&self, space: Space, by_id: bool, mut visit: impl FnMut(u32)) {
        let named = space.level.named(self.key);
        let id = self.id_in(space, named).filter(|_| by_id);
        id.into_iter().for_each(&mut visit);
        let mut visit = |index| _ = (Some(index) != id).then(|| visit(index));
        if self.flag.is_some() || space.state.tag_edits.iter().any(|edit| self.is_spelt(&edit.1)) {
            self.search_changing(space, named, &mut visit);
        } else if !named.archetypes.is_empty() || space.level.variants.has(Trait::Tag(self.key)) {
            statics(space, named).for_each(&mut visit);
            let bodies =
                space.state.bodies.iter().filter(|it| self.is_tag_in(space, named, it.archetype));
            bodies.filter(|it| !it.flags.contains(Flags::VACANT)).for_each(|it| visit(it.index));
        }
    }

    /// Searches for a tag that play may have given or taken.
    fn search_changing(&self, space: Space, named: &Named, visit: &mut dyn FnMut(u32)) {
        let bodies = space.state.bodies.iter().filter(|it| !it.flags.contains(Flags::VACANT));
        let gained = space.state.tag_edits.iter().filter(|edit| edit.2 && self.is_spelt(&edit.1));
        let gained = gained.map(|edit| edit.0).filter(|&index| space.slot(index).is_none());
        let all = statics(space, named).chain(bodies.map(|it| it.index)).chain(gained);
        all.filter(|&index| self.is_tag_at(space, named, index)).for_each(visit);
    }

    #[inline]
    fn id_in(&self, space: Space, named: &Named) -> Option<u32> {
        named.id.or_else(|| space.spawned_with_id(self.key))
    }

    #[inline]
    fn is_tag_at(&self, space: Space, named: &Named, index: u32) -> bool {
        if let Some(flag) = self.flag {
            return space.flags(index).contains(flag);
        }
        let edit = space.state.tag_edits.of(index).iter().find(|edit| self.is_spelt(&edit.1));
        let in_spec = || self.is_tag_in(space, named, space.archetype_and_row(index).0);
        edit.map_or_else(in_spec, |edit| edit.2)
    }

    #[inline]
    fn is_tag_in(&self, space: Space, named: &Named, archetype: u32) -> bool {
        named.has_archetype(archetype)
            || space.level.variant(archetype).is_some_and(|it| it.tag_keys.contains(&self.key))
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

/// The indexes of the entities that start with a tag and have no body, terrain apart.
#[inline]
fn statics<'a>(space: Space<'a>, named: &'a Named) -> impl Iterator<Item = u32> + 'a {
    let placed = named.static_archetypes.iter().flat_map(move |&it| space.level.of_archetype(it));
    placed.filter(move |&index| !space.is_terrain(index) && space.slot(index).is_none())
}
