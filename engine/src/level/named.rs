//! What each id and tag of a level stands for as the level starts. Variants know their own.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::Blueprint;
use crate::folded;

/// A level's ids and tags, by their [keys](name_key).
#[derive(Default)]
pub(crate) struct Names {
    by_key: FxHashMap<u64, Named>,
    /// By archetype: the keys of its tags.
    of_archetypes: Vec<Vec<u64>>,
    /// By entity index.
    of_ids: FxHashMap<u32, u64>,
}

/// The entity that has a name as its id, and the archetypes that have it as a tag.
#[derive(Clone, Default)]
pub(crate) struct Named {
    pub(crate) id: Option<u32>,
    /// One bit for each archetype, as far as the last that has the tag.
    pub(crate) archetypes: Vec<u64>,
    /// Those of them that some placed entity has, and that start without a body.
    pub(crate) static_archetypes: Vec<u32>,
}

impl Named {
    #[inline]
    pub(crate) fn has_archetype(&self, archetype: u32) -> bool {
        let word = self.archetypes.get(archetype as usize / 64);
        word.is_some_and(|word| word >> (archetype % 64) & 1 == 1)
    }
}

/// What all spellings of a name share. With 64 bits, two names of one level do not collide.
pub(crate) fn name_key(name: &str) -> u64 {
    xxh3_64(folded(name).as_bytes())
}

impl Blueprint {
    /// What the name with this [key](name_key) stands for.
    #[inline]
    pub(crate) fn named(&self, key: u64) -> &Named {
        static NOTHING: Named =
            Named { id: None, archetypes: Vec::new(), static_archetypes: Vec::new() };
        self.names().by_key.get(&key).unwrap_or(&NOTHING)
    }

    /// The keys of an entity's id, and of the tags of its archetype.
    #[inline]
    pub(crate) fn keys_of(&self, index: u32, archetype: u32) -> impl Iterator<Item = u64> {
        let names = self.names();
        let (tags, id) = match self.variant(archetype) {
            Some(variant) => (&variant.tag_keys, variant.id_key),
            None => (&names.of_archetypes[archetype as usize], None),
        };
        tags.iter().chain(names.of_ids.get(&index)).copied().chain(id)
    }

    #[inline]
    fn names(&self) -> &Names {
        self.names.get_or_init(|| self.gather_names())
    }

    #[cold]
    fn gather_names(&self) -> Names {
        let mut names = Names::default();
        for (&index, id) in &*self.ids {
            names.by_key.entry(name_key(id)).or_default().id = Some(index);
            names.of_ids.insert(index, name_key(id));
        }
        for (number, archetype) in (0..self.first_variant()).zip(&self.archetypes) {
            let is_static = !archetype.moves() && self.of_archetype(number).next().is_some();
            let keys = Vec::from_iter(archetype.spec.tags.iter().map(|tag| name_key(tag)));
            for &key in &keys {
                let named = names.by_key.entry(key).or_default();
                named.archetypes.resize(number as usize / 64 + 1, 0);
                named.archetypes[number as usize / 64] |= 1 << (number % 64);
                named.static_archetypes.extend(is_static.then_some(number));
            }
            names.of_archetypes.push(keys);
        }
        names
    }
}
