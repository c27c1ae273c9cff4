//! What the boxes of Windfall wear, and its sky.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec2, vec3};

use super::shape::{rgb, scatter};
use crate::art::Canvas;

/// Pixels to a unit.
const UNIT: i32 = 64;

/// Asks `color_at` for points in units from the top-left corner, four to a pixel.
fn paint(size: Vec2, color_at: impl Fn(Vec2) -> Vec3) -> Canvas {
    let size = (size * UNIT as f32).as_ivec2();
    Canvas::from_fn(size.x, size.y, |x, y| {
        let samples =
            [vec2(0.375, 0.125), vec2(0.875, 0.375), vec2(0.125, 0.625), vec2(0.625, 0.875)];
        let sum: Vec3 =
            samples.iter().map(|it| color_at((vec2(x as f32, y as f32) + it) / UNIT as f32)).sum();
        (sum / 4.0).extend(1.0).to_array().map(|it| (it * 255.0).round() as u8)
    })
}

/// Sandstone, in flat stones that repeat every unit.
fn stone(at: Vec2) -> Vec3 {
    let (at, cells) = (at * vec2(2.0, 3.0), vec2(2.0, 3.0));
    let near = (0..9).map(|it: u8| at.floor() + vec2((it % 3).into(), (it / 3).into()) - 1.0);
    let mut stones: Vec<_> = near
        .map(|cell| {
            let random = |seed| scatter(cell.rem_euclid(cells).extend(0.0), seed);
            (at.distance(cell + 0.5 + vec2(random(1), random(2)) * 0.36), random(3))
        })
        .collect();
    stones.sort_by(|one, other| one.0.total_cmp(&other.0));
    let face = rgb(0xd99560).lerp(rgb(0xeab07a), 0.5 + 0.5 * stones[0].1);
    if stones[1].0 - stones[0].0 < 0.07 { rgb(0xc9855a) } else { face }
}

/// The block of automatic edges: stone, under a scalloped lip of grass.
pub(super) fn cliff() -> Canvas {
    paint(Vec2::splat(4.0), |at| {
        let from_top = if at.y < 3.0 { at.y } else { at.y - 3.0 };
        let lip = 0.2 + 0.13 * (at.x * 2.0 * PI).sin().abs();
        match from_top - lip {
            _ if from_top < 0.05 => rgb(0xb4ec6a),
            ..0.0 => rgb(0x7fcf4c).lerp(rgb(0x55b04c), from_top / 0.33),
            below => stone(at).lerp(
                rgb(0x8a4f4c),
                if below < 0.1 { 0.5 } else { 0.22 * (1.0 - below / 0.65).max(0.0) },
            ),
        }
    })
}

pub(super) fn lawn() -> Canvas {
    paint(Vec2::splat(2.0), |at| {
        rgb(if (at.x < 1.0) == (at.y < 1.0) { 0x9ade55 } else { 0x8cd34e })
    })
}

pub(super) fn planks() -> Canvas {
    paint(Vec2::ONE, |at| {
        let tone = rgb(if at.x < 0.5 { 0xd9a061 } else { 0xe6b274 });
        if (at.x * 2.0).fract() < 0.1 { rgb(0x94603f) } else { tone }
    })
}

pub(super) fn crate_side() -> Canvas {
    paint(Vec2::ONE, |at| {
        let (inset, from_brace) = (at.min(1.0 - at).min_element(), (at.x + at.y - 1.0).abs());
        match inset.min(from_brace + 0.04) {
            _ if inset < 0.025 => rgb(0xb07848),
            ..0.14 => rgb(0xf0c280),
            ..0.18 => rgb(0x94603f),
            _ => rgb(if (at.y * 4.0).fract() < 0.1 { 0xa06c44 } else { 0xc88e54 }),
        }
    })
}

/// Its lower part has the colour of the fog, which the far edge of the sea is lost in.
pub(super) fn sky() -> Canvas {
    paint(vec2(10.0, 5.625), |at| {
        let height = (1.0 - at.y / 1.85).max(0.0);
        let low = rgb(0xffe9d0).lerp(rgb(0xa8dcf5), (height * 2.0).min(1.0));
        let color = low.lerp(rgb(0x5cb0f2), (height * 2.0 - 1.0).max(0.0));
        let glow =
            (1.0 - at.distance(vec2(2.2, 0.8)) / 3.2).max(0.0).powi(2) * (height * 4.0).min(1.0);
        color.lerp(vec3(1.0, 0.98, 0.88), glow)
    })
}
