//! Instances on their way to the GPU.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;
use gamma_engine::render::RenderError;

use crate::gpu::{self, Gpu, device_error};

/// A vertex buffer that is filled anew for each frame, and grows as needed.
pub(crate) struct Instances(wgpu::Buffer);

impl Instances {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self::with_room(gpu, wgpu::COPY_BUFFER_ALIGNMENT)
    }

    fn with_room(gpu: &Gpu, bytes: u64) -> Self {
        Self(gpu::buffer(&gpu.device, bytes, wgpu::BufferUsages::VERTEX))
    }

    /// Starts again, with room for `most` instances. They take effect when the writer is dropped.
    pub(crate) fn refill<T: Pod>(
        &mut self,
        gpu: &Gpu,
        most: usize,
    ) -> Result<Writer<T>, RenderError> {
        let bytes = (most.max(1) * size_of::<T>()) as u64;
        if bytes > self.0.size() {
            *self = Self::with_room(gpu, bytes.next_power_of_two());
        }
        let size = wgpu::BufferSize::new(bytes);
        let view = size.and_then(|size| gpu.queue.write_buffer_with(&self.0, 0, size));
        gpu.check()?;
        let view = view.ok_or_else(|| device_error("the frame is too large for the device"))?;
        Ok(Writer { view, len: 0, kind: PhantomData })
    }

    /// Draws some of them, with the pipeline that is set.
    pub(crate) fn draw(&self, pass: &mut wgpu::RenderPass, range: Range<usize>) {
        pass.set_vertex_buffer(0, self.0.slice(..));
        pass.draw(0..4, range.start as u32..range.end as u32);
    }
}

/// Writes instances straight into the memory that the GPU copies them from.
pub(crate) struct Writer<T> {
    view: wgpu::QueueWriteBufferView,
    pub(crate) len: usize,
    kind: PhantomData<T>,
}

impl<T: Pod> Writer<T> {
    #[inline]
    pub(crate) fn push(&mut self, instance: T) {
        let start = self.len * size_of::<T>();
        self.view
            .slice(start..start + size_of::<T>())
            .copy_from_slice(bytemuck::bytes_of(&instance));
        self.len += 1;
    }
}
