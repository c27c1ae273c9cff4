//! Names as people type them.

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).flat_map(char::to_lowercase)
}

/// Whether two names differ only in letter case and in how their words are joined.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    a == b || letters(a).eq(letters(b))
}

pub(crate) fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name: String = letters(name).take(64).collect();
    let distance = |other: &str| strsim::osa_distance(&name, &letters(other).collect::<String>());
    let (distance, best) = known.into_iter().map(|other| (distance(other), other)).min()?;
    (distance <= name.len().div_ceil(3)).then_some(best)
}
