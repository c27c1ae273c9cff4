//! An AABB tree, built once by splitting at medians. It copes with boxes of any size, however crowded.
//!
//! Nodes lie in depth-first order, each knowing where its subtree ends, so a search needs no stack.
//! Each box has class bits, and a search skips every subtree that holds none of the classes it wants.

use crate::Aabb;

#[derive(Clone, Debug, Default)]
pub(super) struct AabbTree {
    nodes: Vec<Node>,
    items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub(super) struct Item {
    pub(super) bounds: Aabb,
    pub(super) id: u32,
    pub(super) classes: u8,
}

#[derive(Clone, Debug)]
struct Node {
    bounds: Aabb,
    after_subtree: u32,
    first_item: u32,
    /// It is zero except in a leaf.
    item_count: u8,
    classes: u8,
}

const LEAF_SIZE: usize = 4;

impl AabbTree {
    pub(super) fn new(mut items: Vec<Item>) -> Self {
        let mut nodes = Vec::new();
        grow(&mut nodes, &mut items, 0);
        Self { nodes, items }
    }

    /// Visits the id and the box of all that overlap `area` and have one of `classes`.
    pub(super) fn query(&self, area: &Aabb, classes: u8, visit: &mut dyn FnMut(u32, &Aabb)) {
        let mut at = 0;
        while let Some(node) = self.nodes.get(at) {
            if (node.classes & classes != 0) & node.bounds.overlaps(area) {
                for item in &self.items[node.first_item as usize..][..node.item_count.into()] {
                    if (item.classes & classes != 0) & item.bounds.overlaps(area) {
                        visit(item.id, &item.bounds);
                    }
                }
                at += 1;
            } else {
                at = node.after_subtree as usize;
            }
        }
    }
}

fn grow(nodes: &mut Vec<Node>, items: &mut [Item], first_item: u32) {
    let Some(bounds) = Aabb::around(items.iter().map(|item| item.bounds)) else { return };
    let classes = items.iter().fold(0, |classes, item| classes | item.classes);
    let at = nodes.len();
    let item_count = if items.len() <= LEAF_SIZE { items.len() as u8 } else { 0 };
    nodes.push(Node { bounds, after_subtree: 0, first_item, item_count, classes });
    if item_count == 0 {
        // The spread of the centres picks the axis, so long floors above one another are split by height.
        let centers = items.iter().map(|item| Aabb::at(item.bounds.center(), (0, 0)));
        let spread = Aabb::around(centers).unwrap_or_default().size();
        let middle = items.len() / 2;
        items.select_nth_unstable_by_key(middle, |item| {
            let Aabb { left, bottom, right, top } = item.bounds;
            if spread.x > spread.y { left + right } else { bottom + top }
        });
        let (low, high) = items.split_at_mut(middle);
        grow(nodes, low, first_item);
        grow(nodes, high, first_item + middle as u32);
    }
    nodes[at].after_subtree = nodes.len() as u32;
}
