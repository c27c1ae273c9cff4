//! `[[expect]]`, `[[always]]` and `[[never]]`: what must be so, and when.

mod checker;
mod compare;
mod read;
mod roles;
mod vacuity;

use gamma_engine::rules::{self, FieldValue, Subject, WorldField};
use gamma_engine::{Entity, EventKind, Name, same_name};
use gamma_levels::{Diagnostic, Place};

pub(super) use self::checker::ClaimChecker;
use super::mismatch::Edit;
use super::playback::Playback;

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

/// Conditions, and the ticks or the events at which they must hold.
pub(super) struct Claim {
    place: Place,
    quantifier: Quantifier,
    /// The first and last ticks; `None` is the end of the run.
    ticks: [Option<u64>; 2],
    /// Where the key `tick` is, if it is given.
    stated_tick: Option<Place>,
    /// With an event, the claim holds once for each time that it happens.
    event: Option<EventPattern>,
    /// Its conditions. With an event, their `count` is how often that happens.
    body: rules::Claim<Place>,
}

impl Claim {
    /// Moves a claim that the game is finished at some tick to `end`, if that is later.
    pub(super) fn postpone_finish(&mut self, end: u64) -> Option<Edit> {
        let wants_finish =
            self.quantifier == Quantifier::Expect && self.wants(WorldField::Finished, true.into());
        let place =
            self.stated_tick.clone().filter(|_| wants_finish && self.ticks[1] < Some(end))?;
        self.ticks = [Some(end); 2];
        Some(Edit::new(&place, "`tick`", end))
    }

    /// Whether it says that the title screen is showing.
    pub(super) fn expects_title(&self) -> bool {
        self.quantifier != Quantifier::Never && self.wants(WorldField::Screen, "title".into())
    }

    /// Whether it names this field of the world, and accepts this value of it.
    fn wants(&self, field: WorldField, value: FieldValue) -> bool {
        self.body.of_world.iter().any(|it| it.field == field && it.wanted.accepts(&value))
    }

    /// Whether it is about something that only play changes. A title's own chips may emit events.
    pub(super) fn is_about_play(&self) -> bool {
        let is_about_world = self
            .body
            .of_world
            .iter()
            .any(|it| !matches!(it.field, WorldField::Screen | WorldField::Hash));
        let is_about_play = match &self.event {
            Some(event) => EventKind::STOCK.iter().any(|it| same_name(it.name(), &event.name)),
            None => self.body.subject.is_some() || is_about_world,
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
        self.event.is_some() && !self.body.of_entity.is_empty()
    }

    fn subject(&self) -> &Subject {
        self.body.subject.as_ref().unwrap_or(&Subject::Any)
    }

    /// Whether it passes when nothing meets its conditions.
    fn is_prohibition(&self) -> bool {
        let zero = FieldValue::Number(0.into());
        self.quantifier == Quantifier::Never
            || self.body.count.as_ref().is_some_and(|it| it.0.accepts(&zero))
    }
}

struct EventPattern {
    name: Name,
    other: Subject,
}

/// Whether a subject means the entity of an event, which may have gone.
fn includes(subject: &Subject, entity: Option<Entity>, play: &Playback) -> bool {
    match (subject, entity) {
        (Subject::Any, _) => true,
        (Subject::Ids(ids), Some(it)) => {
            play.name(it).is_some_and(|name| ids.iter().any(|id| same_name(&name, id)))
        }
        (Subject::Tagged(tag), Some(it)) => {
            play.world.identity(it).is_some_and(|it| it.has_tag(tag.name()))
        }
        _ => false,
    }
}
