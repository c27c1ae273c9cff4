//! Claims: conditions on one tick of a world. Scenarios assert them, and rules wait for them.
//!
//! Testing a claim allocates nothing, unless it is about the world's hash.

mod expected;
mod field;
mod observed;
mod part;

use std::fmt;

pub use self::expected::Expected;
pub use self::field::{EntityField, FieldType, FieldValue, WorldField};
pub use self::observed::{EntityState, Observed};
pub use self::part::ValuePart;
use crate::{Entity, EntityRef, Fixed, Name, Selector, World};

/// Conditions that hold together on a tick, or do not.
///
/// Each part carries a `P`, which is where it was written if it has just been read from a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim<P = ()> {
    /// The entities that it is about; `None` if only the world's fields are of interest.
    pub subject: Option<Subject>,
    /// How many of them must meet the other conditions.
    pub count: Option<(Expected, P)>,
    /// What the world must be like.
    pub of_world: Vec<Condition<WorldField, P>>,
    /// What an entity must be like.
    pub of_entity: Vec<Condition<EntityField, P>>,
    /// Tags, each with whether an entity must have it or lack it.
    pub tags: Vec<(Selector, bool, P)>,
}

/// A field, and what is wanted of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition<F, P = ()> {
    /// Which field.
    pub field: F,
    /// The values that meet the condition.
    pub wanted: Expected,
    /// See [`Claim`].
    pub place: P,
}

/// Which entities of the level being played are meant. The dead are among them.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// Those with one of these ids, or numbers such as `#7`.
    Ids(Vec<Name>),
    /// Those with this tag.
    Tagged(Selector),
    /// Those with this id or tag.
    Named(Selector),
    /// All of them, terrain apart.
    Any,
    /// The [scope](Scope)'s `who`.
    Who,
    /// The scope's `other`.
    Other,
    /// The scope's `character`, or else every player's.
    Character,
}

/// What a claim is tested against: a world and, for a rule, the entities that it has fired for.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    /// The world.
    pub world: &'a World,
    /// The entity that a rule runs for.
    pub who: Option<Entity>,
    /// The second entity of a rule's event.
    pub other: Option<Entity>,
    /// The character that took part in a rule's event.
    pub character: Option<Entity>,
}

/// How many of its entities must meet a claim that has no `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    /// All of them, as when the claim is required.
    All,
    /// At least one, as when the claim is forbidden.
    Any,
}

impl<'a> From<&'a World> for Scope<'a> {
    fn from(world: &'a World) -> Self {
        Self { world, who: None, other: None, character: None }
    }
}

impl<P> Default for Claim<P> {
    fn default() -> Self {
        let (of_world, of_entity, tags) = Default::default();
        Self { subject: None, count: None, of_world, of_entity, tags }
    }
}

impl<P> Claim<P> {
    /// Whether it holds. It does not if what it is about is not there, unless it counts.
    #[inline]
    pub fn holds(&self, scope: Scope, needs: Needs) -> bool {
        self.holds_for_world(scope.world)
            && self.holds_for_entities(scope, needs, |entity| entity) == Some(true)
    }

    #[inline(always)]
    pub(super) fn holds_for_world(&self, world: &World) -> bool {
        self.of_world.iter().all(|it| match &it.field {
            WorldField::Value(name, place) => it.wanted.accepts_data(world.value_at(*place, name)),
            field => it.wanted.accepts(&field.read(world)),
        })
    }

    /// Whether the part of it that is about entities holds, with each seen through `see`. `None` if
    /// there is no such entity, and it does not count them.
    #[inline]
    pub fn holds_for_entities<'a, T: Observed>(
        &self,
        scope: Scope<'a>,
        needs: Needs,
        see: impl Fn(EntityRef<'a>) -> T,
    ) -> Option<bool> {
        let Some(subject) = &self.subject else { return Some(true) };
        let (mut members, mut fitting) = (0, 0);
        subject.each(scope, |entity| {
            members += 1;
            fitting += i32::from(self.fits(&see(entity)));
        });
        match (&self.count, needs) {
            (Some((wanted, _)), _) => Some(wanted.accepts(&Fixed::from(fitting).into())),
            _ if members == 0 => None,
            (None, Needs::All) => Some(fitting == members),
            (None, Needs::Any) => Some(fitting > 0),
        }
    }

    /// Whether one entity has the fields and the tags that it asks for.
    #[inline]
    pub fn fits(&self, state: &impl Observed) -> bool {
        self.tags.iter().all(|(tag, present, _)| tag.is_tag_of(state.entity()) == *present)
            && self.has_fields(state)
    }

    /// As [`fits`](Self::fits), for the fields alone.
    #[inline]
    pub fn has_fields(&self, state: &impl Observed) -> bool {
        self.of_entity.iter().all(|it| it.wanted.accepts(&it.field.read(state)))
    }

    /// How many fields and tags it names.
    pub fn conditions(&self) -> usize {
        self.of_world.len() + self.of_entity.len() + self.tags.len()
    }

    /// The names of the game's values that it reads.
    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.of_world.iter().filter_map(|it| match &it.field {
            WorldField::Value(name, _) => Some(name.as_str()),
            WorldField::Part(part) => Some(part.value()),
            _ => None,
        })
    }

    /// The same claim, without the places.
    pub fn without_places(self) -> Claim {
        fn bare<F, P>(all: Vec<Condition<F, P>>) -> Vec<Condition<F>> {
            let bare = |Condition { field, wanted, .. }| Condition { field, wanted, place: () };
            all.into_iter().map(bare).collect()
        }
        Claim {
            subject: self.subject,
            count: self.count.map(|(wanted, _)| (wanted, ())),
            of_world: bare(self.of_world),
            of_entity: bare(self.of_entity),
            tags: self.tags.into_iter().map(|(tag, present, _)| (tag, present, ())).collect(),
        }
    }
}

impl Subject {
    /// Visits each entity that it means, in no set order.
    #[inline]
    pub fn each<'a>(&self, scope: Scope<'a>, visit: impl FnMut(EntityRef<'a>)) {
        let Scope { world, who, other, character } = scope;
        let one = |entity: Option<Entity>| entity.and_then(|it| world.get(it)).into_iter();
        match self {
            Self::Ids(ids) => ids.iter().filter_map(|id| world.find(id)).for_each(visit),
            Self::Tagged(tag) => tag.each_tagged(world, visit),
            Self::Named(name) => name.each(world, visit),
            Self::Any => world.entities().for_each(visit),
            Self::Who => one(who).for_each(visit),
            Self::Other => one(other).for_each(visit),
            Self::Character if character.is_some() => one(character).for_each(visit),
            Self::Character => world.characters().for_each(visit),
        }
    }
}

/// As a message names it.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ids(ids) => write!(f, "`{}`", ids.join("` or `")),
            Self::Tagged(tag) => write!(f, "anything tagged `{tag}`"),
            Self::Named(name) => write!(f, "`{name}`"),
            Self::Any => f.write_str("anything"),
            Self::Who => f.write_str("the rule's `who`"),
            Self::Other => f.write_str("the event's `other`"),
            Self::Character => f.write_str("the character"),
        }
    }
}
