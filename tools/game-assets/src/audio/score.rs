//! A piece of music that loops: whatever rings past its end is heard at its start.
//!
//! A line has a word for each eighth note: a note, `-` to hold the last, or `.` to rest. `|`
//! between bars is only for the reader.

use super::synth::{DRUM, TICK, Voice, hertz, normalise, samples, semitones};

const EIGHTHS_IN_BAR: usize = 8;

/// Who plays a line, how loudly, and where from -1 on the left to 1 on the right.
#[derive(Clone, Copy)]
pub(super) struct Player(pub Voice, pub f32, pub f32);

pub(super) struct Score {
    /// Seconds.
    eighth: f32,
    /// For each bar, the semitones of the root, the third and the fifth.
    chords: Vec<[i32; 3]>,
    channels: [Vec<f32>; 2],
}

impl Score {
    /// `chords` has one for each bar: its root in the bass, with `m` for minor, as in `A2m`.
    pub(super) fn new(beats_a_minute: f32, chords: &str) -> Self {
        let triad = |chord: &str| {
            let root = semitones(chord.trim_end_matches('m'));
            [root, root + if chord.ends_with('m') { 3 } else { 4 }, root + 7]
        };
        let (eighth, chords) =
            (30.0 / beats_a_minute, words(chords).map(triad).collect::<Vec<_>>());
        let silence = vec![0.0; samples(eighth * (EIGHTHS_IN_BAR * chords.len()) as f32)];
        Self { eighth, chords, channels: [silence.clone(), silence] }
    }

    /// A line for the whole piece.
    pub(super) fn melody(mut self, player: Player, line: &str) -> Self {
        assert_eq!(words(line).count(), EIGHTHS_IN_BAR * self.chords.len(), "{line}");
        for (start, note, length) in notes(line) {
            self.note(player, start, semitones(note), length);
        }
        self
    }

    /// A line for every bar, whose notes count up the bar's chord: 0 is its root, 3 the octave.
    pub(super) fn figure(mut self, player: Player, line: &str) -> Self {
        for (bar, chord) in self.chords.clone().into_iter().enumerate() {
            for (start, degree, length) in notes(line) {
                let degree: usize = degree.parse().expect("a degree of the chord");
                let pitch = chord[degree % 3] + 12 * (degree / 3) as i32;
                self.note(player, bar * EIGHTHS_IN_BAR + start, pitch, length);
            }
        }
        self
    }

    /// Each bar's chord, held.
    pub(super) fn chords(self, player: Player) -> Self {
        let held = |score: Self, degree| score.figure(player, &format!("{degree} - - - - - - -"));
        [4, 5, 6].into_iter().fold(self, held)
    }

    /// A line for every bar, of `kick`, `snare` and `hat`.
    pub(super) fn drums(mut self, volume: f32, line: &str) -> Self {
        for (start, drum, _) in notes(line) {
            let (sound, strength, side) = match drum {
                "kick" => (DRUM.play(150.0, 45.0, 0.12), 1.0, 0.0),
                "snare" => (TICK.play(2600.0, 1200.0, 0.1), 0.7, -0.2),
                _ => (TICK.ringing(0.02).play(9000.0, 9000.0, 0.01), 0.2, 0.4),
            };
            for bar in 0..self.chords.len() {
                self.add(&sound, bar * EIGHTHS_IN_BAR + start, volume * strength, side);
            }
        }
        self
    }

    /// Gives the lines so far echoes that cross from side to side. They would muddy a bass.
    pub(super) fn echoed(mut self, strength: f32) -> Self {
        let (dry, delay) = (self.channels.clone(), samples(self.eighth * 1.5));
        for repeat in 1..=4 {
            for (side, channel) in self.channels.iter_mut().enumerate() {
                let gain =
                    strength.powi(repeat as i32) * if (side + repeat) % 2 == 0 { 1.0 } else { 0.5 };
                add_looped(channel, &dry[(side + repeat) % 2], repeat * delay, gain);
            }
        }
        self
    }

    /// The left and right channels.
    pub(super) fn finish(mut self) -> [Vec<f32>; 2] {
        normalise(&mut self.channels, 0.8);
        self.channels
    }

    fn note(
        &mut self,
        Player(voice, volume, side): Player,
        start: usize,
        pitch: i32,
        length: usize,
    ) {
        let sound = voice.play(hertz(pitch), hertz(pitch), self.eighth * (length as f32 - 0.15));
        let accent = if start.is_multiple_of(2) { 1.0 } else { 0.85 };
        self.add(&sound, start, volume * accent, side);
    }

    fn add(&mut self, sound: &[f32], eighth: usize, volume: f32, side: f32) {
        let start = samples(self.eighth * eighth as f32);
        for (channel, share) in self.channels.iter_mut().zip([1.0 - side, 1.0 + side]) {
            add_looped(channel, sound, start, volume * share.sqrt());
        }
    }
}

fn add_looped(channel: &mut [f32], sound: &[f32], start: usize, gain: f32) {
    for (at, sample) in (start..).zip(sound) {
        channel[at % channel.len()] += sample * gain;
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split_whitespace().filter(|&word| word != "|")
}

/// Each note's start, name and length, in eighths.
fn notes(line: &str) -> impl Iterator<Item = (usize, &str, usize)> {
    let sounded = words(line).enumerate().filter(|(_, word)| !matches!(*word, "-" | "."));
    sounded.map(|(start, word)| {
        (start, word, 1 + words(line).skip(start + 1).take_while(|&word| word == "-").count())
    })
}
