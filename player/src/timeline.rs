//! A world with its past: the inputs that led to it, and snapshots to go back to.

use std::collections::VecDeque;
use std::rc::Rc;

use gamma_engine::chips::ChipError;
use gamma_engine::{Game, Input, World};
use gamma_levels::Tape;

/// The ticks between snapshots. Going back replays fewer than this.
const SPACING: u64 = 30;
/// A minute's worth.
const MOST_SNAPSHOTS: usize = 120;
/// Large levels keep fewer snapshots, so as to hold about this many entities in all.
const MOST_ENTITIES: usize = 1_000_000;

/// How many lines of a long tape are worth keeping for a scenario: over half an hour of play.
const OPENING_STRETCHES: usize = 10_000;

/// A moment to go back to.
#[derive(Clone)]
struct Snapshot {
    world: World,
    /// The world as it was on coming into this level.
    entry: Rc<World>,
}

/// The tape always has one line of input for each of the world's ticks. Unless the world was
/// [amended](Self::amend) or inputs were [forgotten](Self::forget_old_inputs), it leads there from a
/// fresh one.
pub(crate) struct Timeline {
    now: Snapshot,
    tape: Tape,
    /// Oldest first. There is always one.
    snapshots: VecDeque<Snapshot>,
}

impl Timeline {
    pub(crate) fn new(game: &Game) -> Self {
        let now = Snapshot { world: World::new(game), entry: Rc::new(World::new(game)) };
        Self { snapshots: [now.clone()].into(), now, tape: Tape::default() }
    }

    /// A new game, with the press that leaves its title.
    pub(crate) fn past_title(game: &Game) -> Self {
        let mut timeline = Self::new(game);
        if is_on_title(timeline.world()) {
            timeline.step(&[Input::JUMP]);
        }
        timeline
    }

    pub(crate) fn world(&self) -> &World {
        &self.now.world
    }

    /// The world as it was on coming into this level.
    pub(crate) fn entry(&self) -> &World {
        &self.now.entry
    }

    /// As [`entry`](Self::entry), to keep beyond a step.
    pub(crate) fn shared_entry(&self) -> Rc<World> {
        self.now.entry.clone()
    }

    pub(crate) fn tape(&self) -> &Tape {
        &self.tape
    }

    pub(crate) fn step(&mut self, inputs: &[Input]) {
        // The tape comes first, so that it has the tick on which a block panics.
        self.tape.push(inputs);
        self.now.step(inputs);
        if self.world().tick().is_multiple_of(SPACING) {
            let room = MOST_ENTITIES / self.world().entities().count().max(1);
            let excess = (self.snapshots.len() + 1).saturating_sub(room.clamp(2, MOST_SNAPSHOTS));
            self.snapshots.drain(..excess);
            self.snapshots.push_back(self.now.clone());
        }
    }

    /// Hands the world and the tape to a network. The tape then lags, and there is no going back.
    pub(crate) fn lend(&mut self) -> (&mut World, &mut Tape) {
        (&mut self.now.world, &mut self.tape)
    }

    /// Keeps the tape from growing for ever: once a minute, all that lies between its opening and the
    /// oldest snapshot becomes one idle stretch.
    pub(crate) fn forget_old_inputs(&mut self) {
        if !self.world().tick().is_multiple_of(SPACING * MOST_SNAPSHOTS as u64) {
            return;
        }
        let (whole, oldest) = (std::mem::take(&mut self.tape), self.snapshots[0].world.tick());
        for (number, (ticks, inputs)) in whole.stretches().enumerate() {
            let is_kept = number < OPENING_STRETCHES || self.tape.ticks() + ticks > oldest;
            self.tape.hold(ticks, if is_kept { inputs } else { &[] });
        }
    }

    pub(crate) fn take_chip_errors(&mut self) -> Vec<ChipError> {
        self.now.world.take_chip_errors()
    }

    /// Goes back one tick, unless the snapshots reach no further.
    pub(crate) fn step_back(&mut self) {
        let tick = self.world().tick().saturating_sub(1).max(self.snapshots[0].world.tick());
        self.snapshots.retain(|snapshot| snapshot.world.tick() <= tick);
        self.tape.truncate(tick);
        self.now.clone_from(self.snapshots.back().expect("the oldest was kept"));
        while self.world().tick() < tick {
            self.now.step(self.tape.after(self.now.world.tick()));
        }
    }

    /// Goes back to the moment of coming into the level, however long ago.
    pub(crate) fn restart_level(&mut self) {
        self.now.world.restore(&self.now.entry);
        let tick = self.world().tick();
        self.tape.truncate(tick);
        self.snapshots.retain(|snapshot| snapshot.world.tick() < tick);
        self.snapshots.push_back(self.now.clone());
    }

    /// Changes the world as no input could. There is no stepping back across that.
    pub(crate) fn amend(&mut self, change: impl FnOnce(&mut World)) {
        change(&mut self.now.world);
        self.snapshots = [self.now.clone()].into();
    }

    /// Makes the level restart from here.
    pub(crate) fn mark_entry(&mut self) {
        self.now.entry = Rc::new(self.world().clone());
        self.snapshots = [self.now.clone()].into();
    }
}

pub(crate) fn is_on_title(world: &World) -> bool {
    world.screen() == "title"
}

impl Snapshot {
    fn step(&mut self, inputs: &[Input]) {
        let was_on_title = is_on_title(&self.world);
        self.world.step(inputs);
        if self.world.level_id() != self.entry.level_id()
            || was_on_title && !is_on_title(&self.world)
        {
            self.entry = Rc::new(self.world.clone());
        }
    }
}
