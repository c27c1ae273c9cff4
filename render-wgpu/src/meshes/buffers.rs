//! Meshes on the GPU.

use gamma_render::{Bounds, Mesh, MeshId, RenderError};
use wgpu::{Buffer, BufferUsages};

use super::inputs::VertexData;
use crate::gpu::Gpu;

/// The meshes that have been set.
#[derive(Default)]
pub(crate) struct MeshBuffers {
    /// By [`MeshId`].
    slots: Vec<Option<Stored>>,
    /// The last mesh's vertices. Their memory is used again.
    vertices: Vec<VertexData>,
}

/// One mesh. WebGL2 has no base vertex, so it has buffers of its own.
pub(super) struct Stored {
    pub(super) bounds: Bounds,
    vertices: Buffer,
    indexes: Buffer,
    index_count: u32,
}

impl MeshBuffers {
    pub(crate) fn insert(&mut self, gpu: &Gpu, id: MeshId, mesh: &Mesh) -> Result<(), RenderError> {
        mesh.check()?;
        let index = usize::from(id.0);
        self.slots.resize_with(self.slots.len().max(index + 1), || None);
        let (vertices, indexes) =
            self.slots[index].take().map(|it| (it.vertices, it.indexes)).unzip();
        VertexData::fill(&mut self.vertices, mesh);
        self.slots[index] = Some(Stored {
            bounds: mesh.bounds(),
            vertices: write(gpu, vertices, &self.vertices, BufferUsages::VERTEX),
            indexes: write(gpu, indexes, &mesh.triangles, BufferUsages::INDEX),
            index_count: 3 * mesh.triangles.len() as u32,
        });
        gpu.check()
    }

    pub(super) fn get(&self, id: MeshId) -> Result<&Stored, RenderError> {
        let slot = self.slots.get(usize::from(id.0));
        slot.and_then(Option::as_ref).ok_or(RenderError::UnknownMesh(id))
    }
}

impl Stored {
    /// Draws so many of the instances that are bound.
    pub(super) fn draw(&self, pass: &mut wgpu::RenderPass, instances: u32) {
        if self.index_count > 0 {
            pass.set_vertex_buffer(1, self.vertices.slice(..));
            pass.set_index_buffer(self.indexes.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..self.index_count, 0, 0..instances);
        }
    }
}

/// A buffer that holds `items`: the `old` one, if it is of the right size.
fn write<T: bytemuck::Pod>(
    gpu: &Gpu,
    old: Option<Buffer>,
    items: &[T],
    usage: BufferUsages,
) -> Buffer {
    let size = size_of_val(items) as u64;
    let buffer = old.filter(|old| old.size() == size).unwrap_or_else(|| gpu.buffer(size, usage));
    gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
    buffer
}
