//! The colours of triangles before light falls on them.

use glam::Affine2;

use super::*;
use crate::AlphaMode;

pub(super) const CASES: &[Case] = &[
    ("perspective-correct textures", textures),
    ("vertex colours", vertex_colors),
    ("sources of meshes", sources),
    ("the edges of a card", card_edges),
    ("cut-outs", cutouts),
    ("blended instances", blending),
    ("blended texels", blended_texels),
];

fn showing([x, y, width, height]: [u16; 4], instance: Instance) -> Instance {
    Instance { texture: ART, source: TexelRect { x, y, width, height }, ..instance }
}

/// Expects a card that is turned 0.8 radians about y to show `color_at(uv)`.
fn expect_slanted(
    backend: Backend,
    mut card: Mesh,
    instance: Instance,
    color_at: impl Fn(Vec2) -> Vec3,
) -> Outcome {
    let turn = Mat3::from_rotation_y(0.8);
    card.vertices.iter_mut().for_each(|vertex| vertex.position = turn * vertex.position * 13.0);
    backend.set_mesh(SHAPE, &card)?;
    let instance = Instance { mesh: SHAPE, transform: Affine3::IDENTITY, ..instance };
    expect_view(backend, perspective(&[instance]), |ray| {
        let depth = ray.depth_of(turn.z_axis);
        let on_card = turn.transpose() * ray.at_depth(depth) / 13.0;
        let is_hit = depth > 0.0 && on_card.abs().max_element() < 0.5;
        if is_hit { color_at(Vec2::new(0.5 + on_card.x, 0.5 - on_card.y)) } else { Vec3::ZERO }
    })
}

fn white() -> Instance {
    square([0.0; 3], 1.0, Color::WHITE)
}

/// The texel at `uv` of the 2×2 texels at `left` in `image`, which repeat.
fn texel(image: &Image, left: u32, uv: Vec2) -> Vec3 {
    let UVec2 { x, y } = (uv.fract_gl() * 2.0).as_uvec2();
    rgb(image.pixel(left + x, y))
}

fn textures(backend: Backend) -> Outcome {
    let image = sketch("RG BY");
    backend.set_texture(ART, &image)?;
    let uv_transform = Affine2::from_cols(Vec2::Y * 3.0, Vec2::X * -2.0, Vec2::splat(0.2));
    let instance = Instance { uv_transform, ..showing([0, 0, 2, 2], white()) };
    expect_slanted(backend, Mesh::card(), instance, |uv| {
        texel(&image, 0, uv_transform.transform_point2(uv))
    })
}

fn vertex_colors(backend: Backend) -> Outcome {
    let (mut card, tint) = (Mesh::card(), Color::rgb(255, 200, 100));
    for vertex in &mut card.vertices {
        vertex.color = Color::rgb(vertex.uv.x as u8 * 255, vertex.uv.y as u8 * 255, 255);
    }
    expect_slanted(backend, card, Instance { tint, ..white() }, |uv| uv.extend(1.0) * rgb(tint))
}

/// The instance's source, which is cut to fit, and then the vertices' own.
fn sources(backend: Backend) -> Outcome {
    let (image, mut card) = (sketch("WRGCM WBYWR"), Mesh::card());
    backend.set_texture(ART, &image)?;
    let uv_transform = Affine2::from_scale(Vec2::splat(2.0));
    let instance = Instance { uv_transform, ..showing([3, 0, 9, 9], white()) };
    expect_slanted(backend, card.clone(), instance, |uv| texel(&image, 3, uv * 2.0))?;
    card.vertices
        .iter_mut()
        .for_each(|it| it.source = TexelRect { x: 1, y: 0, width: 2, height: 2 });
    expect_slanted(backend, card, instance, |uv| texel(&image, 1, uv * 2.0))
}

/// Where an edge runs through the centres of pixels, they do not show the far side of the source.
fn card_edges(backend: Backend) -> Outcome {
    backend.set_texture(ART, &sketch("RG RG"))?;
    // A pixel is 0.4 units wide, so this card runs from the centre of pixel 20 to that of pixel 45.
    let mut card = showing([0, 0, 2, 2], square([0.0; 3], 10.0, Color::WHITE));
    card.transform.matrix3.y_axis *= 3.0;
    card.uv_transform = Affine2::from_cols(Vec2::NEG_X, Vec2::Y, Vec2::X);
    expect_view(backend, perspective(&[card]), |ray| match ray.at_z(0.0).x {
        -5.1..0.0 => rgb(GREEN),
        0.0..4.9 => rgb(RED),
        _ => Vec3::ZERO,
    })
}

/// A card in front of a blue one. Its left half has an alpha of 120, and its right half of 140.
fn expect_translucent(backend: Backend, alpha: AlphaMode, halves: [Vec3; 2]) -> Outcome {
    backend
        .set_texture(ART, &Image::from_fn(2, 1, |x, _| Color([255, 0, 0, 120 + 20 * x as u8])))?;
    let front = Instance { alpha, ..showing([0, 0, 2, 1], square([0.0; 3], 12.0, Color::WHITE)) };
    expect_view(backend, perspective(&[front, square([0.0, 0.0, -1.0], 90.0, BLUE)]), |ray| {
        if hits(ray, &front) { halves[usize::from(ray.0.x > 0.0)] } else { rgb(BLUE) }
    })
}

fn cutouts(backend: Backend) -> Outcome {
    expect_translucent(backend, AlphaMode::Opaque, [RED, RED].map(rgb))?;
    expect_translucent(backend, AlphaMode::Cutout, [BLUE, RED].map(rgb))
}

/// Blended instances keep their order whatever their depth, but an opaque one hides them.
fn blending(backend: Backend) -> Outcome {
    let halves = [120.0, 140.0].map(|alpha| rgb(BLUE).lerp(rgb(RED), alpha / 255.0));
    expect_translucent(backend, AlphaMode::Blend, halves)?;
    let veil = |z, tint| Instance { alpha: AlphaMode::Blend, ..square([0.0, 0.0, z], 90.0, tint) };
    let solid = square([0.0, 0.0, 3.0], 5.0, BLUE);
    let (red, green) = (veil(2.0, Color([255, 0, 0, 204])), veil(1.0, Color([0, 255, 0, 102])));
    expect_view(backend, perspective(&[solid, red, green]), |ray| {
        if hits(ray, &solid) { rgb(BLUE) } else { Vec3::new(0.8 * 0.6, 0.4, 0.0) }
    })
}

/// Clear, translucent and opaque rows lie over such columns.
fn blended_texels(backend: Backend) -> Outcome {
    const ALPHAS: [u8; 3] = [0, 102, 255];
    backend.set_texture(
        ART,
        &Image::from_fn(3, 1, |x, _| Color([255, 255, 255, ALPHAS[x as usize]])),
    )?;
    let columns =
        Instance { alpha: AlphaMode::Blend, ..showing([0, 0, 3, 1], square([0.0; 3], 33.0, RED)) };
    let uv_transform = Affine2::from_cols(Vec2::Y, Vec2::X, Vec2::ZERO);
    let rows = Instance { tint: GREEN, uv_transform, ..columns };
    expect_view(
        backend,
        perspective(&[columns, rows, square([0.0, 0.0, -1.0], 90.0, BLUE)]),
        |ray| {
            let alpha = |place: f32| f32::from(ALPHAS[(place / 11.0 + 1.5) as usize]) / 255.0;
            rgb(BLUE)
                .lerp(rgb(RED), alpha(ray.at_z(0.0).x))
                .lerp(rgb(GREEN), alpha(-ray.at_z(0.0).y))
        },
    )
}
