//! Two to four players on a bad network, and every way of losing one.

use gamma_engine::chips::{Compose, On};
use gamma_engine::prelude::*;
use gamma_net::rollback::{Notice, Rollback, RollbackError, Waiting};

use crate::table::{Table, arena};

fn table(seed: u64, players: usize) -> Table {
    let mut table = Table::playing(seed, &vec![arena(); players]);
    table.run(30 + seed * 7 % 40);
    table
}

/// Checks that the others play on together, and have lost only these players.
#[track_caller]
fn check_without(table: &mut Table, gone: &[usize]) {
    let others = Vec::from_iter((0..table.seats.len()).filter(|seat| !gone.contains(seat)));
    table.until(|table| others.iter().all(|&seat| table.seats[seat].notices.len() >= gone.len()));
    table.check_together(&others);
    for seat in others.iter().map(|&seat| &table.seats[seat]) {
        assert_eq!(seat.notices.len(), gone.len());
        assert!(gone.iter().all(|&player| seat.notices.contains(&Notice::Left(player))));
        assert!(gone.iter().all(|&player| seat.tape.last().unwrap().0[player] == Input::NONE));
    }
}

#[test]
fn all_play_one_game_at_nearly_full_speed() {
    for (seed, players) in (0..).zip([2, 3, 4]) {
        let mut table = table(seed, players);
        let before = table.seats[0].peer.world().tick();
        table.run(300);
        assert!(table.seats[0].peer.world().tick() - before >= 285, "seed {seed}");
        check_without(&mut table, &[]);
        for seat in &table.seats {
            assert_eq!((seat.peer.world().characters().count(), &*seat.errors), (players, &[][..]));
            assert!(seat.peer.rollbacks() > 20);
        }
    }
}

#[test]
fn inputs_that_change_on_every_tick_still_fit_in_packets() {
    let mut table = Table::playing(0, &vec![arena(); 4]);
    table.script = |player, tick| match tick < 200 {
        true => crate::table::script(player, tick),
        false => Input((tick as u32 + player as u32) % 32),
    };
    table.run(400);
    check_without(&mut table, &[]);
}

#[test]
fn the_others_play_on_together_whoever_vanishes() {
    for seed in 0..8 {
        let players = 3 + seed as usize % 2;
        let (mut table, victim) = (table(seed, players), seed as usize / 2 % players);
        // One of the others hears the victim for longer than the rest.
        table.cut((2..players).map(|other| (victim, (victim + other) % players)));
        table.run(seed % 5);
        table.seats[victim].is_frozen = true;
        table.run(60);
        let survivor = &table.seats[(victim + 1) % players].peer;
        assert_eq!(survivor.waiting(), Some(Waiting::Player(victim)));
        check_without(&mut table, &[victim]);
        let (lost, survivor) = (&table.seats[victim], &table.seats[(victim + 1) % players]);
        assert!(survivor.tape.starts_with(&lost.tape[..lost.peer.acknowledged_tick() as usize]));
    }
}

#[test]
fn a_second_player_may_vanish_while_the_rest_are_agreeing() {
    for seed in 0..8 {
        let mut table = table(seed, 4);
        table.seats[0].is_frozen = true;
        table.run(300 + seed * 3);
        table.seats[2].is_frozen = true;
        check_without(&mut table, &[0, 2]);
    }
}

#[test]
fn a_player_who_quits_holds_nobody_up() {
    for quitter in 0..3 {
        let mut table = table(quitter as u64, 3);
        let spare = Rollback::host(table.network.socket(), &arena(), 0, 2).unwrap();
        let seat = &mut table.seats[quitter];
        (seat.peer, seat.is_frozen) = (spare, true);
        let before = table.seats[(quitter + 1) % 3].peer.world().tick();
        table.run(90);
        assert!(table.seats[(quitter + 1) % 3].peer.world().tick() > before + 60);
        check_without(&mut table, &[quitter]);
    }
}

#[test]
fn a_silence_of_four_seconds_is_waited_out() {
    let mut table = table(0, 3);
    table.seats[1].is_frozen = true;
    table.run(240);
    table.seats[1].is_frozen = false;
    check_without(&mut table, &[]);
}

#[test]
fn a_player_who_comes_back_too_late_splits_nobody() {
    for seed in 0..10 {
        let mut table = table(seed, 3);
        table.seats[1].is_frozen = true;
        table.run(296 + seed);
        table.seats[1].is_frozen = false;
        table.run(60);
        let is_dropped = table.seats[1].peer.is_alone();
        assert!(is_dropped || seed < 9);
        check_without(&mut table, if is_dropped { &[1] } else { &[] });
    }
}

#[test]
fn a_player_who_can_send_but_not_hear_is_dropped_alone() {
    for seed in 0..2 {
        let mut table = table(seed, 4);
        table.cut([(0, 3), (1, 3), (2, 3)]);
        check_without(&mut table, &[3]);
        table.check_together(&[3]);
    }
}

#[test]
fn guests_who_cannot_reach_each_other_play_through_the_host() {
    let mut table = table(0, 3);
    table.cut([(1, 2), (2, 1)]);
    table.run(400);
    check_without(&mut table, &[]);
    table.seats[0].is_frozen = true;
    table.until(|table| table.seats[1..].iter().all(|seat| seat.peer.is_alone()));
    (1..3).for_each(|seat| table.check_together(&[seat]));
}

#[test]
fn a_player_whose_game_differs_is_dropped_and_told() {
    // No digest covers a closure's code.
    let game = |number: u32| {
        let note = On::new("jumped", move |cx, _| cx.world.set_value("n", number));
        arena().with_chip(note.named("note"))
    };
    for seed in 0..3 {
        let odd = seed as usize % 3;
        let mut table = Table::playing(seed, &[0, 1, 2].map(|seat| game((seat == odd).into())));
        check_without(&mut table, &[odd]);
        assert!(matches!(table.seats[odd].errors[..], [RollbackError::OutOfSync(_), ..]));
    }
}
