//! Stands in for `playback` in a build without sound.

use gamma_levels::Sound;

use crate::command::Command;

pub(crate) struct Playback;

impl Playback {
    pub(crate) fn start() -> Self {
        Self
    }

    pub(crate) fn send(&self, _: Command) {}
}

/// Without a decoder, every file passes.
pub(crate) fn decode(_: &Sound) -> Result<(), String> {
    Ok(())
}
