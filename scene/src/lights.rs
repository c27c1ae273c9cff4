//! Where a look's lights are, and how they fall on the pixels of a flat picture.

use gamma_engine::EntityInfo;
use gamma_engine::render::{self, Color, Lighting};
use gamma_look::{Direction, Light};
use glam::{DVec2, DVec3, Vec3};

use crate::canvas::Canvas;
use crate::context::DrawContext;
use crate::math::{direction, or_zero, smooth_noise, snap};
use crate::rect::Rect;
use crate::world::{NameQueries, centre_at, seed_of};

/// The ambient light of a level that has lights and sets no `ambient`.
const DEFAULT_AMBIENT: Color = Color::rgb(0x99, 0x99, 0x99);
/// The colour of a directional light that is given none.
const DEFAULT_SUN: Color = Color::rgb(0x80, 0x80, 0x80);
/// How many times a second a flickering light heads for a new radius.
const FLICKER_RATE: f64 = 9.0;
/// More lights than this on one screen are not shown.
const MAX_LIGHTS: usize = 1024;

/// One copy of a point or spot light, at this moment. Lengths are in units.
pub(crate) struct PlacedLight<'a> {
    pub light: &'a Light,
    pub carrier: Option<&'a EntityInfo<'a>>,
    pub centre: DVec2,
    pub radius: f64,
    pub color: Color,
    /// The unit vector along which a spot points.
    pub heading: DVec3,
    /// The cosine of the angle from `heading` to a spot's edge.
    pub spread: Option<f64>,
}

/// The light that is everywhere.
pub(crate) fn ambient(cx: &DrawContext) -> Color {
    let default = if cx.look.light.is_empty() { Color::WHITE } else { DEFAULT_AMBIENT };
    cx.look.ambient.map_or(default, |color| color.0)
}

/// Each directional light, with the way that it shines and its [`strength`].
pub(crate) fn suns<'a>(
    cx: &DrawContext<'a>,
) -> impl Iterator<Item = (&'a Light, DVec3, Vec3)> + use<'a> {
    cx.look.light.values().filter_map(|light| {
        let color = strength(light.color.map_or(DEFAULT_SUN, |color| color.0));
        Some((light, DVec3::from(light.parallel_rays()?).normalize_or(DVec3::NEG_Y), color))
    })
}

/// The red, green and blue that a light of this colour gives, from 0 to 1.
pub(crate) fn strength(color: Color) -> Vec3 {
    let [red, green, blue, alpha] = color.0.map(|it| f32::from(it) / 255.0);
    Vec3::new(red, green, blue) * alpha
}

/// Visits the point and spot lights, or at least those that reach `visible`.
pub(crate) fn each_light(
    cx: &DrawContext,
    visible: Rect,
    names: &mut NameQueries,
    mut visit: impl FnMut(PlacedLight),
) {
    let numbered = (0..).zip(cx.look.light.values());
    for (number, light) in numbered.filter(|(_, light)| light.parallel_rays().is_none()) {
        let (radius, offset) = (light.radius.unwrap_or(6.0), or_zero(light.offset));
        let half_angle = light.angle.unwrap_or(60.0).clamp(0.0, 360.0) / 2.0;
        let spread = light.direction.map(|_| direction(half_angle).x);
        let heading = match light.direction.unwrap_or(Direction::Degrees(0.0)) {
            Direction::Degrees(degrees) => direction(degrees).extend(0.0),
            Direction::Vector(way) => DVec3::from(way).normalize_or(DVec3::X),
        };
        // Each copy of the light has its own `seed`, and so flickers in its own way.
        let mut add = |centre: DVec2, carrier: Option<&EntityInfo>, seed: u64| {
            let mirror = DVec3::new(
                if carrier.is_some_and(EntityInfo::faces_left) { -1.0 } else { 1.0 },
                1.0,
                1.0,
            );
            let dip = (1.0 + smooth_noise(seed, cx.moment.seconds_since(0) * FLICKER_RATE)) / 2.0;
            visit(PlacedLight {
                light,
                carrier,
                centre: centre + offset * mirror.truncate(),
                radius: radius * (1.0 - dip * light.flicker.unwrap_or(0.0)),
                color: light.color.map_or(Color::WHITE, |color| color.0),
                heading: heading * mirror,
                spread,
            });
        };
        let near = visible.grown(radius + offset.length());
        match &light.attached {
            None => add(or_zero(light.position), None, number),
            Some(name) => names.each_shown(cx.world, name, near, |it| {
                add(centre_at(it, cx.moment), Some(it), seed_of(it) ^ number);
            }),
        }
    }
}

/// Lights all that has been drawn on `canvas` so far. A directional light falls on it evenly.
pub(crate) fn light(
    cx: &DrawContext,
    canvas: &Canvas,
    lighting: &mut Lighting,
    names: &mut NameQueries,
) {
    lighting.ambient = ambient(cx);
    for (.., color) in suns(cx) {
        for (sum, more) in lighting.ambient.0.iter_mut().zip(color.to_array()) {
            *sum = sum.saturating_add((more * 255.0) as u8);
        }
    }
    lighting.lit_quads = canvas.quads.len();
    each_light(cx, canvas.visible_world(), names, |it| {
        let (position, radius) = (snap(canvas.point(it.centre)), it.radius * canvas.unit.x);
        let area = Rect::around(position, DVec2::splat(2.0 * radius));
        // A spot that points at the picture, or away from it, makes a disc.
        let heading = DVec2::new(it.heading.x, -it.heading.y).try_normalize();
        if area.overlaps(canvas.visible) && lighting.lights.len() < MAX_LIGHTS {
            lighting.lights.push(render::Light {
                position: (position - canvas.visible.min).as_vec2(),
                radius: radius as f32,
                color: it.color,
                direction: heading.unwrap_or(DVec2::X).as_vec2(),
                spread: heading.and(it.spread).unwrap_or(-1.0) as f32,
            });
        }
    });
}
