//! Which sounds a tick calls for.

use gamma_engine::chips::{MENU_CHOSEN, MENU_MOVED};
use gamma_engine::{Event, EventKind, World, did_you_mean, folded, same_name};
use gamma_levels::{Diagnostic, Diagnostics, Place, Settings, Sound};

/// Within this many units of a character, a sound is at its full volume.
const NEAR: f64 = 12.0;
/// Beyond this many, it is silent.
const FAR: f64 = 30.0;

/// A game's `[sounds]`, matched against events.
#[derive(Clone, Debug)]
pub struct Cues {
    /// Each key with its sound. Keys that name someone come first, because the first match wins.
    cues: Vec<(String, Sound)>,
}

impl Cues {
    /// Reads keys of the forms `EVENT` and `EVENT:ID_OR_TAG`.
    pub fn new(settings: &Settings) -> Self {
        let mut cues = Vec::from_iter(settings.sounds.clone());
        cues.sort_by_key(|(key, _)| split(key).1.is_none());
        Self { cues }
    }

    /// The sounds of the latest tick, each once, with its volume lowered for distance.
    pub fn heard(&self, world: &World) -> Vec<Sound> {
        self.heard_by(None, world)
    }

    /// As [`heard`](Self::heard), by the distance from one `player`'s character, or else the nearest.
    pub fn heard_by(&self, player: Option<usize>, world: &World) -> Vec<Sound> {
        let mut loudness = Vec::new();
        for event in world.events() {
            let mut keys = self.cues.iter().map(|(key, _)| split(key));
            if let Some(index) = keys.position(|(name, who)| event.matches(world, name, who)) {
                loudness.resize(self.cues.len(), 0.0);
                loudness[index] = nearness(event, world, player).max(loudness[index]);
            }
        }
        let audible = self.cues.iter().zip(loudness).filter(|&(_, share)| share > 0.0);
        audible.map(|((_, it), share)| Sound { volume: it.volume * share, ..it.clone() }).collect()
    }

    pub(crate) fn named(&self, name: &str) -> Option<&Sound> {
        self.cues.iter().find(|(key, _)| same_name(key, name)).map(|(_, sound)| sound)
    }
}

/// From 1 beside a character to 0 far from them all.
fn nearness(event: &Event, world: &World, player: Option<usize>) -> f32 {
    let travelled = |event: &Event| matches!(event.kind, EventKind::Arrived | EventKind::Finished);
    // After a journey, the characters are no longer where the tick's events took place.
    if world.events().last().is_some_and(travelled) {
        return 1.0;
    }
    let listeners =
        world.characters().enumerate().filter(|it| player.is_none_or(|own| own == it.0));
    let distances = listeners.map(|(_, it)| (it.bounds().center() - event.at).length());
    let distance = distances.min().map_or(0.0, |distance| distance.to_f64());
    ((FAR - distance) / (FAR - NEAR)).clamp(0.0, 1.0) as f32
}

/// The event of a key, and the id or tag after its colon.
fn split(key: &str) -> (&str, Option<&str>) {
    key.split_once(':').map_or((key, None), |(event, who)| (event.trim(), Some(who.trim())))
}

/// A game's own blocks may emit events that they do not declare, so only a name close to a known one is a mistake.
#[cfg_attr(target_family = "wasm", expect(dead_code, reason = "a page only plays"))]
pub(crate) fn check_key(
    key: &str,
    own_events: &[&'static str],
    place: &Place,
    diagnostics: &mut Diagnostics,
) {
    let (event, _) = split(key);
    let stock = EventKind::STOCK.iter().map(|kind| kind.name()).chain([MENU_MOVED, MENU_CHOSEN]);
    let known = || stock.clone().chain(own_events.iter().copied());
    if known().any(|name| same_name(name, event)) {
        return;
    }
    let stem = folded(event);
    let past_tense =
        known().find(|name| name.strip_prefix(&*stem).is_some_and(|end| end.len() < 4));
    match past_tense.or_else(|| did_you_mean(event, known())) {
        Some(name) => diagnostics.push(
            Diagnostic::new(place.clone(), format!("unknown event `{event}`")).suggest(Some(name)),
        ),
        None => diagnostics.note(
            place.clone(),
            format!("`{event}` is no stock event, so it sounds only if a block of yours emits it"),
        ),
    }
}
