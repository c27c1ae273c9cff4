//! Where the sticks and the mouse are. A tick sees only their latest positions.

use std::collections::BTreeMap;

use gamma_engine::{Analog, Input};
use glam::DVec2;

/// A stick that is pushed by less than this share of its travel is at rest.
const DEAD_ZONE: f64 = 0.15;

/// The positions of every stick and of the mouse.
#[derive(Default)]
pub(crate) struct Positions {
    /// By gamepad, for the sticks that are not at rest. The push is 1 at the rim.
    sticks: BTreeMap<(usize, Analog), DVec2>,
    /// In pixels of the frame, while the mouse is over it and was used after the right stick.
    pub(crate) mouse: Option<DVec2>,
}

impl Positions {
    /// Rescales the push so that it rises from zero at the edge of the dead zone.
    pub(crate) fn move_stick(&mut self, pad: usize, stick: Analog, push: DVec2) {
        let length = (push.length().min(1.0) - DEAD_ZONE) / (1.0 - DEAD_ZONE);
        if length > 0.0 {
            self.sticks.insert((pad, stick), push.normalize_or_zero() * length);
            self.mouse.take_if(|_| (pad, stick) == (0, Analog::RightStick));
        } else {
            self.sticks.remove(&(pad, stick));
        }
    }

    /// One position of one of so many `players`, as an input. Gamepads go to the players in turn.
    /// The mouse is the first player's, and `to_level` says where in the level a pixel is.
    pub(crate) fn input(
        &self,
        which: Analog,
        (player, players): (usize, usize),
        to_level: impl Fn(DVec2) -> Option<DVec2>,
    ) -> Input {
        let position = if which == Analog::Pointer {
            self.mouse.filter(|_| player == 0).and_then(to_level)
        } else {
            let is_own =
                |&(pad, stick): &(usize, Analog)| stick == which && pad % players == player;
            self.sticks.iter().find(|(stick, _)| is_own(stick)).map(|(_, &push)| push)
        };
        let whole = |it: DVec2| (it * f64::from(Analog::SCALE)).round().as_ivec2().to_array();
        position.map_or(Input::NONE, |position| Input::NONE.with_analog(which, whole(position)))
    }
}
