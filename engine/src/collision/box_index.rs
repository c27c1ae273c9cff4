use super::box_tree::{BoxTree, Item};
use crate::geometry::PackedAabb;
use crate::{Aabb, Fixed};

/// An index of boxes that never move, of any size.
///
/// Most are listed under each cell that they overlap, in a hash table for their class, so that a
/// search costs the same however many there are. Those that would be in too many cells, or in a cell
/// with too many others, go in a tree instead.
#[derive(Debug, Default)]
pub(crate) struct BoxIndex {
    tables: Vec<Table>,
    awkward: BoxTree,
}

#[derive(Debug)]
struct Table {
    class: u8,
    /// Where each list begins in `entries`, and where the last ends. There is a power of two of lists.
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

/// A box in one of its cells. Everything is placed inside the world, so its steps fit.
#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    bounds: PackedAabb,
    cell: Cell,
    id: u32,
}

type Cell = (i16, i16);

/// A cell is `1 << SHIFT` steps a side, which is nearly three units.
const SHIFT: u32 = 16;
const LONGEST_LIST: u32 = 48;

/// The first and last cells that a box overlaps.
#[inline(always)]
fn cells_of(bounds: &Aabb) -> (Cell, Cell) {
    let cell = |edge: Fixed| (edge.0 >> SHIFT).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
    let last = |low: Fixed, high: Fixed| cell(low.max(high - Fixed::STEP));
    (
        (cell(bounds.left), cell(bounds.bottom)),
        (last(bounds.left, bounds.right), last(bounds.bottom, bounds.top)),
    )
}

#[inline(always)]
fn count((low, high): (Cell, Cell)) -> u64 {
    (u64::from(high.0.abs_diff(low.0)) + 1) * (u64::from(high.1.abs_diff(low.1)) + 1)
}

fn each_cell(bounds: &Aabb) -> impl Iterator<Item = Cell> + use<> {
    let (low, high) = cells_of(bounds);
    (low.1..=high.1).flat_map(move |row| (low.0..=high.0).map(move |column| (column, row)))
}

/// Which of a power of two of `lists` holds a cell. Neighbours in a row get neighbouring lists; the
/// golden ratio spreads the rows evenly.
#[inline(always)]
fn list_of((column, row): Cell, lists: usize) -> usize {
    let row_start = (u64::from((row as u32).wrapping_mul(0x9E37_79B9)) * lists as u64) >> 32;
    (row_start as usize).wrapping_add(column as usize) & (lists - 1)
}

impl Table {
    /// Lists `items`, and moves those that it cannot to `awkward`.
    fn new(class: u8, mut items: Vec<Item>, awkward: &mut Vec<Item>) -> Self {
        // However large the boxes, the entries stay in proportion to their number.
        let most_cells = (1 << 18) / items.len().max(1) as u64 + 8;
        awkward.extend(
            items.extract_if(.., |item| count(cells_of(&item.bounds)) > most_cells.min(1024)),
        );
        let lists = (items.iter().map(|item| count(cells_of(&item.bounds))).sum::<u64>() as usize)
            .next_power_of_two();
        let lengths_for = |items: &[Item]| {
            let mut lengths = vec![0; lists + 1];
            items
                .iter()
                .flat_map(|item| each_cell(&item.bounds))
                .for_each(|cell| lengths[list_of(cell, lists)] += 1);
            lengths
        };
        let lengths = lengths_for(&items);
        let is_crowded = |item: &mut Item| {
            each_cell(&item.bounds).any(|cell| lengths[list_of(cell, lists)] > LONGEST_LIST)
        };
        awkward.extend(items.extract_if(.., is_crowded));

        // Each start begins at its list's end, and moves back as the list is filled.
        let mut starts = lengths_for(&items);
        (1..=lists).for_each(|list| starts[list] += starts[list - 1]);
        let mut entries = vec![Entry::default(); starts[lists] as usize];
        for Item { bounds, id, .. } in items {
            for cell in each_cell(&bounds) {
                let start = &mut starts[list_of(cell, lists)];
                *start -= 1;
                entries[*start as usize] = Entry { bounds: PackedAabb::new(&bounds), cell, id };
            }
        }
        Self { class, starts, entries }
    }

    #[inline(always)]
    fn each_in(&self, area: &Aabb, visit: &mut impl FnMut(u32, &Aabb)) {
        let ((low, high), lists) = (cells_of(area), self.starts.len() - 1);
        // A box is found in the first cell that it shares with the area, and in no other.
        let is_found = |Entry { bounds, cell, .. }: &Entry| {
            let (bounds, cell_of) = (bounds.get(), |edge: Fixed| (edge.0 >> SHIFT) as i16);
            bounds.overlaps(area)
                && *cell == (low.0.max(cell_of(bounds.left)), low.1.max(cell_of(bounds.bottom)))
        };
        if count((low, high)) >= lists as u64 {
            for entry in self.entries.iter().filter(|entry| is_found(entry)) {
                (*visit)(entry.id, &entry.bounds.get());
            }
            return;
        }
        for row in i32::from(low.1)..i32::from(high.1) + 1 {
            for column in i32::from(low.0)..i32::from(high.0) + 1 {
                let cell = (column as i16, row as i16);
                let list = list_of(cell, lists);
                for entry in
                    &self.entries[self.starts[list] as usize..self.starts[list + 1] as usize]
                {
                    if entry.cell == cell && is_found(entry) {
                        (*visit)(entry.id, &entry.bounds.get());
                    }
                }
            }
        }
    }
}

impl BoxIndex {
    /// Takes each box with its id and its class, which is one bit.
    pub(crate) fn new(boxes: impl Iterator<Item = (Aabb, u32, u8)>) -> Self {
        let mut items: Vec<_> =
            boxes.map(|(bounds, id, classes)| Item { bounds, id, classes }).collect();
        let mut awkward: Vec<_> =
            items.extract_if(.., |item| !Aabb::WORLD.contains(&item.bounds)).collect();
        let mut tables = Vec::new();
        while let Some(class) = items.first().map(|item| item.classes) {
            let of_class = items.extract_if(.., |item| item.classes == class).collect();
            tables.push(Table::new(class, of_class, &mut awkward));
        }
        Self { tables, awkward: BoxTree::new(awkward) }
    }

    /// Visits the id and the box of all that overlap `area` and have one of `classes`, once each.
    #[inline(always)]
    pub(crate) fn each_in(&self, area: &Aabb, classes: u8, mut visit: impl FnMut(u32, &Aabb)) {
        for table in &self.tables {
            if table.class & classes != 0 {
                table.each_in(area, &mut visit);
            }
        }
        self.awkward.each_in(area, classes, visit);
    }
}

/// How some boxes are spread out.
#[derive(Clone, Copy)]
pub(crate) struct Sprawl {
    /// Outside this, there is no need to look for them.
    pub(crate) hull: Aabb,
    /// Whether a look a dozen units each way would find more than a few.
    pub(crate) is_dense: bool,
}

impl Sprawl {
    pub(crate) fn of(boxes: impl Iterator<Item = Aabb>) -> Self {
        let (hull, count) =
            boxes.fold((Aabb::NOWHERE, 0), |(hull, count), it| (hull.union(&it), count + 1));
        let units = |length: Fixed| length.0.max(0) / Fixed::STEPS_PER_UNIT + 8;
        Self { hull, is_dense: count * 32 > units(hull.size().x) * units(hull.size().y) }
    }
}
