//! What an entity is, or was: its names, which outlive it for as long as the events that tell of it.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::World;
use super::game_state::IdleLevel;
use crate::level::{Blueprint, Variant};
use crate::physics::{LevelState, Space};
use crate::storage::{Flags, TagEntry};
use crate::{Entity, Event, EventKind, Name, Spec, same_name};

/// An entity's id, tags and spec. See [`World::identity`].
#[derive(Clone, Copy)]
pub struct Identity<'a> {
    level: &'a Blueprint,
    record: Record,
    variant: Option<&'a Arc<Variant>>,
    /// Those of this entity.
    tag_edits: &'a [TagEntry<bool>],
}

#[derive(Clone, Copy)]
struct Record {
    entity: Entity,
    archetype: u32,
    prefab: u32,
    flags: Flags,
}

/// The spawned entities that have gone since the latest tick began. Like events, they are not state.
#[derive(Default)]
pub(super) struct Tombstones {
    gone: FxHashMap<Entity, Tombstone>,
    tag_edits: Vec<TagEntry<bool>>,
    /// The levels that generated ones have replaced.
    pub(super) levels: Vec<IdleLevel>,
}

/// It holds no level that has variants, which would then be copied for the next to be added.
struct Tombstone {
    record: Record,
    variant: Option<Arc<Variant>>,
    /// Its level as that was built, unless that is one of the game's own.
    level: Option<Arc<Blueprint>>,
    tag_edits: Range<usize>,
}

impl Tombstones {
    pub(super) fn add(&mut self, level: &Arc<Blueprint>, state: &LevelState, index: u32) {
        self.insert(Identity::of(Space { level, state }, index), level);
    }

    fn insert(
        &mut self,
        Identity { record, variant, tag_edits, .. }: Identity,
        level: &Arc<Blueprint>,
    ) {
        let first = self.tag_edits.len();
        self.tag_edits.extend_from_slice(tag_edits);
        let level = level.seed.is_some().then(|| level.base().clone());
        let (variant, tag_edits) = (variant.cloned(), first..self.tag_edits.len());
        self.gone.insert(record.entity, Tombstone { record, variant, level, tag_edits });
    }

    pub(super) fn clear(&mut self) {
        self.gone.clear();
        self.tag_edits.clear();
        self.levels.clear();
    }
}

impl World {
    /// What an entity is. Unlike [`get`](Self::get), this answers for both entities of every one of
    /// the latest tick's [`events`](Self::events): a spawned one that has gone, and one in the level
    /// that was just left.
    pub fn identity(&self, entity: Entity) -> Option<Identity<'_>> {
        self.identity_and_level(entity).map(|(identity, _)| identity)
    }

    fn identity_and_level(&self, entity: Entity) -> Option<(Identity<'_>, &Arc<Blueprint>)> {
        let Tombstones { gone, tag_edits, levels } = &self.tombstones;
        let holding = |level, state| {
            let space = Space { level: Arc::as_ref(level), state };
            space.holds(entity).then(|| (Identity::of(space, entity.index), level))
        };
        let found = holding(&self.blueprint, &self.state).or_else(|| {
            let mut left = self.idle.get(entity.level_number()).into_iter().chain(levels);
            left.find_map(|it| holding(&it.blueprint, &it.state))
        });
        found.or_else(|| {
            let Tombstone { record, variant, level, tag_edits: edits } = gone.get(&entity)?;
            let level =
                level.as_ref().or(self.game.levels.get(usize::from(entity.level_number())))?;
            let (variant, tag_edits) = (variant.as_ref(), &tag_edits[edits.clone()]);
            Some((Identity { level, record: *record, variant, tag_edits }, level))
        })
    }

    /// Adds to its [`events`](Self::events) those of `other` that are wanted, with the identities of
    /// their entities. `other` is the same game at this tick or an earlier one. No state changes:
    /// rollback uses this to show each event once, however often its tick is played.
    pub fn adopt_events(&mut self, other: &Self, mut is_wanted: impl FnMut(&Event) -> bool) {
        for event in other.events().iter().filter(|event| is_wanted(event)) {
            self.scratch.events.push(*event);
            for entity in [event.entity].into_iter().chain(event.other) {
                if self.identity(entity).is_none()
                    && let Some((identity, level)) = other.identity_and_level(entity)
                {
                    self.tombstones.insert(identity, level);
                }
            }
        }
        if other.tick == self.tick {
            self.scratch.contacts.clone_from(&other.scratch.contacts);
        }
    }
}

