use super::Body;
use super::bustle::Bustle;
use crate::collision::{BodyGrid, is_same_patch};
use crate::level::class;
use crate::{Aabb, Vector};

/// Where the living bodies are. It follows from them.
///
/// Those that are not prominent move more often than they are looked for, so they are blurred.
#[derive(Default)]
pub(super) struct Traffic {
    pub(super) grid: BodyGrid,
    /// It is true while bodies move, if it [is minded](Self::minds_bustle).
    pub(super) bustle: Bustle,
    company: Company,
}

/// The latest answer of [`Traffic::find_company`].
#[derive(Default)]
struct Company {
    slots: Vec<u32>,
    /// While it is kept: whose it is, and the area and the classes that it is true of.
    kept: Option<(usize, Aabb, u8)>,
}

clone_in_place!(Traffic { grid, bustle, company });
clone_in_place!(Company { slots, kept });

impl Traffic {
    /// Whether there are both faint and prominent bodies, and too many to look for at every move.
    #[inline(always)]
    pub(super) fn minds_bustle(&self) -> bool {
        self.grid.classes() & class::PHYSICAL == class::PHYSICAL && !self.grid.is_small()
    }

    /// Has a body, in its turn, [`meet`](Self::meet) those that matter to it.
    #[inline(always)]
    pub(super) fn find_company(&mut self, slot: usize, body: &Body, movement: Vector) -> &[u32] {
        if body.flags.class() != class::BLOCKER
            && (self.grid.classes() & class::BLOCKER == 0
                || (!self.grid.is_small() && !self.bustle.is_near(body, movement)))
        {
            self.company.slots.clear();
            return &[];
        }
        self.meet(slot, body, movement, body.flags.company())
    }

    /// The slots of those that a body may touch on its way. `classes` includes the prominent.
    #[inline(always)]
    pub(super) fn meet(
        &mut self,
        slot: usize,
        body: &Body,
        movement: Vector,
        classes: u8,
    ) -> &[u32] {
        debug_assert!(self.company.kept.is_none());
        let (grid, found) = (&self.grid, &mut self.company.slots);
        found.clear();
        let has_peers = body.flags.class() == class::BLOCKER
            && !grid.is_small()
            && grid.find_peers(slot, &body.bounds, movement, found);
        if !has_peers || !grid.is_uniform() {
            grid.find_others(slot, &body.surroundings(movement), classes, has_peers, found);
        }
        found
    }

    /// A struggle asks about a body's neighbours several times. This has the latest
    /// [`find_company`](Self::find_company) answer them, until it is [forgotten](Self::forget_company).
    #[inline(always)]
    pub(super) fn keep_company(&mut self, slot: usize, body: &Body, movement: Vector) {
        self.company.kept = Some((slot, body.surroundings(movement), body.flags.company()));
    }

    /// Call this before any other body comes, goes or moves.
    #[inline(always)]
    pub(super) fn forget_company(&mut self) {
        self.company.kept = None;
    }

    /// Visits the slots that may be in `area`, but for `except`: all of `classes`, and perhaps others.
    #[inline(always)]
    pub(super) fn each_near(
        &self,
        area: &Aabb,
        classes: u8,
        except: Option<usize>,
        mut visit: impl FnMut(usize),
    ) {
        if let Some((host, known, known_classes)) = &self.company.kept
            && Some(*host) == except
            && classes & !known_classes == 0
            && known.contains(area)
        {
            for &slot in &self.company.slots {
                visit(slot as usize);
            }
        } else {
            self.grid.each_near(area, classes, except, visit);
        }
    }

    /// Moves a body that is awake, disturbs nobody, and stays within its leeway.
    #[inline(always)]
    pub(super) fn glide(&mut self, slot: usize, body: &mut Body, movement: Vector) {
        let from = body.bounds.position();
        body.translate(movement);
        if body.flags.class() == class::BLOCKER {
            if self.minds_bustle() && !is_same_patch(from, body.bounds.position()) {
                self.bustle.mark(body);
            }
            self.grid.follow(slot, from, &body.bounds);
        } else {
            self.grid.follow_blurred(slot, from, &body.bounds);
        }
    }

    /// Files a living body that is not yet filed.
    pub(super) fn file(&mut self, slot: usize, body: &Body) {
        let class = body.flags.class();
        self.grid.insert(slot, &body.bounds, class != class::BLOCKER, class);
        self.bustle.mark(body);
    }
}
