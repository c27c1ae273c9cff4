//! A relevant value, or the score, made coarse enough to tell states apart by.
//!
//! A number is clamped to the range in which any test or price could notice it, and that range is cut
//! into a limited number of classes. So one that rises for ever has few classes all the same.

use gamma_engine::rules::{Expected, FieldValue};
use gamma_engine::{Fixed, Name, World, folded};

use super::SCORE;
use crate::search::tally::{Tally, digest};

/// The most classes of a number that the player changes, and of one that time does.
const MOST_CLASSES: (f64, f64) = (256.0, 8.0);

pub(in crate::search) struct Counter {
    pub(super) name: Name,
    start: FieldValue,
    tests: Vec<Expected>,
    /// The sum of all that can be taken from it, each thing once.
    spending: Fixed,
    /// Whether a rule changes it at intervals.
    is_clock: bool,
}

impl Counter {
    pub(super) fn new(name: &str, start: &World) -> Self {
        let (name, start) = (folded(name), read(name, start));
        Self { name, start, tests: Vec::new(), spending: Fixed::ZERO, is_clock: false }
    }

    pub(super) fn add_test(&mut self, wanted: &Expected) {
        if !self.tests.contains(wanted) {
            self.tests.push(wanted.clone());
        }
    }

    pub(super) fn add_price(&mut self, price: Fixed) {
        use std::ops::Bound::{Included, Unbounded};
        self.add_test(&Expected::Between(Included(price), Unbounded));
        self.add_change(price, false);
    }

    pub(super) fn add_change(&mut self, spent: Fixed, is_periodic: bool) {
        self.spending = (self.spending + spent.max(Fixed::ZERO)).min(Expected::ENDLESS);
        self.is_clock |= is_periodic;
    }

    pub(in crate::search) fn is_amount(&self) -> bool {
        matches!(self.start, FieldValue::Number(_))
    }

    /// Whether more of it could be of use.
    pub(super) fn is_short(&self, world: &World) -> bool {
        matches!(read(&self.name, world), FieldValue::Number(number) if number < self.range().1)
    }

    /// What it adds to the key of an archive, and to that of a bucket.
    pub(in crate::search) fn keys(&self, world: &World) -> (Tally, u32) {
        let value = read(&self.name, world);
        let verdicts = self.tests.iter().fold(0, |sum, it| digest((sum, it.accepts(&value))));
        let (class, worth, excess) = match (&value, &self.start) {
            (&FieldValue::Number(number), &FieldValue::Number(start)) => self.place(number, start),
            _ => (0, if value == self.start { 0 } else { Tally::FACT }, 0),
        };
        match (self.is_clock, value) {
            (false, _) => (Tally::of((&self.name, verdicts, class), worth), excess),
            (true, FieldValue::Number(_)) => (Tally::of((&self.name, verdicts), 0), class),
            (true, _) => (Tally::default(), verdicts as u32),
        }
    }

    /// A number's class and worth, and the order of magnitude of what there is to spend beyond its range.
    fn place(&self, number: Fixed, start: Fixed) -> (u32, i32, u32) {
        let (low, high) = self.range();
        let span = (high - low).to_f64().max(f64::MIN_POSITIVE);
        let share = |it: Fixed| (it.clamp(low, high) - low).to_f64() / span;
        let most = if self.is_clock { MOST_CLASSES.1 } else { MOST_CLASSES.0 };
        let class = (share(number) * span.ceil().clamp(1.0, most)).round();
        // It is wanted at the end of its range that is further from its start.
        let counts_down = self.spending == 0 && share(start) > 0.5
            || self.tests.iter().any(|it| it.limits().1 < start);
        let gain = (share(number) - share(start)) * if counts_down { -1.0 } else { 1.0 };
        let excess = if self.spending > 0 { (number - high).to_f64().max(0.0) as u64 } else { 0 };
        (class as u32, (gain * f64::from(Tally::FACT)) as i32, (excess + 1).ilog2())
    }

    /// The least and the greatest number that could differ, in its effects, from any beyond.
    fn range(&self) -> (Fixed, Fixed) {
        let start = if let FieldValue::Number(start) = self.start { start } else { Fixed::ZERO };
        let limits = self.tests.iter().flat_map(|it| <[Fixed; 2]>::from(it.limits()));
        let limits = limits.filter(|it| it.abs() < Expected::ENDLESS).chain([self.spending]);
        limits.fold((start, start), |(low, high), it| (low.min(it), high.max(it)))
    }
}

/// As [`read`], for a number. Anything else counts as zero.
pub(crate) fn amount(name: &str, world: &World) -> Fixed {
    if let FieldValue::Number(number) = read(name, world) { number } else { Fixed::ZERO }
}

/// The first character's score, or else the game's value of this name.
pub(super) fn read(name: &str, world: &World) -> FieldValue {
    match world.value(name) {
        _ if name == SCORE => Fixed::from(f64::from(world.character().score())).into(),
        Some(value) => value.into(),
        None => Fixed::ZERO.into(),
    }
}
