//! What lasts of a game's rules. Rules, levels and entities go by their names, so that it still
//! applies after an edit. Saves hold this in its serde form, which must go on being read.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Rule;
use super::book::Book;
use super::memory::{Memory, OwedGate};
use super::outline::{Outline, Place};
use super::run::{Actor, Run};
use crate::chips::TieProgress;
use crate::world::Places;
use crate::{Aabb, Game, Json, Name, Vector, WORLD_REACH, World, same_name};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Saved {
    /// The rules that fire once, and have.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fired: Vec<RuleName>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    held: Vec<Held>,
    /// The path of a level, the name of its gates, and whether they are to open.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    gates: Vec<(Name, Name, bool)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lists: Vec<SavedList>,
    /// Those of the rules that have lists. Older saves have none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    outlines: Vec<(RuleName, Outline)>,
    /// Each `who` and `other` is a place in this list, so that two that are alike stay two.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    entities: Vec<TieProgress>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct RuleName {
    rule: Name,
    /// The path of its level, if it is a level's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    of: Option<Name>,
}

/// A rule that waits for a change, and one for whom its conditions held.
#[derive(Serialize, Deserialize)]
struct Held {
    #[serde(flatten)]
    rule: RuleName,
    #[serde(skip_serializing_if = "Option::is_none")]
    who: Option<usize>,
}

/// A [`Run`].
#[derive(Serialize, Deserialize)]
struct SavedList {
    #[serde(flatten)]
    rule: RuleName,
    step: u32,
    waited: u32,
    level: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    who: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    other: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<u32>,
    /// A corner and a size.
    place: (Vector, Vector),
}

pub(super) fn save<'a>(
    book: &Book,
    memory: &Memory,
    lists: impl Iterator<Item = &'a Run>,
    world: &World,
) -> Json {
    if !memory.saved.is_null() {
        return memory.saved.clone();
    }
    let path = |level| world.game().level_paths().nth(level).map(Name::from);
    let rule = |number: u32| book.rules.get(number as usize);
    let name = |number| {
        rule(number).map(|it| RuleName { rule: it.name.clone(), of: it.level.and_then(path) })
    };
    let lists = Vec::from_iter(lists);
    let outline = |number| Some((name(number)?, Outline::of(rule(number)?)));
    let running = BTreeSet::from_iter(lists.iter().map(|it| it.rule));
    let actors =
        memory.held.iter().map(|it| it.1).chain(lists.iter().flat_map(|it| [it.who, it.other]));
    let places = &mut Places::default();
    let known = |actor: Actor| Some((actor, TieProgress::of(actor.handle(world)?, world, places)?));
    let (actors, entities): (Vec<_>, Vec<_>) =
        BTreeSet::from_iter(actors.flatten()).into_iter().filter_map(known).unzip();
    let actor = |actor| actors.binary_search(&actor).ok();
    let fired = memory.spent.iter().filter(|&&number| rule(number).is_some_and(|it| it.once));
    let held = memory.held.iter().filter_map(|&(number, who)| {
        let who = if let Some(who) = who { Some(actor(who)?) } else { None };
        Some(Held { rule: name(number)?, who })
    });
    let gates =
        memory.owed.iter().filter_map(|it| Some((path(it.level)?, it.name.clone(), it.is_open)));
    let lists = lists.into_iter().filter_map(
        |&Run { rule, step, waited, level, who, other, player, place }| {
            let (who, other) = (who.and_then(actor), other.and_then(actor));
            let (rule, level, place) =
                (name(rule)?, path(level)?, (place.position(), place.size()));
            Some(SavedList { rule, step, waited, level, who, other, player, place })
        },
    );
    Json::of(&Saved {
        fired: fired.filter_map(|&number| name(number)).collect(),
        held: held.collect(),
        gates: gates.collect(),
        lists: lists.collect(),
        outlines: running.into_iter().filter_map(outline).collect(),
        entities,
    })
}

/// Fills in a memory from the save that it holds, and gives the lists that are to go on.
pub(super) fn restore(book: &Book, memory: &mut Memory, world: &World) -> Vec<Run> {
    let Saved { fired, held, gates, lists, outlines, entities } =
        std::mem::take(&mut memory.saved).read().unwrap_or_default();
    let level = |path: &Name| level_at(path, world.game());
    let number = |name: &RuleName| name.find(book, world.game());
    let entities = TieProgress::entities(&entities, world);
    let actor = |&at: &usize| Some(Actor::of((*entities.get(at)?)?, world));
    let once = fired.iter().filter_map(number).filter(|&it| book.rules[it as usize].once);
    once.for_each(|rule| memory.spend(rule));
    memory.held.extend(held.iter().filter_map(|Held { rule, who }| {
        Some((number(rule)?, if let Some(who) = who { Some(actor(who)?) } else { None }))
    }));
    memory.held.sort_unstable();
    memory.held.dedup();
    let owed = |(path, name, is_open)| Some(OwedGate { level: level(&path)?, name, is_open });
    memory.owed.extend(gates.into_iter().filter_map(owed));
    let run = |saved: SavedList| {
        let (corner, size) = (saved.place.0.within(WORLD_REACH), saved.place.1.within(WORLD_REACH));
        let (rule, step) = (number(&saved.rule)?, saved.step as usize);
        let Place { step, is_same } = match outlines.iter().find(|it| it.0 == saved.rule) {
            Some((_, outline)) => outline.find(step, &book.rules[rule as usize])?,
            None => Place { step, is_same: true },
        };
        Some(Run {
            rule,
            step: step as u32,
            // A chip does not tick on the tick in which it is made.
            waited: if is_same { saved.waited.saturating_add(1) } else { 0 },
            level: level(&saved.level).unwrap_or(world.level()),
            who: saved.who.as_ref().and_then(actor),
            other: saved.other.as_ref().and_then(actor),
            player: saved.player,
            place: Aabb::at(corner, (size.x.abs(), size.y.abs())),
        })
    };
    lists.into_iter().filter_map(run).collect()
}

fn level_at(path: &str, game: &Game) -> Option<usize> {
    game.level_paths().position(|known| known == path)
}

impl RuleName {
    /// If its level's file has been renamed, or it has been moved into or out of `game.toml`, the one
    /// rule that still has its name is taken for it.
    fn find(&self, book: &Book, game: &Game) -> Option<u32> {
        let Self { rule: name, of: path } = self;
        let named = (0..).zip(&book.rules).filter(|(_, rule)| same_name(&rule.name, name));
        let level = path.as_ref().map(|path| level_at(path, game));
        let same = named.clone().find(|(_, rule)| rule.level.map(Some) == level);
        let is_of_another_level = |rule: &Rule| rule.level.and(level.flatten()).is_some();
        let only =
            named.clone().next().filter(|it| !is_of_another_level(it.1) && named.count() == 1);
        same.or(only).map(|(number, _)| number)
    }
}
