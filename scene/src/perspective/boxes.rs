//! Gives a flat picture the sides that make it a box or a ramp.

use gamma_engine::render::{AlphaMode, Shading};
use glam::{DVec2, DVec3, UVec2};

use super::faces::{Face, Order, Style};
use super::{Builder, HAIR};
use crate::graphic::Graphic;
use crate::rect::Rect;
use crate::sprite::{Ramp, Sprite};

/// Where a box lies along z, and what it touches.
#[derive(Clone, Copy)]
pub(super) struct Solid {
    /// The z of its back and of its front.
    pub span: [f64; 2],
    /// Whether a neighbour covers its left, right, bottom and top.
    pub hidden: [bool; 4],
}

/// A graphic that repeats.
#[derive(Clone, Copy)]
struct Pattern {
    graphic: Graphic,
    /// Of one repeat, in units.
    size: DVec2,
}

/// What a box wears, other than in front.
#[derive(Clone, Copy)]
struct Materials {
    top: Pattern,
    /// On the left, the right and the bottom.
    wall: Pattern,
    /// On the first unit of a wall, where there is nothing above that.
    wall_top: Pattern,
}

impl Pattern {
    fn new(graphic: Graphic, texel: DVec2) -> Self {
        Self { graphic, size: graphic.turned(graphic.texels().as_dvec2()) * texel }
    }

    fn face(self, corner: DVec3, across: DVec3, down: DVec3) -> Face {
        let repeats = DVec2::new(across.length(), down.length()) / self.size;
        Face { graphic: self.graphic, corner, across, down, start: DVec2::ZERO, repeats }
    }
}

/// One frame of the 4 by 4 block of automatic edges that begins with `first`.
fn edge_tile(first: Graphic, column: u32, row: u32) -> Graphic {
    first.beside(first.texels() * UVec2::new(column, row), first.texels())
}

