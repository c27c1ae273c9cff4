//! Names as people type them: in any letter case, with or without separators.

use std::collections::BTreeSet;
use std::sync::{PoisonError, RwLock};

/// A short piece of text that is cheap to copy.
pub type Name = smol_str::SmolStr;

/// As `Name::from`, but it is inlined, so that a short literal costs nothing at run time.
#[inline(always)]
pub(crate) fn name_from(text: &str) -> Name {
    if text.len() <= Name::INLINE_CAP { Name::new_inline(text) } else { text.into() }
}

/// Names that last as long as the program, so that what holds one can be `Copy`. A table holds no
/// state of any game.
struct Table {
    names: BTreeSet<&'static str>,
    /// How much more memory it may take, in bytes.
    room: usize,
}

impl Table {
    /// What a name takes beside its letters, in the set and in the allocator.
    const OVERHEAD: usize = 48;

    const fn new(room: usize) -> RwLock<Self> {
        RwLock::new(Self { names: BTreeSet::new(), room })
    }

    /// The one copy of a name, unless it is new and there is no room for it.
    fn intern(table: &RwLock<Self>, name: &str) -> Option<&'static str> {
        let known = table.read().unwrap_or_else(PoisonError::into_inner).names.get(name).copied();
        known.or_else(|| {
            let mut table = table.write().unwrap_or_else(PoisonError::into_inner);
            table.room = table.room.checked_sub(name.len() + Self::OVERHEAD)?;
            let name: &str = name.to_owned().leak();
            table.names.insert(name);
            Some(name)
        })
    }
}

/// What every name becomes that comes after its table is full.
const TOO_MANY: &str = "too_many_names";

/// The one copy of the name of a block or a field. These come from code and from a game's files.
pub(crate) fn intern(name: &str) -> &'static str {
    static NAMES: RwLock<Table> = Table::new(64 << 20);
    Table::intern(&NAMES, name).unwrap_or(TOO_MANY)
}

/// The one copy of the name of an event. A game may make these up as it runs, so they have a table of
/// their own. Names of messages, signals and chips are [`Name`]s, and are never kept.
pub(crate) fn intern_event(name: &str) -> &'static str {
    static EVENTS: RwLock<Table> = Table::new(4 << 20);
    Table::intern(&EVENTS, name).unwrap_or(TOO_MANY)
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

/// The end of a message that offers a name, such as [`did_you_mean`] gives. With none, it is empty.
pub fn offering(meant: Option<&str>) -> String {
    meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::Table;

    #[test]
    fn a_full_table_keeps_its_names_and_takes_no_more() {
        let table = Table::new(2 * (Table::OVERHEAD + 3));
        let kept = ["one", "two", "six", "one"].map(|name| Table::intern(&table, name));
        assert_eq!(kept, [Some("one"), Some("two"), None, Some("one")]);
    }
}
