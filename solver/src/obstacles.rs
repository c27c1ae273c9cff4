//! Finds the ways on that lead out of the part of a game which can be reached.
//!
//! Any of them might be the one that the designer meant. The likeliest is in the room that is most doors
//! from the start, since every room before that has another way on which works.

use std::cmp::Reverse;
use std::collections::VecDeque;

use crate::goal::Targets;
use crate::info::{GameInfo, Object};
use crate::{Cause, Obstacle, rules};

/// The targets in the levels that are `reached`, and the doors from those towards a target in any other
/// level. The likeliest to be at fault comes first.
pub(crate) fn frontier(game_info: &GameInfo, targets: &Targets, reached: &[bool]) -> Vec<Obstacle> {
    let (levels, game) = (&game_info.levels, game_info.start().game());
    let (mut exits, mut entrances) = (vec![vec![]; levels.len()], vec![vec![]; levels.len()]);
    let mut ends = Vec::new();
    for (level, info) in levels.iter().enumerate() {
        for object in &info.objects {
            match leads_to(game_info, targets, level, object) {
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
            let (doors_left, name) = match leads_to(game_info, targets, level, object) {
                Some(None) => (None, Obstacle::GOAL.into()),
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
fn leads_to(
    game_info: &GameInfo,
    targets: &Targets,
    level: usize,
    object: &Object,
) -> Option<Option<usize>> {
    let info = &game_info.levels[level];
    let all = game_info.start().game().rules().iter().enumerate();
    let mut about = all.filter(|(_, rule)| {
        rules::exits(rule).next().is_some() && rules::is_about(rule, info.view(object))
    });
    if targets.entities.contains(&object.entity)
        || about.clone().any(|it| targets.rules.contains(&it.0))
    {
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
