//! The light that reaches a block of pixels.

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, u32x16};
use gamma_render::draw_list::{Beam, DrawList, ShadowMap};
use glam::{Mat3, Vec2, Vec3, Vec4Swizzles};

use super::blocks::{self, Block, Blocks, Floats, SIDE, on_plane};
use super::corners::Viewport;
use super::face::{EVEN, Surface, UNLIT};
use crate::lanes::LANES;

/// Added to squared lengths, so that a vector of no length can be normalised.
const TINY: f32 = 1e-30;

const SHADOW_TEXELS: usize = (ShadowMap::SIDE * ShadowMap::SIDE) as usize;

/// An `x`, a `y` and a `z` for each pixel of a block.
type Vectors<S> = [Floats<S>; 3];

/// Where the lamps are on the screen.
#[derive(Default)]
pub(super) struct Lamps {
    /// For each column of blocks, and then each row, a bit for each beam that may reach it.
    reaches: [Vec<u32>; 2],
    /// The `x`, `y` and `z` of the point at depth 1, as planes over pixels.
    rays: [Vec3; 3],
}

impl Lamps {
    pub(super) fn place(&mut self, list: &DrawList, viewport: &Viewport) {
        let ([x, y, z, _], half) = (viewport.projection.0, viewport.half_size);
        let [x, y, z] = [x, y, z].map(|it| {
            (Vec2::new(it.x, -it.y) * half + (half - 0.5) * it.w).extend(it.w).as_dvec3()
        });
        let Mat3 { x_axis, y_axis, z_axis } =
            glam::DMat3::from_cols(x, y, z).inverse().transpose().as_mat3();
        self.rays = [x_axis, y_axis, z_axis];

        for (axis, reaches) in self.reaches.iter_mut().enumerate() {
            reaches.clear();
            reaches.resize(viewport.size[axis].div_ceil(SIDE) as usize, 0);
        }
        for (number, beam) in list.beams.iter().enumerate() {
            let [min, max] = on_screen(beam, viewport).map(|it| it / SIDE as f32);
            for (axis, reaches) in self.reaches.iter_mut().enumerate() {
                let lines = reaches.iter_mut().take((max[axis] + 1.0) as usize);
                lines.skip(min[axis] as usize).for_each(|bits| *bits |= 1 << number);
            }
        }
    }

    pub(super) fn light<'a>(&'a self, list: &'a DrawList, depths: &'a Blocks<f32>) -> Light<'a> {
        let shadows = list.shadow_map.zip(depths.all().try_into().ok());
        Light { lamps: self, list, shadows }
    }
}

/// The corners, in pixels, of a box that holds all that `beam` lights.
fn on_screen(beam: &Beam, viewport: &Viewport) -> [Vec2; 2] {
    let (mut min, mut max) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
    for corner in 0..8 {
        let signs = Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
        let point = viewport.projection.apply(beam.position + signs * beam.radius);
        if beam.is_directional() || !point.is_finite() || point.w < point.z {
            return [Vec2::ZERO, Vec2::INFINITY];
        }
        let pixel = (point.xy() * Vec2::new(1.0, -1.0) / point.w + 1.0) * viewport.half_size;
        (min, max) = (min.min(pixel), max.max(pixel));
    }
    [min, max]
}

/// All that lights one frame.
pub(super) struct Light<'a> {
    lamps: &'a Lamps,
    pub(super) list: &'a DrawList,
    shadows: Option<(ShadowMap, &'a [Block<f32>; SHADOW_TEXELS / LANES])>,
}

impl Light<'_> {
    /// The red, green and blue light on the block at this `column` and `row`.
    #[inline(always)]
    pub(super) fn on<S: Simd>(
        &self,
        surface: &Surface<S>,
        pixels: [Floats<S>; 2],
        column: u32,
        row: u32,
    ) -> [Floats<S>; 3] {
        let (simd, is_unlit) = (surface.depth.simd, surface.is(UNLIT));
        let one = Floats::splat(simd, 1.0);
        if is_unlit.all_true() {
            return [one; 3];
        }
        let [x, y, z] = self.lamps.rays;
        let ray = [on_plane(x, pixels), on_plane(y, pixels), on_plane(z, pixels)];
        let position = scaled(ray, surface.depth);
        let normal =
            scaled(surface.normal, one / (dot(surface.normal, surface.normal) + TINY).sqrt());

        let mut sum = splat(simd, self.list.ambient);
        let [columns, rows] = &self.lamps.reaches;
        let mut left = columns[column as usize] & rows[row as usize];
        while left != 0 {
            let number = left.trailing_zeros() as usize;
            left &= left - 1;
            let beam = &self.list.beams[number];
            let (toward, strength) = match beam.is_directional() {
                true => (splat(simd, beam.position), one),
                false => shine(beam, position),
            };
            let cosine = dot(normal, toward);
            let mut share = strength * surface.is(EVEN).select(one, blocks::at_least(cosine, 0.0));
            if let (0, Some((map, depths))) = (number, &self.shadows)
                && share.simd_gt(0.0).any_true()
            {
                let along_normal = cosine.simd_lt(0.0).select(-one, one) * map.bias;
                let biased = plus(position, scaled(normal, along_normal));
                let biased = plus(biased, splat(simd, beam.position * map.bias));
                share *= unshadowed(map, depths, biased);
            }
            sum = plus(sum, scaled(splat(simd, beam.color), share));
        }
        [is_unlit.select(one, sum[0]), is_unlit.select(one, sum[1]), is_unlit.select(one, sum[2])]
    }
}

