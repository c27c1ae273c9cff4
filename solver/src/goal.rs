//! The goals that the solver can be given, and the entities that each stands for.

use std::collections::BTreeSet;

use gamma_engine::rules::Rule;
use gamma_engine::{
    Entity, EntityRef, Event, EventKind, Game, Input, Name, World, did_you_mean, offering,
    same_name,
};

use crate::info::GameInfo;
use crate::{rules, stock};

/// What the first player's character has to reach.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    /// Any door of the first level, or any `go` or `finish` of a rule there, wherever it leads.
    #[default]
    AnyDoor,
    /// Anything, in any level, that starts with this id or tag. Touching it is enough.
    /// If nothing has it, it may be the name of a level to get to.
    Named(String),
    /// The end of the game, through as many doors as it takes.
    End,
}

impl Goal {
    /// The end of the game if it has one, and otherwise any door.
    pub fn furthest(game: &Game) -> Self {
        if Self::End.check(game).is_ok() { Self::End } else { Self::AnyDoor }
    }

    /// Fails if the game has nothing that this could mean. It searches for no way there.
    pub fn check(&self, game: &Game) -> Result<(), GoalError> {
        if game.players() == 0 {
            return Err(GoalError::NoCharacter);
        }
        GameInfo::new(game, usize::MAX).map_or(Ok(()), |it| Targets::of(self, &it).map(drop))
    }
}

/// Why a game cannot be asked about a goal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GoalError {
    /// The game has no players.
    #[error("this game has no character to steer")]
    NoCharacter,
    /// The list of what the levels hold does not fit in the memory allowed, so no collectable can be named.
    #[error("this game's levels alone need more memory than is allowed")]
    TooLarge,
    /// The level of this name has no door.
    #[error("the level `{}` has no door", .0.escape_debug())]
    NoDoor(Name),
    /// Every door leads on, and neither a rule nor the game's own code could end it.
    #[error(
        "this game has no end: it needs a door with neither `level` nor `spawn`, or a rule with `finish`"
    )]
    NoEnd,
    /// The inputs that were given as a way to the goal do not reach it.
    #[error("these inputs do not reach the goal")]
    NotARoute,
    /// Nothing but a character has this id or tag.
    #[error("nothing to reach has the id or tag `{}`{}", name.escape_debug(), offering(suggestion.as_deref()))]
    Unknown {
        /// What was asked for.
        name: String,
        /// A name that is much like it.
        suggestion: Option<Name>,
    },
}

/// A goal, looked up in a game.
#[derive(Clone)]
pub(crate) struct Targets {
    /// What to steer towards.
    pub(crate) entities: BTreeSet<Entity>,
    /// What has to happen.
    event: EventKind,
    /// The indexes of the rules whose `go` or `finish` would do as well.
    pub(crate) rules: BTreeSet<usize>,
    /// The level that such a rule has to lead to; with `None`, any will do.
    level: Option<usize>,
}

impl Targets {
    pub(crate) fn of(goal: &Goal, game_info: &GameInfo) -> Result<Self, GoalError> {
        let first = game_info.start();
        let (targets, error) = match goal {
            Goal::AnyDoor => {
                let is_here = |it: &EntityRef| first.get(it.handle()).is_some();
                let doors =
                    Self::new(game_info, EventKind::Door, |it| it.has_tag("door") && is_here(it));
                let doors =
                    doors.or_by_rule(first, |rule, _| rules::applies_in(rule, first.level()));
                (doors, GoalError::NoDoor(first.level_name().into()))
            }
            Goal::End => {
                let is_last = |it: &EntityRef| it.has_tag("door") && it.destination().is_none();
                let doors = Self::new(game_info, EventKind::Finished, is_last);
                (doors.or_by_rule(first, |_, to| to.is_none()), GoalError::NoEnd)
            }
            Goal::Named(name) => {
                let is_it = |it: &EntityRef| it.has_tag(name) || same_name(&it.id(), name);
                let named = Self::new(game_info, EventKind::Touched, is_it);
                if !named.entities.is_empty() {
                    return Ok(named);
                }
                let level = first.game().level_named(name);
                let leads_there = |it: &EntityRef| {
                    it.has_tag("door") && it.destination().is_some_and(|to| Some(to.level) == level)
                };
                let doors = Self { level, ..Self::new(game_info, EventKind::Door, leads_there) };
                (
                    doors.or_by_rule(first, |_, to| to.is_some() && to == level),
                    unknown(name, game_info),
                )
            }
        };
        let may_end_itself = *goal == Goal::End && game_info.unknown_rule.is_some();
        let is_empty = targets.entities.is_empty() && targets.rules.is_empty();
        if is_empty && !may_end_itself { Err(error) } else { Ok(targets) }
    }

