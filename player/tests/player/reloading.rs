//! Files that change during play.

use gamma_engine::render::Color;
use gamma_output::encode_png as png;

use super::*;

fn with_box(left: i32, height: i32) -> String {
    format!(
        "{FIELD}[[entities]]\nid = 'box'\nleft = {left}\nbottom = 1\nwidth = 4\nheight = {height}"
    )
}

fn shows(player: &mut Player, color: Color) -> bool {
    player.picture().pixels().contains(&color)
}

#[test]
fn a_saved_level_is_played_from_where_the_character_was() {
    let folder = Folder::field();
    let mut player = folder.play("field.toml");
    player.hold("Right", 60);
    player.hold("Space", 5);
    assert!(!player.notice_changes());
    let before = (player.position(), player.world().character().velocity());
    folder.write("field.toml", with_box(20, 1));
    assert!(player.notice_changes() && player.world().find("box").is_some());
    assert_eq!((player.position(), player.world().character().velocity()), before);
    assert!(!player.notice_changes());

    fs::write(folder.path("field.toml"), with_box(before.0.x.to_f64() as i32 - 1, 6)).unwrap();
    assert!(player.notice_changes());
    assert_eq!(player.position(), Vector::new(before.0.x, 7), "on top of the new wall");
}

#[test]
fn an_edited_rule_takes_effect_and_what_has_fired_stays_fired() {
    let level = |gain: i32| {
        let gift = "gift = { on = 'arrived', once = true, do = { add = { gold = 100 } } }";
        format!(
            "{FIELD}[values]\ngold = 0\n[rules]\n{gift}\nwage = {{ every = 1, do = {{ add = {{ gold = {gain} }} }} }}"
        )
    };
    let folder = Folder::with(&[("field.toml", &level(1))]);
    let mut player = folder.play("field.toml");
    player.ticks(70);
    assert_eq!(player.world().value("gold"), Some(&101.into()));
    folder.write("field.toml", level(20));
    assert!(player.notice_changes());
    player.ticks(60);
    assert_eq!(player.world().value("gold"), Some(&121.into()));
}

#[test]
fn the_opening_fade_does_not_hide_a_change() {
    let level = |color| format!("{FIELD}color = '{color}'\n[effects.arrived.fade]\nseconds = 1");
    let folder = Folder::with(&[("field.toml", &level("#f0f0f0"))]);
    let mut player = folder.play("field.toml");
    player.ticks(10);
    assert!(!shows(&mut player, Color::rgb(0xf0, 0xf0, 0xf0)));
    player.ticks(90);
    folder.write("field.toml", level("#e0e0e0"));
    assert!(player.notice_changes() && shows(&mut player, Color::rgb(0xe0, 0xe0, 0xe0)));
}

#[test]
fn a_mistake_is_shown_while_the_last_good_level_plays_on() {
    let folder = Folder::field();
    let mut player = folder.play("field.toml");
    player.ticks(5);
    let (picture, hash) = (player.picture(), player.world().hash());
    folder.write("field.toml", FIELD.replace("height", "hieght"));
    assert!(player.notice_changes());
    assert_ne!(player.picture(), picture);
    fs::remove_file(folder.path("field.toml")).unwrap();
    assert!(player.notice_changes());
    folder.write("field.toml", FIELD);
    assert!(player.notice_changes());
    assert_eq!((player.picture(), player.world().hash()), (picture, hash));
}

#[test]
fn a_file_that_is_still_being_written_is_left_alone() {
    let folder = Folder::field();
    let mut player = folder.play("field.toml");
    for length in [0, 20, 40] {
        fs::write(folder.path("field.toml"), &FIELD[..length]).unwrap();
        assert!(player.watcher.poll().is_none());
    }
    assert!(player.watcher.poll().is_some());
}

#[test]
fn a_saved_image_is_shown_and_leaves_the_world_as_it_is() {
    let level = format!("{FIELD}template = 'ground'\n[templates.ground]\nimage = 'ground.png'");
    let folder = Folder::with(&[("field.toml", &level)]);
    let paint = |color| folder.write("ground.png", png(&Image::from_fn(16, 16, |_, _| color)));
    let (old, new) = (Color::rgb(1, 2, 3), Color::rgb(4, 5, 6));
    paint(old);
    let mut player = folder.play("field.toml");
    player.hold("Right", 20);
    let hash = player.world().hash();
    assert!(shows(&mut player, old));
    paint(new);
    assert!(player.notice_changes() && shows(&mut player, new) && !shows(&mut player, old));
    assert_eq!(player.world().hash(), hash);
}

#[test]
fn a_level_added_to_the_folder_joins_the_game() {
    let folder = Folder::with(&[("g/b.toml", FIELD)]);
    let mut player = folder.play("g");
    player.hold("Right", 20);
    let position = player.position();
    folder.write("g/a.toml", FIELD.replace("Field", "Earlier"));
    // The folder's own time may be too coarse to have moved on.
    folder.write("g/b.toml", FIELD);
    assert!(player.notice_changes());
    assert_eq!((player.world().level(), player.position()), (1, position));
}

#[test]
fn a_recording_is_true_of_the_level_as_it_is_now() {
    let folder = Folder::field();
    let mut player = folder.play_with("field.toml", Some("run.tape"), None).unwrap();
    player.hold("Right", 90);
    folder.write("field.toml", with_box(5, 1));
    assert!(player.notice_changes());
    player.hold("Space", 10);
    assert_eq!(player.quit(), folder.replay("field.toml", "run.tape").hash());
}

#[test]
fn a_new_row_brings_no_coin_back() {
    let level = |rows| {
        let legend = "{ '#' = 'platform', '@' = 'spawn', o = 'score_collectable' }";
        format!("[tiles]\nlegend = {legend}\nrows = ['@oo......o', {rows}]")
    };
    let folder = Folder::with(&[("a.toml", &level("'##########'"))]);
    let mut player = folder.play("a.toml");
    player.hold("Right", 30);
    folder.write("a.toml", level("'##########', '##########'"));
    assert!(player.notice_changes());
    player.hold("Left", 20);
    let coins = player.world().entities().filter(|it| it.is_alive() && it.has_tag("collectable"));
    assert_eq!((coins.count(), player.world().character().score()), (1, 2));
}
