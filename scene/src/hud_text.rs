use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::ops::Range;

use gamma_engine::blocks::Health;
use gamma_engine::{Input, TICKS_PER_SECOND, World, same_name};

use crate::time::TICK;

/// The first of the default keys of each stock action, for a presenter that was told of no others.
const USUAL_KEYS: [&str; Input::NAMES.len()] =
    ["Left", "Right", "Up", "Down", "Space", "X", "C", "Escape"];

/// The live values that the HUD shows, and the message that an effect put up.
#[derive(Default)]
pub(crate) struct HudText {
    message: String,
    message_ticks: Range<u64>,
    /// The name of each action's key.
    pub(crate) keys: BTreeMap<String, String>,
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

    /// Replaces `out` with `text`, in which each `{name}` of a value is filled in.
    pub(crate) fn fill<'a>(&self, world: &World, mut text: &str, out: &'a mut String) -> &'a str {
        out.clear();
        while let Some((before, rest)) = text.split_once('{')
            && let Some((name, after)) = rest.split_once('}')
        {
            out.push_str(before);
            if self.append(world, name, 0, out).is_none() {
                out.extend(["{", name, "}"]);
            }
            text = after;
        }
        out.push_str(text);
        out
    }

    /// Appends a value that the game has set, or one that every world has. `None` if there is none.
    /// `player` counts characters from 0.
    pub(crate) fn append(
        &self,
        world: &World,
        name: &str,
        player: usize,
        out: &mut String,
    ) -> Option<()> {
        let mut show = |value: &dyn fmt::Display| write!(out, "{value}").ok();
        let time = world.ticks_in_play() / u64::from(TICKS_PER_SECOND);
        let character = || world.characters().nth(player);
        match world.value(name) {
            Some(value) => show(value),
            _ if same_name(name, "time") => show(&format_args!("{}:{:02}", time / 60, time % 60)),
            _ if same_name(name, "level") => show(&world.level_name()),
            _ if same_name(name, "score") => show(&character()?.score()),
            _ if same_name(name, "health") => show(&Health::of(&character()?)?),
            _ => {
                let action = name.split_once('.').filter(|(key, _)| same_name(key, "key"))?.1;
                let bound = self.keys.iter().map(|(action, key)| (&**action, &**key));
                let mut all = bound.chain(Input::NAMES.into_iter().zip(USUAL_KEYS));
                show(&all.find(|(known, _)| same_name(known, action))?.1)
            }
        }
    }
}
