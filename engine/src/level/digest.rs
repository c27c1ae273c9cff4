//! Digests of a level, which are the same on every machine and in every build.

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::{Archetype, Blueprint};
use crate::Spec;

pub(crate) fn digest(value: &impl Serialize) -> u64 {
    xxh3_64(&postcard::to_stdvec(value).expect("levels are plain values"))
}

impl Archetype {
    /// A digest of its spec's fields. Saves hold this, so it must not change.
    pub(crate) fn fields_digest(&self) -> u32 {
        digest(&self.spec.fields().collect::<Vec<_>>()) as u32
    }
}

impl Blueprint {
    /// A digest of where its entities and its terrain are. Saves hold this, so it must not change.
    pub(crate) fn layout(&self) -> u32 {
        *self.base.as_deref().unwrap_or(self).layout.get_or_init(|| {
            let (origin, _, rows) = self.tiles.shape();
            let rows: Vec<_> = (0..rows).map(|row| digest(&self.tiles.row(row))).collect();
            let boxes: Vec<_> = self.placed.iter().map(|placed| placed.bounds()).collect();
            digest(&(origin, rows, boxes)) as u32
        })
    }

    /// A digest of everything that it was made from, but for the code of blocks and closures.
    pub(crate) fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| {
            let of_spec = |spec: &Spec| {
                let fields: Vec<_> = spec.fields().collect();
                digest(&(fields, &spec.tags, spec.behaviours().collect::<Vec<_>>()))
            };
            let specs: Vec<_> = self.archetypes.iter().map(|it| of_spec(&it.spec)).collect();
            let types: Vec<_> = self.types.iter().map(|(name, it)| (name, of_spec(it))).collect();
            let spec = |archetype: u32| specs[archetype as usize];
            let placed: Vec<_> = self.placed.iter().map(|it| spec(it.archetype)).collect();
            let prefabs = self.prefabs.iter().map(|it| (&it.name, it.size, spec(it.archetype)));
            let mut spawns: Vec<_> = self.spawns.iter().collect();
            spawns.sort_by_key(|(name, _)| name);
            let prefabs: Vec<_> = prefabs.collect();
            digest(&(&self.name, self.layout(), placed, prefabs, types, spawns, &self.ids))
        })
    }
}
