//! How a machine is let in, by a server or by the host of a game with rollback.
//!
//! The caller repeats a hello until it is refused or gets a token. It is in only when it sends that
//! token back, which proves that it has the code now and receives at its address. A token admits once.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::Duration;

use crate::Socket;
use crate::packet::{Hello, Packet, Refusal, VERSION};

const HELLO_PERIOD: Duration = Duration::from_millis(100);
/// Older callers are forgotten, so that a flood of hellos takes no more memory.
const MOST_CALLS: usize = 1024;

/// The end that is called.
pub(crate) struct Listener {
    /// As in [`Hello`].
    game: Option<u64>,
    calls: VecDeque<Call>,
}

struct Call {
    nonce: u64,
    token: u64,
    from: SocketAddr,
    is_admitted: bool,
}

impl Listener {
    pub(crate) fn new(game: Option<u64>) -> Self {
        Self { game, calls: VecDeque::new() }
    }

    /// Answers a hello. If the caller has another version or game, and is new, it gives the refusal.
    pub(crate) fn greet(
        &mut self,
        socket: &mut Socket,
        hello: Hello,
        from: SocketAddr,
    ) -> Option<Refusal> {
        let nonce = hello.nonce;
        let known = self.calls.iter().find(|call| (call.nonce, call.from) == (nonce, from));
        let known = known.map(|call| call.token);
        let token = known.unwrap_or_else(|| socket.random());
        let refusal = match (self.game, hello.game) {
            _ if hello.version != VERSION => {
                let theirs = hello.version.chars().take(2 * VERSION.len()).collect();
                Some(Refusal::OtherVersion(VERSION.into(), theirs))
            }
            (None, Some(_)) => Some(Refusal::IsServer),
            (Some(_), None) => Some(Refusal::IsHost),
            (ours, theirs) => (ours != theirs).then_some(Refusal::OtherFiles),
        };
        if known.is_none() {
            self.calls.drain(..(self.calls.len() + 1).saturating_sub(MOST_CALLS));
            self.calls.push_back(Call { nonce, token, from, is_admitted: false });
        }
        let refused = refusal.clone().map(|why| Packet::Refused { nonce, why });
        socket.send(&refused.unwrap_or(Packet::Welcome { nonce, token }), from);
        refusal.filter(|_| known.is_none())
    }

    /// Lets in the caller who was given `token`, and gives its address, unless there is an `obstacle`.
    pub(crate) fn admit(
        &mut self,
        socket: &mut Socket,
        token: u64,
        obstacle: Option<Refusal>,
    ) -> Option<SocketAddr> {
        let call = self.calls.iter_mut().find(|call| call.token == token && !call.is_admitted)?;
        match obstacle {
            Some(why) => socket.send(&Packet::Refused { nonce: call.nonce, why }, call.from),
            None => call.is_admitted = true,
        }
        call.is_admitted.then_some(call.from)
    }
}

/// The end that calls.
pub(crate) struct Caller {
    pub(crate) to: SocketAddr,
    pub(crate) token: Option<u64>,
    hello: Hello,
    next_hello: Duration,
}

impl Caller {
    pub(crate) fn new(socket: &mut Socket, to: SocketAddr, game: Option<u64>) -> Self {
        let hello = Hello { nonce: socket.random(), version: VERSION.into(), game };
        Self { to, token: None, hello, next_hello: Duration::ZERO }
    }

    /// Says hello, if that is due.
    pub(crate) fn call(&mut self, socket: &mut Socket) {
        if self.token.is_none() && socket.now() >= self.next_hello {
            self.next_hello = socket.now() + HELLO_PERIOD;
            socket.send(&Packet::Hello(self.hello.clone()), self.to);
        }
    }

    /// Takes a packet, which may be the answer.
    pub(crate) fn hear(&mut self, packet: Packet) -> Result<(), Refusal> {
        match packet {
            // This refusal alone has no MAC, so it does not count once the code has proved right.
            Packet::Refused { why: Refusal::WrongCode, .. } if self.token.is_some() => {}
            Packet::Refused { nonce, why } if nonce == self.hello.nonce => return Err(why),
            Packet::Welcome { nonce, token } if nonce == self.hello.nonce => {
                self.token.get_or_insert(token);
            }
            _ => {}
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulated::Network;

    #[test]
    fn another_version_is_refused_and_both_ends_are_told_once() {
        let network = Network::new(0);
        let (mut host, mut guest) = (network.socket(), network.socket());
        let mut listener = Listener::new(Some(1));
        let mut caller = Caller::new(&mut guest, host.address(), Some(1));
        caller.hello.version = "9.0.0/7".into();
        let mut greet = || listener.greet(&mut host, caller.hello.clone(), guest.address());
        let expected = Refusal::OtherVersion(VERSION.into(), "9.0.0/7".into());
        assert_eq!([greet(), greet()], [Some(expected.clone()), None]);
        assert_eq!(caller.hear(guest.receive().remove(0).0), Err(expected));
    }
}
