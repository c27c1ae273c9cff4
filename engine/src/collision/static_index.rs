//! The broad phase for static entities: an index of boxes that never move, of any size.
//!
//! Most are listed under each grid cell that they overlap, in a hash table for their class, so that a
//! query costs the same however many there are. Outliers, which would be in too many cells or in a cell
//! with too many others, go in an AABB tree instead. The index is built once, and never changes.

use super::aabb_tree::{AabbTree, Item};
use super::spatial_hash::bucket_of;
use crate::geometry::PackedAabb;
use crate::{Aabb, Fixed};

#[derive(Clone, Debug, Default)]
pub(crate) struct StaticIndex {
    tables: Vec<Table>,
    outliers: AabbTree,
}

#[derive(Clone, Debug)]
struct Table {
    class: u8,
    /// Around all the boxes of the class.
    hull: Aabb,
    /// Whether there is more than one box for each 32 square units of the hull.
    is_dense: bool,
    /// Where each list begins in `entries`, and where the last ends. There is a power of two of lists.
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

/// A box in one of its cells. It lies inside the world, so it packs exactly.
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
#[inline]
fn cells_of(bounds: &Aabb) -> (Cell, Cell) {
    let cell = |edge: Fixed| (edge.0 >> SHIFT).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
    let last = |low: Fixed, high: Fixed| cell(low.max(high - Fixed::STEP));
    (
        (cell(bounds.left), cell(bounds.bottom)),
        (last(bounds.left, bounds.right), last(bounds.bottom, bounds.top)),
    )
}

#[inline]
fn count((low, high): (Cell, Cell)) -> u64 {
    (u64::from(high.0.abs_diff(low.0)) + 1) * (u64::from(high.1.abs_diff(low.1)) + 1)
}

fn each_cell(bounds: &Aabb) -> impl Iterator<Item = Cell> + use<> {
    let (low, high) = cells_of(bounds);
    (low.1..=high.1).flat_map(move |row| (low.0..=high.0).map(move |column| (column, row)))
}

#[inline]
fn list_of((column, row): Cell, lists: usize) -> usize {
    bucket_of(column.into(), row.into(), lists)
}

impl Table {
    /// Lists `items`, and moves those that it cannot to `outliers`.
    fn new(class: u8, mut items: Vec<Item>, outliers: &mut Vec<Item>) -> Self {
        let hull = Aabb::around(items.iter().map(|item| item.bounds)).unwrap_or_default();
        let units = |length: Fixed| (length.0 / Fixed::STEPS_PER_UNIT + 8) as u64;
        let is_dense = 32 * items.len() as u64 > units(hull.size().x) * units(hull.size().y);
        // However large the boxes, the entries stay in proportion to their number.
        let most_cells = (1 << 18) / items.len().max(1) as u64 + 8;
        let cells = |item: &Item| count(cells_of(&item.bounds));
        let fits =
            |it: &Item| cells(it) <= most_cells.min(1024) && Aabb::WORLD.contains(&it.bounds);
        outliers.extend(items.extract_if(.., |item| !fits(item)));
        let lists = (items.iter().map(cells).sum::<u64>() as usize).next_power_of_two();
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
        outliers.extend(items.extract_if(.., is_crowded));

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
        Self { class, hull, is_dense, starts, entries }
    }

    #[inline]
    fn may_have(&self, area: &Aabb, classes: u8) -> bool {
        self.class & classes != 0 && self.hull.overlaps(area)
    }

    #[inline(never)]
    fn query(&self, area: &Aabb, visit: &mut dyn FnMut(u32, &Aabb)) {
        let ((low, high), lists) = (cells_of(area), self.starts.len() - 1);
        // A box is found in the first cell that it shares with the area, and in no other.
        let is_found = |Entry { bounds, cell, .. }: &Entry| {
            let (bounds, cell_of) = (bounds.get(), |edge: Fixed| (edge.0 >> SHIFT) as i16);
            bounds.overlaps(area)
                && *cell == (low.0.max(cell_of(bounds.left)), low.1.max(cell_of(bounds.bottom)))
        };
        if count((low, high)) >= lists as u64 {
            for entry in self.entries.iter().filter(|entry| is_found(entry)) {
                visit(entry.id, &entry.bounds.get());
            }
            return;
        }
        for row in i32::from(low.1)..i32::from(high.1) + 1 {
            for column in i32::from(low.0)..i32::from(high.0) + 1 {
                let cell = (column as i16, row as i16);
                let list = list_of(cell, lists);
                let entries =
                    &self.entries[self.starts[list] as usize..self.starts[list + 1] as usize];
                for entry in entries.iter().filter(|it| it.cell == cell && is_found(it)) {
                    visit(entry.id, &entry.bounds.get());
                }
            }
        }
    }
}

impl StaticIndex {
    /// Takes each box with its id and its class, which is one bit.
    pub(crate) fn new(boxes: impl Iterator<Item = (Aabb, u32, u8)>) -> Self {
        let mut items: Vec<_> =
            boxes.map(|(bounds, id, classes)| Item { bounds, id, classes }).collect();
        let (mut tables, mut outliers) = (Vec::new(), Vec::new());
        while let Some(class) = items.first().map(|item| item.classes) {
            let of_class = items.extract_if(.., |item| item.classes == class).collect();
            tables.push(Table::new(class, of_class, &mut outliers));
        }
        Self { tables, outliers: AabbTree::new(outliers) }
    }

    /// Visits the id and the box of all that overlap `area` and have one of `classes`, once each.
    #[inline]
    pub(crate) fn query(&self, area: &Aabb, classes: u8, visit: &mut dyn FnMut(u32, &Aabb)) {
        if !self.tables.is_empty() {
            for table in self.tables.iter().filter(|table| table.may_have(area, classes)) {
                table.query(area, visit);
            }
            self.outliers.query(area, classes, visit);
        }
    }

    /// Whether a query of `area` that reaches a dozen units each way is likely to find more than a few.
    #[inline]
    pub(crate) fn is_dense_in(&self, area: &Aabb, classes: u8) -> bool {
        self.tables.iter().any(|table| table.is_dense && table.may_have(area, classes))
    }
}
