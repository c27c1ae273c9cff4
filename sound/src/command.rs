//! What the game asks of whatever plays its sounds.

#![cfg_attr(not(feature = "playback"), expect(dead_code, reason = "nothing is played"))]

use std::time::Duration;

use gamma_levels::Sound;

/// How long one piece of music takes to give way to the next.
pub(crate) const FADE: Duration = Duration::from_millis(400);
/// More effects than this at once are not played.
pub(crate) const VOICES: usize = 32;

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
