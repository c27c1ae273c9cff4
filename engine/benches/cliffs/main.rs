//! Jobs that could grow faster than their size: `cargo bench -p gamma-engine --bench cliffs [-- WORD]`.
//!
//! Each is timed at a usual size and at ten times that. It fails if the time grows more than 15 times,
//! or if boxes cost over a quarter more than tiles.

mod jobs;
#[path = "../crowd/timing.rs"]
mod timing;
#[path = "../crowd/workload.rs"]
mod workload;

use std::process::ExitCode;
use std::time::Duration;

use timing::best_of;

const MOST_GROWTH: f64 = 15.0;
const MOST_FOR_BOXES: f64 = 1.25;

/// Prints the two times and their ratio. Returns whether that is at most `limit`.
fn report(name: &str, size: usize, [one, other]: [Duration; 2], limit: f64) -> bool {
    let [one, other] = [one, other].map(|time| time.as_secs_f64() * 1e3);
    let (ratio, is_met) = (other / one, other <= limit * one);
    let verdict = if is_met { String::new() } else { format!("  over {limit}") };
    println!("{name:<52}{size:>8}{one:>10.2}{other:>10.2}{ratio:>8.2}{verdict}");
    is_met
}

fn main() -> ExitCode {
    let wanted = std::env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or_default();
    let mut is_met = true;
    println!("{:<52}{:>8}{:>10}{:>10}{:>8}", "ms", "size", "usual", "ten times", "ratio");
    for (name, size, job) in jobs::ALL.into_iter().filter(|job| job.0.contains(&wanted)) {
        let times = [size, 10 * size].map(|size| best_of(|| job(size)));
        is_met &= report(name, size, times, MOST_GROWTH);
    }
    let name = "walkers on tiles, and on a box for each tile";
    for size in [1_000, 10_000].into_iter().filter(|_| name.contains(&wanted)) {
        let times = [jobs::on_tiles, jobs::on_boxes].map(|job| best_of(|| job(size)));
        is_met &= report(name, size, times, MOST_FOR_BOXES);
    }
    if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
