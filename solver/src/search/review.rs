//! Telling how far a search has got.

use std::collections::BTreeSet;
use std::time::Duration;

use gamma_engine::{Event, EventKind};

use super::Search;
use super::chapter::Chapter;
use super::tree::Tree;
use crate::survey::Thing;
use crate::{Exploration, Progress};

impl Search<'_> {
    pub(crate) fn progress(&self, elapsed: Duration) -> Progress {
        let chapter = self.nearest_chapter();
        Progress { elapsed, ticks: self.ticks, level: chapter.level, nearest: chapter.nearest.2 }
    }

    pub(crate) fn exploration(&self) -> Box<Exploration> {
        let chapter = self.nearest_chapter();
        let inputs = self.tree.inputs(chapter.nearest.1);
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
        let in_level = self.chapters.iter().filter(|other| other.level == chapter.level);
        let cells: BTreeSet<_> = in_level.flat_map(Chapter::cells).collect();
        let grid = chapter.guide.grid;
        let inner = cells.into_iter().filter(|&it| !grid.is_outermost(it));
        let survey = &self.atlas.levels[chapter.level];
        let is_goal = |thing: &&Thing| {
            let to = survey.view(thing).destination().filter(|_| thing.traits.is_door);
            self.targets().contains(&thing.entity)
                || to.is_some_and(|to| self.journeys[to.level] < self.journeys[chapter.level])
        };
        let goals = survey.things.iter().filter(is_goal).map(|thing| thing.bounds).collect();
        let reached = inner.map(|cell| grid.square(cell)).collect();
        Box::new(Exploration { nearest, inputs, path, reached, goals })
    }

    /// The one in the level nearest the goal's that got furthest.
    fn nearest_chapter(&self) -> &Chapter {
        let rank = |chapter: &&Chapter| (self.journeys[chapter.level], chapter.nearest.0);
        self.chapters.iter().min_by_key(rank).expect("a search begins with a chapter")
    }
}
