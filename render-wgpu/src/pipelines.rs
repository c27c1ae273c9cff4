//! The entry points of `shader.wgsl`, each with its inputs and its way of blending.

use gamma_render::{Glow, Placement};
use wgpu::BlendFactor::{self, One, OneMinusSrcAlpha, Src, Zero};
use wgpu::{BindGroup, BlendComponent, BlendState, ColorTargetState, RenderPass, RenderPipeline};

use crate::gpu::Gpu;
use crate::shortcuts::SpriteInstance;

/// What draws a frame.
pub(crate) struct Pipelines {
    /// Blends [`Placement`]s.
    pub(crate) quads: RenderPipeline,
    /// Blends [`SpriteInstance`]s, with less work for each pixel.
    pub(crate) sprites: RenderPipeline,
    /// Adds up [`Glow`]s.
    pub(crate) glows: RenderPipeline,
    /// Multiplies the target by a texture.
    pub(crate) multiply: RenderPipeline,
}

impl Pipelines {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let (texture, frame) = (Some(&gpu.shaders.texture_layout), Some(&gpu.shaders.frame_layout));
        let placement = wgpu::vertex_attr_array![0 => Uint16x4, 1 => Uint16x4, 2 => Sint32x4, 3 => Sint32x3, 4 => Unorm8x4];
        let sprite = wgpu::vertex_attr_array![0 => Sint16x4, 1 => Uint16x4, 2 => Unorm8x4];
        let glow =
            wgpu::vertex_attr_array![0 => Uint16x4, 1 => Float32x4, 2 => Float32x2, 3 => Unorm8x4];
        // What lies behind a shape is multiplied by `behind`, and the shape is added to it.
        let instanced = |shape: &str, texture, instances, behind| {
            let (corner, pixel) = (format!("{shape}_corner"), format!("{shape}_pixel"));
            let target = blended(gpu, One, behind);
            pipeline(gpu, [&corner, &pixel], &[texture, frame], &[Some(instances)], target)
        };
        let over = OneMinusSrcAlpha;
        Self {
            quads: instanced("quad", texture, per_instance::<Placement>(&placement), over),
            sprites: instanced("sprite", texture, per_instance::<SpriteInstance>(&sprite), over),
            glows: instanced("glow", None, per_instance::<Glow>(&glow), One),
            multiply: covering(gpu, blended(gpu, Zero, Src)),
        }
    }
}

/// A pipeline that lays a texture, value for value, over a target of its size.
pub(crate) fn covering(gpu: &Gpu, target: ColorTargetState) -> RenderPipeline {
    let pixel = if target.format.has_srgb_suffix() { "decoded_pixel" } else { "stored_pixel" };
    pipeline(gpu, ["target_corner", pixel], &[Some(&gpu.shaders.texture_layout)], &[], target)
}

/// Draws `texture` with a pipeline from [`covering`].
pub(crate) fn cover(pass: &mut RenderPass, pipeline: &RenderPipeline, texture: &BindGroup) {
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, texture, &[]);
    pass.draw(0..4, 0..1);
}

pub(crate) fn blended(
    gpu: &Gpu,
    src_factor: BlendFactor,
    dst_factor: BlendFactor,
) -> ColorTargetState {
    let sum = BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    let blend = Some(BlendState { color: sum, alpha: sum });
    ColorTargetState { blend, ..gpu.target_format().into() }
}

pub(crate) fn per_instance<T>(
    attributes: &[wgpu::VertexAttribute],
) -> wgpu::VertexBufferLayout<'_> {
    let array_stride = size_of::<T>() as u64;
    wgpu::VertexBufferLayout { array_stride, step_mode: wgpu::VertexStepMode::Instance, attributes }
}

/// A pipeline that draws triangle strips with these entry points.
fn pipeline(
    gpu: &Gpu,
    [vertex, fragment]: [&str; 2],
    bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
    buffers: &[Option<wgpu::VertexBufferLayout>],
    target: ColorTargetState,
) -> RenderPipeline {
    let (module, targets) = (&gpu.shaders.module, &[Some(target)]);
    let (entry_point, compilation_options) = (Some(vertex), Default::default());
    let vertex = wgpu::VertexState { module, entry_point, compilation_options, buffers };
    let (entry_point, compilation_options) = (Some(fragment), Default::default());
    let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
    let topology = wgpu::PrimitiveTopology::TriangleStrip;
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: Some(&gpu.device.create_pipeline_layout(&layout)),
        vertex,
        fragment: Some(wgpu::FragmentState { module, entry_point, compilation_options, targets }),
        primitive: wgpu::PrimitiveState { topology, ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
