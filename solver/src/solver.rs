//! Sharing the time between the search and the bound.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use gamma_engine::{Entity, EventKind, Game, Input, World};

use crate::goal::Targets;
use crate::search::Search;
use crate::survey::Atlas;
use crate::{
    Answer, Collectable, Doubt, Exploration, Goal, GoalError, Progress, Reach, Solution, Spent,
    bound,
};

/// The bound is tried once the search has gained nothing for so many attempts, or for so long.
const PATIENCE: (u32, Duration) = (4000, Duration::from_secs(1));

/// Answers questions about a game, on all cores. Its answers do not depend on their number.
pub struct Solver<'a> {
    game: &'a Game,
    time: Duration,
    memory: usize,
    /// With a limit on ticks, the bound is off.
    ticks: Option<u64>,
    observer: Option<Box<dyn Fn(Progress) + Sync + 'a>>,
}

impl<'a> Solver<'a> {
    /// How long it looks, unless told otherwise.
    pub const DEFAULT_SECONDS: u64 = 30;
    /// About how much memory it may use, unless told otherwise.
    pub const DEFAULT_MEGABYTES: usize = 1024;

    /// A solver with the default budgets.
    pub fn new(game: &'a Game) -> Self {
        let time = Duration::from_secs(Self::DEFAULT_SECONDS);
        Self { game, time, memory: Self::DEFAULT_MEGABYTES << 20, ticks: None, observer: None }
    }

    /// Gives up after this long.
    pub fn time(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// Keeps within about this much memory, beyond the game's own, and gives up if that is too little.
    pub fn megabytes(self, megabytes: usize) -> Self {
        Self { memory: megabytes.saturating_mul(1 << 20), ..self }
    }

    /// Proves nothing, and gives up after simulating about so many ticks, which is the same on every
    /// machine.
    pub fn search_only(self, ticks: u64) -> Self {
        Self { ticks: Some(ticks), ..self }
    }

    /// Calls `observer` often while it works.
    pub fn on_progress(self, observer: impl Fn(Progress) + Sync + 'a) -> Self {
        Self { observer: Some(Box::new(observer)), ..self }
    }

    /// Looks for a way from the start of the game to `goal`.
    pub fn solve(&self, goal: &Goal) -> Result<Answer, GoalError> {
        let began = Instant::now();
        let atlas = match self.atlas() {
            Err(GoalError::TooLarge) => {
                let doubt = Doubt { spent: Spent::Memory, unknown_rule: None };
                return Ok(Answer::Undecided(Exploration::none(self.game), doubt));
            }
            atlas => atlas?,
        };
        let targets = Targets::of(goal, &atlas)?;
        let mut search = Search::new(self.game, &atlas, targets.clone(), self.memory - atlas.bytes);
        let outcome = self.run(began, &atlas, &mut search, |search, beyond_reach| {
            let is_hopeless = beyond_reach.is_some_and(|them| *them == targets.entities);
            search.found().is_some() || is_hopeless
        });
        let spent = match (search.found(), outcome) {
            (Some(inputs), _) => match self.replay(inputs, &targets) {
                Some(solution) => return Ok(Answer::Solved(solution)),
                None => Spent::Trust,
            },
            (None, Ok(_)) => return Ok(Answer::Unreachable(search.exploration())),
            (None, Err((spent, _))) => spent,
        };
        let doubt = Doubt { spent, unknown_rule: bound::unmodelled(&atlas) };
        Ok(Answer::Undecided(search.exploration(), doubt))
    }

    /// Tries for every collectable of the game, each on its own.
    pub fn collectables(&self) -> Result<Vec<Collectable>, GoalError> {
        let (began, atlas) = (Instant::now(), self.atlas()?);
        let targets = Targets::collectables(&atlas);
        let mut search = Search::new(self.game, &atlas, targets.clone(), self.memory - atlas.bytes);
        let outcome = self.run(began, &atlas, &mut search, |search, beyond_reach| {
            search.strike_off(beyond_reach.into_iter().flatten().copied());
            search.targets().is_empty()
        });
        let (Ok(beyond_reach) | Err((_, beyond_reach))) = outcome;
        let reach = |entity| match () {
            () if beyond_reach.contains(&entity) => Reach::Unreachable,
            () if search.targets().contains(&entity) => Reach::Undecided,
            () => Reach::Reached,
        };
        let by_level = atlas.levels.iter().enumerate().flat_map(|(level, survey)| {
            let wanted = survey.things.iter().filter(|it| targets.entities.contains(&it.entity));
            wanted.map(move |thing| Collectable {
                level,
                id: survey.view(thing).id(),
                bounds: thing.bounds,
                reach: reach(thing.entity),
            })
        });
        Ok(by_level.collect())
    }

    fn atlas(&self) -> Result<Atlas, GoalError> {
        if self.game.players() == 0 {
            return Err(GoalError::NoCharacter);
        }
        Atlas::new(self.game, self.memory / 4 * 3).ok_or(GoalError::TooLarge)
    }

    /// Searches until `is_done`, which is once told what the bound rules out. That is also returned.
    fn run(
        &self,
        began: Instant,
        atlas: &Atlas,
        search: &mut Search,
        is_done: impl Fn(&mut Search, Option<&BTreeSet<Entity>>) -> bool + Sync,
    ) -> Result<BTreeSet<Entity>, (Spent, BTreeSet<Entity>)> {
        // On one of the pool's own threads, a round of the search need not wait for another to wake.
        rayon::scope(|_| {
            let mut beyond_reach = self.ticks.map(|_| BTreeSet::new());
            let (memory, mut gained_at) = (self.memory - atlas.bytes, Duration::ZERO);
            while !is_done(search, None) {
                let (elapsed, bytes) = (began.elapsed(), search.bytes());
                let is_late =
                    elapsed >= self.time || self.ticks.is_some_and(|it| search.ticks >= it);
                let spent = is_late.then_some(Spent::Time);
                let spent = spent.or((bytes > memory / 8 * 5).then_some(Spent::Memory));
                if search.idle_attempts() == 0 {
                    gained_at = elapsed;
                }
                let is_stuck =
                    search.idle_attempts() >= PATIENCE.0 || elapsed >= gained_at + PATIENCE.1;
                // The bound takes half of the memory, so it has to run while that is still free.
                if beyond_reach.is_none() && (is_stuck || spent.is_some() || bytes > memory / 8) {
                    let ruled_out = bound::rule_out(atlas, search.targets(), memory / 2);
                    let ruled_out = beyond_reach.insert(ruled_out);
                    if !ruled_out.is_empty() && is_done(search, Some(ruled_out)) {
                        break;
                    }
                }
                if let Some(spent) = spent {
                    return Err((spent, beyond_reach.unwrap_or_default()));
                }
                search.advance();
                self.observer.iter().for_each(|observer| observer(search.progress(elapsed)));
            }
            Ok(beyond_reach.unwrap_or_default())
        })
    }

    /// Plays `inputs` in a new world, and accepts them if their last tick reaches a target.
    fn replay(&self, inputs: &[Input], targets: &Targets) -> Option<Solution> {
        let (mut world, mut deaths, mut arrived) = (World::new(self.game), 0, false);
        for &input in inputs {
            let character = world.character().handle();
            world.step(&[input]);
            let mut events = world.events().iter();
            deaths +=
                u32::from(events.any(|it| it.kind == EventKind::Died && it.entity == character));
            arrived = targets.met(&world, character).next().is_some();
        }
        arrived.then(|| Solution { inputs: inputs.to_vec(), deaths })
    }
}
