//! What each button does: in a menu, in play, or as one of the designer's tools.

use std::sync::atomic::Ordering;

use gamma_engine::{Analog, Input};
use gamma_levels::keymap::action_label;
use gamma_levels::{Key, Loaded};
use gamma_sound::{MENU_CHOSEN, MENU_MOVED};
use glam::DVec2;

use super::Session;
use crate::controls::{Button, Keymap};
use crate::menu::{Item, Menu, Response, is_map_key, meaning};
use crate::timeline::is_on_title;
use crate::{Preferences, Stored};

const REWIND: &str = "F8";

/// What only the host can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    /// End the session.
    Quit,
    /// Draw with the other renderer.
    SwapRenderer,
    /// Fill the screen, or stop filling it.
    ToggleFullscreen,
}

/// What the player plays with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Device {
    Keyboard,
    Pad,
    Touch,
}

impl Session {
    /// Takes a press, and says if it is one for the host.
    pub fn press(&mut self, button: Button) -> Option<Request> {
        self.use_device(if button.key.is_on_pad() { Device::Pad } else { Device::Keyboard });
        let slots = self.controls.keymap.slots_of(button.key, button.pad);
        let actions = slots.fold(Input::NONE, |all, (_, action)| all | action);
        let is_free = actions == Input::NONE && !self.menu.as_ref().is_some_and(Menu::is_listening);
        let is_tool = is_free && self.options.has_tools;
        match button.key.name() {
            "F2" if is_tool => return Some(Request::SwapRenderer),
            "F3" if is_tool => self.tools.debug ^= true,
            "F4" if is_tool => _ = self.tools.shows_reach.fetch_not(Ordering::Relaxed),
            "F11" if is_free => return Some(Request::ToggleFullscreen),
            _ if let Some(menu) = &mut self.menu => {
                let response = menu.press(button, &self.controls.keymap)?;
                return self.follow_menu(response);
            }
            "F5" | "F6" | "F7" | REWIND | "F9" if is_tool && self.is_shared() => {
                self.notify("That key does nothing in a network game")
            }
            "F5" if is_tool => self.timeline.restart_level(),
            "F6" if is_tool => self.tools.frozen ^= true,
            "F7" if is_tool && self.tools.frozen => self.step(),
            "F7" if is_tool => self.tools.frozen = true,
            REWIND if is_tool && self.tools.frozen => self.timeline.step_back(),
            REWIND if is_tool => self.tools.rewinding = true,
            "F9" if is_tool => {
                self.store(Stored::Scenario(self.timeline.tape().clone(), self.world().hash()))
            }
            _ if is_free && is_map_key(button.key) && self.extra_items().contains(&Item::Map) => {
                self.menu = Some(Menu::map(Item::Resume));
            }
            "Escape" if is_free => self.pause(),
            _ if actions.has(Input::PAUSE) => self.pause(),
            _ => self.controls.set(button, true),
        }
        None
    }

    /// Whether a key does anything in the game or its menus. A page leaves the others to the browser.
    pub fn uses_key(&self, key: Key) -> bool {
        meaning(Button { key, pad: 0 }, &self.controls.keymap).is_some()
            || is_map_key(key) && self.revision.loaded.settings.menu.map
            || self.menu.as_ref().is_some_and(Menu::is_listening)
    }

    /// Takes the release of a button.
    pub fn release(&mut self, button: Button) {
        self.tools.rewinding &= button.key.name() != REWIND;
        self.controls.set(button, false);
    }

    /// Takes the position of a stick of gamepad number `pad`: from -1 to 1, rightwards and upwards.
    pub fn move_stick(&mut self, pad: usize, stick: Analog, push: DVec2) {
        self.controls.positions.move_stick(pad, stick, push);
    }

    /// Takes the pixel of the frame that the mouse is over, or `None` when it has left.
    pub fn move_mouse(&mut self, pixel: Option<DVec2>) {
        self.controls.positions.mouse = pixel;
    }

    /// Lets go of everything: the release of a key in another window is never reported.
    pub fn lose_focus(&mut self) {
        self.tools.rewinding = false;
        self.touches = Input::NONE;
        self.controls.release_all();
    }

    /// Lets go of everything, and pauses a game that is in play: the player cannot see it.
    pub fn hide(&mut self) {
        self.lose_focus();
        if self.menu.is_none() && !is_on_title(self.world()) {
            self.pause();
        }
    }

    pub(super) fn pause(&mut self) {
        self.open_menu(match is_on_title(self.world()) {
            _ if self.is_shared() => Menu::new("Options\nThe game goes on", [Item::Resume]),
            true => Menu::new("Options", [Item::Resume]),
            false => Menu::new("Paused", [Item::Resume, Item::RestartLevel]),
        });
    }

    pub(super) fn follow_menu(&mut self, response: Response) -> Option<Request> {
        let is_move = matches!(response, Response::Moved | Response::Adjusted(..));
        let mut preferences = self.preferences.clone();
        let turn = |volume: &mut u8, by| *volume = volume.saturating_add_signed(by).min(100);
        match response {
            Response::Chose(Item::Quit) => return Some(Request::Quit),
            Response::Chose(Item::Resume) => self.menu = None,
            Response::Chose(Item::RestartLevel) => {
                self.menu = None;
                self.timeline.restart_level();
            }
            Response::Chose(Item::Continue(_)) => self.continue_game(),
            Response::Chose(Item::NewGame) => self.new_game(),
            Response::Chose(Item::DefaultKeys) => {
                self.choose_keys(&self.keymap_of_game(), &mut preferences)
            }
            Response::Bound(slot, key) => {
                let mut keymap = self.controls.keymap.clone();
                keymap.rebind(slot, key);
                self.choose_keys(&keymap, &mut preferences);
            }
            Response::Chose(Item::Levels) => self.enter_menu(self.level_menu()),
            Response::Chose(Item::BestTimes) => self.enter_menu(self.best_times_menu()),
            Response::Chose(Item::Level(level, ..)) => self.go_to_level(level),
            Response::Adjusted(Item::Language, by) => {
                preferences.language = self.language_after(by)
            }
            Response::Adjusted(Item::Music, change) => turn(&mut preferences.music, change),
            Response::Adjusted(_, change) => turn(&mut preferences.effects, change),
            Response::Moved | Response::Chose(_) => {}
        }
        self.prefer(preferences);
        self.host.audio.play(if is_move { MENU_MOVED } else { MENU_CHOSEN });
        None
    }

    /// A shared game has keys for one player, and keeps what was chosen for the others.
    fn choose_keys(&self, keymap: &Keymap, preferences: &mut Preferences) {
        let is_kept = |name: &str| self.is_shared() && keymap.slots().all(|slot| slot.1 != name);
        preferences.keys.retain(|name, _| is_kept(name));
        preferences.keys.extend(keymap.choices(&self.keymap_of_game()));
    }

    pub(super) fn use_device(&mut self, device: Device) {
        if std::mem::replace(&mut self.device, device) != device {
            self.name_keys();
        }
    }

    /// Has the hints on the screen name the keys that are bound now, on the device in use.
    pub(super) fn name_keys(&mut self) {
        let keymap = &self.controls.keymap;
        self.presenter.name_keys(match self.device {
            Device::Touch => keymap.slots().map(|(_, it)| (it.into(), action_label(it))).collect(),
            device => keymap.hints(device == Device::Pad),
        });
    }

    pub(super) fn keymap_of_game(&self) -> Keymap {
        let Loaded { game, settings, .. } = &self.revision.loaded;
        let players = if self.is_shared() { 1 } else { game.players() };
        Keymap::for_players(players, game, &settings.keys)
    }
}
