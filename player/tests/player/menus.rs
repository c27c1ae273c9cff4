//! What a game can add to the menus: languages, a choice of levels, best times and a map.

use gamma_player::Preferences;
use gamma_scene::look::STOCK_TEXTS;

use super::*;

/// Three rooms in a row, each with a door to the right. The second has one back to the left.
fn rooms(game: &str) -> Folder {
    let room = |name: &str, next: &str, back: &str| {
        format!(
            "name = '{name}'\nspawn = {{ main = [3, 1], exit = [6, 1] }}\nentities = [
               {{ left = 0, right = 10, top = 1, height = 1 }},
               {{ type = 'door', left = 9, bottom = 1, width = 1, height = 2{next} }}, {back}
             ]"
        )
    };
    let back = "{ type = 'door', left = 0, bottom = 1, width = 1, height = 2, level = 'a', spawn = 'exit' }";
    Folder::with(&[
        ("game/game.toml", &format!("name = 'Rooms'\n{game}")),
        ("game/a.toml", &room("Attic", ", level = 'b'", "")),
        ("game/b.toml", &room("Barn", ", level = 'c'", back)),
        ("game/c.toml", &room("Cellar", "", "")),
    ])
}

impl Player<'_> {
    fn items(&self) -> Vec<String> {
        self.session.menu().unwrap().items
    }

    /// Walks out of the level, and says how many ticks that took.
    fn leave_by(&mut self, key: &str) -> u64 {
        let (level, start) = (self.world().level(), self.world().tick());
        self.press(key);
        while self.world().level() == level && !self.world().is_finished() {
            self.ticks(1);
            assert!(self.world().tick() < start + 600);
        }
        self.release(key);
        self.world().tick() - start
    }
}

fn preferences(folder: &Folder) -> Preferences {
    Preferences::from_text(&folder.read("saves/rooms/settings.toml")).unwrap()
}

#[test]
fn every_line_of_every_menu_is_translated_and_play_is_the_same() {
    let game = "menu = { map = true, levels = 'all', best_times = true }
        translations.Loud = 'words/loud.toml'";
    let folder = rooms(game);
    // What `check` lists is all that a translator needs. This language is the same in capitals.
    folder.write("game/words/loud.toml", "");
    let load = || open(&mut Files::new(&Disk), &folder.path("game"), |game| game).unwrap();
    let listed = load().translation_notes()[0].message.clone();
    let texts: toml::Table = listed.split_once('\n').unwrap().1.parse().unwrap();
    assert!(STOCK_TEXTS.iter().all(|text| texts.contains_key(*text)));
    let loud = texts.keys().map(|text| (text.clone(), text.to_uppercase().into()));
    folder.write("game/words/loud.toml", toml::Table::from_iter(loud).to_string());
    assert!(load().translation_notes().is_empty());

    let [mut plain, mut player] = [(); 2].map(|()| folder.play("game"));
    player.tap("Escape");
    player.choose("Language < English >");
    let mut lines = Vec::new();
    for inner in ["CHOOSE LEVEL", "BEST TIMES", "CONTROLS", "MAP"] {
        lines.extend(player.items());
        player.choose(inner);
        lines.extend(player.items().into_iter().chain([player.session.menu().unwrap().title]));
        player.tap("Escape");
    }
    // The names of keys and of languages are left as they are.
    let words = lines.iter().map(|line| line.split([':', '<']).next().unwrap());
    assert_eq!(Vec::from_iter(words.filter(|it| *it != it.to_uppercase())), [""; 0]);
    player.tap("Escape");
    // Both save to one folder, each on a thread of its own, so the plain one ends first.
    let played = (plain.leave_by("Right"), plain.quit());
    player.leave_by("Right");
    assert_eq!(played, (player.world().tick(), player.quit()));

    assert_eq!(folder.play("game").items()[0], "CONTINUE: BARN");
    folder.write("game/game.toml", "name = 'Rooms'");
    assert_eq!(folder.play("game").items()[0], "Continue: Barn");
}

