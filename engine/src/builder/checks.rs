//! The checks that need a whole game: its size, what its names refer to, and where its spawns are.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};

use std::sync::Arc;

use smol_str::format_smolstr;

use super::compile::Leftovers;
use super::{Level, LevelError, MAX_PROBLEMS, Problems, Subject};
use crate::level::{Archetype, Blueprint, Exit, LevelAlias, meanings, tags_and_ids};
use crate::physics::{LevelState, Space};
use crate::spec::{FieldError, Reference, Target};

use crate::{Aabb, Game, Name, Value, folded};

/// Problems after this many come without a suggestion, since each costs a search.
const SUGGESTIONS: usize = 100;
/// How many names are searched for a suggestion.
const CANDIDATES: usize = 1000;

/// Finishes every level, or finds all that is wrong with them.
pub(super) fn finish_all(levels: Vec<Level>) -> Result<Arc<[Arc<Blueprint>]>, Problems> {
    if !(1..=usize::from(u16::MAX)).contains(&levels.len()) {
        return Err(refusal(0, "a game has from 1 to 65,535 levels"));
    }
    let mut room = Level::MAX_ENTITIES;
    let (unfinished, mut levels, mut leftovers) = (levels, Vec::new(), Vec::new());
    for (level, number) in unfinished.into_iter().zip(0..=u16::MAX) {
        let (level, left) = finish(level, number, &mut room, levels.last())?;
        levels.push(level);
        leftovers.push(left);
    }

    let mut uses = HashMap::new();
    for level in &mut levels {
        let count = uses.entry(level.path.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            level.path = format_smolstr!("{} ({count})", level.path);
        }
    }

    let mut levels: Vec<_> = levels.into_iter().map(Arc::new).collect();
    let mut checker = Checker::new(&levels);
    for (number, leftovers) in leftovers.into_iter().enumerate() {
        checker.check(&mut levels, number, leftovers);
    }
    checker.finish(levels.into())
}

/// Finishes a level that is to take the place of one of the game's.
pub(super) fn finish_generated(
    game: &Game,
    number: u16,
    level: Level,
) -> Result<Blueprint, Problems> {
    let (level, leftovers) = finish(level, number, &mut { Level::MAX_ENTITIES }, None)?;
    let (mut levels, number) = (game.levels.to_vec(), usize::from(number));
    levels[number] = level.into();
    let mut checker = Checker::new(&levels);
    // A switch may name a gate that only the level which was replaced has.
    checker.ids_and_tags.extend(tags_and_ids(&game.levels[number..=number]).map(folded));
    checker.check(&mut levels, number, leftovers);
    checker.finish(Arc::unwrap_or_clone(levels.swap_remove(number)))
}

/// Checks the prefabs that an archetype which is made in play names, and finds where it leads. Any id
/// or tag may be spawned later, so those are not checked. One that `borrows` another level's type may
/// name another level's prefabs too.
pub(super) fn check_variant(
    game: &Game,
    level: &Blueprint,
    archetype: &mut Archetype,
    borrows: bool,
) -> Result<(), FieldError> {
    let checker = Checker { level: level.number.into(), ..Checker::default() };
    for reference in archetype.references.iter().filter(|it| it.target == Target::Prefab) {
        let home = borrows.then(|| game.level_with_type(level, &reference.name)).flatten();
        let home = home.unwrap_or(level);
        checker.check_reference(reference, home, &folded_prefabs(home))?;
    }
    let has_spawn = |to: usize, name: &str| {
        let to = if to == checker.level { level } else { &game.levels[to] };
        to.spawn(name).is_some()
    };
    archetype.exit.level = checker.destination(&game.levels, &archetype.exit, has_spawn)?;
    Ok(())
}

fn finish(
    level: Level,
    number: u16,
    room: &mut usize,
    previous: Option<&Blueprint>,
) -> Result<(Blueprint, Leftovers), Problems> {
    let message = "this level takes the game over the limit of 2,000,000 entities";
    level.finish(number, room, previous).ok_or_else(|| refusal(number.into(), message))
}

