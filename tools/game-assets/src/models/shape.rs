//! Coloured triangles to model with. y is up, and the front faces +z.

use std::f32::consts::{PI, TAU};
use std::ops::Add;

use glam::{Affine3, EulerRot, Quat, Vec2, Vec3, vec3};

#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    /// As a paint program stores it, from 0 to 1.
    pub color: Vec3,
}

#[derive(Clone, Default)]
pub(super) struct Shape(pub Vec<[Corner; 3]>);

pub(super) fn rgb(hex: u32) -> Vec3 {
    Vec3::from([16, 8, 0].map(|shift| (hex >> shift & 255) as f32 / 255.0))
}

/// About x, then y, then z.
pub(super) fn rotation(degrees: Vec3) -> Quat {
    let [x, y, z] = degrees.to_array().map(f32::to_radians);
    Quat::from_euler(EulerRot::ZYX, z, y, x)
}

/// A random number from -1 to 1, which is the same wherever `point` and `seed` are.
pub(super) fn scatter(point: Vec3, seed: u64) -> f32 {
    let mix = |seed: u64, it: f32| {
        seed.wrapping_mul(7919).wrapping_add((it * 500.0).round() as i64 as u64)
    };
    fastrand::Rng::with_seed(point.to_array().into_iter().fold(seed, mix)).f32() * 2.0 - 1.0
}

/// An outline of radii and heights, from the bottom, spun about the y axis.
pub(super) fn lathe(sides: usize, color: u32, outline: &[(f32, f32)]) -> Shape {
    let corner = |side: usize, ring: usize| {
        let [below, at, above] = [ring.saturating_sub(1), ring, (ring + 1).min(outline.len() - 1)]
            .map(|it| Vec2::from(outline[it]));
        let out = Vec2::from_angle(((side % sides) as f32 + 0.5) / sides as f32 * TAU);
        let spun = |it: Vec2| vec3(out.y * it.x, it.y, out.x * it.x);
        let normal = if at.x == 0.0 {
            Vec2::Y * if ring == 0 { -1.0 } else { 1.0 }
        } else {
            -(above - below).perp()
        };
        Corner { position: spun(at), normal: spun(normal).normalize(), color: rgb(color) }
    };
    let mut shape = Shape::default();
    for (ring, side) in
        (0..outline.len() - 1).flat_map(|ring| (0..sides).map(move |side| (ring, side)))
    {
        let [a, b, c, d] =
            [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| corner(side + x, ring + y));
        shape.0.extend((outline[ring].0 > 0.0).then_some([a, b, c]));
        shape.0.extend((outline[ring + 1].0 > 0.0).then_some([a, c, d]));
    }
    shape
}

/// Of radius 1, about the origin.
pub(super) fn ball(sides: usize, color: u32) -> Shape {
    let rings = sides * 2 / 3;
    let ring = |number: usize| {
        let (sin, cos) = (number as f32 / rings as f32 * PI).sin_cos();
        (if number == rings { 0.0 } else { sin }, -cos)
    };
    lathe(sides, color, &(0..=rings).map(ring).collect::<Vec<_>>())
}

/// Of radius 1 and height 1, standing on the origin, with no bottom.
pub(super) fn cone(sides: usize, color: u32) -> Shape {
    lathe(sides, color, &[(1.0, 0.0), (0.0, 1.0)])
}

/// A cube of side 1, standing on the origin.
pub(super) fn block(color: u32) -> Shape {
    let radius = 0.5_f32.sqrt();
    lathe(4, color, &[(0.0, 0.0), (radius, 0.0), (radius, 1.0), (0.0, 1.0)]).faceted()
}

impl Shape {
    fn each_corner(mut self, change: impl FnMut(&mut Corner)) -> Self {
        self.0.as_flattened_mut().iter_mut().for_each(change);
        self
    }

    fn transformed(self, by: Affine3) -> Self {
        let for_normals = by.matrix3.inverse().transpose();
        self.each_corner(|it| {
            it.position = by.transform_point3(it.position);
            it.normal = (for_normals * it.normal).normalize();
        })
    }

    pub(super) fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.transformed(Affine3::from_translation(vec3(x, y, z)))
    }

    pub(super) fn sized(self, x: f32, y: f32, z: f32) -> Self {
        self.transformed(Affine3::from_scale(vec3(x, y, z)))
    }

    pub(super) fn scaled(self, factor: f32) -> Self {
        self.sized(factor, factor, factor)
    }

    /// By degrees, as in [`rotation`].
    pub(super) fn turned(self, x: f32, y: f32, z: f32) -> Self {
        self.transformed(Affine3::from_quat(rotation(vec3(x, y, z))))
    }

    /// Its reflection from side to side.
    pub(super) fn mirrored(self) -> Self {
        Self(self.sized(-1.0, 1.0, 1.0).0.into_iter().map(|[a, b, c]| [a, c, b]).collect())
    }

    /// It and its reflection.
    pub(super) fn paired(self) -> Self {
        self.clone() + self.mirrored()
    }

    /// With each triangle lit as the plane that it is.
    pub(super) fn faceted(mut self) -> Self {
        for corners in &mut self.0 {
            let [a, b, c] = corners.map(|it| it.position);
            corners.iter_mut().for_each(|it| it.normal = (b - a).cross(c - a).normalize());
        }
        self
    }

    /// Faceted, with each corner moved at random by up to `amount`.
    pub(super) fn rough(self, amount: f32, seed: u64) -> Self {
        let shift =
            |point| Vec3::from([0, 1, 2].map(|axis| scatter(point, 3 * seed + axis))) * amount;
        self.each_corner(|it| it.position += shift(it.position)).faceted()
    }

    /// Gives `color` to the triangles for whose centre and normal `is_painted`.
    pub(super) fn painted(mut self, color: u32, is_painted: impl Fn(Vec3, Vec3) -> bool) -> Self {
        for corners in &mut self.0 {
            if is_painted(
                corners.iter().map(|it| it.position).sum::<Vec3>() / 3.0,
                corners[0].normal,
            ) {
                corners.iter_mut().for_each(|it| it.color = rgb(color));
            }
        }
        self
    }

    /// Shades it to `color`, not at all at the height `from` and wholly at `to`.
    pub(super) fn shaded(self, color: u32, from: f32, to: f32) -> Self {
        self.each_corner(|it| {
            it.color =
                it.color.lerp(rgb(color), ((it.position.y - from) / (to - from)).clamp(0.0, 1.0))
        })
    }
}

impl Add for Shape {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }
}

impl std::iter::Sum for Shape {
    fn sum<I: Iterator<Item = Self>>(shapes: I) -> Self {
        shapes.fold(Self::default(), Add::add)
    }
}
