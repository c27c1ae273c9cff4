//! One frame of a level, drawn by the painter's algorithm: the sky; the terrain and the entities in
//! the order of their [`Depth`](crate::depth::Depth), with each background and editor's layer just
//! behind the entities of its own `z`; the particles; and the light on all of that.

use gamma_engine::render::{Color, Frame};
use gamma_look::Drawing;
use glam::DVec2;

use crate::backdrop::{draw_background, draw_sky};
use crate::canvas::{Canvas, Viewport};
use crate::context::DrawContext;
use crate::depth::Depth;
use crate::layers::draw_layer;
use crate::lights::light;
use crate::math::snap;
use crate::prepared::Layer;
use crate::shapes::{depth_of, draw_shape};
use crate::shortcuts::Loan;
use crate::state::SceneState;
use crate::view::Framing;

/// How the level lies on a screen of that size.
pub(crate) fn viewport(cx: &DrawContext, state: &SceneState, screen: DVec2) -> Viewport {
    if cx.framing != Framing::Follow {
        let (unit, visible) = cx.framing.fit(cx.look, cx.level, screen);
        return Viewport { unit, visible };
    }
    let (unit, visible) = state.camera.view(cx, screen);
    let visible = visible.moved(snap(state.effects.shake(cx.moment) * unit));
    Viewport { unit: DVec2::splat(unit), visible }
}

/// Replaces the quads and lights of `frame` with those of the level.
pub(crate) fn compose(
    cx: &DrawContext,
    state: &mut SceneState,
    viewport: Viewport,
    drawing: &Drawing,
    frame: &mut Frame,
) {
    let SceneState { entities, ground, names, search, effects, loan, .. } = state;
    if let Some(loan) = loan.take() {
        loan.repay(&mut entities.buckets, &mut frame.quads);
    }
    frame.quads.clear();
    let tiles_only = cx.framing == Framing::TilesOnly;
    let screen = &mut Canvas::screen(&mut frame.quads, frame.size);
    frame.clear = if tiles_only { Color::TRANSPARENT } else { draw_sky(cx, screen) };

    let canvas = &mut viewport.canvas(&mut frame.quads);
    if !cx.look.art.replaces_terrain || cx.world.changed_cells().next().is_some() {
        entities.draw_terrain(cx, canvas);
    }
    if !tiles_only {
        entities.draw(cx, canvas, drawing);
    }
    for (shape, z) in drawing.shapes().iter().filter_map(|it| Some((it, depth_of(it)?))) {
        let bucket = entities.buckets.number(Depth::at(z));
        draw_shape(cx, &mut entities.buckets.all[bucket].canvas(canvas), drawing, shape);
    }
    let mut layers = cx.prepared.layers.iter().peekable();
    let mut draw_layers_up_to = |canvas: &mut Canvas, z: f64| {
        while let Some((_, layer)) = layers.next_if(|(own_z, _)| *own_z <= z || own_z.is_nan()) {
            match layer {
                Layer::Background(..) if tiles_only => {}
                Layer::Background(it, sprite) => draw_background(cx, canvas, it, *sprite, names),
                Layer::Art(number, index) => {
                    draw_layer(cx, canvas, *number, index, search, ground.of(cx, *number))
                }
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
}
