//! What each entity shows now, for drawing in perspective.

use gamma_engine::EntityInfo;
use gamma_look::Drawing;

use super::transitions::Motion;
use super::{Appearance, EntityRenderer, MAX_LAG, Placement};
use crate::context::DrawContext;
use crate::graphic::{Clip, Graphic};
use crate::rect::Rect;
use crate::sprite::SpriteSet;
use crate::world::interpolated;

/// An entity or a cell, at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Drawable {
    pub appearance: Appearance,
    /// Its box, in units.
    pub area: Rect,
    pub graphic: Graphic,
    pub facing_left: bool,
    /// The share of a half turn that its model has yet to make to face that way.
    pub unturned: f64,
    /// The moments of its model's last animation and of its present one.
    pub motions: [Motion; 2],
    /// How far it has gone from the one to the other.
    pub blend: f64,
}

impl Drawable {
    /// Something that is always at rest.
    pub(crate) fn idle(cx: &DrawContext, appearance: Appearance, area: Rect) -> Self {
        Self::new(cx, appearance, area, (&cx.sprites[appearance.sprite].idle, 0))
    }

    /// Something that faces right, and has played `clip` since a tick.
    fn new(
        cx: &DrawContext,
        appearance: Appearance,
        area: Rect,
        (clip, since): (&Clip, u64),
    ) -> Self {
        let graphic = clip.at(cx.moment.milliseconds_since(since));
        let motions = [None, clip.motion_at(cx.moment.seconds_since(since))];
        Self { appearance, area, graphic, facing_left: false, unturned: 0.0, motions, blend: 1.0 }
    }
}

impl EntityRenderer {
    /// Moves the turns and the blends of the models in `area` on by one tick.
    pub(super) fn observe_models(&mut self, cx: &DrawContext, area: Rect) {
        let Self { buckets, appearances, animators, transitions, query, .. } = self;
        transitions.begin();
        query.each_in(cx.world, area.into(), |info| {
            let sprite = appearances.of_info(cx.sprites, buckets, info).appearance.sprite;
            if cx.sprites[sprite].model.is_some() {
                let (clip, since) = animators.playing(cx, info, sprite);
                transitions.add(&info, sprite, clip.motion_at(cx.moment.seconds_since(since)));
            }
        });
    }

    pub(crate) fn placement_of(&mut self, cx: &DrawContext, info: &EntityInfo) -> Placement {
        self.appearances.of_info(cx.sprites, &mut self.buckets, *info).appearance.placement
    }

    /// Visits the entities that may show in `area`: the living in order, and then the dying.
    pub(crate) fn each_drawable(
        &mut self,
        cx: &DrawContext,
        area: Rect,
        drawing: &Drawing,
        mut visit: impl FnMut(Drawable, Option<&EntityInfo>),
    ) {
        let Self { buckets, appearances, animators, transitions, query, overhang, .. } = self;
        query.each_in(cx.world, area.grown(*overhang + MAX_LAG).into(), |info| {
            let (entity, appearance) =
                (info.entity(), appearances.of_info(cx.sprites, buckets, info).appearance);
            if !info.is_hidden() && appearance.sprite != SpriteSet::INVISIBLE {
                let area = interpolated(info.bounds(), info.moved(), cx.moment.alpha);
                let mut drawable = Drawable::new(
                    cx,
                    appearance,
                    area,
                    animators.playing(cx, info, appearance.sprite),
                );
                drawable.graphic = drawable.graphic.tinted(drawing.tint_of(entity.handle()));
                drawable.facing_left = info.faces_left();
                transitions.apply(cx, entity.handle(), &mut drawable);
                visit(drawable, Some(&info));
            }
        });
        for dying in &animators.dying {
            let Some(clip) = &cx.sprites[dying.appearance.sprite].die else { continue };
            let drawable = Drawable::new(cx, dying.appearance, dying.area, (clip, dying.since));
            visit(Drawable { facing_left: dying.facing_left, ..drawable }, None);
        }
    }
}
