//! Poses models, and keeps a backend supplied with their meshes.

use std::sync::Arc;

use gamma_engine::render::{
    AlphaMode, Color, Instance, Mesh, MeshId, RenderError, RenderHelper, Shading,
};
use gamma_look::model::{Model, Part, Pose};
use glam::{DAffine3, DVec3};

use super::Builder;
use super::faces::Order;
use crate::entities::Drawable;
use crate::graphic::Graphic;
use crate::sprite::FittedModel;

/// The most parts that are skinned for one frame, and the most triangles or vertices in them.
const MAX_SKINNED: usize = 16_384;
const MAX_SKINNED_SIZE: usize = Model::MAX_TRIANGLES;

/// The meshes that frames show. After the two that faces use come the primitives of models, and
/// from the last id down, the skinned parts of the latest frame.
#[derive(Default)]
pub(super) struct Meshes {
    /// The models that have been drawn, each with the id of its first primitive.
    models: Vec<(Arc<Model>, u16)>,
    /// How many of those the backend has. `None` if it has no mesh at all.
    uploaded: Option<usize>,
    /// The first `skinned_count` are in use.
    skinned: Vec<Mesh>,
    skinned_count: usize,
    skinned_size: usize,
    pose: Pose,
}

impl Meshes {
    pub(super) const CARD: MeshId = MeshId(0);
    /// The bottom-right half of the card.
    pub(super) const TRIANGLE: MeshId = MeshId(1);

    pub(super) fn begin(&mut self) {
        (self.skinned_count, self.skinned_size) = (0, 0);
    }

    pub(super) fn backend_changed(&mut self) {
        self.uploaded = None;
    }

    pub(super) fn upload(&mut self, renderer: &mut dyn RenderHelper) -> Result<(), RenderError> {
        if self.uploaded.is_none() {
            renderer.set_mesh(Self::CARD, &Mesh::card())?;
            renderer
                .set_mesh(Self::TRIANGLE, &Mesh { triangles: vec![[1, 2, 3]], ..Mesh::card() })?;
        }
        for (model, first) in &self.models[self.uploaded.unwrap_or(0)..] {
            for (id, primitive) in (*first..).zip(&model.primitives) {
                renderer.set_mesh(MeshId(id), &primitive.mesh)?;
            }
        }
        self.uploaded = Some(self.models.len());
        let mut skinned = self.skinned[..self.skinned_count].iter().enumerate();
        skinned.try_for_each(|(number, mesh)| renderer.set_mesh(skinned_id(number), mesh))
    }

    /// Makes a mesh of `part` in the present pose, unless the frame has had its fill of those.
    fn skin(&mut self, model: &Model, part: Part) -> Option<MeshId> {
        let number = self.skinned_count;
        let size = self.skinned_size + model.primitives[part.primitive].size();
        if number == MAX_SKINNED || size > MAX_SKINNED_SIZE {
            return None;
        }
        (self.skinned_count, self.skinned_size) = (number + 1, size);
        self.skinned.resize_with(self.skinned.len().max(number + 1), Mesh::default);
        self.pose.skin(model, part, &mut self.skinned[number]);
        Some(skinned_id(number))
    }

    /// The id of a model's first primitive.
    fn first_id(&mut self, model: &Arc<Model>) -> u16 {
        if let Some((_, first)) = self.models.iter().find(|it| Arc::ptr_eq(&it.0, model)) {
            return *first;
        }
        let after = |(model, first): &(Arc<Model>, u16)| first + model.primitives.len() as u16;
        let first = self.models.last().map_or(Self::TRIANGLE.0 + 1, after);
        self.models.push((model.clone(), first));
        first
    }
}

fn skinned_id(number: usize) -> MeshId {
    MeshId(u16::MAX - number as u16)
}

impl Builder<'_> {
    pub(super) fn model(&mut self, fitted: &FittedModel, drawable: Drawable) {
        let (Drawable { appearance, area, unturned, .. }, model) = (drawable, &fitted.model);
        let (placement, meshes) = (appearance.placement, &mut self.composer.meshes);
        let leftness = if drawable.facing_left { 1.0 - unturned } else { unturned };
        let place =
            DAffine3::from_translation(DVec3::Z * f64::from(placement.z) - self.lens.origin)
                * fitted.place(area, placement.depth.into(), placement.is_creature, leftness);
        let (first, tint) = (meshes.first_id(model), drawable.graphic.tinted(appearance.tint).tint);
        meshes.pose.set(model, drawable.motions, drawable.blend);
        for &part in &model.parts {
            let at_rest = MeshId(first + part.primitive as u16);
            let (mesh, transform) = match meshes.pose.place_of(part) {
                Some(within) => (at_rest, place * within),
                None => (meshes.skin(model, part).unwrap_or(at_rest), place),
            };
            let primitive = &model.primitives[part.primitive];
            let image = primitive.image.as_ref().and_then(|path| self.atlas.find(path, None));
            let graphic = image
                .map_or(Graphic::flat(Color::WHITE), |it| it.0)
                .tinted(primitive.color)
                .tinted(tint);
            let alpha = if tint.0[3] < 255 { AlphaMode::Blend } else { primitive.alpha };
            let instance = Instance {
                texture: graphic.texture,
                source: graphic.source,
                tint: graphic.tint,
                alpha,
                shading: if primitive.is_unlit { Shading::Unlit } else { Shading::Diffuse },
                is_two_sided: primitive.is_two_sided,
                casts_shadow: alpha != AlphaMode::Blend,
                ..Instance::new(mesh, transform.as_affine3())
            };
            self.composer.faces.add_instance(Order::of(placement), instance);
        }
    }
}
