//! The broad phase for bodies: it finds the *candidates* that may overlap an area.
//!
//! Every living body has a fat AABB in one dense array, and a level with few bodies just scans that.
//! A larger one also has a hierarchical grid: a spatial hash for each class and size of body. Blockers
//! are hashed by their exact boxes. The others move more often than they are looked for, so they are
//! hashed by their fat AABBs, which seldom change.
//!
//! All this is worked out from the bodies, and is not saved. It stays true as long as bodies move only by
//! [`BroadPhase::translate`], and are removed and inserted again when their size or class changes.

use super::body::Body;
use crate::collision::{CoarseAabb, Proxy, SpatialHash, fatten, keeps_fat_aabb};
use crate::storage::{Flags, class};
use crate::{Aabb, Vector};

/// With more slots than this, hashing is quicker than scanning.
const FEW_SLOTS: usize = 48;
/// Looking in one bucket takes about as long as scanning so many slots.
const SLOTS_PER_BUCKET: usize = 12;
const NO_LEVEL: u8 = u8::MAX;

#[derive(Default)]
pub(super) struct BroadPhase {
    /// By slot: the fat AABB of a living body.
    fat_aabbs: Vec<CoarseAabb>,
    /// By slot: which of `levels` holds the body, and where.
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

clone_in_place!(BroadPhase { fat_aabbs, level_numbers, proxies, levels, classes, is_exhaustive });
clone_in_place!(GridLevel { class, hull, hash });

/// The box by which a body is hashed.
fn hashed_bounds(body: &Body) -> Aabb {
    if body.flags.class() == class::BLOCKER { body.bounds } else { fatten(&body.bounds) }
}

impl BroadPhase {
    /// An empty one, with room for so many slots.
    pub(super) fn new(slots: usize, is_exhaustive: bool) -> Self {
        let classes = if is_exhaustive { class::ANY } else { 0 };
        let mut empty = Self { classes, is_exhaustive, ..Self::default() };
        empty.resize(slots);
        empty
    }

    fn resize(&mut self, slots: usize) {
        self.fat_aabbs.resize(slots, CoarseAabb::NONE);
        self.level_numbers.resize(slots, NO_LEVEL);
        self.proxies.resize(slots, Proxy::default());
    }

    /// Adds a living body that is not yet here.
    pub(super) fn insert(&mut self, bodies: &[Body], slot: usize) {
        self.resize(bodies.len());
        self.fat_aabbs[slot] = CoarseAabb::new(&fatten(&bodies[slot].bounds));
        self.classes |= bodies[slot].flags.class();
        if !self.levels.is_empty() {
            self.add_to_grid(bodies, slot);
        } else if bodies.len() > FEW_SLOTS && !self.is_exhaustive {
            for slot in 0..bodies.len() {
                if self.fat_aabbs[slot] != CoarseAabb::NONE {
                    self.add_to_grid(bodies, slot);
                }
            }
        }
    }

    fn add_to_grid(&mut self, bodies: &[Body], slot: usize) {
        let (body, bounds) = (&bodies[slot], hashed_bounds(&bodies[slot]));
        // Cells are large enough that a small moving body looks in two by two for others like it.
        // For huge bodies a cell is hardly larger than a body, so that it holds few.
        let longest = |bounds: &Aabb| bounds.size().x.max(bounds.size().y);
        let margin = (longest(&body.bounds) * 1.5).min(4.into());
        let grain = SpatialHash::grain_for(longest(&bounds) + margin);
        let class = body.flags.class();
        let found = self.levels.iter().position(|it| it.class == class && it.hash.grain() == grain);
        let number = found.unwrap_or_else(|| {
            let hash = SpatialHash::new(grain);
            self.levels.push(GridLevel { class, hull: Aabb::NOWHERE, hash });
            self.levels.len() - 1
        });
        let level = &mut self.levels[number];
        if level.hash.is_full() {
            level.hash.clear_and_grow();
            for slot in (0..bodies.len()).filter(|&slot| self.level_numbers[slot] == number as u8) {
                level.hash.insert(&mut self.proxies, slot, &hashed_bounds(&bodies[slot]));
            }
        }
        level.hash.insert(&mut self.proxies, slot, &bounds);
        level.hull = level.hull.union(&fatten(&body.bounds));
        self.level_numbers[slot] = number as u8;
    }

    /// Forgets a body, if it is here.
    pub(super) fn remove(&mut self, slot: usize) {
        let Some(number) = self.level_numbers.get_mut(slot) else { return };
        self.fat_aabbs[slot] = CoarseAabb::NONE;
        if let Some(level) = self.levels.get_mut(usize::from(std::mem::replace(number, NO_LEVEL))) {
            level.hash.remove(&mut self.proxies, slot);
            if level.hash.is_empty() {
                level.hull = Aabb::NOWHERE;
            }
        }
    }

