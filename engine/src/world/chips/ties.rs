//! Chips that live only as long as an entity does, or while a level is played.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::runtime::Command;
use super::{ChipStates, Context, Signal, Target};
use crate::physics::Space;
use crate::storage::Flags;
use crate::{Entity, Identity, Name, Vector, WORLD_REACH, World};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Tie {
    Entity(Entity),
    /// A character, whose handle changes from level to level.
    Player(usize),
    /// By its [id](World::level_id).
    Level(u32),
}

/// What a chip is tied to, as a save holds it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum TieProgress {
    /// This player's character.
    Player(usize),
    /// The level at this path.
    Level(Name),
    /// An entity of the level at a path. It is known by its id, or else by where it starts and by how
    /// many before it start there too.
    Placed { level: Name, id: Option<Name>, home: Vector, rank: usize },
    /// An entity that was spawned in the level at a path: the one of its prefab that is nearest to a place.
    Spawned { level: Name, prefab: Option<Name>, at: Vector },
}

/// Ties. A chip has one at most, until it ends. They are checked at the end of each tick, so a chip
/// hears of the death that ends it. Its signal is then `removed`.
impl Context<'_> {
    /// Ends the chips when an entity dies or is removed. They are paused while another level is played,
    /// unless the entity is a character, which they follow.
    pub fn tie<'t>(&mut self, chips: impl Into<Target<'t>>, entity: Entity) {
        self.tie_each(chips.into(), Tie::of(entity, self.world));
    }

    /// Ends the chips when the level that is being played is left.
    pub fn tie_to_level<'t>(&mut self, chips: impl Into<Target<'t>>) {
        self.tie_each(chips.into(), Tie::Level(self.world.level_id()));
    }

    /// The entity to which this chip is [tied](Self::tie), or else its nearest ancestor that is.
    pub fn entity(&self) -> Option<Entity> {
        self.states.entity_of(self.me, self.world)
    }

    fn tie_each(&mut self, chips: Target, tie: Tie) {
        self.for_each(chips, |cx, slot| cx.states.tie(slot, tie));
    }

    /// Ends, pauses and resumes chips as their ties require.
    pub(super) fn check_ties(&mut self) {
        self.states.ties.retain(|(_, tie)| tie.is_some());
        // A hook may add a tie before the one that is being checked, so this goes by slots.
        let mut at = 0;
        while let Some(&(slot, tie)) = self.states.ties.get(at) {
            // An entity of a level that has been generated anew is gone, rather than away.
            let is_idle = |it: Entity| {
                self.world
                    .idle
                    .get(it.level_number())
                    .is_some_and(|idle| idle.blueprint.id() == it.level)
            };
            let is_away = matches!(tie, Some(Tie::Entity(it)) if is_idle(it));
            let holds = tie.is_none_or(|tie| is_away || tie.holds(self.world));
            at += 1;
            if !holds {
                self.queues.commands.push(Command::End(slot, Signal::REMOVED));
            } else if self.states.status(slot).is_running()
                && self.states.slots[slot].is_away != is_away
            {
                self.states.slots[slot].is_away = is_away;
                self.update_pauses(slot);
            } else {
                continue;
            }
            self.run_commands();
            at = self.states.ties.partition_point(|it| it.0 <= slot);
        }
    }

    /// Ends every chip that is tied to anything. The ties go first, since their entities are no more.
    pub(super) fn end_tied(&mut self) {
        let tied = self.states.ties.drain(..).filter(|(_, tie)| tie.is_some());
        self.queues.commands.extend(tied.map(|(slot, _)| Command::End(slot, Signal::REMOVED)));
    }
}

impl ChipStates {
    pub(super) fn tie(&mut self, slot: usize, tie: Tie) {
        match self.ties.binary_search_by_key(&slot, |it| it.0) {
            _ if !self.is_in_play(slot) => {}
            Ok(at) => self.ties[at].1 = Some(tie),
            Err(at) => self.ties.insert(at, (slot, Some(tie))),
        }
    }

    pub(super) fn untie(&mut self, slot: usize) {
        if let Ok(at) = self.ties.binary_search_by_key(&slot, |it| it.0) {
            self.ties[at].1 = None;
        }
    }

    pub(super) fn tie_of(&self, slot: usize) -> Option<Tie> {
        self.ties[self.ties.binary_search_by_key(&slot, |it| it.0).ok()?].1
    }

