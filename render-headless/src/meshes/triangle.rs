//! Which pixels a triangle covers, and at what depth.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, u32x16};
use gamma_render::draw_list::Winding;
use glam::{IVec2, UVec2, Vec3};

use super::blocks::{self, Blocks, Floats, SIDE};
use super::corners::Corner;
use super::face::Face;
use crate::bitmap::Bitmap;

const SUBPIXEL_BITS: u32 = 8;
/// Subpixels in a pixel.
pub(super) const PIXEL: i32 = 1 << SUBPIXEL_BITS;

/// A triangle on the screen. It covers the pixels whose centres it holds, with its top and left
/// edges included, so that two which share an edge leave no gap and do not overlap.
pub(super) struct Triangle {
    /// The first and the last block that it may touch.
    pub(super) first: UVec2,
    pub(super) last: UVec2,
    pub(super) is_clockwise: bool,
    edges: [Edge; 3],
    /// `z / w`, as a plane over pixels from the corner of the first block.
    depth: Vec3,
}

/// A linear function of pixels that is negative outside one side of a triangle.
#[derive(Clone, Copy)]
struct Edge {
    /// Its value at the corner of the first block.
    start: i64,
    /// Its change from a pixel to the next on each axis, which is at most 2²⁴.
    step: IVec2,
}

impl Edge {
    /// The ends go clockwise, and are in subpixels from the corner of the first block.
    #[inline(always)]
    fn new(from: IVec2, to: IVec2) -> Self {
        let step = (to - from).perp();
        let is_top_or_left = (step.x > 0) | ((step.x == 0) & (step.y > 0));
        Self { start: (cross(from, to) - i64::from(!is_top_or_left)) >> SUBPIXEL_BITS, step }
    }
}

#[inline(always)]
fn cross(a: IVec2, b: IVec2) -> i64 {
    i64::from(a.x) * i64::from(b.y) - i64::from(a.y) * i64::from(b.x)
}

/// What to do with the pixels at which a triangle is the nearest so far.
pub(super) struct Fill<'a> {
    pub(super) depths: &'a mut Blocks<f32>,
    pub(super) writes_depth: bool,
    /// If there is one, only the pixels that pass it are drawn.
    pub(super) test: Option<AlphaTest<'a>>,
    /// The visibility buffer, and the number of the face to store in it. A shadow map has none.
    pub(super) numbers: Option<(&'a mut Blocks<u32>, u32)>,
}

/// Passes the pixels of a face whose alpha, out of 255, is in a range.
pub(super) struct AlphaTest<'a> {
    pub(super) face: &'a Face,
    pub(super) texture: &'a Bitmap,
    pub(super) range: Range<f32>,
}

/// The alphas that a cut-out keeps.
pub(super) const SOLID: Range<f32> = 127.5..f32::INFINITY;
/// Those that round to neither 0 nor 255.
pub(super) const TRANSLUCENT: Range<f32> = 0.5..254.5;
/// Those that round to 255.
pub(super) const OPAQUE: Range<f32> = TRANSLUCENT.end..f32::INFINITY;

/// What came of a [`Fill`].
#[derive(Default)]
pub(super) struct Filled {
    /// Whether any pixel took the number.
    pub(super) has_drawn: bool,
    /// Whether any pixel failed the test without being wholly transparent.
    pub(super) has_translucent: bool,
}

