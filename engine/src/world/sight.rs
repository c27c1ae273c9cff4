//! How far an entity is from the characters, and whether a wall is between them.

use std::borrow::Borrow;

use super::{EntityRef, EntityView, World};
use crate::collision::Solidity;
use crate::storage::class;
use crate::{Aabb, Fixed, Vector};

impl<W: Borrow<World>> EntityView<W> {
    /// The living character, other than itself, whose centre is nearest to its own.
    #[inline]
    pub fn nearest_character(&self) -> Option<EntityRef<'_>> {
        let center = self.bounds().center();
        self.other_characters().min_by_key(|it| {
            let way = it.bounds().center() - center;
            i128::from(way.x.0).pow(2) + i128::from(way.y.0).pow(2)
        })
    }

    /// Whether the line from its centre to another's is clear of walls. Bodies and one-way
    /// platforms hide nothing, and nor does what is on a layer that this entity passes through.
    pub fn sees(&self, other: EntityRef) -> bool {
        let [from, to] = [self.bounds(), other.bounds()].map(|it| it.center());
        let area = Aabb::at(from, Vector::ZERO).swept(to - from).grown(Fixed::STEP);
        let mut is_clear = true;
        self.space().each(&area, class::BLOCKER, self.archetype().filter, |it, bounds| {
            let is_wall = it.flags.solidity() == Solidity::Solid && !it.flags.is_dynamic();
            let is_an_end = it.index == self.entity.index || it.index == other.entity.index;
            is_clear = is_clear && (!is_wall || is_an_end || is_beside_line(bounds, from, to));
        });
        is_clear
    }

    #[inline]
    pub(crate) fn other_characters(&self) -> impl Iterator<Item = EntityRef<'_>> {
        self.world_ref().characters().filter(|it| it.is_alive() && it.entity != self.entity)
    }
}

/// Whether all of a box lies strictly on one side of the line through two points. A line along the
/// seam between two tiles therefore meets both.
fn is_beside_line(bounds: &Aabb, from: Vector, to: Vector) -> bool {
    let (way, Aabb { left, bottom, right, top }) = (to - from, *bounds);
    let sides = [(left, bottom), (right, bottom), (left, top), (right, top)].map(|(x, y)| {
        let [up, across] = [(way.x, y - from.y), (way.y, x - from.x)]
            .map(|(one, other)| i128::from(one.0) * i128::from(other.0));
        up.cmp(&across)
    });
    sides[0].is_ne() && sides.iter().all(|&side| side == sides[0])
}