#[test]
fn the_levels_that_were_reached_can_be_chosen_even_in_a_new_game() {
    let folder = rooms("menu.levels = 'visited'\nflow.title = 'Rooms'");
    let mut player = folder.play("game");
    player.tap("Escape");
    player.choose("Choose level");
    assert_eq!(player.items(), ["Attic", "Back"]);
    player.choose("Attic");
    assert_eq!(player.world().screen(), "play");
    player.leave_by("Right");
    player.quit();

    let mut player = folder.play("game");
    player.choose("New game");
    player.tap("Escape");
    player.choose("Choose level");
    assert_eq!(player.items(), ["Attic", "Barn", "Back"]);
    player.choose("Barn");
    player.hold("Right", 10);
    player.tap("F5");
    assert_eq!((player.world().level_name(), player.position()), ("Barn", Vector::new(3, 1)));

    let mut recording = folder.play_with("game", Some("run.tape"), None).unwrap();
    recording.tap("Escape");
    assert!(!recording.items().contains(&"Choose level".into()), "no tape could hold it");
}

#[test]
fn only_an_honest_run_through_a_level_or_the_game_is_a_best_time() {
    let folder = rooms("menu = { best_times = true, levels = 'all' }");
    let mut player = folder.play("game");
    player.ticks(30);
    let first = 30 + player.leave_by("Right");
    player.leave_by("Left");
    assert!(player.leave_by("Right") < first - 30, "from beside the door");
    let (second, third) = (player.leave_by("Right"), player.leave_by("Right"));
    let whole = player.world().ticks_in_play();
    player.quit();
    let records = preferences(&folder).records;
    assert_eq!(Vec::from_iter(records.levels.into_values()), [first, second, third]);
    assert_eq!(records.game, Some(whole));

    // Choosing the last level is a quick way to the end, and the designer's keys are another.
    let mut player = folder.play("game");
    player.choose("New game");
    player.tap("Escape");
    player.choose("Choose level");
    player.choose("Cellar");
    player.leave_by("Right");
    player.ticks(100);
    player.choose("New game");
    player.tap("F6");
    player.ticks(1);
    player.tap("F6");
    player.leave_by("Right");
    player.quit();
    let records = preferences(&folder).records;
    assert_eq!((records.game, records.levels["a.toml"]), (Some(whole), first));

    let mut player = folder.play("game");
    player.choose("New game");
    assert_eq!(player.leave_by("Right"), first - 30);
    player.tap("Escape");
    player.choose("Best times");
    let hundredths = (first - 30) * 100 / 60;
    assert_eq!(
        player.items()[1],
        format!("Attic\t0:{:02}.{:02}", hundredths / 100, hundredths % 100)
    );
}

#[test]
fn a_key_opens_the_map_which_shows_more_after_a_door_and_after_continue() {
    let folder = rooms("menu.map = true");
    let mut player = folder.play("game");
    player.leave_by("Right");
    player.leave_by("Left");
    player.quit();
    let map = |choice: &str| {
        let mut player = folder.play("game");
        player.choose(choice);
        player.tap("Tab");
        player.ticks(5);
        let (tick, picture) = (player.world().ticks_in_play(), player.picture());
        player.tap("M");
        player.ticks(5);
        assert_eq!(player.world().ticks_in_play(), tick + 5);
        picture
    };
    let color_count = |picture: Image| {
        std::collections::BTreeSet::from_iter(picture.pixels().iter().map(|it| it.0)).len()
    };
    assert!(color_count(map("Continue")) > color_count(map("New game")));

    let plain = rooms("");
    let mut player = plain.play("game");
    player.tap("Tab");
    assert!(player.session.menu().is_none());
}

#[test]
fn settings_with_a_language_and_records_are_still_read() {
    let text = "version = 1\nmusic = 50\neffects = 100\nlanguage = \"Français\"\n\n[keys]\n\n\
        [records]\ngame = 900\nreached = [\"a.toml\"]\n\n[records.levels]\n\"a.toml\" = 75\n";
    let read = Preferences::from_text(text).unwrap();
    assert_eq!((read.language.as_deref(), read.records.game), (Some("Français"), Some(900)));
    assert_eq!((read.records.levels["a.toml"], read.records.reached.len()), (75, 1));
    assert_eq!(read.to_text(), text);
}
