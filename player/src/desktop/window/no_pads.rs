//! In place of gamepads, where they are not built in.

use crate::{Button, Session};

pub(super) struct Pads;

impl Pads {
    pub(super) fn new(_log: fn(&str)) -> Self {
        Self
    }

    pub(super) fn changes(&mut self, _: &mut Session) -> Vec<(Button, bool)> {
        Vec::new()
    }
}
