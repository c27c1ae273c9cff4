//! The thread that owns the device, and the commands that it takes.

mod decoding;
mod mixer;
#[cfg(target_os = "linux")]
mod pulse;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use gamma_levels::Sound;
use kira::sound::static_sound::StaticSoundData;

pub(crate) use self::decoding::decode;
use self::mixer::Mixer;
use crate::Volumes;

/// How often a missing device is looked for.
const RETRY: Duration = Duration::from_secs(1);
/// An effect that has waited this long no longer belongs to what is on the screen.
const STALE: Duration = Duration::from_millis(250);

enum Command {
    /// The effects that may be played from now on.
    Prepare(Vec<Sound>),
    Play(Sound, Instant),
    Music(Option<Sound>),
    /// From the thread that decoded a piece of music.
    Decoded(Sound, Box<StaticSoundData>),
    Volumes(Volumes),
    Stop,
}

pub(crate) struct Playback(Sender<Command>);

impl Playback {
    pub(crate) fn start() -> Self {
        let (sender, commands) = channel();
        let to_self = sender.clone();
        in_background(move || Worker::new(to_self).run(&commands));
        Self(sender)
    }

    pub(crate) fn prepare(&self, effects: Vec<Sound>) {
        self.send(Command::Prepare(effects));
    }

    pub(crate) fn play(&self, effect: Sound) {
        self.send(Command::Play(effect, Instant::now()));
    }

    pub(crate) fn set_music(&self, music: Option<Sound>) {
        self.send(Command::Music(music));
    }

    pub(crate) fn set_volumes(&self, volumes: Volumes) {
        self.send(Command::Volumes(volumes));
    }

    fn send(&self, send: Command) {
        _ = self.0.send(send);
    }
}

impl Drop for Playback {
    fn drop(&mut self) {
        self.send(Command::Stop);
    }
}

/// A thread that cannot be started is one more cause of silence.
fn in_background(work: impl FnOnce() + Send + 'static) {
    _ = thread::Builder::new().name("sound".into()).spawn(work);
}

/// Remembers what should be heard, so that a new device can take over from a lost one.
struct Worker {
    to_self: Sender<Command>,
    mixer: Option<Mixer>,
    effects: Vec<Sound>,
    /// Filled only while there is a device.
    decoded: HashMap<PathBuf, StaticSoundData>,
    music: Option<Sound>,
    volumes: Volumes,
}

impl Worker {
    fn new(to_self: Sender<Command>) -> Self {
        let (effects, decoded, volumes) = Default::default();
        Self { to_self, mixer: None, effects, decoded, music: None, volumes }
    }

    fn run(mut self, commands: &Receiver<Command>) {
        loop {
            self.keep_device();
            let next_look = Instant::now() + RETRY;
            while let Some(timeout) = next_look.checked_duration_since(Instant::now()) {
                match commands.recv_timeout(timeout) {
                    Ok(Command::Stop) => return,
                    Ok(send) => self.execute(send),
                    Err(_) => break,
                }
            }
        }
    }

    fn keep_device(&mut self) {
        if !self.mixer.as_mut().is_some_and(Mixer::is_connected) {
            self.mixer = Mixer::open(self.volumes);
            self.decode_music();
            self.decode_effects();
        }
    }

    fn execute(&mut self, send: Command) {
        match (send, &mut self.mixer) {
            (Command::Prepare(effects), _) => {
                self.effects = effects;
                self.decode_effects();
            }
            (Command::Music(music), _) => self.change_music(music),
            (Command::Volumes(volumes), mixer) => {
                self.volumes = volumes;
                mixer.iter_mut().for_each(|mixer| mixer.set_volumes(volumes));
            }
            (Command::Play(effect, asked), Some(mixer)) if asked.elapsed() < STALE => {
                if let Some(data) = self.decoded.get(&effect.path) {
                    mixer.play_effect(data, effect.volume);
                }
            }
            (Command::Decoded(piece, data), Some(mixer)) => {
                if let Some(music) = self.music.as_ref().filter(|it| it.bytes == piece.bytes) {
                    mixer.loop_music(&data, music.volume);
                }
            }
            _ => {}
        }
    }

    fn change_music(&mut self, music: Option<Sound>) {
        let before = std::mem::replace(&mut self.music, music);
        let Some(mixer) = &mut self.mixer else { return };
        match before.zip(self.music.as_ref()).filter(|(old, new)| old.bytes == new.bytes) {
            Some((_, same)) => mixer.set_music_volume(same.volume),
            None => {
                mixer.stop_music();
                self.decode_music();
            }
        }
    }

    fn decode_effects(&mut self) {
        let wanted = self.effects.iter().filter(|_| self.mixer.is_some());
        self.decoded = wanted.filter_map(|it| Some((it.path.clone(), decode(it).ok()?))).collect();
    }

    /// On a thread of its own, because effects must not wait for a long piece.
    fn decode_music(&self) {
        let Some(music) = self.music.clone().filter(|_| self.mixer.is_some()) else { return };
        let to_worker = self.to_self.clone();
        in_background(move || {
            if let Ok(data) = decode(&music) {
                _ = to_worker.send(Command::Decoded(music, Box::new(data)));
            }
        });
    }
}
