use bytemuck::{Pod, Zeroable};
use glam::{DVec2, UVec2, Vec2};

use super::{Area, Frame, Light, Premultiplied};

/// The share of a spot's range of cosines over which its edge fades.
const SOFT_EDGE: f32 = 0.5;

/// The length of a spot's axis and its light sideways, as in a [`Glow`]. `None` if it is shut.
pub(crate) fn cone(spread: f32) -> Option<(f32, f32)> {
    if spread <= -1.0 {
        return Some((0.0, 1.0));
    }
    let sharpness = 1.0 / ((1.0 - spread) * SOFT_EDGE);
    (spread < 1.0).then_some((sharpness, -spread * sharpness))
}

/// A [`Light`] worked out for drawing. [`Glow::at`] is the rule.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Glow {
    /// The pixels it may reach: never none, and all inside the frame.
    pub area: Area,
    /// Its centre.
    pub position: Vec2,
    /// The direction of a spot. Its length is how sharp the edge is. It is zero for a point light.
    pub axis: Vec2,
    /// How much of the light goes at right angles to `axis`, before that is held between 0 and 1.
    pub sideways: f32,
    /// One over the square of the radius.
    pub falloff: f32,
    /// What it adds at its centre.
    pub color: Premultiplied,
}

impl Frame {
    /// The lights that reach into the picture.
    pub fn glows(&self) -> impl Iterator<Item = Glow> {
        self.lighting.lights.iter().filter_map(|light| Glow::new(light, self.size))
    }
}

impl Glow {
    /// Added to squared distances, so that the very centre of a spot has a direction.
    pub const NEAREST: f32 = 1e-6;

    /// Places `light` in a frame of the given size. `None` if it lights nothing there.
    pub fn new(light: &Light, frame: UVec2) -> Option<Self> {
        let &Light { position, radius, color, direction, spread } = light;
        let area = Area::around(position.as_dvec2(), DVec2::splat(radius.into()), frame)?;
        let (sharpness, sideways) = cone(spread)?;
        let axis = if spread <= -1.0 { Vec2::ZERO } else { direction.try_normalize()? * sharpness };
        let falloff = 1.0 / (radius * radius);
        let overflows = !(position.length_squared() + falloff).is_finite();
        let shines = radius > 0.0 && !overflows;
        shines.then(|| Self { area, position, axis, sideways, falloff, color: color.into() })
    }

    /// The light that it adds to the pixel `(x, y)` of `area`.
    pub fn at(&self, x: u16, y: u16) -> Premultiplied {
        let offset = Vec2::new(x.into(), y.into()) + 0.5 - self.position;
        let squared = offset.length_squared();
        let near = (1.0 - squared * self.falloff).max(0.0);
        let aimed = offset.dot(self.axis) / (squared + Self::NEAREST).sqrt() + self.sideways;
        let share = near * near * aimed.clamp(0.0, 1.0);
        self.color.times(Premultiplied([(share * 255.0 + 0.5) as u8; 4]))
    }
}
