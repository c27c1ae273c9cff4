//! Languages, and the keys for health bars, camera regions and menus.

use super::*;

const GAME: &str = r#"name = "Bell"
translations.Deutsch = "words/de.toml"
flow.title = """Bell
A short game"""
hud.top_left = [{ label = "Coins" }, { label = "×" }]
effects.died.message.text = "You had {score}"
"#;

fn with_german(game: &str, german: &str) -> Result<Loaded, Diagnostics> {
    open(&[("game.toml", game), ("a.toml", "name = 'Attic'"), ("words/de.toml", german)], "")
}

fn notes(game: &str, german: &str) -> Vec<String> {
    let notes = with_german(game, german).unwrap().translation_notes();
    notes.iter().map(|note| note.to_string().replace(std::path::MAIN_SEPARATOR, "/")).collect()
}

#[test]
fn what_is_missing_is_listed_as_lines_to_copy() {
    let found = notes(GAME, "Coins = 'Münzen'\nQuit = ''\nBack = 'Zurück'");
    assert_start(&found, &["words/de.toml: warning: Deutsch lacks "]);
    let lacks = |line: &str| found[0].contains(&format!("\n    {line}"));
    assert!(lacks(r#""You had {score}" = ""  # game.toml:6:29"#), "{found:?}");
    assert!(
        [r#""Bell\nA short game""#, r#""Attic""#, r#""Quit""#, r#""Jump""#].into_iter().all(lacks)
    );
    assert!(![r#""Coins""#, r#""Back""#, r#""×""#, r#""Map""#].into_iter().any(lacks));
}

#[test]
fn a_text_is_found_whatever_the_line_endings_of_its_file() {
    let german = "\u{feff}\"Bell\\nA short game\" = 'Glocke'\r\n' Coins ' = 'Münzen'\r\n";
    let loaded = with_german(&GAME.replace('\n', "\r\n"), german).unwrap();
    let (language, world) = (loaded.language("deutsch").unwrap(), World::new(&loaded.game));
    assert_eq!(language.translate(world.screen_words().unwrap()), "Glocke");
    assert_eq!(language.translate("Coins"), "Münzen");
    assert!(!loaded.translation_notes()[0].message.contains("Bell"));
}

#[test]
fn a_translation_that_is_amiss_is_noted_at_its_line() {
    let german = "Coin = 'Münze'\n'You had {score}' = 'Du hattest {punkte}'\nQuit = '終了'";
    assert_start(
        &notes(GAME, german)[1..],
        &[
            r#"words/de.toml:1:1: note: the game's files have no text "Coin"; did you mean "Coins"?"#,
            "words/de.toml:3:1: note: the font cannot draw `終了`",
            "words/de.toml:2:1: note: this translation adds `{punkte}`",
            "words/de.toml:2:1: note: this translation leaves out `{score}`",
        ],
    );
    assert_start(
        &lines(
            &with_german(GAME, "Coins = 3\nMr.Smith = 'Herr Schmidt'\nA = 'b'\n'A ' = 'c'")
                .unwrap_err(),
        ),
        &[
            "words/de.toml:1:9:",
            "words/de.toml:2:",
            "words/de.toml:4:1: this text is translated twice",
        ],
    );
    assert_start(&mistakes_in("translations.Eesti = 'et.toml'"), &["a.toml:1:22:"]);
}

#[test]
fn a_game_in_another_language_needs_only_the_engine_s_texts_in_that() {
    let game = format!("language = 'Deutsch'\n{GAME}");
    assert_eq!(with_german(&game, "").unwrap().languages().len(), 1);
    let found = notes(&game, "");
    assert!(found[0].contains("\"Quit\"") && !found[0].contains("Coins"), "{found:?}");
}

#[test]
fn the_keys_for_bars_regions_and_menus_are_checked() {
    for (text, start) in [
        ("menu.level = 'all'", "a.toml:1:6: unknown key `level`; did you mean `levels`?"),
        ("menu.levels = 'visted'", "a.toml:1:15:"),
        ("health_bars.character.place = 'above'", "a.toml:1:31:"),
        ("hud.top_left = [{ value = 'score', bar = true }]", "a.toml:1:42: a `bar` needs"),
        ("camera.regions = [{ left = 0, bottom = 0, width = 0, height = 1 }]", "a.toml:1:51:"),
        ("camera.region_size = [16, 0]", "a.toml:1:22:"),
    ] {
        assert_start(&mistakes_in(text), &[start]);
    }
    let loaded = open(&[("a.toml", "health_bars.charactr = {}")], "a.toml").unwrap();
    assert!(loaded.notes[0].message.ends_with("did you mean `character`?"));
}
