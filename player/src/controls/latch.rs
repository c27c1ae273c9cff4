//! Keeps presses and releases until a tick has seen them.

use gamma_engine::Input;

/// More changes than this of one action are not kept waiting: play would lag behind the player.
const LONGEST_QUEUE: u8 = 8;

/// One player's actions. Each changes at most once a tick, so every tap is seen, and seen once.
#[derive(Clone, Default)]
pub(super) struct Latch {
    /// What the player holds now.
    held: Input,
    /// What the last tick saw.
    seen: Input,
    /// For each action, how many changes lead from `seen` to `held`.
    changes: [u8; u32::BITS as usize],
}

impl Latch {
    pub(super) fn hold(&mut self, held: Input) {
        let changed = held.bits() ^ std::mem::replace(&mut self.held, held).bits();
        for (bit, changes) in self.changes.iter_mut().enumerate() {
            *changes += (changed >> bit & 1) as u8;
            if *changes > LONGEST_QUEUE {
                *changes -= 2;
            }
        }
    }

    /// The input for the next tick.
    pub(super) fn take(&mut self) -> Input {
        for (bit, changes) in self.changes.iter_mut().enumerate().filter(|(_, it)| **it > 0) {
            *changes -= 1;
            self.seen = Input(self.seen.bits() ^ 1 << bit);
        }
        self.seen
    }

    /// Forgets the taps that are waiting, and keeps what is held.
    pub(super) fn skip_to_present(&mut self) {
        *self = Self { held: self.held, seen: self.held, ..Self::default() };
    }
}
