//! A primitive's triangles and material.

use gamma_engine::render::{AlphaMode, Color, Mesh, Vertex};
use glam::{Vec2, Vec3};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Material, material};

use super::{Data, Result, at_most, get, valid};
use crate::assets::{AssetError, Assets};
use crate::model::{Model, Primitive};

/// A primitive of the model at `path`, unless it has no triangles.
pub(super) fn read(
    data: &mut Data,
    assets: &mut Assets,
    path: &str,
    source: &json::mesh::Primitive,
) -> Result<Option<Primitive>> {
    let mut attributes = Attributes { data, source, count: None };
    let Some(positions) = attributes.get::<3>(Semantic::Positions, 3)? else { return Ok(None) };
    let triangles = attributes.triangles(positions.len())?;
    if triangles.is_empty() {
        return Ok(None);
    }
    let (root, plain) = (attributes.data.root, Material::default());
    let material = source.material.map_or(Ok(&plain), |it| get(root, it))?;
    let extensions = material.extensions.as_ref();
    let metal = &material.pbr_metallic_roughness;
    let (color, texture) = match extensions.and_then(|it| it.pbr_specular_glossiness.as_ref()) {
        Some(it) => (it.diffuse_factor.0, &it.diffuse_texture),
        None => (metal.base_color_factor.0, &metal.base_color_texture),
    };
    let placing =
        texture.as_ref().and_then(|it| it.extensions.as_ref()?.texture_transform.as_ref());
    let set =
        texture.as_ref().map(|it| placing.and_then(|it| it.tex_coord).unwrap_or(it.tex_coord));
    let uvs = set.map_or(Ok(None), |set| attributes.get::<2>(Semantic::TexCoords(set), 2))?;
    let normals = attributes.get::<3>(Semantic::Normals, 3)?;
    let normals: Option<Vec<_>> =
        normals.and_then(|all| all.iter().map(|&it| Vec3::from(it).try_normalize()).collect());
    let colors = attributes.get::<4>(Semantic::Colors(0), 3)?;
    let influences = attributes.influences()?;

    let vertex = |at: usize| Vertex {
        color: colors.as_ref().map_or(Color::WHITE, |it| srgb(it[at])),
        ..Vertex::new(
            positions[at].into(),
            normals.as_ref().map_or(Vec3::Z, |it| it[at]),
            uvs.as_ref().map_or(Vec2::ZERO, |it| placed(it[at].into(), placing)),
        )
    };
    let image = texture.as_ref().map(|it| data.image(assets, path, get(root, it.index)?.source));
    let mut primitive = Primitive {
        mesh: Mesh { vertices: (0..positions.len()).map(vertex).collect(), triangles },
        image: image.transpose()?,
        color: srgb(color),
        alpha: match valid(material.alpha_mode, "alphaMode")? {
            material::AlphaMode::Opaque => AlphaMode::Opaque,
            material::AlphaMode::Mask => AlphaMode::Cutout,
            material::AlphaMode::Blend => AlphaMode::Blend,
        },
        is_unlit: extensions.is_some_and(|it| it.unlit.is_some()),
        is_two_sided: material.double_sided,
        influences,
    };
    if normals.is_none() {
        shade_flat(&mut primitive);
    }
    Ok(Some(primitive))
}

/// Reads what a primitive has for each vertex.
struct Attributes<'r, 'a, 'bytes> {
    data: &'r mut Data<'a, 'bytes>,
    source: &'r json::mesh::Primitive,
    /// How many items the first attribute had.
    count: Option<usize>,
}

