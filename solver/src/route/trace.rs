//! A record of what some inputs do, tick by tick.

use std::ops::Range;
use std::sync::Arc;

use gamma_engine::blocks::{Route, Switch};
use gamma_engine::{Entity, EventKind, Fixed, Input, Value, Vector, World};

use crate::goal::Targets;
use crate::info::LevelInfo;
use crate::stock;

/// The fewest ticks from one of a trace's worlds to the next.
const LEAST_SPACING: usize = 16;

/// Plays a game, and notes what matters to a route.
pub(crate) struct Recorder<'a> {
    targets: &'a Targets,
    /// By level.
    clocks: &'a [Clocks],
    /// How many worlds a trace may keep.
    pub(super) most_worlds: usize,
}

/// What makes it matter, in one level, when the character gets to a place.
pub(crate) struct Clocks {
    /// The switches that stay on only for a while.
    timers: Vec<Entity>,
    /// Whether anything happens while the character stands still.
    pub(crate) is_running: bool,
}

/// A world and its inputs, with the state before the first input and after each.
#[derive(Clone)]
pub(crate) struct Trace {
    pub(crate) inputs: Vec<Input>,
    pub(super) steps: Vec<Step>,
    /// One for every `spacing` ticks.
    worlds: Vec<Arc<World>>,
    spacing: usize,
}

/// The character at one tick.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) level: usize,
    pub(super) position: Vector,
    pub(super) velocity: Vector,
    /// What it holds.
    pub(super) held: Input,
    /// Where it is supported, if it is.
    pub(super) place: Option<Place>,
    pub(super) counts: Counts,
    /// The player has no control: the world is frozen, or the character is dead or has just arrived.
    pub(super) is_interrupted: bool,
    /// A timed switch is on.
    pub(super) is_hurried: bool,
    pub(super) is_goal: bool,
}

/// A position that goes along with moving ground.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) carrier: Option<Entity>,
    /// From the carrier's position, if there is one.
    pub(super) offset: Vector,
}

/// How often things have happened since a trace began.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Counts {
    /// The character was hurt or died.
    pub(super) harms: u32,
    pub(super) deaths: u32,
    /// Something was opened, used, or collected that is not a coin, or a door or the goal was reached.
    pub(super) gains: u32,
    /// Something else was hurt, killed or broken.
    pub(super) hits: u32,
}

impl Clocks {
    pub(crate) fn new(info: &LevelInfo, has_rules: bool) -> Self {
        let openers = info.objects.iter().filter(|it| it.role.is_opener).map(|it| info.view(it));
        let timed = openers.filter(|it| {
            let seconds = it.spec().get("open_time").and_then(Value::as_number);
            it.block::<Switch>().is_some() && seconds > Some(0.0)
        });
        Self {
            timers: timed.map(|it| it.handle()).collect(),
            is_running: has_rules || info.has_activity(),
        }
    }
}

impl<'a> Recorder<'a> {
    pub(crate) fn new(targets: &'a Targets, clocks: &'a [Clocks], most_worlds: usize) -> Self {
        Self { targets, clocks, most_worlds: most_worlds.max(1) }
    }

    /// Plays `inputs` in `world`.
    pub(crate) fn trace(&self, mut world: World, inputs: &[Input]) -> Trace {
        let mut trace = self.begin(&world, inputs.len());
        inputs.iter().for_each(|&input| self.extend(&mut trace, &mut world, input));
        trace
    }

    /// An empty trace from `world`, which is to be of about so many `ticks`.
    fn begin(&self, world: &World, ticks: usize) -> Trace {
        let mut steps = Vec::with_capacity(ticks + 1);
        steps.push(self.describe(world, Counts::default()));
        let spacing = ticks.div_ceil(self.most_worlds).max(LEAST_SPACING);
        Trace {
            inputs: Vec::with_capacity(ticks),
            steps,
            worlds: vec![world.clone().into()],
            spacing,
        }
    }

    /// Adds a tick to a trace, of which `world` is the end.
    pub(super) fn extend(&self, trace: &mut Trace, world: &mut World, input: Input) {
        trace.steps.push(self.step(world, input, trace.last().counts));
        trace.inputs.push(input);
        trace
            .worlds
            .extend(trace.inputs.len().is_multiple_of(trace.spacing).then(|| world.clone().into()));
    }

