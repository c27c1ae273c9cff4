//! What each id and tag of a level stands for as the level starts.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::Blueprint;
use crate::folded;

/// The entity that has a name as its id, and the archetypes that have it as a tag.
#[derive(Clone, Default)]
pub(crate) struct Named {
    pub(crate) id: Option<u32>,
    /// Whether it is the id of a spec that was spawned.
    pub(crate) is_spawned_id: bool,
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
        static NOTHING: Named = Named {
            id: None,
            is_spawned_id: false,
            archetypes: Vec::new(),
            static_archetypes: Vec::new(),
        };
        self.names.get_or_init(|| self.gather_names()).get(&key).unwrap_or(&NOTHING)
    }

    #[cold]
    fn gather_names(&self) -> FxHashMap<u64, Named> {
        let mut names = FxHashMap::<u64, Named>::default();
        for (&index, id) in &*self.ids {
            names.entry(name_key(id)).or_default().id = Some(index);
        }
        for id in self.variants.iter().filter_map(|variant| variant.id.as_ref()) {
            names.entry(name_key(id)).or_default().is_spawned_id = true;
        }
        for (number, archetype) in (0_u32..).zip(self.archetypes.iter()) {
            let is_static = !archetype.moves() && self.of_archetype(number).next().is_some();
            for tag in &archetype.spec.tags {
                let named = names.entry(name_key(tag)).or_default();
                named.archetypes.resize(number as usize / 64 + 1, 0);
                named.archetypes[number as usize / 64] |= 1 << (number % 64);
                named.static_archetypes.extend(is_static.then_some(number));
            }
        }
        names
    }
}
