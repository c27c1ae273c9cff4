//! Chooses what each round works on: an archive, and the heuristic that orders its buckets.

use std::cmp::Ordering;
use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use gamma_engine::rules::Rule;
use gamma_engine::{Destination, Entity, EntityRef, World};

use super::Search;
use super::archive::Archive;
use super::heuristic::{Aim, Heuristic, WALL};
use super::keys::History;
use super::subgoals::Subgoals;
use super::tally::Tally;
use super::tree::NodeId;
use crate::goal::Targets;
use crate::info::{GameInfo, LevelInfo};
use crate::rules;

/// A round compares about this many archives on average, however many there are.
const ARCHIVES_COMPARED: usize = 256;
/// The handicap, in rollouts, of a door that leads no nearer to the goal.
const HANDICAP_OF_DETOUR: u32 = 8;
/// A door is dearer each time that it has been taken with the same abilities and gates.
const HANDICAP_PER_PASSAGE: u32 = 12;
/// A heuristic for something that moves is built again once that is in another square of this side.
const SQUARE: f64 = 6.0;

/// A [`History::layout`] and, unless it is for the search's own goal, a subgoal with its square.
pub(super) type HeuristicKey = (u64, Option<(Entity, [i32; 2])>);

impl Search<'_> {
    /// The archive that has had least of its share, which is larger the deeper, the richer and the wider it is.
    /// Among very many, most rounds compare only the newest and the one that was chosen last.
    pub(super) fn next_archive(&mut self) -> usize {
        let (count, (last, rounds_left)) = (self.archives.len(), self.chosen);
        let first = if rounds_left == 0 { 0 } else { count - ARCHIVES_COMPARED };
        let candidates = || (first..count).rev().chain([last]).map(|it| (it, &self.archives[it]));
        let deepest = candidates().map(|(_, archive)| archive.depth).max().unwrap_or(0);
        let used = |it: &Archive| {
            let rank = u64::from(1 + deepest - it.depth) * u64::from(1 + it.richer);
            it.effort().saturating_mul(rank.saturating_pow(2))
        };
        let next = candidates().min_by_key(|(_, archive)| used(archive)).map_or(0, |it| it.0);
        self.chosen = (next, rounds_left.checked_sub(1).unwrap_or(count / ARCHIVES_COMPARED));
        next
    }

    /// The depth of a new archive for a state that has come from `parent`. With relevant rules, the way
    /// goes back and forth, so only a new level or a gain in worth is a step deeper.
    pub(super) fn depth_after(&self, parent: usize, level: usize, history: &History) -> u32 {
        let from = &self.archives[parent];
        if self.relevance.is_empty() || history.has_died != self.tree.history(from.first).has_died {
            return from.depth + u32::from(!history.has_died);
        }
        let gain = history.everywhere.worth - self.tree.history(from.first).everywhere.worth;
        let is_new = self.as_left(from, level).is_none();
        (from.depth + u32::from(is_new)).saturating_add_signed(gain.signum())
    }

    /// Ranks the newest archive among those that differ from it only in amounts.
    pub(super) fn join_family(&mut self, history: &History) {
        let number = self.archives.len() - 1;
        let family = self.families.entry(history.family()).or_default();
        for &other in family.iter() {
            match self
                .tree
                .history(self.archives[other].first)
                .amounts
                .worth
                .cmp(&history.amounts.worth)
            {
                Ordering::Less => self.archives[other].richer += 1,
                Ordering::Equal => {}
                Ordering::Greater => self.archives[number].richer += 1,
            }
            self.archives[number].depth = self.archives[other].depth;
        }
        family.push(number);
    }

    /// The changes in a level when the way to an archive was last in it, if it ever was.
    pub(super) fn as_left(&self, archive: &Archive, level: usize) -> Option<Tally> {
        let mut way = std::iter::successors(Some(archive), |it| {
            it.parent.map(|parent| &self.archives[parent])
        });
        way.find(|it| it.level == level).map(|it| self.tree.history(it.first).here)
    }

    /// Lists a new archive's subgoals when it is first played, and turns it to the one that is due.
    pub(super) fn steer(&mut self, archive: usize) {
        let Archive { first, ref subgoals, .. } = self.archives[archive];
        if self.relevance.is_empty() || (subgoals.current().is_some() && !subgoals.is_due()) {
            return;
        }
        let world = self.tree.world(first);
        if subgoals.current().is_none() {
            self.archives[archive].subgoals = self.subgoals(&world, first);
            self.buckets += self.archives[archive].subgoals.len();
        }
        for _ in 0..self.archives[archive].subgoals.len() {
            self.archives[archive].subgoals.choose();
            let subgoal = self.archives[archive].subgoals.current();
            let entities = subgoal.map(|it| it.entities.clone()).unwrap_or_default();
            let guide = self.heuristic(&world, first, &entities);
            let archive = &mut self.archives[archive];
            archive.set_guide(guide);
            let buckets = archive.cells().len();
            archive.subgoals.begin_turn(buckets);
            match entities.first() {
                Some(&entity) if archive.best_distance() >= WALL => archive.subgoals.visit(entity),
                _ => break,
            }
        }
    }

    /// Notes how a round of so many `rollouts` went for an archive's subgoals.
    pub(super) fn review(&mut self, archive: usize, rollouts: usize, visited: &BTreeSet<Entity>) {
        let layout = self.tree.history(self.archives[archive].first).layout;
        let has_gained = std::mem::take(&mut self.archives[archive].has_gained);
        let subgoals = &mut self.archives[archive].subgoals;
        subgoals.fail(if has_gained { 0 } else { rollouts as u32 });
        if let Some(current) = subgoals.current() {
            let known = self.records.entry((layout, current.entities.first().copied()));
            let (failures, visits) = known.or_default();
            let is_reached = current.entities.iter().any(|it| visited.contains(it));
            *failures = if is_reached { 0 } else { current.failures.max(*failures) };
            *visits += u32::from(is_reached);
        }
        visited.iter().for_each(|&entity| subgoals.visit(entity));
        subgoals.choose();
    }

    pub(super) fn no_subgoals_yet(&self) -> Subgoals {
        if self.relevance.is_empty() { Subgoals::default() } else { Subgoals::unlisted() }
    }

    fn subgoals(&self, world: &World, node: NodeId) -> Subgoals {
        let (layout, doors) = (self.tree.history(node).layout, self.door_counts[world.level()]);
        let handicap = |entity: Option<EntityRef>| {
            let known = self.records.get(&(layout, entity.map(|it| it.handle())));
            let (failures, visits) = known.copied().unwrap_or_default();
            let onward = entity.filter(|it| it.has_tag("door")).and_then(|it| it.destination());
            let of_door = |to: Destination| {
                let is_detour = self.door_counts[to.level] >= doors;
                u32::from(is_detour) * HANDICAP_OF_DETOUR + visits * HANDICAP_PER_PASSAGE
            };
            failures / 2 + onward.map_or(0, of_door)
        };
        let has_goal = self.targets.entities.iter().any(|&it| world.get(it).is_some());
        Subgoals::new(&LevelInfo::in_play(world), &self.relevance, has_goal, handicap)
    }

    /// The heuristic for the `world` at `node`: towards a `subgoal`, or if that is empty towards the goal.
    pub(super) fn heuristic(
        &mut self,
        world: &World,
        node: NodeId,
        subgoal: &[Entity],
    ) -> Arc<Heuristic> {
        let aim = subgoal.first().and_then(|&it| world.get(it)).map(|it| {
            let centre = it.bounds().center();
            (it.handle(), [centre.x, centre.y].map(|at| (at.to_f64() / SQUARE) as i32))
        });
        // Subgoals have no heuristics of their own once those would take too much of the memory.
        let has_room = self.heuristic_bytes < self.memory / 8;
        let layout = self.tree.history(node).layout;
        let aim = aim.filter(|_| has_room || self.heuristics.contains_key(&(layout, aim)));
        if !self.heuristics.contains_key(&(layout, aim)) {
            let heuristic =
                Heuristic::new(self, world, aim.map_or(Aim::Goal, |_| Aim::Entities(subgoal)));
            self.heuristic_bytes += heuristic.bytes();
            self.heuristics.insert((layout, aim), heuristic.into());
        }
        self.heuristics[&(layout, aim)].clone()
    }

    pub(super) fn rebuild_heuristics(&mut self) {
        self.door_counts = door_counts(self.game_info, &self.targets);
        (self.heuristics, self.heuristic_bytes, self.idle_rollouts) = Default::default();
        self.records.clear();
        for number in 0..self.archives.len() {
            let first = self.archives[number].first;
            let heuristic = self.heuristic(&self.tree.world(first), first, &[]);
            self.archives[number].set_heuristic(heuristic);
            self.archives[number].subgoals = self.no_subgoals_yet();
        }
    }

    /// For each rule about an entity that leads to the goal or to another level: the doors from there.
    pub(super) fn doors_after(&self, entity: EntityRef) -> impl Iterator<Item = u32> {
        let all = self.game_info.start().game().rules().iter().enumerate();
        all.filter(move |(_, rule)| rules::is_about(rule, entity)).flat_map(|(number, rule)| {
            let onward = rules::exits(rule).flatten().filter_map(|to| self.door_counts.get(to));
            let goal = self.targets.rules.contains(&number).then_some(0);
            onward.map(|doors| doors.saturating_add(1)).chain(goal)
        })
    }
}

