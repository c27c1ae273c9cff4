//! In place of gamepads, where they are not built in.

use crate::{Button, Session};

pub(crate) struct Pads;

impl Pads {
    pub(crate) fn new(_log: fn(&str)) -> Self {
        Self
    }

    pub(crate) fn changes(&mut self, _: &mut Session) -> Vec<(Button, bool)> {
        Vec::new()
    }
}
