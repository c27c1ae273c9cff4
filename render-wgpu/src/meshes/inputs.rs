//! What `shader.wgsl` reads, byte for byte.

use bytemuck::{Pod, Zeroable};
use gamma_render::draw_list::{Beam, DrawList, Projection};
use gamma_render::{Color, Instance, Mesh, Perspective, Shading, TexelRect, Vertex};
use glam::{Vec2, Vec3};
use wgpu::VertexAttribute;

use crate::pages::Slot;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Uniforms {
    camera: Projection,
    sun: Projection,
    eye: Vec3,
    /// Zero if there are no shadows.
    bias: f32,
    ambient: Vec3,
    beam_count: u32,
    fog_color: [f32; 4],
    /// The fog's `start`, `slope` and `most`, and padding.
    fog_ramp: [f32; 4],
    beams: [Beam; Perspective::MAX_LAMPS],
}

impl Uniforms {
    pub(super) fn new(list: &DrawList) -> Self {
        let &DrawList { eye, camera, shadow_map, ambient, fog, .. } = list;
        let (sun, bias) = shadow_map.map(|map| (map.projection, map.bias)).unwrap_or_default();
        Self {
            camera,
            sun,
            eye,
            bias,
            ambient,
            beam_count: list.beams.len() as u32,
            fog_color: fog.color.extend(0.0).into(),
            fog_ramp: [fog.start, fog.slope, fog.most, 0.0],
            beams: std::array::from_fn(|i| list.beams.get(i).copied().unwrap_or(Beam::zeroed())),
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct InstanceData {
    /// The rows of the transform.
    rows: [[f32; 4]; 3],
    uv_transform: [f32; 6],
    source: TexelRect,
    /// Where the texture lies on its page.
    slot: [u16; 4],
    tint: Color,
    /// Whether it is unlit, evenly lit, and fogged, as 0 or 255.
    flags: [u8; 4],
}

impl InstanceData {
    pub(super) const ATTRIBUTES: [VertexAttribute; 9] = wgpu::vertex_attr_array![
        0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x2,
        5 => Uint16x4, 6 => Uint16x4, 7 => Unorm8x4, 8 => Unorm8x4,
    ];

    pub(super) fn new(instance: &Instance, slot: &Slot) -> Self {
        let &Instance { transform, source, tint, shading, is_fogged, .. } = instance;
        let flags = [shading == Shading::Unlit, shading == Shading::Even, is_fogged, false];
        Self {
            rows: [0, 1, 2].map(|row| transform.to_cols_array_2d().map(|column| column[row])),
            uv_transform: instance.uv_transform.to_cols_array(),
            source,
            slot: [slot.corner.x, slot.corner.y, slot.size.x, slot.size.y].map(|it| it as u16),
            tint,
            flags: flags.map(|flag| u8::from(flag) * 255),
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct VertexData {
    vertex: Vertex,
    /// The least and the greatest `uv` of all its triangles, since a shader cannot see one triangle.
    uv_range: [Vec2; 2],
}

impl VertexData {
    pub(super) const ATTRIBUTES: [VertexAttribute; 6] = wgpu::vertex_attr_array![
        9 => Float32x3, 10 => Float32x3, 11 => Float32x2, 12 => Unorm8x4, 13 => Uint16x4,
        14 => Float32x4,
    ];

    /// Replaces `vertices` with those of a mesh that has been checked.
    pub(super) fn fill(vertices: &mut Vec<Self>, mesh: &Mesh) {
        vertices.clear();
        vertices
            .extend(mesh.vertices.iter().map(|&vertex| Self { vertex, uv_range: [vertex.uv; 2] }));
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize].uv);
            let (least, greatest) = (a.min(b).min(c), a.max(b).max(c));
            for &index in triangle {
                let [min, max] = &mut vertices[index as usize].uv_range;
                (*min, *max) = (min.min(least), max.max(greatest));
            }
        }
    }
}
