//! What `run` and `render` share: a game, its inputs, and how long to play.

use std::path::PathBuf;

use gamma_engine::{Input, World};
use gamma_levels::{Loaded, Tape};

use super::read_tape;
use crate::random_input::RandomInput;
use crate::scenario::MAX_TICKS;
use crate::{App, Failure};

/// How long random input is played unless told.
const RANDOM_TICKS: u64 = 600;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// A level, a Tiled or LDtk file, or a game's folder
    path: Option<PathBuf>,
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

pub(super) struct Session {
    pub(super) loaded: Loaded,
    pub(super) ticks: u64,
    tape: Tape,
    random: Option<RandomInput>,
}

impl Arguments {
    pub(super) fn open(&self, app: &App) -> Result<Session, Failure> {
        let loaded = app.open(self.path.as_deref())?;
        let tape = read_tape(self.inputs.as_deref(), &loaded.game)?;
        if self.ticks.is_none() && tape.ticks() > MAX_TICKS {
            return Err(format!(
                "the tape has {} ticks, over the limit of {MAX_TICKS}; say how many to play with --ticks",
                tape.ticks()
            )
            .into());
        }
        let random = self.random.map(|seed| RandomInput::new(&loaded.game, seed));
        let ticks =
            self.ticks.unwrap_or(if random.is_some() { RANDOM_TICKS } else { tape.ticks() });
        Ok(Session { loaded, ticks, tape, random })
    }
}

impl Session {
    /// The inputs for the world's next step, until it has taken them all. Ask once for each step.
    pub(super) fn next_inputs(&mut self, world: &World) -> Option<&[Input]> {
        (world.tick() < self.ticks).then(|| match &mut self.random {
            Some(random) => random.next(),
            None => self.tape.after(world.tick()),
        })
    }
}
