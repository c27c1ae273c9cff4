//! The things in one archive's level that are worth going to, and which of them to head for.
//!
//! With rules, the way to the goal may lie anywhere, and no one estimate of distance leads to it. So the
//! search heads for each door, pickup, villager and boss in turn. A subgoal costs more with each rollout
//! that gets no nearer to it and with each visit, and the cheapest is chosen. None is given up for ever.

use gamma_engine::{Entity, EntityRef, World};

use super::relevance::Relevance;
use crate::info::LevelInfo;

/// The cost of a subgoal that is at hand and has never been tried, in rollouts.
const LEAST_COST: u32 = 12;
/// Coins, and wandering with no subgoal, cost so many times as much as anything else.
const WEIGHT_OF_LONG_SHOTS: u32 = 4;
/// Only so many of the cheapest things are listed, apart from doors. Each that is taken makes a new list.
const MOST_NEAR_THINGS: usize = 24;

/// Empty in a game that has no relevant rules.
#[derive(Default)]
pub(super) struct Subgoals {
    all: Vec<Subgoal>,
    current: usize,
    /// How many more rollouts may fail before it chooses again.
    patience: u32,
    /// The failures of them all.
    failures: u64,
    is_unlisted: bool,
}

pub(super) struct Subgoal {
    /// One entity, or the doors that lead to one place. With none, it is the search's own goal.
    pub(super) entities: Vec<Entity>,
    /// What it costs for being far away, or for having been hard in a like archive.
    handicap: u32,
    pub(super) failures: u32,
    visits: u32,
    weight: u32,
}

impl Subgoals {
    /// Those of a level, which `info` lists as it is now. `handicap` gives what is known against one.
    pub(super) fn new(
        info: &LevelInfo,
        relevance: &Relevance,
        has_goal: bool,
        handicap: impl Fn(Option<EntityRef>) -> u32,
    ) -> Self {
        let here = info.world.character().bounds().center();
        let (mut doors, mut things) = (Vec::<(_, Subgoal)>::new(), Vec::new());
        for object in &info.objects {
            let (entity, role) = (info.view(object), object.role);
            let is_unused = role.is_opener && !entity.has_tag("active");
            if !entity.is_alive() || entity.is_terrain() && !role.is_door {
                continue;
            }
            let subgoal = || {
                let distance = (object.bounds.center() - here).length().to_f64().min(100.0);
                Subgoal::new(vec![object.entity], handicap(Some(entity)) + distance as u32 / 4)
            };
            if let Some(to) = info.destination(object) {
                match doors.iter_mut().find(|(known, _)| *known == to) {
                    Some((_, known)) => known.entities.push(object.entity),
                    None => doors.push((to, subgoal())),
                }
            } else if is_unused || relevance.wants(entity) {
                things.push(subgoal());
            } else if relevance.pays(entity) {
                things.push(Subgoal { weight: WEIGHT_OF_LONG_SHOTS, ..subgoal() });
            }
        }
        things.dedup_by_key(|it| it.entities[0]);
        things.sort_by_key(Subgoal::cost);
        things.truncate(MOST_NEAR_THINGS);
        let weight = if has_goal { 1 } else { WEIGHT_OF_LONG_SHOTS };
        let goal = Subgoal { weight, ..Subgoal::new(Vec::new(), handicap(None)) };
        let all =
            things.into_iter().chain(doors.into_iter().map(|it| it.1)).chain([goal]).collect();
        Self { all, ..Self::default() }
    }

    /// Those of an archive that has yet to be played, which are listed when it is.
    pub(super) fn unlisted() -> Self {
        Self { is_unlisted: true, ..Self::default() }
    }

    /// The one that it is heading for.
    pub(super) fn current(&self) -> Option<&Subgoal> {
        self.all.get(self.current)
    }

    /// The entity that it is heading for, if that is still in `world`.
    pub(super) fn aim<'w>(&self, world: &'w World) -> Option<EntityRef<'w>> {
        world.get(*self.current()?.entities.first()?).filter(|it| it.is_alive())
    }

    /// What the next rollouts cost in an archive of so many buckets, if it has any subgoals. A dead end
    /// is soon exhausted, the sooner if it is small, however many subgoals it has.
    pub(super) fn cost(&self, buckets: usize) -> Option<u64> {
        let cost = self.current().map(|it| it.cost() + self.failures * 64 / (buckets as u64 + 8));
        cost.or(self.is_unlisted.then_some(LEAST_COST.into()))
    }

    /// Whether the current one has just been chosen, or has had its turn.
    pub(super) fn is_due(&self) -> bool {
        self.patience == 0 && !self.all.is_empty()
    }

    /// Begins the current one's turn. It is longer in a large archive, which is slow to put in order.
    pub(super) fn begin_turn(&mut self, buckets: usize) {
        self.patience = LEAST_COST + self.all[self.current].failures / 2 + buckets as u32 / 64;
    }

    /// Notes so many rollouts that got no nearer.
    pub(super) fn fail(&mut self, rollouts: u32) {
        if let Some(current) = self.all.get_mut(self.current) {
            current.failures += rollouts;
            self.failures += u64::from(rollouts);
            self.patience = self.patience.saturating_sub(rollouts);
        }
    }

    /// Notes that the character has got to an entity, or that walls keep it from there.
    pub(super) fn visit(&mut self, entity: Entity) {
        if let Some(at) = self.all.iter().position(|it| it.entities.contains(&entity)) {
            self.all[at].visits += 1;
            self.patience = if at == self.current { 0 } else { self.patience };
        }
    }

    /// Turns to the cheapest, if the current one has had its turn.
    pub(super) fn choose(&mut self) {
        if self.is_due() {
            self.current = (0..self.all.len()).min_by_key(|&it| self.all[it].cost()).unwrap_or(0);
        }
    }

    pub(super) fn len(&self) -> usize {
        self.all.len()
    }
}

impl Subgoal {
    fn new(entities: Vec<Entity>, handicap: u32) -> Self {
        Self { entities, handicap, failures: 0, visits: 0, weight: 1 }
    }

    fn cost(&self) -> u64 {
        let visits = u64::from(self.visits.min(1 << 12));
        u64::from(LEAST_COST + self.handicap + self.failures)
            * u64::from(self.weight)
            * (1 + 2 * visits).pow(2)
    }
}
