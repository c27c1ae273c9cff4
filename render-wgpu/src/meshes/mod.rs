//! Instanced meshes with a depth buffer and a shadow map, within the limits of WebGL2.

mod buffers;
mod inputs;
mod pipelines;

use std::ops::Range;

use gamma_render::draw_list::{Draw, DrawList, ShadowMap};
use gamma_render::{MeshId, Perspective, RenderError};
use glam::UVec2;
use wgpu::{CommandEncoder, TextureView};

use self::buffers::MeshBuffers;
use self::inputs::{InstanceData, Uniforms};
use self::pipelines::{DEPTH_FORMAT, Pipelines, Variant};
use crate::gpu::Gpu;
use crate::instances::{Instances, Writer};
use crate::pages::TexturePages;
use crate::shaders;
use crate::texture::{self, Texture};

/// Keeps meshes, and draws them.
#[derive(Default)]
pub(crate) struct MeshRenderer {
    pub(crate) buffers: MeshBuffers,
    list: DrawList,
    /// Made for the first frame that has meshes, so that a flat game never waits for them.
    resources: Option<Resources>,
}

impl MeshRenderer {
    /// Records the passes that draw the meshes over what `picture` holds.
    pub(crate) fn draw(
        &mut self,
        gpu: &Gpu,
        encoder: &mut CommandEncoder,
        perspective: &Perspective,
        pages: &TexturePages,
        picture: &Texture,
    ) -> Result<(), RenderError> {
        let Self { buffers, list, resources } = self;
        let bounds_of = |id| Ok(buffers.get(id)?.bounds);
        list.fill(perspective, picture.size(), &bounds_of, &|id| Ok(pages.slot(id)?.size))?;
        let resources = resources.get_or_insert_with(|| Resources::new(gpu));
        resources.upload(gpu, encoder, list, pages)?;

        resources.depths.take_if(|(size, _)| *size != picture.size());
        let new_depths = || (picture.size(), depth_buffer(gpu, picture.size()));
        let depths = resources.depths.get_or_insert_with(new_depths).1.clone();
        if list.shadow_map.is_some() {
            let mut pass = begin_pass(encoder, None, &resources.shadow_map);
            resources.draw(&mut pass, &resources.casters, buffers, pages)?;
        }
        let mut pass = begin_pass(encoder, Some(&picture.view), &depths);
        pass.set_bind_group(2, &resources.shadow_binding, &[]);
        resources.draw(&mut pass, &resources.seen, buffers, pages)
    }
}

struct Resources {
    pipelines: Pipelines,
    uniforms: wgpu::Buffer,
    uniform_binding: wgpu::BindGroup,
    shadow_map: TextureView,
    shadow_binding: wgpu::BindGroup,
    /// The camera's depth buffer, and its size.
    depths: Option<(UVec2, TextureView)>,
    instances: Instances,
    /// The draw calls for the shadow map, and for the picture.
    casters: Vec<Batch>,
    seen: Vec<Batch>,
}

/// One draw call: successive instances that are alike.
struct Batch {
    variant: Variant,
    page: usize,
    mesh: MeshId,
    bytes: Range<usize>,
}

impl Resources {
    fn new(gpu: &Gpu) -> Self {
        let pipelines = Pipelines::new(gpu);
        let uniforms = gpu.buffer(size_of::<Uniforms>() as u64, wgpu::BufferUsages::UNIFORM);
        let shadow_map = depth_buffer(gpu, UVec2::splat(ShadowMap::SIDE));
        let resource = uniforms.as_entire_binding();
        Self {
            uniform_binding: shaders::bind(&gpu.device, &pipelines.uniform_layout, [resource]),
            shadow_binding: pipelines.bind_shadow_map(gpu, &shadow_map),
            pipelines,
            uniforms,
            shadow_map,
            depths: None,
            instances: Instances::new(gpu),
            casters: Vec::new(),
            seen: Vec::new(),
        }
    }

    /// Sends `list` to the GPU, groups it into draw calls, and makes the pipelines that those lack.
    fn upload(
        &mut self,
        gpu: &Gpu,
        encoder: &mut CommandEncoder,
        list: &DrawList,
        pages: &TexturePages,
    ) -> Result<(), RenderError> {
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&Uniforms::new(list)));
        let max_bytes = 2 * list.draws.len() * size_of::<InstanceData>();
        self.instances.upload(gpu, encoder, max_bytes, |writer| {
            batch(&list.draws, Variant::for_shadow, pages, writer, &mut self.casters)?;
            batch(&list.draws, Variant::for_camera, pages, writer, &mut self.seen)
        })?;
        for batch in self.casters.iter().chain(&self.seen) {
            self.pipelines.prepare(gpu, batch.variant);
        }
        Ok(())
    }

    fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        batches: &[Batch],
        buffers: &MeshBuffers,
        pages: &TexturePages,
    ) -> Result<(), RenderError> {
        pass.set_bind_group(1, &self.uniform_binding, &[]);
        for Batch { variant, page, mesh, bytes } in batches {
            pass.set_pipeline(self.pipelines.get(*variant));
            pass.set_bind_group(0, &pages.page(*page).binding, &[]);
            let count = self.instances.bind::<InstanceData>(pass, bytes);
            buffers.get(*mesh)?.draw(pass, count);
        }
        Ok(())
    }
}

/// Writes each of `draws` that has a variant, and puts their draw calls in `batches`.
fn batch(
    draws: &[Draw],
    variant_of: fn(&Draw) -> Option<Variant>,
    pages: &TexturePages,
    writer: &mut Writer,
    batches: &mut Vec<Batch>,
) -> Result<(), RenderError> {
    batches.clear();
    for draw in draws {
        let Some(variant) = variant_of(draw) else { continue };
        let (slot, mesh) = (pages.slot(draw.instance.texture)?, draw.instance.mesh);
        let bytes = writer.extend([InstanceData::new(&draw.instance, slot)].into_iter());
        match batches.last_mut() {
            Some(last) if (last.variant, last.page, last.mesh) == (variant, slot.page, mesh) => {
                last.bytes.end = bytes.end;
            }
            _ => batches.push(Batch { variant, page: slot.page, mesh, bytes }),
        }
    }
    Ok(())
}

fn depth_buffer(gpu: &Gpu, size: UVec2) -> TextureView {
    let texture = texture::create(gpu, size, DEPTH_FORMAT, wgpu::TextureUsages::empty());
    texture.create_view(&Default::default())
}

/// Starts drawing over `picture`, if there is one, with nothing yet in `depths`.
fn begin_pass<'a>(
    encoder: &'a mut CommandEncoder,
    picture: Option<&TextureView>,
    depths: &TextureView,
) -> wgpu::RenderPass<'a> {
    let color = picture.map(|view| Some(texture::attachment(view, None)));
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Store };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: color.as_slice(),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depths,
            depth_ops: Some(ops),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
