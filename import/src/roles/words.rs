//! What a name means, by the rows of `words.txt`.
//!
//! A name is cut into words, whatever its style: `oneWay`, `ONE_WAY` or `One way 2`. A term is two
//! words in a row that are listed as one, or a word in any inflection, or either half of a compound.
//! Each term is the set of rows that list it, as bits.

use std::sync::LazyLock;

use heck::ToSnakeCase;
use rustc_hash::FxHashMap;

use super::Role;
use crate::metadata::{Metadata, Value};

/// Endings that leave a word's meaning as it is, each with what it may have replaced.
const ENDINGS: [(&str, &str); 7] =
    [("s", ""), ("es", ""), ("ies", "y"), ("ed", "e"), ("ing", "e"), ("y", "e"), ("able", "e")];
/// A listed word of this many letters is recognised even in a compound with an unknown one.
const DISTINCTIVE: usize = 5;
/// A listed word of this many letters is recognised even with one letter wrong.
const MISSPELT: usize = 7;
/// No compound has more letters than this.
const LONGEST: usize = 32;

/// The rows that list a word, and those that list it with `=`.
type Term = (u64, u64);

/// Each row's name, and the rows of each word.
static TABLE: LazyLock<(Vec<&str>, FxHashMap<&str, Term>)> = LazyLock::new(|| {
    let (mut rows, mut terms) = (Vec::new(), FxHashMap::<_, Term>::default());
    let lines = include_str!("words.txt").lines().filter(|line| !line.starts_with('#'));
    for word in lines.flat_map(str::split_ascii_whitespace) {
        match (word.strip_suffix(':'), word.strip_prefix('=')) {
            (Some(row), _) => rows.push(row),
            (_, Some(word)) => terms.entry(word).or_default().1 |= 1 << (rows.len() - 1),
            _ => terms.entry(word).or_default().0 |= 1 << (rows.len() - 1),
        }
    }
    (rows, terms)
});

fn bit(row: &str) -> u64 {
    1 << TABLE.0.iter().position(|known| *known == row).expect("`words.txt` has this row")
}

/// A listed word, in any inflection: "spikes", "spiky", "flies" and "winning".
fn term(word: &str) -> Option<Term> {
    let listed = |word: &str| TABLE.1.get(word).copied();
    let inflected = |&(ending, replaced): &(&str, &str)| {
        let stem = word.strip_suffix(ending).filter(|stem| stem.len() + replaced.len() >= 3)?;
        let single = stem.strip_suffix(stem.chars().rev().nth(1)?);
        listed(stem).or_else(|| listed(&[stem, replaced].concat())).or_else(|| listed(single?))
    };
    listed(word).or_else(|| ENDINGS.iter().find_map(inflected))
}

/// The listed words that are one letter away from "tramboline", "plateform" or "colisión".
fn misspelt(word: &str) -> Option<Term> {
    let is_close = |known: &str| {
        let is_alike = known.len() >= MISSPELT && known.len().abs_diff(word.len()) <= 2;
        is_alike
            && known.get(..2) == word.get(..2)
            && strsim::osa_distance(known, word.strip_suffix('s').unwrap_or(word)) <= 1
    };
    TABLE.1.iter().filter(|it| is_close(it.0)).map(|it| *it.1).reduce(|a, b| (a.0 | b.0, a.1 | b.1))
}

/// The halves of "killzone", "spikeball" or "spikewheel", but not of "wallpaper".
fn compound(word: &str) -> Option<[Term; 2]> {
    let cuts = 2..word.len().min(LONGEST).saturating_sub(2);
    let halves = |at| {
        let (head, tail) = word.split_at_checked(at)?;
        match (term(head), term(tail)) {
            (Some(first), Some(second)) => Some((0, [first, second])),
            (Some(known), _) if at >= DISTINCTIVE => Some((1, [known, (0, 0)])),
            (_, Some(known)) if tail.len() >= DISTINCTIVE && at > 2 => Some((1, [known, (0, 0)])),
            _ => None,
        }
    };
    cuts.filter_map(halves).min_by_key(|&(unknown, _)| unknown).map(|(_, halves)| halves)
}

