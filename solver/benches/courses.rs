//! Solves generated obstacle courses, mazes and towers:
//! `cargo bench -p gamma-solver -- [FIRST_SEED [COUNT]]`.
//!
//! The search was tuned on seeds below 1,000, so the default is to start far from those.

#[path = "../tests/solver/course.rs"]
mod course;
#[path = "../tests/solver/interiors.rs"]
mod interiors;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use gamma_engine::Game;
use gamma_solver::{Answer, Goal, Solver};

fn main() -> ExitCode {
    let mut numbers = std::env::args().filter_map(|argument| argument.parse::<u64>().ok());
    let (first, count) = (numbers.next().unwrap_or(1_000_000), numbers.next().unwrap_or(1000));
    let unreachable = measure("courses", course::course, first, count)
        + measure("mazes", interiors::maze, first, count)
        + measure("towers", interiors::tower, first, count);
    ExitCode::from(u8::from(unreachable > 0))
}

/// Prints the figures for one kind of level, and returns how many were called unreachable.
fn measure(kind: &str, generate: fn(u64) -> Game, first: u64, count: u64) -> u32 {
    let (mut times, mut solved, mut unreachable, mut ticks, mut deaths) = (vec![], 0, 0, 0, 0);
    for seed in first..first + count {
        let (game, began) = (generate(seed), Instant::now());
        let answer = Solver::new(&game).time(Duration::from_secs(10)).solve(&Goal::AnyDoor);
        times.push(began.elapsed().as_secs_f64() * 1000.0);
        match answer.expect("every level has a door") {
            Answer::Solved(solution) => {
                solved += 1;
                ticks += solution.inputs.len() as u64;
                deaths += solution.deaths;
            }
            Answer::Unreachable(_) => unreachable += 1,
            Answer::Undecided(..) => println!("seed {seed} is undecided"),
        }
    }
    times.sort_by(f64::total_cmp);
    let at = |percent: usize| times[(times.len() - 1) * percent / 100];
    let mean = times.iter().sum::<f64>() / count as f64;
    let threads = rayon::current_num_threads();
    println!(
        "{kind}: {solved} of {count} solved, {unreachable} called unreachable, on {threads} threads"
    );
    println!("ms: mean {mean:.1}, median {:.1}, 99% {:.1}, worst {:.1}", at(50), at(99), at(100));
    println!("tapes: {} ticks on average, {deaths} deaths in all", ticks / solved.max(1));
    unreachable
}
