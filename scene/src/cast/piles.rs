//! Quads kept apart by depth, and then put in order with the least copying.

use gamma_engine::render::Quad;
use glam::DVec2;

use crate::canvas::Canvas;
use crate::region::Region;

/// The quads at one depth.
#[derive(Default)]
pub(super) struct Pile {
    quads: Vec<Quad>,
    /// As [`Canvas::padding`].
    padding: usize,
}

impl Pile {
    #[inline(always)]
    pub(super) fn canvas(&mut self, visible: Region, unit: DVec2) -> Canvas<'_> {
        Canvas { quads: &mut self.quads, padding: self.padding, visible, unit }
    }

    /// Its quads, if there is room for another without more memory.
    #[inline(always)]
    pub(super) fn with_room(&mut self) -> Option<&mut Vec<Quad>> {
        (self.quads.len() != self.quads.capacity()).then_some(&mut self.quads)
    }

    fn drawn(&self) -> &[Quad] {
        &self.quads[self.padding..]
    }

    fn replace_padding(&mut self, quads: &[Quad]) {
        if quads.len() == self.padding {
            self.quads[..self.padding].copy_from_slice(quads);
        } else {
            self.quads.splice(..self.padding, quads.iter().copied());
        }
    }
}

/// The largest pile lends its memory to the frame, and what lies behind it is copied to its start.
/// It then keeps that much room there, so that its own quads seldom have to move.
#[derive(Default)]
pub(super) struct Piles {
    /// By [`Outfit::depth`](super::Outfit::depth).
    piles: Vec<Pile>,
    /// The depth whose memory the last frame has, and how many quads lay behind it.
    lender: Option<(usize, usize)>,
}

impl Piles {
    /// By depth, as far as [`at`](Self::at) has reached.
    #[inline]
    pub(super) fn all(&mut self) -> &mut [Pile] {
        &mut self.piles
    }

    #[inline(always)]
    pub(super) fn at(&mut self, depth: usize) -> &mut Pile {
        if depth >= self.piles.len() {
            std::hint::cold_path();
            self.piles.resize_with(depth + 1, Pile::default);
        }
        &mut self.piles[depth]
    }

    /// The same plane as `canvas`, drawing into the quads at a depth.
    #[inline(always)]
    pub(super) fn canvas(&mut self, canvas: &Canvas, depth: usize) -> Canvas<'_> {
        self.at(depth).canvas(canvas.visible, canvas.unit)
    }

    /// Empties the piles onto `canvas`, in the order of `depths`. Before each that has any quads,
    /// `behind` is given its `z`.
    pub(super) fn gather(
        &mut self,
        canvas: &mut Canvas,
        depths: impl Iterator<Item = (f64, usize)>,
        mut behind: impl FnMut(&mut Canvas, f64),
    ) {
        let largest = (0..self.piles.len()).max_by_key(|&depth| self.piles[depth].drawn().len());
        for (z, depth) in depths {
            let Some(pile) = self.piles.get_mut(depth) else { continue };
            if !pile.drawn().is_empty() {
                behind(canvas, z);
                if Some(depth) == largest {
                    self.lender = Some((depth, canvas.quads.len()));
                    pile.replace_padding(canvas.quads);
                    std::mem::swap(&mut pile.quads, canvas.quads);
                } else {
                    canvas.quads.extend_from_slice(pile.drawn());
                }
            }
            pile.quads.clear();
            pile.padding = 0;
        }
    }

    /// Takes back the memory that the last frame's `quads` were left in, and empties them.
    pub(super) fn reclaim(&mut self, quads: &mut Vec<Quad>) {
        if let Some((depth, behind)) = self.lender.take() {
            let pile = &mut self.piles[depth];
            std::mem::swap(&mut pile.quads, quads);
            pile.quads.truncate(behind);
            pile.padding = pile.quads.len();
        }
        quads.clear();
    }
}

#[cfg(test)]
mod tests {
    use gamma_engine::render::Color;
    use glam::{UVec2, Vec2};

    use super::*;

    #[test]
    fn quads_come_out_as_a_stable_sort_by_depth_leaves_them() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut piles, mut quads) = (Piles::default(), Vec::new());
        let marked = |depth: usize, number: i32| {
            Quad::colored(Vec2::new(depth as f32, number as f32), Vec2::ONE, Color::WHITE)
        };
        for _ in 0..500 {
            piles.reclaim(&mut quads);
            let canvas = &mut Canvas::screen(&mut quads, UVec2::ONE);
            let mut expected = Vec::new();
            for number in 0..random.i32(0..12) {
                let depth = random.usize(..4);
                if piles.at(depth).drawn().is_empty() {
                    expected.push(marked(depth, -1));
                }
                expected.push(marked(depth, number));
                piles.canvas(canvas, depth).quads.push(marked(depth, number));
            }
            expected.sort_by_key(|quad| quad.position.x as usize);
            let depths = (0..4).map(|depth| (depth as f64, depth));
            piles.gather(canvas, depths, |canvas, z| canvas.quads.push(marked(z as usize, -1)));
            assert_eq!(quads, expected);
        }
    }
}
