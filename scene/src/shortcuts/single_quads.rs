//! Skips the general way of drawing an entity whose sprite is one upright quad. Such entities are
//! placed with x and y in one vector, by a loop that calls nothing.
//!
//! It assumes that the sprite depends only on the entity's spec, its animator and which way it faces.
//! Its arithmetic must give the same bits as `entities::area_on_canvas` followed by [`Canvas::put`].
//!
//! Here `#[inline(always)]` is what compiles a function for its caller's instruction set.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x2, i64x2};
use gamma_engine::render::{Color, Flip};
use gamma_engine::{Aabb, AreaCursor, EntityInfo, Fixed, Vector};
use glam::{DVec2, Vec2};

use crate::canvas::Canvas;
use crate::context::DrawContext;
use crate::depth::Bucket;
use crate::graphic::Graphic;
use crate::math::{ROUNDER, snap_high};
use crate::rect::Rect;
use crate::sprite::SpriteSet;
use crate::world::{STEP, faces_left};

/// By spec number: the number of its bucket and its source, if it is drawn as one quad.
#[derive(Default)]
pub(crate) struct SingleQuads(Vec<Option<(usize, Source)>>);

/// Where a spec's graphic comes from.
#[derive(Clone, Copy)]
enum Source {
    /// One graphic that is stretched over the box, facing right and left.
    Still([Graphic; 2]),
    /// Any other sprite's number, and its tint.
    Sprite(usize, Color),
}

impl SingleQuads {
    /// Says that a spec's entities show nothing but the sprite of that `number`. It is ignored
    /// unless the sprite is one upright quad.
    pub(crate) fn add(
        &mut self,
        spec_number: usize,
        bucket: usize,
        sprites: &SpriteSet,
        (number, tint): (usize, Color),
    ) {
        let sprite = &sprites[number];
        let source = sprite.still().map_or(Source::Sprite(number, tint), |still| {
            let facing = |left| still.tinted(tint).flipped(Flip(sprite.is_mirrored(left).into()));
            Source::Still([false, true].map(facing))
        });
        self.0.resize(self.0.len().max(spec_number + 1), None);
        self.0[spec_number] = sprite.is_one_quad().then_some((bucket, source));
    }

    /// Forgets all but the first so many specs.
    pub(crate) fn truncate(&mut self, specs: usize) {
        self.0.truncate(specs);
    }

    /// Draws entities for as long as it can, and gives the first that must be drawn the plain way.
    /// `graphic_of` gives what an entity shows of the sprite with some number.
    ///
    /// It also stops at a full bucket. Growing one is a call, which would cost the loop its registers.
    #[inline(never)]
    pub(crate) fn draw<'a>(
        &self,
        cx: &DrawContext,
        entities: &mut AreaCursor<'_, 'a>,
        canvas: &Canvas,
        buckets: &mut [Bucket],
        mut graphic_of: impl FnMut(&EntityInfo, usize) -> Graphic,
    ) -> Option<EntityInfo<'a>> {
        dispatch!(Level::new(), simd => {
            let (projection, specs) = (Projection::new(simd, canvas, cx.moment.alpha), &self.0[..]);
            entities.find(
                #[inline(always)]
                |entity| {
                    if entity.is_hidden() {
                        return false;
                    }
                    let Some(Some((bucket, source))) = specs.get(entity.spec_number) else {
                        return true;
                    };
                    let quads = buckets.get_mut(*bucket).map(|bucket| &mut bucket.quads);
                    let Some(quads) = quads.filter(|it| it.len() != it.capacity()) else { return true };
                    let area = projection.area(entity);
                    match source {
                        Source::Still(graphics) => {
                            if let Some((position, size)) = projection.on_screen(area) {
                                quads.push(graphics[usize::from(faces_left(entity))].quad(position, size));
                            }
                        }
                        &Source::Sprite(number, tint) => {
                            let sprite = &cx.sprites[number];
                            let mirrored = sprite.is_mirrored(faces_left(entity));
                            let area = if sprite.plain { area } else { sprite.fitted(area, canvas.unit, mirrored) };
                            if let Some((position, size)) = projection.on_screen(area) {
                                let graphic = graphic_of(entity, number).tinted(tint);
                                quads.push(graphic.flipped(Flip(mirrored.into())).quad(position, size));
                            }
                        }
                    }
                    false
                },
            )
        })
    }

    /// Whether [`draw`](Self::draw) knows this entity's spec.
    pub(crate) fn has(&self, entity: &EntityInfo) -> bool {
        matches!(self.0.get(entity.spec_number), Some(Some(_)))
    }
}

/// From the world to the screen, with x and y in one vector.
#[derive(Clone, Copy)]
struct Projection<S: Simd> {
    /// The pixels to the smallest step of a [`Fixed`], with y turned over.
    scale: f64x2<S>,
    /// Interpolates between ticks: times what an entity has just moved, it is an offset in pixels.
    lag: f64x2<S>,
    /// The corners of [`Canvas::visible`].
    visible: [f64x2<S>; 2],
    simd: S,
}

impl<S: Simd> Projection<S> {
    #[inline(always)]
    fn new(simd: S, canvas: &Canvas, alpha: f64) -> Self {
        let scale = pair(simd, canvas.point(DVec2::splat(STEP)));
        let visible = [pair(simd, canvas.visible.min), pair(simd, canvas.visible.max)];
        Self { scale, lag: scale * (alpha - 1.0), visible, simd }
    }

    /// Where an entity's box lies on the canvas.
    #[inline(always)]
    fn area(self, entity: &EntityInfo) -> Rect {
        let (Aabb { left, bottom, right, top }, moved) = (entity.bounds, entity.moved);
        let (low, high) = (self.steps(left, bottom), self.steps(right, top));
        let mut feet = self.scale * low.to_float::<f64x2<S>>();
        let mut size = self.scale.abs() * (high - low).to_float::<f64x2<S>>();
        if moved != Vector::ZERO {
            feet += self.lag * self.steps(moved.x, moved.y).to_float::<f64x2<S>>();
            size = if entity.is_body() { snap_high(size) - ROUNDER } else { size };
        }
        let min = feet - size * pair(self.simd, DVec2::Y);
        let max = feet + size * pair(self.simd, DVec2::X);
        Rect { min: min.to_array().into(), max: max.to_array().into() }
    }

    /// The position and the size of `area` on the screen, unless it is off screen.
    #[inline(always)]
    fn on_screen(self, area: Rect) -> Option<(Vec2, Vec2)> {
        let (min, max) = (pair(self.simd, area.min), pair(self.simd, area.max));
        let [first, last] = self.visible;
        if (min.simd_lt(last) & first.simd_lt(max)).any_false() {
            return None;
        }
        let (min, max) = (snap_high(min), snap_high(max));
        let [x, y, width, height] = (min - (first + ROUNDER)).narrow(max - min).to_array();
        Some((Vec2::new(x, y), Vec2::new(width, height)))
    }

    #[inline(always)]
    fn steps(self, x: Fixed, y: Fixed) -> i64x2<S> {
        i64x2::load_array(self.simd, [x.steps(), y.steps()])
    }
}

#[inline(always)]
fn pair<S: Simd>(simd: S, pair: DVec2) -> f64x2<S> {
    f64x2::load_array(simd, pair.into())
}
