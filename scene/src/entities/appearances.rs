use gamma_engine::blocks::Melee;
use gamma_engine::render::Color;
use gamma_engine::{EntityInfo, EntityRef, Value};

use super::Placement;
use crate::canvas::Canvas;
use crate::context::DrawContext;
use crate::depth::{Depth, DepthBuckets};
use crate::graphic::Graphic;
use crate::rect::Rect;
use crate::shortcuts::{SingleQuad, TagAnimation};
use crate::sprite::{Ramp, SpriteSet, StockArt};

/// How the entities of one spec are drawn. The default is invisible.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Appearance {
    /// Its number in the [`SpriteSet`].
    pub sprite: usize,
    pub tint: Color,
    /// The number of the bucket for its [`Depth`].
    pub bucket: usize,
    /// Its shape, if it is a ramp.
    pub wedge: Option<Ramp>,
    /// The same, unless its sprite is a picture of the whole ramp.
    pub ramp: Option<Ramp>,
    /// Whether it has the block `melee`.
    pub swings: bool,
    pub placement: Placement,
}

impl Appearance {
    /// Draws one of its sprite's graphics on an entity that takes up `area` of the canvas.
    #[inline]
    pub(crate) fn draw(
        self,
        cx: &DrawContext,
        canvas: &mut Canvas,
        graphic: Graphic,
        area: Rect,
        faces_left: bool,
    ) {
        let sprite = &cx.sprites[self.sprite];
        let graphic = graphic.tinted(self.tint);
        match self.ramp {
            Some(ramp) => ramp.draw(canvas, sprite, graphic, area),
            None => sprite.draw(canvas, graphic, area, sprite.is_mirrored(faces_left)),
        }
    }
}

/// What has been worked out for one spec.
#[derive(Clone)]
pub(super) struct Known {
    pub appearance: Appearance,
    /// The shortcut that draws it, if there is one.
    pub single_quad: Option<SingleQuad>,
    pub tag_animation: TagAnimation,
}

/// The appearance of each spec, worked out when it is first seen.
#[derive(Default)]
pub(super) struct Appearances {
    /// By spec number.
    known: Vec<Option<Known>>,
}

impl Appearances {
    /// Forgets all but the first so many specs.
    pub(super) fn truncate(&mut self, specs: usize) {
        self.known.truncate(specs);
    }

    /// As [`of`](Self::of), without looking up the entity's spec.
    #[inline(always)]
    pub(super) fn of_info(
        &mut self,
        sprites: &SpriteSet,
        buckets: &mut DepthBuckets,
        info: EntityInfo,
    ) -> &Known {
        match self.known.get(info.spec_number()) {
            Some(Some(_)) => self.known[info.spec_number()].as_ref().expect("it is known"),
            _ => self.learn(sprites, buckets, info.entity()),
        }
    }

    /// The appearance of `entity`. A new depth is given a bucket.
    pub(super) fn of(
        &mut self,
        sprites: &SpriteSet,
        buckets: &mut DepthBuckets,
        entity: EntityRef,
    ) -> Appearance {
        self.learn(sprites, buckets, entity).appearance
    }

    #[cold]
    fn learn(
        &mut self,
        sprites: &SpriteSet,
        buckets: &mut DepthBuckets,
        entity: EntityRef,
    ) -> &Known {
        let (spec, number) = (entity.spec(), entity.spec_number());
        self.known.resize(self.known.len().max(number + 1), None);
        self.known[number].get_or_insert_with(|| {
            let [template, color] =
                ["template", "color"].map(|it| spec.get(it).and_then(Value::as_text));
            let is_open_edge = spec.has_tag("door") && spec.get("offset").is_some();
            let stock = if spec.has_tag("region") || is_open_edge {
                "invisible"
            } else {
                StockArt::of(spec).name
            };
            let (sprite, tint) =
                sprites.choose(template, color.and_then(|it| it.parse().ok()), stock);
            let template_z = template.and_then(|name| sprites[sprites.find(name)?].z);
            let depth = Depth::of(spec, template_z);
            let bucket = buckets.number(depth);
            let wedge = Ramp::of(entity);
            let ramp = wedge.filter(|_| sprites[sprite].is_material());
            let swings = entity.block::<Melee>().is_some();
            let is_simple = sprite != SpriteSet::INVISIBLE && ramp.is_none() && !swings;
            let single_quad = SingleQuad::new(&sprites[sprite], tint).filter(|_| is_simple);
            let placement = Placement::of(entity, &sprites[sprite], depth);
            let appearance = Appearance { sprite, tint, bucket, wedge, ramp, swings, placement };
            Known { appearance, single_quad, tag_animation: TagAnimation::default() }
        })
    }
}
