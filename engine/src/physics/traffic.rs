use super::Body;
use super::bustle::Bustle;
use crate::collision::BodyGrid;
use crate::level::class;
use crate::{Aabb, Fixed, Vector};

/// Bodies that are not prominent move more often than they are looked for, so the grid knows only
/// which patch the corner of each is in. A patch is `1 << PATCH` steps a side, nearly three units.
pub(super) const PATCH: u32 = 16;

/// Where the living bodies are. It follows from them.
#[derive(Default)]
pub(super) struct Traffic {
    pub(super) grid: BodyGrid,
    /// It is true while bodies move, if it [is minded](Self::minds_bustle).
    pub(super) bustle: Bustle,
    /// One body's turn asks about its neighbours several times, so the answer is kept.
    company: Company,
}

/// The slots of `classes` that may be in `area`, but for `host`. It is true until another moves.
#[derive(Default)]
struct Company {
    host: u32,
    area: Aabb,
    classes: u8,
    slots: Vec<u32>,
}

clone_in_place!(Traffic { grid, bustle, company });
clone_in_place!(Company { host, area, classes, slots });

impl Traffic {
    /// Whether there are both faint and prominent bodies, and too many to look for at every move.
    #[inline(always)]
    pub(super) fn minds_bustle(&self) -> bool {
        self.grid.classes() & class::PHYSICAL == class::PHYSICAL && !self.grid.is_small()
    }

    /// Whether a body may touch another, that matters to it, on its way.
    #[inline(always)]
    pub(super) fn has_company(&mut self, slot: usize, body: &Body, movement: Vector) -> bool {
        let is_faint = body.flags.class() != class::PROMINENT;
        if is_faint
            && (self.grid.classes() & class::PROMINENT == 0
                || (!self.grid.is_small() && !self.bustle.is_near(body, movement)))
        {
            return false;
        }
        let found = self.meet(slot, body, movement, body.flags.company());
        if !found {
            self.forget_company(None);
        }
        found
    }

    /// Finds who of `classes` a body may touch on its way. Returns whether there is anyone.
    #[inline(never)]
    pub(super) fn meet(&mut self, slot: usize, body: &Body, movement: Vector, classes: u8) -> bool {
        let (company, area) = (&mut self.company, body.bounds.swept(movement).grown(Fixed::STEP));
        company.slots.clear();
        self.grid.find_company(&area, classes, slot, &mut company.slots);
        (company.host, company.area, company.classes) = (slot as u32, area, classes);
        !company.slots.is_empty()
    }

    /// Call this when done with the latest [`meet`](Self::meet), and before that if any body but `host`
    /// comes, goes or moves.
    #[inline(always)]
    pub(super) fn forget_company(&mut self, host: Option<usize>) {
        if host != Some(self.company.host as usize) {
            self.company.classes = 0;
        }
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
        let Company { host, area: known, classes: known_classes, slots } = &self.company;
        if Some(*host as usize) == except && classes & !known_classes == 0 && known.contains(area) {
            for &slot in slots {
                visit(slot as usize);
            }
        } else {
            self.grid.each_near(area, classes, except, visit);
        }
    }

    /// Moves a body that is awake, disturbs nobody, and stays within its leeway.
    #[inline(always)]
    pub(super) fn glide(&mut self, slot: usize, body: &mut Body, movement: Vector) {
        let before = body.bounds.position();
        body.translate(movement);
        let now = body.bounds.position();
        let is_prominent = body.flags.class() == class::PROMINENT;
        let leaves_patch = || ((before.x.0 ^ now.x.0) | (before.y.0 ^ now.y.0)) >> PATCH != 0;
        if is_prominent {
            if self.minds_bustle() && leaves_patch() {
                self.bustle.mark(body);
            }
            self.grid.follow(slot, now);
        } else if leaves_patch() {
            self.grid.follow(slot, patch_of(now));
        }
    }

    /// Files a living body that is not yet filed.
    pub(super) fn file(&mut self, slot: usize, body: &Body) {
        let (bounds, class) = (body.bounds, body.flags.class());
        if class == class::PROMINENT {
            self.grid.insert(slot, &bounds, Fixed::ZERO, class);
        } else {
            let in_corner = Aabb::at(patch_of(bounds.position()), bounds.size());
            self.grid.insert(slot, &in_corner, Fixed(1 << PATCH), class);
        }
        self.bustle.mark(body);
    }
}

/// The corner of the patch that holds `point`.
#[inline(always)]
fn patch_of(point: Vector) -> Vector {
    Vector::new(Fixed(point.x.0 >> PATCH << PATCH), Fixed(point.y.0 >> PATCH << PATCH))
}
