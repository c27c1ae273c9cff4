//! Skips the choice of an animation and a fit for an entity whose sprite is one graphic, stretched
//! over its box. Such entities are placed with x and y in one vector.
//!
//! It assumes that the sprite depends only on the entity's spec and on which way it faces. Its
//! arithmetic must give the same bits as `entities::area_on_canvas` followed by [`Canvas::put`].
//!
//! Here `#[inline(always)]` is what compiles a function for its caller's instruction set.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x2, i64x2};
use gamma_engine::render::Flip;
use gamma_engine::{Aabb, AreaCursor, EntityInfo, Fixed, Vector};
use glam::{DVec2, Vec2};

use crate::canvas::Canvas;
use crate::depth::Bucket;
use crate::graphic::Graphic;
use crate::math::{ROUNDER, snap_high};
use crate::sprite::Sprite;
use crate::world::{STEP, faces_left};

/// By spec number: the number of its bucket, and its graphics facing right and left.
#[derive(Default)]
pub(crate) struct StillSprites(Vec<Option<(usize, [Graphic; 2])>>);

impl StillSprites {
    /// Says that a spec's entities show nothing but `still`, a graphic of `sprite`.
    pub(crate) fn add(
        &mut self,
        spec_number: usize,
        bucket: usize,
        sprite: &Sprite,
        still: Graphic,
    ) {
        let facing = |left| still.flipped(Flip(sprite.is_mirrored(left).into()));
        self.0.resize(self.0.len().max(spec_number + 1), None);
        self.0[spec_number] = Some((bucket, [false, true].map(facing)));
    }

    /// Forgets all but the first so many specs.
    pub(crate) fn truncate(&mut self, specs: usize) {
        self.0.truncate(specs);
    }

    /// Draws entities for as long as it can, and gives the first that must be drawn the plain way.
    pub(crate) fn draw<'a>(
        &self,
        entities: &mut AreaCursor<'_, 'a>,
        canvas: &Canvas,
        alpha: f64,
        buckets: &mut [Bucket],
    ) -> Option<EntityInfo<'a>> {
        dispatch!(Level::new(), simd => {
            draw_stills(entities, Projection::new(simd, canvas, alpha), &self.0, buckets)
        })
    }

    /// Whether [`draw`](Self::draw) knows this entity's spec.
    pub(crate) fn has(&self, entity: &EntityInfo) -> bool {
        matches!(self.0.get(entity.spec_number), Some(Some(_)))
    }
}

/// The loop calls nothing, not even to grow a bucket, so that what it needs stays in registers.
#[inline(always)]
fn draw_stills<'a, S: Simd>(
    entities: &mut AreaCursor<'_, 'a>,
    projection: Projection<S>,
    stills: &[Option<(usize, [Graphic; 2])>],
    buckets: &mut [Bucket],
) -> Option<EntityInfo<'a>> {
    entities.find(
        #[inline(always)]
        |entity| {
            if entity.is_hidden() {
                return false;
            }
            let Some(Some((bucket, graphics))) = stills.get(entity.spec_number) else {
                return true;
            };
            let Some((position, size)) = projection.on_screen(entity) else { return false };
            let quads = buckets.get_mut(*bucket).map(|bucket| &mut bucket.quads);
            let Some(quads) = quads.filter(|it| it.len() != it.capacity()) else { return true };
            quads.push(graphics[usize::from(faces_left(entity))].quad(position, size));
            false
        },
    )
}

#[derive(Clone, Copy)]
struct Projection<S: Simd> {
    /// The pixels to a step, with y turned over.
    scale: f64x2<S>,
    /// How far things are drawn from where they are, for each step that they have just moved.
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

    /// The position and the size of an entity's box on the screen, unless it is off screen.
    #[inline(always)]
    fn on_screen(self, entity: &EntityInfo) -> Option<(Vec2, Vec2)> {
        let (Aabb { left, bottom, right, top }, moved) = (entity.bounds, entity.moved);
        let (low, high) = (self.steps(left, bottom), self.steps(right, top));
        let mut feet = self.scale * low.to_float::<f64x2<S>>();
        let mut size = self.scale.abs() * (high - low).to_float::<f64x2<S>>();
        if moved != Vector::ZERO {
            feet += self.lag * self.steps(moved.x, moved.y).to_float::<f64x2<S>>();
            size = if entity.is_body() { snap_high(size) - ROUNDER } else { size };
        }
        let min = feet - size * pair(self.simd, DVec2::Y);
        let (max, [first, last]) = (feet + size * pair(self.simd, DVec2::X), self.visible);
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
