//! Shares the time and the memory between the search and the bound.

use std::time::{Duration, Instant};

use gamma_engine::rules::Action;
use gamma_engine::{Aabb, Game, Input, World};

use crate::bound::RuledOut;
use crate::goal::Targets;
use crate::info::GameInfo;
use crate::roam::{Interest, Roam, THOROUGH};
use crate::route;
use crate::search::Search;
use crate::soft_locks::{Analysis, Budget};
use crate::{
    Answer, Collectable, Doubt, Exploration, Goal, GoalError, Moment, Progress, Reach, SoftLocks,
    Solution, Spent, bound,
};

/// The bound is tried once the search has gained nothing for so many rollouts, or for so long, or half-way.
const PATIENCE: (usize, Duration) = (4000, Duration::from_millis(500));

/// A search that has run dry goes on until it has had one part in so many of its time or its ticks.
const SHARE_WHEN_DRY: u32 = 10;

/// Answers questions about a game, on all cores. Its answers do not depend on their number.
pub struct Solver<'a> {
    game: &'a Game,
    /// The game that `game` is a part of, if that is known.
    whole: Option<&'a Game>,
    time: Duration,
    memory: usize,
    /// With a limit on ticks, the bound is off.
    ticks: Option<u64>,
    demands: route::Demands,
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
        let (memory, demands) = (Self::DEFAULT_MEGABYTES << 20, route::Demands::default());
        Self { game, whole: None, time, memory, ticks: None, demands, observer: None }
    }

    /// Says that the game is `whole` with something left out. A goal that only `whole` has is then
    /// unreachable, and no error, unless play could make another.
    pub fn part_of(self, whole: &'a Game) -> Self {
        Self { whole: Some(whole), ..self }
    }

    /// Gives up after this long, or after a tenth of it if the search has run dry.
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

    /// Takes only moves that still work when each press and release falls anywhere in a window of so many ticks,
    /// up to [`Moment::WIDEST`].
    pub fn window(mut self, ticks: u32) -> Self {
        self.demands.window = ticks.min(Moment::WIDEST);
        self
    }

    /// Whether it spends all its time on shortening the route.
    pub fn fastest(mut self, is_fastest: bool) -> Self {
        self.demands.is_fastest = is_fastest;
        self
    }

    /// Calls `observer` often while it works.
    pub fn on_progress(self, observer: impl Fn(Progress) + Sync + 'a) -> Self {
        Self { observer: Some(Box::new(observer)), ..self }
    }

    /// Looks for a way from the start of the game to `goal`.
    pub fn solve(&self, goal: &Goal) -> Result<Answer, GoalError> {
        let began = Instant::now();
        let game_info = match self.game_info() {
            Err(GoalError::TooLarge) => {
                let doubt = Doubt { spent: Spent::Memory, unknown_rule: None, leeway: None };
                return Ok(Answer::Undecided(Exploration::none(self.game), doubt));
            }
            game_info => game_info?,
        };
        let targets = match Targets::of(goal, &game_info) {
            Err(_)
                if self.whole.is_some_and(|whole| goal.check(whole).is_ok())
                    && !may_make_things(&game_info) =>
            {
                let mut exploration = Exploration::none(self.game);
                exploration.lacks_goal = true;
                return Ok(Answer::Unreachable(exploration));
            }
            targets => targets?,
        };
        let mut search = Search::new(&game_info, targets.clone(), self.memory - game_info.bytes);
        let (proven, spent) = self.run(began, &game_info, &mut search, |search, ruled_out| {
            search.found.is_some() || ruled_out.is_some_and(|them| them.is_everything)
        });
        let spent = match (search.found.take(), spent) {
            (Some(inputs), _) => match self.finish(began, &mut search, inputs) {
                Some(solution) => return Ok(Answer::Solved(solution)),
                None => Spent::Trust,
            },
            (None, None) => {
                let ruled_out = proven.and_then(Result::ok);
                return Ok(Answer::Unreachable(search.exploration(ruled_out)));
            }
            (None, Some(spent)) => spent,
        };
        let leeway = proven.as_ref().and_then(|it| it.as_ref().ok()).map(|it| it.leeway);
        let unknown_rule = proven.map_or_else(|| bound::unmodelled(&game_info), Result::err);
        let doubt = Doubt { spent, unknown_rule, leeway };
        Ok(Answer::Undecided(search.exploration(None), doubt))
    }

    /// Tries for every collectable of the game, each on its own.
    pub fn collectables(&self) -> Result<Vec<Collectable>, GoalError> {
        let (began, game_info) = (Instant::now(), self.game_info()?);
        let targets = Targets::collectables(&game_info);
        let mut search = Search::new(&game_info, targets.clone(), self.memory - game_info.bytes);
        let (proven, _) = self.run(began, &game_info, &mut search, |search, ruled_out| {
            search.drop_targets(ruled_out.into_iter().flat_map(|it| &it.entities).copied());
            search.targets.entities.is_empty()
        });
        let ruled_out = proven.and_then(Result::ok).unwrap_or_default().entities;
        let reach = |entity| match () {
            () if ruled_out.contains(&entity) => Reach::Unreachable,
            () if search.targets.entities.contains(&entity) => Reach::Undecided,
            () => Reach::Reached,
        };
        let by_level = game_info.levels.iter().enumerate().flat_map(|(level, info)| {
            let wanted = info.objects.iter().filter(|it| targets.entities.contains(&it.entity));
            wanted.map(move |object| Collectable {
                level,
                id: info.view(object).id(),
                bounds: object.bounds,
                reach: reach(object.entity),
            })
        });
        Ok(by_level.collect())
    }

    /// Whether it is proven that nothing leads from a `world` of this game to `goal`, not even dying or
    /// Continue. Nothing is proven unless the character stands on something.
    pub fn is_lost(&self, world: &World, goal: &Goal) -> Result<bool, GoalError> {
        let game_info = self.game_info()?;
        let (targets, memory) = (Targets::of(goal, &game_info)?, self.memory - game_info.bytes);
        Ok(bound::is_lost(&game_info, world, &targets, memory / 2) == Ok(true))
    }

    /// Looks for states from which `goal` is lost for good, even by dying or by Continue.
    ///
    /// `route` is any way to the goal, such as a [`Solution`]'s. It stops after simulating about
    /// `most_ticks`, and its answer is the same on every machine unless the time runs out before that.
    pub fn soft_locks(
        &self,
        goal: &Goal,
        route: &[Input],
        most_ticks: Option<u64>,
    ) -> Result<SoftLocks, GoalError> {
        let observer = |progress| self.observer.iter().for_each(|observer| observer(progress));
        let budget = Budget::new(self.time, most_ticks.unwrap_or(u64::MAX), &observer);
        let game_info = self.game_info()?;
        let targets = Targets::of(goal, &game_info)?;
        let ticks = targets.ticks_to_meet(game_info.start(), route).ok_or(GoalError::NotARoute)?;
        let analysis = Analysis::new(&game_info, targets, budget, self.memory - game_info.bytes);
        Ok(rayon::scope(|_| analysis.run(&route[..ticks])))
    }

    /// Finds the squares of its level that the character can get to from `world`, without dying.
    ///
    /// It takes one core, so that a game can be played meanwhile. `show` is often given all the squares
    /// so far, and returns whether to go on.
    pub fn reach(
        &self,
        world: &World,
        mut show: impl FnMut(Vec<Aabb>) -> bool + Send,
    ) -> Result<(), GoalError> {
        let (began, game_info) = (Instant::now(), self.game_info()?);
        let mut roam = Roam::new(&game_info, world, self.memory - game_info.bytes, THOROUGH);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        pool.expect("a thread can be started").install(|| {
            while show(roam.reached()) && !roam.is_over() && began.elapsed() < self.time {
                roam.advance(|_| Interest::Ordinary);
            }
        });
        Ok(())
    }

    /// The presses and releases of a way to `goal` that have a window of less than so many `ticks`, in order.
    pub fn tight_moments(
        &self,
        goal: &Goal,
        inputs: &[Input],
        ticks: u32,
    ) -> Result<Vec<Moment>, GoalError> {
        let game_info = self.game_info()?;
        let search =
            Search::new(&game_info, Targets::of(goal, &game_info)?, self.memory - game_info.bytes);
        Ok(route::tight_moments(self.game, &search.recorder(), inputs, ticks))
    }

    /// If a window was demanded, takes a brief look for a way without one, and says where that is too tight.
    pub fn explain_window(&self, goal: &Goal) -> Option<String> {
        let window = Some(self.demands.window).filter(|&it| it > 1)?;
        let plain =
            Self { time: self.time / 10, demands: Default::default(), observer: None, ..*self };
        let Answer::Solved(way) = plain.solve(goal).ok()? else { return None };
        let moment = way.tightest.filter(|it| it.window < window)?.describe(self.game);
        Some(format!(
            "there is a way without a window of {window} ticks; its tightest moment: {moment}"
        ))
    }

    /// Shortens the way that a search has found, if that is wanted, and then replays, tidies and measures it.
    fn finish(
        &self,
        began: Instant,
        search: &mut Search,
        mut inputs: Vec<Input>,
    ) -> Option<Solution> {
        if self.demands.is_fastest {
            let goes_on =
                |ticks| began.elapsed() < self.time && self.ticks.is_none_or(|it| ticks < it);
            inputs = rayon::scope(|_| search.shorten(inputs, goes_on));
        }
        route::finish(self.game, &search.recorder(), &inputs, self.demands)
    }

    fn game_info(&self) -> Result<GameInfo, GoalError> {
        if self.game.players() == 0 {
            return Err(GoalError::NoCharacter);
        }
        GameInfo::new(self.game, self.memory / 4 * 3).ok_or(GoalError::TooLarge)
    }

    /// Searches until `is_done`, which is told once what the bound rules out. Returns the bound's
    /// answer if it was asked, and the budget that ended the search, if one did.
    fn run(
        &self,
        began: Instant,
        game_info: &GameInfo,
        search: &mut Search,
        is_done: impl Fn(&mut Search, Option<&RuledOut>) -> bool + Sync,
    ) -> (Option<Result<RuledOut, String>>, Option<Spent>) {
        let (memory, mut gained_at) = (self.memory - game_info.bytes, Duration::ZERO);
        let mut proven = None;
        search.window = self.demands.window;
        // On one of the pool's own threads, a round of the search need not wait for another to wake.
        let spent = rayon::scope(|_| {
            while !is_done(search, None) {
                let (elapsed, bytes, idle) =
                    (began.elapsed(), search.bytes(), search.idle_rollouts);
                let has_had = |share: u32| {
                    elapsed >= self.time / share
                        || self.ticks.is_some_and(|it| search.ticks >= it / u64::from(share))
                };
                let (is_late, is_dry) = (has_had(1), search.is_dry() && has_had(SHARE_WHEN_DRY));
                gained_at = if idle == 0 { elapsed } else { gained_at };
                let is_stuck = idle >= PATIENCE.0 || elapsed >= gained_at + PATIENCE.1;
                // The bound takes half of the memory, so it has to run while that is still free. It
                // cannot be cut short, so it also runs while half of the time is left.
                let is_due = is_stuck || has_had(2) || bytes > memory / 8;
                if is_due && proven.is_none() && self.ticks.is_none() {
                    let answer =
                        proven.insert(bound::rule_out(game_info, &search.targets, memory / 2));
                    if answer.as_ref().is_ok_and(|it| is_done(search, Some(it))) {
                        break;
                    }
                }
                if is_late || bytes > memory / 8 * 5 {
                    return Some(if is_late { Spent::Time } else { Spent::Memory });
                }
                if is_dry {
                    return Some(Spent::NewStates);
                }
                search.advance();
                self.observer.iter().for_each(|observer| observer(search.progress(elapsed)));
            }
            None
        });
        (proven, spent)
    }
}

/// Whether play could add an entity or change what one is, and so make a goal that no level starts with.
fn may_make_things(game_info: &GameInfo) -> bool {
    use Action::{Become, Grant, SetTile, Spawn, Tag};
    let mut steps = game_info.start().game().rules().iter().flat_map(|rule| rule.all_steps());
    steps.any(|it| matches!(it.action, Become(..) | Grant(..) | SetTile(..) | Spawn(..) | Tag(..)))
        || game_info.entities().any(|it| it.spec().get("drops").is_some())
        || bound::unmodelled(game_info).is_some()
}
