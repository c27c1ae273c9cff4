use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};

use crate::rect::Rect;

/// A packed R-tree of boxes that never move.
pub(crate) struct RectIndex(StaticAABB2DIndex<f64>);

/// The memory that searches reuse.
#[derive(Default)]
pub(crate) struct Search {
    stack: Vec<usize>,
    found: Vec<usize>,
}

impl RectIndex {
    /// Numbers the boxes from 0.
    pub(crate) fn new(boxes: impl ExactSizeIterator<Item = Rect>) -> Self {
        let mut index = StaticAABB2DIndexBuilder::new(boxes.len());
        for Rect { min, max } in boxes {
            index.add(min.x, min.y, max.x, max.y);
        }
        Self(index.build().expect("each box has been added"))
    }

    /// The numbers of the boxes that overlap or touch `area`, from the lowest.
    pub(crate) fn find<'a>(&self, area: Rect, search: &'a mut Search) -> &'a [usize] {
        let (Rect { min, max }, Search { stack, found }) = (area, search);
        found.clear();
        self.0.visit_query_with_stack(min.x, min.y, max.x, max.y, &mut |it| found.push(it), stack);
        found.sort_unstable();
        found
    }
}
