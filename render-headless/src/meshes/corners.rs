//! From a mesh to triangles on the screen: projecting, clipping, and rounding to subpixels.

use gamma_render::Mesh;
use gamma_render::draw_list::{Projection, Winding};
use glam::{Affine3, IVec2, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::triangle::{PIXEL, Triangle};

/// Triangles are clipped only if they reach this many times as far from the middle as the edges of
/// the picture do. That keeps coordinates within 2²³ subpixels of the middle.
const GUARD_BAND: f32 = 4.0;

/// The near plane and the four sides of the guard band.
const PLANES: usize = 5;

/// A projected vertex.
#[derive(Clone, Copy, Default)]
pub(super) struct Corner {
    /// As [`Projection::apply`] gives it.
    pub(super) projected: Vec4,
    /// Subpixels from the centre of the top-left pixel.
    pub(super) place: IVec2,
    /// `z / w`, which is greater for what is nearer.
    pub(super) depth: f32,
    /// A bit for each plane that it lies outside. `place` and `depth` need there to be none.
    outside: u32,
}

/// A projection onto a picture.
pub(super) struct Viewport {
    pub(super) projection: Projection,
    eye: Vec3,
    pub(super) size: UVec2,
    pub(super) half_size: Vec2,
}

impl Viewport {
    pub(super) fn new(projection: &Projection, eye: Vec3, size: UVec2) -> Self {
        Self { projection: *projection, eye, size, half_size: size.as_vec2() / 2.0 }
    }

    /// Replaces `corners` with one for each vertex of `mesh`.
    pub(super) fn project(&self, mesh: &Mesh, transform: &Affine3, corners: &mut Vec<Corner>) {
        let [x, y, z, origin] = transform.to_cols_array_2d().map(|it| Vec3::from(it).extend(0.0));
        corners.clear();
        corners.extend(mesh.vertices.iter().map(|vertex| {
            // The matrices are not joined, so that two meshes which meet in the world meet on screen.
            let Vec3 { x: across, y: up, z: out } = vertex.position;
            let in_world = x * across + y * up + z * out + origin;
            self.corner(self.projection.apply((in_world - self.eye.extend(0.0)).truncate()))
        }));
    }

    #[inline(always)]
    fn corner(&self, projected: Vec4) -> Corner {
        // Floats near this number lie 1 apart, so adding it and taking it away rounds.
        const ROUNDER: f32 = (3 << 22) as f32;
        const FURTHEST: IVec2 = IVec2::splat(1 << 23);
        let scale = self.half_size * PIXEL as f32;
        let divided = projected / projected.w;
        let rounded = divided * Vec4::new(scale.x, -scale.y, 0.0, 0.0) + ROUNDER - ROUNDER;
        let from_middle = rounded.xy().as_ivec2().clamp(-FURTHEST, FURTHEST);
        let place = from_middle + (self.size.as_ivec2() - 1) * (PIXEL / 2);
        let (near, sides) = margins(projected);
        let inside = u32::from(near >= 0.0) | sides.cmpge(Vec4::ZERO).bitmask() << 1;
        Corner { projected, place, depth: divided.z, outside: inside ^ ((1 << PLANES) - 1) }
    }

    /// Calls `draw` for each triangle that has this `winding` and may cover a pixel, with the indexes
    /// of its vertices. One that is clipped comes in several pieces.
    #[inline(always)]
    pub(super) fn triangles(
        &self,
        mesh: &Mesh,
        corners: &[Corner],
        winding: Winding,
        mut draw: impl FnMut(&Triangle, [u32; 3]),
    ) {
        let mut polygon = Polygon::default();
        for &indexes in &mesh.triangles {
            let whole @ [a, b, c] = indexes.map(|index| &corners[index as usize]);
            if a.outside & b.outside & c.outside != 0 {
                continue;
            }
            let is_clipped = a.outside | b.outside | c.outside != 0;
            let count = if is_clipped { self.clip(whole, &mut polygon) } else { 3 };
            for last in 2..count {
                let piece =
                    if is_clipped { [0, last - 1, last].map(|i| &polygon[i]) } else { whole };
                if let Some(triangle) = Triangle::new(piece, winding, self.size) {
                    draw(&triangle, indexes);
                }
            }
        }
    }

    /// Sutherland and Hodgman's algorithm. It gives the number of corners that it left in `polygon`.
    #[inline(never)]
    fn clip(&self, triangle: [&Corner; 3], polygon: &mut Polygon) -> usize {
        let (mut points, mut count) = ([Vec4::ZERO; 3 + PLANES], 3);
        points[..3].copy_from_slice(&triangle.map(|corner| corner.projected));
        for plane in 0..PLANES {
            let margin = |point| match (plane, margins(point)) {
                (0, (near, _)) => near,
                (_, (_, sides)) => sides[plane - 1],
            };
            let before = points;
            let ends = (0..count).map(move |i| (before[i], before[(i + 1) % count]));
            let kept = ends.flat_map(|(from, to)| {
                // Both triangles at an edge cut it from its inner end, and so at the same point.
                let is_inside = margin(from) >= 0.0;
                let (inner, outer) = if is_inside { (from, to) } else { (to, from) };
                let share = margin(inner) / (margin(inner) - margin(outer));
                let is_cut = is_inside != (margin(to) >= 0.0);
                [is_inside.then_some(from), is_cut.then(|| inner + (outer - inner) * share)]
            });
            count = points.iter_mut().zip(kept.flatten()).map(|(slot, it)| *slot = it).count();
        }
        for (corner, &point) in polygon.iter_mut().zip(&points[..count]) {
            *corner = self.corner(point);
        }
        let is_finite = triangle.iter().all(|corner| corner.projected.is_finite());
        if is_finite { count } else { 0 }
    }
}

/// Each plane can add one corner to a triangle.
type Polygon = [Corner; 3 + PLANES];

/// How far a point is beyond the near plane, and inside each side of the guard band.
#[inline(always)]
fn margins(point: Vec4) -> (f32, Vec4) {
    (point.w - point.z, point.xxyy() * Vec4::new(1.0, -1.0, 1.0, -1.0) + point.w * GUARD_BAND)
}
