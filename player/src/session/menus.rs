//! Opening menus, with what the game adds to them, and the language that they are in.

use gamma_levels::{LevelChoice, Loaded};
use gamma_scene::look::Language;

use super::Session;
use crate::Preferences;
use crate::menu::{Item, Menu};
use crate::timeline::is_on_title;

/// The language of a game that has no translations.
static AS_WRITTEN: Language =
    Language { name: String::new(), font: None, texts: std::collections::BTreeMap::new() };

/// The language that the player chose, if the game has it, or else the game's own.
pub(super) fn chosen_language<'a>(loaded: &'a Loaded, preferences: &Preferences) -> &'a Language {
    let chosen = preferences.language.as_ref().and_then(|name| loaded.language(name).ok());
    chosen.or(loaded.languages().next()).unwrap_or(&AS_WRITTEN)
}

impl Session {
    pub(super) fn open_menu(&mut self, menu: Menu) {
        self.menu = Some(menu.with(self.extra_items()));
    }

    pub(super) fn enter_menu(&mut self, inner: Menu) {
        if let Some(menu) = &mut self.menu {
            menu.enter(inner);
        }
    }

    /// The items that the game asks for in every menu.
    pub(super) fn extra_items(&self) -> Vec<Item> {
        let (loaded, world) = (&self.revision.loaded, self.world());
        let options = loaded.settings.menu;
        // No tape holds the choice of a level, and no other machine would hear of it.
        let may_leave = !self.needs_whole_tape() && !self.is_shared();
        let is_in_play = !is_on_title(world) && !self.offers_to_continue();
        let items = [
            (Item::Map, options.map && is_in_play),
            (Item::Levels, options.levels != LevelChoice::None && may_leave),
            (Item::BestTimes, options.best_times),
            (Item::Language, loaded.languages().len() > 1),
        ];
        items.into_iter().filter(|it| it.1).map(|it| it.0).collect()
    }

    pub(super) fn language(&self) -> &Language {
        chosen_language(&self.revision.loaded, &self.preferences)
    }

    /// The name of the language that is so many places on in the game's list, which goes round.
    pub(super) fn language_after(&self, places: i8) -> Option<String> {
        let mut all = self.revision.loaded.languages();
        let now = all.clone().position(|it| it.name == self.language().name)?;
        let next = (now as isize + isize::from(places)).rem_euclid(all.len() as isize);
        Some(all.nth(next as usize)?.name.clone())
    }
}
