//! The sky and the backgrounds.

use gamma_engine::render::Color;
use gamma_look::Background;
use glam::{BVec2, DVec2};

use crate::canvas::Canvas;
use crate::context::DrawContext;
use crate::math::or_zero;
use crate::prepared::Layer;
use crate::rect::Rect;
use crate::sprite::Sprite;
use crate::view::Framing;
use crate::world::{NameQueries, centre_at};

pub(crate) const DEFAULT_SKY: Color = Color::rgb(0xa8, 0xd8, 0xf0);

/// Draws the sky's gradient and image, and gives the colour to clear the frame with.
pub(crate) fn draw_sky(cx: &DrawContext, screen: &mut Canvas) -> Color {
    let Some(sky) = &cx.look.sky else { return DEFAULT_SKY };
    let (top, size) = (sky.color.map_or(DEFAULT_SKY, |color| color.0), screen.visible.size());
    let bottom = sky.horizon.map_or(top, |color| color.0);
    let gap = |channel: usize| f64::from(bottom.0[channel]) - f64::from(top.0[channel]);
    // There is one band for each step of the channel that changes most.
    let steps = (0..4).map(|channel| gap(channel).abs()).fold(0.0, f64::max);
    let band = DVec2::new(size.x, size.y / (steps + 1.0));
    for step in (1..=steps as u32).map(f64::from) {
        let mix = |at: usize| (f64::from(top.0[at]) + gap(at) * step / steps + 0.5) as u8;
        let area = Rect::at(DVec2::new(0.0, band.y * step), band);
        screen.fill(Color(std::array::from_fn(mix)), area);
    }
    if let Some(image) = cx.prepared.image(&sky.image) {
        let texels = image.texels().as_dvec2();
        screen.put(image, Rect::around(size / 2.0, texels * (size / texels).max_element()));
    }
    top
}

/// Draws a background with its parallax, or on each entity that it is attached to.
pub(crate) fn draw_background(
    cx: &DrawContext,
    canvas: &mut Canvas,
    background: &Background,
    (sprite, tint): (usize, Color),
    names: &mut NameQueries,
) {
    let sprite = &cx.sprites[sprite];
    let graphic = sprite.idle.at(cx.moment.milliseconds_since(0)).tinted(tint);
    each_copy(cx, canvas, background, sprite, names, |canvas, area| {
        sprite.draw(canvas, graphic, area, false)
    });
}

/// Visits each place on the canvas at which a background that wears `sprite` may show.
pub(crate) fn each_copy(
    cx: &DrawContext,
    canvas: &mut Canvas,
    background: &Background,
    sprite: &Sprite,
    names: &mut NameQueries,
    mut visit: impl FnMut(&mut Canvas, Rect),
) {
    let drift = or_zero(background.velocity) * cx.moment.seconds_since(0);
    let mut draw = |canvas: &mut Canvas, area: Rect| {
        let (area, endless) = (canvas.project(area.moved(drift)), repeats(background));
        canvas.copies(area, endless, |canvas, area| visit(canvas, area));
    };
    let (area, offset) = (area_of(background, sprite, cx.level), or_zero(background.offset));
    if let Some(name) = &background.attached {
        let near = canvas.visible_world().grown(area.size().max_element() + offset.length());
        return names.each_shown(cx.world, name, near, |entity| {
            draw(canvas, Rect::around(centre_at(entity, cx.moment) + offset, area.size()));
        });
    }
    let parallax = background.parallax.filter(|_| cx.framing == Framing::Follow);
    // A background lies where it says when the view rests in the level's bottom-left corner.
    let at_rest = canvas.point(cx.level.min + canvas.visible_world().size() / 2.0);
    draw(&mut canvas.with_parallax(parallax.map_or(DVec2::ONE, Into::into), at_rest), area);
}

/// Whether a background, or an editor's map, reaches the top or the right edge of a view of the
/// size that was `asked` for, but not that of a `wider` one. Sizes are in units.
pub(crate) fn runs_out(cx: &DrawContext, asked: DVec2, wider: DVec2) -> bool {
    let ends_between = |area: Rect, parallax: DVec2, repeats: BVec2| {
        // The view is tried in the level's first corner, and in its last.
        [DVec2::ZERO, parallax].into_iter().any(|share| {
            let travel = |view: DVec2| share * (cx.level.size() - view).max(DVec2::ZERO);
            let fills = |view| (cx.level.min + view + travel(view)).cmple(area.max + 1e-6);
            (fills(asked) & !fills(wider) & !repeats).any()
        })
    };
    let background_ends = |(_, layer): &(f64, Layer)| match layer {
        Layer::Background(it, (sprite, _)) if it.attached.is_none() => {
            let parallax = it.parallax.map_or(DVec2::ONE, Into::into);
            ends_between(area_of(it, &cx.sprites[*sprite], cx.level), parallax, repeats(it))
        }
        _ => false,
    };
    cx.look.art.bounds.is_some() && ends_between(cx.level, DVec2::ONE, BVec2::FALSE)
        || cx.prepared.layers.iter().any(background_ends)
}

fn repeats(background: &Background) -> BVec2 {
    BVec2::new(background.repeat_x, background.repeat_y)
}

/// A background's box in units, before any drift. One given side keeps the image's proportions.
fn area_of(background: &Background, sprite: &Sprite, level: Rect) -> Rect {
    let Background { left, bottom, width, height, offset, .. } = *background;
    let size = match (sprite.own_size, width, height) {
        (Some(own), Some(width), None) => own * width / own.x,
        (Some(own), None, Some(height)) => own * height / own.y,
        (own, ..) => own.unwrap_or(level.size()),
    };
    let size = DVec2::new(width.unwrap_or(size.x), height.unwrap_or(size.y));
    let corner = DVec2::new(left.unwrap_or(level.min.x), bottom.unwrap_or(level.min.y));
    Rect::at(corner + or_zero(offset), size)
}
