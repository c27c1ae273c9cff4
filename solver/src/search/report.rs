//! Reports how far a search has got.

use std::collections::HashSet;
use std::time::Duration;

use gamma_engine::{Aabb, Event, EventKind};

use super::Search;
use super::archive::Archive;
use super::tree::Tree;
use crate::info::Object;
use crate::{Exploration, Progress};

impl Search<'_> {
    pub(crate) fn progress(&self, elapsed: Duration) -> Progress {
        let archive = self.nearest_archive();
        Progress { elapsed, ticks: self.ticks, level: archive.level, nearest: archive.nearest.2 }
    }

    pub(crate) fn exploration(&self) -> Box<Exploration> {
        let archive = self.nearest_archive();
        let inputs = self.tree.inputs(archive.nearest.1);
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
        let info = &self.game_info.levels[archive.level];
        let is_goal = |object: &&Object| {
            let to = info.destination(object);
            self.targets.entities.contains(&object.entity)
                || self
                    .doors_after(info.view(object))
                    .any(|it| it <= self.door_counts[archive.level])
                || to.is_some_and(|to| self.door_counts[to.level] < self.door_counts[archive.level])
        };
        let goals = info.objects.iter().filter(is_goal).map(|object| object.bounds).collect();
        let reached = self.reached(archive.level);
        Box::new(Exploration { nearest, inputs, path, reached, goals })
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