impl Attributes<'_, '_, '_> {
    fn get<const N: usize>(
        &mut self,
        name: Semantic,
        least: usize,
    ) -> Result<Option<Vec<[f32; N]>>> {
        let Some(&index) = self.source.attributes.get(&Checked::Valid(name)) else {
            return Ok(None);
        };
        let items = self.data.items(index, least)?;
        at_most(items.len(), Model::MAX_TRIANGLES, "vertices")?;
        match *self.count.get_or_insert(items.len()) == items.len() {
            true => Ok(Some(items)),
            false => Err(AssetError::damaged(format!(
                "accessor {index} has not one item for each vertex"
            ))),
        }
    }

    /// Points and lines give none.
    fn triangles(&mut self, vertices: usize) -> Result<Vec<[u32; 3]>> {
        let corners: Vec<u32> = match self.source.indices {
            Some(index) => self.data.items(index, 1)?.into_iter().map(|[it]| it as u32).collect(),
            None => (0..vertices as u32).collect(),
        };
        if let Some(stray) = corners.iter().find(|&&it| it as usize >= vertices) {
            return Err(AssetError::damaged(format!(
                "a triangle names vertex {stray} of {vertices}"
            )));
        }
        let (mode, steps) = (valid(self.source.mode, "mode")?, corners.windows(3));
        let is_joined = matches!(mode, Mode::TriangleStrip | Mode::TriangleFan);
        let count = if is_joined { steps.len() } else { corners.len() / 3 };
        at_most(count, Model::MAX_TRIANGLES, "triangles")?;
        Ok(match mode {
            Mode::Triangles => corners.as_chunks().0.into(),
            Mode::TriangleStrip => {
                steps.enumerate().map(|(at, it)| [it[0], it[1 + at % 2], it[2 - at % 2]]).collect()
            }
            Mode::TriangleFan => steps.map(|it| [it[1], it[2], corners[0]]).collect(),
            Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
        })
    }

    fn influences(&mut self) -> Result<Vec<[(u16, f32); 4]>> {
        let joints = self.get::<4>(Semantic::Joints(0), 4)?.unwrap_or_default();
        let weights = self.get::<4>(Semantic::Weights(0), 4)?.unwrap_or_default();
        let pulls = |(joints, weights): ([f32; 4], [f32; 4])| {
            let total: f32 = weights.iter().sum();
            let weights =
                if total > 0.0 { weights.map(|it| it / total) } else { [1.0, 0.0, 0.0, 0.0] };
            std::array::from_fn(|at| (joints[at] as u16, weights[at]))
        };
        Ok(joints.into_iter().zip(weights).map(pulls).collect())
    }
}

/// Gives each triangle vertices of its own, with its normal.
fn shade_flat(Primitive { mesh, influences, .. }: &mut Primitive) {
    let corners = mesh.triangles.as_flattened().iter().map(|&it| it as usize);
    *influences = corners.clone().filter_map(|it| influences.get(it).copied()).collect();
    mesh.vertices = corners.map(|it| mesh.vertices[it]).collect();
    for (first, (triangle, corners)) in
        (0..).step_by(3).zip(mesh.triangles.iter_mut().zip(mesh.vertices.as_chunks_mut().0))
    {
        let [a, b, c] = corners.map(|it: Vertex| it.position);
        corners.iter_mut().for_each(|it| it.normal = (b - a).cross(c - a).normalize_or(Vec3::Z));
        *triangle = [first, first + 1, first + 2];
    }
}

/// Applies `KHR_texture_transform`.
fn placed(uv: Vec2, transform: Option<&TextureTransform>) -> Vec2 {
    let Some(it) = transform else { return uv };
    let (sin, cos) = libm::sincosf(it.rotation.0);
    Vec2::new(cos, -sin).rotate(uv * Vec2::from(it.scale.0)) + Vec2::from(it.offset.0)
}

/// A file's colours are linear, and ours are as a paint program stores them.
fn srgb([red, green, blue, alpha]: [f32; 4]) -> Color {
    let curve = |it: f32| {
        if it <= 0.003_130_8 { 12.92 * it } else { 1.055 * libm::powf(it, 1.0 / 2.4) - 0.055 }
    };
    Color([curve(red), curve(green), curve(blue), alpha].map(|it| (it * 255.0 + 0.5) as u8))
}
