use super::Body;
use crate::collision::BodyGrid;
use crate::level::class;
use crate::{Aabb, Fixed, Vector};

/// Where the living bodies are. It follows from them.
#[derive(Default)]
pub(super) struct Traffic {
    pub(super) grid: BodyGrid,
    /// While bodies move, if any is faint: a box around all the prominent ones. Outside it, a faint
    /// one need not look for them.
    pub(super) bustle: Aabb,
}

clone_in_place!(Traffic { grid, bustle });

impl Traffic {
    /// Whether a body may touch another, that matters to it, on a move to `end`.
    #[inline(always)]
    pub(super) fn has_company(&self, slot: usize, body: &Body, end: &Aabb) -> bool {
        if !self.grid.holds(class::PROMINENT) {
            return false;
        }
        let area = body.bounds.union(end).grown(Fixed::STEP);
        // What is faint cannot stop a prominent body, but could be riding it.
        let is_faint = body.flags.class() == class::FAINT;
        let classes = if is_faint { class::PROMINENT } else { class::ANY };
        (!is_faint || self.bustle.overlaps(&area)) && self.grid.has_other_near(&area, classes, slot)
    }

    /// Moves a body that is awake, disturbs nobody, and stays within its leeway.
    #[inline(always)]
    pub(super) fn glide(&mut self, slot: usize, body: &mut Body, movement: Vector) {
        body.translate(movement);
        if self.grid.holds(class::FAINT) {
            body.widen(&mut self.bustle);
        }
        self.grid.follow(slot, body.bounds.position());
    }
}

impl Body {
    /// Makes `hull` hold this body, if it is prominent.
    #[inline(always)]
    pub(super) fn widen(&self, hull: &mut Aabb) {
        if self.flags.class() == class::PROMINENT {
            *hull = hull.union(&self.bounds);
        }
    }
}
