//! A body's state: where it is, what it stands on, and how it relates to one other body.

mod archetype;
mod velocity;

use std::hint::select_unpredictable;

use serde::{Deserialize, Serialize};
pub use velocity::jump_speed;

use crate::collision::{Corners, Sweep};
use crate::geometry::{Axis, PackedAabb};
use crate::level::Archetype;
use crate::storage::{Flags, NONE};
use crate::{Aabb, Fixed, Heading, Side, Vector};

/// The state of an entity that moves, or that play has changed.
///
/// Every tick and every snapshot goes through all of them, so it holds only what motion needs. First
/// comes what a neighbour's move reads.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[repr(C)]
pub(crate) struct Body {
    packed_bounds: PackedAabb,
    pub(crate) flags: Flags,
    /// Its entity index.
    pub(crate) index: u32,
    /// The number of its archetype. That depends on how the level was compiled, so it is not saved.
    #[serde(skip)]
    pub(crate) archetype: u32,
    /// The entity index of what it stands on.
    pub(crate) ground: u32,
    /// A body with a heading walks, and one without keeps its velocity.
    pub(crate) heading: Option<Heading>,
    pub(crate) facing: Heading,
    /// Movement left over from earlier ticks, in 1/120ths of a step, so that no speed is rounded.
    pub(crate) remainder: [i8; 2],
    /// Steps travelled in the latest tick, carrying and pushing included.
    moved: [i32; 2],
    /// In units a second.
    pub(crate) velocity: Vector,
    /// What gravity takes from the velocity in each tick, in steps a second.
    gravity: i32,
    /// Steps a tick, rightwards, that a `jumping` body keeps from moving ground until it lands.
    pub(crate) momentum: i32,
}

const _: () = assert!(size_of::<Body>() == 72);

/// What a body stands on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Ground {
    /// An entity index, or `NONE` in the air.
    pub(super) index: u32,
    pub(super) is_belt: bool,
}

impl Ground {
    pub(super) const NONE: Self = Self { index: NONE, is_belt: false };
}

impl Body {
    pub(crate) fn new(
        index: u32,
        bounds: Aabb,
        archetype_number: u32,
        archetype: &Archetype,
    ) -> Self {
        let mut body = Self {
            packed_bounds: PackedAabb::new(&bounds),
            velocity: archetype.motion.velocity,
            flags: archetype.flags | Flags::MAY_OVERLAP,
            moved: [0; 2],
            gravity: archetype.motion.gravity.per_tick().0 as i32,
            momentum: 0,
            index,
            ground: NONE,
            remainder: [0; 2],
            heading: None,
            facing: Heading::Right,
            archetype: archetype_number,
        };
        if let Some(heading) = archetype.motion.heading {
            body.head(heading);
            if archetype.flags.is_dynamic() && !archetype.flags.contains(Flags::CHARACTER) {
                body.velocity.x = heading.times(archetype.motion.speed);
            } else {
                body.heading = None;
            }
        }
        body
    }

    #[inline(always)]
    pub(crate) fn bounds(&self) -> Aabb {
        self.packed_bounds.get()
    }

    #[inline(always)]
    pub(crate) fn packed_bounds(&self) -> &PackedAabb {
        &self.packed_bounds
    }

    /// Call this only within [`change`](super::LevelState::change).
    pub(crate) fn set_bounds(&mut self, bounds: Aabb) {
        self.packed_bounds = PackedAabb::new(&bounds);
    }

    #[inline]
    pub(crate) fn head(&mut self, heading: Heading) {
        self.heading = Some(heading);
        self.face(heading);
    }

    #[inline]
    pub(crate) fn face(&mut self, heading: Heading) {
        if heading != Heading::Still {
            self.facing = heading;
        }
    }

    #[inline]
    pub(crate) fn moved(&self) -> Vector {
        Vector { x: Fixed(self.moved[0].into()), y: Fixed(self.moved[1].into()) }
    }

    /// The movement that it lends to a jump from it. A step is too sudden to count.
    #[inline]
    pub(crate) fn lent_movement(&self) -> Vector {
        let Vector { x, y } = self.moved();
        Vector::new(x, if self.flags.contains(Flags::STEPPED) { Fixed::ZERO } else { y })
    }

    #[inline]
    pub(crate) fn begin_tick(&mut self) {
        self.moved = [0; 2];
        self.flags -= Flags::HAD_TURN | Flags::LAUNCHED | Flags::PUSHED | Flags::STEPPED;
    }

    /// Whether it is a living dynamic body that has not yet moved in this tick.
    #[inline]
    pub(crate) fn awaits_turn(&self) -> bool {
        self.flags & (Flags::ALIVE | Flags::HAD_TURN) == Flags::ALIVE && self.flags.is_dynamic()
    }

    /// Whether it is still, and neither gravity nor walking at `speed` would move it.
    pub(super) fn is_at_rest(&self, speed: Fixed) -> bool {
        let is_held_up = self.flags.contains(Flags::GROUNDED) && self.gravity > 0;
        (self.velocity, self.moved, self.momentum) == (Vector::ZERO, [0; 2], 0)
            && (is_held_up || self.gravity == 0)
            && self.heading.is_none_or(|heading| heading.times(speed) == 0)
    }

    /// Forgets all motion.
    pub(crate) fn come_to_rest(&mut self) {
        (self.velocity, self.remainder, self.moved) = (Vector::ZERO, [0; 2], [0; 2]);
        self.momentum = 0;
        self.flags -= Flags::THROWN | Flags::HAS_SCALED_GRAVITY;
        self.leave_ground();
    }