impl Builder<'_> {
    /// Makes a box of what was painted last, which is `sprite` showing `graphic`. If that is a picture of
    /// a `ramp` in its box, it makes a wedge.
    pub(super) fn painted_box(
        &mut self,
        sprite: &Sprite,
        graphic: Graphic,
        solid: Solid,
        ramp: Option<(Ramp, Rect)>,
    ) {
        let pictures = std::mem::take(&mut self.composer.pictures);
        if let Some(&first) = pictures.first() {
            let mut last = first;
            for (number, &face) in pictures.iter().enumerate() {
                // An inside corner lies over its tile.
                let is_overlaid = number > 0 && face.area().overlaps(first.area());
                let corner = face.corner + DVec3::Z * if is_overlaid { HAIR } else { 0.0 };
                self.surface(Face { corner, ..face }, solid);
                last = if is_overlaid { last } else { face };
            }
            if let Some((ramp, area)) = ramp {
                let materials = self.materials(sprite, graphic, texel_of(first));
                self.slant(ramp, area, materials, solid);
                // A strip behind the picture closes the gaps between its stairs of texels and the top.
                let (start, slope) = surface_line(ramp, area, solid.span[1] - HAIR);
                let down = DVec3::NEG_Y * 2.0 * texel_of(first).y;
                self.surface(materials.top.face(start, slope, down), solid);
            } else if solid.hidden != [true; 4] {
                let body = self
                    .stats_of(first.graphic)
                    .body_on(first)
                    .union(self.stats_of(last.graphic).body_on(last));
                let materials = self.materials(sprite, graphic, texel_of(first));
                self.sides(body, materials, solid);
            }
        }
        self.composer.pictures = pictures;
    }

    /// Gives sides to a tile of an editor's ground, or a top to the `ramp` and its box that it shows.
    pub(super) fn extrude(&mut self, tile: Face, solid: Solid, ramp: Option<(Ramp, Rect)>) {
        let (stats, texel) = (self.stats_of(tile.graphic), texel_of(tile));
        let wall = Pattern::new(stats.crop(tile.graphic), texel);
        let materials = Materials { top: self.surface_of(tile.graphic), wall, wall_top: wall };
        match ramp {
            Some((ramp, area)) => self.slant(ramp, area, materials, solid),
            None => self.sides(stats.body_on(tile), materials, solid),
        }
    }

    /// Adds a wedge, or for a one-way ramp a slanting board, that wears `sprite` showing `graphic`.
    pub(super) fn ramp(
        &mut self,
        ramp: Ramp,
        sprite: &Sprite,
        graphic: Graphic,
        area: Rect,
        solid: Solid,
    ) {
        let has_edges = sprite.auto_tile.is_some();
        let size = sprite.own_size.filter(|_| !has_edges).unwrap_or(DVec2::ONE);
        let tile = |row| Pattern {
            graphic: if has_edges { edge_tile(graphic, 1, row) } else { graphic },
            size,
        };
        // A top edge lies over the filling, and over the ground below and its inside corners.
        let lead = if has_edges { 2.0 * HAIR } else { 0.0 };
        let solid = Solid { span: [solid.span[0], solid.span[1] + lead], ..solid };
        let (start, slope) = surface_line(ramp, area, solid.span[1]);
        if !ramp.is_thin {
            // Going from its foot, the high end is on the right.
            let (foot, way) = if ramp.rises_left { (area.max.x, -1.0) } else { (area.min.x, 1.0) };
            let corner = DVec3::new(foot, area.max.y, start.z - lead);
            let mut face =
                tile(1).face(corner, DVec3::X * way * area.size().x, DVec3::NEG_Y * area.size().y);
            face.repeats.x *= way;
            let style = self.style(face.graphic, solid);
            self.composer.faces.add_triangle(face, style);
        }
        if ramp.is_thin || has_edges {
            // The top edge runs on over any ground that is under the ramp.
            let [_, _, is_on_ground, _] = solid.hidden;
            let down =
                DVec3::NEG_Y * if is_on_ground && !ramp.is_thin { 1.0 } else { Ramp::THICKNESS };
            let mut face = tile(0).face(start, slope, down);
            face.repeats.x = slope.x / size.x;
            self.surface(face, solid);
        }
        let materials = self.materials(sprite, graphic, size / graphic.texels().as_dvec2());
        self.slant(ramp, area, materials, solid);
    }

    fn materials(&mut self, sprite: &Sprite, graphic: Graphic, texel: DVec2) -> Materials {
        let mut materials = if sprite.auto_tile.is_some() {
            // The pillar has an edge on each side. Without its outlines it makes a wall.
            let mut pillar = |row| {
                let tile = edge_tile(graphic, 3, row);
                let body = self.stats_of(tile).crop(tile);
                let outline = UVec2::X * (body.texels().x / 8);
                Pattern::new(
                    body.part(outline, body.texels() - 2 * outline),
                    graphic.texels().as_dvec2().recip(),
                )
            };
            let (wall_top, wall) = (pillar(0), pillar(1));
            Materials { top: self.surface_of(edge_tile(graphic, 1, 0)), wall, wall_top }
        } else {
            let body = self.stats_of(graphic).crop(graphic);
            let wall = Pattern::new(body, DVec2::splat(texel.y));
            // A picture with air in it is a view from the side, which would look wrong on top.
            let top =
                if body == graphic { Pattern::new(body, texel) } else { self.surface_of(graphic) };
            Materials { top, wall, wall_top: wall }
        };
        if let Some(top) = sprite.top.map(|number| &self.cx.sprites[number]) {
            let graphic = top.idle.at(self.cx.moment.milliseconds_since(0));
            materials.top = Pattern { graphic, size: top.own_size.unwrap_or(DVec2::ONE) };
        }
        materials
    }

    /// The plain colour that the top of a tile of ground has.
    fn surface_of(&mut self, tile: Graphic) -> Pattern {
        Pattern::new(Graphic::flat(self.stats_of(tile).surface).tinted(tile.tint), DVec2::ONE)
    }

    /// Adds the faces of a box that are neither its front nor its back, which is never seen.
    fn sides(&mut self, area: Rect, materials: Materials, solid: Solid) {
        let (Solid { span: [back, front], hidden: [left, right, bottom, top] }, size) =
            (solid, area.size());
        if size.min_element() <= 0.0 || back >= front {
            return;
        }
        let (wide, deep) = (DVec3::X * size.x, DVec3::Z * (front - back));
        let top_left = DVec3::new(area.min.x, area.max.y, back);
        if !top {
            let face = materials.top.face(top_left, wide, deep);
            // The pattern of ground runs on from cell to cell.
            let start = if size.x == 1.0 && area.min.x.fract() == 0.0 {
                area.min.x / materials.top.size.x
            } else {
                0.0
            };
            self.surface(Face { start: DVec2::X * start, ..face }, solid);
        }
        if !bottom {
            self.surface(materials.wall.face(area.min.extend(front), wide, -deep), solid);
        }
        let is_plain = top || materials.wall_top.graphic == materials.wall.graphic;
        let first = if is_plain { 0.0 } else { size.y.min(1.0) };
        for (is_hidden, corner, across) in
            [(left, top_left, deep), (right, area.max.extend(front), -deep)]
        {
            for (pattern, from, to) in
                [(materials.wall_top, 0.0, first), (materials.wall, first, size.y)]
            {
                if !is_hidden && from < to {
                    self.surface(
                        pattern.face(corner - DVec3::Y * from, across, DVec3::Y * (from - to)),
                        solid,
                    );
                }
            }
        }
    }

    /// As [`sides`](Self::sides), for a ramp.
    fn slant(&mut self, ramp: Ramp, area: Rect, materials: Materials, solid: Solid) {
        let Solid { span: [back, front], hidden: [left, right, bottom, _] } = solid;
        let (start, slope) = surface_line(ramp, area, back);
        let face = materials.top.face(start, slope, DVec3::Z * (front - back));
        let size = materials.top.size.x;
        self.surface(
            Face {
                start: DVec2::X * start.x / size,
                repeats: face.repeats.with_x(slope.x / size),
                ..face
            },
            solid,
        );
        if !ramp.is_thin {
            let hidden = [left || !ramp.rises_left, right || ramp.rises_left, bottom, true];
            self.sides(area, materials, Solid { hidden, ..solid });
        }
    }

    fn surface(&mut self, face: Face, solid: Solid) {
        if face.graphic.texels().min_element() > 0 {
            let style = self.style(face.graphic, solid);
            self.composer.faces.add(face, style);
        }
    }

    fn style(&mut self, graphic: Graphic, solid: Solid) -> Style {
        let (alpha, order) = (self.stats_of(graphic).alpha, Order::behind(solid.span[1]));
        Style { alpha, shading: Shading::Diffuse, casts_shadow: alpha != AlphaMode::Blend, order }
    }
}

/// The size of a texel on an upright face, in units.
fn texel_of(face: Face) -> DVec2 {
    face.area().size() / face.graphic.turned(face.graphic.texels().as_dvec2())
}

/// The left end of a ramp's surface at `z`, and the step from there to its right end.
fn surface_line(ramp: Ramp, area: Rect, z: f64) -> (DVec3, DVec3) {
    let (y, rise) = if ramp.rises_left { (area.max.y, -1.0) } else { (area.min.y, 1.0) };
    (DVec3::new(area.min.x, y, z), (area.size() * DVec2::new(1.0, rise)).extend(0.0))
}
