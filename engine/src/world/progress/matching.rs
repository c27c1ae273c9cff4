//! Finding the levels and entities of a [`Progress`] in a game that may have been edited since.
//!
//! An entity is matched by the first of these that applies, and no two get the same match:
//!
//! 1. Its id.
//! 2. Its rank among those of its kind, if they are as many as before and in the same order across
//!    and up. That covers a level that is unchanged, and one with new rows or columns.
//! 3. Its place, either as it was or shifted as far as the spawn `main` has been.
//! 4. The nearest of its kind. The dead match at any distance, so that nothing scores twice, but as
//!    many of the worst matches are dropped as the kind has lost members.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{EntityProgress, LevelProgress, Progress};
use crate::level::{Archetype, Blueprint, digest};
use crate::{Game, Name, Vector, WORLD_REACH, folded};

/// How far something that is not dead may have been moved and still be known, in units.
const LONGEST_MOVE: i32 = 8;
/// How many entities on either side, in order of rank, are searched for the nearest.
const NEIGHBOURS: usize = 64;
/// The tags that make a kind, for an entity with no block. The first that it has counts.
const MAIN_TAGS: [&str; 5] = ["score_collectable", "collectable", "pushable", "enemy", "moveable"];

impl Progress {
    /// For each of [`levels`](Self::levels), its index in `game`: that of the level with its path,
    /// or else of the only one with its name, or else of the only one with its layout.
    pub fn find_levels(&self, game: &Game) -> Vec<Option<usize>> {
        type Key = Option<Name>;
        type Way = (fn(&LevelProgress) -> Key, fn(&Blueprint) -> Key);
        let ways: [Way; 3] = [
            (|saved| Some(saved.path.clone()), |level| Some(level.path.clone())),
            (|saved| Some(folded(&saved.name)), |level| Some(folded(&level.name))),
            (|it| Some(it.layout?.to_string().into()), |it| Some(it.layout().to_string().into())),
        ];
        let (mut found, mut taken) = (vec![None; self.levels.len()], BTreeSet::new());
        for (key_of_saved, key_of_level) in ways {
            let mut by_key = HashMap::<Key, Vec<usize>>::new();
            if found.contains(&None) {
                for (index, level) in game.levels.iter().enumerate() {
                    by_key.entry(key_of_level(level)).or_default().push(index);
                }
            }
            for (saved, found) in self.levels.iter().zip(&mut found).rev() {
                if found.is_none()
                    && let Some(&[only]) = by_key.get(&key_of_saved(saved)).map(Vec::as_slice)
                    && taken.insert(only)
                {
                    *found = Some(only);
                }
            }
        }
        found
    }
}

/// A level's placed entities, other than characters and terrain, by kind. They are sorted out when
/// first asked for.
pub(super) struct Kinds<'a> {
    level: &'a Blueprint,
    /// By archetype.
    names: Vec<Name>,
    kinds: BTreeMap<Name, OnceCell<Kind>>,
}

pub(super) struct Kind {
    pub(super) name: Name,
    /// Their entity indexes, from left to right and then upwards.
    members: Vec<u32>,
    pattern: u32,
}

impl<'a> Kinds<'a> {
    pub(super) fn new(level: &'a Blueprint) -> Self {
        let name = |Archetype { spec, .. }: &Archetype| {
            let tag = || MAIN_TAGS.into_iter().find(|tag| spec.has_tag(tag));
            Name::from(spec.behaviours().flatten().next().or_else(tag).unwrap_or("shape"))
        };
        let names: Vec<_> =
            level.archetypes[..level.first_variant() as usize].iter().map(|it| name(it)).collect();
        let kinds = names.iter().map(|name| (name.clone(), OnceCell::new())).collect();
        Self { level, names, kinds }
    }

    /// The kind of a placed entity.
    pub(super) fn of(&self, index: u32) -> &Kind {
        self.named(self.name_of(index)).expect("every archetype has a kind")
    }

    fn name_of(&self, index: u32) -> &Name {
        &self.names[self.level.placed[index as usize].archetype as usize]
    }

    fn named(&self, name: &Name) -> Option<&Kind> {
        let (level, kind) = (self.level, self.kinds.get(name)?);
        Some(kind.get_or_init(|| {
            let all = level.players as u32..level.listed as u32;
            let mut members: Vec<_> = all.filter(|&index| self.name_of(index) == name).collect();
            members.sort_by_cached_key(|&index| order(home(level, index)));
            let steps = members.windows(2).map(|pair| {
                let step = home(level, pair[1]) - home(level, pair[0]);
                (step.x.sign(), step.y.sign())
            });
            let pattern = digest(&steps.collect::<Vec<_>>()) as u32;
            Kind { name: name.clone(), members, pattern }
        }))
    }
}

