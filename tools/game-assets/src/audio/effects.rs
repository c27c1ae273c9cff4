//! The effects. All are equally loud at their peaks; `game.toml` sets their volumes.

use super::Samples;
use super::synth::{
    BELL, CHIP, DRUM, FLUTE, HARP, MARIMBA, TICK, Voice, WIND, hertz, samples, semitones,
};

pub(super) fn foxfire() -> Vec<(&'static str, Samples)> {
    let chime = BELL.ringing(0.25);
    vec![
        ("jump", slide(CHIP, "C4", "G5", 0.11)),
        ("land", both(slide(DRUM, "D3", "C2", 0.06), slide(TICK, "A5", "A4", 0.05))),
        ("dash", both(slide(WIND, "C8", "C5", 0.2), slide(DRUM, "C5", "C3", 0.12))),
        ("coin", run(chime, "E6 A6", 0.06)),
        ("gem", run(chime, "C6 E6 G6 A6 C7 E7", 0.05)),
        ("key", run(HARP, "G5 C6 E6 D6 G6", 0.07)),
        (
            "stomp",
            both(slide(DRUM, "G4", "C2", 0.1), slide(MARIMBA.ringing(0.1), "C4", "C6", 0.09)),
        ),
        ("ouch", both(run(CHIP, "E5 C5 A4 F4 D4 A3", 0.06), slide(WIND, "C7", "C4", 0.25))),
        ("return", slide(FLUTE, "G4", "G5", 0.14)),
        (
            "spring",
            [slide(CHIP.ringing(0.01), "G3", "C3", 0.04), slide(FLUTE, "C3", "C6", 0.24)].concat(),
        ),
        (
            "lantern",
            both(run(BELL.ringing(0.5), "C5 G5 C6 E6", 0.08), slide(WIND, "C4", "C6", 0.2)),
        ),
        ("click", run(MARIMBA.ringing(0.06), "G4 C4", 0.06)),
        ("gate", both(run(TICK, "C5 D5 C5 E5 D5 G5", 0.05), slide(CHIP, "C2", "G2", 0.3))),
        ("crumble", run(TICK, "C6 G5 A5 D5 C5", 0.045)),
        (
            "shatter",
            both(run(BELL.ringing(0.1), "E7 A6 D7 G6", 0.03), slide(WIND, "C9", "C7", 0.15)),
        ),
        ("arch", run(HARP, "C5 E5 G5 C6 G5 C6 E6", 0.075)),
        (
            "fanfare",
            both(run(BELL, "E5 G5 C6 G5 C6 E6 G6", 0.13), run(HARP, "C4 E4 G4 E4 G4 C5 C4", 0.13)),
        ),
        ("blip", run(MARIMBA.ringing(0.06), "G5", 0.03)),
        ("choose", run(MARIMBA.ringing(0.12), "G5 C6", 0.06)),
    ]
}

pub(super) fn moonwell() -> Vec<(&'static str, Samples)> {
    let drop = MARIMBA.ringing(0.05);
    vec![
        ("swing", slide(WIND, "C6", "C8", 0.09)),
        ("hit", both(slide(DRUM, "C5", "C3", 0.07), run(BELL.ringing(0.06), "E7", 0.03))),
        ("hurt", both(slide(CHIP, "A4", "A3", 0.14), slide(WIND, "C7", "C5", 0.1))),
        ("splash", both(slide(WIND, "C7", "C5", 0.25), run(drop, "G5 D6 A5 E6", 0.05))),
        ("spit", slide(drop, "C4", "C6", 0.08)),
        ("thud", both(slide(DRUM, "G3", "C1", 0.25), slide(WIND, "C4", "C2", 0.25))),
        ("croak", run(CHIP.ringing(0.01), "E2 F2 E2 G2 E2 A2 G2 E2 D2 C2", 0.04)),
        ("alert", run(CHIP, "E5 A5", 0.05)),
        ("heal", run(FLUTE, "C5 E5 A5", 0.07)),
    ]
}

fn slide(voice: Voice, from: &str, to: &str, seconds: f32) -> Samples {
    voice.play(hertz(semitones(from)), hertz(semitones(to)), seconds)
}

/// Notes one after another, each ringing on under the next.
fn run(voice: Voice, notes: &str, seconds_each: f32) -> Samples {
    let delayed = notes.split(' ').enumerate().map(|(index, note)| {
        [vec![0.0; index * samples(seconds_each)], slide(voice, note, note, seconds_each)].concat()
    });
    delayed.fold(Vec::new(), both)
}

fn both(mut one: Samples, other: Samples) -> Samples {
    one.resize(one.len().max(other.len()), 0.0);
    one.iter_mut().zip(other).for_each(|(sum, sample)| *sum += sample);
    one
}
