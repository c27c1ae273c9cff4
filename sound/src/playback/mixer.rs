//! An open device, with one track for the music and one for the effects.

use std::time::Duration;

use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};

use crate::Volumes;

#[cfg(target_os = "linux")]
type Device = super::pulse::Pulse;
#[cfg(not(target_os = "linux"))]
type Device = kira::DefaultBackend;

/// How long one piece of music takes to give way to the next.
const FADE: Duration = Duration::from_millis(400);
/// More effects than this at once are not played.
const VOICES: usize = 32;

pub(super) struct Mixer {
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "it holds the device open"))]
    manager: AudioManager<Device>,
    music: TrackHandle,
    effects: TrackHandle,
    piece: Option<StaticSoundHandle>,
}

impl Mixer {
    pub(super) fn open(volumes: Volumes) -> Option<Self> {
        let mut manager = AudioManager::new(AudioManagerSettings::default()).ok()?;
        let mut track = |volume| {
            let builder = TrackBuilder::new().volume(decibels(volumes.master * volume));
            manager.add_sub_track(builder.sound_capacity(VOICES)).ok()
        };
        let (music, effects) = (track(volumes.music)?, track(volumes.effects)?);
        Some(Self { manager, music, effects, piece: None })
    }

    #[cfg(target_os = "linux")]
    pub(super) fn is_connected(&mut self) -> bool {
        self.manager.backend_mut().is_connected()
    }

    /// kira's own backend follows a change of device by itself.
    #[cfg(not(target_os = "linux"))]
    pub(super) fn is_connected(&mut self) -> bool {
        true
    }

    pub(super) fn set_volumes(&mut self, volumes: Volumes) {
        self.music.set_volume(decibels(volumes.master * volumes.music), Tween::default());
        self.effects.set_volume(decibels(volumes.master * volumes.effects), Tween::default());
    }

    pub(super) fn play_effect(&mut self, data: &StaticSoundData, volume: f32) {
        _ = self.effects.play(data.volume(decibels(volume)));
    }

    pub(super) fn loop_music(&mut self, data: &StaticSoundData, volume: f32) {
        self.stop_music();
        self.piece = self.music.play(data.volume(decibels(volume)).loop_region(..)).ok();
    }

    pub(super) fn set_music_volume(&mut self, volume: f32) {
        if let Some(piece) = &mut self.piece {
            piece.set_volume(decibels(volume), fade());
        }
    }

    pub(super) fn stop_music(&mut self) {
        if let Some(mut piece) = self.piece.take() {
            piece.stop(fade());
        }
    }
}

fn fade() -> Tween {
    Tween { duration: FADE, ..Tween::default() }
}

/// Zero, and anything that is no amplitude, is silence.
fn decibels(amplitude: f32) -> Decibels {
    Decibels((20.0 * amplitude.log10()).max(Decibels::SILENCE.0))
}
