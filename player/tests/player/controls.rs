//! Keymaps and menus.

use gamma_engine::Analog;
use glam::DVec2;

use super::*;

fn game(settings: &str) -> Folder {
    Folder::with(&[("g/game.toml", &format!("name = 'Game'\n{settings}")), ("g/field.toml", FIELD)])
}

/// What each player holds while a button is down.
fn effect(player: &mut Player, button: Button) -> Vec<Input> {
    player.session.press(button);
    player.ticks(2);
    player.session.release(button);
    player.world().characters().map(|character| character.held()).collect()
}

fn effects(player: &mut Player, keys: &str) -> Vec<Input> {
    keys.split(' ').map(|key| effect(player, button(key))[0]).collect()
}

#[test]
fn an_action_is_held_while_any_of_its_keys_is() {
    let folder = game("");
    let mut player = folder.play("g");
    let stock = [Input::LEFT, Input::DOWN, Input::JUMP, Input::DASH, Input::DASH, Input::FIRE];
    assert_eq!(effects(&mut player, "A Down Z X RightShift C"), stock);
    player.press("Right");
    player.hold("D", 1);
    assert_eq!(player.held_over(2), [Input::RIGHT; 2]);
}

#[test]
fn a_games_keys_replace_the_defaults_on_their_device() {
    let folder = game("actions = ['bomb']\nkeys = { jump = ['w', 'F6'], bomb = 'b', fire = [] }");
    let mut player = folder.play("g");
    let (jump, none, bomb) = (Input::JUMP, Input::NONE, Input(1 << 8));
    let expected = [jump, jump, none, jump, bomb, none, none];
    assert_eq!(effects(&mut player, "W F6 Space PadSouth B C PadEast"), expected);
}

#[test]
fn two_players_share_the_keyboard_and_have_a_pad_each() {
    let folder = game("players = 2\nkeys.p2.fire = ['c', 'PadNorth']");
    let mut player = folder.play("g");
    for (key, pad, expected) in [
        ("D", 0, [Input::RIGHT, Input::NONE]),
        ("Left", 0, [Input::NONE, Input::LEFT]),
        ("C", 0, [Input::NONE, Input::FIRE]),
        ("PadSouth", 0, [Input::JUMP, Input::NONE]),
        ("StickLeft", 1, [Input::NONE, Input::LEFT]),
        ("PadNorth", 0, [Input::NONE, Input::NONE]),
        ("PadNorth", 1, [Input::NONE, Input::FIRE]),
    ] {
        assert_eq!(effect(&mut player, Button { pad, ..button(key) }), expected, "{key}");
    }
}

#[test]
fn the_pause_menu_stops_the_world_and_keeps_its_keys_to_itself() {
    let folder = game("[flow]");
    let mut player = folder.play("g");
    player.press("Right");
    player.ticks(10);
    player.tap("Escape");
    player.release("Right");
    player.ticks(10);
    assert_eq!(player.world().tick(), 10);
    player.press("Space");
    assert_eq!(player.held_over(2), [Input::NONE; 2]);
    assert_eq!((player.world().tick(), player.world().screen()), (12, "play"));

    player.tap("PadStart");
    player.choose("Restart level");
    assert_eq!(player.position(), Vector::new(1, 1));
    player.tap("Escape Up");
    assert_eq!(player.press("Enter"), Some(Request::Quit));
}

#[test]
fn keys_and_volumes_chosen_in_the_menu_are_kept() {
    let folder = game("");
    let mut player = folder.play("g");
    player.tap("Escape");
    player.select("Music");
    player.tap("Right Left Left");
    player.choose("Controls");
    player.choose("Dash: X, LeftShift, RightShift");
    player.tap("Escape");
    player.choose("Jump");
    player.tap("C Escape Escape");
    player.quit();

    let mut player = folder.play("g");
    let exchanged = [Input::JUMP, Input::FIRE, Input::JUMP, Input::DASH];
    assert_eq!(effects(&mut player, "C Space PadSouth X"), exchanged);
    player.tap("Escape");
    player.select("Music < 80% >");
    player.choose("Controls");
    player.choose("Default keys");
    player.tap("Escape Escape");
    assert_eq!(effects(&mut player, "C Space"), [Input::FIRE, Input::JUMP]);
}

