use crate::{Aabb, Fixed, Vector};

/// An index of boxes that move.
///
/// A box is filed under the one cell that holds its bottom-left corner, on a shelf whose cells are a
/// few times its size. Each shelf hashes its cells into linked lists, so memory follows the number
/// of boxes and not the size of the level.
#[derive(Debug)]
pub(crate) struct BodyGrid {
    shelves: Vec<Shelf>,
    /// `END`, and then one for each slot.
    links: Vec<Link>,
    /// The classes of the shelves that are not empty.
    classes: u8,
}

#[derive(Debug)]
struct Shelf {
    class: u8,
    /// A cell is `1 << shift` steps a side.
    shift: u32,
    /// No box here was ever larger.
    largest: Vector,
    count: usize,
    /// The first link of each list; a power of two of them.
    heads: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    corner: Point,
    next: u32,
    previous: u32,
    shelf: u32,
}

/// In steps.
type Point = (i32, i32);

/// The link that ends every list. It leads to itself and is nowhere, so a search may run past the end.
const END: u32 = 0;
const UNFILED: Link =
    Link { corner: (i32::MIN, i32::MIN), next: END, previous: END, shelf: u32::MAX };

/// So few boxes are quicker to search in one list.
const FEW: usize = 6;

/// The smallest cells are about two thirds of a unit.
const LEAST_SHIFT: u32 = 14;

clone_in_place!(BodyGrid { shelves, links, classes });
clone_in_place!(Shelf { class, shift, largest, count, heads });

/// Clamping keeps the order of points, so no search misses a box that juts out of the world.
#[inline(always)]
fn point(Vector { x, y }: Vector) -> Point {
    let clamp = |part: Fixed| part.0.clamp(i64::from(i32::MIN) + 1, i32::MAX.into()) as i32;
    (clamp(x), clamp(y))
}

/// Where the corner of a box on some shelf must be, if it is to overlap an area.
struct Window {
    low: Point,
    high: Point,
}

impl Window {
    #[inline(always)]
    fn holds(&self, (x, y): Point) -> bool {
        let within = |at: i32, low: i32, high: i32| {
            at.wrapping_sub(low) as u32 <= high.wrapping_sub(low) as u32
        };
        within(x, self.low.0, self.high.0) & within(y, self.low.1, self.high.1)
    }
}

impl Shelf {
    #[inline(always)]
    fn window(&self, area: &Aabb) -> Window {
        Window {
            low: point(area.position() - self.largest),
            high: point((area.right, area.top).into()),
        }
    }

    #[inline(always)]
    fn cell(&self, (x, y): Point) -> Point {
        (x >> self.shift, y >> self.shift)
    }

    #[inline(always)]
    fn list(&self, cell: Point) -> usize {
        super::list_of(cell, self.heads.len())
    }

    fn link(&mut self, links: &mut [Link], at: u32) {
        let list = self.list(self.cell(links[at as usize].corner));
        let next = std::mem::replace(&mut self.heads[list], at);
        (links[at as usize].previous, links[at as usize].next) = (END, next);
        links[next as usize].previous = at;
    }

    fn unlink(&mut self, links: &mut [Link], at: u32) {
        let Link { corner, next, previous, .. } = links[at as usize];
        let list = self.list(self.cell(corner));
        *if previous == END { &mut self.heads[list] } else { &mut links[previous as usize].next } =
            next;
        links[next as usize].previous = previous;
    }

    fn spread_out(&mut self, links: &mut [Link]) {
        let lists = vec![END; (4 * self.count).next_power_of_two()];
        for mut at in std::mem::replace(&mut self.heads, lists) {
            while at != END {
                let next = links[at as usize].next;
                self.link(links, at);
                at = next;
            }
        }
    }

    /// Visits the slot of each box whose corner is in `window`.
    #[inline]
    fn each_in(&self, links: &[Link], window: &Window, mut visit: impl FnMut(usize)) {
        let (low, high) = (self.cell(window.low), self.cell(window.high));
        let (columns, rows) = ((high.0 - low.0 + 1) as usize, (high.1 - low.1 + 1) as usize);
        let searches_all = columns.saturating_mul(rows) >= self.heads.len();
        let (columns, rows) = if searches_all { (self.heads.len(), 1) } else { (columns, rows) };
        for row in (low.1..).take(rows) {
            for column in (low.0..).take(columns) {
                let mut at = self.heads[self.list((column, row))];
                while at != END {
                    let link = &links[at as usize];
                    // Two cells may share a list, and a box must be found under its own only.
                    if window.holds(link.corner)
                        && (searches_all || self.cell(link.corner) == (column, row))
                    {
                        visit(at as usize - 1);
                    }
                    at = link.next;
                }
            }
        }
    }