fn refusal(level: usize, message: &str) -> Problems {
    Problems(vec![LevelError::new(level, Subject::Level, FieldError::general(message))])
}

fn folded_prefabs(level: &Blueprint) -> BTreeSet<Name> {
    level.prefabs.iter().map(|prefab| folded(&prefab.name)).collect()
}

#[derive(Default)]
struct Checker {
    /// Every id and tag in the game, folded, if any field refers to one.
    ids_and_tags: BTreeSet<Name>,
    /// By level, folded.
    spawns: Vec<BTreeSet<Name>>,
    /// The first level that has each alias. It is made only if a door names a level.
    by_alias: OnceCell<HashMap<LevelAlias, usize>>,
    problems: Vec<LevelError>,
    /// The level that is being checked, and how many more problems it may have.
    level: usize,
    room: usize,
}

impl Checker {
    fn new(levels: &[Arc<Blueprint>]) -> Self {
        let archetypes = levels.iter().flat_map(|level| &level.archetypes);
        let is_needed =
            archetypes.flat_map(|it| &it.references).any(|it| it.target == Target::IdOrTag);
        let ids_and_tags = tags_and_ids(levels).take_while(|_| is_needed).map(folded).collect();
        let spawns =
            |level: &Arc<Blueprint>| level.spawns.iter().map(|(name, _)| folded(name)).collect();
        let spawns = levels.iter().map(spawns).collect();
        Self {
            ids_and_tags,
            spawns,
            by_alias: OnceCell::new(),
            problems: Vec::new(),
            level: 0,
            room: 0,
        }
    }

    fn check(&mut self, levels: &mut [Arc<Blueprint>], level: usize, leftovers: Leftovers) {
        (self.level, self.room) = (level, MAX_PROBLEMS);
        for (subject, error) in leftovers.errors {
            self.report(subject, error);
        }
        if levels[level].players != levels[0].players {
            let message = "every level of a game must have the same number of players";
            self.report(Subject::Level, FieldError::general(message));
        }
        self.check_spawns(Arc::make_mut(&mut levels[level]), leftovers.main_was_given);
        let prefabs = folded_prefabs(&levels[level]);
        for (archetype, subject) in leftovers.first_uses.into_iter().enumerate() {
            for reference in &levels[level].archetypes[archetype].references {
                if let Err(error) = self.check_reference(reference, &levels[level], &prefabs) {
                    self.report(subject.clone(), error);
                }
            }
            let has_spawn = |to: usize, name: &str| self.spawns[to].contains(&folded(name));
            match self.destination(levels, &levels[level].archetypes[archetype].exit, has_spawn) {
                // Levels share archetypes, so a change makes a copy.
                Ok(to) if to == levels[level].archetypes[archetype].exit.level => {}
                Ok(to) => {
                    let archetypes = &mut Arc::make_mut(&mut levels[level]).archetypes;
                    Arc::make_mut(&mut archetypes[archetype]).exit.level = to;
                }
                Err(error) => self.report(subject, error),
            }
            if self.room == 0 {
                return;
            }
        }
    }

    fn finish<T>(self, checked: T) -> Result<T, Problems> {
        if self.problems.is_empty() { Ok(checked) } else { Err(Problems(self.problems)) }
    }

    fn report(&mut self, subject: Subject, error: FieldError) {
        if self.room > 0 {
            self.room -= 1;
            self.problems.push(LevelError::new(self.level, subject, error));
        }
    }

