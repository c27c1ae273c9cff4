use std::path::PathBuf;

use gamma_engine::prelude::*;
use gamma_sound::Cues;

use crate::level;

/// The files and volumes that are called for in a second of holding `input`.
fn heard(text: &str, input: Input) -> Vec<(String, f32)> {
    let loaded = level(text, &[]);
    let (mut world, cues) = (World::new(&loaded.game), Cues::new(&loaded.settings));
    let tick = |_| {
        world.step(&[input]);
        cues.heard(&world)
    };
    (0..60).flat_map(tick).map(|it| (it.path.display().to_string(), it.volume)).collect()
}

#[test]
fn an_event_plays_its_sound_at_its_volume() {
    let text = "sounds.Jumped = { file = '440.wav', volume = 0.5 }";
    assert_eq!(heard(text, Input::JUMP), [("440.wav".into(), 0.5)]);
    assert_eq!(heard(text, Input::RIGHT), []);
}

#[test]
fn a_sound_for_a_tag_replaces_the_plain_one_and_a_crowd_sounds_once() {
    let text = "sounds = { collected = '440.wav', 'collected:gem' = '880.wav' }
        [[entities]]
        type = 'collectable'
        bottom = 0
        width = 1
        height = 1
        replicate_with = [{ left = 2 }, { left = 2 }, { left = 5, tags = ['gem'] }]";
    assert_eq!(heard(text, Input::RIGHT), [("440.wav".into(), 1.0), ("880.wav".into(), 1.0)]);
}

#[test]
fn a_death_is_heard_in_the_voice_of_whoever_died() {
    let with_guard = |bottom| {
        format!(
            "sounds = {{ died = '440.wav', 'died:guard' = '880.wav' }}
            [[entities]]
            id = 'guard'
            type = 'platform_enemy'
            heading = 'still'
            left = 0
            bottom = {bottom}
            width = 1
            height = 0.25"
        )
    };
    assert_eq!(heard(&with_guard(2), Input::default()), [("440.wav".into(), 1.0)]);
    let jumps_on_it =
        with_guard(0).replace("left = 0", "left = 1.5").replace("width = 1", "width = 9");
    assert_eq!(heard(&jumps_on_it, Input::RIGHT | Input::JUMP), [("880.wav".into(), 1.0)]);
}

#[test]
fn what_happens_far_away_is_quieter() {
    let volume_at = |x: f32| {
        let text = format!(
            "sounds.opened = '440.wav'
            [[entities]]
            width = 1
            height = 1
            bottom = 0
            replicate_with = [{{ type = 'switch', left = 0 }}, {{ type = 'gate', x = {x} }}]"
        );
        heard(&text, Input::default()).first().map(|sound| sound.1)
    };
    assert_eq!(volume_at(10.0), Some(1.0));
    assert!((volume_at(21.375).unwrap() - 0.5).abs() < 0.02);
    assert_eq!(volume_at(40.0), None);
}

#[test]
fn the_death_of_a_spawned_enemy_is_heard() {
    let mut arena = Level::new("");
    arena.spawn("main", (0, 0)).prefab("bat", Spec::new().size(1, 1).tagged(["enemy"]).moveable());
    let mut world = World::new(&Game::new([arena]).unwrap());
    let bat = world.spawn("bat", (5, 0)).unwrap();
    world.step(&[]);
    world.get_mut(bat).unwrap().die();
    assert!(world.get(bat).is_none());
    let cues =
        Cues::new(&level("sounds = { died = '440.wav', 'died:enemy' = '880.wav' }", &[]).settings);
    assert_eq!(
        Vec::from_iter(cues.heard(&world).into_iter().map(|it| it.path)),
        ["880.wav"].map(PathBuf::from)
    );
}

#[test]
fn one_players_speakers_hear_from_that_players_character() {
    let loaded = level("players = 2\nsounds.jumped = '440.wav'", &[]);
    let (mut world, cues) = (World::new(&loaded.game), Cues::new(&loaded.settings));
    (0..30).for_each(|_| world.step(&[]));
    world.character_mut().set_position((0, 100));
    world.step(&[Input::NONE, Input::JUMP]);
    let heard = [None, Some(0), Some(1)].map(|player| cues.heard_by(player, &world).len());
    assert_eq!(heard, [1, 0, 1]);
}
