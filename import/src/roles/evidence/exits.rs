//! Which of the exits that lead nowhere is the goal, and what the others are.

use std::collections::HashSet;
use std::iter::repeat;

use gamma_engine::{folded, same_name};
use glam::DVec2;
use itertools::Itertools;

use super::things::{Group, LARGEST};
use super::{SAMPLE, has_any, items};
use crate::map::Map;
use crate::metadata::Value;
use crate::roles::assign::{Item, LayerRoles};
use crate::roles::words::{Words, has_word, leads_on};
use crate::roles::{Guess, Role};
use crate::shape::Rect;

/// About how many units a screen is wide.
const SCREEN: f64 = 30.0;
/// Exits whose distances from the start differ by fewer units than this may be tiles of one flagpole.
const ALIKE: f64 = 4.0;

/// An exit that is called a goal beats the others, and otherwise the farthest from the start does. A
/// door that something opens is a gate.
pub(super) fn choose(layers: &mut [LayerRoles], map: &Map, start: DVec2) {
    let opens = items(layers).filter_map(|it| it.object?.metadata.property("opens"));
    let opened = opens.flat_map(Value::leaves).filter_map(|it| it.text().or(it.link()));
    let opened: HashSet<_> = opened.filter(|name| !name.is_empty()).collect();
    let switches = items(layers).filter(|it| same_name(it.guess.role.name(), "switch"));
    let switched: HashSet<_> = switches.flat_map(|it| it.metadata.links()).collect();
    // A `red key` is for a `red door`.
    let coins = items(layers).filter(|it| it.guess.role == Role::Coin);
    let keys = coins.map(|it| it.known_by().label()).dedup().map(folded);
    let keys = keys.filter(|it| it.contains("key") && !matches!(&**it, "key" | "keys"));
    let keyed: HashSet<_> = keys.map(|it| it.replace("key", "door")).collect();

    let gate = Guess::because(Role::Type("gate".into()), "something opens it");
    let mut exits = Vec::new();
    for item in layers.iter_mut().flat_map(|it| &mut it.items) {
        let (metadata, key) = (item.metadata, item.object.map(|it| &*it.key));
        let is_opened =
            key.is_some_and(|key| [key, &metadata.name].iter().any(|it| opened.contains(it)));
        if item.is_guessed(Role::Exit) && !leads_on(metadata) {
            let named = if item.own.is_blank() { &item.layer.metadata } else { metadata };
            let has = |row| has_word(named, row) || Words::of(&item.guess.why).has(row);
            let is_locked = metadata.properties.keys().any(|it| Words::of(it).has("lock"))
                || keyed.contains(&*folded(named.label()));
            let distance = item.places().map(|it| it.center().distance(start)).fold(0.0, f64::max);
            if has("goal") {
                exits.push((f64::INFINITY, false, item));
            } else if key.is_some_and(|it| switched.contains(it)) || is_locked && is_opened {
                item.guess = gate.clone();
            } else if is_locked || has("teleport") {
                item.guess = Guess::because(Role::Decoration, "it is locked, or leads nowhere");
            } else if !has("spawn") && !has("main") {
                exits.push((distance, has("flag"), item));
            }
        } else if item.is_guessed(Role::Decoration) && is_opened {
            item.guess = gate.clone();
        }
    }
    let far = exits.iter().map(|it| it.0).fold(0.0, f64::max) - ALIKE * map.unit;
    for (_, is_flag, item) in exits.into_iter().filter(|it| it.0 < far) {
        let role = if is_flag { Role::Checkpoint } else { Role::Decoration };
        item.guess = Guess::because(role, "another exit is the goal");
    }
}

/// A level that has no exit and no neighbours ends at a single thing near its far end.
pub(super) fn find_unnamed_goal(layers: &mut [LayerRoles], map: &Map, start: DVec2) {
    if map.in_world.is_some_and(|it| !it.listed) || has_any(layers, Role::Exit) {
        return;
    }
    let reach = (start - map.bounds.min).max(map.bounds.max - start).length();
    let is_likely = |it: &Item| it.is_guessed(Role::Checkpoint) || it.is_guessed(Role::Coin);
    let is_shut = |it: &Item| it.is_guessed(Role::Decoration) && it.own.role == Role::Exit;
    let groups = |test: fn(&Item) -> bool| Group::all(layers, |it| it.guess.is_blank() || test(it));
    let likely = groups(is_likely).into_iter().filter(|it| it.words.has("prize"));
    // A point may be there only for a route or a door to lead to.
    let may_be = |it: &Group| !it.words.has("inert") && it.places[0].size() != DVec2::ZERO;
    let possible = groups(is_shut).into_iter().filter(may_be);
    let rank = |(thirds, group): (u8, Group)| {
        // One thing may be made of a few tiles.
        let all = group.places.iter().copied().reduce(Rect::union)?;
        let is_single = group.count < SAMPLE && all.size().max_element() <= LARGEST * map.unit;
        let distance = all.center().distance(start);
        let least = (reach - SCREEN * map.unit).max(reach * f64::from(thirds) / 3.0);
        (is_single && distance > least).then_some(((thirds, -distance as i64), group))
    };
    let ranked = repeat(1).zip(likely).chain(repeat(2).zip(possible)).filter_map(rank);
    if let Some((_, goal)) = ranked.min_by_key(|it| it.0) {
        goal.take_for(Role::Exit, "it is alone, far from the start, and there is no exit", layers);
    }
}
