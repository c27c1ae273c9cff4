//! Playing on from one moment, and noting where that leads.

use gamma_engine::{Entity, EntityRef, Input, Vector, World};

use super::guide::Guide;
use super::situation::{History, Watchlist};
use crate::goal::Targets;

/// The longest that a dead character is waited for, in ticks.
const LONGEST_DEATH: u32 = 600;

/// A moment from which the search could go on.
pub(super) struct Sighting {
    /// How many of the attempt's inputs lead to it.
    pub(super) ticks: u32,
    pub(super) history: History,
    pub(super) position: Vector,
    pub(super) detail: u64,
    pub(super) has_footing: bool,
    /// In units: how far crates still have to be pushed.
    pub(super) haulage: u32,
}

impl Sighting {
    pub(super) fn of(world: &World, history: History, watchlist: &Watchlist, ticks: u32) -> Self {
        Self {
            ticks,
            history,
            position: world.character().bounds().position(),
            detail: watchlist.detail(world, &history),
            has_footing: has_footing(world.character()),
            haulage: watchlist.haulage(world),
        }
    }
}

/// What came of an [`Attempt`].
pub(super) struct Report {
    pub(super) inputs: Vec<Input>,
    pub(super) sightings: Vec<Sighting>,
    /// The targets that it reached, each with the number of inputs that it took.
    pub(super) met: Vec<(Entity, u32)>,
    pub(super) died: bool,
    /// The game at the last sighting, unless it ended with nothing to go on from.
    pub(super) end: Option<World>,
}

/// A few seconds of play. It is over when the character dies or a new chapter begins.
pub(super) struct Attempt<'a> {
    world: World,
    history: History,
    chapter: u64,
    pub(super) guide: &'a Guide,
    watchlists: &'a [Watchlist],
    targets: &'a Targets,
    report: Report,
    /// The cell of the latest sighting, and whether the character had a footing.
    seen_at: (usize, bool),
    is_over: bool,
}

impl<'a> Attempt<'a> {
    pub(super) fn new(
        (world, history): (World, History),
        guide: &'a Guide,
        watchlists: &'a [Watchlist],
        targets: &'a Targets,
    ) -> Self {
        let report =
            Report { inputs: vec![], sightings: vec![], met: vec![], died: false, end: None };
        let (seen_at, is_over) = (Self::whereabouts(&world, guide), false);
        let chapter = history.chapter();
        Self { world, history, chapter, guide, watchlists, targets, report, seen_at, is_over }
    }

    pub(super) fn character(&self) -> EntityRef<'_> {
        self.world.character()
    }

    pub(super) fn world(&self) -> &World {
        &self.world
    }

    pub(super) fn has_footing(&self) -> bool {
        has_footing(self.character())
    }

    pub(super) fn is_over(&self) -> bool {
        self.is_over
    }

    pub(super) fn ticks(&self) -> u32 {
        self.report.inputs.len() as u32
    }

    /// Holds `input` for at most `ticks`, stopping early after a tick that leaves `is_enough` true.
    pub(super) fn hold(&mut self, input: Input, ticks: u32, is_enough: impl Fn(&Self) -> bool) {
        for _ in 0..ticks {
            if self.is_over {
                return;
            }
            let is_eventful = self.step(input);
            self.is_over = !self.character().is_alive()
                || self.world.is_finished()
                || (is_eventful && self.history.chapter() != self.chapter);
            if !self.is_over && Self::whereabouts(&self.world, self.guide) != self.seen_at {
                self.sight();
            }
            if is_enough(self) {
                return;
            }
        }
    }

    /// Ends the attempt. With `outlives_death`, a character that has died is waited for.
    pub(super) fn finish(mut self, outlives_death: bool) -> Report {
        self.report.died = !self.character().is_alive();
        for _ in 0..if outlives_death { LONGEST_DEATH } else { 0 } {
            if !self.character().is_alive() {
                self.step(Input::NONE);
            }
        }
        if self.character().is_alive() && !self.world.is_finished() {
            self.watchlists[self.world.level()].look_again(&self.world, &mut self.history);
            if self.history.chapter() != self.chapter {
                (self.history.age, self.history.tricks) = (0, 0);
            }
            self.report.sightings.pop_if(|last| last.ticks == self.report.inputs.len() as u32);
            self.sight();
            self.report.end = Some(self.world);
        }
        self.report
    }

    fn step(&mut self, input: Input) -> bool {
        let character = self.character().handle();
        self.world.step(&[input]);
        self.report.inputs.push(input);
        let ticks = self.ticks();
        self.report.met.extend(self.targets.met(&self.world, character).map(|it| (it, ticks)));
        self.watchlists[self.world.level()].follow(&self.world, &mut self.history)
    }

    fn sight(&mut self) {
        self.seen_at = Self::whereabouts(&self.world, self.guide);
        let watchlist = &self.watchlists[self.world.level()];
        self.report.sightings.push(Sighting::of(
            &self.world,
            self.history,
            watchlist,
            self.ticks(),
        ));
    }

    fn whereabouts(world: &World, guide: &Guide) -> (usize, bool) {
        (guide.cell_at(world.character().bounds().position()), has_footing(world.character()))
    }
}

fn has_footing(character: EntityRef) -> bool {
    character.is_grounded() || character.has_tag("climbing")
}
