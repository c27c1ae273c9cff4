//! Where and how the character may come into a level.

use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, Vector};

use super::abilities::{Abilities, Momentum};
use super::flight::{Flight, Start};
use super::map::Map;
use super::mover::Mover;
use crate::info::{LevelInfo, Motion};

/// The ways in which the character may be put down in a level.
#[derive(Default)]
pub(super) struct Arrivals {
    /// Where its bottom-left corner may be, and whether it may be in flight there.
    pub(super) areas: Vec<(Aabb, bool)>,
    pub(super) momentum: Momentum,
    /// Whether it may come in after the game has begun, which revives what reincarnates.
    pub(super) is_revisited: bool,
    /// Whether it may be put down at `main`, because it does not fit somewhere else.
    pub(super) falls_back: bool,
    /// Whether it may be put back wherever it last stood, after dying beyond an open edge.
    pub(super) is_retreated_to: bool,
    /// A checkpoint that it had before the proof began, until it has come into the level.
    pub(super) checkpoint: Option<Vector>,
}

impl Arrivals {
    /// The flights with which `mover` comes in.
    pub(super) fn flights(
        &self,
        map: &Map,
        mover: &Mover,
        abilities: &Abilities,
    ) -> impl Iterator<Item = Flight> {
        let Momentum { rise, lift, .. } = abilities.peak;
        self.areas.iter().flat_map(move |&(area, is_in_flight)| {
            // One that is put down in harm's way is given half its size in which to get clear.
            let is_caught = map.grid.touching(area).any(|cell| map.cells[cell].is_fatal);
            let margin = if is_caught { map.most * 0.5 } else { Vector::ZERO };
            let area = area.swept(margin).swept(-margin);
            map.grid.touching(area).map(move |cell| {
                let Aabb { bottom: low, top: from, .. } = area.intersection(&map.grid.square(cell));
                let thrown = |height| Start::Thrown { height, from };
                let start = match () {
                    () if is_in_flight => thrown(abilities.height_for(rise)),
                    // Coyote time outlasts a death, and so does the speed of the lift that it left.
                    () if lift > 0.0 && map.cells[cell].ground.is_none() => {
                        thrown(abilities.boosted_jump(lift))
                    }
                    () => Start::Jump { low, high: from },
                };
                Flight::new(mover, map, cell, start, true)
            })
        })
    }
}

/// Whether a solid, other than a dynamic body, may ever overlap a character whose bottom-left corner
/// is in `area`.
pub(super) fn may_be_blocked(info: &LevelInfo, area: Aabb) -> bool {
    let area = area.swept(info.world.character().bounds().size());
    let mut solids = info.objects.iter().filter(|it| it.role.solidity == Solidity::Solid);
    solids.any(|solid| match solid.role.motion {
        Motion::Static => solid.bounds.overlaps(&area),
        Motion::Dynamic => false,
        _ => info.zones(solid).iter().any(|zone| zone.overlaps(&area)),
    })
}

pub(super) fn point(position: Vector) -> Aabb {
    Aabb::at(position, Vector::ZERO)
}
