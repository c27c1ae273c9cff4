use gamma_engine::render::{self, Color};
use glam::DVec2;

use crate::canvas::Canvas;
use crate::math::{direction, or_zero, snap, wander};
use crate::region::Region;
use crate::time::Moment;
use gamma_look::{Light, Look};

/// The ambient light of a level that has lights and does not say.
const DUSK: Color = Color::rgb(0x99, 0x99, 0x99);
/// How many times a second a flickering light changes its mind.
const FLICKER_RATE: f64 = 9.0;

pub(crate) fn ambient(look: &Look) -> Color {
    look.ambient.map_or(if look.light.is_empty() { Color::WHITE } else { DUSK }, |color| color.0)
}

/// What holds a light.
pub(crate) struct Carrier {
    /// In units.
    pub centre: DVec2,
    pub facing_left: bool,
    /// Makes each one flicker in its own way.
    pub seed: u64,
}

/// The furthest, in units, that a light shines from its carrier's centre.
pub(crate) fn reach(light: &Light) -> f64 {
    light.radius.unwrap_or(6.0) + or_zero(light.offset).length()
}

/// The light in the frame's pixels, if any of it falls on screen.
pub(crate) fn shine(
    light: &Light,
    canvas: &Canvas,
    carrier: Carrier,
    moment: Moment,
) -> Option<render::Light> {
    let mirror = DVec2::new(if carrier.facing_left { -1.0 } else { 1.0 }, 1.0);
    let position = snap(canvas.point(carrier.centre + or_zero(light.offset) * mirror));
    let dip = (1.0 + wander(carrier.seed, moment.seconds_since(0) * FLICKER_RATE)) / 2.0;
    let radius =
        light.radius.unwrap_or(6.0) * (1.0 - dip * light.flicker.unwrap_or(0.0)) * canvas.unit.x;
    let half_angle = light.direction.map(|_| light.angle.unwrap_or(60.0).clamp(0.0, 360.0) / 2.0);
    let placed = render::Light {
        position: (position - canvas.visible.min).as_vec2(),
        radius: radius as f32,
        color: light.color.map_or(Color::WHITE, |color| color.0),
        direction: (direction(-light.direction.unwrap_or(0.0)) * mirror).as_vec2(),
        spread: half_angle.map_or(-1.0, |angle| direction(angle).x as f32),
    };
    Region::around(position, DVec2::splat(2.0 * radius)).overlaps(canvas.visible).then_some(placed)
}
