//! The game's side of the sound: it sends commands, and never waits.

use gamma_engine::World;
use gamma_levels::{Settings, Sound};

use crate::command::Command;
use crate::playback::Playback;
use crate::{Cues, Volumes};

/// Plays a game's effects and music, until it is dropped.
///
/// No call blocks or fails: the device is opened and files are decoded on another thread. Without
/// a device there is silence, and sound begins when one appears. A damaged file is silent too;
/// [`check`](crate::check) tells why.
pub struct Speakers {
    playback: Playback,
    cues: Cues,
    /// By level.
    music: Vec<Option<Sound>>,
    /// The level whose music was last asked for.
    level: Option<usize>,
    player: Option<usize>,
}

impl Speakers {
    /// Starts in silence. The music begins with the first [`observe`](Self::observe).
    pub fn new(settings: &Settings) -> Self {
        let playback = Playback::start();
        playback.send(Command::Prepare(settings.sounds.values().cloned().collect()));
        Self {
            playback,
            cues: Cues::new(settings),
            music: settings.music.clone(),
            level: None,
            player: None,
        }
    }

    /// Takes the sounds of a game that was loaded again. Music that is unchanged plays on.
    pub fn set_settings(&mut self, settings: &Settings) {
        self.playback.send(Command::Prepare(settings.sounds.values().cloned().collect()));
        (self.cues, self.music, self.level) = (Cues::new(settings), settings.music.clone(), None);
    }

    /// Plays the effects of the latest tick, and the level's music. Call it once after each step.
    pub fn observe(&mut self, world: &World) {
        self.play_music_of(world.level());
        for sound in self.cues.heard_by(self.player, world) {
            self.playback.send(Command::Play(sound));
        }
    }

    /// Listens from one player's character, counting from 0. With `None`, as at first, from the nearest.
    pub fn follow_player(&mut self, player: Option<usize>) {
        self.player = player;
    }

    /// Plays a level's music with no step, as behind a title. Music that is on already plays on.
    pub fn play_music_of(&mut self, level: usize) {
        if self.level.replace(level) != Some(level) {
            self.playback.send(Command::Music(self.music.get(level).cloned().flatten()));
        }
    }

    /// Plays the effect that `[sounds]` has under this name, if any, such as [`MENU_MOVED`](crate::MENU_MOVED).
    pub fn play(&self, name: &str) {
        if let Some(sound) = self.cues.named(name) {
            self.playback.send(Command::Play(sound.clone()));
        }
    }

    /// Changes the volumes, of what is playing too.
    pub fn set_volumes(&self, volumes: Volumes) {
        self.playback.send(Command::Volumes(volumes));
    }
}
