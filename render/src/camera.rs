//! The camera from which meshes are seen.

use glam::{Mat3, UVec2, Vec2, Vec3};

/// A perspective camera that keeps +y upright. It sees to any distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it is.
    pub position: Vec3,
    /// The point that it looks at. It must not be straight up or down.
    pub target: Vec3,
    /// Where `target` is shown, from (-1, -1) at the bottom left to (1, 1) at the top right. This is a
    /// lens shift: unlike turning the camera, it keeps the shapes of things that face it.
    pub shift: Vec2,
    /// The vertical field of view, in radians.
    pub fov: f32,
    /// The depth of the near plane. The larger, the better depths are told apart: surfaces
    /// at depth `d` need `d² / near / 1,000,000` between them.
    pub near: f32,
}

impl Default for Camera {
    /// At (0, 0, 10), looking at the origin, with a right angle of view.
    fn default() -> Self {
        let fov = std::f32::consts::FRAC_PI_2;
        Self { position: Vec3::Z * 10.0, target: Vec3::ZERO, shift: Vec2::ZERO, fov, near: 1.0 }
    }
}

impl Camera {
    /// Takes a point, measured from `position`, to `(x, y, depth)`. In a frame of this size,
    /// `x / depth` runs from -1 at the left to 1 at the right, and `y / depth` from -1 at the bottom
    /// to 1 at the top.
    pub(crate) fn view(&self, frame: UVec2) -> Mat3 {
        let forward = (self.target - self.position).normalize();
        let right = forward.cross(Vec3::Y).normalize();
        let zoom = 1.0 / libm::tanf(self.fov / 2.0);
        let across = right * (zoom * frame.y as f32 / frame.x as f32);
        let up = right.cross(forward) * zoom;
        let rows = [across + forward * self.shift.x, up + forward * self.shift.y, forward];
        Mat3::from_cols(rows[0], rows[1], rows[2]).transpose()
    }
}
