mod bucket;
mod handful;
mod key;
mod patch;
mod search;
mod shelf;
#[cfg(test)]
mod tests;

use self::handful::{FEW, Handful};
pub(crate) use self::patch::{PATCH, is_same_patch};
use self::patch::{Patch, blurred, patch_of};
use self::shelf::{Filing, Shelf, grain_for};
use crate::{Aabb, Fixed, Vector};

/// An index of boxes that move. While there are few slots, their boxes go in a [`Handful`]; after
/// that, each on a [`Shelf`] with others of its class and size.
#[derive(Debug, Default)]
pub(crate) struct BodyGrid {
    shelves: Vec<Shelf>,
    /// By slot.
    filings: Vec<Filing>,
    /// By slot: the patch that holds its corner, if it is on a shelf.
    patches: Vec<Patch>,
    /// The classes of all that is filed.
    classes: u8,
    /// Whether there is one shelf, and nothing else.
    is_uniform: bool,
    handful: Handful,
}

clone_in_place!(BodyGrid { shelves, filings, patches, classes, is_uniform, handful });

impl BodyGrid {
    /// An empty grid with room for so many slots.
    pub(crate) fn new(slots: usize) -> Self {
        Self { filings: vec![Filing::NONE; slots], patches: vec![[0; 2]; slots], ..Self::default() }
    }

    /// Files a box that is not yet filed. `class` is one bit. If it `is_blurred`, only the patch that
    /// holds its corner is kept, which makes it cheaper to follow and dearer to find.
    pub(crate) fn insert(&mut self, slot: usize, bounds: &Aabb, is_blurred: bool, class: u8) {
        let filed = &if is_blurred { blurred(bounds) } else { *bounds };
        self.filings.resize(self.filings.len().max(slot + 1), Filing::NONE);
        self.patches.resize(self.filings.len(), [0; 2]);
        self.patches[slot] = patch_of(bounds.position());
        if self.is_small() {
            self.handful.insert(slot, filed, class);
        } else {
            let grain = grain_for(bounds, filed);
            let number = self.shelves.iter().position(|shelf| shelf.is_for(grain, class));
            let number = number.unwrap_or_else(|| {
                self.shelves.push(Shelf::new(self.shelves.len(), grain, class));
                self.shelves.len() - 1
            });
            self.shelves[number].insert(&mut self.filings, slot, filed);
        }
        self.take_stock();
    }

    /// Forgets a box, if it is filed.
    pub(crate) fn remove(&mut self, slot: usize) {
        match self.filings.get(slot).and_then(|it| self.shelves.get_mut(it.shelf())) {
            Some(shelf) => shelf.remove(&mut self.filings, slot),
            None => self.handful.remove(slot),
        }
        self.take_stock();
    }

    fn take_stock(&mut self) {
        let in_hand = self.handful.classes();
        self.classes =
            self.shelves.iter().fold(in_hand, |classes, shelf| classes | shelf.class_present);
        self.is_uniform = self.shelves.len() == 1 && in_hand == 0;
    }

    /// Follows a filed box that has moved `from` somewhere, and kept its size.
    #[inline(always)]
    pub(crate) fn follow(&mut self, slot: usize, from: Vector, bounds: &Aabb) {
        match self.shelves.get_mut(self.filings[slot].shelf()) {
            Some(shelf) if shelf.keeps(from, bounds.position()) => {
                shelf.nudge(self.filings[slot], bounds.position())
            }
            Some(shelf) => {
                self.patches[slot] = patch_of(bounds.position());
                shelf.stretch_hull(bounds);
                shelf.refile(&mut self.filings, slot, bounds.position());
            }
            None => self.handful.follow(slot, bounds),
        }
    }

    /// As [`follow`](Self::follow), for a box that is blurred.
    #[inline(always)]
    pub(crate) fn follow_blurred(&mut self, slot: usize, from: Vector, bounds: &Aabb) {
        if !is_same_patch(from, bounds.position()) {
            self.follow(slot, from, &blurred(bounds));
        }
    }

    /// Whether a search is so quick that there is no point in avoiding one.
    #[inline(always)]
    pub(crate) fn is_small(&self) -> bool {
        self.filings.len() <= FEW
    }

    /// Whether every box is a peer of every other.
    #[inline(always)]
    pub(crate) fn is_uniform(&self) -> bool {
        self.is_uniform
    }

    /// The classes of all that is filed.
    #[inline(always)]
    pub(crate) fn classes(&self) -> u8 {
        self.classes
    }

    /// Visits, once each, the slots of `classes` that may overlap `area`, but for `except`.
    #[inline(always)]
    pub(crate) fn each_near(
        &self,
        area: &Aabb,
        classes: u8,
        except: Option<usize>,
        visit: impl FnMut(usize),
    ) {
        self.each_off_shelf(None, area, classes, except, visit);
    }

    /// Adds to `found` the *peers* of the box in slot `own` that it may touch on a move: the others on
    /// its shelf. Returns false, and adds none, if that takes more than the usual look.
    ///
    /// This is a quarter of a solid crowd's time. With any more to do, it runs out of registers.
    #[inline(never)]
    pub(crate) fn find_peers(
        &self,
        own: usize,
        bounds: &Aabb,
        movement: Vector,
        found: &mut Vec<u32>,
    ) -> bool {
        let (filing, area) = (self.filings[own], bounds.swept(movement).grown(Fixed::STEP));
        let Some(shelf) = self.shelves.get(filing.shelf()) else { return false };
        let Some(catch) = shelf.look_at_once(&area) else { return false };
        for slot in catch.without(filing).slots(shelf) {
            found.push(slot as u32);
        }
        true
    }

    /// Adds to `found` what [`each_near`](Self::each_near) would visit, less `own`'s peers if it `has_peers` already.
    #[inline(never)]
    pub(crate) fn find_others(
        &self,
        own: usize,
        area: &Aabb,
        classes: u8,
        has_peers: bool,
        found: &mut Vec<u32>,
    ) {
        let shelf = has_peers.then(|| self.filings[own].shelf());
        self.each_off_shelf(shelf, area, classes, Some(own), |slot| found.push(slot as u32));
    }

    #[inline(always)]
    fn each_off_shelf(
        &self,
        skipped: Option<usize>,
        area: &Aabb,
        classes: u8,
        except: Option<usize>,
        mut visit: impl FnMut(usize),
    ) {
        for slot in self.handful.near(area, classes, except) {
            visit(slot);
        }
        for (number, shelf) in self.shelves.iter().enumerate() {
            if shelf.class_present & classes != 0 && Some(number) != skipped {
                shelf.each_near(self, area, except, &mut visit);
            }
        }
    }
}
