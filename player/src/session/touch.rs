//! Touch controls. They are the first player's actions themselves, whatever keys those are bound to.

use gamma_engine::Input;
use gamma_levels::keymap::action_label;

use super::buttons::Device;
use super::{Request, Session};

/// Menus need these, so they have controls in every game.
const MENU_ACTIONS: [Input; 6] =
    [Input::UP, Input::DOWN, Input::LEFT, Input::RIGHT, Input::JUMP, Input::PAUSE];

impl Session {
    /// The actions that need a touch control, with their labels. One that the game gives no key has none.
    pub fn touch_controls(&self) -> Vec<(Input, String)> {
        let keys = self.keymap_of_game();
        let actions = self.world().game().actions();
        let label = |name| self.language().translate(&action_label(name)).to_owned();
        let needed = actions.filter(|&(_, action)| {
            !keys.keys((0, action)).is_empty() || MENU_ACTIONS.contains(&action)
        });
        needed.map(|(name, action)| (action, label(name))).collect()
    }

    /// Takes all the actions that fingers are on now, and says if a press is one for the host.
    pub fn touch(&mut self, held: Input) -> Option<Request> {
        self.use_device(Device::Touch);
        let pressed = held.without(std::mem::replace(&mut self.touches, held));
        let is_for_play = self.menu.is_none() && !pressed.has(Input::PAUSE);
        self.controls.touch(if is_for_play { pressed } else { Input::NONE }, held);
        if let Some(menu) = &mut self.menu {
            // Of a diagonal, only the step up or down counts.
            let action = MENU_ACTIONS.into_iter().find(|&action| pressed.has(action))?;
            let response = menu.act(action, &self.controls.keymap)?;
            return self.follow_menu(response);
        }
        if !is_for_play {
            self.pause();
        }
        None
    }

    /// Whether touch controls were used more lately than any button.
    pub fn is_played_by_touch(&self) -> bool {
        self.device == Device::Touch
    }
}