/// The unit vector towards a point or a spot lamp, and the share of its light that arrives.
#[inline(always)]
fn shine<S: Simd>(beam: &Beam, position: Vectors<S>) -> (Vectors<S>, Floats<S>) {
    let simd = position[0].simd;
    let offset = plus(splat(simd, beam.position), [-position[0], -position[1], -position[2]]);
    let squared = dot(offset, offset);
    let toward = scaled(offset, Floats::splat(simd, 1.0) / (squared + TINY).sqrt());
    let near = blocks::at_least(squared * -beam.falloff + 1.0, 0.0);
    let mut strength = near * near;
    if beam.axis != Vec3::ZERO {
        strength *= blocks::clamp(dot(toward, splat(simd, -beam.axis)) + beam.sideways, 0.0, 1.0);
    }
    (toward, strength)
}

/// The share of the lamp's light that reaches a point, by percentage-closer filtering.
#[inline(always)]
fn unshadowed<S: Simd>(
    map: &ShadowMap,
    depths: &[Block<f32>; SHADOW_TEXELS / LANES],
    point: Vectors<S>,
) -> Floats<S> {
    const HALF: f32 = ShadowMap::SIDE as f32 / 2.0;
    const LAST: f32 = ShadowMap::SIDE as f32 - 1.0;
    let (simd, [a, b, c, d]) = (point[0].simd, map.projection.0);
    let x = dot(point, splat(simd, Vec3::new(a.x, b.x, c.x) * HALF)) + (d.x * HALF + LAST / 2.0);
    let y = dot(point, splat(simd, Vec3::new(a.y, b.y, c.y) * -HALF)) + (LAST / 2.0 - d.y * HALF);
    let depth = blocks::at_least(dot(point, splat(simd, Vec3::new(a.z, b.z, c.z))) + d.z, 0.0);
    let is_inside = x.simd_ge(0.0) & x.simd_lt(LAST) & y.simd_ge(0.0) & y.simd_lt(LAST);
    let (zero, one) = (Floats::splat(simd, 0.0), Floats::splat(simd, 1.0));
    let (x, y) = (is_inside.select(x, zero), is_inside.select(y, zero));
    let (left, top) = (blocks::whole(x), blocks::whole(y));

    let mut seen = [zero; 4];
    for (corner, seen) in (0..).zip(&mut seen) {
        let (column, row) = (left + (corner & 1), top + (corner >> 1));
        let block = (row >> 2) * (ShadowMap::SIDE / SIDE) + (column >> 2);
        let indexes: u32x16<S> = (block << 4) | ((row & 3) << 2) | (column & 3);
        let nearest = Floats::from_fn(simd, |lane| {
            let index = indexes[lane] as usize % SHADOW_TEXELS;
            depths[index / LANES].0[index % LANES]
        });
        *seen = depth.simd_ge(nearest).select(one, zero);
    }
    let across = x - left.bitcast::<i32x16<S>>().to_float::<Floats<S>>();
    let down = y - top.bitcast::<i32x16<S>>().to_float::<Floats<S>>();
    let upper = seen[0] + (seen[1] - seen[0]) * across;
    let lower = seen[2] + (seen[3] - seen[2]) * across;
    is_inside.select(upper + (lower - upper) * down, one)
}

#[inline(always)]
fn splat<S: Simd>(simd: S, vector: Vec3) -> Vectors<S> {
    [Floats::splat(simd, vector.x), Floats::splat(simd, vector.y), Floats::splat(simd, vector.z)]
}

#[inline(always)]
fn plus<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

#[inline(always)]
fn scaled<S: Simd>([x, y, z]: Vectors<S>, factor: Floats<S>) -> Vectors<S> {
    [x * factor, y * factor, z * factor]
}

#[inline(always)]
fn dot<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Floats<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
