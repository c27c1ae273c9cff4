//! What can be asked of a peer.

use std::time::Duration;

use gamma_engine::{Input, World};

use super::{Guest, Notice, Role, Rollback, Waiting};

/// A silence of this length is worth [showing](Waiting::Player).
const NOTICEABLE: Duration = Duration::from_millis(500);

impl Rollback {
    /// The world to show: the latest, guesses and all.
    ///
    /// After a call that plays a tick, its [`events`](World::events) are those to show now. Each is
    /// among them once, however often its own tick is played.
    pub fn world(&self) -> &World {
        &self.prediction.shown
    }

    /// The world at a recent tick, once no guess is left in it. Every peer's is then the same.
    pub fn confirmed(&self, tick: u64) -> Option<&World> {
        Some(&self.prediction.confirmed_frame(tick)?.world)
    }

    /// Each player's input in the step that led to that [confirmed](Self::confirmed) world.
    pub fn confirmed_inputs(&self, tick: u64) -> Option<&[Input]> {
        Some(&self.prediction.confirmed_frame(tick)?.inputs[..self.roster.as_ref()?.players()])
    }

    /// The latest tick that stays as it is for the others too, even if this peer vanishes now: it is
    /// confirmed here, and they have this player's inputs for it.
    pub fn acknowledged_tick(&self) -> u64 {
        let acknowledged = self.roster.as_ref().map_or(0, |roster| roster.acknowledged(roster.me));
        self.world().tick() - self.prediction.tick + acknowledged.min(self.prediction.confirmed)
    }

    /// Which player this is, once the game has begun.
    pub fn player(&self) -> Option<usize> {
        self.roster.as_ref().map(|roster| roster.me)
    }

    /// What the game is waiting for, unless it is running.
    pub fn waiting(&self) -> Option<Waiting> {
        let (present, players) = match (&self.roster, &self.role) {
            (Some(roster), _) => {
                let is_silent =
                    |&other: &usize| roster.silence(other, self.socket.now()) > NOTICEABLE;
                return roster.others().find(is_silent).map(Waiting::Player);
            }
            (_, Role::Host(host)) => host.attendance(),
            (_, Role::Guest(Guest { attendance: Some(attendance), .. })) => *attendance,
            _ => return Some(Waiting::Host),
        };
        Some(Waiting::Players { present, players })
    }

    /// What has happened to the other players since the last call.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    /// How often it has gone back.
    pub fn rollbacks(&self) -> u64 {
        self.prediction.rollbacks
    }

    /// Whether every other player has left. The game goes on, and those players hold nothing.
    pub fn is_alone(&self) -> bool {
        self.roster.as_ref().is_some_and(|roster| roster.others().next().is_none())
    }
}
