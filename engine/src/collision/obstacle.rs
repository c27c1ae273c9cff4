//! The boxes that a mover can meet, and which of their faces stop it.

use std::hint::select_unpredictable;

use crate::{Aabb, Fixed, Side};

/// Which faces of a box stop a mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solidity {
    /// All four.
    Solid,
    /// Only this one, and only for a mover that is wholly outside it.
    OneWay(Side),
    /// None: it is touched, and passed through.
    Open,
}

impl Solidity {
    /// Whether a mover is stopped by this face.
    #[inline]
    pub fn stops_at(self, face: Side) -> bool {
        self == Self::Solid || self == Self::OneWay(face)
    }
}

/// A box that a mover can meet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obstacle<Id> {
    /// Tells it from the others, and breaks ties.
    pub id: Id,
    /// Where it is.
    pub bounds: Aabb,
    /// Which of its faces stop a mover.
    pub solidity: Solidity,
}

impl<Id: Copy> Obstacle<Id> {
    /// A box that stops a mover from every side.
    pub fn solid(id: Id, bounds: Aabb) -> Self {
        Self { id, bounds, solidity: Solidity::Solid }
    }

    /// Whether `mover` stands on it.
    #[inline]
    pub(crate) fn supports(&self, mover: &Aabb) -> bool {
        self.stops(mover, Side::Bottom)
    }

    /// How much of `mover` stands on it; zero or less if none.
    #[inline(always)]
    pub(crate) fn width_under(&self, mover: &Aabb) -> Fixed {
        let width = self.bounds.intersection(mover).size().x;
        let is_level = (self.bounds.top == mover.bottom) & self.solidity.stops_at(Side::Top);
        select_unpredictable(is_level, width, Fixed::ZERO)
    }

    /// Whether it lies flat against `side` of `mover`, with a solid face.
    #[inline]
    pub(crate) fn stops(&self, mover: &Aabb, side: Side) -> bool {
        mover.abuts(side, &self.bounds) && self.solidity.stops_at(side.opposite())
    }

    /// A key to sort by. Cells of one kind of terrain share an id, so their places break the tie.
    pub(crate) fn order(&self) -> (Id, Fixed, Fixed) {
        (self.id, self.bounds.bottom, self.bounds.left)
    }
}

/// Somewhere to look for obstacles: a slice, searched one by one, or an index.
pub trait Obstacles {
    /// What names an obstacle.
    type Id: Copy + Ord;

    /// Visits each obstacle that overlaps `area`, once, in any order.
    fn each_in(&self, area: Aabb, visit: impl FnMut(Obstacle<Self::Id>));
}

impl<Id: Copy + Ord> Obstacles for [Obstacle<Id>] {
    type Id = Id;

    fn each_in(&self, area: Aabb, visit: impl FnMut(Obstacle<Id>)) {
        self.iter().filter(|obstacle| obstacle.bounds.overlaps(&area)).copied().for_each(visit);
    }
}
