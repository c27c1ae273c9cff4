//! A template's model: its animations by state, and how it is fitted to a box.

use std::sync::Arc;

use gamma_look::model::Model;
use gamma_look::{Faces, Fit, Template};
use glam::{BVec3, DAffine3, DMat3, DVec2, DVec3};

use super::{Sprite, animations_of};
use crate::graphic::{Clip, Graphic};
use crate::math::{direction, or_zero};
use crate::rect::Rect;

/// The degrees by which a model of natural proportions stays turned to the camera, to show its face.
const GLANCE: f64 = 22.0;

/// A model, with what its template says of it.
#[derive(Debug)]
pub(crate) struct FittedModel {
    pub model: Arc<Model>,
    /// How it fits anything else, and how it fits a creature.
    fittings: [Fitting; 2],
    size: Option<DVec2>,
    anchor: DVec2,
    offset: DVec2,
    scale: DVec3,
}

#[derive(Debug)]
struct Fitting {
    /// Turns the model as it is when its wearer faces right, and puts its anchor at the origin.
    upright: DAffine3,
    /// Its size then.
    extent: DVec3,
    turns: bool,
    keeps_proportions: bool,
}

impl Sprite {
    /// A sprite that shows `model` in the level, tinted as `still` is, and `still` in the HUD.
    pub(super) fn of_model(template: &Template, model: &Arc<Model>, still: Graphic) -> Self {
        let animations = animations_of(template, model.animation_names());
        let clip = |name: &str| {
            let it = animations.get(name)?;
            let motion = model.find_animation(it.tag.as_deref().unwrap_or(name))?;
            Some(Clip::of_model(still, motion, it.speed.unwrap_or(1.0), it.plays_once(name, false)))
        };
        let mut sprite = Self::new(&Template::default(), Clip::still(still), 1.0);
        sprite.animate(animations.keys(), clip);
        // A model's only animation loops, unless it is named for a state.
        let has_no_pose = sprite.die.is_none() && sprite.poses.iter().all(Option::is_none);
        let only = animations.keys().next().filter(|_| animations.len() == 1 && has_no_pose);
        Self {
            idle: clip("idle").or_else(|| clip(only?)).unwrap_or(Clip::still(still)),
            z: template.z,
            offset_z: template.offset.and_then(|it| it.z()).unwrap_or(0.0),
            own_size: template.size.map(Into::into),
            model: Some(Arc::new(FittedModel::new(template, model))),
            ..sprite
        }
    }
}

impl FittedModel {
    fn new(template: &Template, model: &Arc<Model>) -> Self {
        let anchor = DVec2::from(template.anchor.unwrap_or([0.5, 0.0]));
        let degrees = template.rotation.map_or(DVec3::ZERO, Into::into);
        let rotation = about(2, degrees.z) * about(1, degrees.y) * about(0, degrees.x);
        let is_animated = model.animation_names().next().is_some();
        let fitting = |is_creature: bool| {
            let to_right = match template.faces {
                None if is_creature => Some(90.0),
                Some(Faces::Right) => Some(0.0),
                Some(Faces::Left) => Some(180.0),
                None | Some(Faces::Front) => None,
            };
            let turn = about(1, to_right.unwrap_or(0.0)) * rotation;
            let corners = (0..8).map(|bits: u8| {
                let is_high = BVec3::from([1, 2, 4].map(|bit| bits & bit != 0));
                turn * DVec3::select(is_high, model.bounds[1], model.bounds[0])
            });
            let low = corners.clone().fold(DVec3::INFINITY, DVec3::min);
            let extent = corners.fold(DVec3::NEG_INFINITY, DVec3::max) - low;
            let turns = to_right.is_some();
            Fitting {
                upright: DAffine3::from_mat3_translation(
                    turn,
                    -(low + extent * anchor.extend(0.5)),
                ),
                // A model that is a plane has some thickness, to be divided by.
                extent: extent.max(DVec3::splat(extent.max_element() * 1e-3 + 1e-30)),
                turns,
                keeps_proportions: template
                    .fit
                    .map_or(turns || is_animated, |it| it == Fit::Natural),
            }
        };
        Self {
            model: model.clone(),
            fittings: [false, true].map(fitting),
            size: template.size.map(Into::into),
            anchor,
            offset: or_zero(template.offset),
            scale: template.scale.map_or(DVec3::ONE, Into::into),
        }
    }

    /// Takes the model to a box that is `depth` thick about z = 0. `leftness` is 0 if its wearer
    /// faces right and 1 if left; between them it turns by way of the camera.
    pub(crate) fn place(
        &self,
        area: Rect,
        depth: f64,
        is_creature: bool,
        leftness: f64,
    ) -> DAffine3 {
        let fitting = &self.fittings[usize::from(is_creature)];
        let scale = DAffine3::from_scale(self.scale_for(fitting, area.size(), depth));
        let glance = if fitting.keeps_proportions { GLANCE } else { 0.0 };
        let (degrees, side) = match fitting.turns {
            true => (glance + leftness * (180.0 - 2.0 * glance), 1.0 - 2.0 * leftness),
            false => (0.0, 1.0),
        };
        let anchor = self.anchor.with_x(0.5 + (self.anchor.x - 0.5) * side);
        let at = area.min + area.size() * anchor + self.offset * DVec2::new(side, 1.0);
        DAffine3::from_mat3_translation(about(1, -degrees), at.extend(0.0))
            * scale
            * fitting.upright
    }

    fn scale_for(&self, fitting: &Fitting, size: DVec2, depth: f64) -> DVec3 {
        let stretch = self.size.unwrap_or(size).extend(depth) / fitting.extent;
        self.scale * if fitting.keeps_proportions { DVec3::splat(stretch.y) } else { stretch }
    }

    /// The furthest, in units, that it may stick out of a box of that `size`.
    pub(super) fn reach(&self, size: DVec2) -> f64 {
        let length = |it: &Fitting| (it.extent * self.scale_for(it, size, 1.0)).max_element();
        let longest = self.fittings.iter().map(length).fold(0.0, f64::max);
        longest * self.anchor.abs().max_element().max(1.0) + self.offset.length()
    }
}

/// A turn anticlockwise about the x, y or z axis, by its number.
fn about(axis: usize, degrees: f64) -> DMat3 {
    let (turn, mut columns) = (direction(degrees), DVec3::AXES);
    let [from, to] = [1, 2].map(|step| (axis + step) % 3);
    columns[from] = DVec3::AXES[from] * turn.x + DVec3::AXES[to] * turn.y;
    columns[to] = DVec3::AXES[to] * turn.x - DVec3::AXES[from] * turn.y;
    DMat3::from_cols(columns[0], columns[1], columns[2])
}
