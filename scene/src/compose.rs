//! One frame of a level, drawn by the painter's algorithm: the sky; the terrain and the entities in
//! the order of their [`Depth`](crate::depth::Depth), with each background and editor's layer just
//! behind the entities of its own `z`; the particles; the light on all of that; and a fade.

use gamma_engine::render::{Color, Frame};
use glam::DVec2;

use crate::backdrop::{draw_background, draw_sky};
use crate::canvas::Canvas;
use crate::context::DrawContext;
use crate::layers::draw_layer;
use crate::lights::light;
use crate::math::snap;
use crate::prepared::Layer;
use crate::rect::Rect;
use crate::shortcuts::Loan;
use crate::state::SceneState;
use crate::view::Framing;

/// The pixels to a unit, and the part of the canvas that is on a screen of that size.
fn view_of(cx: &DrawContext, state: &SceneState, screen: DVec2) -> (DVec2, Rect) {
    if cx.framing != Framing::Follow {
        return cx.framing.fit(cx.look, cx.level, screen);
    }
    let (unit, visible) = state.camera.view(cx, screen);
    (DVec2::splat(unit), visible.moved(snap(state.effects.shake(cx.moment) * unit)))
}

/// Replaces the quads and lights of `frame` with those of the level, and gives the level's canvas.
pub(crate) fn compose<'f>(
    cx: &DrawContext,
    state: &mut SceneState,
    frame: &'f mut Frame,
) -> Canvas<'f> {
    let (unit, visible) = view_of(cx, state, frame.size.as_dvec2());
    let SceneState { entities, names, search, effects, loan, .. } = state;
    if let Some(loan) = loan.take() {
        loan.repay(&mut entities.buckets, &mut frame.quads);
    }
    frame.quads.clear();
    let tiles_only = cx.framing == Framing::TilesOnly;
    let screen = &mut Canvas::screen(&mut frame.quads, frame.size);
    frame.clear = if tiles_only { Color::TRANSPARENT } else { draw_sky(cx, screen) };

    let canvas = &mut Canvas::new(&mut frame.quads, visible, unit);
    if !cx.look.art.replaces_terrain {
        entities.draw_terrain(cx, canvas);
    }
    if !tiles_only {
        entities.draw(cx, canvas);
    }
    let mut layers = cx.prepared.layers.iter().peekable();
    let mut draw_layers_up_to = |canvas: &mut Canvas, z: f64| {
        while let Some((_, layer)) = layers.next_if(|(own_z, _)| *own_z <= z || own_z.is_nan()) {
            match layer {
                Layer::Background(..) if tiles_only => {}
                Layer::Background(it, sprite) => draw_background(cx, canvas, it, *sprite, names),
                Layer::Art(number, index) => draw_layer(cx, canvas, *number, index, search),
            }
        }
    };
    let lender = Loan::best_lender(&entities.buckets).filter(|_| cx.shortcuts);
    entities.buckets.drain(|z, number, bucket| {
        draw_layers_up_to(canvas, z);
        if lender == Some(number) {
            *loan = Some(Loan::new(number, bucket, canvas.quads));
        } else {
            canvas.quads.extend_from_slice(bucket.drawn());
        }
    });
    draw_layers_up_to(canvas, f64::INFINITY);
    if !tiles_only {
        effects.draw_particles(cx, canvas);
        light(cx, canvas, &mut frame.lighting, names);
    }
    if cx.framing == Framing::Follow {
        effects.draw_fade(&mut Canvas::screen(&mut frame.quads, frame.size), cx.moment);
    }
    Canvas::new(&mut frame.quads, visible, unit)
}