    /// Plays some ticks of a trace again, whose inputs have changed. It is cut short at the goal.
    pub(super) fn replay(&self, trace: &mut Trace, world: &mut World, ticks: Range<usize>) {
        trace.rewind(world, ticks.start);
        for tick in ticks {
            trace.steps[tick + 1] = self.step(world, trace.inputs[tick], trace.steps[tick].counts);
            if (tick + 1).is_multiple_of(trace.spacing) {
                trace.worlds[(tick + 1) / trace.spacing] = world.clone().into();
            }
            if trace.steps[tick + 1].is_goal {
                return trace.truncate(tick + 1);
            }
        }
    }

    pub(super) fn has_timers(&self, level: usize) -> bool {
        !self.clocks[level].timers.is_empty()
    }

    /// Whether it makes no difference when the character gets to a place in this level.
    pub(super) fn is_timeless(&self, level: usize) -> bool {
        !self.clocks[level].is_running
    }

    /// Plays one tick, and adds its events to `counts`.
    pub(super) fn step(&self, world: &mut World, input: Input, mut counts: Counts) -> Step {
        use EventKind::*;
        let (character, mut has_arrived) = (world.character().handle(), false);
        world.step(&[input]);
        for event in world.events() {
            let is_coin = || world.get(event.entity).is_none_or(|it| !it.has_tag("collectable"));
            match event.kind {
                Hurt | Died if event.entity == character => {
                    counts.harms += 1;
                    counts.deaths += u32::from(event.kind == Died);
                }
                Hurt | Died | Broke => counts.hits += 1,
                Collected if is_coin() => {}
                Opened | Used | Collected | Door => counts.gains += 1,
                Arrived => has_arrived = true,
                _ => {}
            }
        }
        let is_goal = self.targets.met(world, character).next().is_some();
        counts.gains += u32::from(is_goal);
        let step = self.describe(world, counts);
        Step { is_goal, is_interrupted: step.is_interrupted || has_arrived, ..step }
    }

    fn describe(&self, world: &World, counts: Counts) -> Step {
        let (character, level) = (world.character(), world.level());
        let position = character.bounds().position();
        let place = stock::is_supported(character).then(|| {
            let carrier = character.ground().filter(|it| {
                !it.is_terrain() && (it.moved() != Vector::ZERO || it.block::<Route>().is_some())
            });
            let origin = carrier.map_or(Vector::ZERO, |it| it.bounds().position());
            Place { carrier: carrier.map(|it| it.handle()), offset: position - origin }
        });
        let mut timers = self.clocks[level].timers.iter().filter_map(|&it| world.get(it));
        Step {
            level,
            position,
            velocity: character.velocity(),
            held: character.held(),
            place,
            counts,
            is_interrupted: world.is_frozen() || !character.is_alive(),
            is_hurried: timers.any(|it| it.has_tag("active")),
            is_goal: false,
        }
    }
}

impl Trace {
    pub(super) fn last(&self) -> &Step {
        &self.steps[self.inputs.len()]
    }

    /// The latest world that it has kept from no later than this tick.
    pub(super) fn world_near(&self, ticks: usize) -> &World {
        &self.worlds[ticks / self.spacing]
    }

    /// Its world after just so many ticks, if it has kept that.
    pub(super) fn world_at(&self, ticks: usize) -> Option<&World> {
        ticks.is_multiple_of(self.spacing).then(|| self.world_near(ticks))
    }

    /// Makes `world` what it was after so many ticks.
    pub(super) fn rewind(&self, world: &mut World, ticks: usize) {
        world.clone_from(self.world_near(ticks));
        self.inputs[ticks - ticks % self.spacing..ticks].iter().for_each(|&it| world.step(&[it]));
    }

    /// Keeps only its first so many ticks.
    pub(super) fn truncate(&mut self, ticks: usize) {
        self.inputs.truncate(ticks);
        self.steps.truncate(ticks + 1);
        self.worlds.truncate(ticks / self.spacing + 1);
    }
}

impl Place {
    /// How far apart two places are, if they are on the same ground.
    pub(super) fn distance(self, other: Self) -> Option<Fixed> {
        let gap = self.offset - other.offset;
        (self.carrier == other.carrier).then(|| gap.x.abs().max(gap.y.abs()))
    }

    /// Where it is in `world`.
    pub(super) fn position(self, world: &World) -> Vector {
        let carrier = self.carrier.and_then(|it| world.get(it));
        self.offset + carrier.map_or(Vector::ZERO, |it| it.bounds().position())
    }
}
