//! Poses models, and keeps a backend supplied with their meshes.

use std::sync::Arc;

use gamma_engine::render::{
    AlphaMode, Color, Instance, Mesh, MeshId, RenderError, RenderHelper, Shading,
};
use gamma_look::model::{Model, Pose};
use glam::{DAffine3, DVec3};

use super::Builder;
use super::faces::Order;
use crate::entities::Shown;
use crate::graphic::Graphic;
use crate::sprite::Figure;

/// The most skinned parts that one frame shows.
const MAX_BENT: usize = 16_384;

/// The meshes that frames show. After the two that faces use come the primitives of models, and
/// from the last id down, the skinned parts of the latest frame.
#[derive(Default)]
pub(super) struct Meshes {
    /// The models that have been shown, each with the id of its first primitive.
    models: Vec<(Arc<Model>, u16)>,
    /// How many of those the backend has. `None` if it has no mesh at all.
    uploaded: Option<usize>,
    /// The first `bent_count` are in use.
    bent: Vec<Mesh>,
    bent_count: usize,
    pose: Pose,
}

impl Meshes {
    pub(super) const CARD: MeshId = MeshId(0);
    /// The bottom-right half of the card.
    pub(super) const TRIANGLE: MeshId = MeshId(1);

    pub(super) fn begin(&mut self) {
        self.bent_count = 0;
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
        let mut bent = self.bent[..self.bent_count].iter().enumerate();
        bent.try_for_each(|(number, mesh)| renderer.set_mesh(bent_id(number), mesh))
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

fn bent_id(number: usize) -> MeshId {
    MeshId(u16::MAX - number as u16)
}

impl Builder<'_> {
    pub(super) fn model(&mut self, figure: &Figure, shown: Shown) {
        let (Shown { appearance, area, unturned, .. }, model) = (shown, &figure.model);
        let (volume, meshes) = (appearance.volume, &mut self.stage.meshes);
        let leftness = if shown.facing_left { 1.0 - unturned } else { unturned };
        let place = DAffine3::from_translation(DVec3::Z * f64::from(volume.z) - self.lens.origin)
            * figure.place(area, volume.depth.into(), volume.is_creature, leftness);
        let (first, tint) = (meshes.first_id(model), shown.graphic.tinted(appearance.tint).tint);
        meshes.pose.set(model, shown.motions, shown.blend);
        for &part in &model.parts {
            let (mesh, transform) = match meshes.pose.place_of(part) {
                Some(within) => (MeshId(first + part.primitive as u16), place * within),
                None if meshes.bent_count == MAX_BENT => continue,
                None => {
                    let number = meshes.bent_count;
                    meshes.bent_count += 1;
                    meshes.bent.resize_with(meshes.bent.len().max(number + 1), Mesh::default);
                    meshes.pose.bend(model, part, &mut meshes.bent[number]);
                    (bent_id(number), place)
                }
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
            self.stage.faces.add_instance(Order::of(volume), instance);
        }
    }
}
