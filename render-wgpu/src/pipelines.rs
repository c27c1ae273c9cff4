//! The entry points of `shader.wgsl`, each with its inputs and its way of blending.

use gamma_render::{Glow, Placement};
use wgpu::{BindGroupLayout, BlendComponent, BlendFactor, BlendState, RenderPipeline};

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
        let quads = PipelineSpec {
            entry_points: ["quad_corner", "quad_pixel"],
            groups: &[texture, frame],
            instances: &[Some(per_instance::<Placement>(&placement))],
            target: blended(gpu, BlendFactor::One, BlendFactor::OneMinusSrcAlpha),
        };
        let sprite = wgpu::vertex_attr_array![0 => Sint16x4, 1 => Uint16x4, 2 => Unorm8x4];
        let sprites = PipelineSpec {
            entry_points: ["sprite_corner", "sprite_pixel"],
            instances: &[Some(per_instance::<SpriteInstance>(&sprite))],
            ..quads.clone()
        };
        let glow =
            wgpu::vertex_attr_array![0 => Uint16x4, 1 => Float32x4, 2 => Float32x2, 3 => Unorm8x4];
        let glows = PipelineSpec {
            entry_points: ["glow_corner", "glow_pixel"],
            groups: &[None, frame],
            instances: &[Some(per_instance::<Glow>(&glow))],
            target: blended(gpu, BlendFactor::One, BlendFactor::One),
        };
        let multiply = covering(gpu, blended(gpu, BlendFactor::Zero, BlendFactor::Src));
        Self {
            quads: quads.build(gpu),
            sprites: sprites.build(gpu),
            glows: glows.build(gpu),
            multiply,
        }
    }
}

/// A pipeline that lays a texture, value for value, over a target of its size.
pub(crate) fn covering(gpu: &Gpu, target: wgpu::ColorTargetState) -> RenderPipeline {
    let pixel = if target.format.has_srgb_suffix() { "decoded_pixel" } else { "stored_pixel" };
    let groups = &[Some(&gpu.shaders.texture_layout)];
    PipelineSpec { entry_points: ["target_corner", pixel], groups, instances: &[], target }
        .build(gpu)
}

/// Draws `texture` with a pipeline from [`covering`].
pub(crate) fn cover(
    pass: &mut wgpu::RenderPass,
    pipeline: &RenderPipeline,
    texture: &wgpu::BindGroup,
) {
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, texture, &[]);
    pass.draw(0..4, 0..1);
}

fn blended(gpu: &Gpu, src_factor: BlendFactor, dst_factor: BlendFactor) -> wgpu::ColorTargetState {
    let sum = BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    wgpu::ColorTargetState {
        blend: Some(BlendState { color: sum, alpha: sum }),
        ..gpu.target_format.into()
    }
}

fn per_instance<T>(attributes: &[wgpu::VertexAttribute]) -> wgpu::VertexBufferLayout<'_> {
    let array_stride = size_of::<T>() as u64;
    wgpu::VertexBufferLayout { array_stride, step_mode: wgpu::VertexStepMode::Instance, attributes }
}

/// How one pipeline differs from the next.
#[derive(Clone)]
struct PipelineSpec<'a> {
    /// Vertex, then fragment.
    entry_points: [&'a str; 2],
    groups: &'a [Option<&'a BindGroupLayout>],
    instances: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    target: wgpu::ColorTargetState,
}

impl PipelineSpec<'_> {
    fn build(self, gpu: &Gpu) -> RenderPipeline {
        let module = &gpu.shaders.module;
        let [vertex, fragment] = self.entry_points.map(Some);
        let layout = wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: self.groups,
            ..Default::default()
        };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: fragment,
            layout: Some(&gpu.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: vertex,
                compilation_options: Default::default(),
                buffers: self.instances,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: fragment,
                compilation_options: Default::default(),
                targets: &[Some(self.target)],
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}
