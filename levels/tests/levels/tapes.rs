//! Input tapes.

use gamma_engine::{Game, Input};
use gamma_levels::{Diagnostics, Document, Tape, TextFile};

use crate::{assert_start, lines, open};

const FROZEN: &str = include_str!("version_1/run.tape");

fn game() -> Game {
    open(&[("a.toml", "players = 2\nactions = ['throw_bomb']")], "a.toml").unwrap().game
}

fn parse(text: &str) -> Result<Tape, Diagnostics> {
    Tape::parse(&TextFile::new("a.tape", text), &game())
}

#[test]
fn the_frozen_sample_is_written_back_as_it_was() {
    let tape = parse(FROZEN).unwrap();
    assert_eq!(tape.ticks(), 63);
    assert_eq!(tape.after(30), [Input::RIGHT | Input::JUMP, Input::LEFT]);
    assert!(tape.to_text(&game()).lines().eq(FROZEN.lines()));
}

#[test]
fn a_tape_as_people_type_it_is_the_same_tape() {
    let typed = "\r\n 10\tRIGHT # go\r\n20 Right\r\n0 left\r\n12 jump, right P2.Left\r\n# wait\r\n20\r\n1 p2.throwBomb";
    assert_eq!(parse(typed).unwrap(), parse(FROZEN).unwrap());
}

#[test]
fn huge_counts_are_not_expanded() {
    let tape = parse("1000000000000000 left\n1 jump").unwrap();
    assert_eq!(tape.iter().next(), Some(&[Input::LEFT][..]));
    assert_eq!(tape.after(1_000_000_000_000_000), [Input::JUMP]);
    assert_eq!(tape.after(u64::MAX), [Input::NONE]);
}

#[test]
fn recording_and_rewinding_agree_with_a_plain_list() {
    let mut random = fastrand::Rng::with_seed(2);
    let (mut tape, mut list) = (Tape::default(), Vec::new());
    for _ in 0..500 {
        list.push(Input(random.u32(..3)));
        tape.push(&[list[list.len() - 1], Input::NONE]);
        if random.u8(..10) == 0 {
            let ticks = random.usize(..list.len() + 3);
            list.truncate(ticks);
            tape.truncate(ticks as u64);
        }
        assert!(tape.iter().map(|inputs| inputs[0]).eq(list.iter().copied()));
        assert_eq!(tape, list.iter().copied().collect());
    }
}

#[test]
fn mistakes_have_places() {
    let expected = [
        "a.tape:1:4: unknown action `rihgt`; did you mean `right`?",
        "a.tape:2:1: expected a whole number of ticks, found `right`",
        "a.tape:3:1: expected a whole number of ticks, found `-5`",
        "a.tape:4:3: there is no player 3",
        "a.tape:5:1: 18446744073709551615 ticks make the tape too long",
    ];
    assert_start(
        &lines(&parse("30 rihgt\nright 30\n-5\n1 p3.up\n18446744073709551615").unwrap_err()),
        &expected,
    );
    let newer = parse("# gamma tape version 2\nsomething new").unwrap_err();
    assert_start(&lines(&newer), &["a.tape:1:1: this file is of version 2"]);

    let scenario =
        Document::parse(TextFile::new("a.test.toml", "inputs = \"\"\"\n1\n2 jum\n\"\"\"")).unwrap();
    let mistakes = Tape::from_node(scenario.root().get("inputs").unwrap(), &game()).unwrap_err();
    assert_start(&lines(&mistakes), &["a.test.toml:3:3: unknown action `jum`"]);
}
