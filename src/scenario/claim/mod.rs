//! `[[expect]]`, `[[always]]` and `[[never]]`: what must be so, and when.

mod compare;
mod condition;
mod judge;
mod read;

use std::fmt;

use gamma_engine::{EntityRef, Name, same_name};
use gamma_levels::Place;

use self::condition::{Condition, Wanted};
pub(super) use self::judge::Judge;
use super::bless::Edit;
use crate::inspect::{ReadEntity, ReadWorld, Reading, name_of};

/// How often, within its ticks, a claim must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mood {
    /// At least once.
    Expect,
    Always,
    Never,
}

impl Mood {
    pub(super) const KEYS: [(&str, Self); 3] =
        [("expect", Self::Expect), ("always", Self::Always), ("never", Self::Never)];
}

/// Conditions that hold together on a tick, or do not.
pub(super) struct Claim {
    place: Place,
    mood: Mood,
    /// The first and last ticks; `None` is the end of the run.
    ticks: [Option<u64>; 2],
    /// Where the key `tick` is, if it is given.
    stated_tick: Option<Place>,
    /// `None` if only the world's fields are of interest.
    subject: Option<Subject>,
    /// With an event, the claim holds once for each time that it happens.
    event: Option<EventPattern>,
    /// How many entities meet the conditions, or how often the event happens.
    count: Option<(Wanted, Place)>,
    of_world: Vec<Condition<ReadWorld>>,
    of_entity: Vec<Condition<ReadEntity>>,
    /// Each with whether it must be there.
    tags: Vec<(Name, bool, Place)>,
}

impl Claim {
    /// Moves a claim that the game is finished at some tick to `end`, if that is later.
    pub(super) fn put_off_finish(&mut self, end: u64) -> Option<Edit> {
        let wants_finish = self.mood == Mood::Expect
            && self
                .of_world
                .iter()
                .any(|it| it.field.name == "finished" && it.wanted.accepts(&Reading::Flag(true)));
        let place =
            self.stated_tick.clone().filter(|_| wants_finish && self.ticks[1] < Some(end))?;
        self.ticks = [Some(end); 2];
        Some((place, end.to_string()))
    }
}

struct EventPattern {
    name: Name,
    other: Subject,
}

/// Which entities are meant.
enum Subject {
    Id(Name),
    Tagged(Name),
    Any,
}

impl Subject {
    fn includes(&self, entity: Option<EntityRef>) -> bool {
        match self {
            Self::Id(id) => entity.is_some_and(|entity| same_name(&name_of(entity), id)),
            Self::Tagged(tag) => entity.is_some_and(|entity| entity.has_tag(tag)),
            Self::Any => true,
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Id(id) => write!(f, "`{id}`"),
            Self::Tagged(tag) => write!(f, "anything tagged `{tag}`"),
            Self::Any => f.write_str("anything"),
        }
    }
}
