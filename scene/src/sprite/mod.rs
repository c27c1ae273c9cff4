//! Templates, made ready to draw.

mod autotile;
mod fitting;
mod model;
mod pose;
mod ramp;
mod set;
mod stock;

use std::collections::BTreeMap;
use std::sync::Arc;

use gamma_engine::render::Flip;
use gamma_engine::{EntityRef, Name, folded};
use glam::{DVec2, DVec3, UVec2};

use self::autotile::AutoTile;
pub(crate) use self::fitting::Fitting;
pub(crate) use self::model::FittedModel;
pub(crate) use self::pose::{Pose, PoseTable};
pub(crate) use self::ramp::Ramp;
pub(crate) use self::set::SpriteSet;
pub(crate) use self::stock::{StockArt, stock_images};
use crate::canvas::Canvas;
use crate::graphic::{Clip, Graphic};
use crate::math::or_zero;
use crate::rect::Rect;
use gamma_look::{Animation, Faces, Fit, Form, Frames, Template};

/// A [`Template`] with its defaults filled in and its graphics found.
#[derive(Clone, Debug)]
pub(crate) struct Sprite {
    /// What it shows when no other animation applies.
    pub idle: Clip,
    /// By [`Pose`].
    pub poses: [Option<Clip>; 5],
    pub pose_table: PoseTable,
    pub die: Option<Clip>,
    /// What it shows while its entity has the tag.
    pub by_tag: Vec<(Name, Clip)>,
    /// Whether what it shows depends on what its entity is doing.
    pub has_states: bool,
    pub z: Option<f64>,
    pub auto_tile: Option<AutoTile>,
    /// The model that it shows, in a level that is in perspective.
    pub model: Option<Arc<FittedModel>>,
    /// What it is in perspective, unless that is left to its wearer.
    pub form: Option<Form>,
    /// The sprite that it has on top when it is a box.
    pub top: Option<usize>,
    /// How much nearer than its wearer it is in perspective.
    pub offset_z: f64,
    /// Whether it is simply stretched over its box.
    pub plain: bool,
    /// Its size in units where no box gives it one. A flat colour may have none.
    pub own_size: Option<DVec2>,
    fit: Fit,
    /// The size of a texel, in units.
    texel: f64,
    border: UVec2,
    /// In units, if it is not that of its entity's box.
    size: Option<DVec2>,
    anchor: DVec2,
    offset: DVec2,
    /// As it is drawn, and as it is mirrored.
    pub fittings: [Fitting; 2],
    scale: DVec2,
    rotation: f64,
    faces: Faces,
}

impl Sprite {
    /// A sprite that shows `idle`, fitted as `template` says.
    fn new(template: &Template, idle: Clip, pixels_per_unit: f64) -> Self {
        let (first, texel) =
            (idle.at(0), 1.0 / template.pixels_per_unit.unwrap_or(pixels_per_unit));
        let (flat, natural) = (first.is_flat(), first.turned(first.texels().as_dvec2()) * texel);
        let size = template.size.map(Into::into);
        let own_size = size.or((!flat).then_some(natural));
        let fit = template.fit.or(template.border.map(|_| Fit::NineSlice)).filter(|_| !flat);
        let fit = fit.unwrap_or(Fit::Stretch);
        let offset = or_zero(template.offset);
        let rotation = template.rotation.map_or(0.0, |it| DVec3::from(it).z);
        let scale = template.scale.map_or(DVec2::ONE, |it| DVec3::from(it).truncate());
        let in_place = template.size.is_none() && offset == DVec2::ZERO && scale == DVec2::ONE;
        let anchor = DVec2::from(template.anchor.unwrap_or([0.5, 0.0]));
        let size = if fit == Fit::Natural { own_size } else { size };
        let fitting = Fitting::new(size, scale, anchor, offset);
        Self {
            idle,
            poses: Default::default(),
            pose_table: PoseTable::new(|_| false),
            die: None,
            by_tag: Vec::new(),
            has_states: false,
            z: template.z,
            auto_tile: None,
            model: None,
            form: template.shape.or((rotation != 0.0).then_some(Form::Card)),
            top: None,
            offset_z: template.offset.and_then(|it| it.z()).unwrap_or(0.0),
            plain: fit == Fit::Stretch && in_place && rotation == 0.0,
            fit,
            own_size,
            texel,
            border: or_zero(template.border).as_uvec2(),
            size,
            anchor,
            offset,
            fittings: [fitting, fitting.mirrored()],
            scale,
            rotation,
            faces: template.faces.unwrap_or(Faces::Right),
        }
    }

