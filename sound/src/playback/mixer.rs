//! An open device, with one track for the music and one for the effects.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use gamma_levels::Sound;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};

use super::{decode, in_background};
use crate::command::{Command, FADE, VOICES, Volumes};

#[cfg(target_os = "linux")]
type Device = super::pulse::Pulse;
#[cfg(not(target_os = "linux"))]
type Device = kira::DefaultBackend;

pub(super) struct Mixer {
    manager: AudioManager<Device>,
    effects: TrackHandle,
    /// The samples of each effect that could be decoded.
    decoded: HashMap<PathBuf, StaticSoundData>,
    music: Arc<Mutex<Music>>,
}

/// The track for the music. The threads that decode music share it, and start what they decode.
struct Music {
    track: TrackHandle,
    wanted: Option<Sound>,
    /// `None` until `wanted` has been decoded.
    playing: Option<StaticSoundHandle>,
}

impl Mixer {
    pub(super) fn open(volumes: Volumes, sounds: Vec<Sound>, piece: Option<Sound>) -> Option<Self> {
        let mut manager = AudioManager::new(AudioManagerSettings::default()).ok()?;
        let mut track = |volume| {
            let builder = TrackBuilder::new().volume(decibels(volumes.master * volume));
            manager.add_sub_track(builder.sound_capacity(VOICES)).ok()
        };
        let (track, effects) = (track(volumes.music)?, track(volumes.effects)?);
        let music = Arc::new(Mutex::new(Music { track, wanted: None, playing: None }));
        let mut mixer = Self { manager, effects, decoded: HashMap::new(), music };
        mixer.execute(Command::Music(piece));
        mixer.execute(Command::Prepare(sounds));
        Some(mixer)
    }

    #[cfg(target_os = "linux")]
    pub(super) fn is_connected(&mut self) -> bool {
        self.manager.backend_mut().is_connected()
    }

    /// Whether the device has asked for samples since the last call. kira's own backend follows a
    /// change of device, but gives up for good if it once finds none.
    #[cfg(not(target_os = "linux"))]
    pub(super) fn is_connected(&mut self) -> bool {
        std::iter::from_fn(|| self.manager.backend_mut().pop_cpu_usage()).count() > 0
    }

    pub(super) fn execute(&mut self, command: Command) {
        match command {
            Command::Prepare(sounds) => {
                let decoded = |sound: &Sound| Some((sound.path.clone(), decode(sound).ok()?));
                self.decoded = sounds.iter().filter_map(decoded).collect();
            }
            Command::Play(sound) => {
                let data = self.decoded.get(&sound.path);
                _ = data.map(|data| self.effects.play(data.volume(decibels(sound.volume))));
            }
            Command::Music(piece) => self.change_music(piece),
            Command::Volumes(Volumes { master, music, effects }) => {
                let Ok(mut shared) = self.music.lock() else { return };
                shared.track.set_volume(decibels(master * music), Tween::default());
                self.effects.set_volume(decibels(master * effects), Tween::default());
            }
        }
    }

    /// The piece that is playing only changes its volume. Another is decoded on a thread of its
    /// own, because effects must not wait for it.
    fn change_music(&self, piece: Option<Sound>) {
        let Ok(mut music) = self.music.lock() else { return };
        let fade = Tween { duration: FADE, ..Tween::default() };
        let before = std::mem::replace(&mut music.wanted, piece.clone());
        if let Some((_, same)) = before.zip(piece.as_ref()).filter(|(a, b)| a.bytes == b.bytes) {
            music.playing.iter_mut().for_each(|it| it.set_volume(decibels(same.volume), fade));
            return;
        }
        music.playing.take().iter_mut().for_each(|old| old.stop(fade));
        let (Some(piece), shared) = (piece, self.music.clone()) else { return };
        in_background(move || {
            let Ok(data) = decode(&piece) else { return };
            let Ok(mut music) = shared.lock() else { return };
            // The music may have changed meanwhile, or have changed back and been started.
            let wanted = music.wanted.as_ref().filter(|it| it.bytes == piece.bytes);
            if let (Some(&Sound { volume, .. }), None) = (wanted, &music.playing) {
                music.playing =
                    music.track.play(data.volume(decibels(volume)).loop_region(..)).ok();
            }
        });
    }
}

/// Zero, and anything that is no amplitude, is silence.
fn decibels(amplitude: f32) -> Decibels {
    Decibels((20.0 * amplitude.log10()).max(Decibels::SILENCE.0))
}
