//! The compiled `shader.wgsl`, and what it binds.

use wgpu::{BindGroupLayout, ShaderStages};

pub(crate) struct Shaders {
    pub(crate) module: wgpu::ShaderModule,
    /// Group 0: the texture that is read.
    pub(crate) texture_layout: BindGroupLayout,
    /// Group 1: the frame's size.
    pub(crate) frame_layout: BindGroupLayout,
}

impl Shaders {
    pub(crate) fn new(device: &wgpu::Device) -> Self {
        let layout = |visibility, ty| {
            let entries = &[wgpu::BindGroupLayoutEntry { binding: 0, visibility, ty, count: None }];
            device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        Self {
            module: device.create_shader_module(wgpu::include_wgsl!("shader.wgsl")),
            texture_layout: layout(ShaderStages::FRAGMENT, texture),
            frame_layout: layout(ShaderStages::VERTEX, uniform),
        }
    }
}

/// A group of one binding.
pub(crate) fn bind(
    device: &wgpu::Device,
    layout: &BindGroupLayout,
    resource: wgpu::BindingResource,
) -> wgpu::BindGroup {
    let entries = &[wgpu::BindGroupEntry { binding: 0, resource }];
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
}
