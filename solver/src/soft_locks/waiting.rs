//! Situations that come of doing nothing: a raft has left, water has risen, or a timer has run out.

use gamma_engine::rules::{Rule, Trigger};
use gamma_engine::{Entity, EntityRef, Input, TICKS_PER_SECOND, Vector, World};

use super::Analysis;
use crate::info::Motion;
use crate::roam::Interest;
use crate::rules;

pub(super) const TICKS_BETWEEN_LOOKS: usize = 10 * TICKS_PER_SECOND as usize;
const LONGEST_WAIT: usize = 300 * TICKS_PER_SECOND as usize;
/// A platform that has kept its velocity for so many seconds counts as gone.
const SECONDS_ADRIFT: i32 = 120;

impl Analysis<'_> {
    /// Does nothing from a candidate, if its level can change by itself, until that leads out of its stage.
    pub(super) fn wait(&mut self, index: usize) {
        let mut world = self.candidates.all[index].world.clone();
        let is_timer = |rule: &Rule| {
            matches!(rule.trigger, Trigger::Every(_)) && rules::applies_in(rule, world.level())
        };
        if drifting(&world).next().is_none() && !world.game().rules().iter().any(is_timer) {
            return;
        }
        for ticks in (TICKS_BETWEEN_LOOKS..=LONGEST_WAIT).step_by(TICKS_BETWEEN_LOOKS) {
            (0..TICKS_BETWEEN_LOOKS).for_each(|_| world.step(&[Input::NONE]));
            self.budget.spend(TICKS_BETWEEN_LOOKS as u64, &world);
            let interest = self.consider(index, &world, || vec![Input::NONE; ticks]);
            if interest == Interest::OutOfBounds || self.budget.is_spent() {
                return;
            }
        }
    }
}

/// The platforms of the level being played that count as gone.
pub(super) fn drifted_away(world: &World) -> impl Iterator<Item = Entity> {
    let length = |vector: Vector| vector.x.abs() + vector.y.abs();
    drifting(world).filter_map(move |it| {
        let travelled = it.bounds().position() - it.home()?.position();
        (length(travelled) >= length(it.velocity()) * SECONDS_ADRIFT).then(|| it.handle())
    })
}

fn drifting(world: &World) -> impl Iterator<Item = EntityRef<'_>> {
    let placed = world.entities().filter(|it| it.velocity() != Vector::ZERO && it.home().is_some());
    placed.filter(|&it| Motion::of(it) == Motion::Drifting)
}
