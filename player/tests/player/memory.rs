//! Hours of random play on the built-in game. For ten million ticks:
//!
//!     GAMMA_TICKS=10000000 cargo test --release -p gamma-player memory_stays_flat -- --nocapture

use gamma_engine::chips::Until;
use gamma_levels::{Source, built_in_game};
use peak_alloc::PeakAlloc;

use super::*;
use crate::alone::alone;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// A round goes through each level once. What is held at its end is comparable with the others'.
const ROUND: u64 = 3600;
const USUAL_ROUNDS: u64 = 12;
/// What the ends of rounds may differ by, in bytes.
const LEEWAY: usize = 400_000;

/// The built-in game on the disk, where it can be edited. It is silent, and since chance finds no
/// door, a chip leads from level to level.
fn built_in() -> Folder {
    let (mut folder, files) = (Folder::with(&[]), built_in_game());
    let settings = String::from("version = 1\nmusic = 0\neffects = 0");
    folder.write("saves/foxfire/settings.toml", settings);
    for within in ["", "art", "sound"].map(PathBuf::from) {
        for path in files.list(&within).unwrap().into_iter().map(|name| within.join(name)) {
            folder.write(&format!("g/{}", path.display()), files.read(&path, usize::MAX).unwrap());
        }
    }
    folder.setup = |game| {
        game.with_chip(Until::new(|cx| {
            let levels = cx.world.game().level_names().len() as u64;
            if cx.world.tick().is_multiple_of(ROUND / levels) {
                cx.world.load_level((cx.world.level() + 1) % levels as usize, "main").unwrap();
            }
            false
        }))
    };
    folder
}

/// The bytes on the heap after each round. Each ends with a reload: of the art or, in the last
/// quarter, of the rules, which starts the world afresh.
fn heap_by_round(rounds: u64, record: Option<&str>) -> Vec<usize> {
    let (folder, mut hand) = (built_in(), fastrand::Rng::with_seed(1));
    let (mut player, mut heap) = (folder.play_with("g", record, None).unwrap(), Vec::new());
    let mut levels = std::collections::BTreeSet::new();
    let keys = ["Right", "Right", "Left", "Space", "Space", "X", "Down"].map(button);
    heap.reserve(rounds as usize);
    for round in 0..rounds {
        for tick in 0..ROUND {
            let key = hand.choice(keys).unwrap();
            // It changes nearly every tick, so that whatever is kept for each change shows soon.
            if hand.bool() {
                _ = player.session.press(key)
            } else {
                player.session.release(key)
            }
            if tick % 2 == 0 {
                _ = player.press("Up")
            } else {
                player.release("Up")
            }
            player.ticks(1);
            if tick % 600 == 0 {
                player.draw(160, 90);
                levels.insert(player.world().level());
            }
        }
        let file = if round < rounds * 3 / 4 { "g/art/coin.png" } else { "g/meadow.toml" };
        folder.write(file, [fs::read(folder.path(file)).unwrap(), b"\n".into()].concat());
        assert!(player.notice_changes() && player.session.menu().is_none());
        player.session.flush().unwrap();
        heap.push(HEAP.current_usage());
    }
    assert_eq!(levels.len(), 5);
    heap
}

/// How far the heap rose above its highest in the first rounds.
fn growth(heap: &[usize]) -> usize {
    let (warming, rest) = heap.split_at(USUAL_ROUNDS as usize / 2);
    let [warm, most] = [warming, rest].map(|part| *part.iter().max().unwrap());
    let tenths: Vec<_> = heap.iter().step_by(heap.len() / 10).map(|bytes| bytes / 1000).collect();
    println!(
        "{} ticks; heap in kB: {warm} when warm, {most} at most; {tenths:?}",
        heap.len() as u64 * ROUND,
        warm = warm / 1000,
        most = most / 1000
    );
    most.saturating_sub(warm)
}

#[test]
fn memory_stays_flat() {
    let ticks = std::env::var("GAMMA_TICKS").map_or(0, |ticks| ticks.parse::<u64>().unwrap());
    let rounds = ticks.div_ceil(ROUND).max(USUAL_ROUNDS);
    alone(|| assert!(growth(&heap_by_round(rounds, None)) < LEEWAY));
}

/// A recording must keep every input, which is the very growth that other play must not have.
#[test]
fn a_tape_that_grows_is_noticed() {
    alone(|| assert!(growth(&heap_by_round(USUAL_ROUNDS, Some("run.tape"))) > LEEWAY));
}
