//! Gamepads, through gilrs.

use std::collections::BTreeSet;

use gamma_engine::Analog;
use gamma_levels::Key;
use gilrs::{Axis, Button as PadButton, EventType, Gilrs};
use glam::DVec2;

use crate::{Button, Session};

/// How far a stick is pushed before it counts, and how far back it comes before it stops counting.
const PUSHED: f32 = 0.5;
const LET_GO: f32 = 0.35;

const STICKS: [(Analog, [Axis; 2]); 2] = [
    (Analog::LeftStick, [Axis::LeftStickX, Axis::LeftStickY]),
    (Analog::RightStick, [Axis::RightStickX, Axis::RightStickY]),
];

/// Every gamepad that is or will be plugged in.
pub(crate) struct Pads {
    gilrs: Option<Gilrs>,
    state: PadState,
}

impl Pads {
    pub(crate) fn new(log: fn(&str)) -> Self {
        let gilrs = Gilrs::new().inspect_err(|error| log(&format!("no gamepads: {error}")));
        Self { gilrs: gilrs.ok(), state: PadState::default() }
    }

    /// The buttons that went down or up since the last call. It tells `session` of the sticks itself.
    pub(crate) fn changes(&mut self, session: &mut Session) -> Vec<(Button, bool)> {
        while let Some(gilrs) = &mut self.gilrs
            && let Some(event) = gilrs.next_event()
        {
            let pad = event.id.into();
            match event.event {
                EventType::ButtonPressed(button, _) => self.state.button(pad, button, true),
                EventType::ButtonReleased(button, _) => self.state.button(pad, button, false),
                EventType::AxisChanged(axis, value, _) => self.state.axis(pad, axis, value),
                EventType::Disconnected => self.state.unplug(pad),
                _ => {}
            }
            if matches!(event.event, EventType::AxisChanged(..) | EventType::Disconnected) {
                let gamepad = gilrs.connected_gamepad(event.id);
                for (stick, axes) in STICKS {
                    let push = axes.map(|axis| gamepad.map_or(0.0, |it| it.value(axis).into()));
                    session.move_stick(pad, stick, DVec2::from(push));
                }
            }
        }
        std::mem::take(&mut self.state.changes)
    }
}

#[derive(Default)]
struct PadState {
    down: BTreeSet<Button>,
    changes: Vec<(Button, bool)>,
}

impl PadState {
    fn button(&mut self, pad: usize, button: PadButton, is_down: bool) {
        let name = match button {
            PadButton::South => "PadSouth",
            PadButton::East => "PadEast",
            PadButton::West => "PadWest",
            PadButton::North => "PadNorth",
            PadButton::Start => "PadStart",
            PadButton::Select => "PadSelect",
            PadButton::LeftTrigger => "PadL1",
            PadButton::RightTrigger => "PadR1",
            PadButton::LeftTrigger2 => "PadL2",
            PadButton::RightTrigger2 => "PadR2",
            PadButton::LeftThumb => "PadL3",
            PadButton::RightThumb => "PadR3",
            PadButton::DPadLeft => "PadLeft",
            PadButton::DPadRight => "PadRight",
            PadButton::DPadUp => "PadUp",
            PadButton::DPadDown => "PadDown",
            _ => return,
        };
        Key::named(name).for_each(|key| self.set(Button { key, pad }, is_down));
    }

    fn axis(&mut self, pad: usize, axis: Axis, value: f32) {
        let ways = match axis {
            Axis::LeftStickX => [("StickLeft", -value), ("StickRight", value)],
            Axis::LeftStickY => [("StickDown", -value), ("StickUp", value)],
            _ => return,
        };
        for (name, push) in ways {
            for button in Key::named(name).map(|key| Button { key, pad }) {
                self.set(button, push > if self.down.contains(&button) { LET_GO } else { PUSHED });
            }
        }
    }

    fn unplug(&mut self, pad: usize) {
        let held = self.down.extract_if(.., |button| button.pad == pad);
        self.changes.extend(held.map(|button| (button, false)));
    }

    fn set(&mut self, button: Button, is_down: bool) {
        if if is_down { self.down.insert(button) } else { self.down.remove(&button) } {
            self.changes.push((button, is_down));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(state: &PadState) -> Vec<(&str, usize, bool)> {
        state.changes.iter().map(|(it, is_down)| (it.key.name(), it.pad, *is_down)).collect()
    }

    #[test]
    fn a_trembling_stick_presses_once() {
        let mut state = PadState::default();
        for value in [0.2, 0.55, 0.45, 0.55, 0.4, -0.9, 0.0] {
            state.axis(0, Axis::LeftStickX, value);
        }
        let (left, right) = ("StickLeft", "StickRight");
        assert_eq!(
            told(&state),
            [(right, 0, true), (left, 0, true), (right, 0, false), (left, 0, false)]
        );
    }

    #[test]
    fn an_unplugged_pad_lets_go_of_its_own_buttons() {
        let mut state = PadState::default();
        state.button(0, PadButton::South, true);
        state.axis(1, Axis::LeftStickY, 1.0);
        state.unplug(1);
        assert_eq!(
            told(&state),
            [("PadSouth", 0, true), ("StickUp", 1, true), ("StickUp", 1, false)]
        );
    }
}
