//! The broad phase for bodies: it finds the *candidates* that may overlap an area.
//!
//! A level with few bodies just scans them all.
//! A larger one has a hierarchical grid: a spatial hash for each class and size of body. Blockers
//! are hashed by their exact boxes. The others move more often than they are looked for, so they are
//! hashed only by the coarse cell that they are in, which seldom changes.
//!
//! All this is worked out from the bodies, and is not saved. It stays true as long as bodies move only by
//! [`BroadPhase::translate`], and are removed and inserted again when their size or class changes.

use super::body::Body;
use crate::collision::{COARSE_CELL, Proxy, SpatialHash, fatten, keeps_fat_aabb};
use crate::geometry::PackedAabb;
use crate::storage::{Flags, class};
use crate::{Aabb, Fixed, Vector};

/// With more slots than this, hashing is quicker than scanning.
const FEW_SLOTS: usize = 48;
/// Looking in one bucket takes about as long as scanning so many slots.
const SLOTS_PER_BUCKET: usize = 6;
const NO_LEVEL: u8 = u8::MAX;

#[derive(Default)]
pub(super) struct BroadPhase {
    /// By slot, once there are `levels`: which of them holds the body, and where.
    level_numbers: Vec<u8>,
    proxies: Vec<Proxy>,
    /// There are none while there are few slots.
    levels: Vec<GridLevel>,
    /// Every class that has been inserted.
    classes: u8,
    /// Every living body is a candidate for every query. Tests compare the index with this.
    is_exhaustive: bool,
}

/// One layer of the hierarchical grid: the bodies of one class and of about one size.
struct GridLevel {
    class: u8,
    /// Around every fat AABB that it has held since it was last empty.
    hull: Aabb,
    hash: SpatialHash,
}

clone_in_place!(BroadPhase { classes, is_exhaustive; level_numbers, proxies, levels });
clone_in_place!(GridLevel { class, hull, hash });

/// The box by which a body is hashed.
fn hashed_bounds(bounds: Aabb, flags: Flags) -> Aabb {
    match flags.class() {
        class::BLOCKER => bounds,
        _ => Aabb::at(fatten(&bounds).position(), bounds.size()),
    }
}

impl BroadPhase {
    pub(super) fn new(is_exhaustive: bool) -> Self {
        let classes = if is_exhaustive { class::ANY } else { 0 };
        Self { classes, is_exhaustive, ..Self::default() }
    }

    /// Adds a living body, unless it is here. Once there are many, every living body is added.
    pub(super) fn insert(&mut self, bodies: &[Body], slot: usize) {
        self.classes |= bodies[slot].flags.class();
        if bodies.len() <= FEW_SLOTS || self.is_exhaustive {
            return;
        }
        self.level_numbers.resize(bodies.len(), NO_LEVEL);
        self.proxies.resize(bodies.len(), Proxy::default());
        for slot in if self.levels.is_empty() { 0..bodies.len() } else { slot..slot + 1 } {
            if bodies[slot].flags.contains(Flags::ALIVE) && self.level_numbers[slot] == NO_LEVEL {
                self.add_to_grid(bodies, slot);
            }
        }
    }

    fn add_to_grid(&mut self, bodies: &[Body], slot: usize) {
        let (body, bounds) =
            (&bodies[slot], hashed_bounds(bodies[slot].bounds(), bodies[slot].flags));
        // Cells are large enough that a small moving body looks in two by two for others like it.
        // For huge bodies a cell is hardly larger than a body, so that it holds few.
        let (longest, class) = (bounds.size().x.max(bounds.size().y), body.flags.class());
        let precision = if class == class::BLOCKER { Fixed::STEP } else { COARSE_CELL };
        let grain =
            SpatialHash::grain_for((longest + (longest * 1.5).min(4.into())).max(precision));
        let found = self.levels.iter().position(|it| it.class == class && it.hash.grain() == grain);
        let number = found.unwrap_or_else(|| {
            let hash = SpatialHash::new(grain, precision);
            self.levels.push(GridLevel { class, hull: Aabb::NOWHERE, hash });
            self.levels.len() - 1
        });
        let level = &mut self.levels[number];
        if level.hash.is_full() {
            level.hash.clear_and_grow();
            for slot in (0..bodies.len()).filter(|&slot| self.level_numbers[slot] == number as u8) {
                self.proxies[slot] = level
                    .hash
                    .insert(slot, &hashed_bounds(bodies[slot].bounds(), bodies[slot].flags));
            }
        }
        self.proxies[slot] = level.hash.insert(slot, &bounds);
        level.hull = level.hull.union(&fatten(&body.bounds()));
        self.level_numbers[slot] = number as u8;
    }

    /// Forgets a body, if it is here.
    pub(super) fn remove(&mut self, slot: usize) {
        let Some(number) = self.level_numbers.get_mut(slot) else { return };
        if let Some(level) = self.levels.get_mut(usize::from(std::mem::replace(number, NO_LEVEL))) {
            level.hash.remove(self.proxies[slot]);
            if level.hash.is_empty() {
                level.hull = Aabb::NOWHERE;
            }
        }
    }

