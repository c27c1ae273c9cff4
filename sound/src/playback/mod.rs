//! The thread that owns the device.

mod decoding;
mod mixer;
#[cfg(target_os = "linux")]
mod pulse;

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

pub(crate) use self::decoding::decode;
pub use self::decoding::for_browsers;
use self::mixer::Mixer;
use crate::command::{Command, Volumes};

/// How often a missing device is looked for.
const RETRY: Duration = Duration::from_secs(1);
/// An effect that has waited this long no longer belongs to what is on the screen.
const STALE: Duration = Duration::from_millis(250);

/// Sends commands to the thread, each with the time at which it was given. The thread ends when
/// this is dropped.
pub(crate) struct Playback(Sender<(Command, Instant)>);

impl Playback {
    pub(crate) fn start() -> Self {
        let (sender, commands) = channel();
        in_background(move || serve(&commands));
        Self(sender)
    }

    pub(crate) fn send(&self, command: Command) {
        _ = self.0.send((command, Instant::now()));
    }
}

/// If the thread cannot be started, the game is silent, as it is without a device.
fn in_background(work: impl FnOnce() + Send + 'static) {
    _ = thread::Builder::new().name("sound".into()).spawn(work);
}

/// Passes commands to the mixer. It remembers what should be heard, so that a new device can take
/// over from a lost one.
fn serve(commands: &Receiver<(Command, Instant)>) {
    let (mut effects, mut music, mut volumes) = (Vec::new(), None, Volumes::default());
    let (mut mixer, mut next_check) = (None, Instant::now());
    loop {
        if Instant::now() >= next_check {
            if !mixer.as_mut().is_some_and(Mixer::is_connected) {
                mixer = Mixer::open(volumes, effects.clone(), music.clone());
            }
            next_check = Instant::now() + RETRY;
        }
        let command = match commands.recv_timeout(next_check.duration_since(Instant::now())) {
            Ok((Command::Play(_), given)) if given.elapsed() >= STALE => continue,
            Ok((command, _)) => command,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => return,
        };
        match &command {
            Command::Prepare(new) => effects.clone_from(new),
            Command::Music(new) => music.clone_from(new),
            Command::Volumes(new) => volumes = *new,
            Command::Play(_) => {}
        }
        if let Some(mixer) = &mut mixer {
            mixer.execute(command);
        }
    }
}
