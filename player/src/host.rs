//! What a session needs from the platform that it runs on.

use std::sync::Arc;

use gamma_engine::{Input, LevelProgress, World};
use gamma_levels::{AppError, Loaded, Save, Settings, Tape};
use gamma_scene::Painters;
use gamma_sound::{Speakers, Volumes};

use crate::preferences::Preferences;

/// A platform's services. The time is not among them: it is passed to [`advance`](crate::Session::advance).
pub struct Host {
    /// Keeps saves and recordings.
    pub storage: Box<dyn Storage>,
    /// Plays effects and music.
    pub audio: Box<dyn Audio>,
    /// Steps the world in the session's place, in a game that other machines share.
    pub network: Option<Box<dyn Network>>,
    /// Takes a copy of each notice and error that is shown on the screen.
    pub log: fn(&str),
}

/// A game as its files stood at one time.
pub struct GameRevision {
    /// The game, its looks and its settings.
    pub loaded: Loaded,
    /// A digest of the files that are not art. While it holds, a world in play stays valid.
    pub rules: u64,
    /// A digest of the same files that is the same for any copy of them: wherever it is, and whatever
    /// its line endings.
    pub contents: u64,
}

/// A session's link to other machines. No method may block.
pub trait Network {
    /// Plays a tick of `world` unless it must wait, and says whether it did. The world's events are
    /// then those to show. An error means that the game cannot begin, and ends the session.
    ///
    /// `input` gives what a player of this machine holds after so many ticks. Each tick's inputs go on
    /// `tape` once they are certain.
    fn step(
        &mut self,
        world: &mut World,
        tape: Option<&mut Tape>,
        input: &mut dyn FnMut(usize, u64) -> Input,
    ) -> Result<bool, AppError>;

    /// The player at this machine, counting from 0, if others play in the same world.
    fn player(&self) -> Option<usize>;

    /// Adds to the game's painters any that it has of its own.
    fn add_painters(&self, _: &mut Painters) {}

    /// While it waits for another machine: a heading that says so, and then any further lines.
    fn waiting(&self) -> Option<String>;

    /// The next notice for the player, or the next error that play goes on after.
    fn poll(&mut self) -> Option<Result<String, AppError>>;
}

/// Keeps what must outlast a session. Only `read` and `wait` may block.
pub trait Storage {
    /// What was kept of this game. Anything wrong with that is for [`poll`](Self::poll) to tell.
    fn read(&mut self, game: &Loaded) -> (Option<Preferences>, Option<Save>);

    /// Begins to write something. Preferences and progress that fail are tried again with the next.
    fn write(&mut self, game: &Loaded, item: Stored);

    /// Whether it has finished all that it was given.
    fn is_idle(&self) -> bool;

    /// The next notice for the player, or the next write that failed.
    fn poll(&mut self) -> Option<Result<String, AppError>>;

    /// Waits until it is idle.
    fn wait(&mut self);
}

/// Something for a [`Storage`] to keep.
pub enum Stored {
    /// The player's choices in the menus.
    Preferences(Preferences),
    /// The game so far, if there is any to save. It comes once a second, and need not be written each time.
    Progress {
        /// What to save.
        save: Option<Box<PendingSave>>,
        /// Whether no other may follow.
        is_last: bool,
    },
    /// The whole run so far.
    Recording {
        /// Its inputs.
        tape: Tape,
        /// Whether no other may follow.
        is_last: bool,
    },
    /// A new scenario of the run so far, unless its tape does not lead to the state with this hash.
    Scenario(Tape, u64),
}

/// Snapshots from which a [`Save`] is made. That takes a while in a large game, so it is left to the
/// storage, which may have a thread for it.
pub struct PendingSave {
    pub(crate) world: World,
    /// The world as it was on coming into the level.
    pub(crate) entry: World,
    /// What was saved of levels that the game does not have now, and may have again.
    pub(crate) absent_levels: Arc<[LevelProgress]>,
}

impl PendingSave {
    /// The save.
    pub fn build(&self) -> Save {
        let progress = |world: &World| {
            let mut progress = world.progress();
            progress.levels.splice(..0, self.absent_levels.iter().cloned());
            progress
        };
        let entry = &self.entry;
        let is_start = entry.ticks_in_play() == 0 && entry.level() == entry.game().first_level();
        Save { progress: progress(&self.world), restart: (!is_start).then(|| progress(entry)) }
    }
}

/// Plays a game's sounds. Each method is as for [`Speakers`], and none may block.
#[expect(missing_docs, reason = "`Speakers` documents them")]
pub trait Audio {
    fn set_settings(&mut self, settings: &Settings);
    fn set_volumes(&mut self, volumes: Volumes);
    fn observe(&mut self, world: &World);
    fn follow_player(&mut self, player: Option<usize>);
    fn play_music_of(&mut self, level: usize);
    fn play(&mut self, name: &str);
}

impl Audio for Speakers {
    fn set_settings(&mut self, settings: &Settings) {
        Self::set_settings(self, settings);
    }

    fn set_volumes(&mut self, volumes: Volumes) {
        Self::set_volumes(self, volumes);
    }

    fn observe(&mut self, world: &World) {
        Self::observe(self, world);
    }

    fn follow_player(&mut self, player: Option<usize>) {
        Self::follow_player(self, player);
    }

    fn play_music_of(&mut self, level: usize) {
        Self::play_music_of(self, level);
    }

    fn play(&mut self, name: &str) {
        Self::play(self, name);
    }
}
