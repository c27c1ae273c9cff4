//! One frame, from quads, lights and meshes to a finished picture on the GPU.

use gamma_render::{Frame, Glow, Perspective, Placement, RenderError};
use glam::UVec2;
use wgpu::CommandEncoder;

use crate::batch::{self, Batch};
use crate::gpu::Gpu;
use crate::instances::Instances;
use crate::pages::TexturePages;
use crate::pipelines::{self, Pipelines};
use crate::shaders;
use crate::shortcuts::SpriteInstance;
use crate::texture::{Texture, begin_pass, resume_pass};

pub(crate) struct FrameRenderer {
    /// Only tests turn the [`shortcuts`](crate::shortcuts) off.
    pub(crate) shortcuts: bool,
    pub(crate) pages: TexturePages,
    #[cfg(feature = "perspective")]
    pub(crate) meshes: crate::meshes::MeshRenderer,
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
    /// The light that reaches each pixel.
    light_map: Option<Texture>,
    /// What was drawn last.
    pub(crate) picture: Option<Texture>,
}

impl FrameRenderer {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let frame_size = gpu.buffer(16, wgpu::BufferUsages::UNIFORM);
        let resource = frame_size.as_entire_binding();
        Self {
            shortcuts: true,
            pages: TexturePages::default(),
            #[cfg(feature = "perspective")]
            meshes: Default::default(),
            pipelines: Pipelines::new(gpu),
            frame_binding: shaders::bind(&gpu.device, &gpu.shaders.frame_layout, [resource]),
            frame_size,
            size: UVec2::ZERO,
            instances: Instances::new(gpu),
            lit: Vec::new(),
            unlit: Vec::new(),
            light_map: None,
            picture: None,
        }
    }

    /// Queues all the drawing of a frame that has some area.
    pub(crate) fn draw(&mut self, gpu: &Gpu, frame: &Frame) -> Result<&Texture, RenderError> {
        if std::mem::replace(&mut self.size, frame.size) != frame.size {
            gpu.queue.write_buffer(&self.frame_size, 0, bytemuck::bytes_of(&frame.size.as_vec2()));
        }
        let (mut encoder, (lit, unlit)) = (gpu.encoder(), frame.lit_and_unlit());
        let max_bytes =
            batch::max_bytes(frame.quads.len()) + frame.lighting.lights.len() * size_of::<Glow>();
        let glows = self.instances.upload(gpu, &mut encoder, max_bytes, |writer| {
            let glows = writer.extend(frame.glows());
            batch::place(lit, &self.pages, frame.size, self.shortcuts, writer, &mut self.lit)?;
            batch::place(unlit, &self.pages, frame.size, self.shortcuts, writer, &mut self.unlit)?;
            Ok(glows)
        })?;

        // The first pass adds up the lights.
        let light = frame.lighting.is_visible().then(|| {
            let light_map = Texture::sized(&mut self.light_map, gpu, frame.size);
            let mut pass = begin_pass(&mut encoder, &light_map.view, frame.lighting.base());
            pass.set_pipeline(&self.pipelines.glows);
            pass.set_bind_group(1, &self.frame_binding, &[]);
            self.instances.draw::<Glow>(&mut pass, &glows);
            light_map.binding.clone()
        });

        // The second draws the quads, and multiplies the lit ones by that sum.
        let target = Texture::sized(&mut self.picture, gpu, frame.size).view.clone();
        let mut pass = begin_pass(&mut encoder, &target, frame.clear.into());
        self.draw_quads(&mut pass, &self.lit);
        if let Some(light) = light {
            pipelines::cover(&mut pass, &self.pipelines.multiply, &light);
        }
        if let Some(perspective) = &frame.perspective {
            drop(pass);
            self.draw_meshes(gpu, &mut encoder, perspective)?;
            pass = resume_pass(&mut encoder, &target);
        }
        self.draw_quads(&mut pass, &self.unlit);
        drop(pass);

        // A caller that outruns the GPU must not pile up frames.
        gpu.wait()?;
        gpu.submit(encoder);
        Ok(Texture::sized(&mut self.picture, gpu, frame.size))
    }

    #[cfg(feature = "perspective")]
    fn draw_meshes(
        &mut self,
        gpu: &Gpu,
        encoder: &mut CommandEncoder,
        perspective: &Perspective,
    ) -> Result<(), RenderError> {
        let picture = Texture::sized(&mut self.picture, gpu, self.size);
        self.meshes.draw(gpu, encoder, perspective, &self.pages, picture)
    }

    #[cfg(not(feature = "perspective"))]
    fn draw_meshes(
        &mut self,
        _: &Gpu,
        _: &mut CommandEncoder,
        _: &Perspective,
    ) -> Result<(), RenderError> {
        Err(RenderError::OnlyQuads("wgpu".into()))
    }

    fn draw_quads(&self, pass: &mut wgpu::RenderPass, batches: &[Batch]) {
        for batch in batches {
            pass.set_bind_group(0, &self.pages.page(batch.page).binding, &[]);
            pass.set_bind_group(1, &self.frame_binding, &[]);
            if batch.is_sprites {
                pass.set_pipeline(&self.pipelines.sprites);
                self.instances.draw::<SpriteInstance>(pass, &batch.bytes);
            } else {
                pass.set_pipeline(&self.pipelines.quads);
                self.instances.draw::<Placement>(pass, &batch.bytes);
            }
        }
    }
}
