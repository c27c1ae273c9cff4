//! In place of gamepads, where they are not built in.

use crate::play::controls::Button;

pub(super) struct Pads;

impl Pads {
    pub(super) fn new() -> Self {
        Self
    }

    pub(super) fn changes(&mut self) -> Vec<(Button, bool)> {
        Vec::new()
    }
}