#[test]
fn a_finished_game_with_no_title_offers_another() {
    let door = "[[entities]]\ntype = 'door'\nleft = 3\nbottom = 1\nwidth = 1\nheight = 2";
    let folder = Folder::with(&[("field.toml", &format!("{FIELD}{door}"))]);
    let mut player = folder.play("field.toml");
    player.hold("Right", 30);
    assert!(player.world().is_finished() && player.session.menu().is_none());
    player.ticks(90);
    player.choose("New game");
    assert_eq!((player.world().is_finished(), player.position()), (false, Vector::new(1, 1)));
}

#[test]
fn an_action_may_vanish_while_its_key_is_being_chosen() {
    let folder = game("actions = ['throw_bomb']");
    let mut player = folder.play("g");
    player.tap("Escape");
    player.choose("Controls");
    player.choose("Throw bomb: none");
    folder.write("g/game.toml", "");
    assert!(player.notice_changes());
    player.tap("B Escape Escape");
    assert_eq!(effects(&mut player, "B Z"), [Input::NONE, Input::JUMP]);
}

#[test]
fn a_packed_game_has_no_designers_tools() {
    let mut folder = game("");
    for is_packed in [false, true] {
        folder.has_tools = !is_packed;
        let mut session = folder.play("g").session;
        session.press(button("F6"));
        session.advance(TICK);
        assert_eq!(session.world().tick() == 1, is_packed);
        assert_eq!(session.press(button("F2")).is_none(), is_packed);
        assert_eq!(session.press(button("F11")), Some(Request::ToggleFullscreen));
    }
}

#[test]
fn a_hint_names_the_key_that_is_bound() {
    let title = |prompt: &str, keys: &str, taps: &str| {
        let folder = game(&format!("flow.title = 'Hi'\nscreens.title.prompt = '{prompt}'\n{keys}"));
        let mut player = folder.play("g");
        player.tap(taps);
        player.picture()
    };
    let rebinding = "Escape Down Enter Down Down Down Down Enter K Escape Escape";
    for (keys, taps, key) in [
        ("", "A", "Space"),
        ("keys.jump = 'J'", "A", "J"),
        ("", rebinding, "K"),
        ("", "PadUp", "PadSouth"),
    ] {
        assert!(title("{key.jump}", keys, taps) == title(key, keys, taps), "{key}");
    }
    assert!(title("J", "", "A") != title("K", "", "A"));
}

#[test]
fn the_pointer_is_where_the_mouse_is_in_the_level_and_a_tape_holds_it() {
    let folder = game("analog = 'pointer'\nkeys.fire = 'MouseLeft'\ncamera.height = 18");
    let mut player = folder.play_with("g", Some("run.tape"), None).unwrap();
    player.ticks(60);
    player.draw(320, 180);
    let mut pointed_at = |x, y| {
        player.session.move_mouse(Some(DVec2::new(x, y)));
        player.held_over(1)[0].pointer().unwrap()
    };
    let (middle, corner) = (pointed_at(160.0, 90.0), pointed_at(0.0, 0.0));
    assert_eq!(corner - middle, Vector::new(-16, 9));
    assert!((middle.x - player.world().character().bounds().center().x).abs() < 2);
    player.hold("MouseLeft", 1);
    assert!(player.world().character().held().has(Input::FIRE));
    let hash = player.quit();
    assert_eq!(folder.replay("g", "run.tape").hash(), hash);
}

#[test]
fn a_game_gets_only_the_sticks_that_it_reads() {
    let folder = game("players = 2\nanalog = ['right_stick']");
    let mut player = folder.play("g");
    player.draw(320, 180);
    player.session.move_mouse(Some(DVec2::ONE));
    player.session.move_stick(0, Analog::LeftStick, DVec2::X);
    player.session.move_stick(0, Analog::RightStick, DVec2::splat(0.1));
    player.session.move_stick(1, Analog::RightStick, DVec2::new(-1.0, 1.0));
    player.ticks(1);
    let held: Vec<_> = player.world().characters().map(|character| character.held()).collect();
    assert_eq!(held, [Input::NONE, Input::NONE.with_analog(Analog::RightStick, [-71, 71])]);
}
