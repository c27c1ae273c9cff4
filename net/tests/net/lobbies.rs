//! Joining a game with rollback, and being turned away.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use gamma_engine::prelude::*;
use gamma_net::rollback::{Notice, Rollback, RollbackError, Waiting};
use gamma_net::{Client, Code, Limits, Refusal, Server};

use crate::table::{Table, arena};

fn hosting(players: usize) -> Table {
    let mut table = Table::empty(1);
    table.add(Rollback::host(table.network.socket(), &arena(), 0, players).unwrap());
    table
}

/// The first error of the latest seat.
#[track_caller]
fn failure(table: &mut Table) -> RollbackError {
    table.until(|table| !table.seats.last().unwrap().errors.is_empty());
    table.seats.last().unwrap().errors[0].clone()
}

#[test]
fn other_files_or_levels_are_refused_before_play_and_both_ends_are_told() {
    let mut table = hosting(2);
    for (game, files) in [(arena(), 1), (Game::new([Level::new("Arena")]).unwrap(), 0)] {
        table.join(&game, files);
        assert_eq!(failure(&mut table), RollbackError::Refused(Refusal::OtherFiles));
    }
    let Notice::Refused(_, why) = &table.seats[0].notices[0] else {
        panic!("the host was not told")
    };
    assert_eq!((why, table.seats[0].notices.len()), (&Refusal::OtherFiles, 2));
    assert!(table.seats.iter().all(|seat| seat.peer.world().tick() == 0));
    table.join(&arena(), 0);
    table.until(|table| table.seats[3].tape.len() > 10);
}

#[test]
fn a_seat_is_freed_when_its_guest_quits_or_vanishes() {
    let mut table = hosting(3);
    let has = |present| {
        move |it: &Table| {
            it.seats[0].peer.waiting() == Some(Waiting::Players { present, players: 3 })
        }
    };
    table.join(&arena(), 0);
    table.until(has(2));
    table.seats.pop();
    table.run(10);
    assert!(has(1)(&table));
    table.join(&arena(), 0);
    table.until(has(2));
    table.seats[1].is_frozen = true;
    table.until(has(1));
}

#[test]
fn a_guest_learns_why_there_is_no_game() {
    let mut table = Table::playing(0, &[arena(), arena()]);
    table.join(&arena(), 0);
    assert_eq!(failure(&mut table), RollbackError::Refused(Refusal::Begun));
    table.check_together(&[0, 1]);

    let mut table = hosting(3);
    table.join(&arena(), 0);
    table.run(60);
    table.seats.remove(0);
    assert_eq!(failure(&mut table), RollbackError::HostLeft);
    table.join(&arena(), 0);
    assert_eq!(failure(&mut table), RollbackError::NoAnswer);
}

#[test]
fn a_server_and_a_host_are_not_taken_for_each_other() {
    let mut table = hosting(2);
    let mut server = Server::new(table.network.socket(), Limits::default());
    table.add(Rollback::join(table.network.socket(), server.address(), &arena(), 0));
    let mut client =
        Client::new(table.network.socket(), ([127, 0, 0, 1], 0).into(), Limits::default());
    for _ in 0..60 {
        table.run(1);
        drop((server.receive(), client.receive()));
    }
    assert_eq!(failure(&mut table), RollbackError::Refused(Refusal::IsServer));
    assert!(client.take_errors()[0].to_string().ends_with(&Refusal::IsHost.to_string()));
}

#[test]
fn only_the_code_admits_and_a_recording_of_its_use_does_not() {
    let (mut table, code) = (Table::empty(0), Code::random().unwrap());
    let (heard, host) = (Arc::new(Mutex::new(Vec::new())), ([127, 0, 0, 1], 0).into());
    let log = heard.clone();
    table.network.route(move |datagram| {
        log.lock().unwrap().push(datagram.clone());
        vec![Duration::ZERO]
    });
    table.add(Rollback::host(table.network.socket().with_code(code), &arena(), 0, 3).unwrap());
    for wrong in [None, Code::random().ok()] {
        table.add(Rollback::join(table.network.socket().with_code(wrong), host, &arena(), 0));
        assert_eq!(failure(&mut table), RollbackError::Refused(Refusal::WrongCode));
    }
    let present = |table: &Table| match table.seats[0].peer.waiting() {
        Some(Waiting::Players { present, .. }) => present,
        other => panic!("{other:?}"),
    };
    table.add(Rollback::join(table.network.socket().with_code(code), host, &arena(), 0));
    table.until(|table| present(table) == 2);
    let recording = heard.lock().unwrap().clone();
    table.seats.pop();
    table.until(|table| present(table) == 1);
    for datagram in recording {
        table.network.inject(datagram);
        table.run(1);
        assert_eq!(present(&table), 1);
    }
}
