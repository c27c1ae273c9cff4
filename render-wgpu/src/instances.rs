//! Instances on their way to the GPU.

use std::ops::Range;

use bytemuck::Pod;
use gamma_render::RenderError;
use wgpu::util::StagingBelt;
use wgpu::{Buffer, BufferSize, BufferUsages};

use crate::gpu::{Gpu, device_error};

const ALIGNMENT: BufferSize = BufferSize::new(wgpu::MAP_ALIGNMENT).unwrap();

/// A vertex buffer that is filled anew for each frame, and grows as needed.
pub(crate) struct Instances {
    buffer: Buffer,
    /// The memory that is written and then copied from. It is used again, which saves mapping more.
    belt: StagingBelt,
    /// The size of the largest buffer that can be mapped whole.
    limit: u64,
}

impl Instances {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let belt = StagingBelt::new(gpu.device.clone(), ALIGNMENT.get());
        let limit = gpu.device.limits().max_buffer_size / ALIGNMENT * ALIGNMENT.get();
        Self { buffer: gpu.buffer(0, BufferUsages::VERTEX), belt, limit }
    }

    /// Has `fill` write at most so many bytes, for the passes that `encoder` is about to record.
    pub(crate) fn upload<T>(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        max_bytes: usize,
        fill: impl FnOnce(&mut Writer) -> Result<T, RenderError>,
    ) -> Result<T, RenderError> {
        // Sizes are rounded up, so that frames which differ a little can use the same memory.
        let room = (max_bytes as u64).next_power_of_two().min(self.limit);
        let room = BufferSize::new(room).filter(|room| room.get() >= max_bytes as u64);
        let room = room.ok_or_else(|| device_error("the frame is too large for the device"))?;
        gpu.check()?;
        if self.buffer.size() < room.get() {
            self.buffer = gpu.buffer(room.get(), BufferUsages::VERTEX);
        }
        let slice = self.belt.allocate(room.max(ALIGNMENT), ALIGNMENT);
        let filled = slice.get_mapped_range_mut().map_err(device_error).and_then(|mut view| {
            let mut writer = Writer { bytes: view.slice(..), len: 0 };
            let result = fill(&mut writer)?;
            let bytes = writer.len as u64;
            encoder.copy_buffer_to_buffer(slice.buffer(), slice.offset(), &self.buffer, 0, bytes);
            Ok(result)
        });
        if filled.is_ok() {
            self.belt.finish_and_recall_on_submit(encoder);
        } else {
            self.belt.finish();
            self.belt.recall();
        }
        filled
    }

    /// Draws the `T`s that were written at `bytes`, with the pipeline that is set.
    pub(crate) fn draw<T>(&self, pass: &mut wgpu::RenderPass, bytes: &Range<usize>) {
        if !bytes.is_empty() {
            let count = self.bind::<T>(pass, bytes);
            pass.draw(0..4, 0..count);
        }
    }

    /// Makes the `T`s at `bytes` the first vertex buffer, and counts them. There must be some.
    pub(crate) fn bind<T>(&self, pass: &mut wgpu::RenderPass, bytes: &Range<usize>) -> u32 {
        pass.set_vertex_buffer(0, self.buffer.slice(bytes.start as u64..));
        (bytes.len() / size_of::<T>()) as u32
    }
}

/// Writes instances straight into the memory that the GPU copies them from.
pub(crate) struct Writer<'a> {
    bytes: wgpu::WriteOnly<'a, [u8]>,
    /// The bytes so far. Lowering it takes the last of them back.
    pub(crate) len: usize,
}

impl Writer<'_> {
    /// Writes `instances`, and gives the range of bytes that they take.
    #[inline(always)]
    pub(crate) fn extend<T: Pod>(&mut self, instances: impl Iterator<Item = T>) -> Range<usize> {
        let (start, mut end, mut bytes) = (self.len, self.len, self.bytes.slice(..));
        for instance in instances {
            bytes.slice(end..end + size_of::<T>()).copy_from_slice(bytemuck::bytes_of(&instance));
            end += size_of::<T>();
        }
        self.len = end;
        start..end
    }
}
