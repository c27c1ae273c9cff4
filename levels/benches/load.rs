//! How long large levels take to load: `cargo bench -p gamma-levels --bench load [FILTER]`.

use std::path::Path;
use std::time::{Duration, Instant};

use gamma_engine::Blocks;
use gamma_levels::{Bundle, Files, load};

/// The name of a file, whose extension gives its format, and a way to make its text.
type Case = (&'static str, fn() -> String);

const CASES: [Case; 9] = [
    ("100 entities.toml", || tables(100)),
    ("20,000 entities.toml", || tables(20_000)),
    ("200,000 entities.toml", || tables(200_000)),
    ("200,000 entities.json", || json(200_000)),
    ("200,000 copies.toml", || copies(200_000)),
    ("4,000 x 4,000 map.toml", || map(4000)),
    ("200,000 mistakes.toml", || tables(200_000).replace("width", "widht")),
    ("2,000,001 copies.toml", || copies(2_000_001)),
    ("2,000,001 entities.toml", || tables(2_000_001)),
];

fn main() {
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let blocks = Blocks::new();
    for (name, text) in CASES.into_iter().filter(|(name, _)| name.contains(&filter)) {
        let source = Bundle::default().with(name, text().into_bytes());
        let (mut best, mut outcome) = (Duration::MAX, "loaded");
        for _ in 0..5 {
            let start = Instant::now();
            if let Err(mistakes) = load(&mut Files::new(&source), Path::new(name), &blocks) {
                std::hint::black_box(mistakes.to_string());
                outcome = "refused";
            }
            best = best.min(start.elapsed());
        }
        println!("{name:26} {outcome:8} {:8.2} ms", best.as_secs_f64() * 1e3);
    }
}

fn places(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).map(|n| (2 + n % 2000 * 3, n / 2000 * 3))
}

fn tables(count: usize) -> String {
    let entity =
        |(x, y)| format!("[[entities]]\nleft = {x}\nbottom = {y}\nwidth = 2\nheight = 1\n");
    places(count).map(entity).collect()
}

fn json(count: usize) -> String {
    let entity = |(x, y)| format!(r#"{{"left": {x}, "bottom": {y}, "width": 2, "height": 1}}"#);
    format!(r#"{{"entities": [{}]}}"#, places(count).map(entity).collect::<Vec<_>>().join(","))
}

fn copies(count: usize) -> String {
    let items: String =
        places(count).map(|(x, y)| format!("{{ left = {x}, bottom = {y} }},\n")).collect();
    format!(
        "[[entities]]\ntype = 'patrol_enemy'\nwidth = 1\nheight = 1\nreplicate_with = [{items}]"
    )
}

fn map(side: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let mut row = |_| {
        (0..side)
            .map(|_| if random.u8(..4) == 0 { '#' } else { '.' })
            .chain(['\n'])
            .collect::<String>()
    };
    format!(
        "[tiles]\nlegend = {{ '#' = 'platform' }}\norigin = [2, 0]\nrows = '''\n{}'''",
        (0..side).map(&mut row).collect::<String>()
    )
}
