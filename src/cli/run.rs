//! `gamma run`.

use std::io::{self, BufWriter, Write};

use gamma_engine::World;

use super::Status;
use super::session::{self, Session};
use crate::inspect::{SyncTest, describe, hash_text, write_json};
use crate::{App, Failure, output};

/// Steps a game with no window
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    session: session::Arguments,
    /// Prints the last state as JSON
    #[arg(long)]
    json: bool,
    /// Prints the state after each tick, as a line of JSON
    #[arg(long)]
    trace: bool,
    /// Replays every tick from a serialised snapshot, and fails on a difference
    #[arg(long)]
    sync_test: bool,
}

impl Arguments {
    pub(super) fn execute(self, app: &App) -> Result<Status, Failure> {
        let mut session = self.session.open(app)?;
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        let mut status = Status::Success;
        let written = self.play(&mut session, &mut out, &mut status);
        output::printed(written.and_then(|()| out.flush()))?;
        Ok(status)
    }

    fn play(
        &self,
        session: &mut Session,
        out: &mut impl Write,
        status: &mut Status,
    ) -> io::Result<()> {
        let mut world = World::new(&session.loaded.game);
        let mut sync_test = self.sync_test.then(|| SyncTest::new(&world));
        while let Some(inputs) = session.next_inputs(&world) {
            match &mut sync_test {
                None => world.step(inputs),
                Some(test) => {
                    if let Err(difference) = test.step(&mut world, inputs) {
                        output::remark(format_args!(
                            "error: {difference}\nhelp: {}",
                            SyncTest::ADVICE
                        ));
                        *status = Status::Failed;
                        return Ok(());
                    }
                }
            }
            if self.trace {
                write_json(&world, out)?;
            }
        }
        match (self.trace, self.json) {
            (true, _) => Ok(()),
            (_, true) => write_json(&world, out),
            _ => self.summarise(&world, out),
        }
    }

    fn summarise(&self, world: &World, out: &mut impl Write) -> io::Result<()> {
        let (level, tick) = (world.level_name().escape_debug(), world.tick());
        let finished = if world.is_finished() { "finished" } else { "not finished" };
        writeln!(out, "{level}, tick {tick}: {finished}, hash {}", hash_text(world))?;
        for character in world.characters() {
            writeln!(out, "{}, score {}", describe(character.into()), character.score())?;
        }
        if self.sync_test {
            writeln!(out, "in sync: each of {tick} ticks played the same from a snapshot")?;
        }
        Ok(())
    }
}
