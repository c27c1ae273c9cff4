//! Stands in for `playback` in a build without sound.

use gamma_levels::Sound;

use crate::Volumes;

pub(crate) struct Playback;

impl Playback {
    pub(crate) fn start() -> Self {
        Self
    }

    pub(crate) fn prepare(&self, _: Vec<Sound>) {}

    pub(crate) fn play(&self, _: Sound) {}

    pub(crate) fn set_music(&self, _: Option<Sound>) {}

    pub(crate) fn set_volumes(&self, _: Volumes) {}
}

/// There is no decoder to find fault with.
pub(crate) fn decode(_: &Sound) -> Result<(), String> {
    Ok(())
}
