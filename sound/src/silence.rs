//! Stands in for `playback` in a build without sound.

#[cfg(not(target_family = "wasm"))]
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
#[cfg(not(target_family = "wasm"))]
pub(crate) fn decode(_: &Sound) -> Result<(), String> {
    Ok(())
}

/// Without a decoder, the file as it is.
#[cfg(not(target_family = "wasm"))]
pub fn for_browsers(sound: &Sound) -> Result<Vec<u8>, String> {
    Ok(sound.bytes.to_vec())
}
