//! A beam search through one leg of a route.
//!
//! Each tick it tries every input from every state, and keeps the states that have least left to do. Once
//! it is wide enough to keep them all, it is a breadth-first search. Until then it spreads them: a state
//! ranks lower for each better one that is in the same cell and moves the same way, and a quarter of the places
//! go to states on the ground, since those that lead in the air may be about to fall into a pit.

use fastrand::Rng;
use gamma_engine::{Fixed, Input, World};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::State;
use super::leg::Leg;
use crate::search::Search;
use crate::search::moves::Moves;
use crate::search::tally::digest;
use crate::stock;

/// It gives up after so many quicker ways to the door, after which the rest of the route failed.
const MOST_SPLICES: u32 = 12;
/// States are of different kinds if their vertical speeds differ by about this, in units a second.
const SPEED_OF_A_KIND: f64 = 6.0;
/// Fewer states than this are not worth waking another thread for.
const STATES_PER_THREAD: usize = 16;

pub(super) struct Beam<'a> {
    search: &'a Search<'a>,
    leg: &'a Leg<'a>,
    width: usize,
    /// Each with its stage. The first is the leg's own, so a way can always branch from the leg.
    states: Vec<(State, usize)>,
    /// The memory for the next tick's states.
    spares: Vec<(State, usize)>,
    /// For each tick and each state: the index of its parent, and its input's bits.
    links: Vec<Vec<(u32, u32)>>,
    /// States that are this near to each other count as one.
    grain: Fixed,
    /// How many cells further back a state ranks for each better one of its kind.
    crowding: f64,
    /// For each kind of state: for how many ticks it has had one.
    stays: FxHashMap<u64, f64>,
    /// How many cells further back a state ranks for each of those, which takes the beam out of a dead end.
    impatience: f64,
    splices: u32,
    /// How many ticks it has simulated.
    pub(super) ticks: u64,
}

/// A state of the next tick.
struct Child {
    parent: usize,
    input: Input,
    stage: usize,
    estimate: f64,
    /// Digests that it shares with its duplicates, and with those of its kind.
    identity: u64,
    kind: u64,
    is_supported: bool,
    is_goal: bool,
    has_arrived: bool,
}

impl<'a> Beam<'a> {
    pub(super) fn new(
        search: &'a Search,
        leg: &'a Leg,
        start: State,
        width: usize,
        mut random: Rng,
    ) -> Self {
        let size = start.world.character().bounds().size().x;
        let fineness = (4.0 * (width as f64).sqrt().sqrt()) as i32 * random.i32(1..=3);
        Self {
            search,
            leg,
            width,
            states: vec![(start, 0)],
            spares: Vec::new(),
            links: Vec::new(),
            grain: (size / fineness).max(Fixed::STEP),
            crowding: (0.5 + 2.0 * random.f64()) / (width as f64).sqrt().sqrt(),
            stays: FxHashMap::default(),
            impatience: 0.1 * (0.5 + random.f64()),
            splices: 0,
            ticks: 0,
        }
    }

    /// Whether the next tick could end the leg sooner than the route does.
    pub(super) fn has_hope(&self) -> bool {
        self.links.len() + 1 < self.leg.inputs.len()
            && self.splices < MOST_SPLICES
            && !self.leg.stages.is_empty()
    }

    /// Goes one tick on. If that ends the leg, gives the inputs from the leg's start to the goal, and how
    /// many of them are the leg's.
    pub(super) fn advance(&mut self) -> Option<(Vec<Input>, usize)> {
        let parents = (0..self.states.len()).into_par_iter().with_min_len(STATES_PER_THREAD);
        let children =
            parents.map_init(|| self.states[0].0.clone(), |state, it| self.expand(it, state));
        let mut children: Vec<_> = children.flatten_iter().collect();
        self.ticks += children.len() as u64;
        let own = self.child(0, self.leg.inputs[self.links.len()], &mut self.states[0].0.clone());
        let ends = |it: &&Child| {
            it.is_goal || (it.has_arrived && self.leg.is_complete(&self.states[it.parent].0))
        };
        if let Some(last) = children.iter().filter(ends).min_by_key(|it| !it.is_goal) {
            self.splices += 1;
            self.ticks += self.leg.rest.len() as u64;
            if let Some(inputs) = self.splice(last) {
                return Some((inputs, self.links.len() + 1));
            }
        }
        children.retain(|it| !it.has_arrived);
        let chosen: Vec<_> = [own].into_iter().chain(self.select(children)).collect();
        self.spares.resize_with(chosen.len(), || self.states[0].clone());
        let next = self.spares.par_iter_mut().zip(&chosen).with_min_len(4 * STATES_PER_THREAD);
        next.for_each(|((state, stage), child)| {
            state.restore(&self.states[child.parent].0);
            state.step(self.search, child.input);
            *stage = child.stage;
        });
        self.ticks += chosen.len() as u64;
        std::mem::swap(&mut self.states, &mut self.spares);
        self.links.push(chosen.iter().map(|it| (it.parent as u32, it.input.bits())).collect());
        None
    }

