//! Several files as one input, and what the three readers of levels are all put through.
//!
//! Each file begins with a line `--- NAME`. The first is the one to open.

use std::sync::LazyLock;

use gamma_engine::{Blocks, Game, Input, World};
use gamma_levels::{Bundle, Diagnostics, Files, load};

const TILES: &[u8] = include_bytes!("../../../levels/editors/tiles.png");
static BLOCKS: LazyLock<Blocks> = LazyLock::new(Blocks::new);

/// The text of an input that holds these files.
pub fn joined(files: &[(&str, &[u8])]) -> Vec<u8> {
    let parts =
        files.iter().flat_map(|(name, bytes)| [b"--- ", name.as_bytes(), b"\n", bytes, b"\n"]);
    parts.flatten().copied().collect()
}

/// Loads an input, or else shows its mistakes.
pub fn load_input(input: &[u8]) -> Option<Game> {
    let mut files = Vec::<(String, Vec<u8>)>::new();
    for line in input.split_inclusive(|&byte| byte == b'\n') {
        match (line.strip_prefix(b"--- "), files.last_mut()) {
            (Some(name), _) => {
                files.push((String::from_utf8_lossy(name).trim().into(), Vec::new()))
            }
            (None, Some((_, bytes))) => bytes.extend(line),
            (None, None) => return None,
        }
    }
    let first = files.first()?.0.clone();
    let source = Bundle::from_iter(files).with("tiles.png", TILES);
    let loaded = load(&mut Files::new(&source), first.as_ref(), &BLOCKS);
    let show = |mistakes: &Diagnostics| {
        assert!(!mistakes.is_empty() && !format!("{mistakes:#}").is_empty())
    };
    Some(loaded.inspect_err(show).ok()?.game)
}

/// Loads an input and plays a little of each level.
pub fn load_and_play(input: &[u8]) {
    let Some(game) = load_input(input) else { return };
    for level in 0..game.level_names().len().min(3) {
        let mut world = World::new(&game.clone().starting_at(level).unwrap());
        for input in [Input::RIGHT, Input::JUMP | Input::DASH, Input::LEFT | Input::DOWN] {
            (0..4).for_each(|_| world.step(&[input, Input::UP]));
        }
    }
}

const NUMBERS: &str = "0 1 2 3 16 -1 0.5 0.00001 -0.0 255 1000 49999 -50000 65535 65536 999999 \
    -1000000 2147483647 -2147483648 2684354561 4294967295 34359738336 1e18 1e308 -1e308 1e-320 nan inf";
const WORDS: &str = "player start coin door spike ladder platform lift enemy crate region spring \
    character moveable shooter path level spawn speed velocity width height offset tags type id";

/// A change that leaves the syntax whole, as changing bytes seldom does: another number, another
/// word, or a line less or more. Gives `None` in one call of four, and the new length otherwise.
pub fn mutate(data: &mut [u8], length: usize, limit: usize, seed: u32) -> Option<usize> {
    let (mut random, text) = (fastrand::Rng::with_seed(seed.into()), &data[..length]);
    let (class, stock): (fn(u8) -> bool, _) = match random.u8(..8) {
        0..3 => (|byte| byte.is_ascii_digit() || b"-.".contains(&byte), NUMBERS),
        3..5 => (|byte| byte.is_ascii_alphabetic() || byte == b'_', WORDS),
        5 => (|byte| byte != b'\n', ""),
        _ => return None,
    };
    let runs = text.chunk_by(|&a, &b| class(a) == class(b)).filter(|run| class(run[0]));
    let runs: Vec<_> = runs.filter(|run| run.iter().any(u8::is_ascii_alphanumeric)).collect();
    let (old, other) = (*random.choice(&runs)?, *random.choice(&runs)?);
    let new = match random.choice(stock.split(' ').collect::<Vec<_>>())? {
        word if random.u8(..3) > 0 && stock == NUMBERS || random.bool() => word.as_bytes().to_vec(),
        "" => [old, b"\n", other].concat(),
        _ => other.to_vec(),
    };
    let start = old.as_ptr().addr() - text.as_ptr().addr();
    let changed = [&text[..start], &new, &text[start + old.len()..]].concat();
    data[..limit].get_mut(..changed.len())?.copy_from_slice(&changed);
    Some(changed.len())
}

/// The whole of a target that reads levels, given its name, its seeds, and perhaps its own check.
#[macro_export]
macro_rules! fuzz_games {
    ($name:literal, $seeds:expr) => {
        $crate::fuzz_games!($name, $seeds, $crate::games::load_and_play);
    };
    ($name:literal, $seeds:expr, $check:path) => {
        libfuzzer_sys::fuzz_target!(init: $crate::sow($name, $seeds), |bytes: &[u8]| {
            $check(bytes)
        });
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], length: usize, limit: usize, seed: u32| {
            $crate::games::mutate(data, length, limit, seed)
                .unwrap_or_else(|| libfuzzer_sys::fuzzer_mutate(data, length, limit))
        });
    };
}
