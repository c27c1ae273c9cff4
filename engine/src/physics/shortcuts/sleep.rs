//! Sleeping: a body whose turn would change nothing is left out of the tick until it is woken.
//!
//! It assumes that a body which had no wish to move, and was not changed by its turn, would have the
//! same turn again. A sleeping body thus looks just as it would at the end of every tick. That stops
//! being true when the body is changed ([`LevelState::wake`]), and when a blocker that touches it comes,
//! goes or moves ([`LevelState::wake_around`]). Dead bodies, and kinematic ones that are still, sleep too.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use crate::physics::body::Body;
use crate::physics::{LevelState, Physics, bits};
use crate::storage::{Flags, class};
use crate::{Aabb, Fixed, Vector};

/// A body with any of these has something to do in its next turn.
pub(super) const RESTLESS: Flags = Flags::STEERING
    .union(Flags::WANTS_CONTACTS)
    .union(Flags::PUSHED)
    .union(Flags::STEPPED)
    .union(Flags::MAY_OVERLAP)
    .union(Flags::ON_BELT)
    .union(Flags::LAUNCHED);

/// A pair with any of these is left to the rule if it so much as touches. Whether the top of a ladder
/// is solid depends on things further off.
pub(super) const SENSITIVE: Flags = Flags::WANTS_CONTACTS.union(Flags::LADDER);

/// Which bodies are awake.
#[derive(Default)]
pub(in crate::physics) struct Sleep {
    /// By slot.
    awake: FixedBitSet,
    /// Around every dynamic body that has slept. A change anywhere else wakes nobody.
    sleeper_bounds: Aabb,
    /// The first slot whose turn has yet to come in this tick. Between ticks it is past them all.
    next_turn: usize,
    /// The slots that are about to be woken. It is empty between calls.
    nearby: Vec<usize>,
}

clone_in_place!(Sleep { awake, sleeper_bounds, next_turn; nearby });

impl Sleep {
    /// So many slots, all awake.
    pub(in crate::physics) fn new(slots: usize) -> Self {
        let mut awake = FixedBitSet::with_capacity(slots);
        awake.insert_range(..);
        Self { awake, sleeper_bounds: Aabb::NOWHERE, next_turn: usize::MAX, nearby: Vec::new() }
    }

    /// The next run of slots, from `slot` on, that are awake.
    #[inline]
    pub(in crate::physics) fn next_awake(&self, slot: usize) -> Option<Range<usize>> {
        bits::next_run(&self.awake, slot)
    }

    /// Whether anyone may be asleep that a neighbour's move would wake.
    #[inline]
    pub(super) fn has_dynamic_sleepers(&self) -> bool {
        self.sleeper_bounds.left < self.sleeper_bounds.right
    }

    /// Notes that the turns have come as far as `next_turn`.
    #[inline]
    pub(in crate::physics) fn set_next_turn(&mut self, next_turn: usize) {
        self.next_turn = next_turn;
    }

    pub(in crate::physics) fn put_to_sleep(&mut self, slot: usize, body: &Body) {
        self.awake.remove(slot);
        if body.flags.contains(Flags::ALIVE) && body.flags.is_dynamic() {
            self.sleeper_bounds = self.sleeper_bounds.union(&body.bounds());
        }
    }

    /// A body that is woken before its turn must be readied for it, as it would have been if awake.
    #[inline]
    fn wake(&mut self, slot: usize, body: &mut Body) {
        if !self.awake.contains(slot) {
            self.awake.grow_and_insert(slot);
            if slot >= self.next_turn {
                body.begin_tick();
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

    /// Wakes all that a body will touch on a move.
    #[inline(always)]
    pub(in crate::physics) fn wake_along(&mut self, slot: usize, movement: Vector) {
        if self.sleep.has_dynamic_sleepers() {
            let body = &self.bodies[slot];
            self.wake_around(&body.bounds().swept(movement), body.flags);
        }
    }

    /// Wakes all that touch `area`, where something with these `flags` comes, goes or moves.
    pub(in crate::physics) fn wake_around(&mut self, area: &Aabb, flags: Flags) {
        let area = area.grown(Fixed::STEP);
        if self.sleep.sleeper_bounds.overlaps(&area) && flags.class() == class::BLOCKER {
            let Self { bodies, broad_phase, sleep, .. } = self;
            broad_phase.query(bodies, &area, class::PHYSICAL, &mut |slot| {
                let body = &bodies[slot];
                if !sleep.awake.contains(slot)
                    && body.flags.is_dynamic()
                    && body.bounds().overlaps(&area)
                {
                    sleep.nearby.push(slot);
                }
            });
            while let Some(slot) = self.sleep.nearby.pop() {
                self.wake(slot);
            }
        }
    }
}

impl Physics<'_> {
    /// After a turn in which a body had no wish to move and kept its flags, puts it to sleep if the
    /// next would go just the same way. The candidates and obstacles are still those of that turn.
    pub(in crate::physics) fn try_sleep(&mut self, slot: usize) {
        let body = &self.state.bodies[slot];
        if !self.state.shortcuts_are_off
            && self.state.sleep.next_turn == slot + 1
            && !body.flags.intersects(RESTLESS)
            && body.is_at_rest(self.level.archetype(body.archetype).motion.speed)
            && self.has_quiet_neighbours(body)
        {
            self.state.sleep.put_to_sleep(slot, &self.state.bodies[slot]);
        }
    }

    /// Whether nothing that a body touches has just moved, wants its contacts or is a ladder.
    fn has_quiet_neighbours(&self, body: &Body) -> bool {
        // The candidates count too: a one-way platform that has just come down past its feet is no obstacle.
        let (space, around) = (self.space(), body.surroundings(Vector::ZERO));
        let disturbs = |&slot: &u32| {
            let other = &self.state.bodies[slot as usize];
            (other.moved() != Vector::ZERO || other.flags.intersects(SENSITIVE))
                && space.is_match(other, &around, class::BLOCKER, space.filter(body))
        };
        !self.scratch.obstacles.iter().any(|it| it.id.flags.intersects(SENSITIVE))
            && !self.scratch.candidates.iter().any(disturbs)
    }
}
