//! What comes out of a real sound server.

use std::os::unix::net::UnixListener;

use gamma_engine::{Input, World};
use gamma_sound::{Speakers, Volumes};

use crate::level;
use crate::server::{Server, in_isolation, socket};

#[test]
fn a_jump_is_heard_at_its_pitch_and_volume_and_then_ends() {
    in_isolation(|| {
        let loaded = level("sounds.jumped = { file = '880.wav', volume = 0.5 }", &[]);
        let (mut server, mut speakers) = (Server::start(), Speakers::new(&loaded.settings));
        speakers.set_volumes(Volumes { master: 0.5, music: 0.0, effects: 0.8 });
        // A machine that is very busy may drop the first as too late.
        server.hear_while(&[(880.0, 0.5 * 0.5 * 0.5 * 0.8)], |stretch| {
            if stretch % 40 == 0 {
                let mut world = World::new(&loaded.game);
                world.step(&[Input::JUMP]);
                speakers.observe(&world);
            }
        });
        server.hear(&[]);
    });
}

#[test]
fn music_loops_follows_its_volumes_and_gives_way_to_other_music() {
    in_isolation(|| {
        let mut server = Server::start();
        let mut speakers = Speakers::new(&level("music = '440.wav'", &[]).settings);
        speakers.play_music_of(0);
        // The file lasts for two and a half stretches.
        (0..10).for_each(|_| server.hear(&[(440.0, 0.5)]));
        speakers.set_volumes(Volumes { master: 0.5, music: 0.5, effects: 0.0 });
        server.hear(&[(440.0, 0.125)]);

        speakers.set_settings(&level("music = { file = '330.ogg', volume = 2 }", &[]).settings);
        speakers.play_music_of(0);
        server.hear(&[(330.0, 0.25)]);
        drop(speakers);
        server.hear(&[]);
    });
}

#[test]
fn a_server_may_be_missing_go_away_and_come_back() {
    in_isolation(|| {
        let loaded = level("music = '440.wav'\nsounds.menu_moved = '880.wav'", &[]);
        let mut speakers = Speakers::new(&loaded.settings);
        speakers.set_volumes(Volumes { music: 0.5, ..Volumes::default() });
        speakers.play_music_of(0);
        for _ in 0..2 {
            (0..1000).for_each(|_| speakers.play("menu_moved"));
            Server::start().hear(&[(440.0, 0.25)]);
        }
    });
}

#[test]
fn a_server_that_never_answers_holds_nothing_up() {
    in_isolation(|| {
        let mute = UnixListener::bind(socket()).unwrap();
        let mut speakers = Speakers::new(&level("music = '440.wav'", &[]).settings);
        let _unanswered = mute.accept().unwrap();
        speakers.play_music_of(0);
        drop(mute);
        Server::start().hear(&[(440.0, 0.5)]);
    });
}
