//! What each button does: in a menu, in play, or as one of the designer's tools.

use gamma_engine::{Analog, Input};
use gamma_levels::Loaded;
use gamma_sound::{MENU_CHOSEN, MENU_MOVED};
use glam::DVec2;

use super::Session;
use crate::controls::{Button, Keymap};
use crate::menu::{Item, Menu, Response, is_map_key};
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

impl Session {
    /// Takes a press, and says if it is one for the host.
    pub fn press(&mut self, button: Button) -> Option<Request> {
        if std::mem::replace(&mut self.uses_pad, button.key.is_on_pad()) != self.uses_pad {
            self.name_keys();
        }
        let slots = self.controls.keymap.slots_of(button.key, button.pad);
        let actions = slots.fold(Input::NONE, |all, (_, action)| all | action);
        let is_free = actions == Input::NONE && !self.menu.as_ref().is_some_and(Menu::is_listening);
        let is_tool = is_free && self.options.has_tools;
        match button.key.name() {
            "F2" if is_tool => return Some(Request::SwapRenderer),
            "F3" if is_tool => self.tools.debug ^= true,
            "F11" if is_free => return Some(Request::ToggleFullscreen),
            _ if self.menu.is_some() => return self.press_in_menu(button),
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
        self.controls.release_all();
    }

    fn pause(&mut self) {
        self.open_menu(match is_on_title(self.world()) {
            _ if self.is_shared() => Menu::new("Options\nThe game goes on", [Item::Resume]),
            true => Menu::new("Options", [Item::Resume]),
            false => Menu::new("Paused", [Item::Resume, Item::RestartLevel]),
        });
    }

    fn press_in_menu(&mut self, button: Button) -> Option<Request> {
        let response = self.menu.as_mut()?.press(button, &self.controls.keymap)?;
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

    /// Has the hints on the screen name the keys that are bound now, on the device in use.
    pub(super) fn name_keys(&mut self) {
        self.presenter.name_keys(self.controls.keymap.hints(self.uses_pad));
    }

    pub(super) fn keymap_of_game(&self) -> Keymap {
        let Loaded { game, settings, .. } = &self.revision.loaded;
        let players = if self.is_shared() { 1 } else { game.players() };
        Keymap::for_players(players, game, &settings.keys)
    }
}
