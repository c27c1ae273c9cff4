//! The three-dimensional part of a frame. The world has x to the right, y up and z towards the
//! viewer, in any unit.

use glam::Vec3;

use super::{Camera, Color, Instance};

/// Meshes, seen through a camera.
///
/// They are drawn over the frame's first [`lit_quads`](super::Lighting::lit_quads) quads, and under
/// the rest. A light is red, green and blue, where 1 shows a surface in its own colour.
#[derive(Clone, Debug, PartialEq)]
pub struct Perspective {
    /// From where they are seen.
    pub camera: Camera,
    /// What is seen.
    pub instances: Vec<Instance>,
    /// The light that is everywhere.
    pub ambient: Vec3,
    /// The other lights. Those after the first [`Self::MAX_LAMPS`] are ignored.
    pub lamps: Vec<Lamp>,
    /// The part of the world on which the first directional lamp throws shadows. One shadow map is
    /// stretched over it, so the smaller it is the sharper they are. While its size stays the same,
    /// it can move without making them shimmer.
    pub shadows: Option<Bounds>,
    /// What hides distant things.
    pub fog: Option<Fog>,
}

impl Perspective {
    /// The most lamps that shine in one frame.
    pub const MAX_LAMPS: usize = 32;
}

impl Default for Perspective {
    /// Nothing to see, in a white ambient light.
    fn default() -> Self {
        let (camera, instances, lamps) = Default::default();
        Self { camera, instances, ambient: Vec3::ONE, lamps, shadows: None, fog: None }
    }
}

/// A light among meshes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lamp {
    /// Parallel light, as from the sun.
    Directional {
        /// The way that the light travels.
        direction: Vec3,
        /// What it adds to a surface that faces it.
        color: Vec3,
    },
    /// Light from a point, which fades smoothly to nothing at its radius.
    Point {
        /// Its centre.
        position: Vec3,
        /// How far it reaches.
        radius: f32,
        /// What it adds at its centre.
        color: Vec3,
    },
    /// A cone of a point light.
    Spot {
        /// The tip of the cone.
        position: Vec3,
        /// How far it reaches.
        radius: f32,
        /// What it adds at its tip.
        color: Vec3,
        /// The way that it points.
        direction: Vec3,
        /// The cosine of the angle from `direction` to its edge.
        spread: f32,
    },
}

/// A box whose sides lie along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// Its middle.
    pub center: Vec3,
    /// From its middle to its highest corner.
    pub half_size: Vec3,
}

/// Fog that thickens evenly between two depths, measured from the camera along its line of sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// Its colour. Alpha is how much it hides at `end` and beyond.
    pub color: Color,
    /// The depth up to which there is none.
    pub start: f32,
    /// The depth at which it is thickest.
    pub end: f32,
}