    /// A sprite whose graphics are the `frames` of `image`.
    fn cut(template: &Template, image: Graphic, frames: &Frames, pixels_per_unit: f64) -> Self {
        let frame = |number| {
            let [corner, size] = frames.rectangle(number);
            image.beside(corner, size)
        };
        let clip_of = |name: &str, animation: &Animation| {
            let numbers = frames.numbers(name, animation).iter();
            let timed =
                numbers.map(|&number| (frame(number), frames.milliseconds(animation, number)));
            Clip::new(timed, frames.plays_once(name, animation))
        };
        let animations = animations_of(template, frames.tag_names());
        let clip = |name: &str| clip_of(name, animations.get(name)?);

        let untagged = frames.untagged_animation().filter(|_| template.frame.is_none());
        let still = Clip::still(frame(template.frame.unwrap_or(0)));
        let idle = clip("idle").or_else(|| clip_of("", &untagged?)).unwrap_or(still);
        let is_sheet = frames.count() > 1 && template.edges.is_none() && template.border.is_none();
        let fit = template.fit.or(is_sheet.then_some(Fit::Natural));
        let mut sprite = Self::new(&Template { fit, ..template.clone() }, idle, pixels_per_unit);
        sprite.animate(animations.keys(), clip);
        sprite.auto_tile = template.edges.as_ref().map(|edges| AutoTile {
            inner_corners: edges.inner_corners.map(frame),
            variants: edges.variants.iter().copied().map(frame).collect(),
            joins: Vec::new(),
        });
        sprite.plain &= sprite.auto_tile.is_none();
        sprite
    }

    /// Gives it the animations for each state but rest, from those that have these `names`.
    fn animate<'a>(
        &mut self,
        names: impl Iterator<Item = &'a Name>,
        clip: impl Fn(&str) -> Option<Clip>,
    ) {
        self.poses = Pose::ANIMATIONS.map(|names| names.iter().find_map(|name| clip(name)));
        self.poses[Pose::Idle as usize] = None;
        self.pose_table = PoseTable::new(|pose| self.poses[pose as usize].is_some());
        self.die = clip("die");
        let is_pose = |name: &str| Pose::ANIMATIONS.iter().any(|names| names.contains(&name));
        let others = names.filter(|name| *name != "die" && !is_pose(name));
        self.by_tag = others.filter_map(|name| Some((name.clone(), clip(name)?))).collect();
        // The first that applies is shown, so `attacking_up` must come before `attacking`.
        self.by_tag.sort_by_cached_key(|(name, _)| format!("{name}{}", char::MAX));
        self.has_states = !self.by_tag.is_empty() || self.poses.iter().any(Option::is_some);
    }

    /// The first of [`by_tag`](Self::by_tag) whose tag `entity` has.
    #[inline(never)]
    pub(crate) fn tag_animation(&self, entity: EntityRef) -> Option<usize> {
        self.by_tag.iter().position(|(tag, _)| entity.has_tag(tag))
    }

    /// Whether it is nothing but a colour over its box.
    fn is_flat(&self) -> bool {
        self.plain && self.model.is_none() && self.idle.at(0).is_flat()
    }

    /// Whether it has more than one graphic to show on a living entity.
    pub(crate) fn is_animated(&self) -> bool {
        self.has_states || self.idle.milliseconds() > 0
    }

    /// Whether each of its graphics is drawn as one upright quad.
    pub(crate) fn is_one_quad(&self) -> bool {
        let is_stretched = matches!(self.fit, Fit::Stretch | Fit::Natural);
        is_stretched && self.rotation == 0.0 && self.auto_tile.is_none()
    }

    /// Whether it is drawn mirrored on an entity that faces left, or else right.
    #[inline]
    pub(crate) fn is_mirrored(&self, facing_left: bool) -> bool {
        self.faces == if facing_left { Faces::Right } else { Faces::Left }
    }

    /// The furthest, in units, that it may stick out of a box of at most `size`.
    pub(crate) fn overhang(&self, size: DVec2) -> f64 {
        if self.plain {
            return self.model.as_ref().map_or(0.0, |model| model.reach(size));
        }
        let grows = self.scale != DVec2::ONE || self.rotation != 0.0;
        let base = self.size.unwrap_or(if grows { size } else { DVec2::ZERO });
        (base * self.scale).length() * (1.0 + self.anchor.abs().max_element())
            + self.offset.length()
    }

    /// Draws `graphic`, one of its own, on an entity that takes up `area` of the canvas.
    #[inline(always)]
    pub(crate) fn draw(&self, canvas: &mut Canvas, graphic: Graphic, area: Rect, mirrored: bool) {
        if self.plain {
            canvas.put(graphic.flipped(Flip(mirrored.into())), area);
        } else if self.auto_tile.is_some() {
            Self::draw_slab(canvas, graphic, area);
        } else {
            self.draw_fitted(canvas, graphic, area, mirrored);
        }
    }

    #[inline(always)]
    fn draw_fitted(&self, canvas: &mut Canvas, graphic: Graphic, area: Rect, mirrored: bool) {
        let side = if mirrored { -1.0 } else { 1.0 };
        let area = self.fittings[usize::from(mirrored)].on(area, canvas.unit);
        let texel = canvas.unit * self.scale * self.texel;
        canvas.rotated(
            -self.rotation * side,
            area.centre(),
            #[inline(always)]
            |canvas| match self.fit {
                Fit::Stretch | Fit::Natural => {
                    canvas.put(graphic.flipped(Flip(mirrored.into())), area)
                }
                Fit::Repeat => canvas.repeat(graphic, area, texel),
                Fit::NineSlice => canvas.nine_slice(graphic, area, texel, self.border),
            },
        );
    }
}

/// A template's animations and those that its file brings, by their folded names.
fn animations_of<'a>(
    template: &Template,
    in_file: impl Iterator<Item = &'a str>,
) -> BTreeMap<Name, Animation> {
    let in_file = in_file.map(|name| (name.to_owned(), Animation::default()));
    in_file.chain(template.animations.clone()).map(|(name, it)| (folded(&name), it)).collect()
}