impl Triangle {
    /// `None` if it has the wrong winding, or if its box holds no pixel's centre.
    #[inline(always)]
    pub(super) fn new([a, b, c]: [&Corner; 3], winding: Winding, size: UVec2) -> Option<Self> {
        let area = cross(b.place - a.place, c.place - a.place);
        let is_clockwise = area > 0;
        let unwanted = if is_clockwise { Winding::Anticlockwise } else { Winding::Clockwise };
        if area == 0 || winding == unwanted {
            return None;
        }
        let (min, max) = (a.place.min(b.place).min(c.place), a.place.max(b.place).max(c.place));
        let first = ((min + (PIXEL - 1)) >> SUBPIXEL_BITS).max(IVec2::ZERO);
        let last = ((max - 1) >> SUBPIXEL_BITS).min(size.as_ivec2() - 1);
        if first.cmpgt(last).any() {
            return None;
        }
        let (first, last) = (first.as_uvec2() / SIDE, last.as_uvec2() / SIDE);
        let (b, c) = if is_clockwise { (b, c) } else { (c, b) };
        let origin = (first * SIDE).as_ivec2() * PIXEL;
        let [p, q, r] = [a.place - origin, b.place - origin, c.place - origin];
        let edges = [Edge::new(q, r), Edge::new(r, p), Edge::new(p, q)];

        let rise = |edge: Edge, corner: &Corner| edge.step.as_vec2() * (corner.depth - a.depth);
        let slope = (rise(edges[1], b) + rise(edges[2], c)) * (1.0 / area.abs() as f32);
        let depth = (slope * PIXEL as f32).extend(a.depth - slope.dot(p.as_vec2()));
        Some(Self { first, last, is_clockwise, edges, depth })
    }

    #[inline(always)]
    pub(super) fn fill<S: Simd>(&self, simd: S, mut fill: Fill) -> Filled {
        let [x, y] = blocks::places(simd);
        let [a, b, c] = self.edges;
        let offsets = [a.offsets(x, y), b.offsets(x, y), c.offsets(x, y)];
        let depths = blocks::on_plane(self.depth, [x.to_float(), y.to_float()]);
        let (most, mut filled) = (self.edges.map(Edge::most_in_block), Filled::default());
        for row in self.first.y..self.last.y + 1 {
            let down = (row - self.first.y) * SIDE;
            let mut values = self.edges.map(|it| it.start + i64::from(it.step.y) * i64::from(down));
            let mut has_entered = false;
            for column in self.first.x..self.last.x + 1 {
                let here = values;
                values = [0, 1, 2].map(|i| here[i] + i64::from(self.edges[i].step.x * SIDE as i32));
                if (here[0] + most[0]) | (here[1] + most[1]) | (here[2] + most[2]) < 0 {
                    if has_entered {
                        break;
                    }
                    continue;
                }
                has_entered = true;
                // These fit 32 bits: the test above rules out large negative values, and of
                // large positive ones only the sign matters.
                let [a, b, c] = here.map(|value| value.min(1 << 30) as i32);
                let covered = ((offsets[0] + a) | (offsets[1] + b) | (offsets[2] + c)).simd_ge(0);

                let across = (column - self.first.x) * SIDE;
                let depth = depths + (self.depth.x * across as f32 + self.depth.y * down as f32);
                let stored = fill.depths.at(column, row);
                let old = Floats::load_array_ref(simd, stored);
                let mut drawn = covered & depth.simd_ge(old);
                if let Some(AlphaTest { face, texture, range }) = &fill.test {
                    if drawn.all_false() {
                        continue;
                    }
                    let alpha = face.alpha(blocks::pixels(simd, column, row), texture);
                    let passes = alpha.simd_ge(range.start) & alpha.simd_lt(range.end);
                    filled.has_translucent |=
                        (drawn & !passes & alpha.simd_ge(TRANSLUCENT.start)).any_true();
                    drawn &= passes;
                }
                if fill.writes_depth {
                    drawn.select(depth, old).store_array(stored);
                }
                if let Some((numbers, number)) = &mut fill.numbers {
                    let stored = numbers.at(column, row);
                    let old = u32x16::load_array_ref(simd, stored);
                    drawn.select(u32x16::splat(simd, *number), old).store_array(stored);
                    filled.has_drawn |= drawn.any_true();
                }
            }
        }
        filled
    }
}

impl Edge {
    /// What each pixel of a block adds to the value at its corner.
    #[inline(always)]
    fn offsets<S: Simd>(self, x: i32x16<S>, y: i32x16<S>) -> i32x16<S> {
        x * self.step.x + y * self.step.y
    }

    /// The greatest of the offsets.
    #[inline(always)]
    fn most_in_block(self) -> i64 {
        (self.step.max(IVec2::ZERO).element_sum() * (SIDE as i32 - 1)).into()
    }
}
