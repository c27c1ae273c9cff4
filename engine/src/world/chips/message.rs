use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Data, Target};
use crate::names::name_from;
use crate::{Entity, Event, Name};

/// What chips are told, by each other, by the world, and by other machines.
///
/// A kind converts to one, and so does any [`Typed`] value.
///
/// ```
/// # use gamma_engine::chips::Message;
/// let message = Message::new("damage").carrying(3).to("boss");
/// assert!(message.is("damage"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    /// Its type. That of a world's event is the [event's name](crate::EventKind::name).
    pub kind: Name,
    /// Its content. That of a world's event is the entity to which it happened, and
    /// [`Context::event`](super::Context::event) has the rest.
    pub data: Data,
    /// The names of the chips that it is for; with none, it is for all.
    pub to: SmallVec<[Name; 2]>,
    /// Filled in by whatever carries it, whatever the sender said.
    pub from: Origin,
}

impl Message {
    /// A message for everyone, with no data.
    #[inline]
    pub fn new(kind: &str) -> Self {
        Self { kind: name_from(kind), data: Data::None, to: SmallVec::new(), from: Origin::Program }
    }

    /// Gives it data.
    #[inline]
    pub fn carrying(mut self, data: impl Into<Data>) -> Self {
        self.data = data.into();
        self
    }

    /// Adds a recipient: every running chip of a name, or the one with a handle.
    #[inline]
    pub fn to<'t>(mut self, chips: impl Into<Target<'t>>) -> Self {
        self.to.push(chips.into().to_name());
        self
    }

    /// Whether it is of this kind.
    #[inline]
    pub fn is(&self, kind: &str) -> bool {
        self.kind.as_str() == kind
    }

    pub(super) fn of_event(event: Event) -> Self {
        let message = Self::new(event.kind.name()).carrying(event.entity);
        Self { from: Origin::World, ..message }
    }

    /// Whether it is of this kind, and was not sent to everyone.
    pub(crate) fn commands(&self, kind: &str) -> bool {
        !self.to.is_empty() && self.is(kind)
    }
}

impl From<&str> for Message {
    #[inline]
    fn from(kind: &str) -> Self {
        Self::new(kind)
    }
}

/// A type that is sent as a message, and that [`Context::read`](super::Context::read) gives back.
pub trait Typed: Serialize + DeserializeOwned {
    /// The kind of its messages.
    const KIND: &'static str;

    /// A message of it, for the chips of a name or the one with a handle.
    #[inline]
    fn to<'t>(self, chips: impl Into<Target<'t>>) -> Message {
        Message::from(self).to(chips)
    }
}

impl<T: Typed> From<T> for Message {
    #[inline]
    fn from(content: T) -> Self {
        Self { data: Data::pack(&content), ..Self::new(T::KIND) }
    }
}

/// Who a message is from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// The program that steps the world.
    Program,
    /// The world: it is an event.
    World,
    /// A chip of this world, by its name or, failing that, its type's.
    Chip(Name),
    /// The server.
    Server,
    /// A client, by the number that the server gave it.
    Client(u32),
    /// An entity, through one of its blocks.
    Entity(Entity),
}

impl Origin {
    /// Whether it is another machine.
    #[inline]
    pub fn is_remote(&self) -> bool {
        matches!(self, Self::Server | Self::Client(_))
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Program => f.write_str("the program"),
            Self::World => f.write_str("the world"),
            Self::Chip(name) => write!(f, "`{name}`"),
            Self::Server => f.write_str("the server"),
            Self::Client(number) => write!(f, "client {number}"),
            Self::Entity(_) => f.write_str("a block"),
        }
    }
}

/// A message in a world's [outbox](crate::World::drain_outbox).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outgoing {
    /// The one client that it is for. With none, it is for whoever is at the other end.
    pub client: Option<u32>,
    /// The message.
    pub message: Message,
}
