use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use super::blueprint::Leftovers;
use super::{Blueprint, Flags, Level, Problem, Problems, Subject};
use crate::chips::{Board, Part, Tree};
use crate::physics::{Space, Stage};
use crate::spec::{Complaint, Reference, Target};
use crate::{Aabb, Input, Name, Value, did_you_mean, folded, same_name};

/// Checked levels, ready to be played in any number of [`World`](crate::World)s. Cheap to clone.
#[derive(Clone)]
pub struct Game {
    pub(crate) levels: Arc<[Blueprint]>,
    actions: Arc<[Name]>,
    first_level: usize,
    chips: Option<Arc<Tree>>,
}

impl Game {
    /// Checks the levels, and the doors between them.
    pub fn new(levels: impl IntoIterator<Item = Level>) -> Result<Self, Problems> {
        let mut levels: Vec<_> = levels.into_iter().collect();
        if !(1..=usize::from(u16::MAX)).contains(&levels.len()) {
            let mut stand_in = Level::new("");
            stand_in.object(Subject::Level, "a game has from 1 to 65,535 levels");
            levels = vec![stand_in];
        }
        let (mut levels, leftovers): (Vec<_>, Vec<_>) = levels
            .into_iter()
            .zip(0..=u16::MAX)
            .map(|(level, number)| level.finish(number))
            .unzip();
        let names = names_in_use(&levels);
        let mut problems = Vec::new();
        for (level, Leftovers { problems: own, first_uses, main_was_given }) in
            leftovers.into_iter().enumerate()
        {
            problems.extend(own.into_iter().map(|problem| Problem { level, ..problem }));
            let mut report = |subject, Complaint { field, message, suggestion }| {
                problems.push(Problem { level, subject, field, message, suggestion });
            };
            if levels[level].players != levels[0].players {
                report(
                    Subject::Level,
                    plain("every level of a game must have the same number of players".into()),
                );
            }
            check_spawns(&mut levels[level], main_was_given, &mut report);
            for (kind, subject) in first_uses.into_iter().enumerate() {
                let references = levels[level].kinds[kind].references.iter();
                let dangling: Vec<_> = references
                    .filter_map(|it| check_reference(it, &levels[level], &names).err())
                    .collect();
                for complaint in
                    dangling.into_iter().chain(resolve_exit(&mut levels, level, kind).err())
                {
                    report(subject.clone(), complaint);
                }
            }
        }
        if !problems.is_empty() {
            return Err(Problems(problems));
        }
        Ok(Self {
            levels: levels.into(),
            actions: Input::NAMES.map(Name::new_static).into(),
            first_level: 0,
            chips: None,
        })
    }

    /// Adds the game's own actions to the stock ones; `None` if that makes more than 32.
    pub fn with_actions<T: AsRef<str>>(
        mut self,
        names: impl IntoIterator<Item = T>,
    ) -> Option<Self> {
        for name in names {
            if self.action(name.as_ref()).is_none() {
                self.actions = self.actions.iter().cloned().chain([name.as_ref().into()]).collect();
            }
            if self.actions.len() > u32::BITS as usize {
                return None;
            }
        }
        Some(self)
    }

    /// Adds a chip, after any others, to every world of this game. See [`chips`](crate::chips).
    pub fn with_chip(self, chip: impl Into<Part>) -> Self {
        Self { chips: Some(Tree::with_chip(self.chips.as_deref(), chip.into()).into()), ..self }
    }

    /// Sets the chip that runs the screens, such as the stock [`Flow`](crate::chips::Flow). It comes
    /// before the game's other chips, and goes on ticking when they are paused.
    pub fn with_flow(self, flow: impl Into<Part>) -> Self {
        Self { chips: Some(Tree::with_flow(self.chips.as_deref(), flow.into()).into()), ..self }
    }

    /// Whether it was given a [flow](Self::with_flow). Without one, the action `pause` does nothing.
    pub fn has_flow(&self) -> bool {
        self.chips.as_ref().is_some_and(|tree| tree.has_flow())
    }

    /// Whether it has any chip but the stock flow, unaltered: any that might change what can be reached.
    pub fn has_own_chips(&self) -> bool {
        self.chips.as_ref().is_some_and(|tree| !tree.is_stock())
    }

    pub(crate) fn blank_board(&self) -> Option<Box<Board>> {
        self.chips.as_ref().map(|tree| Box::new(Board::new(tree, self.players())))
    }

    /// The same game, with its actions and chips, but with each level made anew from its start.
    pub fn remade(&self, remake: impl Fn(&crate::World) -> Level) -> Result<Self, Problems> {
        let start =
            |first_level| crate::World::new(&Self { first_level, chips: None, ..self.clone() });
        let Self { levels, .. } =
            Self::new((0..self.levels.len()).map(|level| remake(&start(level))))?;
        Ok(Self { levels, ..self.clone() })
    }

    /// Makes new worlds begin at this level; `None` if there is no such level.
    pub fn starting_at(self, level: usize) -> Option<Self> {
        (level < self.levels.len()).then_some(Self { first_level: level, ..self })
    }

    /// The level at which new worlds begin.
    pub fn first_level(&self) -> usize {
        self.first_level
    }

    /// The action of this name, in any spelling.
    pub fn action(&self, name: &str) -> Option<Input> {
        self.actions().find(|(known, _)| same_name(known, name)).map(|(_, action)| action)
    }

    /// Every action, the stock ones first.
    pub fn actions(&self) -> impl Iterator<Item = (&str, Input)> {
        self.actions.iter().zip(0..).map(|(name, bit)| (name.as_str(), Input(1 << bit)))
    }

