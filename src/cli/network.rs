//! What `play` and `serve` share: addresses, the code, and a connection that is bad on purpose.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::time::Duration;

use gamma_engine::Game;
use gamma_net::{Code, Socket};

use crate::AppError;

/// The address of `--host` and `serve` unless they are given one.
pub(super) const LOOPBACK: &str = "127.0.0.1:7777";
const PORT: u16 = 7777;
const ADVICE: &str = "write an address such as 192.168.1.5:7777, and put the game's PATH first";

#[derive(clap::Args)]
#[command(next_help_heading = "Network")]
pub(super) struct SocketOptions {
    /// The code that the host or the server printed. Given to that, it takes the place of a new one
    #[arg(long)]
    code: Option<Code>,
    /// Holds back each packet that is sent, to try a bad connection
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(..=2000))]
    delay: Option<u64>,
    /// Loses this share of the packets that are sent
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(..=100))]
    loss: Option<u8>,
}

impl SocketOptions {
    /// A socket for others to call.
    pub(super) fn listen(&self, address: SocketAddr) -> Result<Socket, AppError> {
        let socket = Socket::listen(address);
        Ok(self.apply(socket.map_err(|error| format!("cannot listen on {address}: {error}"))?))
    }

    /// A socket from which to call `address`.
    #[cfg(feature = "window")]
    pub(super) fn toward(&self, address: SocketAddr) -> Result<Socket, AppError> {
        let socket = Socket::toward(address);
        Ok(self.apply(socket.map_err(|error| format!("cannot call {address}: {error}"))?))
    }

    fn apply(&self, socket: Socket) -> Socket {
        let delay = Duration::from_millis(self.delay.unwrap_or_default());
        socket
            .with_code(self.code)
            .worsened(delay, f64::from(self.loss.unwrap_or_default()) / 100.0)
    }
}

/// A server and its clients send each other nothing but their chips' messages.
pub(super) fn require_chips(game: &Game) -> Result<(), AppError> {
    let why = "this game has no chips of its own, so a server and a client have nothing to say; \
               `play --host` and `play --join` share any game";
    game.has_own_chips().then_some(()).ok_or_else(|| AppError::other(why))
}

/// Reads `NAME:PORT`, of which either part may be left out. Of a name's addresses it prefers IPv4, as
/// a host does.
pub(super) fn address(text: &str) -> Result<SocketAddr, String> {
    if let Ok(port) = text.strip_prefix(':').unwrap_or(text).parse() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    if let Ok(ip) = text.trim_matches(['[', ']']).parse::<IpAddr>() {
        return Ok((ip, PORT).into());
    }
    let is_name = |it: char| it.is_alphanumeric() || "-._".contains(it);
    let found = match text.contains(':') {
        true => text.to_socket_addrs(),
        // A resolver would read a number that is too large for a port as an address.
        false if text.chars().all(is_name) && text.contains(char::is_alphabetic) => {
            (text, PORT).to_socket_addrs()
        }
        false => return Err(ADVICE.into()),
    };
    let found = found.map_err(|error| format!("{error}; {ADVICE}"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| ADVICE.into())
}

#[test]
fn either_half_of_an_address_may_be_left_out() {
    let read = |text| address(text).map(|it| it.to_string()).unwrap_or_default();
    assert_eq!(["9", ":9", "127.0.0.1:9"].map(read), ["127.0.0.1:9"; 3]);
    assert_eq!(["::1", "[::1]", "[::1]:7777"].map(read), ["[::1]:7777"; 3]);
    assert_eq!(read("127.0.0.1"), LOOPBACK);
    assert_eq!(["", "70000", "127.0.0.1:70000", "my-game/"].map(read), [""; 4]);
}
