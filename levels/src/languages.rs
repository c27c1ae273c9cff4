//! A loaded game's languages, and what each of them lacks.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;

use gamma_engine::{Input, did_you_mean, folded, offering, same_name};
use gamma_look::{Language, Look, STOCK_TEXTS, placeholders};

use crate::keymap::{Keymap, action_label};
use crate::{AppError, Key, LevelChoice, Loaded, Note, Place, Translation};

/// Each note on an entry that nothing uses costs a search among all the game's texts.
const MOST_UNUSED: usize = 20;

impl Loaded {
    /// The language of this name, in any letter case.
    pub fn language(&self, name: &str) -> Result<&Language, AppError> {
        self.languages().find(|language| same_name(&language.name, name)).ok_or_else(|| {
            let names: Vec<_> = self.languages().map(|it| it.name.as_str()).collect();
            let hint = match did_you_mean(name, names.iter().copied()) {
                None if names.is_empty() => "; the game has no `[translations]`".into(),
                None => format!("; the game has `{}`", names.join("`, `")),
                like => offering(like),
            };
            format!("there is no language `{}`{hint}", name.escape_debug()).into()
        })
    }

    /// The game's own language, and then the others. There are none if it has no translations.
    pub fn languages(&self) -> impl ExactSizeIterator<Item = &Language> + Clone {
        self.settings.translations.iter().map(|it| &it.language)
    }

    /// For each translation: the texts that it lacks, as lines to copy into its file, and whatever
    /// is amiss in those that it has.
    pub fn translation_notes(&self) -> Vec<Note> {
        if self.settings.translations.is_empty() {
            return Vec::new();
        }
        let (of_game, of_engine) = (self.own_texts(), self.stock_texts());
        let optional = self.game.values().filter_map(|(_, value)| value.as_text());
        let mut known: BTreeSet<&str> = STOCK_TEXTS.iter().copied().chain(optional).collect();
        known.extend(of_game.iter().chain(&of_engine).map(|(text, _)| text.as_str()));
        known.extend(Key::all().map(|key| -> &str { key.name() }));

        let mut notes = Vec::new();
        for (number, translation) in self.settings.translations.iter().enumerate() {
            let language = &translation.language;
            let is_english = same_name(&language.name, Language::OF_ENGINE);
            let wanted = of_game.iter().filter(|_| number > 0);
            let wanted = wanted.chain(of_engine.iter().filter(|_| !is_english));
            notes.extend(missing(language, wanted, &translation.place));
            self.review(translation, &known, &mut notes);
        }
        notes
    }

    /// What the game's files have that a player may see.
    fn own_texts(&self) -> Vec<(String, Option<Place>)> {
        let written = self.settings.texts.iter().map(|it| (it.0.clone(), Some(it.1.clone())));
        let has_title = self.settings.flow.as_ref().is_some_and(|flow| flow.title.is_some());
        let names = self.game.level_names().chain((!has_title).then_some(&*self.settings.name));
        let actions = self.action_labels().filter(|it| !it.1).map(|it| it.0);
        let all = written.chain(names.map(str::to_owned).chain(actions).map(|it| (it, None)));
        let has_words =
            |text: &str| placeholders(text).any(|it| it.0.contains(char::is_alphabetic));
        all.filter(|it| has_words(&it.0)).map(|(text, at)| (text.trim().to_owned(), at)).collect()
    }

    /// Those of the engine's own texts that this game can show.
    fn stock_texts(&self) -> Vec<(String, Option<Place>)> {
        let menu = self.settings.menu;
        let is_shown = |text: &&&str| match **text {
            "Map" => menu.map,
            "Choose level" => menu.levels != LevelChoice::None,
            "Best times" | "Whole game" | "Best time: {time}" => menu.best_times,
            _ => true,
        };
        let texts = STOCK_TEXTS.iter().filter(is_shown).map(ToString::to_string);
        let actions = self.action_labels().filter(|it| it.1).map(|it| it.0);
        texts.chain(actions).map(|text| (text, None)).collect()
    }

    /// Each action as the menu of controls lists it, and whether it is a stock one.
    fn action_labels(&self) -> impl Iterator<Item = (String, bool)> {
        let keymap = Keymap::new(&self.game, &self.settings.keys);
        let is_stock = |action: Input| action.bits() < 1 << Input::NAMES.len();
        let labels = keymap.slots().map(|(slot, name)| (action_label(name), is_stock(slot.1)));
        Vec::from_iter(labels).into_iter()
    }

    /// Notes the entries that nothing uses, those whose `{values}` differ, and those that cannot be drawn.
    fn review(&self, translation: &Translation, known: &BTreeSet<&str>, notes: &mut Vec<Note>) {
        let Translation { language, entries, .. } = translation;
        let unused = entries.iter().filter(|(text, _)| !known.contains(text.as_str()));
        for (text, place) in unused.take(MOST_UNUSED) {
            let like = did_you_mean(text, known.iter().copied()).map(quoted);
            let hint = like.map(|like| format!("; did you mean {like}?")).unwrap_or_default();
            let message = format!("the game's files have no text {}{hint}", quoted(text));
            notes.push(Note { assumes_stock: true, ..note(place, message) });
        }
        let mut look = Look::default();
        let of_game = self.looks.levels.first().and_then(|look| look.font.file.clone());
        look.font.file = language.font.clone().or(of_game);
        let mut has_noted_font = false;
        for (original, text) in &language.texts {
            let names = |text| -> BTreeSet<_> {
                placeholders(text).filter_map(|it| it.1.map(folded)).collect()
            };
            let (wanted, given, place) = (names(original), names(text), &entries[original]);
            for name in wanted.symmetric_difference(&given) {
                let verb = if wanted.contains(name) { "leaves out" } else { "adds" };
                notes.push(note(place, format!("this translation {verb} `{{{name}}}`")));
            }
            if !has_noted_font && let Some(message) = look.text_note(&self.looks.assets, text) {
                has_noted_font = true;
                notes.push(note(place, message.replace("`[font]`", "`[translations]`")));
            }
        }
    }
}

/// A warning that lists the `wanted` texts that a language lacks, if it lacks any.
fn missing<'a>(
    language: &Language,
    wanted: impl Iterator<Item = &'a (String, Option<Place>)>,
    place: &Place,
) -> Option<Note> {
    let (mut seen, mut lines) = (HashSet::new(), String::new());
    let lacking = wanted.filter(|it| !language.texts.contains_key(&it.0));
    for (text, origin) in lacking.filter(|it| seen.insert(&it.0)) {
        let origin = origin.as_ref().map(|origin| format!("  # {origin}")).unwrap_or_default();
        // A note spells out control characters, line breaks too, so each line is made on its own.
        _ = write!(
            lines,
            "\n    {}",
            note(place, format!("{} = \"\"{origin}", quoted(text))).message
        );
    }
    let (name, count) = (&language.name, seen.len());
    let texts = if count == 1 { "text" } else { "texts" };
    let mut warning = Note::warning(place.clone(), format!("{name} lacks {count} {texts}:"));
    warning.message += &lines;
    (count > 0).then_some(warning)
}

/// As TOML and JSON both write it.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

fn note(place: &Place, message: String) -> Note {
    Note::new(place.clone(), message)
}
