//! Knowing an entity by its place, as saves do, since indexes and handles do not last.
//!
//! A placed entity is known by where it starts, and a spawned one by where it is. Several may share a
//! place, so each has a rank among those. The invariant is that resuming keeps every rank: saves list
//! spawned entities in their [`spawn_order`], and they are spawned again in that order.

use rustc_hash::FxHashMap;

use super::Identity;
use super::variants::spec_of;
use crate::level::digest;
use crate::physics::{Body, Space};
use crate::storage::Flags;
use crate::{Entity, Fixed, Name, Vector};

/// The entities of a world's levels, sorted by place when first asked for. It does not follow later
/// changes to the world.
#[derive(Default)]
pub(crate) struct Places {
    /// By the number of the level, and by whether they were spawned.
    sorted: FxHashMap<(u16, bool), Vec<(Place, Entity)>>,
}

type Place = (Fixed, Fixed);

impl Places {
    /// In order of rank: the placed entities that start at `place`, or the spawned ones there that
    /// saves keep.
    pub(super) fn at(
        &mut self,
        space: Space,
        are_spawned: bool,
        place: Vector,
    ) -> impl Iterator<Item = Entity> + use<'_> {
        let sort = || if are_spawned { spawned(space) } else { placed(space) };
        let all = self.sorted.entry((space.level.number, are_spawned)).or_insert_with(sort);
        let place = key(place);
        let from_there = &all[all.partition_point(|it| it.0 < place)..];
        from_there.iter().take_while(move |it| it.0 == place).map(|it| it.1)
    }
}

fn placed(space: Space) -> Vec<(Place, Entity)> {
    let homes = space.level.placed.iter().map(|it| key(it.bounds().position()));
    let mut all: Vec<_> = homes.zip((0..).map(|index| space.entity(index))).collect();
    all.sort_by_key(|it| it.0);
    all
}

fn spawned(space: Space) -> Vec<(Place, Entity)> {
    let is_spawned = |body: &&Body| body.index as usize >= space.level.placed.len();
    let kept = space.state.bodies.iter().filter(is_spawned).filter(|body| is_kept(space, body));
    let mut all: Vec<_> =
        kept.map(|body| (key(body.bounds().position()), space.entity(body.index))).collect();
    all.sort_by_cached_key(|it| spawn_order(space, it.1.index));
    all
}

fn key(place: Vector) -> Place {
    (place.x, place.y)
}

/// What spawned entities are sorted by. Their own order depends on which slots were free.
pub(super) fn spawn_order(space: Space, index: u32) -> (Place, Name, u64) {
    let prefab = Identity::of(space, index).prefab().unwrap_or_default();
    (key(space.bounds(index).position()), prefab.into(), digest(&spec_of(space, index)))
}

/// Whether saves keep a body's place. Of the dead, only what reincarnates comes back where it died.
pub(super) fn is_kept(space: Space, body: &Body) -> bool {
    match space.home(body.index) {
        Some(_) => body.flags.intersects(Flags::ALIVE | Flags::REINCARNATE),
        None => {
            body.flags.contains(Flags::ALIVE)
                && !space.archetype(body.index).spec.has_tag("projectile")
        }
    }
}
