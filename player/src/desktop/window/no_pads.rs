//! In place of gamepads, where they are not built in.

use crate::Button;

pub(super) struct Pads;

impl Pads {
    pub(super) fn new(_log: fn(&str)) -> Self {
        Self
    }

    pub(super) fn changes(&mut self) -> Vec<(Button, bool)> {
        Vec::new()
    }
}
