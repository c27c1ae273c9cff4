//! What is shown over the level, and where the camera looks. Snapshots hold it all.

use serde::{Deserialize, Serialize};

use super::chips::Data;
use super::{DialogueBox, World};
use crate::{Entity, Fixed, Game, Name, Vector, same_name};

/// What the camera has been told to [look at](World::look_at). A handle or a point converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Focus {
    /// An entity, wherever it goes.
    Entity(Entity),
    /// A point of the level.
    Point(Vector),
}

convert!(Focus: Entity => Entity, Vector => Point);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Overlay {
    /// Names and words. The last is on top.
    screens: Vec<(Name, Name)>,
    caption: String,
    /// Ticks until the caption goes; zero for one that stays.
    caption_left: u32,
    pub(super) dialogue: Option<DialogueBox>,
    /// With the id of its level, and the ticks until it ends; zero for one that stays.
    focus: Option<(Focus, u32, u32)>,
    /// Those of this tick.
    prompts: Vec<(Entity, Name)>,
    /// In the order of their names, so that equal worlds hash alike.
    values: Vec<(Name, Data)>,
}

clone_in_place!(Overlay { caption_left, dialogue, focus; screens, caption, prompts, values });

impl Overlay {
    /// `None` in a game with no starting values.
    pub(super) fn at_start(game: &Game) -> Option<Box<Self>> {
        (!game.values.is_empty())
            .then(|| Self { values: game.values.to_vec(), ..Self::default() }.into())
    }

    pub(super) fn tick(&mut self) {
        self.prompts.clear();
        let runs_out = |left: &mut u32| {
            let is_running = *left > 0 && self.screens.iter().all(|(name, _)| name != "pause");
            *left -= u32::from(is_running);
            is_running && *left == 0
        };
        if runs_out(&mut self.caption_left) {
            self.caption.clear();
        }
        self.focus.take_if(|(_, _, left)| runs_out(left));
    }

    /// Goes back to the start, but for the screens and the dialogue, which belong to running chips.
    pub(super) fn clear(&mut self, game: &Game) {
        let (screens, dialogue) = (std::mem::take(&mut self.screens), self.dialogue.take());
        *self = Self { screens, dialogue, values: game.values.to_vec(), ..Self::default() };
    }
}

impl World {
    /// Which screen is up: the newest running [`Screen`](crate::chips::Screen), such as the stock
    /// flow's `title` and `pause`. With none, it is `ending` in a finished game, `death` while every
    /// character is dead, and otherwise `play`.
    pub fn screen(&self) -> &str {
        self.top_screen().map_or_else(|| self.condition(), |(name, _)| name)
    }

    /// The words on the [screen](Self::screen), if a chip gave it any.
    pub fn screen_words(&self) -> Option<&str> {
        self.top_screen().map(|(_, words)| words.as_str()).filter(|words| !words.is_empty())
    }

    /// Shows a line of text in place of any other, for so many seconds; with 0, until the next. Its
    /// time stands still on the `pause` screen. Empty text shows nothing.
    pub fn show_caption(&mut self, text: &str, seconds: impl Into<Fixed>) {
        let overlay = self.overlay.get_or_insert_default();
        text.clone_into(&mut overlay.caption);
        overlay.caption_left = seconds.into().ticks();
    }

    /// The text that is being [shown](Self::show_caption).
    pub fn caption(&self) -> Option<&str> {
        Some(self.overlay.as_ref()?.caption.as_str()).filter(|text| !text.is_empty())
    }

    /// Has the camera glide to `focus`, and back after so many seconds; with 0, not until
    /// [`look_back`](Self::look_back). It holds only in this level.
    pub fn look_at(&mut self, focus: impl Into<Focus>, seconds: impl Into<Fixed>) {
        let focus = (focus.into(), self.level_id(), seconds.into().ticks());
        self.overlay.get_or_insert_default().focus = Some(focus);
    }

    /// Gives the camera back to what it usually follows.
    pub fn look_back(&mut self) {
        self.overlay.iter_mut().for_each(|overlay| overlay.focus = None);
    }

    /// What the camera has been told to [look at](Self::look_at).
    pub fn focus(&self) -> Option<Focus> {
        let (focus, level, _) = self.overlay.as_ref()?.focus?;
        (level == self.level_id()).then_some(focus)
    }

    /// Shows the key for `up` over an entity, with any `words`, for this tick only. An entity has
    /// the first prompt that it is given.
    pub fn show_prompt(&mut self, entity: Entity, words: impl Into<Name>) {
        let prompts = &mut self.overlay.get_or_insert_default().prompts;
        if prompts.iter().all(|(known, _)| *known != entity) {
            prompts.push((entity, words.into()));
        }
    }

    /// This tick's [prompts](Self::show_prompt).
    pub fn prompts(&self) -> &[(Entity, Name)] {
        self.overlay.as_ref().map_or(&[], |overlay| &overlay.prompts)
    }

    /// Sets a value that the HUD, every chip and every block can read by name.
    pub fn set_value(&mut self, name: &str, value: impl Into<Data>) {
        let values = &mut self.overlay.get_or_insert_default().values;
        match values.iter_mut().find(|(known, _)| same_name(known, name)) {
            Some((_, old)) => *old = value.into(),
            None => {
                let place = values.partition_point(|(known, _)| known.as_str() < name);
                values.insert(place, (name.into(), value.into()));
            }
        }
    }

    /// The value that was [set](Self::set_value) under this name, in any spelling.
    pub fn value(&self, name: &str) -> Option<&Data> {
        let values = &self.overlay.as_ref()?.values;
        values.iter().find(|(known, _)| same_name(known, name)).map(|(_, value)| value)
    }

    /// Every value that has been [set](Self::set_value), in the order of their names.
    pub fn values(&self) -> impl Iterator<Item = (&str, &Data)> {
        let values = self.overlay.iter().flat_map(|overlay| &overlay.values);
        values.map(|(name, value)| (name.as_str(), value))
    }

    /// As [`value`](Self::value), looking first at the one in this place.
    #[inline]
    pub(crate) fn value_at(&self, place: usize, name: &Name) -> Option<&Data> {
        match self.overlay.as_ref()?.values.get(place) {
            Some((known, value)) if known == name => Some(value),
            _ => self.value(name),
        }
    }

    /// The screen that follows from the world alone.
    pub(crate) fn condition(&self) -> &'static str {
        if self.is_finished() {
            "ending"
        } else if self.characters().len() > 0 && self.characters().all(|it| !it.is_alive()) {
            "death"
        } else {
            "play"
        }
    }

    pub(crate) fn raise_screen(&mut self, name: &Name, words: &Name) {
        self.overlay.get_or_insert_default().screens.push((name.clone(), words.clone()));
    }

    pub(crate) fn lower_screen(&mut self, name: &Name, words: &Name) {
        let screens = &mut self.overlay.get_or_insert_default().screens;
        if let Some(place) = screens.iter().rposition(|it| (&it.0, &it.1) == (name, words)) {
            screens.remove(place);
        }
    }

    fn top_screen(&self) -> Option<&(Name, Name)> {
        self.overlay.as_ref()?.screens.last()
    }
}
