//! Skips the general way of drawing an entity whose sprite is one upright quad. All four edges of
//! such a sprite are placed at once, in one vector.
//!
//! It assumes that the sprite depends only on the entity's spec, its animator and which way it faces.
//! It must round to the same pixels as `entities::area_on_canvas`, [`Fitting::on`] and [`Canvas::put`].
//!
//! Here `#[inline(always)]` is what compiles a function for its caller's instruction set.

use fearless_simd::f64x4;
use fearless_simd::prelude::*;
use gamma_engine::render::{Color, Flip, Quad};
use gamma_engine::{Aabb, EntityInfo, Vector};
use glam::{DVec2, Vec2, Vec4, Vec4Swizzles};

use crate::canvas::Canvas;
use crate::graphic::Graphic;
use crate::math::{ROUNDER, snap_high};
use crate::rect::Rect;
use crate::sprite::{Fitting, Sprite};
use crate::world::STEP;

/// How a spec's entities are drawn, when they face right and when they face left.
#[derive(Clone, Copy)]
pub(crate) struct SingleQuad {
    facings: [Facing; 2],
    tint: Color,
    is_animated: bool,
}

#[derive(Clone, Copy)]
struct Facing {
    fitting: Fitting,
    flip: Flip,
    /// What it shows if it is not animated, tinted and flipped.
    still: Graphic,
}

impl SingleQuad {
    /// For entities that show nothing but `sprite`. `None` unless that is one upright quad.
    pub(crate) fn new(sprite: &Sprite, tint: Color) -> Option<Self> {
        let facings = [false, true].map(|left| sprite.is_mirrored(left)).map(|mirrored| {
            let (fitting, flip) = (sprite.fittings[usize::from(mirrored)], Flip(mirrored.into()));
            Facing { fitting, flip, still: sprite.idle.at(0).tinted(tint).flipped(flip) }
        });
        sprite.is_one_quad().then_some(Self { facings, tint, is_animated: sprite.is_animated() })
    }

    /// Adds the quad of `entity`, unless it is off screen. `animated` gives its animation's graphic.
    #[inline(always)]
    pub(crate) fn draw<S: Simd>(
        &self,
        entity: &EntityInfo,
        projection: &Projection<S>,
        quads: &mut Vec<Quad>,
        animated: impl FnOnce() -> Graphic,
    ) {
        let Facing { fitting, flip, still } = &self.facings[usize::from(entity.faces_left())];
        let Some((position, size)) = projection.place(entity, fitting) else { return };
        if self.is_animated {
            quads.push(animated().tinted(self.tint).flipped(*flip).quad(position, size));
        } else {
            quads.push(still.quad(position, size));
        }
    }
}

/// From the world to the screen. Each vector has a lane for the left, top, right and bottom.
pub(crate) struct Projection<S: Simd> {
    /// The pixels to a unit.
    unit: f64x4<S>,
    /// The pixels to the smallest step of the world, with y turned over.
    scale: f64x4<S>,
    /// Interpolates between ticks: times what an entity has just moved, it is an offset in pixels.
    lag: f64x4<S>,
    /// On screen, the left and the top are less than these, and the other two are not.
    limits: Vec4,
    /// The corner of the screen, plus [`ROUNDER`].
    origin: f64x4<S>,
    simd: S,
}

impl<S: Simd> Projection<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, canvas: &Canvas, alpha: f64) -> Self {
        let twice = |pair| edges(simd, Rect { min: pair, max: pair });
        let (Rect { min, max }, scale) = (canvas.visible, twice(canvas.point(DVec2::splat(STEP))));
        let (limits, origin) =
            (Vec4::from(((max - min).as_vec2(), Vec2::ONE)), twice(min + ROUNDER));
        Self { unit: twice(canvas.unit), scale, lag: scale * (alpha - 1.0), limits, origin, simd }
    }

    /// The position and the size of an entity's sprite on the screen, unless it is off screen.
    #[inline(always)]
    fn place(&self, entity: &EntityInfo, fitting: &Fitting) -> Option<(Vec2, Vec2)> {
        let (Aabb { left, bottom, right, top }, moved, simd) =
            (entity.bounds(), entity.moved(), self.simd);
        let steps = [left, bottom, right, top].map(|edge| edge.steps() as f64);
        let (low, high) = f64x4::load_array(simd, steps).split();
        let mut corner = self.scale * low.combine(low);
        let mut size = self.scale.abs() * (high - low).combine(high - low);
        if moved != Vector::ZERO {
            let moved = [moved.x, moved.y, moved.x, moved.y].map(|it| it.steps() as f64);
            corner += self.lag * f64x4::load_array(simd, moved);
            size = if entity.is_body() { snap_high(size) - ROUNDER } else { size };
        }
        let (shares, offsets) = (edges(simd, fitting.shares), edges(simd, fitting.offsets));
        let edges = snap_high(corner + self.unit * offsets + size * shares) - self.origin;
        let edges = Vec4::from_array(edges.to_array().map(|edge| edge as f32));
        let is_on_screen = edges.cmplt(self.limits).bitmask() == 0b0011;
        is_on_screen.then(|| (edges.xy(), edges.zw() - edges.xy()))
    }
}

#[inline(always)]
fn edges<S: Simd>(simd: S, Rect { min, max }: Rect) -> f64x4<S> {
    f64x4::load_array(simd, [min.x, min.y, max.x, max.y])
}
