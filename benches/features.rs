//! Times each command on a level that is full of one feature, at a usual size and at ten times that.
//!
//! `xvfb-run cargo bench --bench features [-- WORD]`. With no display, the window is left out. It fails
//! if any time grows more than 15 times.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

/// A level is a row of sections, each this wide and with one of what is timed.
const WIDTH: usize = 8;
const SIZES: [usize; 2] = [50, 500];
const MOST_GROWTH: f64 = 15.0;
/// The length of the tape.
const TICKS: u32 = 120;

/// Each has its name, the upper two rows of a section, and the rest of the level's file.
const FEATURES: [(&str, [&str; 2], &str); 6] = [
    ("walkers", ["...w....", "#......."], ""),
    ("slopes", ["...w....", "../##\\.."], ""),
    (
        "rules",
        ["...w....", "#......."],
        "rules.hop = { who = 'walker', if = { grounded = true }, do = { launch = [0, 9] } }",
    ),
    (
        "waiting lists",
        ["...w....", "#......."],
        "rules.blink = { who = 'walker', every = 0.2, do = [{ tag = 'a' }, { wait = 0.1 }, { untag = 'a' }] }",
    ),
    (
        "set_tile",
        ["...w..m.", "#......."],
        "rules.build = { who = 'mark', every = 0.2, do = [{ set_tile = 'platform' }, { wait = 0.1 }, { set_tile = false }] }",
    ),
    (
        "models",
        ["...w....", "#......."],
        "camera.projection = 'perspective'\ntemplates.crab.model = 'crab.glb'",
    ),
];

/// Each has its heading and its arguments. `quit_at` saves and continues three times.
const COMMANDS: [(&str, &str); 6] = [
    ("check", "check a.toml"),
    ("run", "run a.toml --inputs a.tape"),
    ("test, quit_at", "test a.test.toml"),
    ("render", "render a.toml --inputs a.tape -o a.png"),
    ("solve", "solve a.toml -o solved.tape"),
    ("play", "play a.toml --inputs a.tape --backend headless"),
];

/// The character has the first two sections to itself, and the door is at the end of those.
fn level([upper, lower]: [&str; 2], rest: &str, sections: usize) -> String {
    let template = if rest.contains("crab") { ", template = 'crab'" } else { "" };
    let [upper, lower] = [upper, lower].map(|row| row.repeat(sections));
    let floor = "#".repeat(WIDTH * (sections + 2));
    format!(
        r##"{rest}
        types.walker = {{ type = 'platform_enemy', width = 0.8, height = 0.9{template} }}
        types.mark = {{ solid = false, width = 1, height = 1 }}
        [tiles]
        rows = '''
...............#{upper}
.@.........D...#{lower}
{floor}
'''
        [tiles.legend]
        '#' = 'platform'
        '@' = 'spawn'
        '/' = 'slope'
        '\' = {{ type = 'slope', rises = 'left' }}
        D = 'door'
        w = 'walker'
        m = 'mark'"##
    )
}

/// The least of three times in milliseconds. A window's is CPU time for each tick and its frame, since it
/// keeps to the clock.
fn time(arguments: &str, folder: &Path) -> Result<f64, Box<dyn Error>> {
    let mut least = f64::MAX;
    for _ in 0..3 {
        let mut gamma = Command::new(env!("CARGO_BIN_EXE_gamma"));
        gamma.args(arguments.split(' ')).current_dir(folder).stdout(Stdio::null());
        let (start, before) = (Instant::now(), children_cpu_seconds());
        let output = gamma.env("XDG_DATA_HOME", folder).output()?;
        if !output.status.success() {
            return Err(format!("{arguments}: {}", String::from_utf8_lossy(&output.stderr)).into());
        }
        let seconds = match arguments.starts_with("play") {
            true => (children_cpu_seconds()? - before?) / f64::from(TICKS),
            false => start.elapsed().as_secs_f64(),
        };
        least = least.min(seconds * 1e3);
    }
    Ok(least)
}

/// Linux counts it in hundredths.
fn children_cpu_seconds() -> Result<f64, Box<dyn Error>> {
    let status = fs::read_to_string("/proc/self/stat")?;
    let after_name = status.rsplit(')').next().unwrap_or_default().split_whitespace();
    Ok(after_name.skip(13).take(2).map(str::parse::<f64>).sum::<Result<f64, _>>()? / 100.0)
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let wanted = std::env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or_default();
    let (temporary, mut status) = (tempfile::tempdir()?, ExitCode::SUCCESS);
    let (folder, root) = (temporary.path(), Path::new(env!("CARGO_MANIFEST_DIR")));
    fs::copy(root.join("levels/windfall/art/crab.glb"), folder.join("crab.glb"))?;
    fs::write(folder.join("a.tape"), TICKS.to_string())?;
    let scenario = "level = 'a.toml'\ntape = 'a.tape'\nquit_at = [30, 60, 90]\n\
                    expect = [{ finished = false }]";
    fs::write(folder.join("a.test.toml"), scenario)?;
    let has_display = std::env::var_os("DISPLAY").is_some();
    let commands = || COMMANDS.iter().filter(|it| has_display || it.0 != "play");
    print!("{:<16}", format!("ms at {SIZES:?}"));
    commands().for_each(|(heading, _)| print!("{heading:>16}"));
    for (name, rows, rest) in FEATURES.into_iter().filter(|it| it.0.contains(&wanted)) {
        print!("\n{name:<16}");
        for (_, arguments) in commands() {
            let [usual, large] = SIZES.map(|sections| {
                fs::write(folder.join("a.toml"), level(rows, rest, sections))?;
                time(arguments, folder)
            });
            let (usual, large) = (usual?, large?);
            print!("{:>16}", format!("{usual:.1}, {large:.1}"));
            status = if large > MOST_GROWTH * usual { ExitCode::FAILURE } else { status };
        }
    }
    println!();
    Ok(status)
}
