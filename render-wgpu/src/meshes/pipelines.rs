//! The entry points of `shader.wgsl`. Each pipeline is made when a frame first needs it.

use std::collections::HashMap;

use gamma_render::AlphaMode;
use gamma_render::draw_list::{Draw, Winding};
use wgpu::BlendFactor::{One, OneMinusSrcAlpha};
use wgpu::{BindGroupLayout, BindingResource, BindingType, RenderPipeline, ShaderStages};

use super::inputs::{InstanceData, VertexData};
use crate::gpu::Gpu;
use crate::pipelines::{blended, per_instance};
use crate::shaders;

pub(super) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// What sets one pipeline apart from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    is_shadow: bool,
    alpha: AlphaMode,
    winding: Winding,
}

impl Variant {
    /// `None` if it casts no shadow.
    pub(super) fn for_shadow(draw: &Draw) -> Option<Self> {
        let alpha = match draw.instance.alpha {
            AlphaMode::Opaque => AlphaMode::Opaque,
            AlphaMode::Cutout | AlphaMode::Blend => AlphaMode::Cutout,
        };
        draw.casts_shadow.then_some(Self { is_shadow: true, alpha, winding: Winding::Either })
    }

    /// `None` if it is out of sight.
    pub(super) fn for_camera(draw: &Draw) -> Option<Self> {
        let (alpha, winding) = (draw.instance.alpha, draw.winding);
        draw.is_seen.then_some(Self { is_shadow: false, alpha, winding })
    }
}

pub(super) struct Pipelines {
    module: wgpu::ShaderModule,
    /// Group 1. Group 0 is a page of textures, as it is for quads.
    pub(super) uniform_layout: BindGroupLayout,
    /// Group 2: the shadow map and its sampler.
    shadow_layout: BindGroupLayout,
    made: HashMap<Variant, RenderPipeline>,
}

impl Pipelines {
    pub(super) fn new(Gpu { device, .. }: &Gpu) -> Self {
        let map = shaders::texture(wgpu::TextureSampleType::Depth);
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        Self {
            module: device.create_shader_module(wgpu::include_wgsl!("shader.wgsl")),
            uniform_layout: shaders::layout(
                device,
                ShaderStages::VERTEX_FRAGMENT,
                [shaders::UNIFORM],
            ),
            shadow_layout: shaders::layout(device, ShaderStages::FRAGMENT, [map, sampler]),
            made: HashMap::new(),
        }
    }

    pub(super) fn bind_shadow_map(&self, gpu: &Gpu, map: &wgpu::TextureView) -> wgpu::BindGroup {
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        });
        let resources = [BindingResource::TextureView(map), BindingResource::Sampler(&sampler)];
        shaders::bind(&gpu.device, &self.shadow_layout, resources)
    }

    /// The pipeline for a variant that has been prepared.
    pub(super) fn get(&self, variant: Variant) -> &RenderPipeline {
        &self.made[&variant]
    }

    pub(super) fn prepare(&mut self, gpu: &Gpu, variant: Variant) {
        if !self.made.contains_key(&variant) {
            self.made.insert(variant, self.make(gpu, variant));
        }
    }

    fn make(&self, gpu: &Gpu, Variant { is_shadow, alpha, winding }: Variant) -> RenderPipeline {
        let (corner, pixel) = match (is_shadow, alpha) {
            (true, AlphaMode::Cutout) => ("shadow_corner", Some("shadow_pixel")),
            (true, _) => ("shadow_corner", None),
            (false, AlphaMode::Opaque) => ("seen_corner", Some("opaque_pixel")),
            (false, AlphaMode::Cutout) => ("seen_corner", Some("cutout_pixel")),
            (false, AlphaMode::Blend) => ("seen_corner", Some("blended_pixel")),
        };
        let target = match alpha {
            AlphaMode::Blend => blended(gpu, One, OneMinusSrcAlpha),
            _ => gpu.target_format().into(),
        };
        let targets = (!is_shadow).then_some(Some(target));
        let groups =
            [&gpu.shaders.texture_layout, &self.uniform_layout, &self.shadow_layout].map(Some);
        let bind_group_layouts = if is_shadow { &groups[..2] } else { &groups };
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
        let vertices = wgpu::VertexBufferLayout {
            step_mode: wgpu::VertexStepMode::Vertex,
            ..per_instance::<VertexData>(&VertexData::ATTRIBUTES)
        };
        let cull_mode = match winding {
            Winding::Anticlockwise => Some(wgpu::Face::Back),
            Winding::Clockwise => Some(wgpu::Face::Front),
            Winding::Either => None,
        };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: pixel,
            layout: Some(&gpu.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(corner),
                compilation_options: Default::default(),
                buffers: &[
                    Some(per_instance::<InstanceData>(&InstanceData::ATTRIBUTES)),
                    Some(vertices),
                ],
            },
            fragment: pixel.map(|pixel| wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(pixel),
                compilation_options: Default::default(),
                targets: targets.as_slice(),
            }),
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(alpha != AlphaMode::Blend),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}
