//! A headless test of one level, from the start of the program to its exit, by the clock.
//!
//! The level is a row of sections, each with a coin and then a pit. The character runs right and
//! jumps each pit, and must reach the exit with every coin.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::json;

use crate::godot::{self, output_of};
use crate::race::{Outcome, Row, Workload, take_turns};

const WORKLOAD: Workload =
    Workload { name: "A level's test", unit: "ms", at_least: 50.0, from_size: 0, aim: 100.0 };
/// One section, from the top.
const SECTION: [&str; 2] = ["....o.......", "########..##"];
/// The ticks in which a character runs through a section, and the one of those on which it jumps.
const PERIOD: usize = 90;
const JUMP_TICK: usize = 42;
/// For how many ticks jump is held.
const HELD: usize = 30;

/// `ticks` is about how long the level takes to play.
pub(crate) fn race(ticks: usize) -> Outcome<Vec<Row>> {
    if ticks > godot::MAX_SIZE {
        return Ok(Vec::new());
    }
    let folder = tempfile::tempdir()?;
    let mut tests = commands(ticks / PERIOD, JUMP_TICK, folder.path())?;
    let times = take_turns(&mut tests, |test| {
        let start = Instant::now();
        output_of(test).map(|_| [start.elapsed().as_secs_f64() * 1e3])
    })?;
    eprintln!("  both reach the exit with every coin");
    let costs = ["Gamma", "Godot"].into_iter().zip(times.into_iter().flatten());
    Ok(vec![Row::new(WORKLOAD, ticks, costs)])
}

/// Gamma's test and Godot's, with their files in `folder`.
fn commands(sections: usize, jump_tick: usize, folder: &Path) -> Outcome<[Command; 2]> {
    let rows = [SECTION[0].repeat(sections) + "...D", SECTION[1].repeat(sections) + "####"];
    let ticks = (sections + 1) * PERIOD;
    let after = PERIOD - jump_tick - HELD;
    let tape = format!("{jump_tick} right\n{HELD} right jump\n{after} right\n").repeat(sections);
    let scenario = json!({
        "level": {
            "spawn": { "main": [1, 1] },
            "character": { "width": 1, "height": 1 },
            "tiles": {
                "rows": rows.join("\n"),
                "legend": { "#": "platform", "o": "score_collectable", "D": "door" },
            },
        },
        "inputs": format!("{tape}{PERIOD} right"),
        "expect": [{ "finished": true }, { "event": "collected", "count": sections }],
    });
    let file = folder.join("level.test.json");
    std::fs::write(&file, scenario.to_string())?;
    let mut gamma = Command::new("gamma");
    gamma.arg("test").arg(file);

    let cells = |letter: char| {
        let upwards = rows.iter().rev().enumerate();
        Vec::from_iter(
            upwards.flat_map(|(y, row)| row.match_indices(letter).map(move |x| (x.0, y))),
        )
    };
    let work = json!({
        "solids": cells('#'),
        "coins": cells('o'),
        "exit": cells('D')[0],
        "period": PERIOD,
        "jump_tick": jump_tick,
        "ticks": ticks,
    });
    Ok([gamma, godot::command("level.gd", &work, folder)?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_tests_fail_when_the_character_jumps_too_soon() {
        let folder = tempfile::tempdir().unwrap();
        for (jump_tick, passes) in [(JUMP_TICK, true), (5, false)] {
            for mut test in commands(3, jump_tick, folder.path()).unwrap() {
                let outcome = output_of(&mut test);
                assert_eq!(outcome.is_ok(), passes, "{test:?}: {outcome:?}");
            }
        }
    }
}
