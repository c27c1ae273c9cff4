//! Instances on their way to the GPU.

use std::ops::Range;

use bytemuck::Pod;
use gamma_engine::render::{Placement, Quad, RenderError};
use glam::UVec2;

use crate::atlas::Atlas;
use crate::gpu::{self, Gpu};

/// A list of instances and its copy on the GPU. Both are kept from frame to frame.
pub(crate) struct Instances<T> {
    pub(crate) list: Vec<T>,
    buffer: wgpu::Buffer,
}

impl<T: Pod> Instances<T> {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self { list: Vec::new(), buffer: Self::buffer_for(gpu, 1) }
    }

    fn buffer_for(gpu: &Gpu, count: usize) -> wgpu::Buffer {
        gpu::buffer(&gpu.device, (count * size_of::<T>()) as u64, wgpu::BufferUsages::VERTEX)
    }

    pub(crate) fn upload(&mut self, gpu: &Gpu) {
        let bytes = bytemuck::cast_slice(&self.list);
        if bytes.len() as u64 > self.buffer.size() {
            self.buffer = Self::buffer_for(gpu, self.list.capacity());
        }
        gpu.queue.write_buffer(&self.buffer, 0, bytes);
    }

    /// Draws some of them, with the pipeline that is set.
    pub(crate) fn draw(&self, pass: &mut wgpu::RenderPass, range: Range<usize>) {
        pass.set_vertex_buffer(0, self.buffer.slice(..));
        pass.draw(0..4, range.start as u32..range.end as u32);
    }
}

/// Successive quads whose textures share a page: one draw call.
pub(crate) struct Batch {
    pub(crate) page: usize,
    pub(crate) instances: Range<usize>,
}

/// Adds the visible `quads` to `placements`, and puts their draw calls in `batches`.
pub(crate) fn place(
    quads: &[Quad],
    atlas: &Atlas,
    frame: UVec2,
    placements: &mut Vec<Placement>,
    batches: &mut Vec<Batch>,
) -> Result<(), RenderError> {
    batches.clear();
    for quad in quads {
        let slot = atlas.slot(quad.texture)?;
        let Some(mut placement) = Placement::new(quad, slot.size, frame) else { continue };
        placement.source.x += slot.corner.x as u16;
        placement.source.y += slot.corner.y as u16;
        let index = placements.len();
        placements.push(placement);
        match batches.last_mut() {
            Some(batch) if batch.page == slot.page => batch.instances.end = index + 1,
            _ => batches.push(Batch { page: slot.page, instances: index..index + 1 }),
        }
    }
    Ok(())
}
