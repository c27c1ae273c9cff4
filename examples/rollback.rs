//! Two peers play one game over a bad connection: 100 ms each way, with a tenth of the packets lost.
//! Each presses keys at random, and both end on the same hash.
//!
//! With no arguments, both peers run in this process. Otherwise it is one of them:
//!
//!     cargo run --example rollback
//!     cargo run --example rollback -- 0 127.0.0.1:7000 127.0.0.1:7001
//!     cargo run --example rollback -- 1 127.0.0.1:7001 127.0.0.1:7000

use std::error::Error;
use std::io::{Write, stdout};
use std::net::{SocketAddr, UdpSocket};
use std::thread;
use std::time::Duration;

use gamma::net::TICK;
use gamma::net::rollback::{Rollback, Wire};
use gamma::prelude::*;

const LAST_TICK: u64 = 300;
/// How long a peer plays on, so that the other gets its last inputs.
const EXTRA_TICKS: u64 = 60;

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

fn game() -> Outcome<Game> {
    let mut level = Level::new("Scramble");
    level.players(2).spawn("main", (0, 1));
    level.add(Spec::at(-40, 0).size(80, 1).platform());
    for left in (-9..10).step_by(2) {
        level.add(Spec::at(left, 3).size(0.5, 0.5).score_collectable());
    }
    Ok(Game::new([level])?)
}

/// Plays as one peer, and gives the hash that it ends on.
fn play(player: usize, socket: UdpSocket, other: SocketAddr) -> Outcome<u64> {
    let wire = Wire::new(socket, other)?.worsened(Duration::from_millis(100), 0.1);
    let mut peer = Rollback::new(World::new(&game()?), player, wire)?;
    let (mut input, mut last) = (Input::NONE, None);
    while peer.world().tick() < LAST_TICK + EXTRA_TICKS {
        if fastrand::u8(..10) == 0 {
            input = Input(fastrand::u32(..32));
        }
        peer.advance(input)?;
        // A game would draw `peer.world()` here.
        last = last.or_else(|| peer.confirmed(LAST_TICK).filter(|_| !peer.is_alone()).cloned());
        thread::sleep(TICK);
    }
    let last = last.ok_or("the other peer left")?;
    let (hash, rollbacks) = (last.hash(), peer.rollbacks());
    let scores = Vec::from_iter(last.characters().map(|character| character.score()));
    writeln!(
        stdout(),
        "player {player}: {rollbacks} rollbacks, scores {scores:?}, hash {hash:016x}"
    )?;
    Ok(hash)
}

fn play_both() -> Outcome<()> {
    let (first, second) = (UdpSocket::bind("127.0.0.1:0")?, UdpSocket::bind("127.0.0.1:0")?);
    let (to_first, to_second) = (first.local_addr()?, second.local_addr()?);
    let other = thread::spawn(move || play(1, second, to_first));
    let hashes = (play(0, first, to_second)?, other.join().expect("the other peer panicked")?);
    if hashes.0 == hashes.1 { Ok(()) } else { Err("the hashes differ".into()) }
}

pub(crate) fn run(arguments: &[String]) -> Outcome<()> {
    match arguments {
        [] => play_both(),
        [player, own, other] => {
            play(player.parse()?, UdpSocket::bind(own)?, other.parse()?).map(drop)
        }
        _ => Err("usage: rollback [PLAYER OWN_ADDRESS OTHER_ADDRESS]".into()),
    }
}

fn main() -> ExitCode {
    let Err(error) = run(&Vec::from_iter(std::env::args().skip(1))) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error}");
    ExitCode::from(2)
}
