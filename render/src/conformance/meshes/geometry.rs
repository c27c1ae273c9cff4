//! Which pixels triangles cover, and which triangle is in front.

use super::*;
use crate::{AlphaMode, Camera, Vertex};

pub(super) const CASES: &[Case] = &[
    ("shared edges", shared_edges),
    ("the near plane", near_plane),
    ("depth", depth),
    ("sides", sides),
    ("the camera", camera),
    ("quads behind and on top", quads),
];

/// A translucent net of triangles fills the view, so a gap is black and double cover is bright. Many
/// edges run through the centres of pixels, and the outermost triangles must be clipped.
fn shared_edges(backend: Backend) -> Outcome {
    const LINES: u32 = 9;
    let mut rng = fastrand::Rng::with_seed(1);
    let mut net = Mesh::default();
    for (row, column) in (0..LINES * LINES).map(|number| (number / LINES, number % LINES)) {
        let place = [column, row].map(|line| match line {
            0 => -900.0,
            _ if line == LINES - 1 => 900.0,
            _ => (7 * line + rng.u32(..3)) as f32 - 2.5,
        });
        let position = Ray::through(place.into()).at_depth(5.0 + 10.0 * rng.f32());
        net.vertices.push(Vertex::new(position, Vec3::Z, Vec2::ZERO));
        if row > 0 && column > 0 {
            let last = row * LINES + column;
            let diagonal = last - LINES - 1;
            net.triangles.extend([[diagonal, last - 1, last], [diagonal, last, last - LINES]]);
        }
    }
    backend.set_mesh(SHAPE, &net)?;
    let (tint, alpha) = (Color([255, 255, 255, 128]), AlphaMode::Blend);
    let net = Instance { tint, alpha, ..Instance::new(SHAPE, Affine3::IDENTITY) };
    let grey = plain(SIZE.into(), Color::rgb(128, 128, 128));
    expect(backend, &frame_of(perspective(&[net])), &grey, Tolerance::BLENDED)
}

/// A strip of floor runs from behind the camera into the distance.
fn near_plane(backend: Backend) -> Outcome {
    let floor = Affine3::from_cols(Vec3::X * 7.0, Vec3::Z * -80.0, Vec3::Y, Vec3::Y * -2.0);
    let camera = Camera { near: 3.0, ..Camera::default() };
    let view = Perspective { camera, ..perspective(&[Instance::new(CARD, floor)]) };
    expect_view(backend, view, |ray| {
        let depth = -2.0 / ray.0.y;
        Vec3::splat(((3.0..50.0).contains(&depth) && ray.at_depth(depth).x.abs() < 3.5).into())
    })
}

/// Two walls pass through each other, in front of a third.
fn depth(backend: Backend) -> Outcome {
    let ((left, _), (right, _)) = (wall(0.3), wall(-0.3));
    let mut walls = [Instance { tint: RED, ..left }, Instance { tint: GREEN, ..right }];
    for _ in 0..2 {
        let view = perspective(&[walls[0], walls[1], square([0.0, 0.0, -9.0], 90.0, BLUE)]);
        expect_view(backend, view, |ray| rgb(if ray.0.x < 0.0 { RED } else { GREEN }))?;
        walls.reverse();
    }
    Ok(())
}

/// Four squares: a back, a two-sided back, a mirrored front and a mirrored back.
fn sides(backend: Backend) -> Outcome {
    let squares = [-9.0, -3.0, 3.0, 9.0].map(|x| square([x, 0.0, 0.0], 4.0, Color::WHITE));
    let mut turned = squares;
    for (square, [x, z]) in turned.iter_mut().zip([[-1., -1.], [-1., -1.], [-1., 1.], [1., -1.]]) {
        square.transform.matrix3 *= Mat3::from_diagonal(Vec3::new(x, 1.0, z));
    }
    turned[1].is_two_sided = true;
    expect_view(backend, perspective(&turned), |ray| {
        Vec3::splat((hits(ray, &squares[1]) || hits(ray, &squares[2])).into())
    })
}

/// A narrow, shifted camera looks down at a distant square.
fn camera(backend: Backend) -> Outcome {
    let (target, forward) = (Vec3::new(5000.0, 300.0, 0.0), Vec3::new(0.0, -0.6, -0.8));
    let position = target - forward * 20.0;
    let camera = Camera {
        position,
        target,
        shift: Vec2::new(0.0, 0.2),
        fov: 2.0 * 0.25f32.atan(),
        near: 1.0,
    };
    let view = Perspective { camera, ..perspective(&[square(target.into(), 7.0, Color::WHITE)]) };
    expect_view(backend, view, |Ray(ray)| {
        let ray = forward + (Vec3::X * ray.x + Vec3::X.cross(forward) * (ray.y - 0.2)) * 0.25;
        let on_plane = ray * (20.0 * forward.z / ray.z) - forward * 20.0;
        Vec3::splat((on_plane.abs().max_element() < 3.5).into())
    })
}

/// The flat light falls on the quad behind, and not on the mesh.
fn quads(backend: Backend) -> Outcome {
    let square = square([0.0; 3], 12.0, GREEN);
    let mut frame = frame_of(perspective(&[square]));
    frame.quads = vec![block([0.0, 0.0, 33.0, 50.0], RED), block([0.0, 25.0, 66.0, 25.0], BLUE)];
    frame.lighting.lit_quads = 1;
    for ambient in [Color::WHITE, Color::rgb(100, 100, 100)] {
        frame.lighting.ambient = ambient;
        let expected = traced(|ray| match ray.0 {
            Vec3 { y: ..0.0, .. } => rgb(BLUE),
            _ if hits(ray, &square) => rgb(GREEN),
            Vec3 { x: ..0.0, .. } => rgb(RED) * rgb(ambient),
            _ => Vec3::ZERO,
        });
        backend.set_mesh(CARD, &Mesh::card())?;
        expect(backend, &frame, &expected, Tolerance::MESHES)?;
    }
    Ok(())
}
