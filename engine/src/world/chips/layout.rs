//! The shape of the tree that is in play.
//!
//! Each chip has a slot, and each branch a run of slots in the order of its plan. The game's own tree
//! is the first branch. A branch that is made goes at the end, and is linked in as its parent's last
//! child. One that ends is only marked as gone, so a slot means the same chip for a whole tick. Between
//! ticks, once half of the made slots are gone, the rest are moved down over them.
//!
//! The invariant is that branches are in the order in which they were made, which is that of their
//! ids, and that nothing a game can observe depends on the ones that are gone.

use std::iter::successors;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::plan::{Node, Plan};
use super::{ChipId, Data, Target};
use crate::Name;
use crate::storage::NONE;

#[derive(Default)]
pub(super) struct Layout {
    /// By slot.
    pub(super) links: Vec<Link>,
    pub(super) branches: Vec<Branch>,
    /// The first and the last made slot of each name.
    names: FxHashMap<Name, (u32, u32)>,
    /// How many slots belong to made branches that are not gone.
    pub(super) living: usize,
    /// The slots that overhear messages, each with a kind, in order. Some may be gone.
    pub(super) overhearers: Vec<(Name, usize)>,
}

/// A slot's neighbours, each of which is a slot or `NONE`, and where its state lies.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) branch: u32,
    parent: u32,
    first_child: u32,
    last_child: u32,
    next_sibling: u32,
    next_named: u32,
    pub(super) column: u32,
    pub(super) row: u32,
}

#[derive(Clone)]
pub(super) struct Branch {
    pub(super) plan: Arc<Plan>,
    pub(super) recipe: Name,
    pub(super) settings: Data,
    /// The id of its top. The ids of the rest follow, in the order of the plan.
    pub(super) id: u64,
    /// The slot of its top.
    pub(super) first: usize,
    /// The slot of its parent.
    pub(super) parent: Option<usize>,
    /// Its place among its parent's children.
    pub(super) number: usize,
    /// How many made branches it lies in, counting itself.
    pub(super) depth: usize,
    pub(super) is_gone: bool,
}

impl Branch {
    pub(super) fn slots(&self) -> Range<usize> {
        self.first..self.first + self.plan.nodes.len()
    }
}

impl Link {
    /// One with no neighbours.
    pub(super) fn new(branch: usize, column: usize, row: usize) -> Self {
        let [branch, column, row] = [branch, column, row].map(|it| it as u32);
        let [parent, first_child, last_child, next_sibling, next_named] = [NONE; 5];
        Self { branch, parent, first_child, last_child, next_sibling, next_named, column, row }
    }
}

#[inline]
fn slot(link: u32) -> Option<usize> {
    (link != NONE).then_some(link as usize)
}

impl Clone for Layout {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        if let ([mine], [theirs]) = (&*self.branches, &*source.branches)
            && Arc::ptr_eq(&mine.plan, &theirs.plan)
        {
            return;
        }
        self.links.clone_from(&source.links);
        self.branches.clone_from(&source.branches);
        self.names.clear();
        self.names.extend(source.names.iter().map(|(name, &ends)| (name.clone(), ends)));
        self.overhearers.clone_from(&source.overhearers);
        self.living = source.living;
    }
}

/// Looking things up.
impl Layout {
    #[inline]
    pub(super) fn branch(&self, slot: usize) -> &Branch {
        &self.branches[self.links[slot].branch as usize]
    }

    #[inline]
    pub(super) fn node(&self, slot: usize) -> &Node {
        let branch = self.branch(slot);
        &branch.plan.nodes[slot - branch.first]
    }

    /// The column and the row of its state.
    #[inline]
    pub(super) fn cell(&self, slot: usize) -> (usize, usize) {
        (self.links[slot].column as usize, self.links[slot].row as usize)
    }

    /// The made branch of which this slot is the top.
    pub(super) fn made_at(&self, slot: usize) -> Option<&Branch> {
        Some(self.branch(slot)).filter(|branch| slot > 0 && branch.first == slot)
    }

    /// Its place among its parent's children.
    pub(super) fn number(&self, slot: usize) -> usize {
        self.made_at(slot).map_or_else(|| self.node(slot).number, |branch| branch.number)
    }

    pub(super) fn id(&self, slot: usize) -> ChipId {
        let branch = self.branch(slot);
        ChipId(branch.id + (slot - branch.first) as u64)
    }

    pub(super) fn slot_of(&self, ChipId(id): ChipId) -> Option<usize> {
        let branch = &self.branches[self.branches.partition_point(|branch| branch.id <= id) - 1];
        branch.slots().nth((id - branch.id).try_into().ok()?).filter(|_| !branch.is_gone)
    }

    /// The branches that are not gone, with the game's own tree first.
    pub(super) fn living_branches(&self) -> impl Iterator<Item = &Branch> {
        self.branches.iter().filter(|branch| !branch.is_gone)
    }

    /// The slots that overhear messages of this kind.
    pub(super) fn overhearing(&self, kind: &Name) -> impl Iterator<Item = usize> {
        self.overhearers.iter().filter(move |it| it.0 == *kind).map(|it| it.1)
    }

