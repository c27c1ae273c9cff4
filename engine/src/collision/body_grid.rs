use crate::{Aabb, Vector};

/// An index of boxes that move.
///
/// A box is filed under the one cell that holds its bottom-left corner, on a shelf whose cells are
/// at least as large as it is. Each shelf hashes its cells into linked lists, so memory follows the
/// number of boxes and not the size of the level.
#[derive(Debug, Default)]
pub(crate) struct BodyGrid {
    shelves: Vec<Shelf>,
    /// By slot.
    links: Vec<Link>,
}

#[derive(Debug)]
struct Shelf {
    class: u8,
    /// A cell is `1 << shift` steps a side.
    shift: u32,
    /// No box here was ever larger.
    largest: Vector,
    count: usize,
    /// The first slot of each list; a power of two of them.
    heads: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    cell: Cell,
    next: u32,
    previous: u32,
    shelf: u32,
}

type Cell = (i32, i32);

const NONE: u32 = u32::MAX;
const UNFILED: Link = Link { cell: (0, 0), next: NONE, previous: NONE, shelf: NONE };

/// So few boxes are quicker to search in one list.
const FEW: usize = 6;

clone_in_place!(BodyGrid { shelves, links });
clone_in_place!(Shelf { class, shift, largest, count, heads });

impl Shelf {
    #[inline]
    fn cell(&self, point: Vector) -> Cell {
        ((point.x.0 >> self.shift) as i32, (point.y.0 >> self.shift) as i32)
    }

    /// Neighbours in a row get neighbouring lists; the golden ratio spreads the rows evenly.
    #[inline]
    fn list(&self, (column, row): Cell) -> usize {
        let row_start =
            (u64::from((row as u32).wrapping_mul(0x9E37_79B9)) * self.heads.len() as u64) >> 32;
        (row_start as usize).wrapping_add(column as usize) & (self.heads.len() - 1)
    }

    fn link(&mut self, links: &mut [Link], slot: u32) {
        let list = self.list(links[slot as usize].cell);
        let next = std::mem::replace(&mut self.heads[list], slot);
        (links[slot as usize].previous, links[slot as usize].next) = (NONE, next);
        if let Some(next) = links.get_mut(next as usize) {
            next.previous = slot;
        }
    }

    fn unlink(&mut self, links: &mut [Link], slot: u32) {
        let Link { cell, next, previous, .. } = links[slot as usize];
        let list = self.list(cell);
        *links
            .get_mut(previous as usize)
            .map_or(&mut self.heads[list], |previous| &mut previous.next) = next;
        if let Some(next) = links.get_mut(next as usize) {
            next.previous = previous;
        }
    }

    fn spread_out(&mut self, links: &mut [Link]) {
        let lists = vec![NONE; (4 * self.count).next_power_of_two()];
        for mut slot in std::mem::replace(&mut self.heads, lists) {
            while let Some(&Link { next, .. }) = links.get(slot as usize) {
                self.link(links, slot);
                slot = next;
            }
        }
    }
}

impl BodyGrid {
    /// Files a box that is not yet filed. `class` is one bit.
    pub(crate) fn insert(&mut self, slot: usize, bounds: &Aabb, class: u8) {
        let size = bounds.size();
        // Cells grow fourfold from one shelf to the next, from about a sixth of a unit.
        let shift =
            (size.x.max(size.y).0 as u64).next_power_of_two().ilog2().next_multiple_of(2).max(12);
        let found =
            self.shelves.iter().position(|shelf| (shelf.class, shelf.shift) == (class, shift));
        let at = found.unwrap_or_else(|| {
            self.shelves.push(Shelf { class, shift, largest: size, count: 0, heads: vec![NONE] });
            self.shelves.len() - 1
        });
        let shelf = &mut self.shelves[at];
        shelf.largest = Vector::new(shelf.largest.x.max(size.x), shelf.largest.y.max(size.y));
        shelf.count += 1;
        if shelf.count > FEW.max(shelf.heads.len() / 2) {
            shelf.spread_out(&mut self.links);
        }
        self.links.resize(self.links.len().max(slot + 1), UNFILED);
        self.links[slot] =
            Link { cell: shelf.cell(bounds.position()), shelf: at as u32, ..UNFILED };
        shelf.link(&mut self.links, slot as u32);
    }

    /// Forgets a box, if it is filed.
    pub(crate) fn remove(&mut self, slot: usize) {
        let Some(shelf) =
            self.links.get(slot).and_then(|link| self.shelves.get_mut(link.shelf as usize))
        else {
            return;
        };
        shelf.count -= 1;
        shelf.unlink(&mut self.links, slot as u32);
        self.links[slot] = UNFILED;
    }

    /// Follows a filed box that has moved and kept its size.
    #[inline]
    pub(crate) fn follow(&mut self, slot: usize, position: Vector) {
        let link = &self.links[slot];
        let shelf = &mut self.shelves[link.shelf as usize];
        let cell = shelf.cell(position);
        if cell != link.cell {
            shelf.unlink(&mut self.links, slot as u32);
            self.links[slot].cell = cell;
            shelf.link(&mut self.links, slot as u32);
        }
    }

    /// Whether any box of `classes` is filed.
    #[inline]
    pub(crate) fn holds(&self, classes: u8) -> bool {
        self.shelves.iter().any(|shelf| shelf.class & classes != 0 && shelf.count > 0)
    }

    /// Visits, once each, the slots of `classes` that may overlap `area`.
    #[inline]
    pub(crate) fn each_near(&self, area: &Aabb, classes: u8, mut visit: impl FnMut(usize)) {
        for shelf in
            self.shelves.iter().filter(|shelf| shelf.class & classes != 0 && shelf.count > 0)
        {
            let mut walk = |mut slot: u32, cell: Option<Cell>| {
                while let Some(link) = self.links.get(slot as usize) {
                    if cell.is_none_or(|cell| cell == link.cell) {
                        visit(slot as usize);
                    }
                    slot = link.next;
                }
            };
            let corner = |corner: Vector| shelf.cell(corner.within(8 * crate::WORLD_REACH));
            let (low, high) =
                (corner(area.position() - shelf.largest), corner((area.right, area.top).into()));
            if i64::from(high.0 - low.0 + 1) * i64::from(high.1 - low.1 + 1)
                >= shelf.heads.len() as i64
            {
                shelf.heads.iter().for_each(|&head| walk(head, None));
                continue;
            }
            for row in low.1..high.1 + 1 {
                for column in low.0..high.0 + 1 {
                    walk(shelf.heads[shelf.list((column, row))], Some((column, row)));
                }
            }
        }
    }
}