    pub(crate) fn collectables(game_info: &GameInfo) -> Self {
        Self::new(game_info, EventKind::Collected, |it| stock::is_pickup(*it))
    }

    /// Nothing to steer towards. Only the end of the game meets it.
    pub(crate) fn none() -> Self {
        let (entities, rules) = Default::default();
        Self { entities, event: EventKind::Finished, rules, level: None }
    }

    fn new(game_info: &GameInfo, event: EventKind, is_wanted: impl Fn(&EntityRef) -> bool) -> Self {
        Self {
            entities: game_info.entities().filter(is_wanted).map(|it| it.handle()).collect(),
            event,
            rules: BTreeSet::new(),
            level: None,
        }
    }

    /// Adds the rules that have an exit which `is_wanted`: to a level, or with `None` to the end.
    fn or_by_rule(self, world: &World, is_wanted: impl Fn(&Rule, Option<usize>) -> bool) -> Self {
        let all = world.game().rules().iter().enumerate();
        let wanted = all.filter(|(_, rule)| rules::exits(rule).any(|to| is_wanted(rule, to)));
        Self { rules: wanted.map(|it| it.0).collect(), ..self }
    }

    /// Whether an entity counts as reached even if the character cannot pay for it.
    pub(crate) fn needs_only_a_touch(&self) -> bool {
        self.event == EventKind::Touched
    }

    /// How many of `inputs` it takes to reach a target from `start`, if they do.
    pub(crate) fn ticks_to_meet(&self, start: &World, inputs: &[Input]) -> Option<usize> {
        let mut world = start.clone();
        let last = inputs.iter().position(|&input| {
            let character = world.character().handle();
            world.step(&[input]);
            self.met(&world, character).next().is_some()
        });
        last.map(|it| it + 1)
    }

    /// The targets that the latest tick reached; for the end of the game or a rule's exit, any entity.
    /// `character` is the handle that the character had when the tick began.
    pub(crate) fn met<'a>(
        &'a self,
        world: &'a World,
        character: Entity,
    ) -> impl Iterator<Item = Entity> + 'a {
        let takes_exits = self.event == EventKind::Door && !self.rules.is_empty();
        world.events().iter().filter_map(move |event| {
            let &Event { kind, entity, other, .. } = event;
            match kind {
                // A game that starts again arrives too, before it plays.
                EventKind::Arrived if takes_exits && world.ticks_in_play() > 0 => {
                    self.level.is_none_or(|it| it == world.level()).then_some(entity)
                }
                EventKind::Finished if takes_exits => self.level.is_none().then_some(entity),
                _ if kind != self.event => None,
                EventKind::Finished => Some(entity),
                _ if entity == character => other.filter(|it| self.entities.contains(it)),
                _ => {
                    (other == Some(character) && self.entities.contains(&entity)).then_some(entity)
                }
            }
        })
    }
}

fn unknown(name: &str, game_info: &GameInfo) -> GoalError {
    let levels = game_info.start().game().level_names();
    let mut known: BTreeSet<_> = levels.filter(|it| !same_name(it, name)).map(Name::from).collect();
    for entity in game_info.entities() {
        known.extend(entity.tags().map(Name::from));
        known.extend(Some(entity.id()).filter(|id| !id.starts_with('#')));
    }
    let suggestion = did_you_mean(name, known.iter().map(Name::as_str)).map(Name::from);
    GoalError::Unknown { name: name.into(), suggestion }
}
