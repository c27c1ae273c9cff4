//! Under rollback, each event is shown once.

use gamma_engine::prelude::*;
use gamma_engine::{Entity, Event, EventKind};

use crate::table::{Seat, Table, arena, script};

/// Each event of the confirmed game, with its tick.
fn true_events(seat: &Seat) -> Vec<(u64, Event)> {
    let (mut world, mut events) = (World::new(seat.peer.world().game()), Vec::new());
    for (inputs, _) in &seat.tape {
        world.step(inputs);
        events.extend(world.events().iter().map(|event| (world.tick(), *event)));
    }
    events
}

fn ticks_of(events: &[(u64, Event)], kind: EventKind, entity: Entity) -> Vec<u64> {
    events.iter().filter(|it| (it.1.kind, it.1.entity) == (kind, entity)).map(|it| it.0).collect()
}

#[test]
fn every_jump_is_shown_once_and_a_players_own_is_not_late() {
    for seed in 0..3 {
        let mut table = Table::playing(seed, &[arena(), arena(), arena()]);
        table.script = |player, tick| if tick < 400 { script(player, tick) } else { Input::NONE };
        table.run(550);
        for (own, seat) in table.seats.iter().enumerate() {
            let truth = true_events(seat);
            for (player, character) in seat.peer.world().characters().enumerate() {
                for kind in [EventKind::Jumped, EventKind::Landed] {
                    let [shown, real] =
                        [&seat.events, &truth].map(|it| ticks_of(it, kind, character.handle()));
                    assert!(real.len() > 4 && shown.len() == real.len(), "{shown:?} {real:?}");
                    assert_eq!(shown == real, player == own);
                }
            }
        }
    }
}

#[test]
fn an_event_that_a_rollback_moves_is_not_shown_again() {
    // The second player pauses on the way to a switch, so a guess opens the gate too soon.
    let mut level = Level::new("Gate");
    level.spawn("main", (0, 1)).add(Spec::at(-50, 0).size(100, 1).platform());
    level.add(
        Spec::at(12, 1).size(30, 1).with::<gamma_engine::blocks::Switch>().set("opens", "gate"),
    );
    level.add(Spec::at(-9, 1).size(1, 3).with::<gamma_engine::blocks::Gate>().set("id", "gate"));
    let game = Game::new([level]).unwrap();
    let mut table = Table::playing(0, &[game.clone(), game.clone()]);
    let mut alone = World::new(&game);
    while !alone.events().iter().any(|event| event.kind == EventKind::Opened) {
        alone.step(&[Input::RIGHT]);
    }
    static ARRIVAL: std::sync::OnceLock<u64> = std::sync::OnceLock::new();
    ARRIVAL.set(100 + alone.tick()).unwrap();
    table.script = |player, tick| {
        let pause = ARRIVAL.get().map(|at| at - 5..at + 3).unwrap();
        if player == 1 && tick >= 100 && !pause.contains(&tick) {
            Input::RIGHT
        } else {
            Input::NONE
        }
    };
    table.run(alone.tick() + 160);
    let (seat, gate) =
        (&table.seats[0], table.seats[0].peer.world().find("gate").unwrap().handle());
    let [shown, real] =
        [&seat.events, &true_events(seat)].map(|it| ticks_of(it, EventKind::Opened, gate));
    assert!(shown.len() == 1 && real.len() == 1 && shown[0] < real[0], "{shown:?} {real:?}");
}
