//! Bodies whose tick would change nothing are left out of it, until something disturbs them.
//!
//! Who sleeps is no part of the state. A sleeper looks just as it would at the end of every tick.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::bustle::Bustle;
use super::{Body, LevelState, Physics};
use crate::collision::Solidity;
use crate::level::{Flags, class};
use crate::{Aabb, Fixed, Side, Vector};

#[derive(Default)]
pub(super) struct Sleep {
    /// By slot.
    awake: FixedBitSet,
    /// Of every body that has slept.
    pub(super) bustle: Bustle,
    /// Around every free body that has slept; only there can a change disturb one.
    dormitory: Aabb,
    /// The first slot whose turn has yet to come in this tick. It is past them all but while bodies move.
    pub(super) next_turn: usize,
}

clone_in_place!(Sleep { awake, bustle, dormitory, next_turn });

impl Sleep {
    /// So many slots, all awake.
    pub(super) fn new(slots: usize) -> Self {
        let mut awake = FixedBitSet::with_capacity(slots);
        awake.insert_range(..);
        Self { awake, bustle: Bustle::default(), dormitory: Aabb::NOWHERE, next_turn: usize::MAX }
    }

    /// The next run of slots, from `slot` on, that are awake.
    #[inline(always)]
    pub(super) fn next_awake(&self, slot: usize) -> Option<Range<usize>> {
        super::bits::next_run(&self.awake, slot)
    }

    /// Whether anyone may be asleep that a neighbour's move would wake.
    #[inline(always)]
    pub(super) fn has_light_sleepers(&self) -> bool {
        self.dormitory.left < self.dormitory.right
    }

    /// Notes whose turn it is. The characters have the first slots, but the last turns.
    #[inline]
    pub(super) fn note_turn(&mut self, slot: usize) {
        self.next_turn = self.next_turn.max(slot + 1);
    }

    #[inline]
    fn wake(&mut self, slot: usize, body: &mut Body) {
        if !self.awake.contains(slot) {
            self.awake.grow_and_insert(slot);
            if slot >= self.next_turn {
                body.begin_tick();
            }
        }
    }

    pub(super) fn admit(&mut self, slot: usize, body: &Body) {
        self.awake.remove(slot);
        if body.flags.contains(Flags::ALIVE) {
            self.bustle.mark(body);
            if body.flags.is_dynamic() {
                self.dormitory = self.dormitory.union(&body.bounds);
            }
        }
    }
}

impl LevelState {
    /// Call this before changing a body outside its own turn.
    #[inline]
    pub(crate) fn wake(&mut self, slot: usize) {
        self.sleep.wake(slot, &mut self.bodies[slot]);
    }

    /// Wakes all that touch `area`, where something with these `flags` comes, goes or moves.
    #[inline]
    pub(super) fn disturb(&mut self, area: &Aabb, flags: Flags) {
        let area = area.grown(Fixed::STEP);
        if self.sleep.dormitory.overlaps(&area) && flags.class() == class::BLOCKER {
            self.wake_all_in(&area);
        }
    }

    fn wake_all_in(&mut self, area: &Aabb) {
        self.traffic.grid.each_near(area, class::PHYSICAL, None, |slot| {
            let body = &mut self.bodies[slot];
            if body.flags.is_dynamic() && body.bounds.overlaps(area) {
                self.sleep.wake(slot, body);
            }
        });
    }
}

/// A body with any of these has something to do in its next turn.
pub(super) const RESTLESS: Flags = Flags::STEERING
    .union(Flags::WANTS_CONTACTS)
    .union(Flags::SHOVED)
    .union(Flags::ON_BELT)
    .union(Flags::LAUNCHED);

impl Physics<'_> {
    /// After a turn in which a body had no wish to move and kept its flags, puts it to sleep if the
    /// next would go just the same way. `near` is still its own.
    pub(super) fn doze(&mut self, slot: usize) {
        let body = &self.state.bodies[slot];
        let is_own_turn = self.state.sleep.next_turn == slot + 1;
        let is_at_rest = body.is_at_rest(self.level.archetype(body.archetype).motion.speed);
        if is_own_turn && is_at_rest && self.stays_put(slot) && self.is_left_in_peace(slot) {
            self.state.sleep.admit(slot, &self.state.bodies[slot]);
        }
    }

    /// Whether all that it touches will be the same to it in the next tick, unless it changes.
    fn is_left_in_peace(&self, slot: usize) -> bool {
        // Whether a ladder's top is solid depends on things further off.
        let unsettling = Flags::WANTS_CONTACTS | Flags::LADDER;
        let mut is_quiet = self.scratch.near.iter().all(|it| !it.id.flags.intersects(unsettling));
        // A one-way platform that has just come down past its feet is not among `near`.
        let around = self.state.bodies[slot].bounds.grown(Fixed::STEP);
        self.space().each_neighbour(slot, &around, class::BLOCKER, |_, other| {
            is_quiet &= other.moved() == Vector::ZERO;
        });
        is_quiet
    }

    /// Whether it is clear of all solids, or else hemmed in on every side with no way to work free.
    fn stays_put(&self, slot: usize) -> bool {
        let body = &self.state.bodies[slot];
        let is_barred = |side| {
            let mut near = self.scratch.near.iter();
            near.any(|other| other.solidity == Solidity::Solid && other.stops(&body.bounds, side))
        };
        !body.flags.contains(Flags::UNSETTLED)
            || (body.flags.contains(Flags::SOLID) && Side::ALL.into_iter().all(is_barred))
    }
}
