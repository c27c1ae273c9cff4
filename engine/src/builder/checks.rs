//! The checks that need a whole game: its size, what its names refer to, and where its spawns are.

use std::collections::{BTreeSet, HashMap};

use std::sync::Arc;

use smol_str::format_smolstr;

use super::compile::Leftovers;
use super::{Level, LevelError, MAX_PROBLEMS, Problems, Subject};
use crate::level::{Blueprint, level_named, tags_and_ids};
use crate::physics::{LevelState, Space};
use crate::spec::{FieldError, Reference, Target};

use crate::{Aabb, Name, Value, folded};

/// Problems after this many come without a suggestion, since each costs a search.
const SUGGESTIONS: usize = 100;
/// How many names are searched for a suggestion.
const CANDIDATES: usize = 1000;

/// Finishes every level, or finds all that is wrong with them.
pub(super) fn finish_all(levels: Vec<Level>) -> Result<Arc<[Blueprint]>, Problems> {
    let refusal = |level, message: &str| {
        Problems(vec![LevelError::new(level, Subject::Level, FieldError::general(message))])
    };
    if !(1..=usize::from(u16::MAX)).contains(&levels.len()) {
        return Err(refusal(0, "a game has from 1 to 65,535 levels"));
    }
    let mut room = Level::MAX_ENTITIES;
    let finish = |(level, number): (Level, u16)| {
        let message = "this level takes the game over the limit of 2,000,000 entities";
        level.finish(number, &mut room).ok_or_else(|| refusal(number.into(), message))
    };
    let (mut levels, leftovers): (Vec<_>, Vec<_>) =
        levels.into_iter().zip(0..=u16::MAX).map(finish).collect::<Result<_, _>>()?;

    let mut uses = HashMap::new();
    for level in &mut levels {
        let count = uses.entry(level.path.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            level.path = format_smolstr!("{} ({count})", level.path);
        }
    }

    let mut checker = Checker::new(&levels);
    for (number, leftovers) in leftovers.into_iter().enumerate() {
        checker.check(&mut levels, number, leftovers);
    }
    if checker.problems.is_empty() { Ok(levels.into()) } else { Err(Problems(checker.problems)) }
}

struct Checker {
    /// Every id and tag in the game, folded, if any field refers to one.
    ids_and_tags: BTreeSet<Name>,
    /// By level, folded.
    spawns: Vec<BTreeSet<Name>>,
    problems: Vec<LevelError>,
    /// The level that is being checked, and how many more problems it may have.
    level: usize,
    room: usize,
}

impl Checker {
    fn new(levels: &[Blueprint]) -> Self {
        let archetypes = levels.iter().flat_map(|level| &level.archetypes);
        let is_needed =
            archetypes.flat_map(|it| &it.references).any(|it| it.target == Target::IdOrTag);
        let ids_and_tags = tags_and_ids(levels).take_while(|_| is_needed).map(folded).collect();
        let spawns =
            |level: &Blueprint| level.spawns.iter().map(|(name, _)| folded(name)).collect();
        let spawns = levels.iter().map(spawns).collect();
        Self { ids_and_tags, spawns, problems: Vec::new(), level: 0, room: 0 }
    }

    fn check(&mut self, levels: &mut [Blueprint], level: usize, leftovers: Leftovers) {
        (self.level, self.room) = (level, MAX_PROBLEMS);
        for (subject, error) in leftovers.errors {
            self.report(subject, error);
        }
        if levels[level].players != levels[0].players {
            let message = "every level of a game must have the same number of players";
            self.report(Subject::Level, FieldError::general(message));
        }
        self.check_spawns(&mut levels[level], leftovers.main_was_given);
        let prefabs = levels[level].prefabs.iter().map(|prefab| folded(&prefab.name)).collect();
        for (archetype, subject) in leftovers.first_uses.into_iter().enumerate() {
            for reference in &levels[level].archetypes[archetype].references {
                if let Err(error) = self.check_reference(reference, &levels[level], &prefabs) {
                    self.report(subject.clone(), error);
                }
            }
            if let Err(error) = self.resolve_exit(levels, archetype) {
                self.report(subject, error);
            }
            if self.room == 0 {
                return;
            }
        }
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

    /// Turns the level that a door names into an index, and checks its spawn.
    fn resolve_exit(&self, levels: &mut [Blueprint], archetype: usize) -> Result<(), FieldError> {
        let exit = &levels[self.level].archetypes[archetype].exit;
        let level = match &exit.level {
            None if exit.spawn.is_none() && exit.offset.is_none() => return Ok(()),
            None => self.level,
            Some(Value::Number(index)) if (*index as usize) < levels.len() => *index as usize,
            Some(written) => {
                let name = written.as_text().map_or_else(|| written.to_string(), str::to_owned);
                let known = levels.iter().map(|level| &level.name);
                level_named(levels, &name)
                    .ok_or_else(|| self.unknown("level", "level", &name, known))?
            }
        };
        if let Some(spawn) = &exit.spawn
            && !self.spawns[level].contains(&folded(spawn))
        {
            let known = levels[level].spawns.iter().map(|(name, _)| name);
            return Err(self.unknown("spawn", "spawn", spawn, known));
        }
        levels[self.level].archetypes[archetype].exit.level = Some((level as u32).into());
        Ok(())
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
