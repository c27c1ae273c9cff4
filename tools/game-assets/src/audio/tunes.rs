//! The music. All the pieces keep to the white keys, as the effects do, so that none clash.

use super::Stereo;
use super::score::{Player, Score};
use super::synth::{BASS, BELL, CHIP, FLUTE, HARP, MARIMBA, PAD};

pub(super) fn foxfire() -> [(&'static str, Stereo); 4] {
    [("morning", morning()), ("sunset", sunset()), ("hollow", hollow()), ("summit", summit())]
}

pub(super) fn moonwell() -> [(&'static str, Stereo); 2] {
    [("twilight", twilight()), ("royal", royal())]
}

/// The fox's theme.
fn morning() -> Stereo {
    let tune = "
        E5 - G5 - C6 - G5 E5  | D5 - G5 - B5 - . G5  | A5 - G5 E5 C5 - E5 G5 | A5 - - G5 F5 - . .  |
        E5 - G5 - C6 - G5 E5  | F5 - A5 - C6 - D6 C6 | B5 - G5 - D5 E5 F5 D5 | C5 - - - . . E5 G5  |
        A5 - - C6 A5 - F5 -   | G5 - - B5 G5 - D5 -  | E5 - G5 B5 - G5 E5 G5 | A5 - - - . . E5 F5  |
        A5 - F5 D5 - F5 A5 -  | G5 - E5 C5 - E5 G5 - | F5 - A5 - C6 - A5 C6  | D6 - - B5 G5 - . .  |
        E5 - G5 - C6 - G5 E5  | F5 - A5 - C6 - D6 E6 | D6 - B5 - G5 A5 B5 D6 | C6 - - - - - . .    |
        . . . . . . . .       | . . . . . . . .      | . . . . . . . .       | . . . . G4 A4 B4 D5";
    let chords =
        "C3 G2 A2m F2  C3 F2 G2 C3  F2 G2 E2m A2m  D3m C3 F2 G2  C3 F2 G2 C3  A2m F2 D3m G2";
    Score::new(126.0, chords)
        .melody(Player(FLUTE, 0.3, 0.1), tune)
        .figure(Player(MARIMBA, 0.17, -0.5), "3 5 6 5 7 5 6 5")
        .echoed(0.22)
        .figure(Player(BASS, 0.3, 0.0), "0 - . 0 2 - 0 .")
        .chords(Player(PAD, 0.04, 0.4))
        .drums(0.3, "kick hat snare hat kick kick snare hat")
        .finish()
}

fn sunset() -> Stereo {
    let tune = "
        A5 - - G5 A5 - C6 -  | B5 - - A5 G5 - D5 - | E5 - G5 - B5 - G5 -  | A5 - - - - - . E5 |
        F5 - - E5 F5 - A5 -  | G5 - - F5 D5 - G5 - | E5 - - D5 C5 - D5 E5 | G5 - - - - - . .  |
        A5 - - G5 A5 - C6 -  | D6 - - C6 B5 - G5 - | B5 - G5 - E5 - B5 -  | C6 - - B5 A5 - . E5 |
        F5 - A5 - D6 - C6 A5 | B5 - - A5 G5 - D5 - | C5 - - - - - - -     | . . . . E5 - G5 -";
    Score::new(100.0, "F2 G2 E2m A2m  D3m G2 C3 C3  F2 G2 E2m A2m  D3m G2 C3 C3")
        .melody(Player(FLUTE, 0.28, -0.1), tune)
        .figure(Player(HARP, 0.15, 0.5), "3 5 6 7 8 7 6 5")
        .echoed(0.3)
        .figure(Player(BASS, 0.27, 0.0), "0 - - 2 3 - 2 -")
        .chords(Player(PAD, 0.06, -0.4))
        .drums(0.2, "kick . hat kick . hat snare hat")
        .finish()
}

/// The fox's theme again, slow and in the minor.
fn hollow() -> Stereo {
    let tune = "
        C5 - E5 - A5 - E5 C5 | B4 - E5 - G5 - - -  | A5 - F5 - C5 - F5 A5 | G5 - - - E5 - - - |
        F5 - - - A5 - D5 -   | E5 - - - C5 - A4 -  | A4 - C5 - F5 - E5 D5 | E5 - - - - - . .  |
        . . A5 - C6 - B5 A5  | . . F5 - A5 - G5 F5 | D5 - - - G5 - D5 -   | B4 - - - - - . .";
    Score::new(84.0, "A2m E2m F2 C3  D3m A2m F2 E2m  A2m F2 G2 E2m")
        .melody(Player(BELL, 0.26, 0.2), tune)
        .figure(Player(MARIMBA, 0.12, -0.5), "3 . 5 6 . 5 . 4")
        .echoed(0.45)
        .figure(Player(BASS, 0.26, 0.0), "0 - - - - - 0 -")
        .chords(Player(PAD, 0.06, 0.0))
        .finish()
}

fn summit() -> Stereo {
    let tune = "
        A5 - - E5 A5 - B5 C6  | C6 - - A5 F5 - A5 -  | G5 - - E5 G5 - C6 -  | B5 - - - D6 - B5 G5 |
        A5 - - E5 A5 - B5 C6  | C6 - - D6 C6 - A5 -  | G5 - C6 - E6 - D6 C6 | D6 - - - - - . .    |
        C6 - A5 - F5 - A5 C6  | D6 - B5 - G5 - B5 D6 | E6 - - D6 B5 - G5 -  | A5 - C6 - E6 - - -  |
        F6 - - E6 D6 - A5 -   | C6 - - B5 A5 - C6 -  | B5 - - - G5 - A5 B5  | D6 - - - B5 - G5 -";
    Score::new(138.0, "A2m F2 C3 G2  A2m F2 C3 G2  F2 G2 E2m A2m  D3m F2 G2 G2")
        .melody(Player(FLUTE, 0.22, 0.0), tune)
        .melody(Player(BELL.ringing(0.3), 0.07, 0.5), tune)
        .figure(Player(CHIP, 0.09, -0.5), "6 5 3 6 5 3 7 5")
        .echoed(0.25)
        .figure(Player(BASS, 0.27, 0.0), "0 0 . 0 0 . 3 2")
        .chords(Player(PAD, 0.06, 0.3))
        .drums(0.32, "kick hat snare kick hat kick snare hat")
        .finish()
}

/// The village's lullaby.
fn twilight() -> Stereo {
    let tune = "
        E5 - - G5 A5 - G5 E5 | C5 - - D5 E5 - . .  | F5 - - A5 C6 - A5 F5 | G5 - - - D5 - . . |
        E5 - - G5 A5 - C6 -  | B5 - G5 - E5 - G5 - | A5 - F5 - D5 - E5 F5 | E5 - - - - - . .  |
        A5 - - B5 C6 - B5 A5 | G5 - - E5 G5 - . .  | F5 - E5 - D5 - G5 -  | C5 - - - - - . .";
    Score::new(92.0, "C3 A2m F2 G2  C3 E2m D3m A2m  F2 C3 G2 C3")
        .melody(Player(FLUTE, 0.26, 0.1), tune)
        .figure(Player(HARP, 0.15, -0.5), "3 5 6 5 7 6 5 4")
        .echoed(0.35)
        .figure(Player(BASS, 0.25, 0.0), "0 - - - 2 - - -")
        .chords(Player(PAD, 0.06, 0.4))
        .finish()
}

/// The Toad King's march.
fn royal() -> Stereo {
    let tune = "
        D5 . D5 F5 A5 - F5 D5 | D5 . D5 F5 A5 - C6 A5 | G5 . G5 E5 C5 - E5 G5 | A5 - - - E5 - . . |
        D5 . D5 F5 A5 - F5 D5 | F5 . F5 A5 C6 - D6 C6 | B5 - G5 - D6 - B5 G5  | A5 - E5 - A4 - . . |
        D6 - - C6 A5 - F5 A5  | C6 - - A5 F5 - A5 C6  | B5 - D6 - B5 - G5 -   | A5 G5 F5 E5 C5 - E5 -";
    Score::new(152.0, "D2m D2m C2 A2m  D2m F2 G2 A2m  D2m F2 G2 A2m")
        .melody(Player(CHIP, 0.14, 0.1), tune)
        .figure(Player(MARIMBA, 0.16, -0.5), "6 3 5 3 6 3 7 5")
        .echoed(0.18)
        .figure(Player(BASS, 0.32, 0.0), "0 0 3 0 0 3 2 3")
        .chords(Player(PAD, 0.05, 0.4))
        .drums(0.38, "kick hat snare kick kick hat snare snare")
        .finish()
}
