//! The dialogue box or menu that is showing.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::World;
use crate::{EventKind, Name};

/// What a [`Dialogue`](crate::chips::Dialogue) is showing: one page, and any choices under it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DialogueBox {
    /// Whether it is a menu, whose `text` is its title.
    pub is_menu: bool,
    /// Who speaks. It may be empty.
    pub speaker: Name,
    /// The template that shows the speaker. It may be empty.
    pub portrait: Name,
    /// The page.
    pub text: Name,
    /// Whether another page follows.
    pub has_more: bool,
    /// Whether `dash` closes it.
    pub is_cancellable: bool,
    /// The index of the highlighted one of its [`choices`](Self::choices).
    pub selected: usize,
    pub(crate) choices: SmallVec<[ShownChoice; 4]>,
}

/// One line of a [`DialogueBox`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ShownChoice {
    /// Its words.
    pub text: Name,
    /// Words at the end of its line, such as a price. They may be empty.
    pub detail: Name,
    /// The template that stands before it. It may be empty.
    pub icon: Name,
    /// Whether it can be chosen.
    pub is_enabled: bool,
}

impl DialogueBox {
    /// What can be chosen from, top to bottom. Only a last page has any.
    pub fn choices(&self) -> &[ShownChoice] {
        &self.choices
    }

    /// What [`World::screen`] is while it shows: `dialogue` or `menu`.
    pub fn screen(&self) -> &'static str {
        if self.is_menu { "menu" } else { "dialogue" }
    }
}

impl World {
    /// The dialogue box or menu that is open. There is one at a time.
    pub fn dialogue(&self) -> Option<&DialogueBox> {
        self.overlay.as_ref()?.dialogue.as_ref()
    }

    pub(crate) fn dialogue_mut(&mut self) -> Option<&mut DialogueBox> {
        self.overlay.as_mut()?.dialogue.as_mut()
    }

    pub(crate) fn open_dialogue(&mut self, shown: DialogueBox) {
        self.raise_screen(&Name::new_static(shown.screen()), &Name::default());
        self.overlay.get_or_insert_default().dialogue = Some(shown);
    }

    pub(crate) fn close_dialogue(&mut self) {
        if let Some(shown) = self.overlay.as_mut().and_then(|overlay| overlay.dialogue.take()) {
            self.lower_screen(&Name::new_static(shown.screen()), &Name::default());
        }
    }

    /// Reports a press in a dialogue, under the name by which `[sounds]` knows it.
    pub(crate) fn announce_in_dialogue(&mut self, name: &'static str) {
        self.announce(EventKind::Custom(name));
    }
}
