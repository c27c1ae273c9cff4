//! The graph of a game's rooms. Each column is one door further from the start.

use std::collections::{BTreeSet, VecDeque};

use gamma_engine::World;
use gamma_engine::rules::Action;
use gamma_solver::Reach;
use glam::IVec2;

use super::level::Map;
use super::{Page, code};
use crate::markup::escape;

/// The size of a room's card, and the distance between the corners of two, in pixels.
const CARD: IVec2 = IVec2::new(190, 116);
const PITCH: IVec2 = IVec2::new(246, 136);
/// Space at the top and the right for the edges that go round cards.
const MARGIN: i32 = 36;

impl Page<'_> {
    /// A game of one level has none.
    pub(super) fn graph(&self, maps: &[Map]) -> String {
        if self.levels.len() < 2 {
            return String::new();
        }
        let exits: Vec<_> = self.levels.iter().map(exits).collect();
        let corners = corners(&exits, self.findings.game.first_level());
        let IVec2 { x: width, y: height } =
            corners.iter().copied().fold(IVec2::ZERO, IVec2::max) + CARD + IVec2::new(MARGIN, 4);
        let mut edges = String::new();
        for (from, to) in
            (0..exits.len()).flat_map(|from| exits[from].iter().map(move |&to| (from, to)))
        {
            let is_two_way = exits[to].contains(&from);
            if !is_two_way || from < to {
                let class = if is_two_way { "two-way" } else { "one-way" };
                edges += &format!(
                    "<path class=\"{class}\" d=\"{}\"/>",
                    edge(corners[from], corners[to])
                );
            }
        }
        let rooms = (0..maps.len()).map(|level| self.room(level, &maps[level], corners[level]));
        let needs = match self.findings.soft_locks {
            Some(_) => {
                " Under each room is what the character had on every way there that was found."
            }
            None => "",
        };
        format!(
            "<section class=\"rooms\"><h2>Rooms</h2><p>An arrow is a door with no way back.{needs}</p>\n\
             <div class=\"window\"><div style=\"width: {width}px; height: {height}px; --card-width: {}px; --card-height: {}px\">\
             <svg width=\"{width}\" height=\"{height}\">\
             <marker id=\"arrow\" viewBox=\"0 0 8 8\" refX=\"8\" refY=\"4\" markerWidth=\"5\" markerHeight=\"5\" orient=\"auto\">\
             <polygon points=\"0 0 8 4 0 8\"/></marker>{edges}</svg>\n{}</div></div></section>\n",
            CARD.x,
            CARD.y,
            String::from_iter(rooms)
        )
    }

    fn room(&self, level: usize, map: &Map, IVec2 { x, y }: IVec2) -> String {
        let mut kinds: Vec<_> =
            self.marks.iter().filter(|it| it.level == level).map(|it| it.kind.class()).collect();
        kinds.dedup();
        let dots =
            String::from_iter(kinds.iter().map(|class| format!("<i class=\"{class}\"></i>")));
        let class = if self.was_reached(level) { "room" } else { "room unreached" };
        let (name, needs) = (escape(self.levels[level].level_name()), self.needs(level));
        format!(
            "<a class=\"{class}\" href=\"#level{level}\" style=\"left: {x}px; top: {y}px\">\
             <svg viewBox=\"{}\" preserveAspectRatio=\"xMidYMid slice\"><use href=\"#picture{level}\"/></svg>\
             <b>{name}</b>{needs}<span class=\"dots\">{dots}</span></a>\n",
            map.view_box()
        )
    }

    /// What a level needs, or that it was not reached.
    pub(super) fn needs(&self, level: usize) -> String {
        let names = self.findings.soft_locks.and_then(|it| it.levels[level].needs.as_ref());
        let needs = match names {
            _ if !self.was_reached(level) => "not reached".into(),
            Some(names) if names.is_empty() && self.levels.len() > 1 => "needs nothing".into(),
            _ => String::from_iter(names.into_iter().flatten().map(|it| code(it))),
        };
        format!("<span class=\"needs\">{needs}</span>")
    }

    fn was_reached(&self, level: usize) -> bool {
        self.route.legs_in(level).next().is_some()
            || self
                .findings
                .route
                .exploration()
                .is_some_and(|it| it.levels.get(level) == Some(&Reach::Reached))
            || self.findings.soft_locks.is_some_and(|it| it.levels[level].needs.is_some())
    }
}

/// The other levels that a level's doors and its own rules lead to.
fn exits(world: &World) -> BTreeSet<usize> {
    let doors = world.entities().chain(world.terrains()).filter(|it| it.has_tag("door"));
    let rules = world.game().rules().iter().filter(|rule| rule.level == Some(world.level()));
    let by_rule = rules.flat_map(|rule| rule.all_steps()).filter_map(|step| match step.action {
        Action::Go(level, _) => Some(level),
        _ => None,
    });
    let all = doors.filter_map(|it| Some(it.destination()?.level)).chain(by_rule);
    all.filter(|&to| to != world.level() && to < world.game().level_names().len()).collect()
}

/// The top-left corner of each room's card, by a breadth-first search. Rooms that no door leads to
/// start again in the first column.
fn corners(exits: &[BTreeSet<usize>], first: usize) -> Vec<IVec2> {
    let (mut cells, mut heights) = (vec![None; exits.len()], vec![0; exits.len()]);
    for root in [first].into_iter().chain(0..exits.len()) {
        let mut queue = VecDeque::from([(root, 0)]);
        while let Some((room, column)) = queue.pop_front() {
            if cells[room].is_none() {
                cells[room] = Some((column, heights[column]));
                heights[column] += 1;
                queue.extend(exits[room].iter().map(|&to| (to, column + 1)));
            }
        }
    }
    let tallest = heights.iter().copied().max().unwrap_or(0);
    let corner = |(column, row): (usize, i32)| {
        let centring = (tallest - heights[column]) * PITCH.y / 2;
        IVec2::new(column as i32, row) * PITCH + IVec2::new(0, centring + MARGIN)
    };
    cells.into_iter().flatten().map(corner).collect()
}

/// Path data for an edge between the cards with these corners.
fn edge(from: IVec2, to: IVec2) -> String {
    let (left, right) = (IVec2::new(0, CARD.y / 2), IVec2::new(CARD.x, CARD.y / 2));
    let bend = IVec2::new(MARGIN, 0);
    let (command, start, rest) = match (to.x - from.x) / PITCH.x {
        0 => ('C', from + right, vec![from + right + bend, to + right + bend, to + right]),
        1 => ('C', from + right, vec![from + right + bend, to + left - bend, to + left]),
        -1 => ('C', from + left, vec![from + left - bend, to + right + bend, to + right]),
        // A longer one keeps to the gaps between the columns, and passes above them all.
        _ => {
            let [start, end] = [from, to].map(|it| it + IVec2::new(CARD.x, CARD.y / 5));
            let [up, down] = [start, end].map(|it| it + bend / 2);
            ('L', start, vec![up, up.with_y(MARGIN / 2), down.with_y(MARGIN / 2), down, end])
        }
    };
    let rest = Vec::from_iter(rest.iter().map(|it| format!("{} {}", it.x, it.y)));
    format!("M{} {}{command}{}", start.x, start.y, rest.join(" "))
}
