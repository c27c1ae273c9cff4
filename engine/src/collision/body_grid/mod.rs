mod bucket;
mod key;
mod search;
mod shelf;

pub(crate) use self::shelf::PATCH;
use self::shelf::{FEW, Filing, MIXED_GRAIN, Shelf, grain_for};
use crate::{Aabb, Fixed, Vector};

/// An index of boxes that move. Each is filed on a [`Shelf`] with others of its class and size.
#[derive(Debug, Default)]
pub(crate) struct BodyGrid {
    shelves: Vec<Shelf>,
    /// By slot.
    filings: Vec<Filing>,
    /// The classes of the shelves that are not empty.
    classes: u8,
}

clone_in_place!(BodyGrid { shelves, filings, classes });

impl BodyGrid {
    /// An empty grid with room for so many slots.
    pub(crate) fn new(slots: usize) -> Self {
        Self { filings: vec![Filing::NONE; slots], ..Self::default() }
    }

    /// Files a box that is not yet filed. `class` is one bit. The box may really be up to `blur`
    /// higher and further right than the grid is told, now and as it is followed; at most a patch.
    pub(crate) fn insert(&mut self, slot: usize, bounds: &Aabb, blur: Fixed, class: u8) {
        self.filings.resize(self.filings.len().max(slot + 1), Filing::NONE);
        let find = |grain| self.shelves.iter().position(|shelf| shelf.is_for(grain, class));
        let own_grain = grain_for(bounds, blur);
        let may_mix = self.is_small() && own_grain <= MIXED_GRAIN;
        let grain = (!may_mix).then_some(own_grain);
        let number = find(grain).unwrap_or_else(|| {
            self.shelves.push(Shelf::new(self.shelves.len(), grain, class));
            self.shelves.len() - 1
        });
        self.shelves[number].insert(&mut self.filings, slot, &bounds.swept((blur, blur)));
        self.classes |= class;
    }

    /// Forgets a box, if it is filed.
    pub(crate) fn remove(&mut self, slot: usize) {
        let Some(shelf) = self.filings.get(slot).and_then(|it| self.shelves.get_mut(it.shelf()))
        else {
            return;
        };
        shelf.remove(&mut self.filings, slot);
        if shelf.class() == 0 {
            self.classes = self.shelves.iter().fold(0, |classes, shelf| classes | shelf.class());
        }
    }

    /// Follows a filed box that has moved `from` somewhere, and kept its size.
    #[inline(always)]
    pub(crate) fn follow(&mut self, slot: usize, from: Vector, bounds: &Aabb) {
        self.shelves[self.filings[slot].shelf()].follow(&mut self.filings, slot, from, bounds);
    }

    /// Whether a search is so quick that there is no point in avoiding one.
    #[inline(always)]
    pub(crate) fn is_small(&self) -> bool {
        self.filings.len() <= FEW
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
        mut visit: impl FnMut(usize),
    ) {
        for shelf in &self.shelves {
            if shelf.class() & classes != 0 {
                shelf.each_near(&self.filings, area, except, &mut visit);
            }
        }
    }

    /// Adds to `found` the others on the shelf of the box in slot `own`, which has these `bounds`, that
    /// it may touch on a move. Returns false, and adds none, if that takes more than the usual look.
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
        let Some(catch) = self.shelves[filing.shelf()].look_at_once(&area, Some(filing)) else {
            return false;
        };
        for slot in catch.slots() {
            found.push(slot as u32);
        }
        true
    }

    /// Whether all that was ever filed is of one class and about one size.
    #[inline(always)]
    pub(crate) fn has_one_shelf(&self) -> bool {
        self.shelves.len() == 1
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
        let done = has_peers.then(|| self.filings[own].shelf());
        for (number, shelf) in self.shelves.iter().enumerate() {
            if shelf.class() & classes != 0 && Some(number) != done {
                shelf
                    .each_near(&self.filings, area, Some(own), &mut |slot| found.push(slot as u32));
            }
        }
    }
}
