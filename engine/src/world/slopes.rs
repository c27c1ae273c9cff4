//! Asking about slopes.

use std::borrow::Borrow;

use super::{EntityView, World};
use crate::collision::Ramp;
use crate::geometry::Axis;
use crate::{Aabb, Fixed, Side};

impl<W: Borrow<World>> EntityView<W> {
    /// Whether it is a slope, or a box of one, so that bodies step onto it and off it.
    pub fn is_slope(&self) -> bool {
        self.flags().is_slope()
    }

    /// The side on which it is high, if it is a ramp.
    pub fn uphill(&self) -> Option<Side> {
        self.flags().uphill()
    }

    /// The boxes that it is made of when it fills `area`, which is its [`bounds`](Self::bounds) or a
    /// cell of terrain. A ramp is a row of columns, and anything else is `area` itself.
    pub fn boxes(&self, area: Aabb) -> impl Iterator<Item = Aabb> + use<W> {
        let ramp = self.uphill().map(|side| Ramp::new(area, side).columns_in(area));
        ramp.is_none().then_some(area).into_iter().chain(ramp.into_iter().flatten())
    }

    /// How far slopes would lift it in going `distance` to the left or the right; zero if they would
    /// not. [`room`](Self::room) and [`solids_in`](Self::solids_in) count a slope's steps like any
    /// other box, and this tells them from a wall.
    pub fn slope_ahead(&self, side: Side, distance: impl Into<Fixed>) -> Fixed {
        let slot = self.space().slot(self.entity.index).filter(|_| side.axis() == Axis::X);
        let walk = slot.and_then(|slot| self.space().walk(slot, side, distance.into()));
        walk.map_or(Fixed::ZERO, |walk| walk.highest)
    }
}
