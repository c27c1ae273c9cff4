//! Any bytes are a tape or a list of mistakes, and a tape reads back as it was written.

#![no_main]

use std::sync::LazyLock;

use gamma_engine::{Blocks, Game};
use gamma_fuzz::{files, sow};
use gamma_levels::{Bundle, Files, Tape, TextFile, load};

static GAME: LazyLock<Game> = LazyLock::new(|| {
    let source = Bundle::default().with("a.toml", &b"players = 3\nactions = ['throw_bomb']"[..]);
    load(&mut Files::new(&source), "a.toml".as_ref(), &Blocks::new()).unwrap().game
});

libfuzzer_sys::fuzz_target!(init: sow("tape", files(|name| name.ends_with(".tape"))), |bytes: &[u8]| {
    let source = Bundle::default().with("a.tape", bytes.to_vec());
    match Tape::open(&mut Files::new(&source), "a.tape".as_ref(), &GAME) {
        Ok(tape) => check(tape),
        Err(mistakes) => assert!(format!("{mistakes:#}").contains("a.tape")),
    }
});

fn check(mut tape: Tape) {
    assert_eq!(Tape::parse(&TextFile::new("", tape.to_text(&GAME)), &GAME).unwrap(), tape);
    let half = tape.ticks() / 2;
    let last = tape.after(half.saturating_sub(1)).to_vec();
    tape.truncate(half);
    assert!(tape.ticks() == half && (half == 0 || tape.after(half - 1) == last));
}
