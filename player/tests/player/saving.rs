//! Progress from one run to the next.

use super::*;

const PROGRESS: &str = "saves/tiny-tale/progress.toml";
const GAME: &str = "name = '../Tiny Tale!'\nflow.title = 'Tiny Tale'";
const MEADOW: &str = "
name = 'Meadow'
spawn.main = [1, 1]
entities = [
    { left = 0, right = 40, top = 1, height = 1 },
    { type = 'score_collectable', left = 3, bottom = 1, width = 1, height = 1 },
    { type = 'door', level = 'Cave', spawn = 'mouth', left = 5, bottom = 1, width = 1, height = 2 },
]";
const CAVE: &str = "
name = 'Cave'
spawn = { main = [30, 1], mouth = [1, 1] }
entities = [
    { left = 0, right = 40, top = 1, height = 1 },
    { type = 'score_collectable', left = 2.5, bottom = 1, width = 1, height = 1 },
    { type = 'checkpoint', id = 'flag', left = 5, bottom = 1, width = 1, height = 1 },
]";

fn play_to_the_checkpoint(folder: &Folder) {
    let mut player = folder.play("g");
    assert!(player.session.menu().is_none());
    player.hold("Space", 1);
    player.hold("Right", 120);
    player.quit();
}

/// A game that was played as far as the cave's checkpoint.
fn played_game() -> Folder {
    let folder = Folder::with(&[("g/game.toml", GAME), ("g/b.toml", MEADOW), ("g/c.toml", CAVE)]);
    play_to_the_checkpoint(&folder);
    folder
}

/// The level, the middle of the character, and the score.
fn continued(folder: &Folder) -> (String, f64, u32) {
    let mut player = folder.play("g");
    player.choose("Continue");
    let world = player.world();
    assert_eq!(world.screen(), "play");
    let character = world.character();
    (world.level_name().into(), character.bounds().center().x.to_f64(), character.score())
}

#[test]
fn a_game_continues_at_its_checkpoint_and_no_coin_counts_twice() {
    let folder = played_game();
    assert_eq!(continued(&folder), ("Cave".into(), 5.5, 2));
    let mut player = folder.play("g");
    player.choose("Continue: Cave");
    player.tap("F5");
    assert_eq!(player.position(), Vector::new(1, 1));
    player.hold("Right", 60);
    assert_eq!(player.world().character().score(), 2);
}

#[test]
fn progress_outlasts_edits_to_the_levels() {
    let folder = played_game();
    folder.write("g/a.toml", FIELD);
    folder.write("g/c.toml", CAVE.replace("left = 5", "left = 25"));
    assert_eq!(continued(&folder), ("Cave".into(), 25.5, 2));
    folder.write("g/c.toml", CAVE.replace("id = 'flag', left = 5", "left = 7"));
    assert_eq!(continued(&folder).1, 7.5);
    folder.write("g/c.toml", CAVE.replace("'checkpoint'", "'region'"));
    assert!(continued(&folder).1 < 2.0, "at the mouth");
    folder.write("g/b.toml", MEADOW.replace("Cave", "Grotto"));
    folder.write("g/c.toml", CAVE.replace("Cave", "Grotto"));
    assert_eq!(continued(&folder), ("Grotto".into(), 5.5, 2));
    fs::remove_file(folder.path("g/c.toml")).unwrap();
    folder.write("g/b.toml", MEADOW.replace("level = 'Cave', spawn = 'mouth', ", ""));
    assert_eq!(continued(&folder).0, "Meadow");
}

#[test]
fn only_progress_in_the_whole_game_replaces_a_save() {
    let folder = played_game();
    let (saved, game, level) = (folder.read(PROGRESS), "g", "g/b.toml");
    for mut player in [folder.play(level), folder.play_with(game, Some("run.tape"), None).unwrap()]
    {
        assert!(player.session.menu().is_none());
        player.hold("Space", 1);
        player.hold("Right", 45);
        assert!(player.world().character().score() > 0);
        player.quit();
    }
    for ticks in [1, 25] {
        assert_eq!(folder.read(PROGRESS), saved);
        let mut player = folder.play(game);
        player.choose("New game");
        player.hold("Right", ticks);
        player.quit();
    }
    assert_eq!(continued(&folder).0, "Meadow");
}

