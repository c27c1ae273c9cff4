use std::ops::Range;

use gamma_engine::render::{Color, Quad};
use glam::{BVec2, DVec2, UVec2, Vec2};

use crate::graphic::Graphic;
use crate::math::{ROUNDER, direction, snap, snap_high};
use crate::rect::Rect;

/// Repeats finer than this many pixels are coarsened, so that a distant view stays cheap.
const MIN_REPEAT: f64 = 2.0;
/// Once a canvas holds this many quads, nothing more is repeated on it: one graphic stands for all.
const MAX_QUADS: usize = 4_000_000;

/// How a space of units lies on the screen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewport {
    /// As in a [`Canvas`].
    pub unit: DVec2,
    pub visible: Rect,
}

impl Viewport {
    pub(crate) fn canvas(self, quads: &mut Vec<Quad>) -> Canvas<'_> {
        Canvas::new(quads, self.visible, self.unit)
    }

    /// The pixel of the screen that shows a point.
    pub(crate) fn to_screen(self, point: DVec2) -> DVec2 {
        DVec2::new(point.x, -point.y) * self.unit - self.visible.min
    }

    /// The part of the space that some pixels of the screen show.
    pub(crate) fn to_world(self, pixels: Rect) -> Rect {
        pixels.moved(self.visible.min).scaled(self.unit.recip()).inverted()
    }
}

