use gamma_engine::Input;
use gamma_levels::Key;

use crate::{FIELD, Folder, Player};

impl Player<'_> {
    fn touch_and_lift(&mut self, action: Input) {
        self.session.touch(action);
        self.session.touch(Input::NONE);
    }
}

#[test]
fn fingers_hold_actions_beside_keys_and_a_tap_is_seen_once() {
    let folder = Folder::field();
    let mut player = folder.play("field.toml");
    player.press("Left");
    player.session.touch(Input::UP);
    player.session.touch(Input::UP | Input::JUMP);
    player.session.touch(Input::UP);
    let held = Input::LEFT | Input::UP;
    assert_eq!(player.held_over(2), [held | Input::JUMP, held]);
    player.session.lose_focus();
    assert_eq!(player.held_over(1), [Input::NONE]);
}

#[test]
fn menus_work_by_touch_and_the_touch_that_leaves_one_does_not_jump() {
    let folder = Folder::field();
    let mut player = folder.play("field.toml");
    [Input::PAUSE, Input::DOWN | Input::LEFT].into_iter().for_each(|it| player.touch_and_lift(it));
    assert_eq!(player.session.menu().unwrap().selected, 1);
    // Into the controls, where a touch cannot be bound and so ends the wait for a key.
    let taps = [Input::DOWN, Input::JUMP, Input::JUMP, Input::DOWN];
    taps.into_iter().for_each(|it| player.touch_and_lift(it));
    assert_eq!(player.session.menu().unwrap().items[0], "Left: Left, A");
    [Input::PAUSE, Input::UP, Input::UP].into_iter().for_each(|it| player.touch_and_lift(it));
    player.session.touch(Input::JUMP);
    player.session.touch(Input::JUMP | Input::RIGHT);
    assert_eq!(player.held_over(1), [Input::RIGHT]);
}

#[test]
fn a_game_has_controls_for_the_actions_that_it_or_its_menus_need() {
    let keys = "actions = ['throw_bomb']\nkeys = { throw_bomb = 'B', fire = [], down = [] }";
    let game = format!("levels = ['field.toml']\n{keys}");
    let folder = Folder::with(&[("game/field.toml", FIELD), ("game/game.toml", &game)]);
    let session = folder.play("game").session;
    let labels = Vec::from_iter(session.touch_controls().into_iter().map(|it| it.1));
    assert_eq!(labels, ["Left", "Right", "Up", "Down", "Jump", "Dash", "Pause", "Throw bomb"]);
    let uses = |name| Key::named(name).all(|key| session.uses_key(key));
    assert_eq!(["B", "Down", "C", "Tab", "F5"].map(uses), [true, true, false, false, false]);
}

#[test]
fn a_hidden_game_is_paused() {
    let folder = Folder::field();
    let mut player = folder.play("field.toml");
    player.session.hide();
    player.ticks(3);
    assert_eq!((player.session.menu().unwrap().title, player.world().tick()), ("Paused".into(), 0));
}