#[test]
fn a_save_that_cannot_be_used_is_set_aside() {
    let folder = played_game();
    let saved = folder.read(PROGRESS);
    let foreign = "version = 2\nticks = 1\nplayers = []\nlevels = []";
    for (number, bad) in (1..).zip(["", "\0\0\0", &saved[..20], foreign]) {
        folder.write(PROGRESS, bad);
        play_to_the_checkpoint(&folder);
        assert_eq!(folder.read(&format!("saves/tiny-tale/progress.aside-{number}.toml")), bad);
        assert_eq!(folder.read(PROGRESS), saved);
    }
}

#[test]
fn a_save_that_becomes_unusable_during_play_is_set_aside_too() {
    let folder = played_game();
    let mut player = folder.play("g");
    player.choose("Continue");
    folder.write(PROGRESS, "mine");
    player.quit();
    assert_eq!(folder.read("saves/tiny-tale/progress.aside-1.toml"), "mine");
    assert_eq!(continued(&folder), ("Cave".into(), 5.5, 2));
}

#[test]
fn a_save_that_cannot_be_read_is_not_taken_for_a_damaged_one() {
    let folder = Folder::with(&[("g/game.toml", GAME), ("g/b.toml", MEADOW), ("g/c.toml", CAVE)]);
    fs::create_dir_all(folder.path(PROGRESS)).unwrap();
    play_to_the_checkpoint(&folder);
    assert!(folder.path(PROGRESS).is_dir());
}

#[test]
fn settings_are_saved_even_when_progress_cannot_be() {
    let folder = played_game();
    let mut player = folder.play("g");
    player.choose("Continue");
    folder.write(PROGRESS, "version = 4");
    assert!(player.session.flush().is_err());
    player.tap("Escape");
    player.select("Music");
    player.tap("Left");
    assert!(player.session.flush().is_err());
    assert!(folder.read("saves/tiny-tale/settings.toml").contains("music = 90"));
}

#[test]
fn a_panic_while_writing_a_scenario_costs_no_progress() {
    let mut folder =
        Folder::with(&[("g/game.toml", GAME), ("g/b.toml", MEADOW), ("g/c.toml", CAVE)]);
    // Only the thread that replays the tape for F9 has no name.
    folder.setup = |game| {
        game.with_chip(gamma_engine::chips::Until::new(|_| {
            assert!(std::thread::current().name().is_some());
            false
        }))
    };
    let mut player = folder.play("g");
    player.hold("Space", 1);
    player.hold("Right", 5);
    player.tap("F9");
    player.hold("Right", 115);
    player.quit();
    assert!(!folder.path("g/recorded-1.test.toml").exists());
    assert_eq!(continued(&folder), ("Cave".into(), 5.5, 2));
}

#[test]
fn a_save_of_the_first_version_still_loads() {
    let frozen = "version = 1\nscores = [7]\n[[levels]]\nname = 'Cave'\nspawn = 'mouth'\n\
                  collected = [[2.5, 1]]\n[levels.checkpoint]\nid = 'flag'\nat = [5, 1]\n";
    let folder = played_game();
    let far = frozen.replace("[5, 1]", "[1e300, -1e300]");
    for text in [frozen, &format!("\u{feff}{}", frozen.replace('\n', "\r\n")), &far] {
        folder.write(PROGRESS, text);
        assert_eq!(continued(&folder), ("Cave".into(), 5.5, 7));
    }
}

#[test]
fn a_key_from_another_level_opens_its_gate_again_after_continuing() {
    let meadow = MEADOW.replace("'score_collectable'", "'key'");
    let cave = CAVE.replace("'score_collectable'", "'gate'");
    let folder = Folder::with(&[("g/game.toml", GAME), ("g/b.toml", &meadow), ("g/c.toml", &cave)]);
    play_to_the_checkpoint(&folder);
    let mut player = folder.play("g");
    player.choose("Continue");
    player.tap("F5");
    player.hold("Right", 60);
    assert!(player.world().level_name() == "Cave" && player.position().x > 5);
}