    pub(super) fn entity_of(&self, slot: usize, world: &World) -> Option<Entity> {
        self.layout.lineage(slot).find_map(|slot| self.tie_of(slot)?.entity(world))
    }
}

impl Tie {
    fn of(entity: Entity, world: &World) -> Self {
        let is_character = (entity.index as usize) < world.game.players();
        if is_character { Self::Player(entity.index as usize) } else { Self::Entity(entity) }
    }

    fn entity(self, world: &World) -> Option<Entity> {
        match self {
            Self::Entity(entity) => Some(entity),
            Self::Player(player) => Some(world.characters().nth(player)?.handle()),
            Self::Level(_) => None,
        }
    }

    fn holds(self, world: &World) -> bool {
        match self {
            Self::Level(level) => level == world.level_id(),
            _ => self.entity(world).and_then(|it| world.get(it)).is_some_and(|it| it.is_alive()),
        }
    }

    /// `None` if what it was tied to is gone.
    pub(super) fn progress(self, world: &World) -> Option<TieProgress> {
        let entity = match self {
            Self::Player(player) => return Some(TieProgress::Player(player)),
            Self::Level(level) => {
                return Some(TieProgress::Level(
                    space(world, usize::from(level as u16))?.level.path.clone(),
                ));
            }
            Self::Entity(entity) => entity,
        };
        let space =
            space(world, entity.level_number().into()).filter(|space| space.holds(entity))?;
        let (level, index, placed) = (space.level.path.clone(), entity.index, &space.level.placed);
        Some(match placed.get(index as usize).map(|it| it.bounds().position()) {
            Some(home) => {
                let before = placed[..index as usize].iter();
                let rank = before.filter(|it| it.bounds().position() == home).count();
                TieProgress::Placed { level, id: space.level.ids.get(&index).cloned(), home, rank }
            }
            None => {
                let prefab = Identity::of(space, index).prefab().map(Name::from);
                TieProgress::Spawned { level, prefab, at: space.bounds(index).position() }
            }
        })
    }
}

impl TieProgress {
    /// How a save knows an entity; `None` if it is gone.
    pub(crate) fn of(entity: Entity, world: &World) -> Option<Self> {
        Tie::of(entity, world).progress(world)
    }

    /// The entity that each means in a world that has been resumed. They were all different ones.
    pub(crate) fn entities(all: &[Self], world: &World) -> Vec<Option<Entity>> {
        let mut taken = FxHashSet::default();
        let ties =
            all.iter().map(|it| it.find(world, &taken).inspect(|&tie| _ = taken.insert(tie)));
        ties.map(|tie| tie?.entity(world)).collect()
    }

    /// Finds it in a world that has been resumed. Of spawned entities that are as near as each other,
    /// one that is not in `taken` comes first.
    pub(super) fn find(&self, world: &World, taken: &FxHashSet<Tie>) -> Option<Tie> {
        let at_path =
            |path: &Name| space(world, world.game.level_paths().position(|it| it == path)?);
        match self {
            Self::Player(player) => Some(Tie::Player(*player)),
            Self::Level(path) => Some(Tie::Level(at_path(path)?.level.id())),
            Self::Placed { level, id, home, rank } => {
                let space = at_path(level)?;
                let placed = space.level.placed.iter().zip(0..);
                let mut there = placed.filter(|(it, _)| it.bounds().position() == *home);
                let by_id = id.as_ref().and_then(|id| space.level.index_of(id));
                Some(Tie::Entity(space.entity(by_id.or_else(|| Some(there.nth(*rank)?.1))?)))
            }
            Self::Spawned { level, prefab, at } => {
                let space = at_path(level)?;
                let alike = space.state.bodies.iter().filter(|body| {
                    body.index as usize >= space.level.placed.len()
                        && body.flags.contains(Flags::ALIVE)
                        && Identity::of(space, body.index).prefab() == prefab.as_deref()
                });
                let ranked = alike.map(|body| {
                    let (tie, gap) = (
                        Tie::Entity(space.entity(body.index)),
                        body.bounds.position() - at.within(WORLD_REACH),
                    );
                    ((gap.x.abs() + gap.y.abs(), taken.contains(&tie)), tie)
                });
                ranked.min_by_key(|it| it.0).map(|it| it.1)
            }
        }
    }
}

/// A level that is being played or has been.
fn space(world: &World, number: usize) -> Option<Space<'_>> {
    if number == world.level() {
        return Some(world.space());
    }
    Some(world.idle.get(number.try_into().ok()?)?.space())
}
