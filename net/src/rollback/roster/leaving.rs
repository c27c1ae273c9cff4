//! Dropping a player, and agreeing on the last of their inputs.
//!
//! A peer drops a player who is silent, holds the game up or has another hash, and never heeds them
//! again. Its status says so, which splits the players in two, and whoever hears it drops the side
//! that they are not on. A goodbye is a status that drops everybody.
//!
//! Those who remain may each have more or fewer of the dropped player's inputs, and go on passing them
//! round. A peer makes its log final once every other has dropped the same players and has no more of
//! that log than it does. None of them can then come by more, so all end it at the same length.

use std::collections::VecDeque;
use std::time::Duration;

use super::Roster;
use crate::packet::Checksum;
use crate::rollback::TIMEOUT;

impl Roster {
    /// Drops the players whose hash differs from one of `own`, and gives the tick of one such.
    pub(in crate::rollback) fn compare(
        &mut self,
        own: &VecDeque<Checksum>,
        now: Duration,
    ) -> Option<u64> {
        let mut dispute = None;
        for other in self.others() {
            let status = self.players[other].status;
            // A peer that has dropped this one plays another game from then on.
            let latest = status.checksum.filter(|_| status.dropped >> self.me & 1 == 0);
            let differs = |theirs: Checksum| {
                own.iter().copied().find(|it| it.tick == theirs.tick && it.hash != theirs.hash)
            };
            if let Some(checksum) = status.dispute.into_iter().chain(latest).find_map(differs) {
                self.drop_players(1 << other, now);
                dispute = Some(checksum);
                self.players[self.me].status.dispute = dispute;
            }
        }
        dispute.map(|checksum| checksum.tick)
    }

    /// Takes sides as the others say, drops the silent, and ends the logs that are agreed on.
    pub(in crate::rollback) fn review(&mut self, confirmed: u64, now: Duration) {
        for other in self.others() {
            let status = self.players[other].status;
            // In a dispute, a peer is believed only once its hash has been found right.
            let is_believed = status.dispute.is_none_or(|it| it.tick <= confirmed);
            if is_believed && self.others().any(|it| it == other) {
                let drops_me = status.dropped >> self.me & 1 == 1;
                self.drop_players(if drops_me { !status.dropped } else { status.dropped }, now);
            }
        }
        // A peer that has lost its own connection drops all at once, and so splits no others.
        if self.others().any(|other| self.silence(other, now) > TIMEOUT) {
            self.drop_players(self.mask(|other| self.silence(other, now) > TIMEOUT / 2), now);
        }
        let dropped = self.dropped();
        for player in (0..self.players()).filter(|player| dropped >> player & 1 == 1) {
            let length = self.players[player].log.len();
            let mut statuses = self.others().map(|other| self.players[other].status);
            let is_agreed = statuses.all(|it| it.dropped == dropped && it.inputs[player] <= length);
            self.players[player].log.is_final |= is_agreed;
        }
    }

    /// For a game that has long stood still: drops those whose inputs are furthest behind, or
    /// everybody if it is an agreement that never comes.
    pub(in crate::rollback) fn drop_laggards(&mut self, now: Duration) {
        let laggards = self.mask(|other| self.players[other].log.len() == self.known());
        self.drop_players(if laggards == 0 { u8::MAX } else { laggards }, now);
    }

    /// `mask` has a bit for each player.
    pub(in crate::rollback) fn drop_players(&mut self, mask: u8, now: Duration) {
        for other in self.others().filter(|other| mask >> other & 1 == 1) {
            self.players[self.me].status.dropped |= 1 << other;
            self.players[other].heard_at = now;
        }
    }

    fn mask(&self, is_in: impl Fn(usize) -> bool) -> u8 {
        self.others().filter(|&other| is_in(other)).map(|other| 1 << other).sum()
    }
}
