//! Lamps, shadows and fog.

use super::*;
use crate::{AlphaMode, Bounds, Camera, Fog, Lamp, Shading};

pub(super) const CASES: &[Case] = &[
    ("directional lamps", directional),
    ("point lamps", point),
    ("spot lamps", spot),
    ("normals", normals),
    ("kinds of shading", shading),
    ("shadows", |backend| shadows(backend, AlphaMode::Cutout)),
    ("shadows of blended instances", |backend| shadows(backend, AlphaMode::Blend)),
    ("shadows on distant things", distant_shadows),
    ("fog", fog),
];

const AMBIENT: Vec3 = Vec3::new(0.1, 0.2, 0.3);
const LIGHT: Vec3 = Vec3::new(0.9, 0.7, 0.5);
/// The unit vector towards [`SUN`].
const SUNWARD: Vec3 = Vec3::new(0.48, 0.6, 0.64);
const SUN: Lamp = Lamp::Directional { direction: Vec3::new(-4.8, -6.0, -6.4), color: LIGHT };

fn lit(instances: &[Instance], lamps: &[Lamp]) -> Perspective {
    Perspective { ambient: AMBIENT, lamps: lamps.to_vec(), ..perspective(instances) }
}

/// Lamps add up, and may make a surface brighter than its own colour. One from behind adds nothing.
fn directional(backend: Backend) -> Outcome {
    let ((wall, normal), tint) = (wall(0.3), Color::rgb(100, 200, 255));
    let behind = Lamp::Directional { direction: Vec3::Z, color: Vec3::ONE };
    expect_view(backend, lit(&[Instance { tint, ..wall }], &[SUN, behind, SUN]), |_| {
        rgb(tint) * (AMBIENT + 2.0 * LIGHT * normal.dot(SUNWARD))
    })
}

/// The share of a point lamp's light that a surface takes.
fn share(lamp: Vec3, radius: f32, point: Vec3, normal: Vec3) -> f32 {
    let near = (1.0 - (lamp.distance(point) / radius).powi(2)).max(0.0);
    near * near * normal.dot((lamp - point).normalize())
}

/// One of them reaches behind the camera.
fn point(backend: Backend) -> Outcome {
    let (wall, normal) = wall(0.3);
    let places = [(Vec3::new(-6.0, 3.0, 3.0), 5.0), (Vec3::new(5.0, -4.0, 4.0), 11.0)];
    let lamps = places.map(|(position, radius)| Lamp::Point { position, radius, color: LIGHT });
    expect_view(backend, lit(&[wall], &lamps), |ray| {
        let point = ray.at_depth(ray.depth_of(normal));
        let [first, second] = places.map(|(lamp, radius)| share(lamp, radius, point, normal));
        AMBIENT + LIGHT * (first + second)
    })
}

fn spot(backend: Backend) -> Outcome {
    let (position, direction) = (Vec3::new(-5.0, 2.0, 5.0), Vec3::new(3.0, -1.0, -4.0));
    let lamp = Lamp::Spot { position, radius: 20.0, color: LIGHT, direction, spread: 0.8 };
    expect_view(backend, lit(&[wall(0.0).0], &[lamp]), |ray| {
        let point = ray.at_z(0.0);
        let cosine = (point - position).normalize().dot(direction.normalize());
        let aimed = ((cosine - 0.8) / 0.1).clamp(0.0, 1.0);
        AMBIENT + LIGHT * aimed * share(position, 20.0, point, Vec3::Z)
    })
}

/// They are interpolated, stay upright on a stretched surface, and turn round on a back.
fn normals(backend: Backend) -> Outcome {
    let mut card = Mesh::card();
    card.vertices.iter_mut().for_each(|it| it.normal = (it.position + Vec3::Z).normalize());
    backend.set_mesh(SHAPE, &card)?;
    for scale in [[30.0, 24.0, 60.0], [-30.0, 24.0, 60.0], [30.0, 24.0, -60.0]].map(Vec3::from) {
        let card = Instance::new(SHAPE, Affine3::from_scale(scale));
        expect_view(backend, lit(&[Instance { is_two_sided: true, ..card }], &[SUN]), |ray| {
            let normal = ((ray.at_z(0.0) / scale + Vec3::Z) / scale).normalize() * scale.z.signum();
            AMBIENT + LIGHT * normal.dot(SUNWARD).max(0.0)
        })?;
    }
    Ok(())
}

