//! From the page's events to the session's buttons.

use std::cell::RefCell;
use std::rc::Rc;

use gamma_levels::Key;
use wasm_bindgen::JsCast;
use web_sys::{Event, EventTarget, KeyboardEvent, MouseEvent, PointerEvent};

use super::{Player, page};
use crate::Button;

/// By `MouseEvent.button`.
const MOUSE_BUTTONS: [&str; 3] = ["MouseLeft", "MouseMiddle", "MouseRight"];
/// The browser never gets these, even if the game has no use for them. Most would scroll a page
/// that the game is a frame of.
const ALWAYS_TAKEN: [&str; 6] = ["Space", "PageUp", "PageDown", "Home", "End", "F11"];

pub(super) fn listen(player: &Rc<RefCell<Player>>) {
    let (window, screen) = (page::window(), page::element("screen"));
    for (event, is_down) in [("keydown", true), ("keyup", false)] {
        on(player, &window, event, move |player, event| key(player, &event, is_down));
    }
    // Unlike pointer events, these come for each button.
    on(player, &screen, "mousedown", |player, event| mouse_button(player, &event, true));
    on(player, &window, "mouseup", |player, event| mouse_button(player, &event, false));
    for event in ["pointerdown", "pointermove"] {
        on(player, &screen, event, |player, event: MouseEvent| {
            player.session.move_mouse(Some(player.screen.pixel_under(&event)));
        });
    }
    on(player, &screen, "mouseleave", |player, _: Event| player.session.move_mouse(None));
    for event in ["pointerdown", "pointermove", "pointerup", "pointercancel"] {
        on(player, &window, event, |player, event| finger(player, &event));
    }
    on(player, &window, "blur", |player, _: Event| player.session.lose_focus());
    // This is the last event that a page which is being closed is sure to get.
    on(player, &page::document(), "visibilitychange", |player, _: Event| {
        if page::document().hidden() {
            player.session.hide();
            player.save();
        }
    });
    page::on(&window, "contextmenu", |event: Event| event.prevent_default());
    page::on(&page::element("fullscreen"), "click", |_: Event| page::toggle_fullscreen());
}

/// Brings the session up to the present before `handle` gets each event.
fn on<E: JsCast>(
    player: &Rc<RefCell<Player>>,
    target: &EventTarget,
    event: &str,
    handle: impl Fn(&mut Player, E) + 'static,
) {
    let player = player.clone();
    page::on(target, event, move |event| {
        // After a panic the player stays borrowed.
        let Ok(mut player) = player.try_borrow_mut() else { return };
        player.advance(page::now());
        handle(&mut player, event);
    });
}

fn key(player: &mut Player, event: &KeyboardEvent, is_down: bool) {
    // macOS never tells of the release of a key that was pressed with Cmd.
    let is_shortcut = is_down && event.meta_key();
    let Some(key) = Key::named(&event.code()).next().filter(|_| !is_shortcut) else { return };
    if player.session.uses_key(key) || ALWAYS_TAKEN.contains(&key.name()) {
        event.prevent_default();
    }
    if !event.repeat() {
        player.set_button(Button { key, pad: 0 }, is_down);
    }
}

fn mouse_button(player: &mut Player, event: &MouseEvent, is_down: bool) {
    let name = MOUSE_BUTTONS.get(event.button() as usize);
    for key in name.into_iter().flat_map(|name| Key::named(name)) {
        player.set_button(Button { key, pad: 0 }, is_down);
    }
}

fn finger(player: &mut Player, event: &PointerEvent) {
    if event.pointer_type() == "touch" {
        // Otherwise a tap would be a click of the mouse too.
        event.prevent_default();
        let held = player.touch_controls.follow(event, &player.session);
        let request = player.session.touch(held);
        player.grant(request);
    }
}
