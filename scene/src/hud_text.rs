use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::ops::Range;

use gamma_engine::blocks::Health;
use gamma_engine::{EntityRef, Input, TICKS_PER_SECOND, World, same_name};
use gamma_look::{Language, Timer, placeholders};

use crate::time::TICK;

/// The first of the default keys of each stock action, for a presenter that was told of no others.
const USUAL_KEYS: [&str; Input::NAMES.len()] =
    ["Left", "Right", "Up", "Down", "Space", "X", "C", "Escape"];

/// What timers show that a world does not know, in [ticks of play](World::ticks_in_play).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Times {
    /// When the characters came into the level.
    pub level_began: u64,
    /// The best time for the whole game.
    pub best: Option<u64>,
    /// The best time for this level.
    pub level_best: Option<u64>,
}

/// The words on the screen: their language, the live values in them, and an effect's message.
#[derive(Default)]
pub(crate) struct HudText {
    message: String,
    message_ticks: Range<u64>,
    /// The name of each action's key.
    pub(crate) keys: BTreeMap<String, String>,
    pub(crate) language: Language,
    pub(crate) times: Times,
    /// The one player whom this screen is for, counting from 0.
    pub(crate) player: Option<usize>,
}

impl HudText {
    pub(crate) fn say(&mut self, text: &str, tick: u64, seconds: f64) {
        text.clone_into(&mut self.message);
        self.message_ticks = tick..tick.saturating_add((seconds / TICK).round() as u64);
    }

    /// The world's own caption, or else an effect's message while it lasts.
    pub(crate) fn message<'a>(&'a self, world: &'a World) -> &'a str {
        let own = self.message_ticks.contains(&world.tick()).then_some(&*self.message);
        world.caption().or(own).unwrap_or_default()
    }

    /// Keeps the level's timer, for a presenter that is told no [`Times`].
    pub(crate) fn observe(&mut self, world: &World, is_same_level: bool) {
        if !is_same_level || world.ticks_in_play() < self.times.level_began {
            self.times.level_began = world.ticks_in_play();
        }
    }

    /// Replaces `out` with the translation of `text`, in which each `{name}` of a value is filled in.
    pub(crate) fn fill<'a>(&self, world: &World, text: &str, out: &'a mut String) -> &'a str {
        self.fill_for(world, text, None, out)
    }

    /// As [`fill`](Self::fill), with the score and the health of a `player`.
    pub(crate) fn fill_for<'a>(
        &self,
        world: &World,
        text: &str,
        player: Option<usize>,
        out: &'a mut String,
    ) -> &'a str {
        out.clear();
        for (words, name) in placeholders(self.language.translate(text)) {
            out.push_str(words);
            if let Some(name) = name.filter(|name| self.append(world, name, player, out).is_none())
            {
                out.extend(["{", name, "}"]);
            }
        }
        out
    }

    /// The character of a `player`, counting from 0, or else the one whose values are shown by default.
    pub(crate) fn character<'a>(
        &self,
        world: &'a World,
        player: Option<usize>,
    ) -> Option<EntityRef<'a>> {
        world.characters().nth(player.or(self.player).unwrap_or(0))
    }

    /// Appends a value that the game has set, or one that every world has. `None` if there is none.
    pub(crate) fn append(
        &self,
        world: &World,
        name: &str,
        player: Option<usize>,
        out: &mut String,
    ) -> Option<()> {
        let mut show = |value: &dyn fmt::Display| write!(out, "{value}").ok();
        let (ticks, Times { level_began, best, level_best }) = (world.ticks_in_play(), self.times);
        let time = ticks / u64::from(TICKS_PER_SECOND);
        let (character, is) = (|| self.character(world, player), |stock| same_name(name, stock));
        let translate = |text| self.language.translate(text);
        match world.value(name) {
            Some(value) => match value.as_text() {
                Some(text) => show(&translate(text)),
                None => show(value),
            },
            _ if is("time") => show(&format_args!("{}:{:02}", time / 60, time % 60)),
            _ if is("timer") => show(&Timer(Some(ticks))),
            _ if is("level_timer") => show(&Timer(Some(ticks.saturating_sub(level_began)))),
            _ if is("best") => show(&Timer(best)),
            _ if is("level_best") => show(&Timer(level_best)),
            _ if is("level") => show(&translate(world.level_name())),
            _ if is("score") => show(&character()?.score()),
            _ if is("health") => show(&Health::of(&character()?)?),
            _ => {
                let action = name.split_once('.').filter(|(key, _)| same_name(key, "key"))?.1;
                let bound = self.keys.iter().map(|(action, key)| (&**action, &**key));
                let mut all = bound.chain(Input::NAMES.into_iter().zip(USUAL_KEYS));
                show(&translate(all.find(|(known, _)| same_name(known, action))?.1))
            }
        }
    }
}
