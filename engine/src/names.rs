//! Names as people type them: in any letter case, with or without separators.

use std::collections::BTreeSet;
use std::sync::{PoisonError, RwLock};

/// A short piece of text that is cheap to copy.
pub type Name = smol_str::SmolStr;

/// The one copy of a name, which lasts as long as the program. Events, blocks and fields are named by
/// these, so a name may be a literal or be read from a file, and is still `Copy`. The table holds no state of any game.
pub(crate) fn intern(name: &str) -> &'static str {
    static NAMES: RwLock<BTreeSet<&str>> = RwLock::new(BTreeSet::new());
    let known = NAMES.read().unwrap_or_else(PoisonError::into_inner).get(name).copied();
    known.unwrap_or_else(|| {
        let name: &str = name.to_owned().leak();
        NAMES.write().unwrap_or_else(PoisonError::into_inner).insert(name);
        name
    })
}

fn is_separator(letter: char) -> bool {
    matches!(letter, '_' | '-' | ' ')
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|&letter| !is_separator(letter)).flat_map(char::to_lowercase)
}

/// As [`letters`], and far quicker, as far as the name is ASCII.
fn ascii_letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|&byte| !is_separator(byte.into())).map(|byte| byte.to_ascii_lowercase())
}

/// Whether two names are spellings of one: `patrol_enemy`, `patrolEnemy` and `PATROL-ENEMY` are.
pub fn same_name(one: &str, other: &str) -> bool {
    let (mut these, mut those) = (ascii_letters(one), ascii_letters(other));
    loop {
        match (these.next(), those.next()) {
            (None, None) => return true,
            (Some(128..), _) | (_, Some(128..)) => return letters(one).eq(letters(other)),
            (this, that) if this != that => return false,
            _ => {}
        }
    }
}

/// What all spellings of a name have in common, for use as a key in a map.
pub fn folded(name: &str) -> Name {
    if name.is_ascii() {
        ascii_letters(name).map(char::from).collect()
    } else {
        letters(name).collect()
    }
}

/// The one of `known` that `name` is most likely a slip for, if any is close.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name: String = letters(name).take(64).collect();
    let length = name.chars().count();
    let (allowed_slips, mut other) = ((length / 3).max(1), String::new());
    let close = |candidate: &'a str| {
        other.clear();
        other.extend(letters(candidate).take(64));
        // Each letter that the name lacks is a slip, and so is each letter too few or too many.
        let strangers = other.chars().filter(|&letter| !name.contains(letter)).count();
        let least = strangers.max(length.abs_diff(other.chars().count()));
        let slips = (least <= allowed_slips).then(|| strsim::osa_distance(&name, &other))?;
        (slips <= allowed_slips).then_some((slips, candidate))
    };
    known.into_iter().filter_map(close).min().map(|(_, candidate)| candidate)
}