impl<'a> Identity<'a> {
    pub(super) fn of(space: Space<'a>, index: u32) -> Self {
        let record = Record {
            entity: space.entity(index),
            archetype: space.archetype_and_row(index).0,
            prefab: space.prefab(index),
            flags: space.flags(index),
        };
        let tag_edits = space.state.tag_edits.of(index);
        Self {
            level: space.level,
            record,
            variant: space.level.variant(record.archetype),
            tag_edits,
        }
    }

    /// The `id` that it was given, or else `#` and its number in the level.
    pub fn id(&self) -> Name {
        let index = self.record.entity.index;
        let given = self.level.ids.get(&index).or_else(|| self.variant?.id.as_ref()).cloned();
        given.unwrap_or_else(|| smol_str::format_smolstr!("#{index}"))
    }

    /// The spec that it was made from, less its box and its id.
    pub fn spec(&self) -> &'a Spec {
        &self
            .variant
            .map_or_else(|| self.level.archetype(self.record.archetype), |it| &it.archetype)
            .spec
    }

    /// The name that it was [spawned](World::spawn) by, if it was spawned.
    pub fn prefab(&self) -> Option<&'a str> {
        self.level.prefabs.get(self.record.prefab as usize).map(|prefab| prefab.name.as_str())
    }

    /// The name of the type that it was [turned into](crate::EntityMut::turn_into), or else spawned by.
    pub fn type_name(&self) -> Option<&'a str> {
        self.variant.and_then(|it| it.key.form.turned_into.as_deref()).or(self.prefab())
    }

    /// Whether it has the tag, in any spelling, or had it when it went.
    pub fn has_tag(&self, tag: &str) -> bool {
        match Flags::of_tag(tag) {
            Some(flag) => self.record.flags.contains(flag),
            None => has_plain_tag(self.spec(), self.tag_edits, tag),
        }
    }

    /// Whether `name` is its id or one of its tags.
    pub fn is(&self, name: &str) -> bool {
        self.has_tag(name)
            || self.level.index_of(name) == Some(self.record.entity.index)
            || self.variant.is_some_and(|variant| variant.has_id(name))
    }
}

/// Whether an entity with this spec and these edits has a tag that is not one of the flags.
pub(super) fn has_plain_tag(spec: &Spec, edits: &[TagEntry<bool>], tag: &str) -> bool {
    let edit = edits.iter().find(|edit| same_name(&edit.1, tag));
    edit.map_or_else(|| spec.has_tag(tag), |edit| edit.2)
}

/// Two are equal if they are of one entity with the same tags, in one world or in snapshots of it.
impl PartialEq for Identity<'_> {
    fn eq(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.record.entity, it.record.archetype, it.record.flags.tags());
        let built = |it: &Self| std::ptr::from_ref(it.level.base.as_deref().unwrap_or(it.level));
        built(self) == built(other)
            && self.variant.map(|it| &it.key) == other.variant.map(|it| &it.key)
            && key(self) == key(other)
            && self.tag_edits == other.tag_edits
    }
}

impl std::fmt::Debug for Identity<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.id())
    }
}

impl Event {
    /// The players, counting from 0, whose characters it happened to or with. An arrival and the
    /// game's end are everybody's, and name none.
    pub fn players(&self, world: &World) -> impl Iterator<Item = usize> {
        let is_personal = !matches!(self.kind, EventKind::Arrived | EventKind::Finished);
        let is_in_it = move |it| is_personal && (it == self.entity || Some(it) == self.other);
        world.characters().enumerate().filter(move |it| is_in_it(it.1.handle())).map(|it| it.0)
    }

    /// Whether this is the event that a file means by `on` and `who`, an id or a tag. Effects and
    /// sounds are both chosen by this rule.
    ///
    /// | Events | `who` names | With no `who` |
    /// |---|---|---|
    /// | `jumped`, `dashed`, `hurt`, `died`, `crushed`, `embedded`, `respawned` | the one that it happens to | a character |
    /// | `landed`, `touched`, `entered`, `exited`, `door` | the same, or what a character met | a character |
    /// | Any other | either entity | anything |
    pub fn matches(&self, world: &World, on: &str, who: Option<&str>) -> bool {
        use EventKind::*;
        if !same_name(self.kind.name(), on) {
            return false;
        }
        let is = |entity, name| world.identity(entity).is_some_and(|it| it.is(name));
        let is_other = |name| self.other.is_some_and(|other| is(other, name));
        match self.kind {
            Jumped | Dashed | Hurt | Died | Crushed | Embedded | Respawned => {
                is(self.entity, who.unwrap_or("character"))
            }
            Landed | Touched | Entered | Exited | Door => {
                who.is_some_and(|who| is(self.entity, who))
                    || is(self.entity, "character") && who.is_none_or(is_other)
            }
            _ => who.is_none_or(|who| is(self.entity, who) || is_other(who)),
        }
    }
}
