//! Triangles, and the ways in which a frame shows them.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Affine3, Vec2, Vec3};

use super::{Bounds, Color, RenderError, TexelRect, TextureId};

/// The caller's number for a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MeshId(pub u16);

/// Triangles that a backend keeps between frames.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// The corners.
    pub vertices: Vec<Vertex>,
    /// Indexes into `vertices`, anticlockwise as seen from the front.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// The most vertices, and the most triangles, that a mesh may have.
    pub const MAX_LEN: usize = 1 << 21;

    /// A square from (-0.5, -0.5, 0) to (0.5, 0.5, 0) that faces +z and shows its texture once.
    pub fn card() -> Self {
        let corner = |[u, v]: [f32; 2]| {
            Vertex::new(Vec3::new(u - 0.5, 0.5 - v, 0.0), Vec3::Z, Vec2::new(u, v))
        };
        let vertices = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]].map(corner).into();
        Self { vertices, triangles: vec![[0, 1, 2], [0, 2, 3]] }
    }

    /// Refuses a mesh that is too large, or that has an index with no vertex.
    pub fn check(&self) -> Result<(), RenderError> {
        let (vertices, triangles, limit) =
            (self.vertices.len(), self.triangles.len(), Self::MAX_LEN);
        if vertices.max(triangles) > limit {
            return Err(RenderError::BadMesh(format!(
                "a mesh of {vertices} vertices and {triangles} triangles is over the limit of {limit}"
            )));
        }
        match self.triangles.as_flattened().iter().find(|&&index| index as usize >= vertices) {
            Some(index) => Err(RenderError::BadMesh(format!(
                "a triangle names vertex {index}, but its mesh has only {vertices}"
            ))),
            None => Ok(()),
        }
    }

    /// The box around its vertices, leaving out those that are not finite.
    pub fn bounds(&self) -> Bounds {
        let points = self.vertices.iter().map(|vertex| vertex.position).filter(|it| it.is_finite());
        let corners = points.map(|it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (min, max) = corners.unwrap_or_default();
        Bounds { center: min / 2.0 + max / 2.0, half_size: max / 2.0 - min / 2.0 }
    }
}

/// A corner of a [`Mesh`].
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// Its place in the mesh.
    pub position: Vec3,
    /// The unit vector that points out of the surface.
    pub normal: Vec3,
    /// (0, 0) is the top-left corner of the source and (1, 1) its bottom-right. Beyond those the
    /// source repeats.
    pub uv: Vec2,
    /// Multiplies each texel.
    pub color: Color,
    /// If it has a width, it is used in place of [`Instance::source`], so that one mesh can show
    /// many tiles of an atlas. The corners of a triangle must agree on it.
    pub source: TexelRect,
}

impl Vertex {
    /// A white vertex that shows its instance's source.
    pub fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self { position, normal, uv, color: Color::WHITE, source: TexelRect::default() }
    }
}

/// A [`Mesh`] placed in the world, with its material.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    /// The mesh that it shows.
    pub mesh: MeshId,
    /// From the mesh to the world. If it mirrors, the front faces stay in front.
    pub transform: Affine3,
    /// Where the texels come from.
    pub texture: TextureId,
    /// The texels that `uv` runs over. None outside them is ever sampled.
    pub source: TexelRect,
    /// Applied to each vertex's `uv`, to repeat, scroll or flip the source.
    pub uv_transform: Affine2,
    /// Multiplies each texel.
    pub tint: Color,
    /// What alpha does.
    pub alpha: AlphaMode,
    /// What light does.
    pub shading: Shading,
    /// Whether the backs of its triangles are drawn too.
    pub is_two_sided: bool,
    /// Whether it casts a shadow. A blended instance casts the shadow of a cut-out.
    pub casts_shadow: bool,
    /// Whether fog covers it.
    pub is_fogged: bool,
}

impl Instance {
    /// For backends: the fraction of a texel that is added to `uv` before sampling, so that they
    /// agree where it falls just between two texels. The sum is then clamped to lie this far inside
    /// its triangle's range of `uv`, so that an edge never wraps round to the far side of the source.
    pub const TEXEL_MARGIN: f32 = 1.0 / 256.0;

    /// White, opaque, one-sided, lit and fogged, and casting a shadow.
    pub fn new(mesh: MeshId, transform: Affine3) -> Self {
        Self {
            mesh,
            transform,
            texture: TextureId::WHITE,
            source: TexelRect { x: 0, y: 0, width: 1, height: 1 },
            uv_transform: Affine2::IDENTITY,
            tint: Color::WHITE,
            alpha: AlphaMode::Opaque,
            shading: Shading::Diffuse,
            is_two_sided: false,
            casts_shadow: true,
            is_fogged: true,
        }
    }
}

/// What is done with the alpha of texel × vertex colour × tint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum AlphaMode {
    /// It is ignored, except that a wholly transparent texel is black. This is the quickest.
    Opaque,
    /// An alpha test: below a half there is a hole, in the shadow too. The rest is opaque.
    Cutout,
    /// The instance is blended over what is behind it, and writes no depth. Such instances are drawn
    /// after all the others, in the order given, so list them from back to front.
    Blend,
}

/// How a surface takes light.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shading {
    /// Each lamp counts by the cosine of its angle to the normal.
    Diffuse,
    /// Each lamp counts in full, from whatever side it shines. This suits sprites.
    Even,
    /// It shows its own colours, whatever the light and the shadows.
    Unlit,
}