/// The game that the saves of version 1 were made in, with those saves.
fn frozen_game() -> Folder {
    let folder = Folder::with(&[]);
    let frozen = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/player/version_1");
    for (from, to) in [("game", "g"), ("saves", "saves/tiny-tale")] {
        for file in fs::read_dir(frozen.join(from)).unwrap().map(Result::unwrap) {
            let name = format!("{to}/{}", file.file_name().display());
            folder.write(&name, fs::read(file.path()).unwrap());
        }
    }
    folder
}

#[test]
fn the_frozen_saves_of_version_1_open_whole() {
    let folder = frozen_game();
    assert_eq!(continued(&folder), ("Cave".into(), 5.5, 2));
    let mut player = folder.play("g");
    player.select("Music < 80% >");
    player.choose("Continue");
    assert!(!player.world().find("coin").unwrap().is_alive());
    player.press("C");
    assert_eq!(player.held_over(1), [Input::JUMP]);
    player.hold("Right", 180);
    assert!(player.position().x > 21, "the key still opens the gate");
}

#[test]
fn a_newer_save_is_left_as_it_is() {
    let folder = played_game();
    let newer = folder.read(PROGRESS).replace("version = 3", "version = 4");
    let mut begun_before = folder.play("g");
    folder.write(PROGRESS, &newer);
    play_to_the_checkpoint(&folder);
    begun_before.choose("New game");
    begun_before.hold("Right", 30);
    let error = begun_before.session.flush().unwrap_err().to_string();
    assert!(error.ends_with("progress.toml is from a newer version of the game"), "{error}");
    assert_eq!(folder.read(PROGRESS), newer);
    assert_eq!(fs::read_dir(folder.path("saves/tiny-tale")).unwrap().count(), 1);
}

#[test]
fn a_save_that_could_not_be_written_is_tried_again() {
    let folder = Folder::with(&[("g/game.toml", GAME), ("g/b.toml", MEADOW), ("g/c.toml", CAVE)]);
    let mut player = folder.play("g");
    folder.write("saves", "in the way");
    player.hold("Space", 1);
    player.hold("Right", 120);
    assert!(player.session.flush().is_err());
    fs::remove_file(folder.path("saves")).unwrap();
    player.quit();
    assert_eq!(continued(&folder), ("Cave".into(), 5.5, 2));
}

/// What the first line of a game's opening menu offers.
fn offer(folder: &Folder, game: &str) -> Option<String> {
    folder.play(game).session.menu().map(|menu| menu.items[0].clone())
}

#[test]
fn games_of_one_name_keep_their_saves_apart() {
    let folder = played_game();
    let (saved, longer) = (folder.read(PROGRESS), MEADOW.replace("left = 5", "left = 35"));
    for (name, text) in [("h/game.toml", GAME), ("h/b.toml", &longer), ("h/c.toml", CAVE)] {
        folder.write(name, text);
    }
    assert_eq!(offer(&folder, "h"), None);
    let mut player = folder.play("h");
    player.hold("Space", 1);
    player.hold("Right", 40);
    player.quit();
    assert_eq!(folder.read(PROGRESS), saved);
    let offers = ["g", "h"].map(|game| offer(&folder, game).unwrap());
    assert_eq!(offers, ["Continue: Cave", "Continue: Meadow"]);
}

#[test]
fn a_game_keeps_its_progress_when_it_is_moved_and_edited() {
    let folder = played_game();
    fs::rename(folder.path("g"), folder.path("moved")).unwrap();
    folder.write("moved/b.toml", MEADOW.replace("40", "50"));
    assert_eq!(offer(&folder, "moved").unwrap(), "Continue: Cave");
}

#[test]
fn a_save_that_does_not_say_whose_it_is_is_never_overwritten() {
    let folder = frozen_game();
    let saved = folder.read(PROGRESS);
    folder.write("other/game.toml", GAME);
    folder.write("other/field.toml", FIELD);
    assert_eq!(offer(&folder, "other"), None);
    let mut player = folder.play("g");
    player.choose("New game");
    player.hold("Right", 25);
    player.quit();
    assert_eq!((continued(&folder).0, folder.read(PROGRESS)), ("Meadow".into(), saved));
}

