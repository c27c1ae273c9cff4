//! Suspending a body's steering, as a knock-back or a rope does.

use super::{EntityMut, EntityView, World};
use crate::storage::Flags;
use crate::{Entity, Fixed, Heading, Vector};

impl<W: std::borrow::Borrow<World>> EntityView<W> {
    /// Whether its steering is [suspended](EntityMut::suspend_steering).
    pub fn is_steering_suspended(&self) -> bool {
        self.flags().contains(Flags::SUSPENDED)
    }
}

impl EntityMut<'_> {
    /// Leaves a body's velocity to gravity, solids and its other blocks, for the rest of this tick
    /// and so many more. With zero, it steers again at once.
    ///
    /// Meanwhile it does not walk or jump by its tags. Its blocks of [`Phase::Control`](crate::Phase),
    /// such as running, see no input and cannot change its velocity. Death or a door ends this early.
    pub fn suspend_steering(&mut self, ticks: u32) {
        if self.is_body() && self.is_alive() {
            self.world.set_suspension(self.entity, ticks);
        }
    }

    /// Throws it away from a point, and [suspends its steering](Self::suspend_steering) for so many
    /// ticks. `velocity` is as for a throw to the right. From straight above or below, it goes backwards.
    pub fn knock_back(&mut self, from: impl Into<Vector>, velocity: impl Into<Vector>, ticks: u32) {
        let (offset, velocity): (Fixed, Vector) =
            (self.bounds().center().x - from.into().x, velocity.into());
        let away = if offset == 0 { self.facing().reversed() } else { Heading::of(offset) };
        if self.is_body() {
            self.launch((away.times(velocity.x), velocity.y));
            self.suspend_steering(ticks);
        }
    }
}

impl World {
    pub(super) fn set_suspension(&mut self, entity: Entity, ticks: u32) {
        let suspensions = &mut self.visit.suspensions;
        match (suspensions.binary_search_by_key(&entity, |it| it.0), ticks) {
            (Err(_), 0) => return,
            (Ok(at), 0) => _ = suspensions.remove(at),
            (Ok(at), _) => suspensions[at].1 = ticks,
            (Err(at), _) => suspensions.insert(at, (entity, ticks)),
        }
        self.flag_as_suspended(entity, ticks > 0);
    }

    /// Counts the suspensions down, as a tick begins.
    #[inline]
    pub(super) fn run_down_suspensions(&mut self) {
        if self.visit.suspensions.is_empty() {
            return;
        }
        let mut suspensions = std::mem::take(&mut self.visit.suspensions);
        for (entity, _) in suspensions.extract_if(.., |it| it.1 == 0) {
            self.flag_as_suspended(entity, false);
        }
        suspensions.iter_mut().for_each(|(_, left)| *left -= 1);
        self.visit.suspensions = suspensions;
    }

    fn flag_as_suspended(&mut self, entity: Entity, is_suspended: bool) {
        let slot = self.space().holds(entity).then(|| self.space().slot(entity.index)).flatten();
        if let Some(slot) = slot {
            self.state.wake(slot);
            self.state.bodies[slot].flags.set(Flags::SUSPENDED, is_suspended);
        }
    }
}