    /// The living children of a state, which are played in `scratch`.
    fn expand(&self, parent: usize, scratch: &mut State) -> Vec<Child> {
        let (state, stage) = &self.states[parent];
        let inputs = inputs_to_try(&state.world, &self.leg.stages[*stage].guide.moves);
        let living = inputs.into_iter().filter_map(|input| {
            let child = self.child(parent, input, scratch);
            scratch.world.character().is_alive().then_some(child)
        });
        living.collect()
    }

    fn child(&self, parent: usize, input: Input, state: &mut State) -> Child {
        state.restore(&self.states[parent].0);
        let is_goal = state.step(self.search, input);
        let stage = self.leg.stage_of(state, self.states[parent].1);
        let sample = self.search.keys[state.world.level()].sample(&state.world, state.history, 0);
        let (position, velocity) = (sample.position, state.world.character().velocity());
        let cell = self.leg.stages[stage].guide.cell_at(position);
        let motion = (velocity.x.sign(), (velocity.y.to_f64() / SPEED_OF_A_KIND) as i32);
        let kind = digest((state.history.layout, stage, cell, sample.detail, motion));
        let lengths = [position.x, position.y, velocity.x / 8, velocity.y / 8];
        let lengths = lengths.map(|it| it.steps().div_euclid(self.grain.steps()));
        Child {
            parent,
            input,
            stage,
            estimate: self.leg.estimate(state, &sample, stage),
            identity: digest((kind, lengths, input.without(Input::LEFT | Input::RIGHT).bits())),
            kind,
            is_supported: sample.is_supported,
            is_goal,
            has_arrived: state.has_arrived(),
        }
    }

    /// The best `width` of the children.
    fn select(&mut self, mut children: Vec<Child>) -> Vec<Child> {
        let by_estimate = |one: &Child, other: &Child| one.estimate.total_cmp(&other.estimate);
        children.sort_by(by_estimate);
        let (mut seen, mut kinds) = (FxHashSet::default(), FxHashMap::default());
        children.retain(|it| seen.insert(it.identity));
        for child in &mut children {
            let better = kinds.entry(child.kind).or_insert(0.0);
            let stay = self.stays.get(&child.kind).unwrap_or(&0.0);
            child.estimate += *better * self.crowding + stay * self.impatience;
            *better += 1.0;
        }
        children.sort_by(by_estimate);
        let supported = children.iter().filter(|it| it.is_supported).count();
        let on_ground = supported
            .min((self.width / 4).max(self.width.saturating_sub(children.len() - supported)));
        let mut places = [self.width - on_ground, on_ground];
        children.retain(|child| {
            let left = &mut places[usize::from(child.is_supported)];
            std::mem::replace(left, left.saturating_sub(1)) > 0
        });
        for kind in children.iter().map(|it| it.kind).collect::<FxHashSet<_>>() {
            *self.stays.entry(kind).or_default() += 1.0;
        }
        children
    }

    /// The inputs to `last` and then the rest of the route, if they reach the goal.
    fn splice(&self, last: &Child) -> Option<Vec<Input>> {
        let (mut inputs, mut at) = (vec![last.input], last.parent);
        for links in self.links.iter().rev() {
            inputs.push(Input(links[at].1));
            at = links[at].0 as usize;
        }
        inputs.reverse();
        let mut state = self.states[last.parent].0.clone();
        let mut onward = [&last.input].into_iter().chain(self.leg.rest);
        let ticks = onward.position(|&input| state.step(self.search, input))?;
        inputs.extend(&self.leg.rest[..ticks]);
        Some(inputs)
    }
}

/// The inputs that could make a difference now. The one that is held comes first, and so wins any tie.
fn inputs_to_try(world: &World, moves: &Moves) -> Vec<Input> {
    let me = world.character();
    let is_free = moves.has_own_code
        || world.is_frozen()
        || !world.prompts().is_empty()
        || stock::is_swimming(me)
        || stock::is_hanging(me)
        || (moves.uses_vertical && me.ladders_in(me.bounds().grown(0.5)).is_some());
    let mut others = vec![Input::NONE];
    others.extend(is_free.then_some(Input::UP));
    others.extend((is_free || (moves.uses_vertical && me.is_grounded())).then_some(Input::DOWN));
    others.extend(&moves.buttons);
    others.extend(others.clone().into_iter().map(|it| it | Input::JUMP));
    if moves.dashes && !me.held().has(Input::DASH) {
        others.extend([Input::NONE, Input::UP, Input::DOWN].map(|it| it | Input::DASH));
    }
    let with_headings =
        |other: Input| [Input::RIGHT, Input::LEFT, Input::NONE].map(|it| it | other);
    let mut inputs: Vec<_> = others.into_iter().flat_map(with_headings).collect();
    inputs.sort_by_key(|it| (it.bits() ^ me.held().bits()).count_ones());
    inputs
}
