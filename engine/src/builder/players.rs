//! More characters for a game that is already built, as when it is played over a network.

use std::collections::BTreeMap;

use crate::level::{Blueprint, Placed};
use crate::{Game, Name};

/// The most characters that a level may have.
pub(super) const MAX_PLAYERS: usize = 256;

/// The id of a player's character unless its spec has one. Players count from zero.
pub(super) fn character_id(player: usize) -> Name {
    if player == 0 { "character".into() } else { format!("character{}", player + 1).into() }
}

impl Game {
    /// The same game with at least this many characters, up to 256, as if each level had been given
    /// [`players`](crate::Level::players). A game that has no character gets none.
    pub fn with_players(mut self, count: usize) -> Self {
        let count = count.min(MAX_PLAYERS);
        if (1..count).contains(&self.players()) {
            self.levels =
                self.levels.iter().map(|level| level.with_players(count).into()).collect();
        }
        self
    }
}

impl Blueprint {
    /// Copies its last character. Characters come first, so every other entity's index moves up.
    fn with_players(&self, count: usize) -> Self {
        let (last, added) = (self.placed[self.players - 1], count - self.players);
        let moved = |index: u32| index + if index < self.players as u32 { 0 } else { added as u32 };
        let mut level = Self {
            players: count,
            listed: self.listed + added,
            tables: Vec::new(),
            by_archetype: Default::default(),
            names: Default::default(),
            layout: Default::default(),
            fingerprint: Default::default(),
            ..self.clone()
        };
        let mut ids: BTreeMap<_, _> =
            self.ids.iter().map(|(&at, id)| (moved(at), id.clone())).collect();
        let (mut by_id, mut placed) = ((*self.by_id).clone(), self.placed.to_vec());
        by_id.values_mut().for_each(|index| *index = moved(*index));
        level.terrain.iter_mut().for_each(|terrain| terrain.index = moved(terrain.index));
        for player in self.players..count {
            let mut archetype = self.archetype(last.archetype).clone();
            archetype.spec = archetype.spec.set("player", player as u32 + 1);
            archetype.player = player;
            placed.insert(player, Placed { archetype: level.archetypes.len() as u32, ..last });
            level.archetypes.push(archetype.into());
            ids.insert(player as u32, character_id(player));
            by_id.entry(character_id(player)).or_insert(player as u32);
        }
        (level.ids, level.by_id, level.placed) = (ids.into(), by_id.into(), placed.into());
        level.assign_storage();
        level
    }
}
