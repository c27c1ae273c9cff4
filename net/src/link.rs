//! One end of a connection: messages that arrive once each and in order, within limits.

use std::time::Duration;

use gamma_engine::Name;
use gamma_engine::chips::{Message, Origin};
use renet::{ChannelConfig, ConnectionConfig, RenetClient, SendType};

use crate::socket::guarded;

/// The kind of the message that networked chips get, from the other end, when a connection is made.
pub const JOINED: &str = "joined";
/// The kind of the last message from the other end, however the connection ended.
pub const LEFT: &str = "left";

const CHANNEL: u8 = 0;
const RESEND_AFTER: Duration = Duration::from_millis(150);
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
    /// How long a silence ends a connection, up to 15 s. Default: 5 s.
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
    renet: RenetClient,
    limits: Limits,
    /// How many messages may be taken now. It grows with time, up to a second's worth.
    allowance: f64,
    is_garbled: bool,
}

impl Link {
    pub(crate) fn new(peer: Origin, limits: Limits) -> Self {
        let channels = vec![ChannelConfig {
            channel_id: CHANNEL,
            max_memory_usage_bytes: limits.backlog_bytes,
            send_type: SendType::ReliableOrdered { resend_time: RESEND_AFTER },
        }];
        let renet = RenetClient::new(ConnectionConfig {
            server_channels_config: channels.clone(),
            client_channels_config: channels,
            ..ConnectionConfig::default()
        });
        let allowance = limits.messages_per_second.into();
        Self { peer, renet, limits, allowance, is_garbled: false }
    }

    /// A message of the kind [`JOINED`] or [`LEFT`], from the other end.
    pub(crate) fn notice(&self, kind: &'static str) -> Message {
        let mut notice = Message::new(kind);
        notice.from = self.peer.clone();
        notice
    }

    pub(crate) fn advance(&mut self, elapsed: Duration) {
        let rate = f64::from(self.limits.messages_per_second);
        self.allowance = rate.min(self.allowance + rate * elapsed.as_secs_f64());
        self.renet.update(elapsed);
    }

    pub(crate) fn take_packet(&mut self, payload: &[u8]) {
        self.is_garbled =
            self.is_garbled || guarded(|| self.renet.process_packet(payload)).is_none();
    }

    pub(crate) fn packets(&mut self) -> Vec<Vec<u8>> {
        self.renet.get_packets_to_send()
    }

    /// Why the connection must end, if it must.
    pub(crate) fn failure(&self, silence: Duration) -> Option<NetErrorKind> {
        let reason = match self.renet.disconnect_reason() {
            Some(reason) => reason.to_string(),
            None if self.is_garbled => "it sent a malformed packet".into(),
            None if silence > self.limits.timeout => {
                format!("nothing has been heard from it for {:?}", self.limits.timeout)
            }
            None => return None,
        };
        Some(NetErrorKind::CutOff(reason))
    }

    pub(crate) fn send(&mut self, message: &Message, errors: &mut Errors) {
        let encoded = postcard::to_stdvec(message).expect("a message is plain data");
        let (bytes, limit) = (encoded.len(), self.limits.message_bytes);
        if bytes > limit {
            let kind = message.kind.clone();
            return errors.report(&self.peer, NetErrorKind::TooLargeToSend { kind, bytes, limit });
        }
        self.renet.send_message(CHANNEL, encoded);
    }

    /// Adds to `mail` as many of the waiting messages as the rate allows.
    pub(crate) fn collect(&mut self, mail: &mut Vec<Message>, errors: &mut Errors) {
        while self.allowance >= 1.0
            && let Some(bytes) = self.renet.receive_message(CHANNEL)
        {
            self.allowance -= 1.0;
            match self.decode(&bytes) {
                Ok(message) => mail.push(message),
                Err(kind) => errors.report(&self.peer, kind),
            }
        }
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
        Link::new(Origin::Client(1), Limits::default())
    }

    #[test]
    fn a_malformed_message_is_reported_and_the_next_arrives() {
        let (mut sender, mut receiver) = (link(), link());
        let (mut mail, mut errors) = (Vec::new(), Errors::default());
        sender.renet.send_message(CHANNEL, vec![200; 9]);
        sender.send(&"fine".into(), &mut errors);
        sender.packets().iter().for_each(|packet| receiver.take_packet(packet));
        receiver.collect(&mut mail, &mut errors);
        assert_eq!(errors.0[0].to_string(), "client 1 sent a malformed message");
        assert_eq!(mail, [receiver.notice("fine")]);
    }

    #[test]
    fn a_packet_that_panics_the_decoder_only_ends_its_connection() {
        let (mut receiver, ninth_slice_of_two) = (link(), [2, 0, CHANNEL, 0, 9, 2, 0x44, 0xb0]);
        receiver.take_packet(&[&ninth_slice_of_two[..], &[0; 1200]].concat());
        let expected = NetErrorKind::CutOff("it sent a malformed packet".into());
        assert_eq!(receiver.failure(Duration::ZERO), Some(expected));
    }

    #[test]
    fn messages_over_the_rate_wait_their_turn() {
        let (mut sender, mut receiver) = (link(), link());
        let (mut mail, mut errors) = (Vec::new(), Errors::default());
        (0..400).for_each(|number| sender.send(&Message::new("n").carrying(number), &mut errors));
        sender.packets().iter().for_each(|packet| receiver.take_packet(packet));
        for (milliseconds, expected) in [(9000, 240), (0, 240), (500, 360), (500, 400)] {
            receiver.advance(Duration::from_millis(milliseconds));
            receiver.collect(&mut mail, &mut errors);
            assert_eq!(mail.len(), expected);
        }
        assert!(mail.iter().zip(0..).all(|(message, number)| message.data == i32::into(number)));
    }
}
