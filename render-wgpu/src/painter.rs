//! One frame, from quads and lights to a finished picture on the GPU.

use gamma_engine::render::{Frame, RenderError};

use crate::atlas::Atlas;
use crate::batch::{self, Batch};
use crate::gpu::{self, Gpu};
use crate::instances::Instances;
use crate::pipelines::{self, Pipelines};
use crate::sheet::{Sheet, begin_pass};

pub(crate) struct Painter {
    pipelines: Pipelines,
    /// The frame's width and height as floats, padded to the 16 bytes that GL asks for.
    frame_size: wgpu::Buffer,
    frame_binding: wgpu::BindGroup,
    quads: Instances,
    /// The draw calls for the quads under the light, and for those after it.
    lit: Vec<Batch>,
    pub(crate) unlit: Vec<Batch>,
    glows: Instances,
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
            quads: Instances::new(gpu),
            lit: Vec::new(),
            unlit: Vec::new(),
            glows: Instances::new(gpu),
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
        self.upload_quads(gpu, atlas, frame)?;
        gpu.queue.write_buffer(&self.frame_size, 0, bytemuck::bytes_of(&frame.size.as_vec2()));
        let mut encoder = gpu.encoder();
        let is_lit = frame.lighting.is_visible();
        let light = is_lit.then(|| self.paint_light_map(gpu, &mut encoder, frame)).transpose()?;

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

    fn upload_quads(&mut self, gpu: &Gpu, atlas: &Atlas, frame: &Frame) -> Result<(), RenderError> {
        let (lit, unlit) = frame.lit_and_unlit();
        let mut placements = self.quads.refill(gpu, frame.quads.len())?;
        batch::place(lit, atlas, frame.size, &mut placements, &mut self.lit)?;
        batch::place(unlit, atlas, frame.size, &mut placements, &mut self.unlit)
    }

    fn paint_quads(&self, pass: &mut wgpu::RenderPass, atlas: &Atlas, batches: &[Batch]) {
        pass.set_bind_group(1, &self.frame_binding, &[]);
        for batch in batches {
            let Pipelines { quads, aligned_quads, .. } = &self.pipelines;
            pass.set_pipeline(if batch.aligned { aligned_quads } else { quads });
            pass.set_bind_group(0, &atlas.page(batch.page).binding, &[]);
            self.quads.draw(pass, batch.instances.clone());
        }
    }

    fn paint_light_map(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
    ) -> Result<wgpu::BindGroup, RenderError> {
        let mut glows = self.glows.refill(gpu, frame.lighting.lights.len())?;
        frame.glows().for_each(|glow| glows.push(glow));
        let light_map = Sheet::sized(&mut self.light_map, gpu, frame.size);
        let mut pass = begin_pass(encoder, &light_map.view, frame.lighting.base());
        pass.set_pipeline(&self.pipelines.glows);
        pass.set_bind_group(1, &self.frame_binding, &[]);
        self.glows.draw(&mut pass, 0..glows.len);
        Ok(light_map.binding.clone())
    }
}
