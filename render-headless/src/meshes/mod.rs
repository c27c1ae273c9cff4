//! A triangle rasteriser with a visibility buffer.
//!
//! Triangles are first drawn as depths and face numbers only, and then each pixel is shaded once.
//! Both steps work on blocks of 4×4 pixels, one to a vector.
//!
//! The bytes are the same on every CPU because coverage is found in integers, and every operation on
//! floats is one that IEEE 754 defines exactly. None is fused or approximate, and vectors are
//! clamped by [`blocks::clamp`], since `min` and `max` treat NaN in various ways.

mod blocks;
mod corners;
mod face;
mod lamps;
mod shade;
mod triangle;

use fearless_simd::{Level, dispatch};
use gamma_render::draw_list::{Draw, DrawList, Projection, ShadowMap, Winding};
use gamma_render::{AlphaMode, Bounds, Mesh, MeshId, Perspective, RenderError};
use glam::UVec2;

use self::blocks::Blocks;
use self::corners::{Corner, Viewport};
use self::face::{Face, Material};
use self::lamps::Lamps;
use self::shade::Visibility;
use self::triangle::{Fill, Triangle};
use crate::bitmap::{Bitmap, Textures};

/// Keeps meshes, and the memory that drawing them needs.
#[derive(Default)]
pub(crate) struct MeshRenderer {
    meshes: Meshes,
    list: DrawList,
    lamps: Lamps,
    /// The projected vertices of the instance that is being drawn.
    corners: Vec<Corner>,
    /// For each pixel, `z / w` of the nearest triangle so far.
    depths: Blocks<f32>,
    /// The same for each texel of the shadow map.
    shadow_depths: Blocks<f32>,
    visibility: Visibility,
}

/// The meshes that have been set, by [`MeshId`].
#[derive(Default)]
struct Meshes(Vec<Option<(Mesh, Bounds)>>);

impl Meshes {
    fn get(&self, id: MeshId) -> Result<&(Mesh, Bounds), RenderError> {
        self.0.get(usize::from(id.0)).and_then(Option::as_ref).ok_or(RenderError::UnknownMesh(id))
    }
}

impl MeshRenderer {
    pub(crate) fn set_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<(), RenderError> {
        mesh.check()?;
        let (slots, index) = (&mut self.meshes.0, usize::from(id.0));
        slots.resize_with(slots.len().max(index + 1), || None);
        let old = slots[index].take().filter(|_| !mesh.triangles.is_empty());
        let mut kept = old.map(|(old, _)| old).unwrap_or_default();
        kept.vertices.clone_from(&mesh.vertices);
        kept.triangles.clone_from(&mesh.triangles);
        slots[index] = Some((kept, mesh.bounds()));
        self.corners.clear();
        self.corners.reserve(mesh.vertices.len());
        Ok(())
    }

    /// Draws the meshes over what `picture` holds.
    pub(crate) fn draw(
        &mut self,
        level: Level,
        perspective: &Perspective,
        textures: &Textures,
        picture: &mut Bitmap,
    ) -> Result<(), RenderError> {
        let bounds_of = |id| Ok(self.meshes.get(id)?.1);
        self.list.fill(perspective, picture.size, &bounds_of, &|id| Ok(textures.get(id)?.size))?;
        if let Some(map) = self.list.shadow_map {
            self.draw_shadow_map(level, &map.projection, textures)?;
        }
        self.draw_view(level, textures, picture)
    }

    fn draw_shadow_map(
        &mut self,
        level: Level,
        projection: &Projection,
        textures: &Textures,
    ) -> Result<(), RenderError> {
        let Self { meshes, list, corners, shadow_depths: depths, .. } = self;
        let viewport = Viewport::new(projection, list.eye, UVec2::splat(ShadowMap::SIDE));
        depths.reset(viewport.size, 0.0);
        for Draw { instance, .. } in list.draws.iter().filter(|draw| draw.casts_shadow) {
            let (mesh, texture) = (&meshes.get(instance.mesh)?.0, textures.get(instance.texture)?);
            let material = Material::new(instance, texture.size, &viewport);
            viewport.project(mesh, &instance.transform, corners);
            viewport.triangles(mesh, corners, Winding::Either, |triangle, indexes| {
                let face = (instance.alpha != AlphaMode::Opaque)
                    .then(|| Face::new(&material, mesh, corners, indexes, triangle));
                let cutout = face.as_ref().map(|face| (face, texture));
                fill(level, triangle, Fill { depths, hides: true, cutout, numbers: None });
            });
        }
        Ok(())
    }

    fn draw_view(
        &mut self,
        level: Level,
        textures: &Textures,
        picture: &mut Bitmap,
    ) -> Result<(), RenderError> {
        let Self { meshes, list, lamps, corners, depths, shadow_depths, visibility } = self;
        let viewport = Viewport::new(&list.camera, list.eye, picture.size);
        depths.reset(viewport.size, 0.0);
        visibility.reset(viewport.size);
        lamps.place(list, &viewport);
        let light = lamps.light(list, shadow_depths);
        let mut shade = |visibility: &mut Visibility| {
            dispatch!(level, simd => visibility.shade(simd, &light, textures, picture));
        };
        for Draw { instance, winding, .. } in list.draws.iter().filter(|draw| draw.is_seen) {
            let (mesh, texture) = (&meshes.get(instance.mesh)?.0, textures.get(instance.texture)?);
            let material = Material::new(instance, texture.size, &viewport);
            let hides = instance.alpha != AlphaMode::Blend;
            viewport.project(mesh, &instance.transform, corners);
            viewport.triangles(mesh, corners, *winding, |triangle, indexes| {
                // What lies behind a blended triangle must be in the picture before it is.
                if !hides || visibility.is_full() {
                    shade(visibility);
                }
                let make_face = || Face::new(&material, mesh, corners, indexes, triangle);
                let face = (instance.alpha == AlphaMode::Cutout).then(make_face);
                let cutout = face.as_ref().map(|face| (face, texture));
                let numbers = Some(visibility.next_number());
                if fill(level, triangle, Fill { depths, hides, cutout, numbers }) {
                    visibility.push(face.unwrap_or_else(make_face), triangle);
                }
            });
        }
        shade(visibility);
        Ok(())
    }
}

#[inline(never)]
fn fill(level: Level, triangle: &Triangle, fill: Fill) -> bool {
    dispatch!(level, simd => triangle.fill(simd, fill))
}
