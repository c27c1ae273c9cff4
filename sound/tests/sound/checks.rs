use gamma_sound::check;

use crate::{OGG, level, wav};

fn report_on(bytes: &[u8]) -> String {
    let mistakes = check(&level("music = 'tune'", &[("tune", bytes)]).settings);
    if mistakes.is_empty() { String::new() } else { mistakes.to_string() }
}

#[test]
fn an_event_that_a_block_declares_is_as_good_as_a_stock_one() {
    let mut settings = level("sounds.blinked = '440.wav'", &[]).settings;
    assert_eq!(check(&settings).notes().len(), 1);
    settings.own_events.push("blinked");
    assert!(check(&settings).notes().is_empty() && check(&settings).is_empty());
    settings.own_events = vec!["blinkked"];
    assert!(check(&settings).to_string().contains("did you mean `blinkked`?"));
}

#[test]
fn wav_and_vorbis_pass() {
    for bytes in [&wav(440.0, 0.1, 1), &wav(440.0, 0.1, 2), OGG] {
        assert_eq!(report_on(bytes), "");
    }
}

#[test]
fn a_file_that_cannot_be_played_is_reported_where_it_is_named() {
    let whole = wav(440.0, 1.0, 1);
    let mut endless = wav(440.0, 0.0, 1);
    (endless[34], endless[43]) = (8, 0xff);
    endless.resize(32_000_045, 128);
    let cases: [(&[u8], &str); 8] = [
        (&endless, "over the limit"),
        (b"", "damaged"),
        (b"ID3 and then an MP3", "another format"),
        (&whole[..30], "damaged"),
        (&whole[..whole.len() / 2], "damaged"),
        (&OGG[..OGG.len() - 100], ""),
        (&wav(440.0, 0.0, 1), "holds no sound"),
        (&wav(440.0, 0.1, 6), "more than two channels"),
    ];
    for (number, (bytes, reason)) in cases.into_iter().enumerate() {
        let report = report_on(bytes);
        for part in ["cannot play `tune`", "level.toml:2:9", reason] {
            assert!(report.contains(part), "case {number} lacks {part:?}:\n{report}");
        }
    }
}

#[test]
fn any_damage_to_a_header_is_reported_or_harmless() {
    let (mut random, mut reported) = (fastrand::Rng::with_seed(5), 0);
    for original in [&wav(440.0, 0.01, 1), OGG] {
        for _ in 0..150 {
            let mut bytes = original.to_vec();
            bytes[random.usize(..48)] = *random.choice(&[0, 1, 127, 255]).unwrap();
            reported += usize::from(!report_on(&bytes).is_empty());
        }
    }
    assert!(reported > 150, "only {reported} were reported");
}

#[test]
fn a_misspelt_event_is_a_mistake_and_a_games_own_is_a_note() {
    let check_key = |key| check(&level(&format!("sounds.'{key}' = '440.wav'"), &[]).settings);
    for (key, meant) in [("jump", "jumped"), ("colected:key", "collected"), ("die", "died")] {
        assert!(check_key(key).to_string().contains(&format!("`{meant}`")), "{key}");
    }
    for (key, notes) in [("Jumped", 0), ("menu_moved", 0), ("died: guard", 0), ("whistled", 1)] {
        let mistakes = check_key(key);
        assert_eq!((mistakes.len(), mistakes.notes().len()), (0, notes), "{key}");
    }
}
