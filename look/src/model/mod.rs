//! A three-dimensional model, and the poses that its animations give it.
//!
//! Poses are worked out in `f64` with `libm`, so that they have the same bits on every machine.

pub(crate) mod animation;
mod measure;
mod pose;

use gamma_engine::render::{AlphaMode, Color, Mesh, Vertex};
use gamma_engine::same_name;
use glam::{DAffine3, DQuat, DVec3};

use self::animation::Animation;
pub use self::pose::Pose;

/// Meshes on a tree of nodes, with animations that move the nodes. Its front faces +z, and y is up.
#[derive(Debug, Default, PartialEq)]
pub struct Model {
    /// What its parts show. Several parts may show one.
    pub primitives: Vec<Primitive>,
    /// What it shows.
    pub parts: Vec<Part>,
    /// The lowest and the highest corner of the box that holds it at rest, with any part that is
    /// scaled to nothing there, and that its idle animation shows.
    pub bounds: [DVec3; 2],
    pub(crate) nodes: Vec<Node>,
    /// The numbers of the nodes, each after its parent's.
    pub(crate) order: Vec<usize>,
    /// For each skin, the node and the inverse bind matrix of each joint.
    pub(crate) skins: Vec<Vec<(usize, DAffine3)>>,
    pub(crate) animations: Vec<Animation>,
}

/// Triangles of one material.
#[derive(Debug, PartialEq)]
pub struct Primitive {
    /// Its shape at rest.
    pub mesh: Mesh,
    /// The name in the [`Assets`](crate::Assets) of its texture.
    pub image: Option<String>,
    /// Multiplies its texels and the colours of its vertices.
    pub color: Color,
    /// What alpha does.
    pub alpha: AlphaMode,
    /// Whether light has no effect on it.
    pub is_unlit: bool,
    /// Whether the backs of its triangles show.
    pub is_two_sided: bool,
    /// For each vertex, four joints with weights that add up to 1. Empty if it has no skin.
    pub(crate) influences: Vec<[(u16, f32); 4]>,
}

/// One showing of a [`Primitive`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    /// An index into [`Model::primitives`].
    pub primitive: usize,
    pub(crate) node: usize,
    pub(crate) skin: Option<usize>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Node {
    pub parent: Option<usize>,
    /// A file gives a node either this or `rest`, and the other changes nothing.
    pub matrix: DAffine3,
    pub rest: Transform,
}

/// A node's place within its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Transform {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Primitive {
    /// How many triangles or vertices it has, whichever is more.
    pub fn size(&self) -> usize {
        self.mesh.triangles.len().max(self.mesh.vertices.len())
    }
}

impl Model {
    /// The most vertices, and the most triangles, that a model may show.
    pub const MAX_TRIANGLES: usize = 1_000_000;
    /// The most nodes, the most parts, and the most animations.
    pub const MAX_NODES: usize = 4096;

    /// The names of its animations, in order.
    pub fn animation_names(&self) -> impl Iterator<Item = &str> {
        self.animations.iter().map(|it| it.name.as_str())
    }

    /// The number of the animation of that name, in any letter case, and its length in seconds.
    pub fn find_animation(&self, name: &str) -> Option<(usize, f64)> {
        let number = self.animation_names().position(|it| same_name(it, without_rig(name)))?;
        Some((number, self.animations[number].seconds()))
    }

    /// The names of its textures in the [`Assets`](crate::Assets).
    pub fn images(&self) -> impl Iterator<Item = &str> {
        self.primitives.iter().filter_map(|it| it.image.as_deref())
    }

    /// The memory that it is charged for. No primitive counts for under 32 KiB, so that a game has
    /// fewer of them than a renderer has ids for meshes.
    pub(crate) fn bytes(&self) -> u64 {
        let of_primitive = |Primitive { mesh, influences, .. }: &Primitive| {
            let vertices = mesh.vertices.len() * size_of::<Vertex>() + size_of_val(&influences[..]);
            (vertices + size_of_val(&mesh.triangles[..])).max(32 << 10)
        };
        let primitives = self.primitives.iter().map(of_primitive);
        let skins = self.skins.iter().map(|joints| size_of_val(&joints[..]));
        let parts = primitives.chain(skins).chain(self.animations.iter().map(Animation::bytes));
        parts.chain([size_of_val(&self.nodes[..])]).map(|it| it as u64).sum()
    }
}

/// Some exporters call an animation `Armature|Run`.
pub(crate) fn without_rig(name: &str) -> &str {
    name.rsplit_once('|').map_or(name, |(_, name)| name)
}
