//! What a triangle looks like at each pixel, before light falls on it.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};
use gamma_render::{AlphaMode, Instance, Mesh, Shading, TexelRect, TextureId};
use glam::{Mat3, UVec2, Vec2, Vec3, Vec4};

use super::blocks::{self, Floats, SIDE};
use super::corners::{Corner, Viewport};
use super::triangle::Triangle;
use crate::bitmap::Bitmap;

/// Bits of [`Surface::flags`].
pub(super) const UNLIT: u32 = 1;
pub(super) const EVEN: u32 = 2;
pub(super) const FOGGED: u32 = 4;
pub(super) const BLENDED: u32 = 8;

/// What the faces of one instance share.
pub(super) struct Material<'a> {
    instance: &'a Instance,
    texture_size: UVec2,
    /// Turns normals to the side from which their triangle is anticlockwise.
    normal_matrix: Mat3,
    tint: Vec4,
    flags: u32,
    half_size: Vec2,
}

impl<'a> Material<'a> {
    pub(super) fn new(instance: &'a Instance, texture_size: UVec2, viewport: &Viewport) -> Self {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = instance.transform.matrix3;
        let flags = (UNLIT * u32::from(instance.shading == Shading::Unlit))
            | (EVEN * u32::from(instance.shading == Shading::Even))
            | (FOGGED * u32::from(instance.is_fogged))
            | (BLENDED * u32::from(instance.alpha == AlphaMode::Blend));
        let normal_matrix = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let (tint, half_size) = (instance.tint.to_vec4(), viewport.half_size);
        Self { instance, texture_size, normal_matrix, tint, flags, half_size }
    }
}

/// A triangle, ready to be interpolated.
///
/// Its barycentric weights come from homogeneous coordinates (Olano and Greer, 1997), so they are
/// correct in perspective, and clipping need not carry any attribute.
pub(super) struct Face {
    /// The pixel that the planes start from. It is close by, to keep them precise.
    origin: Vec2,
    /// Planes whose ratios to `sum` are the weights of the second and the third corner.
    weights: [Vec3; 2],
    sum: Vec3,
    /// Its ratio to `sum` is `w`.
    determinant: f32,
    /// Each attribute is its value at the first corner, and its change to each of the others.
    color: [Vec4; 3],
    normal: [Vec3; 3],
    uv: [Vec2; 3],
    /// The least and the greatest `uv`, so that an edge never shows the far side of the source.
    uv_range: [Vec2; 2],
    pub(super) texture: TextureId,
    source: TexelRect,
    flags: u32,
}

/// A block of pixels, each of which may be of another face.
#[derive(Clone, Copy)]
pub(super) struct Surface<S: Simd> {
    pub(super) depth: Floats<S>,
    /// Premultiplied `0xAARRGGBB`.
    pub(super) texel: u32x16<S>,
    /// What multiplies the texel, from 0 to 1.
    pub(super) color: [Floats<S>; 4],
    /// Of any length.
    pub(super) normal: [Floats<S>; 3],
    pub(super) flags: u32x16<S>,
}

impl Face {
    /// The face of the vertices at `indexes`, of which `triangle` is the whole or a clipped piece.
    #[inline(never)]
    pub(super) fn new(
        material: &Material,
        mesh: &Mesh,
        corners: &[Corner],
        indexes: [u32; 3],
        triangle: &Triangle,
    ) -> Self {
        let &Material { instance, half_size, .. } = material;
        let origin = (triangle.first * SIDE).as_vec2();
        let middle = half_size - 0.5 - origin;
        let [a, b, c] = indexes.map(|index| {
            let point = corners[index as usize].projected;
            (Vec2::new(point.x, -point.y) * half_size + middle * point.w).extend(point.w)
        });
        let (opposite, weights) = (b.cross(c), [c.cross(a), a.cross(b)]);

        let vertices = indexes.map(|index| &mesh.vertices[index as usize]);
        let own = vertices[0].source;
        let source = if own.width > 0 { own } else { instance.source };
        let source = fit(source, material.texture_size);
        let margin = Instance::TEXEL_MARGIN / Vec2::new(source.width.into(), source.height.into());
        let [p, q, r] = vertices.map(|vertex| instance.uv_transform.transform_point2(vertex.uv));
        let side = if triangle.is_clockwise { -1.0 } else { 1.0 };
        Self {
            origin,
            weights,
            sum: opposite + weights[0] + weights[1],
            determinant: a.dot(opposite),
            color: changes(vertices.map(|vertex| vertex.color.to_vec4() * material.tint)),
            normal: changes(vertices.map(|vertex| material.normal_matrix * vertex.normal * side)),
            uv: [p + margin, q - p, r - p],
            uv_range: [p.min(q).min(r) + margin, p.max(q).max(r) - margin],
            texture: instance.texture,
            source,
            flags: material.flags,
        }
    }