    pub(crate) fn leave_ground(&mut self) {
        self.stand_on(Ground::NONE);
    }

    /// False for one that is rising, dead or kinematic.
    #[inline]
    pub(super) fn can_stand(&self) -> bool {
        self.velocity.y <= 0 && self.flags.is_dynamic() && self.flags.contains(Flags::ALIVE)
    }

    #[inline]
    pub(super) fn stand_on(&mut self, Ground { index, is_belt }: Ground) {
        let flags = Flags::GROUNDED.only_if(index != NONE) | Flags::ON_BELT.only_if(is_belt);
        self.ground = index;
        self.flags = (self.flags - Flags::GROUNDED - Flags::ON_BELT) | flags;
    }

    /// Ends a move on `ground`, which also ends a fall or a throw. A rising body stands on nothing.
    #[inline(always)]
    pub(super) fn land_on(&mut self, ground: Ground) {
        let index = select_unpredictable(self.velocity.y <= 0, ground.index, NONE);
        self.ground = index;
        // Nearly always it was on the ground already or stays in the air, and nothing else changes. One
        // predictable branch tests for that.
        let motion = self.velocity.y.0 | i64::from(self.remainder[1]) | i64::from(self.momentum);
        let flags = (self.flags & (Flags::GROUNDED | Flags::ON_BELT | Flags::THROWN)).bits();
        let on_ground = motion as u64 | (flags ^ Flags::GROUNDED.bits());
        if ground.is_belt | (select_unpredictable(index == NONE, flags, on_ground) != 0) {
            self.stand_on(Ground { index, is_belt: ground.is_belt && index != NONE });
            if index != NONE {
                (self.velocity.y, self.remainder[1], self.momentum) = (Fixed::ZERO, 0, 0);
                self.flags -= Flags::THROWN;
            }
        }
    }

    /// Whether it is carried by `carrier`, when that is at `bounds`: it stands on it and is not rising,
    /// or it climbs it. A character carries nothing deadly.
    #[inline]
    pub(super) fn rides(&self, carrier: &Self, bounds: &Aabb) -> bool {
        let is_fatal =
            self.flags.contains(Flags::DEATHTOUCH) && carrier.flags.contains(Flags::CHARACTER);
        let stands = self.ground == carrier.index
            && self.velocity.y <= 0
            && self.bounds().abuts(Side::Bottom, bounds);
        let climbs = self.flags.contains(Flags::CLIMBING)
            && carrier.flags.contains(Flags::LADDER)
            && self.bounds().overlaps(&bounds.swept((0, Fixed::STEP)));
        !is_fatal && (stands || climbs)
    }

    /// Whether it is passing through the solid `face` of something one-way, which may be a `platform`.
    pub(super) fn passes_through(&self, face: Side, platform: Option<&Self>) -> bool {
        // A platform moves before the bodies do, and must not get ahead of one that is passing through it.
        let outran = platform.is_some_and(|platform| {
            let retreat = face.part_of(self.moved() - platform.moved());
            face.part_of(platform.moved()) < 0
                && platform.bounds().gap(face, &self.bounds()) < retreat
        });
        outran || (face == Side::Top && self.flags.contains(Flags::DROPPING))
    }

    /// Whether the two overlap at any instant of the tick, if each goes steadily from where it began
    /// to where a further movement would leave it.
    pub(super) fn meets(&self, movement: Vector, other: &Self, its_movement: Vector) -> bool {
        let relative = (self.moved() + movement) - (other.moved() + its_movement);
        let sweep = Sweep::new(self.bounds().moved(-self.moved()), relative, Corners::Slip);
        sweep.meeting(&other.bounds().moved(-other.moved())).is_some()
    }

    /// Notes that it was pushed `distance` towards `side`. A rising body stops if it is pushed up
    /// faster than it rises.
    pub(super) fn note_push(&mut self, side: Side, distance: Fixed) {
        self.flags |= if side.axis() == Axis::X { Flags::PUSHED_X } else { Flags::PUSHED_Y };
        let is_outrun = self.velocity.y > 0 && self.velocity.y.per_tick() < distance;
        if side == Side::Top && is_outrun && self.flags.is_dynamic() {
            self.stop(Side::Top);
        }
    }

    /// What is left of its own `movement` after being pushed the same way. A push from behind only
    /// makes up the difference, so it does nothing to a body that was leaving as fast.
    pub(super) fn movement_after_pushes(&self, movement: Vector) -> Vector {
        let rest = |own: Fixed, moved: Fixed, flag| {
            let is_helped = self.flags.contains(flag) && own.sign() == moved.sign();
            if is_helped { own - moved.within(own.abs()) } else { own }
        };
        let moved = self.moved();
        Vector::new(
            rest(movement.x, moved.x, Flags::PUSHED_X),
            rest(movement.y, moved.y, Flags::PUSHED_Y),
        )
    }

    /// All that it passes through or touches on a move.
    #[inline]
    pub(super) fn surroundings(&self, movement: Vector) -> Aabb {
        self.bounds().swept(movement).grown(Fixed::STEP)
    }

    /// As much of `movement` as its box can make. That ends only far outside the world.
    #[inline]
    pub(super) fn limit(&self, movement: Vector) -> Vector {
        self.packed_bounds.limit(movement)
    }

    /// Moves the box, whatever is in the way. The movement is within its [`limit`](Self::limit).
    #[inline]
    pub(super) fn translate(&mut self, movement: Vector) {
        self.packed_bounds = self.packed_bounds.moved(movement);
        self.moved = [
            self.moved[0].wrapping_add(movement.x.0 as i32),
            self.moved[1].wrapping_add(movement.y.0 as i32),
        ];
    }
}
