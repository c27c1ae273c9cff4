//! Carrying the riders of a body that has made a move of its own.
//!
//! [`Body::rides`](super::Body::rides) says who is a rider. The carrier has moved already, so its
//! riders cannot hold it back. They follow as a push group, along x and then along y, each as far as
//! it can go. They carry their own riders, and push nothing. A kinematic body does not come here: it
//! is in one push group with its riders.

use super::push_group::Demand;
use super::{Physics, Space};
use crate::storage::{Flags, class};
use crate::{Fixed, Side, Vector};

impl Physics<'_> {
    /// Lists in `scratch.riders` the candidates that stood on a body before it moved by `movement`.
    pub(super) fn find_riders(&mut self, carrier: usize, movement: Vector) {
        let space = Space { level: self.level, state: self.state };
        let body = &space.state.bodies[carrier];
        let start = body.bounds().moved(-movement);
        let top = start.beyond(Side::Top, Fixed::STEP);
        for &slot in &self.scratch.candidates {
            let other = &space.state.bodies[slot as usize];
            if other.rides(body, &start)
                && space.is_match(other, &top, class::PHYSICAL, space.filter(body))
            {
                self.scratch.riders.push(slot as usize);
            }
        }
    }

    /// Takes `scratch.riders` along by the `movement` of their `carrier`, and empties that list.
    #[inline(always)]
    pub(super) fn carry(&mut self, carrier: usize, movement: Vector) {
        if !self.scratch.riders.is_empty() {
            self.move_riders(carrier, movement);
        }
    }

    #[inline(never)]
    fn move_riders(&mut self, carrier: usize, movement: Vector) {
        let mut riders = std::mem::take(&mut self.scratch.riders);
        let carries =
            self.state.bodies[carrier].flags.contains(Flags::SOLID) && movement != Vector::ZERO;
        if carries && !self.try_fast_carry(&mut riders, movement) {
            for (side, distance) in movement.legs() {
                self.with_push_group(|physics, group| {
                    for &rider in &riders {
                        group.join(rider, Demand::carry(distance), rider);
                    }
                    physics.solve_over_slopes(group, side, Flags::empty());
                    physics.apply(group, side);
                    physics.lower_onto_slopes();
                });
            }
            riders.iter().for_each(|&rider| self.state.update_ground(self.level, rider));
        }
        riders.clear();
        self.scratch.riders = riders;
    }
}
