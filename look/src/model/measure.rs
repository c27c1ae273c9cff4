//! The box by which a model is fitted.
//!
//! glTF hides a node by scaling it to nothing, so the pose at rest may lack what is always seen in play.

use std::ops::Range;

use glam::DVec3;

use super::{Model, Pose};

/// What is at most this share of its full size counts as hidden.
const HIDDEN: f64 = 0.01;

impl Model {
    /// Sets [`bounds`](Self::bounds). What only another animation than the idle one shows, such as the
    /// trail of a sword, counts only if there is next to nothing else.
    pub(crate) fn measure(&mut self) {
        let count = self.animations.len();
        let idle = self.find_animation("idle").map(|it| it.0).or((count == 1).then_some(0));
        let usual = self.bounds_showing(idle.map_or(0..0, |it| it..it + 1));
        let hides_some = !self.revealed(0..count).is_empty();
        let full = if hides_some { self.bounds_showing(0..count) } else { usual };
        let length = |[low, high]: [DVec3; 2]| (high - low).max_element();
        self.bounds = if length(usual) <= HIDDEN * length(full) { full } else { usual };
    }

    /// Its box at rest, with each node that these animations reveal at its largest.
    fn bounds_showing(&mut self, animations: Range<usize>) -> [DVec3; 2] {
        let at_rest: Vec<_> = self.nodes.iter().map(|node| node.rest).collect();
        for (node, scale) in self.revealed(animations) {
            let own = &mut self.nodes[node].rest.scale;
            *own = DVec3::select(scale.abs().cmpgt(own.abs()), scale, *own);
        }
        let mut pose = Pose::default();
        pose.set(self, [None; 2], 1.0);
        self.nodes.iter_mut().zip(at_rest).for_each(|(node, rest)| node.rest = rest);
        pose.bounds(self)
    }

    /// Each node that is hidden at rest and that these animations show, with each scale that does so.
    fn revealed(&self, animations: Range<usize>) -> Vec<(usize, DVec3)> {
        let scales = self.animations[animations].iter().flat_map(|it| it.largest_scales());
        let reveals = |&(node, scale): &(usize, DVec3)| {
            self.nodes[node].rest.scale.abs().cmplt(scale.abs() * HIDDEN).any()
        };
        scales.filter(reveals).collect()
    }
}
