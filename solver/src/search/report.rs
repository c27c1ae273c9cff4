//! Reports how far a search has got.

use std::collections::HashSet;
use std::time::Duration;

use gamma_engine::{Aabb, Event, EventKind};

use super::Search;
use super::archive::Archive;
use super::tree::{NodeId, Tree};
use crate::bound::RuledOut;
use crate::info::Object;
use crate::{Cause, Exploration, Obstacle, Progress, Reach, obstacles};

impl Search<'_> {
    pub(crate) fn progress(&self, elapsed: Duration) -> Progress {
        let archive = self.nearest_archive();
        Progress { elapsed, ticks: self.ticks, level: archive.level, nearest: archive.nearest.2 }
    }

    /// How far it has got. With a proof that no target can be reached, that says where the way ends.
    pub(crate) fn exploration(&self, proof: Option<RuledOut>) -> Box<Exploration> {
        let mut levels = vec![Reach::Undecided; self.game_info.levels.len()];
        self.archives.iter().for_each(|archive| levels[archive.level] = Reach::Reached);
        proof.iter().flat_map(|it| &it.levels).for_each(|&it| levels[it] = Reach::Unreachable);
        let is_open =
            |&it: &Reach| it == Reach::Reached || (it == Reach::Undecided && proof.is_some());
        let open: Vec<_> = levels.iter().map(is_open).collect();
        let mut obstacles = proof.map(|it| it.obstacles).unwrap_or_default();
        // Whatever would mend the game lies before the ways that it would open.
        if obstacles.is_empty() {
            obstacles = obstacles::frontier(self.game_info, &self.targets, &open);
        }
        let (archive, node, goals) = self.approach_to(&obstacles).unwrap_or_else(|| {
            let archive = self.nearest_archive();
            (archive, archive.nearest.1, self.goals_in(archive.level))
        });
        let inputs = self.tree.inputs(node);
        let (mut nearest, mut path) = (self.tree.world(Tree::ROOT), Vec::new());
        for &input in &inputs {
            nearest.step(&[input]);
            let was_put_down = |event: &Event| match event.kind {
                EventKind::Respawned => event.entity == nearest.character().handle(),
                kind => kind == EventKind::Arrived,
            };
            if nearest.events().iter().any(was_put_down) {
                path.clear();
            }
            path.push(nearest.character().bounds().center());
        }
        let reached = self.reached(archive.level);
        Box::new(Exploration {
            nearest,
            inputs,
            path,
            reached,
            goals,
            levels,
            obstacles,
            lacks_goal: false,
        })
    }

    /// The state that came nearest to the first obstacle, with its archive and that obstacle's box.
    /// It is `None` if the search has been heading there all along, or if it is not a matter of getting there.
    fn approach_to(&self, obstacles: &[Obstacle]) -> Option<(&Archive, NodeId, Vec<Aabb>)> {
        let first = obstacles.first().filter(|it| it.cause == Cause::NotReached)?;
        let level = self.nearest_archive().level;
        if first.level == level && self.goals_in(level).iter().any(|it| first.bounds.contains(it)) {
            return None;
        }
        let archives = self.archives.iter().filter(|archive| archive.level == first.level);
        let states = archives.flat_map(|it| it.firsts().map(move |(cell, node)| (it, cell, node)));
        let (archive, _, node) = states.min_by_key(|(archive, cell, _)| {
            (archive.heuristic.grid.square(*cell).center() - first.bounds.center()).length()
        })?;
        Some((archive, node, vec![first.bounds]))
    }

    /// The targets in a level, and the doors that lead towards one.
    fn goals_in(&self, level: usize) -> Vec<Aabb> {
        let (info, doors) = (&self.game_info.levels[level], self.door_counts[level]);
        let is_goal = |object: &&Object| {
            self.targets.entities.contains(&object.entity)
                || self.doors_after(info.view(object)).any(|it| it <= doors)
                || info.destination(object).is_some_and(|to| self.door_counts[to.level] < doors)
        };
        info.objects.iter().filter(is_goal).map(|object| object.bounds).collect()
    }

    /// The squares of a level in which the character has been.
    pub(crate) fn reached(&self, level: usize) -> Vec<Aabb> {
        let mut known = HashSet::new();
        let squares = self.archives.iter().filter(|it| it.level == level).flat_map(|archive| {
            let grid = archive.heuristic.grid;
            let inner = archive.cells().filter(move |&it| !grid.is_outermost(it));
            inner.map(move |cell| grid.square(cell))
        });
        squares.filter(|&it| known.insert(it)).collect()
    }

    /// The archive that came nearest, in the level that is fewest doors from the goal.
    fn nearest_archive(&self) -> &Archive {
        let rank = |archive: &&Archive| (self.door_counts[archive.level], archive.nearest.0);
        self.archives.iter().min_by_key(rank).expect("a search begins with an archive")
    }
}
