//! Two players who each run the whole game, through ggrs.
//!
//! Each guesses what the other holds, and goes back to play it again when the guess was wrong. The
//! engine only saves, loads and advances.

pub(crate) mod wire;

use gamma_engine::{Input, TICKS_PER_SECOND, World};
use ggrs::{GgrsError, GgrsEvent, GgrsRequest, PlayerType, SessionState};
pub use wire::Wire;

use crate::socket::guarded;

/// How many ticks a peer may guess before it waits: enough for 200 ms each way.
const MOST_GUESSES: usize = 12;
/// How many ticks late a player's own input acts, which makes for fewer wrong guesses.
const INPUT_DELAY: usize = 2;
/// Enough that a tick is still there on the call that confirms it.
const SNAPSHOTS: usize = 2 * (MOST_GUESSES + INPUT_DELAY);

/// The peers compare their hashes every so many ticks.
const HASH_INTERVAL: u32 = TICKS_PER_SECOND / 2;

struct Types;

impl ggrs::Config for Types {
    type Input = Input;
    type InputPredictor = ggrs::PredictRepeatLast;
    /// The snapshots are kept here instead, where their memory is reused.
    type State = ();
    type Address = ();
}

/// Why a game cannot go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RollbackError {
    /// The peers' hashes differ at this tick of the session.
    #[error("the two games differ at tick {0}: are both peers running the same one?")]
    OutOfSync(i32),
    /// The other peer sent what no working one would, and the session is over.
    #[error("the other peer sent a malformed packet")]
    Garbled,
    /// ggrs refused something, such as a player who is neither 0 nor 1.
    #[error(transparent)]
    Session(#[from] GgrsError),
}

/// One of the two peers.
pub struct Rollback {
    session: ggrs::P2PSession<Types>,
    player: usize,
    world: World,
    /// The world's tick when the session began.
    first_tick: u64,
    /// A ring, by tick of the session.
    snapshots: Vec<World>,
    /// The latest tick of the session that needs no guess.
    settled: u64,
    /// Calls to sit out, so that a slower peer catches up.
    waits: u32,
    rollbacks: u64,
    is_alone: bool,
    is_garbled: bool,
}

impl Rollback {
    /// Begins to look for the other peer, who starts from the same world as the other `player`: 0 or 1.
    pub fn new(world: World, player: usize, wire: Wire) -> Result<Self, RollbackError> {
        Self::over(world, player, wire)
    }

    pub(crate) fn over(
        world: World,
        player: usize,
        wire: impl ggrs::NonBlockingSocket<()> + 'static,
    ) -> Result<Self, RollbackError> {
        let session = ggrs::SessionBuilder::<Types>::new()
            .with_max_prediction_window(MOST_GUESSES)
            .with_input_delay(INPUT_DELAY)
            .with_desync_detection_mode(ggrs::DesyncDetection::On { interval: HASH_INTERVAL })
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(()), player ^ 1)?
            .start_p2p_session(wire)?;
        let (first_tick, snapshots) = (world.tick(), vec![world.clone(); SNAPSHOTS]);
        Ok(Self {
            session,
            player,
            world,
            first_tick,
            snapshots,
            settled: 0,
            waits: 0,
            rollbacks: 0,
            is_alone: false,
            is_garbled: false,
        })
    }

    /// Plays a tick, unless it must wait for the other peer. Call it 60 times a second.
    pub fn advance(&mut self, input: Input) -> Result<(), RollbackError> {
        let requests = if self.is_garbled { None } else { guarded(|| self.requests(input)) };
        self.is_garbled = requests.is_none();
        for request in requests.ok_or(RollbackError::Garbled)?? {
            self.grant(request);
        }
        Ok(())
    }

    /// All that ggrs does in a tick. It panics if the other peer's numbers make no sense.
    fn requests(&mut self, input: Input) -> Result<Vec<GgrsRequest<Types>>, RollbackError> {
        self.session.poll_remote_clients();
        for event in self.session.events() {
            match event {
                GgrsEvent::DesyncDetected { frame, .. } => {
                    return Err(RollbackError::OutOfSync(frame));
                }
                GgrsEvent::WaitRecommendation { skip_frames } => self.waits = skip_frames,
                GgrsEvent::Disconnected { .. } => self.is_alone = true,
                _ => {}
            }
        }
        if self.waits > 0 || self.session.current_state() != SessionState::Running {
            self.waits = self.waits.saturating_sub(1);
            return Ok(Vec::new());
        }
        self.session.add_local_input(self.player, input)?;
        let requests = self.session.advance_frame()?;
        self.settled = (self.session.confirmed_frame() + 1) as u64;
        Ok(requests)
    }

    /// The world to show: the latest, guesses and all.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world at a recent tick, once no guess is left in it. Both peers' are then the same.
    pub fn confirmed(&self, tick: u64) -> Option<&World> {
        let frame = tick.checked_sub(self.first_tick)?;
        let snapshot = &self.snapshots[frame as usize % SNAPSHOTS];
        (frame <= self.settled && snapshot.tick() == tick).then_some(snapshot)
    }

    /// How often it has gone back.
    pub fn rollbacks(&self) -> u64 {
        self.rollbacks
    }

    /// Whether the other peer has been silent for 2 s. The game goes on, and that player holds nothing.
    pub fn is_alone(&self) -> bool {
        self.is_alone
    }

    fn grant(&mut self, request: GgrsRequest<Types>) {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                self.snapshots[frame as usize % SNAPSHOTS].restore(&self.world);
                cell.save(frame, Some(()), Some(self.world.hash().into()));
            }
            GgrsRequest::LoadGameState { frame, .. } => {
                self.world.restore(&self.snapshots[frame as usize % SNAPSHOTS]);
                self.rollbacks += 1;
            }
            GgrsRequest::AdvanceFrame { inputs } => self.world.step(&[inputs[0].0, inputs[1].0]),
        }
    }
}
