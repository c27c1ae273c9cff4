//! One end of a connection: messages that arrive once each and in order, within limits.

use std::time::Duration;

use gamma_engine::Name;
use gamma_engine::chips::{Message, Origin};

use crate::stream::Stream;

/// The kind of the message that networked chips get, from the other end, when a connection is made.
pub const JOINED: &str = "joined";
/// The kind of the last message from the other end, however the connection ended.
pub const LEFT: &str = "left";

/// In the stream, each message follows its length, which takes this many bytes.
const LENGTH_BYTES: usize = size_of::<u32>();
/// Further errors are dropped until these have been taken.
const MOST_ERRORS: usize = 64;

/// The limits that one end sets on its connections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// How many clients a server takes at once, up to 1,024. Default: 32.
    pub clients: usize,
    /// The size of a message, either way. A larger one is dropped. Default: 4,096.
    pub message_bytes: usize,
    /// How fast a server takes one client's messages. The rest wait their turn. Default: 240.
    pub messages_per_second: u32,
    /// How much may be waiting, either way, before the connection is ended. Default: 262,144.
    pub backlog_bytes: usize,
    /// How long a silence ends a connection. Default: 5 s.
    pub timeout: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            clients: 32,
            message_bytes: 4096,
            messages_per_second: 240,
            backlog_bytes: 1 << 18,
            timeout: Duration::from_secs(5),
        }
    }
}

/// Something that went wrong with one message or one connection. All else goes on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{peer} {kind}")]
pub struct NetError {
    /// The other end.
    pub peer: Origin,
    /// What went wrong.
    pub kind: NetErrorKind,
}

/// What a [`NetError`] is about.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it all")]
pub enum NetErrorKind {
    #[error("sent a malformed message")]
    Malformed,
    #[error("sent a message of {bytes} bytes, over the limit of {limit}")]
    TooLarge { bytes: usize, limit: usize },
    #[error("was not sent the message `{kind}`: its {bytes} bytes are over the limit of {limit}")]
    TooLargeToSend { kind: Name, bytes: usize, limit: usize },
    #[error("sent a message of the kind `{0}`, which only the connection itself may send")]
    Reserved(Name),
    #[error("was not sent the message `{0}`: it is not connected")]
    Absent(Name),
    #[error("is cut off: {0}")]
    CutOff(String),
}

/// The errors that have not been taken yet.
#[derive(Default)]
pub(crate) struct Errors(pub(crate) Vec<NetError>);

impl Errors {
    pub(crate) fn report(&mut self, peer: &Origin, kind: NetErrorKind) {
        if self.0.len() < MOST_ERRORS {
            self.0.push(NetError { peer: peer.clone(), kind });
        }
    }
}

pub(crate) struct Link {
    pub(crate) peer: Origin,
    pub(crate) stream: Stream,
    limits: Limits,
    /// How many messages may be taken now. It grows with time, up to a second's worth.
    allowance: f64,
    collected_at: Duration,
}

impl Link {
    pub(crate) fn new(peer: Origin, limits: Limits, now: Duration) -> Self {
        let (mut stream, allowance) = (Stream::default(), limits.messages_per_second.into());
        stream.heard_at = now;
        Self { peer, stream, limits, allowance, collected_at: now }
    }

    /// A message of the kind [`JOINED`] or [`LEFT`], from the other end.
    pub(crate) fn notice(&self, kind: &'static str) -> Message {
        let mut notice = Message::new(kind);
        notice.from = self.peer.clone();
        notice
    }

    /// Why the connection must end, if it must.
    pub(crate) fn failure(&self, now: Duration) -> Option<NetErrorKind> {
        let Limits { backlog_bytes, timeout, .. } = self.limits;
        let reason = if self.stream.incoming.len() > backlog_bytes {
            format!("over {backlog_bytes} bytes of its messages are waiting")
        } else if self.stream.unsent_bytes() > backlog_bytes {
            format!("over {backlog_bytes} bytes of messages for it are waiting")
        } else if now - self.stream.heard_at > timeout {
            format!("nothing has been heard from it for {timeout:?}")
        } else {
            return None;
        };
        Some(NetErrorKind::CutOff(reason))
    }

