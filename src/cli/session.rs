//! What `run` and `render` share: a game, its inputs, and how long to play.

use std::path::PathBuf;

use gamma_engine::World;
use gamma_levels::{Loaded, Tape};
use gamma_testing::RandomInput;
use gamma_testing::inspect::{self, SyncTest};
use gamma_testing::scenario::MAX_TICKS;

use super::{Status, load_without, read_tape};
use crate::{App, AppError, output};

/// How long random input is played unless told.
const RANDOM_TICKS: u64 = 600;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// A level, a Tiled or LDtk file, or a game's folder
    path: Option<PathBuf>,
    /// Starts in this level of the game
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// Gives the game this many characters, as a network game does
    #[arg(long, value_name = "N")]
    players: Option<u8>,
    /// Leaves out whatever has this id, tag or type, as `solve` does; may be repeated
    #[arg(long, value_name = "NAME")]
    without: Vec<String>,
    /// The tape to play
    #[arg(long, value_name = "TAPE")]
    inputs: Option<PathBuf>,
    /// Plays random inputs instead, the same for the same seed
    #[arg(long, value_name = "SEED", conflicts_with = "inputs")]
    random: Option<u64>,
    /// Cuts the inputs short, or pads them with idle ticks [default: the tape's length; 600 if random]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
}

/// A game being played from its inputs.
pub(super) struct Session {
    pub(super) world: World,
    pub(super) loaded: Loaded,
    /// The files that were read, with the tape.
    pub(super) inputs: Vec<PathBuf>,
    /// How many to play.
    pub(super) ticks: u64,
    tape: Tape,
    random: Option<RandomInput>,
    pub(super) sync_test: Option<SyncTest>,
    /// What ended the sync test.
    pub(super) difference: Option<String>,
}

impl Arguments {
    pub(super) fn open(&self, app: &App) -> Result<Session, AppError> {
        let app = app.starting_in(&self.level).for_players(self.players);
        let (loaded, _, mut inputs) = load_without(&app, self.path.as_deref(), &self.without)?;
        inputs.extend(self.inputs.clone());
        let tape = read_tape(self.inputs.as_deref(), &loaded.game)?;
        let random = self.random.map(|seed| RandomInput::new(&loaded.game, seed));
        let ticks = self.ticks.or(random.as_ref().map(|_| RANDOM_TICKS)).unwrap_or(tape.ticks());
        if self.ticks.is_none() && ticks > MAX_TICKS {
            let what = format!("the tape has {ticks} ticks, over the limit of {MAX_TICKS}");
            return Err(format!("{what}; say how many to play with --ticks").into());
        }
        let (world, sync_test, difference) = (World::new(&loaded.game), None, None);
        Ok(Session { world, loaded, inputs, ticks, tape, random, sync_test, difference })
    }
}

impl Session {
    /// Plays a tick. It gives `false` once there are no more, or if the sync test fails.
    pub(super) fn step(&mut self) -> bool {
        if self.world.tick() >= self.ticks {
            return false;
        }
        let inputs = match &mut self.random {
            Some(random) => random.next_tick(),
            None => self.tape.after(self.world.tick()),
        };
        self.difference = inspect::step(&mut self.world, inputs, &mut self.sync_test).err();
        self.difference.is_none()
    }

    /// Reports what went wrong in play.
    pub(super) fn conclude(self) -> Status {
        let mut errors: Vec<_> = self.world.chip_errors().iter().map(ToString::to_string).collect();
        errors.extend(self.difference.map(|it| format!("{it}\nhelp: {}", SyncTest::ADVICE)));
        errors.iter().for_each(|error| output::remark(format_args!("error: {error}")));
        if errors.is_empty() { Status::Success } else { Status::Failed }
    }
}
