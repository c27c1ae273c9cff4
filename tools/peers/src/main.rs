//! Times Gamma and its peers on the same work in the same run, and checks that it was the same.

mod chart;
mod crowd;
mod godot;
mod level_test;
mod race;
mod sprites;
mod table;

use std::path::PathBuf;
use std::process::ExitCode;

use race::{Outcome, Row};
use sprites::Style;

const USAGE: &str = "\
Usage: tools/peers/run [WORD...] [SIZE...] [--chart FILE.svg]

Runs the races whose names hold every word, at each size (by default 1000, 10000 and 100000).
The table goes to standard output, and what the checks saw to standard error.
";

/// One workload at one size gives one row of the table, or several.
type Race = fn(usize) -> Outcome<Vec<Row>>;

const RACES: [(&str, Race); 12] = [
    ("crowd a", crowd::through_each_other),
    ("crowd b", crowd::blocking_each_other),
    ("snapshot", crowd::snapshots),
    ("crowd godot", crowd::against_godot),
    ("test godot", level_test::race),
    ("sprites still headless", |size| sprites::on_the_cpu(size, Style::Still)),
    ("sprites moving headless", |size| sprites::on_the_cpu(size, Style::Moving)),
    ("sprites magnified headless", |size| sprites::on_the_cpu(size, Style::Magnified)),
    ("sprites rotated headless", |size| sprites::on_the_cpu(size, Style::Rotated)),
    ("sprites still wgpu", |size| sprites::on_the_gpu(size, Style::Still)),
    ("sprites moving wgpu", |size| sprites::on_the_gpu(size, Style::Moving)),
    ("sprites animated wgpu", |size| sprites::on_the_gpu(size, Style::Animated)),
];

struct Plan {
    races: Vec<(&'static str, Race)>,
    sizes: Vec<usize>,
    chart: Option<PathBuf>,
}

impl Plan {
    fn read(mut arguments: impl Iterator<Item = String>) -> Option<Self> {
        let mut plan = Self { races: RACES.into(), sizes: Vec::new(), chart: None };
        while let Some(word) = arguments.next() {
            if word == "--chart" {
                plan.chart = Some(arguments.next()?.into());
            } else if let Ok(size @ 1..) = word.replace([',', '_'], "").parse() {
                plan.sizes.push(size);
            } else {
                let is_word = |part: &str| part.eq_ignore_ascii_case(&word);
                plan.races.retain(|(name, _)| name.split(' ').any(is_word));
            }
        }
        if plan.sizes.is_empty() {
            plan.sizes = vec![1_000, 10_000, 100_000];
        }
        (!plan.races.is_empty()).then_some(plan)
    }

    fn run(&self) -> Outcome<()> {
        let mut rows = Vec::new();
        for (name, race) in &self.races {
            let first = rows.len();
            for &size in &self.sizes {
                eprintln!("{name} {size}");
                rows.extend(race(size).map_err(|fault| format!("{name} {size}: {fault}"))?);
            }
            rows[first..].sort_by_key(|row| row.workload.name);
        }
        print!("{}", table::markdown(&rows));
        self.chart.iter().try_for_each(|path| Ok(std::fs::write(path, chart::svg(&rows))?))
    }
}

fn main() -> ExitCode {
    let Some(plan) = Plan::read(std::env::args().skip(1)) else {
        eprintln!("{USAGE}\nThe races: {}", RACES.map(|(name, _)| name).join(", "));
        return ExitCode::from(2);
    };
    let needs_window = plan.races.iter().any(|(name, _)| name.ends_with("wgpu"));
    let run = move || {
        if let Err(fault) = plan.run() {
            eprintln!("error: {fault}");
            std::process::exit(1);
        }
    };
    if needs_window {
        sprites::with_window(run)
    } else {
        run()
    }
    ExitCode::SUCCESS
}
