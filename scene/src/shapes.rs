//! The shapes of a [`Drawing`] as quads. Text is the overlay's to draw.

use gamma_engine::render::{Color, Flip};
use gamma_look::{Drawing, Figure, Shape};
use glam::DVec2;

use crate::canvas::Canvas;
use crate::context::DrawContext;
use crate::graphic::faded;
use crate::rect::Rect;
use crate::world::units;

/// The colour of a bar that is given none.
pub(crate) const BAR: Color = Color::rgb(0xe8, 0x4a, 0x4a);
const BAR_FRAME: Color = Color([0x10, 0x10, 0x1c, 0xe6]);
const BAR_TRACK: Color = Color([0xff, 0xff, 0xff, 0x30]);
const MISSING: Color = Color::rgb(255, 0, 255);

/// Whether it is sorted among the entities, rather than drawn over them.
pub(crate) fn depth_of(shape: &Shape) -> Option<f64> {
    shape.z.filter(|_| !shape.is_on_screen && !matches!(shape.figure, Figure::Text(..)))
}

/// Draws a shape, unless it is text, on the canvas of its own space.
pub(crate) fn draw_shape(cx: &DrawContext, canvas: &mut Canvas, drawing: &Drawing, shape: &Shape) {
    let color = shape.color.unwrap_or(Color::WHITE);
    let (area, degrees) = match shape.figure {
        Figure::Text(..) => return,
        Figure::Rect(area) | Figure::Sprite(_, area) | Figure::Bar(area, _) => {
            (canvas.project(area.into()), -shape.rotation)
        }
        Figure::Line(from, to) => {
            let [from, to] = [from, to].map(|point| canvas.point(units(point)));
            let width = shape.size.unwrap_or(if shape.is_on_screen { 3.0 } else { 0.1 });
            let size = DVec2::new(from.distance(to), (width * canvas.unit.y).round().max(1.0));
            let degrees = libm::atan2(to.y - from.y, to.x - from.x).to_degrees();
            (Rect::around((from + to) / 2.0, size), degrees)
        }
    };
    let degrees = if degrees.is_finite() { degrees } else { 0.0 };
    canvas.rotated(degrees, area.centre(), |canvas| match &shape.figure {
        Figure::Bar(_, share) => draw_bar(canvas, area, *share, shape.color.unwrap_or(BAR)),
        Figure::Sprite(name, _) => {
            let Some(number) = cx.sprites.find(drawing.words(name)) else {
                return canvas.fill(MISSING, area);
            };
            let sprite = &cx.sprites[number];
            let graphic = sprite.idle.at(cx.moment.milliseconds_since(0)).tinted(color);
            let mirrored = sprite.is_mirrored(shape.faces_left);
            if shape.is_on_screen {
                canvas.put(graphic.flipped(Flip(mirrored.into())), area);
            } else {
                sprite.draw(canvas, graphic, area, mirrored);
            }
        }
        _ => canvas.fill(color, area),
    });
}

/// A framed bar that is `share` full. Only an empty one looks empty, and only a full one full.
pub(crate) fn draw_bar(canvas: &mut Canvas, area: Rect, share: f64, color: Color) {
    let area = Rect::at(area.min.round(), area.size().round().max(DVec2::splat(3.0)));
    let (inside, opacity) = (area.grown(-(area.size().y / 6.0).round()), color.0[3]);
    let dimmed = |color| faded(color, f64::from(opacity) / 255.0);
    canvas.fill(dimmed(BAR_FRAME), area);
    canvas.fill(dimmed(BAR_TRACK), inside);
    if share > 0.0 {
        let DVec2 { x: room, y: height } = inside.size();
        let width = if share < 1.0 { (room * share).min(room - 1.0).max(1.0) } else { room };
        canvas.fill(color, Rect::at(inside.min, DVec2::new(width, height)));
        let shine = Rect::at(inside.min, DVec2::new(width, height / 3.0));
        canvas.fill(dimmed(faded(Color::WHITE, 0.25)), shine);
    }
}