/// For each level, the fewest doors from it to one that has a target: a breadth-first search backwards.
/// A rule's `go` counts as a door.
pub(super) fn door_counts(game_info: &GameInfo, targets: &Targets) -> Vec<u32> {
    let mut counts = vec![u32::MAX; game_info.levels.len()];
    let (mut entrances, mut queue) = (vec![Vec::new(); counts.len()], VecDeque::new());
    let all = game_info.start().game().rules().iter().enumerate();
    let exits: Vec<_> = all.filter(|(_, rule)| rules::exits(rule).next().is_some()).collect();
    for (level, info) in game_info.levels.iter().enumerate() {
        let is_here = |rule: &Rule| match rule.level {
            None if rule.who.is_some() => {
                info.objects.iter().any(|it| rules::is_about(rule, info.view(it)))
            }
            _ => rules::applies_in(rule, level),
        };
        let exits: Vec<_> = exits.iter().filter(|it| is_here(it.1)).collect();
        let doors = info.objects.iter().filter_map(|it| Some(info.destination(it)?.level));
        for to in doors.chain(exits.iter().flat_map(|it| rules::exits(it.1).flatten())) {
            entrances.get_mut(to).into_iter().for_each(|it| it.push(level));
        }
        let has_target = info.objects.iter().any(|it| targets.entities.contains(&it.entity))
            || exits.iter().any(|it| targets.rules.contains(&it.0));
        queue.extend(has_target.then_some((level, 0)));
    }
    while let Some((level, doors)) = queue.pop_front() {
        if doors < counts[level] {
            counts[level] = doors;
            queue.extend(entrances[level].iter().map(|&from| (from, doors + 1)));
        }
    }
    counts
}