    /// Whether any box but that of link `own` has its corner in `window`.
    ///
    /// Most windows lie in four cells whose lists are short. Reading two links of each, blindly,
    /// takes less time than the branches that would stop at the right place.
    #[inline(always)]
    fn has_other_in(&self, links: &[Link], window: &Window, own: u32) -> bool {
        if let [mut at] = self.heads[..] {
            while at != END && (at == own || !window.holds(links[at as usize].corner)) {
                at = links[at as usize].next;
            }
            return at != END;
        }
        let (low, high) = (self.cell(window.low), self.cell(window.high));
        let (mut found, mut is_unsure) = (false, (high.0 - low.0 > 1) | (high.1 - low.1 > 1));
        for cell in [low, (high.0, low.1), (low.0, high.1), high] {
            let mut at = self.heads[self.list(cell)];
            for _ in 0..2 {
                let link = &links[at as usize];
                found |= window.holds(link.corner) & (at != own);
                at = link.next;
            }
            is_unsure |= at != END;
        }
        if is_unsure & !found {
            self.each_in(links, window, |slot| found |= slot + 1 != own as usize);
        }
        found
    }
}

impl Default for BodyGrid {
    fn default() -> Self {
        Self { shelves: Vec::new(), links: vec![UNFILED], classes: 0 }
    }
}

impl BodyGrid {
    /// Files a box that is not yet filed. `class` is one bit.
    pub(crate) fn insert(&mut self, slot: usize, bounds: &Aabb, class: u8) {
        let size = bounds.size();
        // Large enough that a box looking for its like, as it moves, looks in two cells each way.
        let shift = (size.x.max(size.y).0 as u64 * 5 / 2)
            .next_power_of_two()
            .ilog2()
            .clamp(LEAST_SHIFT, i32::BITS - 1);
        let found =
            self.shelves.iter().position(|shelf| (shelf.class, shelf.shift) == (class, shift));
        let number = found.unwrap_or_else(|| {
            self.shelves.push(Shelf { class, shift, largest: size, count: 0, heads: vec![END] });
            self.shelves.len() - 1
        });
        let shelf = &mut self.shelves[number];
        shelf.largest = Vector::new(shelf.largest.x.max(size.x), shelf.largest.y.max(size.y));
        shelf.count += 1;
        if shelf.count > FEW.max(shelf.heads.len() / 2) {
            shelf.spread_out(&mut self.links);
        }
        self.classes |= class;
        self.links.resize(self.links.len().max(slot + 2), UNFILED);
        self.links[slot + 1] =
            Link { corner: point(bounds.position()), shelf: number as u32, ..UNFILED };
        shelf.link(&mut self.links, slot as u32 + 1);
    }

    /// Forgets a box, if it is filed.
    pub(crate) fn remove(&mut self, slot: usize) {
        let Some(shelf) =
            self.links.get(slot + 1).and_then(|link| self.shelves.get_mut(link.shelf as usize))
        else {
            return;
        };
        shelf.count -= 1;
        shelf.unlink(&mut self.links, slot as u32 + 1);
        self.links[slot + 1] = UNFILED;
        self.classes = self
            .shelves
            .iter()
            .filter(|shelf| shelf.count > 0)
            .fold(0, |classes, shelf| classes | shelf.class);
    }

    /// Follows a filed box that has moved and kept its size.
    #[inline(always)]
    pub(crate) fn follow(&mut self, slot: usize, position: Vector) {
        let (link, corner) = (&mut self.links[slot + 1], point(position));
        let shelf = &mut self.shelves[link.shelf as usize];
        if ((corner.0 ^ link.corner.0) | (corner.1 ^ link.corner.1)) >> shelf.shift == 0 {
            link.corner = corner;
        } else {
            shelf.unlink(&mut self.links, slot as u32 + 1);
            self.links[slot + 1].corner = corner;
            shelf.link(&mut self.links, slot as u32 + 1);
        }
    }

    /// Whether any box of `classes` is filed.
    #[inline(always)]
    pub(crate) fn holds(&self, classes: u8) -> bool {
        self.classes & classes != 0
    }

    /// Visits, once each, the slots of `classes` that may overlap `area`.
    #[inline]
    pub(crate) fn each_near(&self, area: &Aabb, classes: u8, mut visit: impl FnMut(usize)) {
        for shelf in self.shelves(classes) {
            #[expect(clippy::redundant_closure, reason = "a call through `&mut` is not inlined")]
            shelf.each_in(&self.links, &shelf.window(area), |slot| visit(slot));
        }
    }

    /// Whether [`each_near`](Self::each_near) would visit any slot but `own`.
    #[inline(always)]
    pub(crate) fn has_other_near(&self, area: &Aabb, classes: u8, own: usize) -> bool {
        if self.holds(classes) {
            for shelf in self.shelves(classes) {
                if shelf.has_other_in(&self.links, &shelf.window(area), own as u32 + 1) {
                    return true;
                }
            }
        }
        false
    }

    #[inline(always)]
    fn shelves(&self, classes: u8) -> impl Iterator<Item = &Shelf> {
        self.shelves.iter().filter(move |shelf| shelf.class & classes != 0 && shelf.count > 0)
    }
}
