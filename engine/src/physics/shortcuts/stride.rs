//! A short walk over slopes, worked out from one query and not step by step.
//!
//! It assumes that the rule leaves a grounded body on the highest box under it, and only notes that
//! it has stepped and been raised, provided that each change of level on the way is a step. That is
//! false if a contact is wanted, if another body is near, and among belts and one-way things. It
//! remembers nothing.

use super::fast_move::EXCLUDED;
use super::sleep::SENSITIVE;
use crate::collision::Obstacle;
use crate::physics::ground::GroundPicker;
use crate::physics::query::Collider;
use crate::physics::skirts::LONGEST_SKIRT;
use crate::physics::steps::HIGHEST_STEP;
use crate::physics::{Physics, Space};
use crate::storage::{Flags, class};
use crate::{Aabb, Fixed, Side, Vector};

/// On a slope of 45°, this is as far as a body can go within the height of one step.
const LONGEST_STRIDE: Fixed = Fixed(Fixed::STEPS_PER_UNIT * 3 / 16);

impl Physics<'_> {
    /// Makes a body's own move, if that is a stride.
    #[inline(never)]
    pub(in crate::physics) fn try_stride(&mut self, slot: usize, wanted: Vector) -> Option<()> {
        let (space, body) = (self.space(), &self.state.bodies[slot]);
        let is_walking = wanted.x != 0 && wanted.y == 0 && body.flags.contains(Flags::GROUNDED);
        // Away from slopes, a fast move is quicker still.
        if !is_walking || body.flags.intersects(EXCLUDED) || !space.is_near_slope(slot, wanted) {
            return None;
        }
        let (end, picker) = space.strider(slot, wanted.x)?.stride(&body.bounds(), wanted.x)?;
        let movement = end.position() - body.bounds().position();
        self.state.translate(slot, movement);
        let body = &mut self.state.bodies[slot];
        body.flags |=
            Flags::STEPPED.only_if(movement.y != 0) | Flags::PUSHED_Y.only_if(movement.y > 0);
        body.land_on(picker.ground());
        Some(())
    }
}

/// A body that may take strides.
#[derive(Clone, Copy)]
struct Strider<'a> {
    space: Space<'a>,
    slot: usize,
}

impl<'a> Space<'a> {
    /// Whether strides show that a part of a body at `feet` stays on the ground for `distance`
    /// towards `side`.
    pub(in crate::physics) fn strides_on_ground(
        self,
        slot: usize,
        mut feet: Aabb,
        side: Side,
        mut distance: Fixed,
    ) -> Option<()> {
        let strider = self.strider(slot, side.outward(distance))?;
        while distance > 0 {
            (feet, _) = strider.stride(&feet, side.outward(distance.min(LONGEST_STRIDE)))?;
            distance -= LONGEST_STRIDE;
        }
        Some(())
    }

    /// The body in `slot`, if it follows slopes and can meet no body within `distance` to the right.
    fn strider(self, slot: usize, distance: Fixed) -> Option<Strider<'a>> {
        let body = &self.state.bodies[slot];
        // A lower body could pass under a box that is only a step up.
        let is_tall = body.bounds().size().y >= HIGHEST_STEP * 2;
        if self.state.shortcuts_are_off
            || body.flags.intersects(EXCLUDED | SENSITIVE)
            || !(body.can_stand() && is_tall && distance.abs() <= 1)
            || !self.level.archetype(body.archetype).motion.follows_slopes
        {
            return None;
        }
        let reach = Vector::new(0, LONGEST_SKIRT);
        let column = body.surroundings(Vector::new(distance, 0)).swept(reach).swept(-reach);
        let mut is_alone = Aabb::WORLD.contains(&column);
        self.each_neighbour(slot, &column, body.flags.candidate_classes(), |_, _| is_alone = false);
        is_alone.then_some(Strider { space: self, slot })
    }
}

/// The highest tops of the boxes near a stride.
struct Tops {
    /// Of those under its start, under its end, and under both.
    start: Fixed,
    end: Fixed,
    shared: Fixed,
    /// Of the slopes under both.
    shared_slope: Fixed,
    /// Of all, and of all but slopes.
    any: Fixed,
    level: Fixed,
}

impl Tops {
    fn all_at(y: Fixed) -> Self {
        Self { start: y, end: y, shared: y, shared_slope: y, any: y, level: y }
    }

    #[inline(always)]
    fn include(&mut self, top: Fixed, [is_under_start, is_under_end]: [bool; 2], is_slope: bool) {
        let raise = |own: &mut Fixed, counts| *own = if counts { top.max(*own) } else { *own };
        raise(&mut self.start, is_under_start);
        raise(&mut self.end, is_under_end);
        raise(&mut self.shared, is_under_start && is_under_end);
        raise(&mut self.shared_slope, is_under_start && is_under_end && is_slope);
        raise(&mut self.any, true);
        raise(&mut self.level, !is_slope);
    }
}

impl Strider<'_> {
    /// Where `feet` are after going `distance` to the right, and what they then stand on.
    fn stride(self, feet: &Aabb, distance: Fixed) -> Option<(Aabb, GroundPicker)> {
        let (Self { space, slot }, ahead) = (self, feet.moved((distance, 0)));
        let area = feet.union(&ahead).swept((0, HIGHEST_STEP)).swept((0, -HIGHEST_STEP));
        let mut tops = Tops::all_at(area.bottom);
        let (mut picker, mut is_plain) = (GroundPicker::default(), true);
        let filter = space.filter(&space.state.bodies[slot]);
        space.each_fixed(&area, class::BLOCKER, filter, |id: Collider, &bounds| {
            let special = SENSITIVE | Flags::ONE_WAY | Flags::BELT;
            is_plain &= id.flags & (special | Flags::SOLID) == Flags::SOLID;
            let is_under = |it: &Aabb| bounds.left < it.right && it.left < bounds.right;
            let (was_under, will_be_under) = (is_under(feet), is_under(&ahead));
            if will_be_under && bounds.top >= tops.end {
                picker = if bounds.top > tops.end { GroundPicker::default() } else { picker };
                picker
                    .consider(&Aabb { bottom: bounds.top, ..ahead }, &Obstacle::solid(id, bounds));
            }
            tops.include(bounds.top, [was_under, will_be_under], id.flags.is_slope());
        });
        let Tops { start, end, shared, shared_slope, any, level } = tops;
        // The feet never go below what is under them all the way. Each change of level is a step if
        // that is a slope, or if all that is higher is.
        let base = if level <= shared { shared } else { shared_slope };
        let has_only_steps = base > area.bottom && any - base <= HIGHEST_STEP;
        // Across a dip, or in going further than their width, they may or may not have had to step up.
        let is_known = (end > start || end == shared) && feet.overlaps(&ahead);
        (is_plain && start == feet.bottom && has_only_steps && is_known)
            .then(|| (ahead.moved((0, end - start)), picker))
    }
}
