//! The menus: what each lists, and what a button does in it.

use gamma_engine::Input;
use gamma_levels::Key;

use crate::controls::{Button, Keymap, Slot};
use crate::preferences::Preferences;

/// In percent.
const VOLUME_STEP: i8 = 10;

/// One line of a menu.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    /// In the level of this name.
    Continue(String),
    NewGame,
    Resume,
    RestartLevel,
    Controls,
    Music,
    Effects,
    Quit,
    Action(Slot),
    DefaultKeys,
    Back,
}

/// What a button did in a menu.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Response {
    Moved,
    Chose(Item),
    /// [`Item::Music`] or [`Item::Effects`], by so many percent.
    Turned(Item, i8),
    Bound(Slot, Key),
}

#[derive(Default)]
pub(crate) struct Menu {
    title: String,
    items: Vec<Item>,
    selected: usize,
    /// The next button is the new one for this action.
    listening: Option<Slot>,
    /// Whether a gamepad was used last. Only the keys of that device are listed.
    uses_pad: bool,
    /// The menu that this was opened from.
    parent: Option<Box<Menu>>,
}

impl Menu {
    /// A menu of `first`, and then the settings and the way out.
    pub(crate) fn new(title: &str, first: impl IntoIterator<Item = Item>) -> Self {
        let rest = [Item::Controls, Item::Music, Item::Effects, Item::Quit];
        Self {
            title: title.into(),
            items: first.into_iter().chain(rest).collect(),
            ..Self::default()
        }
    }

    pub(crate) fn press(&mut self, button: Button, keymap: &Keymap) -> Option<Response> {
        let response = self.respond(button, keymap);
        self.uses_pad = button.key.is_on_pad();
        response
    }

    fn respond(&mut self, button: Button, keymap: &Keymap) -> Option<Response> {
        if let Some(slot) = self.listening.take() {
            let cancels = button.key.name() == "Escape" && slot.1 != Input::PAUSE;
            return Some(if cancels { Response::Moved } else { Response::Bound(slot, button.key) });
        }
        let (item, count) = (self.items[self.selected].clone(), self.items.len());
        let is_volume = matches!(item, Item::Music | Item::Effects);
        match meaning(button, keymap)? {
            Input::UP => self.selected = (self.selected + count - 1) % count,
            Input::DOWN => self.selected = (self.selected + 1) % count,
            Input::LEFT if is_volume => return Some(Response::Turned(item, -VOLUME_STEP)),
            Input::RIGHT if is_volume => return Some(Response::Turned(item, VOLUME_STEP)),
            Input::JUMP if !is_volume => return Some(self.choose(item, keymap)),
            Input::PAUSE => {
                let way_back = self.items.iter().find(|it| matches!(it, Item::Back | Item::Resume));
                return Some(self.choose(way_back?.clone(), keymap));
            }
            _ => return None,
        }
        Some(Response::Moved)
    }

    fn choose(&mut self, item: Item, keymap: &Keymap) -> Response {
        match item {
            Item::Controls => {
                let actions = keymap.slots().map(|(slot, _)| Item::Action(slot));
                let items = actions.chain([Item::DefaultKeys, Item::Back]).collect();
                let parent = Some(Box::new(std::mem::take(self)));
                *self = Self { title: "Controls".into(), items, parent, ..Self::default() };
            }
            Item::Back => *self = *self.parent.take().unwrap_or_default(),
            Item::Action(slot) => self.listening = Some(slot),
            _ => {}
        }
        Response::Chose(item)
    }

    /// Whether the next button is wanted whatever it is.
    pub(crate) fn is_listening(&self) -> bool {
        self.listening.is_some()
    }

    pub(crate) fn show(&self, keymap: &Keymap, preferences: &Preferences) -> gamma_scene::Menu {
        let label = |item: &Item| match item {
            Item::Continue(level) => format!("Continue: {level}"),
            Item::NewGame => "New game".into(),
            Item::Resume => "Resume".into(),
            Item::RestartLevel => "Restart level".into(),
            Item::Controls => "Controls".into(),
            Item::Music => format!("Music < {}% >", preferences.music),
            Item::Effects => format!("Effects < {}% >", preferences.effects),
            Item::Quit => "Quit".into(),
            Item::Action(slot) => self.action_label(*slot, keymap),
            Item::DefaultKeys => "Default keys".into(),
            Item::Back => "Back".into(),
        };
        let items = self.items.iter().map(label).collect();
        gamma_scene::Menu { title: self.title.clone(), items, selected: self.selected }
    }

    fn action_label(&self, slot: Slot, keymap: &Keymap) -> String {
        let name = keymap.slots().find(|known| known.0 == slot).map_or("", |known| known.1);
        let mut name = name.replace(['.', '_'], " ");
        if let Some(initial) = name.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        let keys = keymap.keys(slot).iter().filter(|key| key.is_on_pad() == self.uses_pad);
        let keys: Vec<_> = keys.map(|key| key.name()).collect();
        match self.listening {
            Some(waiting) if waiting == slot => format!("{name}: press a key"),
            _ if keys.is_empty() => format!("{name}: none"),
            _ => format!("{name}: {}", keys.join(", ")),
        }
    }
}

/// The action that a button stands for in a menu. Some keys work however the game is bound, so that
/// nobody is locked out.
fn meaning(button: Button, keymap: &Keymap) -> Option<Input> {
    match button.key.name() {
        "Left" | "PadLeft" => Some(Input::LEFT),
        "Right" | "PadRight" => Some(Input::RIGHT),
        "Up" | "PadUp" => Some(Input::UP),
        "Down" | "PadDown" => Some(Input::DOWN),
        "Enter" | "PadSouth" => Some(Input::JUMP),
        "Escape" | "PadEast" => Some(Input::PAUSE),
        _ => keymap.slots_of(button.key, button.pad).next().map(|(_, action)| action),
    }
}
