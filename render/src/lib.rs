//! The interface to renderers: the [`Frame`] that a backend is given, the rules that turn it into
//! pixels, and a [`conformance`] suite that checks a backend against those rules.

mod camera;
pub mod conformance;
mod difference;
pub mod draw_list;
mod frame;
mod glow;
mod image;
mod mesh;
mod perspective;
mod placement;
mod premultiplied;

/// The vectors and matrices that frames are made of.
pub use glam;
use glam::UVec2;

pub use crate::camera::Camera;
pub use crate::difference::{Difference, Tolerance};
pub use crate::frame::{Flip, Frame, Light, Lighting, Quad, TexelRect, TextureId};
pub use crate::glow::Glow;
pub use crate::image::{Color, Image};
pub use crate::mesh::{AlphaMode, Instance, Mesh, MeshId, Shading, Vertex};
pub use crate::perspective::{Bounds, Fog, Lamp, Perspective};
pub use crate::placement::{Area, Placement};
pub use crate::premultiplied::Premultiplied;

/// A backend that turns [`Frame`]s into pixels.
///
/// Every backend blends premultiplied alpha on the stored sRGB values and samples the nearest texel.
pub trait RenderHelper {
    /// What to call this backend in a message, such as `"headless"`.
    fn name(&self) -> &str;

    /// Keeps `image` under `id`, in place of whatever was there.
    fn set_texture(&mut self, id: TextureId, image: &Image) -> Result<(), RenderError>;

    /// Keeps `mesh` under `id`, in place of whatever was there. It may be called for every frame, as
    /// for a skinned mesh. An empty mesh frees the memory.
    ///
    /// A backend that draws only quads leaves this out, and so refuses.
    fn set_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<(), RenderError> {
        let _ = (id, mesh);
        Err(RenderError::OnlyQuads(self.name().into()))
    }

    /// Draws a whole picture. A frame with no area is skipped.
    fn draw(&mut self, frame: &Frame) -> Result<(), RenderError>;

    /// The picture that was drawn last.
    fn read_pixels(&mut self) -> Result<Image, RenderError>;
}

/// Opens a backend, as often as it is called.
pub type RendererFactory =
    std::sync::Arc<dyn Fn() -> Result<Box<dyn RenderHelper>, RenderError> + Send + Sync>;

/// Why a backend could not do as it was asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// A quad or an instance names a texture that was never set.
    #[error("texture {} was never set", .0.0)]
    UnknownTexture(TextureId),
    /// An instance names a mesh that was never set.
    #[error("mesh {} was never set", .0.0)]
    UnknownMesh(MeshId),
    /// A mesh is too large, or has an index with no vertex. The message says which.
    #[error("{0}")]
    BadMesh(String),
    /// The backend of this name cannot draw meshes.
    #[error("the `{0}` backend draws only flat quads, and cannot draw meshes in perspective")]
    OnlyQuads(String),
    /// A picture or a texture is larger than the backend can hold.
    #[error("{width}x{height} pixels is over the limit of {limit} a side")]
    TooLarge {
        /// The width asked for.
        width: u32,
        /// The height asked for.
        height: u32,
        /// The longest side allowed.
        limit: u32,
    },
    /// An image that the frame shows cannot be decoded. The message names its file.
    #[error("{0}")]
    DamagedImage(String),
    /// The device or its driver failed, or there is none.
    #[error("{0}")]
    Device(String),
}

impl RenderError {
    /// Refuses a picture or a texture with a side longer than `limit`.
    pub fn check_size(size: UVec2, limit: u32) -> Result<(), Self> {
        if size.max_element() > limit {
            return Err(Self::TooLarge { width: size.x, height: size.y, limit });
        }
        Ok(())
    }
}
