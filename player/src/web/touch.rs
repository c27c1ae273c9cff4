//! Touch controls: elements over the game, each of which says in an attribute which actions it holds.

use std::collections::BTreeMap;

use gamma_engine::Input;
use web_sys::{Element, PointerEvent};

use super::page;
use crate::Session;

/// Its value is the bits of an [`Input`].
const ACTIONS: &str = "data-actions";
/// The rows and the columns of the direction pad.
const ROWS: [Input; 3] = [Input::UP, Input::NONE, Input::DOWN];
const COLUMNS: [Input; 3] = [Input::LEFT, Input::NONE, Input::RIGHT];

pub(super) struct TouchControls {
    /// What each finger is on, by `PointerEvent.pointerId`.
    fingers: BTreeMap<i32, Input>,
    /// What the page has elements for.
    controls: Vec<(Input, String)>,
    is_shown: bool,
}

impl TouchControls {
    /// On a device that is mainly touched, the session begins with them.
    pub(super) fn new(session: &mut Session) -> Self {
        let query = page::window().match_media("(pointer: coarse)").ok().flatten();
        if query.is_some_and(|query| query.matches()) {
            session.touch(Input::NONE);
        }
        let (fingers, controls, is_shown) = Default::default();
        let mut new = Self { fingers, controls, is_shown };
        new.build(session);
        new
    }

    /// Shows them from a touch until a button is pressed.
    pub(super) fn show_if_used(&mut self, session: &Session) {
        if self.is_shown != session.is_played_by_touch() {
            self.is_shown ^= true;
            _ = page::element("game").class_list().toggle_with_force("touch", self.is_shown);
        }
    }

    /// Takes a finger's event, and gives all that fingers are on now. They may slide between controls.
    pub(super) fn follow(&mut self, event: &PointerEvent, session: &Session) -> Input {
        if event.buttons() == 0 {
            self.fingers.remove(&event.pointer_id());
            // The press may have changed the language.
            self.build(session);
        } else {
            let (x, y) = (event.client_x() as f32, event.client_y() as f32);
            let under = page::document().element_from_point(x, y);
            self.fingers.insert(event.pointer_id(), under.and_then(actions_of).unwrap_or_default());
        }
        let held = self.fingers.values().fold(Input::NONE, |all, &actions| all | actions);
        for control in elements() {
            let is_held = actions_of(control.clone()).is_some_and(|it| it.without(held) != it);
            _ = control.class_list().toggle_with_force("held", is_held);
        }
        held
    }

    /// Makes the elements for the session's controls, unless they are there.
    fn build(&mut self, session: &Session) {
        let controls = session.touch_controls();
        if controls == self.controls {
            return;
        }
        elements().for_each(|old| old.remove());
        ROWS.iter().for_each(|&row| COLUMNS.iter().for_each(|&it| add("pad", row | it, "")));
        for (action, label) in &controls {
            match *action {
                Input::PAUSE => add("pause", *action, ""),
                way if ROWS.contains(&way) || COLUMNS.contains(&way) => {}
                _ => add("buttons", *action, label),
            }
        }
        self.controls = controls;
    }
}

fn add(parent: &str, actions: Input, label: &str) {
    let control: Element = page::new_element("div");
    _ = control.set_attribute(ACTIONS, &actions.bits().to_string());
    control.set_text_content(Some(label));
    _ = page::element(parent).append_child(&control);
}

fn elements() -> impl Iterator<Item = Element> {
    let firsts = ["pad", "pause", "buttons"].map(|id| page::element(id).first_element_child());
    firsts.into_iter().flat_map(|first| std::iter::successors(first, Element::next_element_sibling))
}

fn actions_of(control: Element) -> Option<Input> {
    control.get_attribute(ACTIONS)?.parse().ok().map(Input)
}
