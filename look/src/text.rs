//! The text that a look puts on screen, and whether its font can draw it.

use gamma_engine::same_name;

use crate::assets::{Assets, BUILT_IN_FONT, missing_letters};
use crate::{Look, LookDiagnostic, placeholders};

impl Look {
    /// A note for each text of the HUD, the screens and the messages that the font cannot draw.
    /// The level's name, whose key is `name`, is among them if this look shows it.
    pub fn text_notes(&self, assets: &Assets, level_name: &str) -> Vec<LookDiagnostic> {
        let (mut texts, mut shows_name) = (Vec::new(), false);
        let mut add = |key: &[&str], text: Option<&str>| {
            let key: Vec<_> = key.iter().map(ToString::to_string).collect();
            texts.extend(text.map(|text| (key, text.to_owned())));
        };
        for (part, items) in self.hud.iter().flat_map(|hud| hud.parts()) {
            for (index, item) in items.iter().enumerate() {
                add(&["hud", part, &index.to_string(), "label"], item.label.as_deref());
                shows_name |= item.value.as_ref().is_some_and(|value| same_name(value, "level"));
            }
        }
        for (name, bar) in &self.health_bars {
            add(&["health_bars", name, "label"], bar.label.as_deref());
        }
        for (name, screen) in &self.screens {
            add(&["screens", name, "text"], screen.text.as_deref());
            add(&["screens", name, "prompt"], screen.prompt.as_deref());
        }
        for (name, effect) in &self.effects {
            add(&["effects", name, "message", "text"], effect.message.as_ref().map(|it| &*it.text));
        }
        if shows_name || texts.iter().any(|(_, text)| text.to_lowercase().contains("{level}")) {
            texts.push((vec!["name".into()], level_name.into()));
        }
        let note = |(key, text): (_, String)| {
            Some(LookDiagnostic { key, message: self.text_note(assets, &text)? })
        };
        texts.into_iter().filter_map(note).collect()
    }

    /// What a player would see amiss in `text`, if this look's font lacks some of its letters.
    pub fn text_note(&self, assets: &Assets, text: &str) -> Option<String> {
        // Each `{name}` is replaced by a value.
        let text: String = placeholders(text).map(|(words, _)| words).collect();
        let own = self.font.file.as_ref().map(|path| assets.font(path));
        let font = own.as_ref().map_or(Some(BUILT_IN_FONT), |own| own.as_deref())?;
        let missing = Some(missing_letters(font, &text)).filter(|it| !it.is_empty())?;
        let has_fallback = |line: &str| {
            [font, BUILT_IN_FONT].iter().any(|font| missing_letters(font, line).is_empty())
        };
        let outcome = match &own {
            None => "the player sees empty boxes; name a font that can in `[font]`",
            Some(_) if text.lines().all(has_fallback) => "the line is drawn in the built-in font",
            Some(_) => "the player sees empty boxes",
        };
        Some(format!("the font cannot draw `{missing}`, so {outcome}"))
    }
}
