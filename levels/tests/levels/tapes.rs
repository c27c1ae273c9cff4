//! Input tapes.

use gamma_engine::{Game, Input, Vector};
use gamma_levels::{Diagnostics, Document, Tape, TextFile};

use crate::{assert_start, lines, open};

const FROZEN: &str = include_str!("version_1/run.tape");

fn game() -> Game {
    open(
        &[("a.toml", "players = 2\nactions = ['throw_bomb']\nanalog = ['Pointer', 'right-stick']")],
        "a.toml",
    )
    .unwrap()
    .game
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
fn sticks_and_the_pointer_are_written_back_as_they_were() {
    let frozen = include_str!("version_1/analog.tape");
    let tape = parse(frozen).unwrap();
    assert_eq!(tape.after(0)[0].pointer(), Some(Vector::new(12.5, -3)));
    assert_eq!(tape.after(5)[1].right_stick(), Vector::new(-0.7, 1));
    assert!(tape.to_text(&game()).lines().eq(frozen.lines()));
    let typed = "5 Pointer=+1250,-300,fire\r\n2 P2.RightStick=-70,100+pointer=0,0";
    assert_eq!(parse(typed).unwrap(), tape);

    let expected = [
        "a.tape:1:3: this game does not read `left_stick`",
        "a.tape:2:3: `right_stick` takes two whole numbers from -100 to 100",
        "a.tape:3:3: `pointer` takes two whole numbers",
        "a.tape:4:3: unknown action `pointr`; did you mean `pointer`?",
    ];
    let wrong = "1 left_stick=1,1\n1 right_stick=101,0\n1 pointer=12.5,3\n1 pointr=1,1";
    assert_start(&lines(&parse(wrong).unwrap_err()), &expected);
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
