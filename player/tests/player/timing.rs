//! Frames, ticks and taps.

use super::*;
use gamma_player::{LONGEST_CATCH_UP, Pacer};

const SHOOTING_RANGE: &str = "
[types.pellet]
type = 'projectile'
width = 0.25
height = 0.25
[[entities]]
type = 'shooter'
shoots = 'pellet'
shot_velocity = [-8, 0]
left = 9
bottom = 2
width = 1
height = 1
";

fn milliseconds(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// Plays ten seconds of random key strokes, with a frame after each `frame_time`. Gives the
/// recording and the hash of every tick on which a frame fell.
fn play_at(mut frame_time: impl FnMut() -> Duration) -> (String, Vec<(u64, u64)>) {
    let folder = Folder::with(&[("range.toml", &format!("{FIELD}{SHOOTING_RANGE}"))]);
    let mut player = folder.play_with("range.toml", Some("run.tape"), None).unwrap();
    let (mut hand, mut hashes) = (fastrand::Rng::with_seed(7), Vec::new());
    let (mut stroke, mut frame, end) = (Duration::ZERO, Duration::ZERO, Duration::from_secs(10));
    while player.now < end {
        player.pass(stroke.min(frame).min(end) - player.now);
        if player.now == stroke {
            let key = hand.choice(["Left", "Right", "Space"]).unwrap();
            if hand.bool() {
                player.press(key);
            } else {
                player.release(key);
            }
            stroke += Duration::from_micros(hand.u64(1..90_000));
        } else {
            player.draw(32, 18);
            hashes.push((player.world().tick(), player.world().hash()));
            frame += frame_time();
        }
    }
    assert_eq!(player.world().tick(), 600);
    player.quit();
    (folder.read("run.tape"), hashes)
}

#[test]
fn the_same_strokes_make_the_same_game_at_any_frame_rate() {
    let (tape, every_tick) = play_at(|| Duration::from_secs(1) / 240);
    assert!(tape.lines().count() > 50 && every_tick.last().unwrap().0 == 600);
    let mut random = fastrand::Rng::with_seed(1);
    let steady = [10, 30, 60, 144].map(|rate| play_at(|| Duration::from_secs(1) / rate));
    for (other, hashes) in steady.into_iter().chain([play_at(|| milliseconds(random.u64(1..=50)))])
    {
        assert_eq!(other, tape);
        assert!(hashes.iter().all(|hash| every_tick.contains(hash)));
    }
}

#[test]
fn drawing_does_not_change_the_game() {
    let level = format!("{FIELD}{SHOOTING_RANGE}");
    let folder =
        Folder::with(&[("range.toml", &level), ("in.tape", "90 right\n30 jump\n480 left")]);
    for (every, times) in [(1, 0), (1, 1), (10, 1), (1, 3)] {
        let mut player = folder.play_with("range.toml", None, Some("in.tape")).unwrap();
        player.tap("F3");
        while !player.session.is_over() {
            player.ticks(every);
            (0..times).for_each(|_| player.draw(32, 18));
        }
        player.ticks(5);
        assert_eq!(player.quit(), folder.replay("range.toml", "in.tape").hash());
    }
}

#[test]
fn a_tap_between_two_ticks_jumps_and_is_recorded() {
    let folder = Folder::field();
    let mut player = folder.play_with("field.toml", Some("run.tape"), None).unwrap();
    player.pass(milliseconds(3));
    player.press("Space");
    player.pass(milliseconds(6));
    player.release("Space");
    assert_eq!(player.held_over(3), [Input::JUMP, Input::NONE, Input::NONE]);
    assert!(player.position().y > 1);
    player.quit();
    assert!(folder.read("run.tape").ends_with("\n1 jump\n2\n"));
}

#[test]
fn each_tap_within_a_frame_is_one_press() {
    let folder = Folder::field();
    let mut player = folder.play("field.toml");
    let (jump, none) = (Input::JUMP, Input::NONE);
    player.tap("Space Z");
    assert_eq!(player.held_over(5), [jump, none, jump, none, none]);

    player.hold("Space", 1);
    player.press("Space");
    assert_eq!(player.held_over(3), [none, jump, jump]);

    player.release("Space");
    (0..1000).for_each(|_| player.tap("Space"));
    assert_eq!(player.held_over(12)[8..], [none; 4], "a flood of taps does not play on");
}

#[test]
fn a_press_in_a_frame_with_no_tick_is_seen_once_by_a_frame_with_three() {
    let folder = Folder::field();
    let mut player = folder.play_with("field.toml", Some("run.tape"), None).unwrap();
    player.press("Space");
    player.pass(milliseconds(5));
    assert_eq!(player.world().tick(), 0);
    player.pass(milliseconds(50));
    player.quit();
    assert!(folder.read("run.tape").ends_with("\n3 jump\n"));
}

#[test]
fn losing_focus_releases_every_key() {
    let folder = Folder::field();
    let mut player = folder.play("field.toml");
    player.press("Right");
    assert_eq!(player.held_over(10), [Input::RIGHT; 10]);
    player.press("F8");
    player.session.lose_focus();
    assert_eq!(player.held_over(30), [Input::NONE; 30]);
    assert_eq!(player.world().tick(), 40);
}

#[test]
fn a_stall_is_not_made_up_for() {
    let folder = Folder::field();
    let mut player = folder.play("field.toml");
    player.pass(Duration::from_secs(3600));
    player.ticks(1);
    assert_eq!(player.world().tick(), u64::from(LONGEST_CATCH_UP) + 1);
}

#[test]
fn frames_keep_their_beat_and_skip_what_was_missed() {
    let mut pacer = Pacer::default();
    let wakings = (0..35).chain(100..115);
    let drawn =
        wakings.filter(|&now| now != 10 && pacer.take_frame(milliseconds(now), milliseconds(10)));
    assert_eq!(drawn.collect::<Vec<_>>(), [0, 11, 20, 30, 100, 110]);
}

#[test]
fn frames_between_ticks_show_the_motion_between() {
    let folder = Folder::field();
    let mut player = folder.play("field.toml");
    player.hold("Space", 3);
    let early = player.picture();
    player.pass(milliseconds(12));
    assert_eq!(player.world().tick(), 3);
    assert_ne!(player.picture(), early);
}

#[test]
fn a_window_may_shrink_to_nothing_and_grow_back() {
    let level = format!("camera.pixel_perfect = true\n{FIELD}");
    let folder = Folder::with(&[("field.toml", &level)]);
    let mut player = folder.play("field.toml");
    for keys in ["F3", "Escape"] {
        player.tap(keys);
        let first = player.picture();
        [(0, 0), (320, 0), (1, 1), (2, 700)].into_iter().for_each(|(x, y)| player.draw(x, y));
        assert_eq!(player.picture(), first);
    }
}
