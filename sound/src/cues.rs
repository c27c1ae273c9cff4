//! Which sounds a tick calls for.

use gamma_engine::{Event, EventKind, World, did_you_mean, folded, same_name};
use gamma_levels::{Diagnostic, Diagnostics, Place, Settings, Sound};

/// The key in `[sounds]` for moving through a menu.
pub const MENU_MOVED: &str = "menu_moved";
/// The key in `[sounds]` for choosing an item of a menu.
pub const MENU_CHOSEN: &str = "menu_chosen";

/// Within this many units of a character, a sound is at its full volume.
const NEAR: f64 = 12.0;
/// Beyond this many, it is silent.
const FAR: f64 = 30.0;

/// A game's `[sounds]`, matched against events.
#[derive(Clone, Debug)]
pub struct Cues {
    /// Those that name someone come first, because the first match wins.
    cues: Vec<Cue>,
}

#[derive(Clone, Debug)]
struct Cue {
    event: String,
    /// An id or a tag.
    who: Option<String>,
    sound: Sound,
}

impl Cues {
    /// Reads keys of the forms `EVENT` and `EVENT:ID_OR_TAG`.
    pub fn new(settings: &Settings) -> Self {
        let cue = |(key, sound): (&String, &Sound)| {
            let (event, who) = split(key);
            Cue { event: event.into(), who: who.map(String::from), sound: sound.clone() }
        };
        let mut cues: Vec<_> = settings.sounds.iter().map(cue).collect();
        cues.sort_by_key(|cue| cue.who.is_none());
        Self { cues }
    }

    /// The sounds of the latest tick, each once, with its volume lowered for distance.
    pub fn heard(&self, world: &World) -> Vec<Sound> {
        let mut loudness = Vec::new();
        for event in world.events() {
            let matches = |cue: &Cue| event.matches(world, &cue.event, cue.who.as_deref());
            if let Some(index) = self.cues.iter().position(matches) {
                loudness.resize(self.cues.len(), 0.0);
                loudness[index] = nearness(event, world).max(loudness[index]);
            }
        }
        let audible = self.cues.iter().zip(loudness).filter(|&(_, loudness)| loudness > 0.0);
        audible
            .map(|(cue, loudness)| Sound {
                volume: cue.sound.volume * loudness,
                ..cue.sound.clone()
            })
            .collect()
    }

    pub(crate) fn named(&self, name: &str) -> Option<&Sound> {
        let cue = self.cues.iter().find(|cue| cue.who.is_none() && same_name(&cue.event, name))?;
        Some(&cue.sound)
    }
}

/// From 1 beside a character to 0 far from them all.
fn nearness(event: &Event, world: &World) -> f32 {
    let travelled = |event: &Event| matches!(event.kind, EventKind::Arrived | EventKind::Finished);
    // After a journey, the characters are no longer where the tick's events took place.
    if world.events().last().is_some_and(travelled) {
        return 1.0;
    }
    let distances = world.characters().map(|it| (it.bounds().center() - event.at).length());
    let distance = distances.min().map_or(0.0, |distance| distance.to_f64());
    ((FAR - distance) / (FAR - NEAR)).clamp(0.0, 1.0) as f32
}

fn split(key: &str) -> (&str, Option<&str>) {
    key.split_once(':').map_or((key, None), |(event, who)| (event.trim(), Some(who.trim())))
}

/// A game's own blocks may emit events that they do not declare, so only a name close to a known one is a mistake.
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