impl Kind {
    pub(super) fn rank(&self, level: &Blueprint, index: u32) -> u32 {
        let key = |index| (order(home(level, index)), index);
        self.members.partition_point(|&other| key(other) < key(index)) as u32
    }

    /// See [`LevelProgress::kinds`].
    pub(super) fn summary(&self) -> (u32, u32) {
        (self.members.len() as u32, self.pattern)
    }

    /// The members whose rank is near that of something at `place`.
    fn around(&self, level: &Blueprint, place: Vector) -> impl Iterator<Item = u32> {
        let rank = self.members.partition_point(|&it| order(home(level, it)) < order(place));
        self.members[rank.saturating_sub(NEIGHBOURS)..].iter().copied().take(2 * NEIGHBOURS)
    }
}

/// For each of the level's saved entities that was placed in it, the entity index that it has now.
pub(super) fn match_entities(saved: &LevelProgress, level: &Blueprint) -> Vec<Option<u32>> {
    let kinds = Kinds::new(level);
    let mut matches = Matches { found: vec![None; saved.entities.len()], taken: BTreeSet::new() };
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    for (at, entity) in saved.entities.iter().enumerate() {
        let Some(home) = entity.home else { continue };
        let with_id = entity.id.as_ref().and_then(|id| level.index_of(id));
        let is_alike =
            |&it: &u32| it as usize >= level.players && *kinds.name_of(it) == entity.kind;
        if !with_id.filter(is_alike).is_some_and(|index| matches.offer(at, index)) {
            by_kind.entry(&entity.kind).or_default().push((at, entity, home.within(WORLD_REACH)));
        }
    }
    for (name, entities) in by_kind {
        let Some(kind) = kinds.named(name) else { continue };
        let before = saved.kinds.get(name).copied();
        if before == Some(kind.summary()) {
            for (at, entity, _) in entities {
                kind.members.get(entity.rank as usize).map(|&index| matches.offer(at, index));
            }
        } else {
            let count_before = before.map(|(count, _)| count as usize);
            matches.by_place(level, kind, &entities, shift(saved, level), count_before);
        }
    }
    matches.found
}

/// How far an edit has moved the level's spawn `main`.
pub(super) fn shift(saved: &LevelProgress, level: &Blueprint) -> Vector {
    let mains = level.spawn("main").zip(saved.origin);
    mains.map_or(Vector::ZERO, |(now, before)| now - before.within(WORLD_REACH))
}

struct Matches {
    found: Vec<Option<u32>>,
    taken: BTreeSet<u32>,
}

impl Matches {
    fn offer(&mut self, at: usize, index: u32) -> bool {
        let is_free = self.found[at].is_none() && self.taken.insert(index);
        if is_free {
            self.found[at] = Some(index);
        }
        is_free
    }

    /// Each of `entities` comes with its position among the saved ones, and its home. With no
    /// `count_before`, a dead one that is not in its place counts as removed.
    fn by_place(
        &mut self,
        level: &Blueprint,
        kind: &Kind,
        entities: &[(usize, &EntityProgress, Vector)],
        shift: Vector,
        count_before: Option<usize>,
    ) {
        let is_there = |place| kind.around(level, place).any(|index| home(level, index) == place);
        let hits = |shift| entities.iter().filter(|it| is_there(it.2 + shift)).count();
        let shift = if hits(shift) >= hits(Vector::ZERO) { shift } else { Vector::ZERO };
        let mut moved = Vec::new();
        for &(at, entity, place) in entities {
            let place = place + shift;
            let mut in_place = kind.around(level, place).filter(|&it| home(level, it) == place);
            if !in_place.any(|index| self.offer(at, index)) {
                moved.push((at, entity.change.alive == Some(false), place));
            }
        }
        let nearest = |taken: &BTreeSet<u32>, place: Vector| {
            let free = kind.around(level, place).filter(|index| !taken.contains(index));
            free.map(|index| ((home(level, index) - place).length(), index)).min()
        };
        moved.sort_by_cached_key(|it| nearest(&self.taken, it.2));
        let lost = count_before.map_or(0, |before| before.saturating_sub(kind.members.len()));
        moved.truncate(moved.len().saturating_sub(lost));
        for (at, is_dead, place) in moved {
            if let Some((distance, index)) = nearest(&self.taken, place)
                && if is_dead { count_before.is_some() } else { distance <= LONGEST_MOVE }
            {
                self.offer(at, index);
            }
        }
    }
}

fn home(level: &Blueprint, index: u32) -> Vector {
    level.placed[index as usize].bounds().position()
}

fn order(place: Vector) -> impl Ord + Copy {
    (place.x, place.y)
}
