//! Damaged scenario files. `GAMMA_MUTANTS=500` tries that many batches in place of one.

use crate::folder::Folder;

const BATCH: usize = 300;
const SEED: &str = include_str!("version-1.toml");
const VALUES: &[&str] = &[
    "0",
    "-1",
    "0.5",
    "1e300",
    "-1e14",
    "nan",
    "inf",
    "49999",
    "9223372036854775807",
    "true",
    "''",
    "'*'",
    "'#0'",
    "'#4294967295'",
    "'é'",
    "'lift'",
    "'tiles'",
    "[]",
    "[[]]",
    "[0, 0]",
    "[[1e12, -1e12]]",
    "{}",
    "{ min = 1e300 }",
    "{ near = 0, within = -1 }",
];
const KEYS: &[&str] = &[
    "tick", "from", "to", "entity", "tagged", "count", "event", "other", "velocity", "tags",
    "ground", "hash", "level", "start", "every", "within", "path", "health", "x", "top", "players",
];

fn mutant(random: &mut fastrand::Rng) -> String {
    let mut lines: Vec<_> = SEED.lines().map(String::from).collect();
    for _ in 0..random.usize(1..4) {
        let (at, value) = (random.usize(..lines.len()), random.choice(VALUES).unwrap());
        let line = lines[at].clone();
        let cut = line.floor_char_boundary(random.usize(..=line.len()));
        let number = line[cut..].find(|c: char| c.is_ascii_digit()).map(|digit| cut + digit);
        lines[at] = match (random.u8(..5), line.split_once('='), number) {
            (0, Some((key, _)), _) => format!("{key}= {value}"),
            (1 | 2, _, Some(digit)) => format!("{}{value}{}", &line[..digit], &line[digit + 1..]),
            (3, ..) => line[..cut].repeat(random.usize(..2)),
            _ => format!("{line}\n{} = {value}", random.choice(KEYS).unwrap()),
        };
    }
    lines.join("\n")
}

#[test]
fn no_scenario_makes_the_runner_panic() {
    for seed in 0..std::env::var("GAMMA_MUTANTS").map_or(1, |batches| batches.parse().unwrap()) {
        let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(seed));
        for number in 0..BATCH {
            folder.write(&format!("{number}.test.toml"), mutant(&mut random));
        }
        let ran = folder.gamma("test --bless");
        let panic = ran
            .err
            .split_once("panicked")
            .map(|(_, rest)| rest.lines().take(2).collect::<String>());
        assert_eq!((panic, ran.status), (None, 2), "in batch {seed}");
        // Some must get past the reader, or only that would be tried.
        ran.prints("FAILED");
    }
}
