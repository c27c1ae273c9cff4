//! Chips that live only as long as an entity does, or while a level is played.

use serde::{Deserialize, Serialize};

use super::runtime::Command;
use super::{ChipStates, Context, Signal, Target};
use crate::{Entity, World};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Tie {
    Entity(Entity),
    /// A character, whose handle changes from level to level.
    Player(usize),
    /// By its [id](World::level_id).
    Level(u32),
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
    pub(super) fn of(entity: Entity, world: &World) -> Self {
        let is_character = (entity.index as usize) < world.game.players();
        if is_character { Self::Player(entity.index as usize) } else { Self::Entity(entity) }
    }

    pub(super) fn entity(self, world: &World) -> Option<Entity> {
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
}