    /// Moves a living body, and follows it.
    #[inline(always)]
    pub(super) fn translate(&mut self, slot: usize, body: &mut Body, movement: Vector) {
        let from = body.bounds().position();
        let to = from + movement;
        body.translate(movement);
        if !keeps_fat_aabb(from, to) {
            self.refit(slot, *body.packed_bounds(), body.flags, from);
        } else if body.flags.class() == class::BLOCKER
            && let Some(level) = self.level_number(slot)
        {
            self.levels[level].hash.relocate(&mut self.proxies[slot], slot, from, to);
        }
    }

    /// Which of the levels holds a body, if any does.
    #[inline(always)]
    fn level_number(&self, slot: usize) -> Option<usize> {
        Some(usize::from(*self.level_numbers.get(slot)?)).filter(|&it| it < self.levels.len())
    }

    /// Follows a body that has left its fat AABB.
    #[inline(never)]
    fn refit(&mut self, slot: usize, bounds: PackedAabb, flags: Flags, from: Vector) {
        if let Some(level) = self.level_number(slot).map(|it| &mut self.levels[it]) {
            level.hull = level.hull.union(&fatten(&bounds.get()));
            let to = hashed_bounds(bounds.get(), flags).position();
            level.hash.relocate(&mut self.proxies[slot], slot, from, to);
        }
    }

    /// Whether a body with these flags has no candidates anywhere.
    #[inline(always)]
    pub(super) fn is_alone(&self, flags: Flags, classes: impl Fn(Flags) -> u8) -> bool {
        flags.class() != class::BLOCKER && self.classes & classes(flags) == 0
    }

    /// Lists in `found` the other bodies that the one in `slot` may touch on a move. `classes` says which
    /// are wanted for a body with its flags. It is a function because most moves never need the answer.
    #[inline(always)]
    pub(super) fn find_candidates(
        &self,
        bodies: &[Body],
        slot: usize,
        movement: Vector,
        classes: impl Fn(Flags) -> u8,
        found: &mut Vec<u32>,
    ) {
        found.clear();
        let (body, mut searched) = (&bodies[slot], NO_LEVEL);
        if self.is_alone(body.flags, &classes) {
            return;
        }
        if body.flags.class() == class::BLOCKER
            && let Some(own) = self.level_number(slot)
            && self.levels[own].hash.find_neighbours(
                self.proxies[slot],
                slot,
                body.packed_bounds(),
                movement,
                found,
            )
        {
            searched = own as u8;
        }
        if searched == NO_LEVEL || self.levels.len() > 1 {
            self.list(bodies, slot, movement, classes(body.flags), searched, found);
        }
    }

    /// This is kept out of line, so that it costs the usual move no registers.
    #[inline(never)]
    fn list(
        &self,
        bodies: &[Body],
        slot: usize,
        movement: Vector,
        classes: u8,
        skipped: u8,
        found: &mut Vec<u32>,
    ) {
        self.search(bodies, &bodies[slot].surroundings(movement), classes, skipped, |other| {
            if other != slot {
                found.push(other as u32);
            }
        });
    }

    /// Visits, once each, the slots of `classes` that overlap `area`, and perhaps other living ones.
    pub(super) fn query(
        &self,
        bodies: &[Body],
        area: &Aabb,
        classes: u8,
        visit: &mut dyn FnMut(usize),
    ) {
        self.search(bodies, area, classes, NO_LEVEL, visit);
    }

    /// Searches every level but the `skipped` one.
    #[inline(always)]
    fn search(
        &self,
        bodies: &[Body],
        area: &Aabb,
        classes: u8,
        skipped: u8,
        mut visit: impl FnMut(usize),
    ) {
        if self.is_exhaustive {
            (0..bodies.len()).filter(|&it| bodies[it].flags.contains(Flags::ALIVE)).for_each(visit);
        } else if self.levels.is_empty() && self.classes & classes != 0 {
            scan(bodies, area, |slot| {
                let flags = bodies[slot].flags;
                if flags.contains(Flags::ALIVE) && flags.class() & classes != 0 {
                    visit(slot);
                }
            });
        } else {
            for (level, number) in self.levels.iter().zip(0..) {
                if level.class & classes != 0 && number != skipped && level.hull.overlaps(area) {
                    self.search_level(bodies, number, area, &mut visit);
                }
            }
        }
    }

    /// Searches one level by its hash or by a scan, whichever is less work.
    #[inline(never)]
    fn search_level(
        &self,
        bodies: &[Body],
        number: u8,
        area: &Aabb,
        visit: &mut impl FnMut(usize),
    ) {
        let GridLevel { hash, hull, .. } = &self.levels[usize::from(number)];
        if hash.query_small(area, visit) {
            return;
        }
        let area = area.intersection(hull);
        if !hash.query_large(&area, bodies.len() / SLOTS_PER_BUCKET, visit) {
            scan(bodies, &area, |slot| {
                if self.level_numbers.get(slot) == Some(&number) {
                    visit(slot);
                }
            });
        }
    }
}

/// Visits the slots of all that overlap `area`, dead or alive.
#[inline(always)]
fn scan(bodies: &[Body], area: &Aabb, mut visit: impl FnMut(usize)) {
    let area = PackedAabb::clipped(area);
    for (slot, body) in bodies.iter().enumerate() {
        if body.packed_bounds().overlaps(&area) {
            visit(slot);
        }
    }
}
