//! A value for some of the tags of some entities.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Name, same_name};

/// So many entity indexes share a page. A change moves only the entries of its own page.
const PAGE: u32 = 64;

/// An entity index, a tag, and its value.
pub(crate) type TagEntry<V> = (u32, Name, V);

/// Entries in order of entity index, and then of tag. It is serialised as one list of them.
#[derive(Default)]
pub(crate) struct TagTable<V> {
    /// In order. One that has been emptied is kept, so that setting a tag again allocates nothing.
    pages: Vec<Page<V>>,
}

#[derive(Clone)]
struct Page<V> {
    number: u32,
    entries: Vec<TagEntry<V>>,
}

impl<V> TagTable<V> {
    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = &TagEntry<V>> {
        self.pages.iter().flat_map(|page| &page.entries)
    }

    /// The entries of one entity.
    #[inline]
    pub(crate) fn of(&self, index: u32) -> &[TagEntry<V>] {
        let Ok(page) = self.find_page(index) else { return &[] };
        let entries = &self.pages[page].entries;
        let entries = &entries[entries.partition_point(|it| it.0 < index)..];
        &entries[..entries.partition_point(|it| it.0 == index)]
    }

    /// Replaces the entry for a tag in any spelling, or with `None` removes it.
    pub(crate) fn set(&mut self, index: u32, tag: &str, value: Option<V>) {
        self.remove(index, |it| same_name(it, tag));
        let Some(value) = value else { return };
        let entries = self.entries_mut(index);
        let at = entries.partition_point(|it| (it.0, it.1.as_str()) < (index, tag));
        entries.insert(at, (index, tag.into(), value));
    }

    /// Removes all the entries of one entity.
    pub(crate) fn forget(&mut self, index: u32) {
        self.remove(index, |_| true);
    }

    fn remove(&mut self, index: u32, is_chosen: impl Fn(&str) -> bool) {
        if let Ok(page) = self.find_page(index) {
            self.pages[page].entries.retain(|it| !(it.0 == index && is_chosen(&it.1)));
        }
    }

    /// The entries of the page that has this entity index.
    fn entries_mut(&mut self, index: u32) -> &mut Vec<TagEntry<V>> {
        let page = self.find_page(index).unwrap_or_else(|at| {
            self.pages.insert(at, Page { number: index / PAGE, entries: Vec::new() });
            at
        });
        &mut self.pages[page].entries
    }

    #[inline]
    fn find_page(&self, index: u32) -> Result<usize, usize> {
        self.pages.binary_search_by_key(&(index / PAGE), |page| page.number)
    }
}

impl<V: Clone> Clone for TagTable<V> {
    fn clone(&self) -> Self {
        Self { pages: self.pages.clone() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.pages.iter_mut().for_each(|page| page.entries.clear());
        for page in &source.pages {
            self.entries_mut(page.number * PAGE).extend_from_slice(&page.entries);
        }
    }
}

impl<V: Serialize> Serialize for TagTable<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Vec::from_iter(self.iter()).serialize(serializer)
    }
}

impl<'de, V: Deserialize<'de> + Clone> Deserialize<'de> for TagTable<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let all = Vec::<TagEntry<V>>::deserialize(deserializer)?;
        if !all.is_sorted_by(|one, next| (one.0, &one.1) < (next.0, &next.1)) {
            return Err(serde::de::Error::custom("tags are out of order"));
        }
        let runs = all.chunk_by(|one, next| one.0 / PAGE == next.0 / PAGE);
        let pages = runs.map(|run| Page { number: run[0].0 / PAGE, entries: run.to_vec() });
        Ok(Self { pages: pages.collect() })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::storage::{put, take};

    #[test]
    fn it_holds_and_saves_what_a_sorted_list_would() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut table, mut plain) = (TagTable::default(), BTreeMap::new());
        for _ in 0..2000 {
            let (index, tag) = (random.u32(..5 * PAGE), ["a", "b", "c"][random.usize(..3)]);
            let value = random.bool().then(|| random.u8(..));
            table.set(index, tag, value);
            plain.insert((index, tag), value);
            let forgotten = random.u32(..50 * PAGE);
            table.forget(forgotten);
            plain.retain(|key, _| key.0 != forgotten);
        }
        let list = Vec::from_iter(
            plain
                .into_iter()
                .filter_map(|((index, tag), value)| Some((index, Name::from(tag), value?))),
        );
        let (mut saved, mut expected) = (Vec::new(), Vec::new());
        put(&table, &mut saved);
        put(&list, &mut expected);
        assert_eq!(saved, expected);

        let loaded: TagTable<u8> = take(&mut &saved[..]).unwrap();
        let mut copy = TagTable::default();
        copy.set(5 * PAGE, "stale", Some(0));
        copy.clone_from(&table);
        for table in [table, loaded, copy] {
            assert!((0..6 * PAGE).flat_map(|index| table.of(index)).eq(&list));
        }
        let mut backwards = Vec::new();
        put(&Vec::from_iter(list.iter().rev()), &mut backwards);
        assert!(take::<TagTable<u8>>(&mut &backwards[..]).is_err());
        let mut twice = Vec::new();
        put(&vec![(5_u32, "a", true), (5, "a", false)], &mut twice);
        assert!(take::<TagTable<bool>>(&mut &twice[..]).is_err());
    }
}
