//! `gamma run`.

use std::io::{self, BufWriter, Write};

use gamma_engine::World;
use gamma_testing::inspect::{SyncTest, Tracer, describe, hash_text, title_advice, write_json};

use super::Status;
use super::session::{self, Session};
use crate::{App, AppError, output};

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
    pub(super) fn execute(self, app: &App) -> Result<Status, AppError> {
        let mut session = self.session.open(app)?;
        session.sync_test = self.sync_test.then(|| SyncTest::new(&session.world));
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        output::printed(self.play(&mut session, &mut out).and_then(|()| out.flush()))?;
        Ok(session.conclude())
    }

    fn play(&self, session: &mut Session, out: &mut impl Write) -> io::Result<()> {
        let mut tracer = self.trace.then(Tracer::default);
        while session.step() {
            if let Some(tracer) = &mut tracer {
                tracer.write(&session.world, out)?;
            }
        }
        match self.json {
            _ if self.trace || session.difference.is_some() => Ok(()),
            true => write_json(&session.world, out),
            false => self.summarise(&session.world, out),
        }
    }

    fn summarise(&self, world: &World, out: &mut impl Write) -> io::Result<()> {
        let (level, tick) = (world.level_name().escape_debug(), world.tick());
        let finished = if world.is_finished() { "finished" } else { "not finished" };
        writeln!(out, "{level}, tick {tick}: {finished}, hash {}", hash_text(world))?;
        for character in world.characters() {
            writeln!(out, "{}, score {}", describe(character.into()), character.score())?;
        }
        title_advice(world).into_iter().try_for_each(|advice| writeln!(out, "{advice}"))?;
        if self.sync_test {
            writeln!(out, "in sync: each of {tick} ticks played the same from a snapshot")?;
        }
        Ok(())
    }
}
