//! Recordings, and the tools that go back in time.

use super::*;

const DOOR_HOME: &str = "
[[entities]]
type = 'door'
level = 'Other'
left = 4
bottom = 1
width = 1
height = 9
";

#[test]
fn a_recording_stays_true_through_every_tool() {
    let other = format!("{FIELD}{DOOR_HOME}").replace("Field", "Second").replace("Other", "Field");
    let first = format!("{FIELD}{DOOR_HOME}").replace("Other", "Second");
    let files = [("g/game.toml", "flow.title = 'Hi'"), ("g/a.toml", &first), ("g/b.toml", &other)];
    let folder = Folder::with(&files);
    let mut levels_seen = [false; 2];
    for seed in 0..8 {
        let mut player = folder.play_with("g", Some("run.tape"), None).unwrap();
        let mut hand = fastrand::Rng::with_seed(seed);
        for _ in 0..80 {
            let keys = ["Right", "Right", "Right", "Left", "Space", "F5", "F6", "F6", "F7", "F8"];
            player.hold(hand.choice(keys).unwrap(), hand.u32(0..50));
            levels_seen[player.world().level()] = true;
        }
        assert_eq!(player.quit(), folder.replay("g", "run.tape").hash(), "seed {seed}");
    }
    assert_eq!(levels_seen, [true; 2]);
    assert!(!folder.path("saves").exists());
}

#[test]
fn rewinding_retraces_each_tick_for_a_minute() {
    let folder = Folder::field();
    let mut player = folder.play("field.toml");
    player.ticks(6000);
    player.press("Right");
    let mut hashes = Vec::new();
    for _ in 0..70 {
        hashes.push(player.world().hash());
        player.ticks(1);
    }
    while let Some(hash) = hashes.pop() {
        player.hold("F8", 1);
        assert_eq!(player.world().hash(), hash);
    }
    player.hold("F8", 6000);
    assert_eq!(player.world().tick(), 6060 - 119 * 30);
}

#[test]
fn a_frozen_world_moves_one_tick_at_a_time() {
    let folder = Folder::field();
    let mut player = folder.play("field.toml");
    player.tap("F6");
    player.ticks(20);
    player.tap("F7 F7 F7 F8");
    assert_eq!(player.session.caption("wgpu"), "Field, frozen at tick 2 (wgpu)");
    player.tap("F6");
    player.ticks(3);
    assert_eq!(player.world().tick(), 5);
}

#[test]
fn a_recording_does_not_overwrite_what_is_being_played() {
    let folder = Folder::with(&[("field.toml", FIELD), ("in.tape", "9 left")]);
    for record in ["./field.toml", "in.tape"] {
        let error = folder.play_with("field.toml", Some(record), Some("in.tape")).err().unwrap();
        assert!(error.to_string().contains("one of the game's files or inputs"));
    }
    folder.play_with("field.toml", Some("in.tape"), None).unwrap().quit();
    assert_eq!(folder.read("in.tape"), "9 left", "play never began");
}

#[test]
fn a_recording_that_cannot_be_written_is_a_failure() {
    let folder = Folder::field();
    let mut player = folder.play_with("field.toml", Some("field.toml/run.tape"), None).unwrap();
    player.ticks(5);
    assert!(player.session.flush().unwrap_err().to_string().starts_with("cannot write"));
}

#[test]
fn a_panic_does_not_lose_the_recording() {
    let folder = Folder::field();
    let crash = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        let mut player = folder.play_with("field.toml", Some("run.tape"), None).unwrap();
        player.hold("Left", 7);
        panic!("as a block might");
    }));
    assert!(crash.is_err() && folder.read("run.tape").ends_with("\n7 left\n"));
}

#[test]
fn a_key_writes_a_scenario_only_of_a_run_that_replays() {
    let folder = Folder::with(&[("field.toml", FIELD), ("recorded-1.test.toml", "mine")]);
    let mut player = folder.play("field.toml");
    player.hold("Right", 20);
    folder.write("field.toml", FIELD.replace("100", "99"));
    assert!(player.notice_changes());
    player.tap("F9 F5");
    player.hold("Left", 9);
    player.tap("F9");
    player.quit();
    assert_eq!(folder.read("recorded-1.test.toml"), "mine");
    assert!(folder.read("recorded-2.test.toml").contains("9 left"));
    assert!(!folder.path("recorded-3.test.toml").exists());
}
