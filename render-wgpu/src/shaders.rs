//! The compiled `shader.wgsl`, and what it binds.

use wgpu::{BindGroupLayout, BindingType, ShaderStages};

pub(crate) struct Shaders {
    pub(crate) module: wgpu::ShaderModule,
    /// Group 0: the texture that is read.
    pub(crate) texture_layout: BindGroupLayout,
    /// Group 1: the frame's size.
    pub(crate) frame_layout: BindGroupLayout,
}

impl Shaders {
    pub(crate) fn new(device: &wgpu::Device) -> Self {
        let texture = texture(wgpu::TextureSampleType::Float { filterable: false });
        Self {
            module: device.create_shader_module(wgpu::include_wgsl!("shader.wgsl")),
            texture_layout: layout(device, ShaderStages::FRAGMENT, [texture]),
            frame_layout: layout(device, ShaderStages::VERTEX, [UNIFORM]),
        }
    }
}

pub(crate) const UNIFORM: BindingType = BindingType::Buffer {
    ty: wgpu::BufferBindingType::Uniform,
    has_dynamic_offset: false,
    min_binding_size: None,
};

pub(crate) fn texture(sample_type: wgpu::TextureSampleType) -> BindingType {
    let view_dimension = wgpu::TextureViewDimension::D2;
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

/// The layout of a group whose bindings are numbered from 0.
pub(crate) fn layout<const N: usize>(
    device: &wgpu::Device,
    visibility: ShaderStages,
    types: [BindingType; N],
) -> BindGroupLayout {
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: &Vec<_> = &(0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

/// A group with such a [`layout`].
pub(crate) fn bind<const N: usize>(
    device: &wgpu::Device,
    layout: &BindGroupLayout,
    resources: [wgpu::BindingResource; N],
) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries: &Vec<_> = &(0..).zip(resources).map(entry).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
}
