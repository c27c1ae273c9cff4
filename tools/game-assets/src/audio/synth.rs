//! Voices, each a sum of sine waves under an envelope, and filtered noise.

use std::f32::consts::TAU;

/// Samples a second.
pub(super) const RATE: u32 = 24_000;

#[derive(Clone, Copy)]
pub(super) struct Voice {
    /// Each partial's multiple of the pitch, and its strength. With none, the voice is noise, and
    /// the pitch is where it is cut off.
    partials: &'static [(f32, f32)],
    /// Seconds to full strength.
    attack: f32,
    /// Seconds in which it fades to about a third. Higher partials fade sooner.
    decay: f32,
    /// Seconds that it rings after the note is over.
    release: f32,
    /// The depth of its vibrato, as a part of the pitch.
    vibrato: f32,
}

const PLAIN: Voice =
    Voice { partials: &[(1.0, 1.0)], attack: 0.003, decay: 0.4, release: 0.05, vibrato: 0.0 };

pub(super) const FLUTE: Voice = Voice {
    partials: &[(1.0, 1.0), (2.0, 0.22), (3.0, 0.2), (4.0, 0.04), (5.0, 0.05)],
    attack: 0.025,
    decay: 1.8,
    release: 0.12,
    vibrato: 0.005,
};
/// A square wave with its edge taken off.
pub(super) const CHIP: Voice =
    Voice { partials: &[(1.0, 1.0), (3.0, 0.33), (5.0, 0.16), (7.0, 0.07)], ..PLAIN };
pub(super) const HARP: Voice = Voice {
    partials: &[(1.0, 1.0), (2.0, 0.5), (3.0, 0.3), (4.0, 0.16), (5.0, 0.08)],
    decay: 0.35,
    release: 0.3,
    ..PLAIN
};
pub(super) const MARIMBA: Voice =
    Voice { partials: &[(1.0, 1.0), (4.0, 0.35), (2.0, 0.1)], decay: 0.28, release: 0.3, ..PLAIN };
pub(super) const BELL: Voice = Voice {
    partials: &[(1.0, 1.0), (2.0, 0.25), (3.0, 0.12), (5.4, 0.08)],
    decay: 0.8,
    release: 0.9,
    ..PLAIN
};
pub(super) const BASS: Voice =
    Voice { partials: &[(1.0, 1.0), (2.0, 0.5), (3.0, 0.25), (4.0, 0.1)], decay: 0.8, ..PLAIN };
/// Two strings, slightly out of tune with each other.
pub(super) const PAD: Voice = Voice {
    partials: &[(0.998, 0.6), (1.002, 0.4), (2.003, 0.22), (2.997, 0.1)],
    attack: 0.35,
    decay: 6.0,
    release: 0.5,
    vibrato: 0.0,
};
pub(super) const DRUM: Voice = Voice { decay: 0.07, ..PLAIN };
pub(super) const TICK: Voice = Voice { partials: &[], decay: 0.035, ..PLAIN };
pub(super) const WIND: Voice = Voice { partials: &[], attack: 0.02, decay: 0.16, ..PLAIN };

impl Voice {
    pub(super) fn ringing(self, release: f32) -> Self {
        Self { release, ..self }
    }

    /// A note that slides from one pitch to another, in hertz.
    pub(super) fn play(self, from: f32, to: f32, seconds: f32) -> Vec<f32> {
        let (mut phase, mut hiss, mut random) = (0.0_f64, 0.0, fastrand::Rng::with_seed(1));
        let sample = |index: usize| {
            let time = index as f32 / RATE as f32;
            let waver = self.vibrato * (time * 3.0).min(1.0) * (TAU * 5.5 * time).sin();
            let pitch = from * (to / from).powf((time / seconds).min(1.0)) * (1.0 + waver);
            phase += f64::from(pitch) / f64::from(RATE);
            let wave = if self.partials.is_empty() {
                hiss += (random.f32() * 2.0 - 1.0 - hiss) * (TAU * pitch / RATE as f32).min(1.0);
                hiss * (-time / self.decay).exp()
            } else {
                self.tone(phase, pitch, time)
            };
            let left = ((seconds + self.release - time) / self.release).min(1.0);
            wave * (time / self.attack).min(1.0) * left * left
        };
        (0..samples(seconds + self.release)).map(sample).collect()
    }

    /// Partials too high for the sample rate are left out, since they would sound out of tune.
    fn tone(self, phase: f64, pitch: f32, time: f32) -> f32 {
        let partial = |&(multiple, strength): &(f32, f32)| {
            let angle = TAU * (phase * f64::from(multiple)).fract() as f32;
            angle.sin() * strength * (-time * multiple.sqrt() / self.decay).exp()
        };
        self.partials.iter().filter(|it| it.0 * pitch < RATE as f32 / 2.0).map(partial).sum()
    }
}

pub(super) fn samples(seconds: f32) -> usize {
    (seconds * RATE as f32).round() as usize
}

/// The semitones above C-1 of a note such as `A4`, `F#3` or `Bb5`.
pub(super) fn semitones(note: &str) -> i32 {
    let (name, octave) = note.split_at(note.len() - 1);
    let natural = "C D EF G A B".find(&name[..1]).expect("a note from A to G") as i32;
    let accidental = i32::from(name.ends_with('#')) - i32::from(name.ends_with('b'));
    natural + accidental + 12 * (octave.parse::<i32>().expect("an octave") + 1)
}

pub(super) fn hertz(semitones: i32) -> f32 {
    440.0 * 2.0_f32.powf((semitones - 69) as f32 / 12.0)
}

/// Scales all the channels alike, so that the loudest sample is `peak`.
pub(super) fn normalise(channels: &mut [Vec<f32>], peak: f32) {
    let loudest = channels.iter().flatten().fold(0.0_f32, |most, it| most.max(it.abs()));
    channels.iter_mut().flatten().for_each(|sample| *sample *= peak / loudest);
}