    /// The slots that a chip in the slot `from` means by `target`: those of the game's own tree, and
    /// then the others in the order in which they were made.
    #[inline]
    pub(super) fn find(&self, from: usize, target: Target) -> impl Iterator<Item = usize> {
        let (mut first, mut nodes, mut made, mut one) = (0, &[][..], None, None);
        if let Target::Name(name) = target {
            let own = self.branch(from);
            if own.first > 0 {
                let named = own.plan.named(name);
                (first, nodes) = (own.first, named.strip_prefix(&[0]).unwrap_or(named));
            }
            if nodes.is_empty() {
                (first, nodes) = (0, self.branches[0].plan.named(name));
                made = self.names.get(name).map(|ends| ends.0 as usize);
            }
        }
        if nodes.is_empty() {
            // The root is the engine's own.
            one = target.id().and_then(|id| self.slot_of(id)).filter(|&slot| slot > 0);
        }
        let made = successors(made, |&named| slot(self.links[named].next_named));
        let made = made.filter(|&slot| !self.branch(slot).is_gone);
        nodes.iter().map(move |node| first + node).chain(made).chain(one)
    }
}

/// Walking the tree.
impl Layout {
    #[inline]
    pub(super) fn parent(&self, child: usize) -> Option<usize> {
        slot(self.links[child].parent)
    }

    /// The slot itself, its parent, and so on.
    pub(super) fn lineage(&self, slot: usize) -> impl Iterator<Item = usize> {
        successors(Some(slot), |&slot| self.parent(slot))
    }

    /// The children that are not gone.
    pub(super) fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        self.siblings_from(self.first_child(parent))
    }

    /// Those of its [children](Self::children) that were made.
    pub(super) fn made_children(&self, parent: usize) -> impl Iterator<Item = usize> {
        self.siblings_from(match self.node(parent).children.last() {
            Some(last) => self.next_sibling(self.branch(parent).first + last),
            None => self.first_child(parent),
        })
    }

    fn siblings_from(&self, first: Option<usize>) -> impl Iterator<Item = usize> {
        let all = successors(first, |&child| self.next_sibling(child));
        all.filter(|&child| !self.branch(child).is_gone)
    }

    fn first_child(&self, parent: usize) -> Option<usize> {
        slot(self.links[parent].first_child)
    }

    fn next_sibling(&self, child: usize) -> Option<usize> {
        slot(self.links[child].next_sibling)
    }

    /// The slot after `at` among the descendants of `top`, parents first. Unless `descends`, the
    /// descendants of `at` are passed over.
    #[inline]
    pub(super) fn next(&self, mut at: usize, descends: bool, top: usize) -> Option<usize> {
        if descends && self.links[at].first_child != NONE {
            return self.first_child(at);
        }
        while at != top {
            if let Some(sibling) = self.next_sibling(at) {
                return Some(sibling);
            }
            at = self.parent(at)?;
        }
        None
    }
}

/// Changing it.
impl Layout {
    /// Links in a branch whose slots have no neighbours yet.
    pub(super) fn link(&mut self, branch: usize) {
        let Self { links, branches, names, overhearers, .. } = self;
        let Branch { plan, first, parent, .. } = &branches[branch];
        overhearers
            .extend(plan.overhearing.iter().map(|(kind, node)| (kind.clone(), first + node)));
        for (node, me) in plan.nodes.iter().zip(*first as u32..) {
            if let Some(parent) = node.parent.map(|parent| first + parent).or(*parent) {
                links[me as usize].parent = parent as u32;
                match slot(std::mem::replace(&mut links[parent].last_child, me)) {
                    Some(last) => links[last].next_sibling = me,
                    None => links[parent].first_child = me,
                }
            }
            if let Some(name) = node.options.name.as_ref().filter(|_| branch > 0) {
                let ends = names.entry(name.clone()).or_insert((me, NONE));
                if let Some(last) = slot(std::mem::replace(&mut ends.1, me)) {
                    links[last].next_named = me;
                }
            }
        }
    }

    /// Leaves the game's own tree linked to nothing else.
    pub(super) fn unlink_made(&mut self) {
        let Self { links, branches, names, overhearers, .. } = self;
        names.clear();
        overhearers.truncate(branches[0].plan.overhearing.len());
        for parent in branches.iter().filter(|it| it.depth == 1).filter_map(|it| it.parent) {
            match branches[0].plan.nodes[parent].children.last() {
                Some(&last) => {
                    (links[parent].last_child, links[last].next_sibling) = (last as u32, NONE);
                }
                None => (links[parent].first_child, links[parent].last_child) = (NONE, NONE),
            }
        }
    }

    /// Marks the branch as gone, if the slot is the top of one that was made.
    pub(super) fn discard(&mut self, slot: usize) {
        if self.made_at(slot).is_some_and(|branch| !branch.is_gone) {
            let branch = &mut self.branches[self.links[slot].branch as usize];
            branch.is_gone = true;
            self.living -= branch.plan.nodes.len();
        }
    }
}