/// A game with an id, that was played as far as the cave's checkpoint.
fn game_with_id() -> Folder {
    let game = format!("id = 'tale-7'\n{GAME}");
    let folder = Folder::with(&[("g/game.toml", &game), ("g/b.toml", MEADOW), ("g/c.toml", CAVE)]);
    play_to_the_checkpoint(&folder);
    folder
}

#[test]
fn a_game_with_an_id_keeps_its_progress_under_any_name_and_shares_it_with_no_other() {
    let folder = game_with_id();
    let copy = |to: &str, game: &str| {
        folder.write(&format!("{to}/game.toml"), game);
        folder.write(&format!("{to}/b.toml"), MEADOW.replace("40", "50"));
        folder.write(&format!("{to}/c.toml"), CAVE.replace("40", "50"));
    };
    copy("sequel", "id = 'tale-7'\nname = 'Tall Tale'");
    assert_eq!(offer(&folder, "sequel").unwrap(), "Continue: Cave");
    copy("namesake", &format!("id = 'Tale 7'\n{GAME}"));
    assert_eq!(offer(&folder, "namesake"), None);
    folder.write("g/game.toml", format!("id = 'other'\n{GAME}"));
    assert_eq!(offer(&folder, "g"), None);
}

#[test]
fn a_game_that_gains_an_id_keeps_its_progress() {
    for folder in [played_game(), frozen_game()] {
        folder.write("g/game.toml", format!("id = 'tale-7'\n{}", folder.read("g/game.toml")));
        assert_eq!(continued(&folder), ("Cave".into(), 5.5, 2));
    }
}

#[test]
fn a_game_that_is_moved_and_moved_back_keeps_what_was_done_meanwhile() {
    let folder = Folder::with(&[("g/game.toml", GAME), ("g/b.toml", MEADOW), ("g/c.toml", CAVE)]);
    let mut player = folder.play("g");
    player.hold("Space", 1);
    player.hold("Right", 25);
    player.quit();
    // The file system's clock may be too coarse to tell the two saves apart.
    let first = fs::File::options().write(true).open(folder.path(PROGRESS)).unwrap();
    first.set_modified(std::time::UNIX_EPOCH).unwrap();
    fs::rename(folder.path("g"), folder.path("moved")).unwrap();
    let mut player = folder.play("moved");
    player.choose("Continue: Meadow");
    player.hold("Right", 120);
    player.quit();
    fs::rename(folder.path("moved"), folder.path("g")).unwrap();
    assert_eq!(continued(&folder), ("Cave".into(), 5.5, 2));
}

#[test]
fn of_two_windows_the_further_progress_is_kept() {
    for far_quits_first in [true, false] {
        let folder =
            Folder::with(&[("g/game.toml", GAME), ("g/b.toml", MEADOW), ("g/c.toml", CAVE)]);
        let mut windows = [(folder.play("g"), 120), (folder.play("g"), 25)];
        windows.rotate_left(usize::from(!far_quits_first));
        for (mut player, ticks) in windows {
            player.hold("Space", 1);
            player.hold("Right", ticks);
            player.ticks(300 - 2 * ticks);
            player.quit();
        }
        assert_eq!(continued(&folder), ("Cave".into(), 5.5, 2));
    }
}

#[test]
fn a_level_can_still_be_restarted_after_continuing() {
    let level = format!(
        "{FIELD}[[entities]]\nid = 'crate'\ntype = 'pushable'\nleft = 3\nbottom = 1\nwidth = 1\nheight = 1"
    );
    let folder = Folder::with(&[("g/field.toml", &level)]);
    let mut player = folder.play("g");
    player.hold("Right", 90);
    let place = |player: &Player| player.world().find("crate").unwrap().bounds().left;
    let left = place(&player);
    player.quit();
    let mut player = folder.play("g");
    player.choose("Continue");
    assert!(left > 5 && place(&player) == left && player.world().ticks_in_play() == 90);
    player.tap("F5");
    assert_eq!(place(&player), 3);
}
