use gamma_engine::chips::Message;
use gamma_engine::{Game, Input, World};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Begins a saved recording. The number changes whenever the layout does.
const SIGNATURE: &[u8] = b"gamma recording 1\n";

/// Everything that went into a new world, its mail included, so that it can be played again offline.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recording {
    stretches: Vec<Stretch>,
}

/// Ticks with the same inputs, of which only the first has mail.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Stretch {
    ticks: u64,
    inputs: Vec<Input>,
    mail: Vec<Message>,
}

/// Why bytes could not be [replayed](Recording::replay).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReplayError {
    /// They are not a recording from this version of the engine.
    #[error("this is not a recording from this version of Gamma")]
    Foreign,
    /// They were cut short or altered.
    #[error("this recording is damaged")]
    Damaged,
    /// The world did not end as it had.
    #[error("this recording ends differently now: it is of another game, or the game has changed")]
    Diverged,
}

impl Recording {
    /// Steps a world, as [`World::step_with_mail`] does, and notes what went in.
    pub fn step(&mut self, world: &mut World, inputs: &[Input], mail: &[Message]) {
        match self.stretches.last_mut() {
            Some(last) if mail.is_empty() && last.inputs == inputs => last.ticks += 1,
            _ => {
                self.stretches.push(Stretch { ticks: 1, inputs: inputs.into(), mail: mail.into() })
            }
        }
        world.step_with_mail(inputs, mail);
    }

    /// The recording as bytes, with the hash of `world`, which is where it has led.
    pub fn save(&self, world: &World) -> Vec<u8> {
        let mut bytes = postcard::to_extend(&(self, world.hash()), SIGNATURE.to_vec())
            .expect("a recording is plain data");
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// Plays what was [saved](Self::save) in a new world, and shows `watch` each tick.
    pub fn replay(
        bytes: &[u8],
        game: &Game,
        mut watch: impl FnMut(&World),
    ) -> Result<World, ReplayError> {
        let rest = bytes.strip_prefix(SIGNATURE).ok_or(ReplayError::Foreign)?;
        let (recording, hash): (Self, u64) = rest
            .split_last_chunk::<8>()
            .filter(|(_, sum)| xxh3_64(&bytes[..bytes.len() - sum.len()]).to_le_bytes() == **sum)
            .and_then(|(body, _)| postcard::from_bytes(body).ok())
            .ok_or(ReplayError::Damaged)?;
        let mut world = World::new(game);
        for Stretch { ticks, inputs, mail } in &recording.stretches {
            for tick in 0..*ticks {
                world.step_with_mail(inputs, if tick == 0 { mail } else { &[] });
                watch(&world);
                // These were sent when it was recorded.
                world.drain_outbox().for_each(drop);
            }
        }
        if world.hash() == hash { Ok(world) } else { Err(ReplayError::Diverged) }
    }
}
