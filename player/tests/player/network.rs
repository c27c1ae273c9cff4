//! Sessions that share a game, on a network in memory.

use gamma_net::simulated::Network;
use gamma_player::network::Peer;

use super::*;

const GAME: &str = "id = 'coins'\nname = 'Coins'";
const COIN: &str =
    "[[entities]]\ntype = 'score_collectable'\nleft = 3\nbottom = 1\nwidth = 1\nheight = 1";
const PROGRESS: &str = "saves/coins/progress.toml";

fn copy_of_the_game() -> Folder {
    Folder::with(&[("g/game.toml", GAME), ("g/field.toml", &format!("{FIELD}{COIN}"))])
}

/// The first folder's session hosts, and the second's joins.
fn share<'a>(folders: &'a [Folder; 2], inputs: [Option<&str>; 2]) -> (Network, [Player<'a>; 2]) {
    let network = Network::new(0);
    let players = [0, 1].map(|number| {
        let network = network.clone();
        folders[number].connect.replace(Some(Box::new(move |revision| {
            let socket = network.socket().worsened(Duration::from_millis(100), 0.1);
            Ok(Box::new(match number {
                0 => Peer::host(socket, revision, 2)?,
                _ => Peer::join(socket, revision, ([127, 0, 0, 1], 0).into()),
            }))
        })));
        let record = inputs[number].map(|_| "run.tape");
        folders[number].play_with("g", record, inputs[number]).unwrap()
    });
    (network, players)
}

fn run(network: &Network, players: &mut [Player], ticks: u32) {
    for _ in 0..ticks {
        network.tick();
        players.iter_mut().for_each(|player| player.ticks(1));
    }
}

fn lefts(player: &Player) -> Vec<f64> {
    player.world().characters().map(|it| it.bounds().left.to_f64()).collect()
}

#[test]
fn each_has_a_character_and_the_usual_keys_and_no_save_is_touched() {
    let folders = [copy_of_the_game(), copy_of_the_game()];
    let mut alone = folders[0].play("g");
    alone.hold("Right", 60);
    alone.quit();
    let saved = folders[0].read(PROGRESS);

    let (network, mut players) = share(&folders, [None; 2]);
    assert!(players[0].session.menu().unwrap().title.starts_with("Waiting for players\n1 of 2"));
    run(&network, &mut players, 60);
    assert!(players.iter().all(|player| player.session.menu().is_none()));
    players[0].press("Left");
    players[1].press("D");
    run(&network, &mut players, 120);
    for player in &players {
        assert!(
            matches!(lefts(player)[..], [one, two] if one < -5.0 && two > 5.0),
            "{:?}",
            lefts(player)
        );
        assert_eq!(player.world().characters().last().unwrap().score(), 1);
    }
    assert_eq!(players[1].session.caption("cpu"), "Coins, player 2 (cpu)");
    players.into_iter().for_each(|player| _ = player.quit());
    assert_eq!(folders[0].read(PROGRESS), saved);
    assert!(!folders[1].path(PROGRESS).exists());
}

#[test]
fn no_menu_tool_or_changed_level_stops_or_splits_the_game() {
    let folders = [copy_of_the_game(), copy_of_the_game()];
    let (network, mut players) = share(&folders, [None; 2]);
    players[1].press("Right");
    run(&network, &mut players, 90);
    players[1].tap("F5 F6 F7 F9");
    players[1].press("F8");
    folders[1].write("g/field.toml", FIELD.replace("top = 1", "top = 0"));
    assert!(players[1].notice_changes());
    players[1].tap("Escape");
    assert!(!players[1].session.menu().unwrap().items.contains(&"Restart level".into()));
    let before = players[1].world().tick();
    run(&network, &mut players, 120);
    assert!(players[1].world().tick() > before + 110);
    assert!(lefts(&players[0]) == lefts(&players[1]) && lefts(&players[0])[1] > 2.0);
    assert_eq!(players[0].world().characters().last().unwrap().held(), Input::NONE);
    assert_eq!(fs::read_dir(folders[1].path("g")).unwrap().count(), 2);
}

#[test]
fn two_tapes_become_one_recording_whatever_the_line_endings() {
    let folders = [copy_of_the_game(), copy_of_the_game()];
    folders[0].write("in.tape", "30 right\n30 jump");
    folders[1].write("in.tape", "10\n50 left");
    folders[1].write("g/game.toml", format!("\u{feff}{}", GAME.replace('\n', "\r\n")));
    // The second time, each recording replaces a tape for two.
    for _ in 0..2 {
        let (network, players) = share(&folders, [Some("in.tape"); 2]);
        let mut players = Vec::from(players);
        for _ in 0..150 {
            run(&network, &mut players, 1);
            players.extract_if(.., |it| it.session.is_over()).for_each(|it| _ = it.quit());
        }
        assert!(players.is_empty());
        for folder in &folders {
            let tape = folder.read("run.tape");
            assert!(tape.ends_with("\n10 right\n20 right p2.left\n30 jump p2.left\n"), "{tape}");
        }
    }
}

#[test]
fn other_files_end_the_guests_session_and_are_shown_to_the_host() {
    let folders = [copy_of_the_game(), copy_of_the_game()];
    folders[1].write("g/game.toml", format!("{GAME}\nflow.ending = 'Other words'"));
    folders[0].write("g/game.toml", format!("{GAME}\nflow.ending = 'Some words'"));
    let (network, mut players) = share(&folders, [None; 2]);
    run(&network, &mut players, 60);
    assert!(players[0].session.menu().unwrap().title.contains("different files"));
    assert!(players[1].session.is_over() && !players[0].session.is_over());
    assert!(players[1].session.flush().unwrap_err().to_string().contains("different files"));
}

#[test]
fn a_fade_covers_only_the_screen_of_the_player_who_caused_it() {
    let folders = [copy_of_the_game(), copy_of_the_game()];
    let fade = "effects.jumped.fade = { color = '#ff0000', seconds = 1000 }";
    folders.iter().for_each(|folder| folder.write("g/game.toml", format!("{GAME}\n{fade}")));
    let (network, mut players) = share(&folders, [None; 2]);
    run(&network, &mut players, 60);
    players[1].tap("Space");
    run(&network, &mut players, 30);
    let is_red =
        |mut player: Player| matches!(player.picture().pixels()[0].0, [240..=255, 0..16, ..]);
    assert_eq!(players.map(is_red), [false, true]);
}