/// A plane of pixels, y down, part of which is on screen.
///
/// Edges are rounded on the plane, which then moves by whole pixels. So neighbours never part, and
/// still things keep their spacing wherever the camera goes.
pub(crate) struct Canvas<'a> {
    pub quads: &'a mut Vec<Quad>,
    /// How many of the first `quads` only hold room for others. See `shortcuts/loan.rs`.
    pub reserved: usize,
    /// The part that is on screen. Its corners are whole.
    pub visible: Rect,
    /// Pixels to a unit of the world.
    pub unit: DVec2,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(quads: &'a mut Vec<Quad>, visible: Rect, unit: DVec2) -> Self {
        Self { quads, reserved: 0, visible, unit }
    }

    /// The screen itself.
    pub(crate) fn screen(quads: &'a mut Vec<Quad>, size: UVec2) -> Self {
        Self::new(quads, Rect::at(DVec2::ZERO, size.as_dvec2()), DVec2::ONE)
    }

    fn is_full(&self) -> bool {
        self.quads.len() - self.reserved >= MAX_QUADS
    }

    /// A plane that has moved only `parallax` times as far as this one has since the centre of the
    /// screen was at `origin`.
    pub(crate) fn with_parallax(&mut self, parallax: DVec2, origin: DVec2) -> Canvas<'_> {
        let lag = snap((self.visible.centre() - origin) * (1.0 - parallax));
        Canvas { quads: self.quads, visible: self.visible.moved(-lag), ..*self }
    }

    /// Where a box of the world lies on the plane.
    #[inline]
    pub(crate) fn project(&self, world: Rect) -> Rect {
        world.inverted().scaled(self.unit)
    }

    /// Where a point of the world, or a step in it, lies on the plane.
    #[inline]
    pub(crate) fn point(&self, world: DVec2) -> DVec2 {
        DVec2::new(world.x, -world.y) * self.unit
    }

    /// The part of the world that is on screen.
    pub(crate) fn visible_world(&self) -> Rect {
        self.visible.scaled(self.unit.recip()).inverted()
    }

    /// Stretches `graphic` over `area`, unless that is off screen.
    #[inline(always)]
    pub(crate) fn put(&mut self, graphic: Graphic, area: Rect) {
        if area.overlaps(self.visible) {
            let (position, size) = self.on_screen(area);
            self.quads.push(graphic.quad(position, size));
        }
    }

    /// As [`put`](Self::put), but the size is rounded first, so it does not waver as `area` moves.
    pub(crate) fn put_steady(&mut self, graphic: Graphic, area: Rect) {
        self.put(graphic, Rect::at(area.min, snap(area.size())));
    }

    /// The position and the size of the whole pixels of the screen that `area` takes.
    #[inline(always)]
    pub(crate) fn on_screen(&self, area: Rect) -> (Vec2, Vec2) {
        let (min, max) = (snap_high(area.min), snap_high(area.max));
        ((min - (self.visible.min + ROUNDER)).as_vec2(), (max - min).as_vec2())
    }

    /// Calls `draw`, and turns what it drew by `degrees` clockwise about `pivot`.
    #[inline(always)]
    pub(crate) fn rotated(&mut self, degrees: f64, pivot: DVec2, draw: impl FnOnce(&mut Canvas)) {
        if degrees == 0.0 { draw(self) } else { self.turned(degrees, pivot, draw) }
    }

    #[inline(never)]
    fn turned(&mut self, degrees: f64, pivot: DVec2, draw: impl FnOnce(&mut Canvas)) {
        let (start, turn) = (self.quads.len(), direction(degrees));
        // Whatever will turn into view starts within this square.
        let centre = pivot + turn.with_y(-turn.y).rotate(self.visible.centre() - pivot);
        let square = Rect::around(centre, DVec2::splat(self.visible.size().length() + 2.0));
        let visible = Rect { min: snap(square.min), max: snap(square.max) };
        draw(&mut Canvas { quads: self.quads, visible, ..*self });
        for quad in &mut self.quads[start..] {
            let half = quad.size.as_dvec2() / 2.0;
            let centre = pivot + turn.rotate(visible.min + quad.position.as_dvec2() + half - pivot);
            quad.position = (centre - half - self.visible.min).as_vec2();
            quad.rotation = degrees.to_radians() as f32;
        }
    }

    /// Calls `draw` for `area`, or for each visible copy of it along the axes that are `endless`.
    pub(crate) fn copies(
        &mut self,
        area: Rect,
        endless: BVec2,
        mut draw: impl FnMut(&mut Self, Rect),
    ) {
        let endless = endless & BVec2::splat(!self.is_full());
        let step = area.size().max(DVec2::splat(MIN_REPEAT));
        let size = DVec2::select(endless, step, area.size());
        let [columns, rows] = steps_across(self.visible, area.min, step);
        for row in if endless.y { rows } else { 0..1 } {
            for column in if endless.x { columns.clone() } else { 0..1 } {
                draw(self, Rect::at(area.min + step * DVec2::new(column as f64, row as f64), size));
            }
        }
    }

    /// Fills `area` from its top-left corner with copies of `graphic`, cutting the last ones short.
    pub(crate) fn repeat(&mut self, graphic: Graphic, area: Rect, texel: DVec2) {
        if self.is_full() {
            return self.put(graphic, area);
        }
        let step = (graphic.texels().as_dvec2() * texel).max(DVec2::splat(MIN_REPEAT));
        let whole = steps_across(area, area.min, step);
        let [columns, rows] = steps_across(self.visible, area.min, step);
        for row in rows.start.max(0)..rows.end.min(whole[1].end) {
            for column in columns.start.max(0)..columns.end.min(whole[0].end) {
                let min = area.min + step * DVec2::new(column as f64, row as f64);
                let piece = Rect { min, max: (min + step).min(area.max) };
                let texels = snap(piece.size() / texel).as_uvec2().max(UVec2::ONE);
                self.put(graphic.part(UVec2::ZERO, texels), piece);
            }
        }
    }

    /// Keeps a margin of `border` texels at each edge of `area`, and repeats what lies between.
    pub(crate) fn nine_slice(&mut self, graphic: Graphic, area: Rect, texel: DVec2, border: UVec2) {
        let texels = graphic.texels();
        let border = border.min(texels.saturating_sub(UVec2::ONE) / 2);
        let margin = (border.as_dvec2() * texel).min(area.size() / 2.0);
        let cuts = [UVec2::ZERO, border, texels - border, texels];
        let lines = [area.min, area.min + margin, area.max - margin, area.max];
        for (row, column) in (0..9).map(|slice| (slice / 3, slice % 3)) {
            let [from, to] = [0, 1].map(|n| UVec2::new(cuts[column + n].x, cuts[row + n].y));
            let [min, max] = [0, 1].map(|n| DVec2::new(lines[column + n].x, lines[row + n].y));
            // A box too small for its margins squeezes them.
            let squeezed = (max - min) / (to - from).as_dvec2();
            let texel = DVec2::select(BVec2::new(column == 1, row == 1), texel, squeezed);
            if min.cmplt(max).all() {
                self.repeat(graphic.part(from, to - from), Rect { min, max }, texel);
            }
        }
    }

    /// Fills `area` with a flat colour.
    pub(crate) fn fill(&mut self, color: Color, area: Rect) {
        self.put(Graphic::flat(color), area);
    }

    /// Draws a line `width` pixels thick just inside `area`.
    pub(crate) fn outline(&mut self, color: Color, area: Rect, width: f64) {
        let inner = area.grown(-width);
        self.fill(color, Rect { max: DVec2::new(area.max.x, inner.min.y), ..area });
        self.fill(color, Rect { min: DVec2::new(area.min.x, inner.max.y), ..area });
        let side = DVec2::new(width, inner.size().y);
        self.fill(color, Rect::at(DVec2::new(area.min.x, inner.min.y), side));
        self.fill(color, Rect::at(DVec2::new(inner.max.x, inner.min.y), side));
    }
}

/// The columns and the rows that `area` reaches of a grid with a corner at `origin`.
pub(crate) fn steps_across(area: Rect, origin: DVec2, step: DVec2) -> [Range<i64>; 2] {
    let first = ((area.min - origin) / step).floor();
    let end = ((area.max - origin) / step - 1e-9).ceil();
    [first.x as i64..end.x as i64, first.y as i64..end.y as i64]
}
