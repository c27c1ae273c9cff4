//! The projections of the camera and of the shadow map.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3, Mat3, UVec2, Vec3, Vec4, Vec4Swizzles};

use crate::{Bounds, Camera};

/// The columns of a matrix that takes a point, measured from the eye, to `(x, y, z, w)`.
///
/// What is seen has `x` and `y` between `-w` and `w`, and `z` at most `w`. Of two points, the nearer
/// has the greater `z / w`. For the camera, `w` is depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Projection(pub [Vec4; 4]);

impl Projection {
    /// A camera that makes no sense gives one that sees nothing.
    pub(super) fn of(camera: &Camera, frame: UVec2) -> Self {
        if !(camera.near > 0.0 && camera.fov > 0.0 && camera.fov < std::f32::consts::PI) {
            return Self([Vec4::NAN; 4]);
        }
        let Mat3 { x_axis, y_axis, z_axis } = camera.view(frame);
        let [x, y, z] = [x_axis, y_axis, z_axis].map(|it| Vec4::new(it.x, it.y, 0.0, it.z));
        Self([x, y, z, Vec4::Z * camera.near])
    }

    /// Projects a point. Unlike a `Mat4`, it rounds alike on every CPU.
    #[inline(always)]
    pub fn apply(&self, point: Vec3) -> Vec4 {
        self.apply_to_vector(point) + self.0[3]
    }

    #[inline(always)]
    fn apply_to_vector(&self, vector: Vec3) -> Vec4 {
        self.0[0] * vector.x + self.0[1] * vector.y + self.0[2] * vector.z
    }

    /// Frustum culling: false if a transformed box is out of sight, or if any number is not finite.
    pub(super) fn may_see(&self, bounds: Bounds, transform: &Affine3, eye: Vec3) -> bool {
        // How far a point is inside each of the four sides, and beyond the near plane.
        let margins = |it: Vec4| (it.xxyy() * Vec4::new(1.0, -1.0, 1.0, -1.0) + it.w, it.w - it.z);
        let center = transform.transform_point3(bounds.center) - eye;
        let (mut sides, mut near) = margins(self.apply(center));
        for axis in 0..3 {
            let reach = transform.matrix3.col(axis) * bounds.half_size[axis];
            let (across, along) = margins(self.apply_to_vector(reach));
            (sides, near) = (sides + across.abs(), near + along.abs());
        }
        sides.is_finite() && sides.cmpge(Vec4::ZERO).all() && near >= 0.0
    }
}

/// A square picture of depths, as a directional lamp sees them.
///
/// A surface is moved by `bias` along its normal, to the side that the lamp is on, and as far again
/// towards the lamp. Its depth is then compared with the four nearest texels, and the answers are
/// blended bilinearly. The map is cleared to 0, and a depth below 0 counts as 0. Beyond the sides of
/// the map there is no shadow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShadowMap {
    /// The lamp's orthographic projection. Its `w` is always 1.
    pub projection: Projection,
    /// The shadow bias, in the world's units.
    pub bias: f32,
}

impl ShadowMap {
    /// Texels along each side.
    pub const SIDE: u32 = 1024;
    /// The bias in texels. It is more than the diagonal of one, so that no flat surface shades itself.
    const BIAS: f32 = 1.5;
    /// Things cast shadows from up to this many times the radius of the bounds away.
    const REACH: f32 = 32.0;

    pub(super) fn new(to_lamp: Vec3, bounds: Bounds, eye: Vec3) -> Option<Self> {
        // Views are wide, so the rows follow x as closely as they can.
        let up = to_lamp.cross(Vec3::X).try_normalize().unwrap_or(Vec3::Y);
        let side = Self::SIDE as f32;
        let [(x, width), (y, height)] = [up.cross(to_lamp), up].map(|axis| {
            // A few texels are spare, for the bias and for moving the map by whole texels.
            let texel = axis.abs().dot(bounds.half_size.abs()) * 2.0 / (side - 8.0);
            let along = |point: Vec3| axis.as_dvec3().dot(point.as_dvec3()) / f64::from(texel);
            let offset = (along(eye) - along(bounds.center).round()) as f32;
            ((axis / texel).extend(offset) * (2.0 / side), texel)
        });
        let toward = to_lamp / (2.0 * Self::REACH * bounds.half_size.length());
        let z = toward.extend(0.5 - toward.dot(bounds.center - eye));
        let projection = Projection([0, 1, 2, 3].map(|i| Vec4::new(x[i], y[i], z[i], Vec4::W[i])));
        let bias = Self::BIAS * width.max(height);
        projection.0.iter().all(|column| column.is_finite()).then_some(Self { projection, bias })
    }
}