    /// The weights of the second and the third corner at some pixels, and `w`.
    #[inline(always)]
    fn weigh<S: Simd>(&self, [x, y]: [Floats<S>; 2]) -> ([Floats<S>; 2], Floats<S>) {
        let pixels = [x - self.origin.x, y - self.origin.y];
        let scale = Floats::splat(x.simd, 1.0) / blocks::on_plane(self.sum, pixels);
        let [second, third] = self.weights;
        let weights =
            [blocks::on_plane(second, pixels) * scale, blocks::on_plane(third, pixels) * scale];
        (weights, scale * self.determinant)
    }

    #[inline(always)]
    fn texel<S: Simd>(&self, weights: [Floats<S>; 2], texture: &Bitmap) -> u32x16<S> {
        let TexelRect { x, y, width, height } = self.source;
        let texels = &texture.pixels()[usize::from(y) * texture.stride() + usize::from(x)..];
        let simd = weights[0].simd;
        let first = u32x16::splat(simd, texels[0]);
        if (width, height) == (1, 1) {
            return first;
        }
        let indexes =
            self.along(1, height, weights) * texture.size.x + self.along(0, width, weights);
        // `min` changes nothing, but shows the compiler that no lane needs a bounds check.
        u32x16::from_fn(simd, |lane| texels[(indexes[lane] as usize).min(texels.len() - 1)])
    }

    /// The column or the row of the source, which has `count` of them.
    #[inline(always)]
    fn along<S: Simd>(&self, axis: usize, count: u16, weights: [Floats<S>; 2]) -> u32x16<S> {
        let [low, high] = self.uv_range;
        let place = blocks::clamp(mix(self.uv.map(|it| it[axis]), weights), low[axis], high[axis]);
        let count = f32::from(count);
        blocks::whole(blocks::clamp((place - place.floor()) * count, 0.0, count - 1.0))
    }

    /// Its alpha at some pixels, from 0 to 255.
    #[inline(always)]
    pub(super) fn alpha<S: Simd>(&self, pixels: [Floats<S>; 2], texture: &Bitmap) -> Floats<S> {
        let (weights, _) = self.weigh(pixels);
        let texel = blocks::channel(self.texel(weights, texture), 24);
        texel * mix(self.color.map(|it| it.w), weights)
    }

    #[inline(always)]
    pub(super) fn at<S: Simd>(&self, pixels: [Floats<S>; 2], texture: &Bitmap) -> Surface<S> {
        let (weights, depth) = self.weigh(pixels);
        let color = |channel: usize| self.color.map(|it| it[channel]);
        let normal = |axis: usize| self.normal.map(|it| it[axis]);
        Surface {
            depth,
            texel: self.texel(weights, texture),
            color: [
                mix(color(0), weights),
                mix(color(1), weights),
                mix(color(2), weights),
                mix(color(3), weights),
            ],
            normal: [mix(normal(0), weights), mix(normal(1), weights), mix(normal(2), weights)],
            flags: u32x16::splat(depth.simd, self.flags),
        }
    }
}

impl<S: Simd> Surface<S> {
    /// Takes these `lanes` from `other`.
    #[inline(always)]
    pub(super) fn merge(&mut self, lanes: mask32x16<S>, other: &Self) {
        self.depth = lanes.select(other.depth, self.depth);
        self.texel = lanes.select(other.texel, self.texel);
        self.flags = lanes.select(other.flags, self.flags);
        for i in 0..4 {
            self.color[i] = lanes.select(other.color[i], self.color[i]);
        }
        for i in 0..3 {
            self.normal[i] = lanes.select(other.normal[i], self.normal[i]);
        }
    }

    /// The lanes that have `flag`.
    #[inline(always)]
    pub(super) fn is(&self, flag: u32) -> mask32x16<S> {
        (self.flags & flag).simd_eq(flag)
    }
}

#[inline(always)]
fn changes<T: Copy + std::ops::Sub<Output = T>>([a, b, c]: [T; 3]) -> [T; 3] {
    [a, b - a, c - a]
}

#[inline(always)]
fn mix<S: Simd>([first, to_second, to_third]: [f32; 3], weights: [Floats<S>; 2]) -> Floats<S> {
    weights[0] * to_second + weights[1] * to_third + first
}

/// Cuts `source` to fit a texture that has some area, but leaves it at least one texel.
#[inline(always)]
fn fit(source: TexelRect, texture: UVec2) -> TexelRect {
    let corner = UVec2::new(source.x.into(), source.y.into()).min(texture - 1);
    let size = UVec2::new(source.width.into(), source.height.into());
    let size = size.min(texture - corner).max(UVec2::ONE);
    let [x, y, width, height] = [corner.x, corner.y, size.x, size.y].map(|it| it as u16);
    TexelRect { x, y, width, height }
}