/// The rows that a name belongs to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Words {
    /// Those of any of its terms.
    any: u64,
    /// Those of its one term that is not filler.
    only: u64,
    /// It has only words for the player and for spawning: "Player spawn", but not "Item spawn".
    is_start: bool,
    /// It has no word but filler, as "Object Layer 1".
    pub is_blank: bool,
}

impl Words {
    pub(crate) fn of(name: &str) -> Self {
        let (name, mut terms) = (name.replace('\'', "").to_snake_case(), Vec::new());
        let words = name.split(|letter: char| !letter.is_alphabetic());
        let mut words = words.filter(|word| !word.is_empty()).peekable();
        while let Some(word) = words.next() {
            match words.peek().and_then(|next| term(&[word, next].concat())) {
                Some(pair) => terms.extend(words.next().map(|_| pair)),
                None if let Some(term) = term(word) => terms.push(term),
                None if let Some(halves) = compound(word) => terms.extend(halves),
                None => terms.push(misspelt(word).unwrap_or_default()),
            }
        }
        let (any, filler) = (terms.iter().fold(0, |rows, term| rows | term.0), bit("filler"));
        let is_blank = terms.iter().all(|term| term.0 & filler != 0);
        if !is_blank {
            terms.retain(|term| term.0 & filler == 0);
        }
        let only = if let [(rows, alone)] = terms[..] { rows | alone } else { 0 };
        let start = bit("player") | bit("spawn");
        let is_start = !terms.is_empty() && terms.iter().all(|term| (term.0 | only) & start != 0);
        Self { any: any | only, only, is_start, is_blank }
    }

    /// Whether any of its words is in a row.
    pub(crate) fn has(self, row: &str) -> bool {
        self.any & bit(row) != 0
    }

    /// Whether it is one word of a row and no more, but for filler.
    pub(crate) fn is(self, row: &str) -> bool {
        self.only & bit(row) != 0
    }

    /// What a name, a class or a tag is taken for.
    pub(crate) fn role(self) -> Option<Role> {
        match TABLE.0.get(self.any.trailing_zeros() as usize).and_then(|row| Role::named(row)) {
            // "Enemy walls" turn enemies round, and the character never meets them.
            Some(Role::Enemy) if self.has("collision") || self.has("barrier") => {
                Some(Role::Decoration)
            }
            Some(Role::Coin) if self.has("plant") => None,
            None if self.is_start => Some(Role::Start),
            None if self.has("collision") => Some(Role::Solid),
            role => role,
        }
    }

    /// What a property's name is taken for: `spike` is deadly, but `spike_delay` is not.
    pub(crate) fn exact_role(self) -> Option<Role> {
        Self { any: self.only, ..self }.role()
    }
}

/// Whether the name, the class or a tag has a word of a row.
pub(crate) fn has_word(metadata: &Metadata, row: &str) -> bool {
    metadata.names().any(|name| !name.is_empty() && Words::of(name).has(row))
}

/// The values of the properties whose name is a word of a row.
pub(crate) fn properties_called<'m>(
    of: &'m Metadata,
    row: &str,
) -> impl Iterator<Item = &'m Value> {
    of.properties.iter().filter(|(name, _)| Words::of(name).is(row)).map(|(_, value)| value)
}

/// The property that says where a door leads: to a level, or to a point.
pub(crate) fn destination(metadata: &Metadata) -> Option<&Value> {
    let mut named =
        metadata.property("level").into_iter().chain(properties_called(metadata, "destination"));
    named.find(|value| matches!(value, Value::Point(_)) || !value.name().is_empty())
}

/// Whether an exit says where it leads.
pub(super) fn leads_on(metadata: &Metadata) -> bool {
    let names_spawn = properties_called(metadata, "arrival").any(|it| !it.name().is_empty());
    names_spawn || destination(metadata).is_some() || exit_links(metadata).next().is_some()
}

/// The keys of the objects that a door may lead to. A link to its key or its switch is not one.
pub(crate) fn exit_links(metadata: &Metadata) -> impl Iterator<Item = &str> {
    let ways = metadata.properties.iter().filter(|(name, _)| !Words::of(name).has("lock"));
    ways.flat_map(|(_, value)| value.leaves()).filter_map(Value::link)
}
