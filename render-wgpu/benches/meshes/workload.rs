//! Frames of so many triangles: a wall that fills the view, and a grid of solids before it.

use std::f32::consts::{PI, TAU};

use gamma_render::*;
use glam::{Affine3, Mat3, UVec2, Vec2, Vec3};

const SCREEN: UVec2 = UVec2::new(1280, 720);
/// What the camera sees of the plane z = 0.
const VIEW: Vec2 = Vec2::new(32.0, 18.0);
const CARD: MeshId = MeshId(0);
const SOLID: MeshId = MeshId(1);
const BRICKS: TextureId = TextureId(1);

pub(crate) struct Workload {
    solid: Mesh,
    pub(crate) frame: Frame,
}

impl Workload {
    /// A plain frame has colours and a sun. A rich one adds textures, shadows, four lamps and fog.
    pub(crate) fn new(solid: Mesh, triangles: usize, is_rich: bool) -> Self {
        let mut rng = fastrand::Rng::with_seed(1);
        let count = triangles.div_ceil(solid.triangles.len());
        let columns = (count as f32 * VIEW.x / VIEW.y).sqrt().ceil() as usize;
        let cell = VIEW / Vec2::new(columns as f32, count.div_ceil(columns) as f32);
        let wall = Affine3::from_mat3_translation(Mat3::IDENTITY * 60.0, Vec3::Z * -3.0);
        let mut instances = vec![Instance::new(CARD, wall)];
        instances.extend((0..count).map(|number| {
            let place = Vec2::new((number % columns) as f32, (number / columns) as f32) + 0.5;
            let turn = Mat3::from_rotation_y(rng.f32() * TAU) * Mat3::from_rotation_x(rng.f32());
            let center = (place * cell - VIEW / 2.0).extend(rng.f32() - 0.5);
            let transform = Affine3::from_mat3_translation(turn * 0.7 * cell.min_element(), center);
            let tint = Color::rgb(rng.u8(100..), rng.u8(100..), rng.u8(100..));
            Instance { tint, ..Instance::new(SOLID, transform) }
        }));

        let fov = 35f32.to_radians();
        let position = Vec3::new(0.0, 3.0, VIEW.y / 2.0 / (fov / 2.0).tan());
        let camera = Camera { position, fov, near: 3.0, ..Camera::default() };
        let sun =
            Lamp::Directional { direction: Vec3::new(-1.0, -2.0, -3.0), color: Vec3::splat(0.7) };
        let (ambient, lamps) = (Vec3::splat(0.3), vec![sun]);
        let mut view = Perspective { camera, instances, ambient, lamps, ..Perspective::default() };
        if is_rich {
            enrich(&mut view);
        }
        let perspective = Some(view);
        Self { solid, frame: Frame { size: SCREEN, perspective, ..Frame::default() } }
    }

    /// Gives a backend the meshes and the texture.
    pub(crate) fn prepare(&self, backend: &mut dyn RenderHelper) -> Result<(), RenderError> {
        let mut rng = fastrand::Rng::with_seed(2);
        let bricks = Image::from_fn(16, 16, |x, y| {
            let is_mortar = y % 4 == 0 || (x + y / 4 * 4) % 8 == 0;
            let grey = if is_mortar { 120 } else { rng.u8(200..) };
            Color::rgb(grey, grey, grey)
        });
        backend.set_texture(BRICKS, &bricks)?;
        backend.set_mesh(CARD, &Mesh::card())?;
        backend.set_mesh(SOLID, &self.solid)
    }
}

fn enrich(view: &mut Perspective) {
    for instance in &mut view.instances {
        instance.texture = BRICKS;
        instance.source = TexelRect { x: 0, y: 0, width: 16, height: 16 };
    }
    view.instances[0].uv_transform.matrix2 *= 30.0;
    view.lamps.extend([-12.0, -4.0, 4.0, 12.0].map(|x| {
        let (position, color) = (Vec3::new(x, x / 3.0, 2.0), Vec3::new(1.0, 0.6, 0.2));
        Lamp::Point { position, radius: 7.0, color }
    }));
    view.shadows = Some(Bounds { center: Vec3::NEG_Z, half_size: (VIEW * 0.6).extend(2.0) });
    view.fog = Some(Fog { color: Color::rgb(90, 110, 160), start: 28.0, end: 45.0 });
}

/// 12 triangles.
pub(crate) fn cube() -> Mesh {
    let (mut cube, card) = (Mesh::default(), Mesh::card());
    let sides = [0.0, 0.5, 1.0, 1.5].map(|turns| Mat3::from_rotation_y(turns * PI));
    for turn in sides.into_iter().chain([0.5, 1.5].map(|turns| Mat3::from_rotation_x(turns * PI))) {
        let first = cube.vertices.len() as u32;
        cube.triangles.extend(card.triangles.iter().map(|it| it.map(|index| first + index)));
        cube.vertices.extend(
            card.vertices
                .iter()
                .map(|it| Vertex::new(turn * (it.position + Vec3::Z / 2.0), turn.z_axis, it.uv)),
        );
    }
    cube
}

/// 500 triangles.
pub(crate) fn ball() -> Mesh {
    const AROUND: u32 = 25;
    const DOWN: u32 = 10;
    let mut ball = Mesh::default();
    for (row, column) in (0..=DOWN).flat_map(|row| (0..=AROUND).map(move |column| (row, column))) {
        let uv = Vec2::new(column as f32 / AROUND as f32, row as f32 / DOWN as f32);
        let normal = Mat3::from_rotation_y(uv.x * TAU) * Mat3::from_rotation_x(uv.y * PI) * Vec3::Y;
        let last = ball.vertices.len() as u32;
        ball.vertices.push(Vertex::new(normal * 0.7, normal, uv));
        if row > 0 && column > 0 {
            let above = last - AROUND - 1;
            ball.triangles.extend([[above - 1, last - 1, last], [above - 1, last, above]]);
        }
    }
    ball
}
