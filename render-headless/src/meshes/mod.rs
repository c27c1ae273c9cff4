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
use self::lamps::{Lamps, Light};
use self::shade::Visibility;
use self::triangle::{AlphaTest, Fill, Filled, OPAQUE, SOLID, TRANSLUCENT, Triangle};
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

/// The meshes that have been set, by [`MeshId`], each with its bounds.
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
        // The old mesh's memory is used again, unless the new one is empty.
        let old = slots[index].take().filter(|_| !mesh.triangles.is_empty());
        let mut kept = old.map(|(old, _)| old).unwrap_or_default();
        kept.vertices.clone_from(&mesh.vertices);
        kept.triangles.clone_from(&mesh.triangles);
        slots[index] = Some((kept, mesh.bounds()));
        // The frame in which a mesh first comes into sight must not allocate.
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
                let test = face.as_ref().map(|face| AlphaTest { face, texture, range: SOLID });
                fill(level, triangle, Fill { depths, writes_depth: true, test, numbers: None });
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
        let mut view = View { level, depths, visibility, light, textures, picture };
        for Draw { instance, winding, .. } in list.draws.iter().filter(|draw| draw.is_seen) {
            let (mesh, texture) = (&meshes.get(instance.mesh)?.0, textures.get(instance.texture)?);
            let material = Material::new(instance, texture.size, &viewport);
            viewport.project(mesh, &instance.transform, corners);
            viewport.triangles(mesh, corners, *winding, |triangle, indexes| {
                let face = || Face::new(&material, mesh, corners, indexes, triangle);
                view.draw(triangle, instance.alpha, texture, face);
            });
        }
        view.shade_all();
        Ok(())
    }
}

/// The camera's picture, while it is being drawn.
struct View<'a> {
    level: Level,
    depths: &'a mut Blocks<f32>,
    visibility: &'a mut Visibility,
    light: Light<'a>,
    textures: &'a Textures,
    picture: &'a mut Bitmap,
}

impl View<'_> {
    /// Puts a triangle in the visibility buffer. `face` is called only if it may be needed.
    #[inline(always)]
    fn draw(
        &mut self,
        triangle: &Triangle,
        alpha: AlphaMode,
        texture: &Bitmap,
        face: impl FnOnce() -> Face,
    ) {
        if self.visibility.faces.len() == Visibility::MAX_FACES {
            self.shade_all();
        }
        let (number, writes_depth) = (self.visibility.faces.len(), alpha != AlphaMode::Blend);
        let fill = |view: &mut Self, range: Option<_>| {
            let Visibility { faces, numbers } = &mut *view.visibility;
            let test = range.map(|range| AlphaTest { face: &faces[number], texture, range });
            let numbers = Some((numbers, number as u32));
            fill(view.level, triangle, Fill { depths: view.depths, writes_depth, test, numbers })
        };
        if alpha == AlphaMode::Opaque {
            // Most small triangles are hidden or miss every pixel, and so need no face.
            if fill(self, None).has_drawn {
                self.visibility.faces.push(face());
            }
            return;
        }
        self.visibility.faces.push(face());
        if alpha == AlphaMode::Cutout {
            fill(self, Some(SOLID));
        } else if fill(self, Some(OPAQUE)).has_translucent {
            // Only translucent pixels need what lies behind them to be shaded first.
            self.shade([triangle.first, triangle.last]);
            fill(self, Some(TRANSLUCENT));
        }
    }

    fn shade_all(&mut self) {
        self.shade([UVec2::ZERO, (self.picture.size - 1) / blocks::SIDE]);
        self.visibility.faces.clear();
    }

    /// Shades the pixels that wait between a first and a last block.
    fn shade(&mut self, blocks: [UVec2; 2]) {
        let Self { level, visibility, light, textures, picture, .. } = self;
        dispatch!(*level, simd => visibility.shade(simd, blocks, light, textures, picture));
    }
}

#[inline(never)]
fn fill(level: Level, triangle: &Triangle, fill: Fill) -> Filled {
    dispatch!(level, simd => triangle.fill(simd, fill))
}