fn shading(backend: Backend) -> Outcome {
    let grey =
        |x, shading| Instance { shading, ..square([x, 0.0, 0.0], 8.0, Color::rgb(153, 153, 153)) };
    let (even, unlit) = (grey(-6.0, Shading::Even), grey(6.0, Shading::Unlit));
    let behind = Lamp::Directional { direction: Vec3::ONE, color: LIGHT / 2.0 };
    expect_view(backend, lit(&[even, unlit], &[behind]), |ray| match () {
        () if hits(ray, &even) => 0.6 * (AMBIENT + LIGHT / 2.0),
        () if hits(ray, &unlit) => Vec3::splat(0.6),
        () => Vec3::ZERO,
    })
}

/// Before a wall stand a square, one whose left half is clear, one that casts no shadow, and one that
/// is out of sight. Only the first directional lamp throws shadows.
fn shadows(backend: Backend, alpha: AlphaMode) -> Outcome {
    backend.set_texture(ART, &Image::from_fn(2, 1, |x, _| Color([255 * x as u8; 4])))?;
    let white = |center| square(center, 4.0, Color::WHITE);
    let (solid, unseen) = (white([-4.1, 3.1, 2.0]), white([5.1, 1.1, 8.0]));
    let shadowless = Instance { casts_shadow: false, ..white([3.1, 4.1, 2.0]) };
    let source = TexelRect { x: 0, y: 0, width: 2, height: 1 };
    let cutout = Instance { texture: ART, source, alpha, ..white([5.1, -2.1, 2.0]) };
    let is_in = |point: Vec3, square: &Instance| {
        let offset = point - square.transform.translation;
        offset.abs().max_element() < 2.0 && (square.alpha == AlphaMode::Opaque || offset.x > 0.0)
    };
    let far = Lamp::Point { position: Vec3::Z * 500.0, radius: 1.0, color: LIGHT };
    let fill = Lamp::Directional { direction: Vec3::NEG_Z, color: Vec3::splat(0.1) };
    let mut view = lit(&[wall(0.0).0, solid, unseen, shadowless, cutout], &[far, SUN, fill]);
    view.shadows = Some(Bounds { center: Vec3::Z, half_size: Vec3::new(14.0, 10.0, 1.0) });
    expect_view(backend, view, |ray| {
        let is_in_front = [solid, shadowless, cutout].iter().any(|it| is_in(ray.at_z(2.0), it));
        let point = ray.at_z(if is_in_front { 2.0 } else { 0.0 });
        let is_shaded = [solid, unseen, cutout].iter().any(|square| {
            let height = square.transform.translation.z - point.z;
            height > 0.1 && is_in(point + SUNWARD * height / SUNWARD.z, square)
        });
        AMBIENT + 0.1 + if is_shaded { Vec3::ZERO } else { LIGHT * SUNWARD.z }
    })
}

/// A wall lies beyond the shadow map's range of depths. It takes the shadow of a square that is behind
/// the camera, and no other.
fn distant_shadows(backend: Backend) -> Outcome {
    let squares = [(20.0, 3.7), (-300.0, 90.0)];
    let squares = squares.map(|(z, side)| square([0.0, 0.0, z], side, Color::WHITE));
    let mut view = lit(&squares, &[Lamp::Directional { direction: Vec3::NEG_Z, color: LIGHT }]);
    view.camera = Camera { fov: 2.0 * 0.025f32.atan(), ..view.camera };
    view.shadows = Some(Bounds { center: Vec3::ZERO, half_size: Vec3::new(4.0, 4.0, 1.0) });
    expect_view(backend, view, |ray| {
        let on_wall = ray.at_z(-300.0).truncate() * 0.025;
        AMBIENT + if on_wall.abs().max_element() < 1.85 { Vec3::ZERO } else { LIGHT }
    })
}

fn fog(backend: Backend) -> Outcome {
    let ((wall, normal), color) = (wall(0.5), Color([0, 100, 200, 204]));
    let clear = Instance { is_fogged: false, ..square([2.0, 0.0, 0.0], 3.0, RED) };
    let fog = Some(Fog { color, start: 7.0, end: 15.0 });
    expect_view(backend, Perspective { fog, ..perspective(&[wall, clear]) }, |ray| {
        let thickness = ((ray.depth_of(normal) - 7.0) / 8.0).clamp(0.0, 1.0) * 0.8;
        if hits(ray, &clear) { rgb(RED) } else { Vec3::ONE.lerp(rgb(color), thickness) }
    })
}