    pub(crate) fn send(&mut self, message: &Message, errors: &mut Errors) {
        let encoded = postcard::to_stdvec(message).expect("a message is plain data");
        let (bytes, limit) = (encoded.len(), self.limits.message_bytes.min(u32::MAX as usize));
        if bytes > limit {
            let kind = message.kind.clone();
            return errors.report(&self.peer, NetErrorKind::TooLargeToSend { kind, bytes, limit });
        }
        self.stream.outgoing.extend((bytes as u32).to_le_bytes().into_iter().chain(encoded));
    }

    /// Adds to `mail` as many of the waiting messages as the rate allows.
    pub(crate) fn collect(&mut self, now: Duration, mail: &mut Vec<Message>, errors: &mut Errors) {
        let elapsed = now - std::mem::replace(&mut self.collected_at, now);
        let rate = f64::from(self.limits.messages_per_second);
        self.allowance = rate.min(self.allowance + rate * elapsed.as_secs_f64());
        while self.allowance >= 1.0
            && let Some(bytes) = self.next_message()
        {
            self.allowance -= 1.0;
            match self.decode(&bytes) {
                Ok(message) => mail.push(message),
                Err(kind) => errors.report(&self.peer, kind),
            }
        }
    }

    /// Takes a message's bytes from the stream, once all have arrived.
    fn next_message(&mut self) -> Option<Vec<u8>> {
        let incoming = &mut self.stream.incoming;
        let arrived = incoming.len().checked_sub(LENGTH_BYTES)?;
        let length = u32::from_le_bytes(std::array::from_fn(|at| incoming[at])) as usize;
        (length <= arrived)
            .then(|| incoming.drain(..LENGTH_BYTES + length).skip(LENGTH_BYTES).collect())
    }

    fn decode(&self, bytes: &[u8]) -> Result<Message, NetErrorKind> {
        let limit = self.limits.message_bytes;
        if bytes.len() > limit {
            return Err(NetErrorKind::TooLarge { bytes: bytes.len(), limit });
        }
        let Ok((mut message, [])) = postcard::take_from_bytes::<Message>(bytes) else {
            return Err(NetErrorKind::Malformed);
        };
        if message.is(JOINED) || message.is(LEFT) {
            return Err(NetErrorKind::Reserved(message.kind));
        }
        message.from = self.peer.clone();
        Ok(message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn link() -> Link {
        Link::new(Origin::Client(1), Limits::default(), Duration::ZERO)
    }

    #[test]
    fn a_malformed_message_is_reported_and_the_next_arrives() {
        let (mut link, mut mail, mut errors) = (link(), Vec::new(), Errors::default());
        link.stream.outgoing.extend([3, 0, 0, 0, 200, 200, 200]);
        link.send(&"fine".into(), &mut errors);
        link.stream.incoming = link.stream.outgoing.clone();
        link.collect(Duration::ZERO, &mut mail, &mut errors);
        assert_eq!(errors.0[0].to_string(), "client 1 sent a malformed message");
        assert_eq!(mail, [link.notice("fine")]);
    }

    #[test]
    fn data_that_would_overflow_the_stack_is_malformed() {
        let nested = |depth| {
            let json = "[".repeat(depth) + &"]".repeat(depth);
            let shallow = Message::new("").carrying(&[[(); 0]]);
            let start = &postcard::to_stdvec(&shallow).unwrap()[..2];
            let rest = postcard::to_stdvec(&(json, [0_u8; 2])).unwrap();
            link().decode(&[start, &rest].concat()).err()
        };
        assert_eq!([nested(9), nested(2000)], [None, Some(NetErrorKind::Malformed)]);
    }

    #[test]
    fn messages_over_the_rate_wait_their_turn() {
        let (mut link, mut mail, mut errors) = (link(), Vec::new(), Errors::default());
        (0..400).for_each(|number| link.send(&Message::new("n").carrying(number), &mut errors));
        link.stream.incoming = link.stream.outgoing.clone();
        for (milliseconds, expected) in [(9000, 240), (9000, 240), (9500, 360), (10_000, 400)] {
            link.collect(Duration::from_millis(milliseconds), &mut mail, &mut errors);
            assert_eq!(mail.len(), expected);
        }
        assert!(mail.iter().zip(0..).all(|(message, number)| message.data == i32::into(number)));
    }
}
