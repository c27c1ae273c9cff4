//! What the game's thread asks of the thread that plays.

use gamma_levels::Sound;

#[cfg_attr(not(feature = "playback"), expect(dead_code, reason = "nothing is played"))]
pub(crate) enum Command {
    /// Gives the effects that may be played from now on.
    Prepare(Vec<Sound>),
    Play(Sound),
    /// Changes the music, or stops it.
    Music(Option<Sound>),
    Volumes(Volumes),
}

/// How loud things are. Each multiplies the amplitude, from 0 for silence to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Volumes {
    /// Of everything.
    pub master: f32,
    /// Of the music.
    pub music: f32,
    /// Of the effects.
    pub effects: f32,
}

impl Default for Volumes {
    fn default() -> Self {
        Self { master: 1.0, music: 1.0, effects: 1.0 }
    }
}
