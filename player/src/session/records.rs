//! Best times, and choosing a level.

use gamma_engine::{EventKind, World};
use gamma_levels::LevelChoice;
use gamma_scene::Times;
use gamma_scene::look::Timer;

use super::{NOTICE, Session};
use crate::menu::{Item, Menu};
use crate::phrases::phrase;
use crate::timeline::is_on_title;

/// The value that marks a game in which a level was chosen from the menu. Saves keep it, so such a
/// game never sets a best time for the whole.
const HAS_SKIPPED: &str = "level_chosen";

impl Session {
    /// The levels that can be chosen, with the one being played highlighted.
    pub(super) fn level_menu(&self) -> Menu {
        let (world, options) = (self.world(), self.revision.loaded.settings.menu);
        let records = &self.preferences.records;
        let levels = world.game().level_names().zip(world.game().level_paths()).enumerate();
        let open = levels.filter(|&(level, (_, path))| {
            options.levels == LevelChoice::All
                || records.reached.contains(path)
                || world.has_visited(level)
        });
        let items = open.map(|(level, (name, path))| {
            let best = options.best_times.then(|| Timer(records.levels.get(path).copied()));
            Item::Level(level, name.into(), best)
        });
        let is_current = |item: &Item| matches!(item, Item::Level(it, ..) if *it == world.level());
        Menu::list("Choose level", items, is_current)
    }

    pub(super) fn best_times_menu(&self) -> Menu {
        let (game, records) = (self.world().game(), &self.preferences.records);
        let levels = game.level_names().zip(game.level_paths());
        let levels =
            levels.filter_map(|(name, path)| Some((name, Some(*records.levels.get(path)?))));
        let times = [("Whole game", records.game)].into_iter().chain(levels);
        Menu::list("Best times", times.map(|(name, it)| Item::Time(name.into(), Timer(it))), |_| {
            true
        })
    }

    /// Goes to a level's start, in the game as it is or as it was saved.
    pub(super) fn go_to_level(&mut self, level: usize) {
        if self.offers_to_continue() {
            self.continue_game();
        } else if is_on_title(self.world()) {
            self.new_game();
        }
        self.menu = None;
        self.timeline.amend(|world| {
            if level != world.game().first_level() || world.ticks_in_play() > 0 {
                world.set_value(HAS_SKIPPED, true);
            }
            // A reload may have taken the level away while the menu was open.
            _ = world.load_level(level, "main");
        });
        self.timeline.mark_entry();
    }

    /// What the HUD's timers show.
    pub(super) fn times(&self) -> Times {
        let (world, records) = (self.world(), &self.preferences.records);
        let level_best = records.levels.get(path_of(world)).copied();
        Times { level_began: self.timeline.entry().ticks_in_play(), best: records.game, level_best }
    }

    /// Keeps whatever the latest tick has achieved. `entry` is the world as it was on coming into
    /// the level in which that tick began.
    pub(super) fn note_records(&mut self, entry: &World) {
        let (world, options) = (self.timeline.world(), self.revision.loaded.settings.menu);
        let has_finished = world.events().iter().any(|it| it.kind == EventKind::Finished);
        let has_left = has_finished || world.level() != entry.level();
        if !has_left || self.options.tape.is_some() {
            return;
        }
        let mut preferences = self.preferences.clone();
        let (records, mut best) = (&mut preferences.records, None);
        if options.levels == LevelChoice::Visited {
            records.reached.extend([entry, world].map(|it| path_of(it).to_owned()));
        }
        if options.best_times && !self.tools.have_helped {
            let ticks = world.ticks_in_play();
            let in_level = ticks.saturating_sub(entry.ticks_in_play());
            let went_through =
                (has_finished || world.level() > entry.level()) && is_at_start(entry);
            if went_through && records.levels.get(path_of(entry)).is_none_or(|it| in_level < *it) {
                records.levels.insert(path_of(entry).into(), in_level);
                best = Some(in_level);
            }
            let is_whole = world.game().first_level() == 0 && world.value(HAS_SKIPPED).is_none();
            if has_finished && is_whole && records.game.is_none_or(|it| ticks < it) {
                (records.game, best) = (Some(ticks), Some(ticks));
            }
        }
        self.prefer(preferences);
        if best.is_some() {
            let text = phrase(self.language(), "Best time: {time}", &[("time", &Timer(best))]);
            self.presenter.show_message(&text, NOTICE);
        }
    }
}

fn path_of(world: &World) -> &str {
    world.game().level_paths().nth(world.level()).unwrap_or_default()
}

/// Whether the characters have come into a level by its front: at `main`, or from an earlier level.
/// Coming back from a later one, they would be beside the way out.
fn is_at_start(entry: &World) -> bool {
    let main = entry.spawns().find(|(name, _)| *name == "main").map(|it| it.1);
    let position = entry.characters().next().map(|it| it.bounds().position());
    let is_at_main = main.zip(position).is_some_and(|(main, it)| (it - main).length() < 1);
    is_at_main || entry.previous_level().is_none_or(|level| level < entry.level())
}
