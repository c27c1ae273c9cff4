//! The menus: what each lists, and what a button does in it.

use std::fmt::Display;

use gamma_engine::Input;
use gamma_levels::Key;
use gamma_levels::keymap::action_label;
use gamma_scene::look::{Language, Timer};

use crate::controls::{Button, Keymap, Slot};
use crate::phrases::{phrase, translate_lines};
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
    Map,
    Levels,
    /// Its index, its name, and its best time if those are kept.
    Level(usize, String, Option<Timer>),
    BestTimes,
    /// Of the level of this name, or of the whole game.
    Time(String, Timer),
    Language,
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
    /// [`Item::Music`] or [`Item::Effects`], by so many percent; or [`Item::Language`], by its sign.
    Adjusted(Item, i8),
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
    /// Whether the map is drawn in its place.
    is_map: bool,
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

    /// Adds items before the settings.
    pub(crate) fn with(mut self, items: Vec<Item>) -> Self {
        let place = self.items.iter().position(|it| *it == Item::Controls).unwrap_or(0);
        self.items.splice(place..place, items);
        self
    }

    /// A menu of `items` and the way back. The first that `is_selected` is highlighted.
    pub(crate) fn list(
        title: &str,
        items: impl Iterator<Item = Item>,
        is_selected: impl Fn(&Item) -> bool,
    ) -> Self {
        let items: Vec<_> = items.chain([Item::Back]).collect();
        let selected = items.iter().position(is_selected).unwrap_or(0);
        Self { title: title.into(), items, selected, ..Self::default() }
    }

    /// The map, which is left by `way_out`.
    pub(crate) fn map(way_out: Item) -> Self {
        Self { title: "Map".into(), items: vec![way_out], is_map: true, ..Self::default() }
    }

    pub(crate) fn is_map(&self) -> bool {
        self.is_map
    }

    /// Goes into another menu, from which [`Item::Back`] returns to this one.
    pub(crate) fn enter(&mut self, inner: Self) {
        *self =
            Self { uses_pad: self.uses_pad, parent: Some(Box::new(std::mem::take(self))), ..inner };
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
        let action = if self.is_map && is_map_key(button.key) {
            Input::PAUSE
        } else {
            meaning(button, keymap)?
        };
        self.act(action, keymap)
    }

    /// Does what an action means in a menu. While a key is wanted, it only ends the wait.
    pub(crate) fn act(&mut self, action: Input, keymap: &Keymap) -> Option<Response> {
        if self.listening.take().is_some() {
            return Some(Response::Moved);
        }
        let (item, count) = (self.items[self.selected].clone(), self.items.len());
        let is_volume = matches!(item, Item::Music | Item::Effects);
        match action {
            Input::UP => self.selected = (self.selected + count - 1) % count,
            Input::DOWN => self.selected = (self.selected + 1) % count,
            Input::LEFT if item == Item::Language => return Some(Response::Adjusted(item, -1)),
            Input::RIGHT | Input::JUMP if item == Item::Language => {
                return Some(Response::Adjusted(item, 1));
            }
            Input::LEFT if is_volume => return Some(Response::Adjusted(item, -VOLUME_STEP)),
            Input::RIGHT if is_volume => return Some(Response::Adjusted(item, VOLUME_STEP)),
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
                self.enter(Self::list("Controls", actions.chain([Item::DefaultKeys]), |_| true));
            }
            Item::Map => self.enter(Self::map(Item::Back)),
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

    pub(crate) fn show(
        &self,
        keymap: &Keymap,
        preferences: &Preferences,
        language: &Language,
    ) -> gamma_scene::Menu {
        let plain = |text: &str| language.translate(text).to_owned();
        let one = |text, name, value: &dyn Display| phrase(language, text, &[(name, value)]);
        let label = |item: &Item| match item {
            Item::Continue(level) => one("Continue: {level}", "level", &plain(level)),
            Item::NewGame => plain("New game"),
            Item::Resume => plain("Resume"),
            Item::RestartLevel => plain("Restart level"),
            Item::Map => plain("Map"),
            Item::Levels => plain("Choose level"),
            Item::Level(_, name, None) => plain(name),
            Item::BestTimes => plain("Best times"),
            Item::Level(_, name, Some(time)) | Item::Time(name, time) => {
                format!("{}\t{time}", plain(name))
            }
            Item::Language => one("Language < {language} >", "language", &language.name),
            Item::Controls => plain("Controls"),
            Item::Music => one("Music < {volume}% >", "volume", &preferences.music),
            Item::Effects => one("Effects < {volume}% >", "volume", &preferences.effects),
            Item::Quit => plain("Quit"),
            Item::Action(slot) => self.action_label(*slot, keymap, language),
            Item::DefaultKeys => plain("Default keys"),
            Item::Back => plain("Back"),
        };
        let items = self.items.iter().map(label).collect();
        gamma_scene::Menu {
            title: translate_lines(language, &self.title),
            items,
            selected: self.selected,
        }
    }

    fn action_label(&self, slot: Slot, keymap: &Keymap, language: &Language) -> String {
        let name = keymap.slots().find(|known| known.0 == slot).map_or("", |known| known.1);
        let keys = keymap.keys(slot).iter().filter(|key| key.is_on_pad() == self.uses_pad);
        let keys: Vec<_> = keys.map(|key| language.translate(key.name())).collect();
        let keys = match self.listening {
            Some(waiting) if waiting == slot => language.translate("press a key").into(),
            _ if keys.is_empty() => language.translate("none").into(),
            _ => keys.join(", "),
        };
        let action = language.translate(&action_label(name)).to_owned();
        phrase(language, "{action}: {keys}", &[("action", &action), ("keys", &keys)])
    }
}

/// Whether a key opens and closes the map, in a game that has one and no other use for that key.
pub(crate) fn is_map_key(key: Key) -> bool {
    matches!(key.name(), "Tab" | "M" | "PadSelect")
}

/// The action that a button stands for in a menu. Some keys work however the game is bound, so that
/// nobody is locked out.
pub(crate) fn meaning(button: Button, keymap: &Keymap) -> Option<Input> {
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