    fn unknown<'a>(
        &self,
        field: &'static str,
        what: &str,
        name: &str,
        known: impl Iterator<Item = &'a Name>,
    ) -> FieldError {
        let candidates = if self.problems.len() < SUGGESTIONS { CANDIDATES } else { 0 };
        let error = FieldError::new(field, format!("unknown {what} `{name}`"));
        error.suggesting(name, known.take(candidates).map(Name::as_str))
    }

    /// `prefabs` holds the folded names of the level's.
    fn check_reference(
        &self,
        Reference { field, name, target }: &Reference,
        level: &Blueprint,
        prefabs: &BTreeSet<Name>,
    ) -> Result<(), FieldError> {
        match target {
            Target::IdOrTag if !self.ids_and_tags.contains(&folded(name)) => {
                Err(self.unknown(field, "id or tag", name, self.ids_and_tags.iter()))
            }
            Target::Prefab if !prefabs.contains(&folded(name)) => {
                let known = level.prefabs.iter().map(|prefab| &prefab.name);
                let message =
                    format!("there is no type `{name}` with both a `width` and a `height`");
                Err(FieldError { message, ..self.unknown(field, "type", name, known) })
            }
            _ => Ok(()),
        }
    }

    /// The index of the level that a door names, once its spawn has been checked.
    fn destination(
        &self,
        levels: &[Arc<Blueprint>],
        exit: &Exit,
        has_spawn: impl Fn(usize, &str) -> bool,
    ) -> Result<Option<Value>, FieldError> {
        let level = match &exit.level {
            None if exit.spawn.is_none() && exit.offset.is_none() => return Ok(None),
            None => self.level,
            Some(Value::Number(index)) if (*index as usize) < levels.len() => *index as usize,
            Some(written) => {
                let name = written.as_text().map_or_else(|| written.to_string(), str::to_owned);
                let known = levels.iter().map(|level| &level.name);
                let last_first = levels.iter().enumerate().rev();
                let aliases = last_first.flat_map(|(at, level)| level.aliases().map(|it| (it, at)));
                let by_alias = self.by_alias.get_or_init(|| aliases.collect());
                meanings(&name)
                    .find_map(|alias| by_alias.get(&alias).copied())
                    .ok_or_else(|| self.unknown("level", "level", &name, known))?
            }
        };
        if let Some(spawn) = &exit.spawn
            && !has_spawn(level, spawn)
        {
            let known = levels[level].spawns.iter().map(|(name, _)| name);
            return Err(self.unknown("spawn", "spawn", spawn, known));
        }
        Ok(Some((level as u32).into()))
    }

    /// Objects to each spawn that is in a wall. A `main` that nobody chose is lifted clear instead.
    fn check_spawns(&mut self, level: &mut Blueprint, main_was_given: bool) {
        let state = LevelState::new(level);
        let mut spawns = std::mem::take(&mut level.spawns);
        let space = Space { level, state: &state };
        let characters = level.placed[..level.players].iter();
        let mut builds: Vec<_> = characters
            .map(|it| (it.bounds().size(), level.archetype(it.archetype).filter))
            .collect();
        builds.dedup();
        for (name, position) in &mut spawns {
            for &(size, filter) in &builds {
                let wall =
                    |at| space.solids_in(&Aabb::at(at, size), filter, |it| !it.flags.is_dynamic());
                while !main_was_given
                    && name == "main"
                    && let Some(wall) = wall(*position)
                {
                    position.y = wall.top;
                }
                // A spawn that is put on a slope by eye has a corner in it.
                let place = Aabb::at(*position, size);
                if space.is_only_in_slopes(&place, filter) {
                    *position = space.fit(&place, filter).unwrap_or(place).position();
                }
                let fault = if !Aabb::WORLD.contains(&Aabb::at(*position, size)) {
                    "outside the world, whose limit is 50,000 units each way".into()
                } else if let Some(Aabb { left, bottom, right, top }) = wall(*position) {
                    format!(
                        "inside a wall: the character would overlap the solid from [{left}, {bottom}] to [{right}, {top}]"
                    )
                } else {
                    continue;
                };
                let error = FieldError::general(format!("the spawn `{name}` is {fault}"));
                self.report(Subject::Spawn(name.clone()), error);
                break;
            }
        }
        level.spawns = spawns;
        level.settle_spawns();
    }
}
