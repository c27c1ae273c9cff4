//! The readers of packets with no socket under them, for the fuzzers.

use std::sync::mpsc::{Receiver, Sender};

use gamma_engine::World;
use gamma_engine::chips::{Message, Origin};

use crate::link::{Errors, Link};
use crate::rollback::{Rollback, wire};
use crate::{Limits, TICK};

/// The packets in which a client sends these messages.
pub fn packets(messages: &[Message]) -> Vec<Vec<u8>> {
    let mut link = Link::new(Origin::Server, Limits::default());
    messages.iter().for_each(|message| link.send(message, &mut Errors::default()));
    link.packets()
}

/// The mail that a server makes of a client's packets, once they are decrypted.
pub fn mail<'a>(packets: impl Iterator<Item = &'a [u8]>) -> Vec<Message> {
    let mut link = Link::new(Origin::Client(1), Limits::default());
    let (mut mail, mut errors) = (Vec::new(), Errors::default());
    for packet in packets {
        link.advance(TICK);
        link.take_packet(packet);
        link.collect(&mut mail, &mut errors);
        if link.failure(TICK).is_some() {
            break;
        }
        mail.iter().rev().take(1).for_each(|echo| link.send(echo, &mut errors));
        link.packets();
    }
    mail
}

/// A peer whose packets go through channels.
pub fn peer(world: World, player: usize, to: Sender<Vec<u8>>, from: Receiver<Vec<u8>>) -> Rollback {
    Rollback::over(world, player, Channels { to, from }).expect("the player is 0 or 1")
}

struct Channels {
    to: Sender<Vec<u8>>,
    from: Receiver<Vec<u8>>,
}

impl ggrs::NonBlockingSocket<()> for Channels {
    fn send_to(&mut self, message: &ggrs::Message, (): &()) {
        _ = self.to.send(wire::encode(message));
    }

    fn receive_all_messages(&mut self) -> Vec<((), ggrs::Message)> {
        self.from.try_iter().filter_map(|packet| Some(((), wire::decode(&packet)?))).collect()
    }
}
