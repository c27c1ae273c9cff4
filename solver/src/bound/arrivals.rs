//! Where and how the character may come into a level.

use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, Vector};

use super::abilities::Momentum;
use super::flood::{Flood, Mover, Start};
use super::map::Map;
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
}

impl Arrivals {
    /// The cells that `mover` gets to, in order. One that arrives in flight may rise by `throw`.
    pub(super) fn spread(
        &self,
        map: &Map,
        mover: &Mover,
        throw: f64,
        work_left: &mut usize,
    ) -> Option<Vec<usize>> {
        let seeds = self.areas.iter().flat_map(|&(area, is_in_flight)| {
            let throw = if is_in_flight { throw } else { 0.0 };
            // One that is put down in harm's way is given half its size in which to get clear.
            let is_caught = map.grid.touching(area).any(|cell| map.cells[cell].is_fatal);
            let margin = if is_caught { map.most * 0.5 } else { Vector::ZERO };
            map.grid
                .touching(area.swept(margin).swept(-margin))
                .map(move |cell| mover.flight(map, cell, Start::Thrown(throw), true))
        });
        Flood::default().run(map, mover, seeds, work_left)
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
