//! `[[expect]]`, `[[always]]` and `[[never]]`: what must be so, and when.

mod checker;
mod compare;
mod condition;
mod read;
mod roles;
mod vacuity;

use std::fmt;

use gamma_engine::{Entity, EventKind, Name, same_name};
use gamma_levels::{Diagnostic, Place};

pub(super) use self::checker::ClaimChecker;
use self::condition::{Condition, Expected};
use super::mismatch::Edit;
use super::playback::Playback;
use crate::inspect::{FieldValue, ReadEntity, ReadWorld};

/// How often, within its ticks, a claim must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quantifier {
    /// At least once.
    Expect,
    Always,
    Never,
}

impl Quantifier {
    pub(super) const KEYS: [(&str, Self); 3] =
        [("expect", Self::Expect), ("always", Self::Always), ("never", Self::Never)];
}

/// Conditions that hold together on a tick, or do not.
pub(super) struct Claim {
    place: Place,
    quantifier: Quantifier,
    /// The first and last ticks; `None` is the end of the run.
    ticks: [Option<u64>; 2],
    /// Where the key `tick` is, if it is given.
    stated_tick: Option<Place>,
    /// `None` if only the world's fields are of interest.
    subject: Option<Subject>,
    /// With an event, the claim holds once for each time that it happens.
    event: Option<EventPattern>,
    /// How many entities meet the conditions, or how often the event happens.
    count: Option<(Expected, Place)>,
    of_world: Vec<Condition<ReadWorld>>,
    of_entity: Vec<Condition<ReadEntity>>,
    /// Each with whether it must be there.
    tags: Vec<(Name, bool, Place)>,
}

impl Claim {
    /// Moves a claim that the game is finished at some tick to `end`, if that is later.
    pub(super) fn postpone_finish(&mut self, end: u64) -> Option<Edit> {
        let wants_finish =
            self.quantifier == Quantifier::Expect && self.wants("finished", FieldValue::Flag(true));
        let place =
            self.stated_tick.clone().filter(|_| wants_finish && self.ticks[1] < Some(end))?;
        self.ticks = [Some(end); 2];
        Some(Edit::new(&place, "`tick`", end))
    }

    /// Whether it says that the title screen is showing.
    pub(super) fn expects_title(&self) -> bool {
        self.quantifier != Quantifier::Never
            && self.wants("screen", FieldValue::Text("title".into()))
    }

    /// Whether it names this field of the world, and accepts this value of it.
    fn wants(&self, field: &str, value: FieldValue) -> bool {
        self.of_world.iter().any(|it| it.field.name == field && it.wanted.accepts(&value))
    }

    /// Whether it is about something that only play changes. A title's own chips may emit events.
    pub(super) fn is_about_play(&self) -> bool {
        let is_about_world =
            self.of_world.iter().any(|it| matches!(it.field.name, "finished" | "level"));
        let is_about_play = match &self.event {
            Some(event) => EventKind::STOCK.iter().any(|it| same_name(it.name(), &event.name)),
            None => self.subject.is_some() || is_about_world,
        };
        is_about_play && (self.event.is_some() || self.ticks[1] != Some(0))
    }

    /// The mistake of claiming an event before tick `first`, on which play begins. `end` is the last.
    pub(super) fn event_before_play(&self, first: u64, end: u64) -> Option<Diagnostic> {
        let last =
            Some(self.ticks[1].unwrap_or(end)).filter(|&it| self.event.is_some() && it < first)?;
        let message = format!("no event can happen by tick {last}: play begins at tick {first}");
        let help =
            if end == 0 { "give the scenario `inputs` or `ticks`" } else { "name a later tick" };
        Some(Diagnostic::new(self.place.clone(), message).help(help))
    }

    /// Whether it reads fields of an event's entity, which may have gone by the end of the tick.
    pub(super) fn reads_fields_at_events(&self) -> bool {
        self.event.is_some() && !self.of_entity.is_empty()
    }

    fn subject(&self) -> &Subject {
        self.subject.as_ref().unwrap_or(&Subject::Any)
    }

    /// How many fields and tags it names.
    fn conditions(&self) -> usize {
        self.of_world.len() + self.of_entity.len() + self.tags.len()
    }

    /// Whether it passes when nothing meets its conditions.
    fn is_prohibition(&self) -> bool {
        let zero = FieldValue::Number(0.into());
        self.quantifier == Quantifier::Never
            || self.count.as_ref().is_some_and(|it| it.0.accepts(&zero))
    }
}

struct EventPattern {
    name: Name,
    other: Subject,
}

/// Which entities are meant.
enum Subject {
    /// Those with one of these ids. There are several only for a default, which means characters.
    Named(Vec<Name>),
    Tagged(Name),
    Any,
}

impl Subject {
    /// Whether this means the entity of an event, which may have gone.
    fn includes(&self, entity: Option<Entity>, play: &Playback) -> bool {
        match (self, entity) {
            (Self::Any, _) => true,
            (_, None) => false,
            (Self::Named(ids), Some(it)) => {
                play.name(it).is_some_and(|name| ids.iter().any(|id| same_name(&name, id)))
            }
            (Self::Tagged(tag), Some(it)) => {
                play.world.identity(it).is_some_and(|it| it.has_tag(tag))
            }
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Named(ids) => write!(f, "`{}`", ids.join("` or `")),
            Self::Tagged(tag) => write!(f, "anything tagged `{tag}`"),
            Self::Any => f.write_str("anything"),
        }
    }
}