    /// Moves a living body, and follows it.
    #[inline(always)]
    pub(super) fn translate(&mut self, slot: usize, body: &mut Body, movement: Vector) {
        let from = body.bounds.position();
        body.translate(movement);
        let to = body.bounds.position();
        if !keeps_fat_aabb(from, to) {
            self.refit(slot, body, from);
        } else if body.flags.class() == class::BLOCKER
            && let Some(level) = self.levels.get_mut(usize::from(self.level_numbers[slot]))
        {
            level.hash.relocate(&mut self.proxies, slot, from, to);
        }
    }

    /// Follows a body that has left its fat AABB.
    #[inline(never)]
    fn refit(&mut self, slot: usize, body: &Body, from: Vector) {
        let fat = fatten(&body.bounds);
        self.fat_aabbs[slot] = CoarseAabb::new(&fat);
        if let Some(level) = self.levels.get_mut(usize::from(self.level_numbers[slot])) {
            level.hull = level.hull.union(&fat);
            level.hash.relocate(&mut self.proxies, slot, from, hashed_bounds(body).position());
        }
    }

    /// Lists in `found` the other bodies that the one in `slot` may touch on a move. `classes` says which
    /// are wanted for a body with its flags. It is a function because most moves never need the answer.
    #[inline(always)]
    pub(super) fn find_candidates(
        &self,
        slot: usize,
        body: &Body,
        movement: Vector,
        classes: impl Fn(Flags) -> u8,
        found: &mut Vec<u32>,
    ) {
        found.clear();
        let mut searched = NO_LEVEL;
        if body.flags.class() == class::BLOCKER {
            let own = self.level_numbers[slot];
            if let Some(GridLevel { hash, .. }) = self.levels.get(usize::from(own))
                && hash.find_neighbours(&self.proxies, slot, &body.bounds, movement, found)
            {
                searched = own;
            }
        } else if self.classes & classes(body.flags) == 0 {
            return;
        }
        if searched == NO_LEVEL || self.levels.len() > 1 {
            self.list(body.surroundings(movement), classes(body.flags), slot, searched, found);
        }
    }

    /// This is kept out of line, so that it costs the usual move no registers.
    #[inline(never)]
    fn list(&self, area: Aabb, classes: u8, except: usize, skipped: u8, found: &mut Vec<u32>) {
        self.search(&area, classes, except, skipped, |slot| found.push(slot as u32));
    }

    /// Visits, once each, the slots of `classes` that overlap `area`, and perhaps other living ones.
    /// It leaves out `except`.
    pub(super) fn query(
        &self,
        area: &Aabb,
        classes: u8,
        except: Option<usize>,
        visit: &mut dyn FnMut(usize),
    ) {
        self.search(area, classes, except.unwrap_or(usize::MAX), NO_LEVEL, visit);
    }

    /// Searches every level but the `skipped` one.
    #[inline(always)]
    fn search(
        &self,
        area: &Aabb,
        classes: u8,
        except: usize,
        skipped: u8,
        mut visit: impl FnMut(usize),
    ) {
        let mut visit = |slot| {
            if slot != except {
                visit(slot)
            }
        };
        if self.levels.is_empty() {
            let area = if self.is_exhaustive { Aabb::WORLD } else { *area };
            return self.scan(area, NO_LEVEL, visit);
        }
        for (level, number) in self.levels.iter().zip(0..) {
            if level.class & classes != 0 && number != skipped && level.hull.overlaps(area) {
                self.search_level(level, number, area, &mut visit);
            }
        }
    }

    /// Searches one level by its hash or by a scan, whichever is less work.
    #[inline(never)]
    fn search_level(
        &self,
        level: &GridLevel,
        number: u8,
        area: &Aabb,
        visit: &mut impl FnMut(usize),
    ) {
        let mut visit_if_near = |slot: usize| {
            if CoarseAabb::overlap_test(area)(self.fat_aabbs[slot]) {
                visit(slot)
            }
        };
        if level.hash.query_small(&self.proxies, area, &mut visit_if_near) {
            return;
        }
        let (area, most_buckets) =
            (area.intersection(&level.hull), self.fat_aabbs.len() / SLOTS_PER_BUCKET);
        if !level.hash.query_large(&self.proxies, &area, most_buckets, &mut visit_if_near) {
            self.scan(area, number, visit);
        }
    }

    /// Visits the slots that have this level `number`, and whose fat AABBs are near `area`.
    #[inline(never)]
    fn scan(&self, area: Aabb, number: u8, mut visit: impl FnMut(usize)) {
        let overlaps = CoarseAabb::overlap_test(&area);
        for (slot, &fat) in self.fat_aabbs.iter().enumerate() {
            if overlaps(fat) && self.level_numbers[slot] == number {
                visit(slot);
            }
        }
    }
}
