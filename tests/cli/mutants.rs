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

/// These mostly leave a file readable, so that the runner is tried as well as the reader.
const NUMBERS: &[&str] =
    &["0", "-1", "2", "0.5", "0.00004", "7", "59", "-49999", "49999", "999999"];

fn mutant(random: &mut fastrand::Rng) -> String {
    // Millions of ticks would be lawful, and slow.
    let (length, mut text) = ("ticks = 60\n", SEED.replace("ticks = 60", ""));
    for _ in 0..random.usize(1..3) {
        let mut after = |mark: &str| {
            let places: Vec<_> = text.match_indices(mark).map(|(at, _)| at + mark.len()).collect();
            random.choice(places).unwrap_or(0)
        };
        let (value_at, line_at, table_at) = (after("= "), after("\n"), after("]]\n"));
        let digits: Vec<_> =
            text.match_indices(|c: char| c.is_ascii_digit()).map(|it| it.0).collect();
        let (digit, value) = (random.choice(digits).unwrap(), random.choice(VALUES).unwrap());
        let to_line_end = |at: usize| at..text[at..].find('\n').map_or(text.len(), |end| at + end);
        let (bytes, new) = match random.u8(..8) {
            0 => (to_line_end(value_at), value.to_string()),
            1 => (to_line_end(line_at), String::new()),
            2 => (to_line_end(text.floor_char_boundary(random.usize(..text.len()))), String::new()),
            3 | 4 => (table_at..table_at, format!("{} = {value}\n", random.choice(KEYS).unwrap())),
            _ => (digit..digit + 1, random.choice(NUMBERS).unwrap().to_string()),
        };
        text.replace_range(bytes, &new);
    }
    format!("{length}{text}")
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
        assert!(ran.out.matches("INVALID").count() < BATCH * 9 / 10, "too few got past the reader");
    }
}
