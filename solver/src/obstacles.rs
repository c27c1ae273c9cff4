//! Says where a game broke: which rooms were reached, and what is in the way.
//!
//! Several ways may lead out of the rooms that were reached, and any might be the one that the designer
//! meant. The likeliest is in the room that is most doors from the start, since every room before that has
//! another way on which works.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::fmt;

use gamma_engine::{Aabb, Vector};

use crate::goal::Targets;
use crate::info::{GameInfo, LevelInfo, Object};
use crate::{Exploration, Reach, rules};

/// No more obstacles than these are put into words.
const MOST_OBSTACLES: usize = 5;
/// The name of an obstacle that is the goal itself.
const GOAL: &str = "the goal";

/// Something that the character needs in order to get on, and does not get.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    /// The index of its level.
    pub level: usize,
    /// Where it starts.
    pub bounds: Aabb,
    /// What it is, such as "the key" or "the way to `cave`".
    pub name: String,
    /// What is wrong with it.
    pub cause: Cause,
}

/// What is wrong with an [`Obstacle`]. It is shown as the rest of a sentence about that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The character does not get to it.
    NotReached,
    /// It is a key or a switch from which no way leads to its gate.
    NoWayOn,
    /// It is a switch whose gate closes before the character can get there.
    TooBrief,
    /// It is a pressure plate, too far from its gate, that nothing can be left on.
    NotHeld,
    /// It is a gate that nothing opens.
    NotOpened,
    /// It is a breakable block that nothing breaks.
    NotBroken,
    /// It costs more than the character can have.
    Price,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::NotReached => "was not reached",
            Self::NoWayOn => "has no way from it to its gate",
            Self::TooBrief => "does not keep its gate open for long enough",
            Self::NotHeld => "is a pressure plate that nothing can hold down",
            Self::NotOpened => "is opened by nothing that the character can do",
            Self::NotBroken => "is broken by nothing that the character can do",
            Self::Price => "costs more than the character can have",
        })
    }
}

impl Exploration {
    /// Lines that say which rooms were reached, and what is in the way. `point` writes a place. There
    /// are none if the goal is in the first room, and nothing more can be said than that it was not reached.
    pub fn findings(&self, point: impl Fn(Vector) -> String) -> Vec<String> {
        if self.lacks_goal {
            return vec!["what was left out is the goal, or the only door to it".into()];
        }
        let game = self.nearest.game();
        let names: Vec<_> =
            game.level_names().map(|it| format!("`{}`", it.escape_debug())).collect();
        let rooms = |is_reached: bool| {
            let all = names.iter().zip(&self.levels);
            let rooms = all.filter(|it| (*it.1 == Reach::Reached) == is_reached);
            rooms.map(|it| it.0.as_str()).collect::<Vec<_>>()
        };
        let (reached, missed, mut lines) = (rooms(true), rooms(false), Vec::new());
        if reached.len() > 1 || self.obstacles.iter().any(|it| it.name != GOAL) {
            for (heading, rooms) in [("rooms reached", reached), ("rooms not reached", missed)] {
                if names.len() > 1 && !rooms.is_empty() {
                    lines.push(format!("{heading}: {}", rooms.join(", ")));
                }
            }
            for (number, it) in self.obstacles.iter().take(MOST_OBSTACLES).enumerate() {
                let (Obstacle { name, cause, .. }, at) = (it, point(it.bounds.position()));
                let heading = if number == 0 { "obstacle" } else { "or else" };
                lines.push(format!("{heading}: {name} at {at} in {} {cause}", names[it.level]));
            }
        }
        lines
    }
}

/// The targets in the levels that are `reached`, and the doors from those towards a target in any other
/// level. The likeliest to be at fault comes first.
pub(crate) fn frontier(game_info: &GameInfo, targets: &Targets, reached: &[bool]) -> Vec<Obstacle> {
    let (levels, game) = (&game_info.levels, game_info.start().game());
    let (mut exits, mut entrances) = (vec![vec![]; levels.len()], vec![vec![]; levels.len()]);
    let mut ends = Vec::new();
    for (level, info) in levels.iter().enumerate() {
        for object in &info.objects {
            match leads_to(info, targets, object) {
                Some(Some(to)) if to < levels.len() => {
                    exits[level].push(to);
                    entrances[to].push(level);
                }
                Some(None) if !reached[level] => ends.push(level),
                _ => {}
            }
        }
    }
    let depths = distances(&exits, [game_info.start().level()], |level| reached[level]);
    let doors_left = distances(&entrances, ends, |level| !reached[level]);
    let mut found = Vec::new();
    for (level, info) in levels.iter().enumerate().filter(|it| reached[it.0]) {
        for object in &info.objects {
            let (doors_left, name) = match leads_to(info, targets, object) {
                Some(None) => (None, GOAL.into()),
                Some(Some(to)) if doors_left.get(to).is_some_and(Option::is_some) => {
                    let name = game.level_names().nth(to).unwrap_or_default().escape_debug();
                    (doors_left[to], format!("the way to `{name}`"))
                }
                _ => continue,
            };
            let obstacle =
                Obstacle { level, bounds: object.bounds, name, cause: Cause::NotReached };
            found.push(((Reverse(depths[level]), doors_left), obstacle));
        }
    }
    found.sort_by_key(|it| it.0);
    // A door that is drawn with several tiles is one obstacle.
    let mut merged: Vec<Obstacle> = Vec::new();
    for (_, next) in found {
        let mut alike = merged.iter_mut().rev().take_while(|it| it.level == next.level);
        match alike.find(|it| it.name == next.name && it.bounds.grown(0.01).overlaps(&next.bounds))
        {
            Some(whole) => whole.bounds = whole.bounds.union(&next.bounds),
            None => merged.push(next),
        }
    }
    merged
}

/// Where an object leads, as a door or by a rule that is about it: to a level, or with `None` to the goal.
fn leads_to(info: &LevelInfo, targets: &Targets, object: &Object) -> Option<Option<usize>> {
    let all = info.world.game().rules().iter().enumerate();
    let exits = all.filter(|(_, rule)| rules::exits(rule).next().is_some());
    let mut about = exits.filter(|(_, rule)| rules::is_about(rule, info.view(object)));
    let ends = about.clone().any(|(number, _)| targets.rules.contains(&number));
    if ends || targets.entities.contains(&object.entity) {
        return Some(None);
    }
    let by_rule = || about.find_map(|(_, rule)| rules::exits(rule).flatten().next());
    info.destination(object).map(|to| to.level).or_else(by_rule).map(Some)
}

/// By level, the fewest `links` from one of the `sources`, through levels that are allowed.
fn distances(
    links: &[Vec<usize>],
    sources: impl IntoIterator<Item = usize>,
    is_allowed: impl Fn(usize) -> bool,
) -> Vec<Option<u32>> {
    let mut distances = vec![None; links.len()];
    let mut queue: VecDeque<_> = sources.into_iter().map(|level| (level, 0)).collect();
    while let Some((level, distance)) = queue.pop_front() {
        if is_allowed(level) && distances[level].is_none() {
            distances[level] = Some(distance);
            queue.extend(links[level].iter().map(|&next| (next, distance + 1)));
        }
    }
    distances
}
