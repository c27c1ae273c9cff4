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
    /// By action.
    pub(crate) keys: BTreeMap<String, String>,
    /// Where text is put together.
    scratch: String,
    prompt: String,
}

impl HudText {
    pub(crate) fn say(&mut self, text: &str, tick: u64, seconds: f64) {
        text.clone_into(&mut self.message);
        self.message_ticks = tick..tick.saturating_add((seconds / TICK).round() as u64);
    }

    /// The value of that name for a character, counted from 0. Empty if there is none.
    pub(crate) fn value(&mut self, world: &World, name: &str, player: usize) -> &str {
        self.scratch.clear();
        read(world, &self.keys, name, player, &mut self.scratch);
        &self.scratch
    }

    /// The world's own caption, or else an effect's message while it lasts.
    pub(crate) fn message(&mut self, world: &World) -> &str {
        let own =
            Some(self.message.as_str()).filter(|_| self.message_ticks.contains(&world.tick()));
        fill(world, &self.keys, world.caption().or(own).unwrap_or_default(), &mut self.scratch)
    }

    /// A card's text and prompt, with each `{name}` of a value replaced.
    pub(crate) fn filled(&mut self, world: &World, text: &str, prompt: &str) -> [&str; 2] {
        let keys = &self.keys;
        [fill(world, keys, text, &mut self.scratch), fill(world, keys, prompt, &mut self.prompt)]
    }
}

fn fill<'a>(
    world: &World,
    keys: &BTreeMap<String, String>,
    mut text: &str,
    out: &'a mut String,
) -> &'a str {
    out.clear();
    while let Some((before, rest)) = text.split_once('{')
        && let Some((name, after)) = rest.split_once('}')
    {
        out.push_str(before);
        if read(world, keys, name, 0, out).is_none() {
            out.extend(["{", name, "}"]);
        }
        text = after;
    }
    out.push_str(text);
    out
}

/// Appends a value that the game has set, or one that every world has.
fn read(
    world: &World,
    keys: &BTreeMap<String, String>,
    name: &str,
    player: usize,
    out: &mut String,
) -> Option<()> {
    let mut show = |value: &dyn fmt::Display| write!(out, "{value}").ok();
    let seconds = world.ticks_in_play() / u64::from(TICKS_PER_SECOND);
    let character = || world.characters().nth(player);
    match world.value(name) {
        Some(value) => show(value),
        _ if same_name(name, "time") => show(&format_args!("{}:{:02}", seconds / 60, seconds % 60)),
        _ if same_name(name, "level") => show(&world.level_name()),
        _ if same_name(name, "score") => show(&character()?.score()),
        _ if same_name(name, "health") => show(&Health::of(&character()?)?),
        _ => {
            let action = name.split_once('.').filter(|(key, _)| same_name(key, "key"))?.1;
            let bound = keys.iter().map(|(action, key)| (&**action, &**key));
            let mut all = bound.chain(Input::NAMES.into_iter().zip(USUAL_KEYS));
            show(&all.find(|(known, _)| same_name(known, action))?.1)
        }
    }
}
