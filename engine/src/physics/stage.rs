use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};

use super::{Body, Space};
use crate::collision::BodyGrid;
use crate::level::{Blueprint, Flags, NONE, class};
use crate::world::{Pair, Tables};
use crate::{Aabb, Name, Vector};

/// All that play has changed in one level.
///
/// An entity that has never changed is a *fixture*: it lies in the level's index, and costs one bit
/// here. The first change other than death *lifts* it into a body.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Stage {
    /// By slot. The characters come first.
    pub(crate) bodies: Vec<Body>,
    /// Slots for the next entities to be spawned.
    pub(crate) vacant: Vec<u32>,
    /// By entity index: the fixtures that are dead or lifted.
    #[serde(with = "bits")]
    pub(crate) gone: FixedBitSet,
    /// The entity index and the slot of each lifted fixture, in order.
    pub(crate) lifted: Vec<(u32, u32)>,
    /// Tags with no flag that were added or removed in play, in order of entity index and then of name.
    pub(crate) tag_edits: Vec<(u32, Name, bool)>,
    /// The contacts that lasted to the end of the latest tick, in order.
    pub(crate) touching: Vec<Pair>,
    pub(crate) random: u64,
    /// Serialised apart, because only the level knows its types.
    #[serde(skip)]
    pub(crate) tables: Tables,
    /// Every living body. It follows from `bodies`.
    #[serde(skip)]
    pub(crate) grid: BodyGrid,
    /// While bodies move: a box around all the prominent ones. Outside it, a faint one need not look for them.
    #[serde(skip)]
    pub(super) bustle: Aabb,
}

clone_in_place!(Stage {
    bodies,
    vacant,
    gone,
    lifted,
    tag_edits,
    touching,
    random,
    tables,
    grid,
    bustle
});

impl Stage {
    /// The level as it is before play.
    pub(crate) fn new(level: &Blueprint) -> Self {
        let mut stage = Self {
            gone: FixedBitSet::with_capacity(level.placed.len()),
            tables: Tables::new(level),
            ..Self::default()
        };
        stage
            .bodies
            .reserve_exact(level.placed.iter().filter(|placed| placed.slot != NONE).count());
        for (placed, index) in level.placed.iter().zip(0..) {
            let kind = level.kind(placed.kind);
            if placed.row != NONE {
                stage.tables.add_row(kind.table, index);
            }
            if placed.slot != NONE {
                stage.bodies.push(Body::new(index, placed.bounds, placed.kind, kind, placed.row));
            } else if !kind.flags.contains(Flags::ALIVE) {
                stage.gone.insert(index as usize);
            }
        }
        stage.index_bodies();
        for slot in 0..stage.bodies.len() {
            stage.find_footing(level, slot);
        }
        stage
    }

    pub(crate) fn index_bodies(&mut self) {
        self.grid = BodyGrid::default();
        (0..self.bodies.len()).for_each(|slot| self.change(slot, |_| {}));
    }

    /// Changes a body in any way, and keeps the grid true.
    pub(crate) fn change(&mut self, slot: usize, edit: impl FnOnce(&mut Body)) {
        self.grid.remove(slot);
        let body = &mut self.bodies[slot];
        edit(body);
        if body.flags.contains(Flags::ALIVE) {
            self.grid.insert(slot, &body.bounds, body.flags.class());
            body.widen(&mut self.bustle);
        }
    }

    /// Moves a living body, with no thought for what is in the way.
    #[inline(always)]
    pub(crate) fn translate(&mut self, slot: usize, movement: Vector) {
        let body = &mut self.bodies[slot];
        body.translate(movement);
        self.grid.follow(slot, body.bounds.position());
        body.widen(&mut self.bustle);
    }

    /// Looks again at what a body stands on.
    pub(crate) fn find_footing(&mut self, level: &Blueprint, slot: usize) {
        let ground = Space { level, stage: self }.ground_of(slot);
        self.bodies[slot].stand_on(ground);
    }

    /// The slot of an entity's body, which a fixture is given now. Terrain cannot have one.
    #[inline]
    pub(crate) fn lift(&mut self, level: &Blueprint, index: u32) -> Option<usize> {
        let space = Space { level, stage: self };
        match space.slot(index) {
            None if !space.is_terrain(index) => Some(self.give_body(level, index)),
            slot => slot,
        }
    }

    fn give_body(&mut self, level: &Blueprint, index: u32) -> usize {
        let (placed, slot) = (&level.placed[index as usize], self.bodies.len());
        self.bodies.push(Body::new(
            index,
            placed.bounds,
            placed.kind,
            level.kind(placed.kind),
            placed.row,
        ));
        let alive = !self.gone.put(index as usize);
        self.change(slot, |body| body.flags.set(Flags::ALIVE, alive));
        let at = self.lifted.partition_point(|&(other, _)| other < index);
        self.lifted.insert(at, (index, slot as u32));
        slot
    }

    /// The next number of a SplitMix64 sequence, scaled to lie below `bound`.
    #[inline]
    pub(crate) fn random_below(&mut self, bound: u32) -> u32 {
        self.random = self.random.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.random ^ self.random >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        (((mixed >> 32) * u64::from(bound)) >> 32) as u32
    }
}

impl Body {
    /// Makes `bustle` hold this body, if it is prominent.
    #[inline(always)]
    pub(super) fn widen(&self, bustle: &mut Aabb) {
        if self.flags.class() == class::PROMINENT && !bustle.contains(&self.bounds) {
            *bustle = bustle.union(&self.bounds);
        }
    }
}

/// A set of bits as its length and the positions of its ones, whatever the machine's word size.
pub(crate) mod bits {
    use fixedbitset::FixedBitSet;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub(crate) fn serialize<S: Serializer>(
        bits: &FixedBitSet,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        (bits.len(), bits.ones().collect::<Vec<_>>()).serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<FixedBitSet, D::Error> {
        let (length, ones) = <(usize, Vec<usize>)>::deserialize(deserializer)?;
        if length > 4 * crate::Level::MAX_ENTITIES || ones.iter().any(|&one| one >= length) {
            return Err(D::Error::custom("a bit is out of range"));
        }
        let mut bits = FixedBitSet::with_capacity(length);
        bits.extend(ones);
        Ok(bits)
    }
}