    /// How many characters each level has.
    pub fn players(&self) -> usize {
        self.levels[0].players
    }

    /// The levels' names, in order.
    pub fn level_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.levels.iter().map(|level| level.name.as_str())
    }

    /// The index of the level of this name, in any spelling.
    pub fn level_named(&self, name: &str) -> Option<usize> {
        level_named(&self.levels, name)
    }

    /// A digest of the levels' and chips' names and shapes, to tell a snapshot of some other game.
    pub(crate) fn fingerprint(&self) -> u64 {
        let outline = self
            .levels
            .iter()
            .map(|level| (&level.name, level.placed.len(), level.prefabs.len(), level.bounds));
        let chips = self.chips.as_ref().map(|tree| tree.outline());
        xxhash_rust::xxh3::xxh3_64(
            &postcard::to_stdvec(&(outline.collect::<Vec<_>>(), chips)).unwrap_or_default(),
        )
    }

    /// Whether both are clones of one game.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.levels, &other.levels)
            && Arc::ptr_eq(&self.actions, &other.actions)
            && self.first_level == other.first_level
            && self.chips.as_ref().map(Arc::as_ptr) == other.chips.as_ref().map(Arc::as_ptr)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.level_names()).finish()
    }
}

fn level_named(levels: &[Blueprint], name: &str) -> Option<usize> {
    let position =
        |is_it: &dyn Fn(&str) -> bool| levels.iter().position(|level| is_it(&level.name));
    position(&|known| known == name).or_else(|| position(&|known| same_name(known, name)))
}

fn plain(message: String) -> Complaint {
    Complaint { field: None, message, suggestion: None }
}

fn unknown<'a>(
    field: &'static str,
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Complaint {
    let suggestion = did_you_mean(name, known).map(Name::from);
    Complaint { field: Some(field), message: format!("unknown {what} `{name}`"), suggestion }
}

/// Every id and tag in the game, folded, if any field refers to one.
fn names_in_use(levels: &[Blueprint]) -> BTreeSet<Name> {
    let kinds = || levels.iter().flat_map(|level| &level.kinds);
    if kinds()
        .flat_map(|kind| &kind.references)
        .all(|reference| reference.target != Target::IdOrTag)
    {
        return BTreeSet::new();
    }
    let ids = levels.iter().flat_map(|level| level.ids.values());
    ids.chain(kinds().flat_map(|kind| &kind.spec.tags)).map(|name| folded(name)).collect()
}

fn check_reference(
    Reference { field, name, target }: &Reference,
    level: &Blueprint,
    names: &BTreeSet<Name>,
) -> Result<(), Complaint> {
    match target {
        Target::IdOrTag if !names.contains(&folded(name)) => {
            Err(unknown(field, "id or tag", name, names.iter().map(Name::as_str)))
        }
        Target::Prefab if level.prefab(name).is_none() => Err(unknown(
            field,
            "type with a size",
            name,
            level.prefabs.iter().map(|prefab| prefab.name.as_str()),
        )),
        _ => Ok(()),
    }
}

/// Turns the level that a door names into an index, and checks its spawn.
fn resolve_exit(levels: &mut [Blueprint], own_level: usize, kind: usize) -> Result<(), Complaint> {
    let exit = &levels[own_level].kinds[kind].exit;
    let level = match &exit.level {
        None if exit.spawn.is_none() && exit.offset.is_none() => return Ok(()),
        None => own_level,
        Some(Value::Number(index)) if (*index as usize) < levels.len() => *index as usize,
        Some(written) => {
            let name = written.as_text().map_or_else(|| written.to_string(), str::to_owned);
            let known = levels.iter().map(|level| level.name.as_str());
            level_named(levels, &name).ok_or_else(|| unknown("level", "level", &name, known))?
        }
    };
    if let Some(spawn) = exit.spawn.as_ref().filter(|spawn| levels[level].spawn(spawn).is_none()) {
        return Err(unknown(
            "spawn",
            "spawn",
            spawn,
            levels[level].spawns.iter().map(|(name, _)| name.as_str()),
        ));
    }
    levels[own_level].kinds[kind].exit.level = Some((level as u32).into());
    Ok(())
}

/// Objects to each spawn that is in a wall. A `main` that nobody chose is lifted clear instead.
fn check_spawns(
    level: &mut Blueprint,
    main_was_given: bool,
    report: &mut impl FnMut(Subject, Complaint),
) {
    let stage = Stage::new(level);
    let mut spawns = std::mem::take(&mut level.spawns);
    let space = Space { level, stage: &stage };
    for (name, position) in &mut spawns {
        for character in &level.placed[..level.players] {
            let filter = level.kind(character.kind).filter;
            let at = |position| Aabb::at(position, character.bounds.size());
            let wall = |position| {
                space.solids_in(&at(position), filter, |near| !Flags::is_free(near.flags))
            };
            while let Some(wall) = wall(*position).filter(|_| !main_was_given && name == "main") {
                position.y = wall.top;
            }
            let fault = if !Aabb::WORLD.contains(&at(*position)) {
                "outside the world, whose limit is 50,000 units each way".into()
            } else if let Some(Aabb { left, bottom, right, top }) = wall(*position) {
                format!(
                    "inside a wall: the character would overlap the solid from [{left}, {bottom}] to [{right}, {top}]"
                )
            } else {
                continue;
            };
            report(Subject::Spawn(name.clone()), plain(format!("the spawn `{name}` is {fault}")));
            break;
        }
    }
    level.spawns = spawns;
    level.settle_spawns();
}
