use std::collections::VecDeque;
use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use crate::socket::{Socket, guarded};

/// The place of a packet of inputs among ggrs's kinds of packet.
const INPUTS_KIND: u32 = 2;
/// Several times what the most inputs that ggrs leaves unacknowledged take.
const MOST_INPUT_BYTES: usize = 4096;

/// The connection to the other peer. It can simulate delay and loss, to try a game out.
pub struct Wire {
    socket: Socket,
    peer: SocketAddr,
    delay: Duration,
    loss: f64,
    random: fastrand::Rng,
    /// Packets that are being held back, and until when.
    delayed: VecDeque<(Instant, Vec<u8>)>,
}

impl Wire {
    /// Talks to `peer` through `socket`, and ignores everyone else.
    pub fn new(socket: UdpSocket, peer: SocketAddr) -> io::Result<Self> {
        Ok(Self {
            socket: Socket::new(socket)?,
            peer,
            delay: Duration::ZERO,
            loss: 0.0,
            random: fastrand::Rng::with_seed(peer.port().into()),
            delayed: VecDeque::new(),
        })
    }

    /// Holds back each packet that it sends for `delay`, and loses this share of them, from 0 to 1.
    pub fn worsened(self, delay: Duration, loss: f64) -> Self {
        Self { delay, loss, ..self }
    }

    fn flush(&mut self) {
        let now = Instant::now();
        while let Some((_, packet)) = self.delayed.pop_front_if(|(due, _)| *due <= now) {
            self.socket.send(&packet, self.peer);
        }
    }
}

/// With one peer, there is no need of addresses.
impl ggrs::NonBlockingSocket<()> for Wire {
    fn send_to(&mut self, message: &ggrs::Message, (): &()) {
        if self.random.f64() >= self.loss {
            self.delayed.push_back((Instant::now() + self.delay, encode(message)));
        }
        self.flush();
    }

    fn receive_all_messages(&mut self) -> Vec<((), ggrs::Message)> {
        self.flush();
        let mut messages = Vec::new();
        self.socket.receive(|packet, from| {
            if from == self.peer {
                messages.extend(decode(packet).map(|message| ((), message)));
            }
        });
        messages
    }
}

pub(crate) fn encode(message: &ggrs::Message) -> Vec<u8> {
    postcard::to_stdvec(message).expect("a packet is plain data")
}

/// ggrs sets aside as much memory as a packet says that its inputs unpack to, so that is checked first.
pub(crate) fn decode(packet: &[u8]) -> Option<ggrs::Message> {
    // Its fields are private: the session's number, the kind, and for inputs each player's status,
    // whether the peer is leaving, two ticks, and the inputs.
    type WithInputs<'a> = (u16, u32, Vec<(bool, i32)>, bool, [i32; 2], &'a [u8]);
    if let Ok((_, INPUTS_KIND, .., inputs)) = postcard::from_bytes::<WithInputs>(packet) {
        guarded(|| bitfield_rle::decode_len(inputs))?.ok().filter(|&it| it <= MOST_INPUT_BYTES)?;
    }
    postcard::from_bytes(packet).ok()
}
