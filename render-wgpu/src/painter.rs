//! One frame, from quads and lights to a finished picture on the GPU.

use std::ops::Range;

use gamma_render::{Frame, Glow, Placement, RenderError};
use glam::UVec2;

use crate::atlas::Atlas;
use crate::batch::{self, Batch};
use crate::gpu::{self, Gpu};
use crate::instances::Instances;
use crate::pipelines::{self, Pipelines};
use crate::sheet::{Sheet, begin_pass};
use crate::stamp::Stamp;

pub(crate) struct Painter {
    pipelines: Pipelines,
    /// The frame's width and height as floats, padded to the 16 bytes that GL asks for.
    frame_size: wgpu::Buffer,
    frame_binding: wgpu::BindGroup,
    /// What `frame_size` holds.
    size: UVec2,
    instances: Instances,
    /// The draw calls for the quads under the light, and for those after it.
    lit: Vec<Batch>,
    pub(crate) unlit: Vec<Batch>,
    /// The bytes of the glows among the instances.
    glows: Range<usize>,
    /// The light that reaches each pixel.
    light_map: Option<Sheet>,
    /// What was painted last.
    pub(crate) picture: Option<Sheet>,
}

impl Painter {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let frame_size = gpu::buffer(&gpu.device, 16, wgpu::BufferUsages::UNIFORM);
        let resource = frame_size.as_entire_binding();
        Self {
            pipelines: Pipelines::new(gpu),
            frame_binding: pipelines::bind(&gpu.device, &gpu.shaders.frame_layout, resource),
            frame_size,
            size: UVec2::ZERO,
            instances: Instances::new(gpu),
            lit: Vec::new(),
            unlit: Vec::new(),
            glows: 0..0,
            light_map: None,
            picture: None,
        }
    }

    /// Queues all the drawing of a frame that has some area.
    pub(crate) fn paint(
        &mut self,
        gpu: &Gpu,
        atlas: &Atlas,
        frame: &Frame,
    ) -> Result<&Sheet, RenderError> {
        let mut encoder = gpu.encoder();
        self.upload(gpu, &mut encoder, atlas, frame)?;
        let is_lit = frame.lighting.is_visible();
        let light = is_lit.then(|| self.paint_light_map(gpu, &mut encoder, frame));

        let target = &Sheet::sized(&mut self.picture, gpu, frame.size).view;
        let mut pass = begin_pass(&mut encoder, target, frame.clear.into());
        self.paint_quads(&mut pass, atlas, &self.lit);
        if let Some(light) = light {
            pipelines::cover(&mut pass, &self.pipelines.multiply, &light);
        }
        self.paint_quads(&mut pass, atlas, &self.unlit);
        drop(pass);

        // A caller that outruns the GPU must not pile up frames.
        gpu.wait()?;
        gpu.submit(encoder);
        Ok(Sheet::sized(&mut self.picture, gpu, frame.size))
    }

    fn upload(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        atlas: &Atlas,
        frame: &Frame,
    ) -> Result<(), RenderError> {
        if std::mem::replace(&mut self.size, frame.size) != frame.size {
            gpu.queue.write_buffer(&self.frame_size, 0, bytemuck::bytes_of(&frame.size.as_vec2()));
        }
        let most_bytes =
            batch::most_bytes(frame.quads.len()) + frame.lighting.lights.len() * size_of::<Glow>();
        let (lit, unlit) = frame.lit_and_unlit();
        self.instances.upload(gpu, encoder, most_bytes, |writer| {
            self.glows = writer.extend(frame.glows());
            batch::place(lit, atlas, frame.size, writer, &mut self.lit)?;
            batch::place(unlit, atlas, frame.size, writer, &mut self.unlit)
        })
    }

    fn paint_quads(&self, pass: &mut wgpu::RenderPass, atlas: &Atlas, batches: &[Batch]) {
        for batch in batches {
            pass.set_bind_group(0, &atlas.page(batch.page).binding, &[]);
            pass.set_bind_group(1, &self.frame_binding, &[]);
            if batch.is_stamps {
                pass.set_pipeline(&self.pipelines.stamps);
                self.instances.draw::<Stamp>(pass, &batch.bytes);
            } else {
                pass.set_pipeline(&self.pipelines.quads);
                self.instances.draw::<Placement>(pass, &batch.bytes);
            }
        }
    }

    fn paint_light_map(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
    ) -> wgpu::BindGroup {
        let light_map = Sheet::sized(&mut self.light_map, gpu, frame.size);
        let mut pass = begin_pass(encoder, &light_map.view, frame.lighting.base());
        pass.set_pipeline(&self.pipelines.glows);
        pass.set_bind_group(1, &self.frame_binding, &[]);
        self.instances.draw::<Glow>(&mut pass, &self.glows);
        light_map.binding.clone()
    }
}
