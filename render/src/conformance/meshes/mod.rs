//! The cases for meshes. Each works out its picture by following a ray through every pixel, and so
//! shares no arithmetic with any rasteriser.

mod geometry;
mod lifecycle;
mod light;
pub(super) mod random;
mod surfaces;

use glam::{Affine3, Mat3, UVec2, Vec3};

use super::*;
use crate::{Instance, Mesh, MeshId, Perspective};

/// The name and the function of each case, for the tests which show that each can fail.
pub fn cases() -> impl Iterator<Item = Case> {
    [geometry::CASES, surfaces::CASES, light::CASES, lifecycle::CASES].concat().into_iter()
}

/// Neither side is a multiple of four.
const SIZE: UVec2 = UVec2::new(66, 50);

/// Where the default camera is. It looks along -z, with a right angle from bottom to top.
const EYE: Vec3 = Vec3::new(0.0, 0.0, 10.0);

/// [`Mesh::card`], which every case has.
const CARD: MeshId = MeshId(0);
/// A mesh of the case's own.
const SHAPE: MeshId = MeshId(1);

const RED: Color = Color::rgb(255, 0, 0);
const GREEN: Color = Color::rgb(0, 255, 0);
const BLUE: Color = Color::rgb(0, 0, 255);

/// The line of sight through a place in the frame: its step for each unit of depth.
#[derive(Clone, Copy)]
struct Ray(Vec3);

impl Ray {
    fn through(place: Vec2) -> Self {
        let half = SIZE.as_vec2() / 2.0;
        Self(Vec3::new((place.x - half.x) / half.y, (half.y - place.y) / half.y, -1.0))
    }

    fn at_depth(self, depth: f32) -> Vec3 {
        EYE + self.0 * depth
    }

    /// Where it meets the plane at `z`.
    fn at_z(self, z: f32) -> Vec3 {
        self.at_depth(EYE.z - z)
    }

    /// The depth at which it meets the plane through the origin that has this `normal`.
    fn depth_of(self, normal: Vec3) -> f32 {
        -EYE.dot(normal) / self.0.dot(normal)
    }
}

fn perspective(instances: &[Instance]) -> Perspective {
    Perspective { instances: instances.to_vec(), ..Perspective::default() }
}

fn frame_of(perspective: Perspective) -> Frame {
    Frame { perspective: Some(perspective), ..frame(SIZE.into(), Color::BLACK, &[]) }
}

/// A square that faces the camera.
fn square(center: [f32; 3], side: f32, tint: Color) -> Instance {
    let transform = Affine3::from_mat3_translation(Mat3::IDENTITY * side, center.into());
    Instance { tint, ..Instance::new(CARD, transform) }
}

/// A white plane through the origin that fills the view, turned about y. Also gives its normal.
fn wall(angle: f32) -> (Instance, Vec3) {
    let turn = Mat3::from_rotation_y(angle);
    (Instance::new(CARD, Affine3::from_mat3(turn * 200.0)), turn.z_axis)
}

/// Whether a ray meets a [`square`].
fn hits(ray: Ray, square: &Instance) -> bool {
    let Affine3 { matrix3, translation } = square.transform;
    (ray.at_z(translation.z) - translation).abs().max_element() < matrix3.y_axis.y / 2.0
}

fn rgb(color: Color) -> Vec3 {
    color.to_vec4().truncate()
}

/// The picture in which each ray sees this red, green and blue, from 0 to 1.
fn traced(color_along: impl Fn(Ray) -> Vec3) -> Image {
    Image::from_fn(SIZE.x, SIZE.y, |x, y| {
        let color = color_along(Ray::through(Vec2::new(x as f32, y as f32) + 0.5));
        let [red, green, blue] = color.to_array().map(|it| (it * 255.0 + 0.5) as u8);
        Color::rgb(red, green, blue)
    })
}

/// Expects `perspective`, over black, to look as it is [`traced`].
fn expect_view(backend: Backend, view: Perspective, color_along: impl Fn(Ray) -> Vec3) -> Outcome {
    backend.set_mesh(CARD, &Mesh::card())?;
    expect(backend, &frame_of(view), &traced(color_along), Tolerance::MESHES)
}
