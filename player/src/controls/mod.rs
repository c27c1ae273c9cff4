//! From keys and buttons, whenever they change, to each player's input for each tick.

mod analog;
mod latch;

use std::collections::BTreeSet;

use gamma_engine::{Game, Input};
use gamma_levels::Key;
pub(crate) use gamma_levels::keymap::{Keymap, Slot};
use glam::DVec2;

use self::analog::Positions;
use self::latch::Latch;

/// A key of the keyboard, or a button of the mouse or of one gamepad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Button {
    /// Which key or button.
    pub key: Key,
    /// Which gamepad, counting from zero. Zero for the keyboard and the mouse too.
    pub pad: usize,
}

/// The buttons that are playing the game.
pub(crate) struct Controls {
    pub(crate) keymap: Keymap,
    pub(crate) positions: Positions,
    down: BTreeSet<Button>,
    /// What the first player holds by touch.
    touched: Input,
    latches: Vec<Latch>,
}

impl Controls {
    pub(crate) fn new(keymap: Keymap) -> Self {
        let latches = vec![Latch::default(); keymap.players()];
        let (positions, down, touched) = Default::default();
        Self { keymap, positions, down, touched, latches }
    }

    /// Buttons that are down stay down, and take on their new meaning.
    pub(crate) fn set_keymap(&mut self, keymap: Keymap) {
        self.latches.resize(keymap.players(), Latch::default());
        self.keymap = keymap;
        self.latch();
    }

    pub(crate) fn set(&mut self, button: Button, is_down: bool) {
        if if is_down { self.down.insert(button) } else { self.down.remove(&button) } {
            self.latch();
        }
    }

    /// Holds the actions that were `pressed` by touch, and lets go of those that are no longer `held`.
    pub(crate) fn touch(&mut self, pressed: Input, held: Input) {
        self.touched = Input((self.touched | pressed).bits() & held.bits());
        self.latch();
    }

    pub(crate) fn release_all(&mut self) {
        (self.positions, self.touched) = Default::default();
        self.down.clear();
        self.latch();
    }

    /// Forgets the taps that no tick has seen, when there will be no tick for a while.
    pub(crate) fn forget_taps(&mut self) {
        self.latches.iter_mut().for_each(Latch::skip_to_present);
    }

    /// Each player's input for the next tick of `game`. `to_level` says where in the level a pixel is.
    pub(crate) fn take(
        &mut self,
        game: &Game,
        to_level: impl Fn(DVec2) -> Option<DVec2>,
    ) -> impl Iterator<Item = Input> {
        let (positions, players) = (&self.positions, self.latches.len());
        self.latches.iter_mut().enumerate().map(move |(player, latch)| {
            let analog = game.analog().map(|it| positions.input(it, (player, players), &to_level));
            analog.fold(latch.take(), |input, position| input | position)
        })
    }

    fn latch(&mut self) {
        for (player, latch) in self.latches.iter_mut().enumerate() {
            let slots =
                self.down.iter().flat_map(|&button| self.keymap.slots_of(button.key, button.pad));
            let own = slots.filter(|slot| slot.0 == player);
            let touched = if player == 0 { self.touched } else { Input::NONE };
            latch.hold(own.fold(touched, |held, slot| held | slot.1));
        }
    }
}
