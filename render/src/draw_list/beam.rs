//! Every kind of lamp, as one formula.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::Lamp;
use crate::glow::cone;

/// A [`Lamp`] worked out for drawing.
///
/// At a distance `d`, where the unit vector `l` points at it, it gives
/// `color × max(1 − d² × falloff, 0)² × clamp(sideways − l · axis, 0, 1)`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Beam {
    /// Where it is. For a directional lamp, this is `l`.
    pub position: Vec3,
    /// One over the square of the radius. It is zero for a directional lamp, and for no other.
    pub falloff: f32,
    /// The direction of a spot. Its length is how sharp the edge is. It is zero for other lamps.
    pub axis: Vec3,
    /// How much of the light goes at right angles to `axis`, before that is held between 0 and 1.
    pub sideways: f32,
    /// What it adds at most.
    pub color: Vec3,
    /// How far it reaches. It is zero for a directional lamp.
    pub radius: f32,
}

impl Beam {
    /// `None` if the lamp gives no light, or if its numbers make no sense.
    pub(super) fn new(lamp: &Lamp, eye: Vec3) -> Option<Self> {
        let plain = Self { sideways: 1.0, ..Self::zeroed() };
        let point = |position: Vec3, radius: f32, color| {
            let (position, falloff) = (position - eye, 1.0 / (radius * radius));
            let shines = radius > 0.0 && falloff.is_normal();
            shines.then_some(Self { position, falloff, color, radius, ..plain })
        };
        let beam = match *lamp {
            Lamp::Directional { direction, color } => {
                Self { position: -direction.try_normalize()?, color, ..plain }
            }
            Lamp::Point { position, radius, color } => point(position, radius, color)?,
            Lamp::Spot { position, radius, color, direction, spread } => {
                let (sharpness, sideways) = cone(spread)?;
                let axis = direction.try_normalize()? * sharpness;
                Self { axis, sideways, ..point(position, radius, color)? }
            }
        };
        (beam.position.length_squared() + beam.color.length_squared()).is_finite().then_some(beam)
    }

    /// Whether its light is the same everywhere.
    #[inline]
    pub fn is_directional(&self) -> bool {
        self.falloff == 0.0
    }
}
