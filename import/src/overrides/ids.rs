//! Keys that name several tiles by their numbers, such as `terrain:1-8, 12`.

use std::ops::RangeInclusive;

/// How many tiles all such keys of a game may name. Each is looked up by a key of its own.
pub(super) const MOST_IDS: u64 = 100_000;

/// What a key says before its numbers, and the numbers.
pub(super) struct Ids<'a> {
    prefix: &'a str,
    ranges: Vec<RangeInclusive<u32>>,
}

impl<'a> Ids<'a> {
    /// `None` for any other key, and for one that has a single number.
    pub(super) fn of(key: &'a str) -> Option<Self> {
        let after_colon = key.rsplit_once(':')?.1.trim_start();
        let numbers = after_colon.strip_prefix("tile").unwrap_or(after_colon);
        let range = |text: &str| {
            let (a, b) = text.split_once('-').unwrap_or((text, text));
            let (a, b): (u32, u32) = (a.trim().parse().ok()?, b.trim().parse().ok()?);
            Some(a.min(b)..=a.max(b))
        };
        let ranges = numbers.split(',').map(range).collect::<Option<_>>()?;
        let prefix = key.strip_suffix(numbers)?;
        numbers.contains([',', '-']).then_some(Self { prefix, ranges })
    }

    pub(super) fn count(&self) -> u64 {
        self.ranges.iter().map(|it| u64::from(it.end() - it.start()) + 1).sum()
    }

    /// The key of each tile.
    pub(super) fn keys(self) -> impl Iterator<Item = String> {
        self.ranges.into_iter().flatten().map(move |id| format!("{}{id}", self.prefix))
    }
}
