//! A look's lights, placed in the pixels of a frame.

use gamma_engine::render::{self, Color, Lighting};
use glam::DVec2;

use crate::canvas::Canvas;
use crate::context::DrawContext;
use crate::math::{direction, or_zero, smooth_noise, snap};
use crate::rect::Rect;
use crate::world::{NameQueries, centre_at, faces_left, seed_of};

/// The ambient light of a level that has lights and sets no `ambient`.
const DEFAULT_AMBIENT: Color = Color::rgb(0x99, 0x99, 0x99);
/// How many times a second a flickering light heads for a new radius.
const FLICKER_RATE: f64 = 9.0;
/// More lights than this on one screen are not shown.
const MAX_LIGHTS: usize = 1024;

/// Lights all that has been drawn on `canvas` so far.
pub(crate) fn light(
    cx: &DrawContext,
    canvas: &Canvas,
    lighting: &mut Lighting,
    names: &mut NameQueries,
) {
    let default = if cx.look.light.is_empty() { Color::WHITE } else { DEFAULT_AMBIENT };
    lighting.ambient = cx.look.ambient.map_or(default, |color| color.0);
    lighting.lit_quads = canvas.quads.len();
    for (number, light) in (0..).zip(cx.look.light.values()) {
        let (radius, offset) = (light.radius.unwrap_or(6.0), or_zero(light.offset));
        let half_angle =
            light.direction.map(|_| light.angle.unwrap_or(60.0).clamp(0.0, 360.0) / 2.0);
        // Each copy of the light has its own `seed`, and so flickers in its own way.
        let mut add = |centre: DVec2, mirrored: bool, seed: u64| {
            let mirror = DVec2::new(if mirrored { -1.0 } else { 1.0 }, 1.0);
            let position = snap(canvas.point(centre + offset * mirror));
            let dip = (1.0 + smooth_noise(seed, cx.moment.seconds_since(0) * FLICKER_RATE)) / 2.0;
            let radius = radius * (1.0 - dip * light.flicker.unwrap_or(0.0)) * canvas.unit.x;
            let area = Rect::around(position, DVec2::splat(2.0 * radius));
            if area.overlaps(canvas.visible) && lighting.lights.len() < MAX_LIGHTS {
                lighting.lights.push(render::Light {
                    position: (position - canvas.visible.min).as_vec2(),
                    radius: radius as f32,
                    color: light.color.map_or(Color::WHITE, |color| color.0),
                    direction: (direction(-light.direction.unwrap_or(0.0)) * mirror).as_vec2(),
                    spread: half_angle.map_or(-1.0, |angle| direction(angle).x as f32),
                });
            }
        };
        let near = canvas.visible_world().grown(radius + offset.length());
        match &light.attached {
            None => add(or_zero(light.position), false, number),
            Some(name) => names.each_shown(cx.world, name, near, |it| {
                add(centre_at(it, cx.moment), faces_left(it), seed_of(it) ^ number);
            }),
        }
    }
}
