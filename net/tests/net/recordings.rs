use gamma_engine::chips::*;
use gamma_engine::prelude::*;
use gamma_net::{Recording, ReplayError};

/// Any client can throw the character into the air.
fn game(strength: i32) -> Game {
    let mut level = Level::new("Field");
    level.add(Spec::at(-50, -1).size(100, 1).platform());
    let toss = On::new("toss", move |cx, _| cx.world.character_mut().launch((0, strength)));
    Game::new([level]).unwrap().with_chip(toss.networked())
}

/// The saved recording, and each tick's hash.
fn record() -> (Vec<u8>, Vec<u64>) {
    let (mut world, mut recording) = (World::new(&game(9)), Recording::default());
    let mut toss = Message::new("toss");
    toss.from = Origin::Client(3);
    let hashes = Vec::from_iter((0..200).map(|tick| {
        let mail = if tick % 39 == 0 { std::slice::from_ref(&toss) } else { &[] };
        recording.step(&mut world, &[if tick < 90 { Input::LEFT } else { Input::NONE }], mail);
        world.hash()
    }));
    (recording.save(&world), hashes)
}

#[test]
fn remote_messages_replay_on_their_ticks() {
    let ((bytes, hashes), mut replayed) = (record(), Vec::new());
    Recording::replay(&bytes, &game(9), |world| replayed.push(world.hash())).unwrap();
    assert_eq!(replayed, hashes);
}

#[test]
fn another_game_or_other_bytes_are_refused() {
    let (bytes, _) = record();
    let error = |bytes: &[u8], strength| Recording::replay(bytes, &game(strength), |_| ()).err();
    assert_eq!(error(&bytes, 8), Some(ReplayError::Diverged));
    assert_eq!(error(b"30 right", 9), Some(ReplayError::Foreign));
    for length in 18..bytes.len() {
        assert_eq!(error(&bytes[..length], 9), Some(ReplayError::Damaged));
    }
}
