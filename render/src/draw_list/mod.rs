//! A [`Perspective`] worked out for drawing. Backends that draw from this agree on what is drawn, in
//! what order, and under what light.

mod beam;
mod projection;

use glam::{UVec2, Vec3};

pub use self::beam::Beam;
pub use self::projection::{Projection, ShadowMap};
use crate::{AlphaMode, Bounds, Fog, Instance, MeshId, Perspective, RenderError, TextureId};

/// What a backend needs to draw a [`Perspective`]. Keep it between frames, and it allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    /// Where the camera is. Every other position here is measured from it, so that floats are as
    /// precise at the far end of a level as at its start.
    pub eye: Vec3,
    /// The camera's projection.
    pub camera: Projection,
    /// The shadow map of the first of `beams`, if that casts shadows.
    pub shadow_map: Option<ShadowMap>,
    /// The light that is everywhere.
    pub ambient: Vec3,
    /// The lamps that shine.
    pub beams: Vec<Beam>,
    /// The fog. If there is none, its `most` is 0.
    pub fog: FogRamp,
    /// The instances that may show or cast a shadow, in the order to draw them. Those that are alike
    /// lie together.
    pub draws: Vec<Draw>,
}

impl DrawList {
    /// Becomes the list for `perspective`, in a frame of the given size. The backend looks up the
    /// [`Mesh::bounds`](crate::Mesh::bounds) of each mesh and the size of each texture.
    pub fn fill(
        &mut self,
        perspective: &Perspective,
        frame: UVec2,
        bounds_of: &dyn Fn(MeshId) -> Result<Bounds, RenderError>,
        size_of: &dyn Fn(TextureId) -> Result<UVec2, RenderError>,
    ) -> Result<(), RenderError> {
        self.eye = perspective.camera.position;
        self.camera = Projection::of(&perspective.camera, frame);
        self.ambient = perspective.ambient;
        self.fog = perspective.fog.map(FogRamp::from).unwrap_or_default();
        self.set_lamps(perspective);

        self.draws.clear();
        // With the same capacity as the frame, the list allocates only when the frame does.
        self.draws.reserve(perspective.instances.capacity());
        for (index, &instance) in perspective.instances.iter().enumerate() {
            let (bounds, texture_size) = (bounds_of(instance.mesh)?, size_of(instance.texture)?);
            let reaches = |it: &Projection| it.may_see(bounds, &instance.transform, self.eye);
            let is_seen = reaches(&self.camera);
            let casts_shadow = instance.casts_shadow
                && self.shadow_map.is_some_and(|map| reaches(&map.projection));
            let is_valid = instance.uv_transform.is_finite() && texture_size.min_element() > 0;
            if is_valid && (is_seen || casts_shadow) {
                let winding = Winding::of(&instance);
                self.draws.push(Draw { instance, winding, is_seen, casts_shadow, index });
            }
        }
        // Blended instances keep their order. The rest are grouped, so that they share draw calls.
        self.draws.sort_unstable_by_key(|&Draw { instance, winding, index, .. }| {
            let may_move = instance.alpha != AlphaMode::Blend;
            (instance.alpha, may_move.then_some((instance.texture, instance.mesh, winding)), index)
        });
        Ok(())
    }

    fn set_lamps(&mut self, perspective: &Perspective) {
        let lamps = perspective.lamps.iter().take(Perspective::MAX_LAMPS);
        self.beams.clear();
        self.beams.reserve(Perspective::MAX_LAMPS);
        self.beams.extend(lamps.filter_map(|lamp| Beam::new(lamp, self.eye)));
        let sun = self.beams.iter().position(Beam::is_directional);
        self.shadow_map = sun.zip(perspective.shadows).and_then(|(sun, bounds)| {
            self.beams.swap(0, sun);
            ShadowMap::new(self.beams[0].position, bounds, self.eye)
        });
    }
}

/// An instance in a [`DrawList`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Draw {
    /// As the frame has it.
    pub instance: Instance,
    /// Which of its triangles the camera draws. All of them cast shadows.
    pub winding: Winding,
    /// Whether the camera may see it.
    pub is_seen: bool,
    /// Whether it belongs in the shadow map.
    pub casts_shadow: bool,
    /// Its place among the frame's instances.
    index: usize,
}

/// The way that a triangle's corners run on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Winding {
    /// As the front of a triangle does.
    Anticlockwise,
    /// As the front of a mirrored triangle does.
    Clockwise,
    /// Either way.
    Either,
}

impl Winding {
    fn of(instance: &Instance) -> Self {
        match instance.transform.matrix3.determinant() < 0.0 {
            _ if instance.is_two_sided => Self::Either,
            true => Self::Clockwise,
            false => Self::Anticlockwise,
        }
    }
}

/// A [`Fog`] as a share of its colour: `(depth - start) * slope`, held between 0 and 1, times `most`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FogRamp {
    /// Red, green and blue, from 0 to 1.
    pub color: Vec3,
    /// The depth up to which there is none.
    pub start: f32,
    /// One over the distance in which it thickens.
    pub slope: f32,
    /// The share where it is thickest.
    pub most: f32,
}

impl From<Fog> for FogRamp {
    fn from(Fog { color, start, end }: Fog) -> Self {
        if !(end - start).is_finite() {
            return Self::default();
        }
        let (color, slope) = (color.to_vec4(), 1.0 / (end - start).max(1e-6));
        Self { color: color.truncate(), start, slope, most: color.w }
    }
}
