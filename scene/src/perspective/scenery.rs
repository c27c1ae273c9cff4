//! Backgrounds and an editor's layers in perspective.
//!
//! What has no place along z is a backdrop: it is drawn flat behind everything, with its parallax.

use gamma_engine::Layers;
use gamma_engine::render::Color;
use gamma_look::Background;
use glam::{DVec2, DVec3};

use super::boxes::Solid;
use super::faces::{Face, Order, Style};
use super::{Builder, HAIR};
use crate::backdrop::{draw_background, each_copy};
use crate::canvas::Canvas;
use crate::depth::Depth;
use crate::entities::placement::{SCENERY_REACH, scenery_z};
use crate::entities::{Appearance, Drawable, Placement};
use crate::layers::draw_layer;
use crate::prepared::Layer;
use crate::rect::Rect;
use crate::sprite::{Ramp, SpriteSet};
use crate::state::SceneState;
use crate::world::NameQueries;

impl Builder<'_> {
    pub(super) fn scenery(&mut self, state: &mut SceneState, backdrop: &mut Canvas) {
        let (cx, SceneState { ground, names, search, .. }) = (self.cx, state);
        let first_ground = cx.prepared.layers.iter().position(|(_, layer)| match layer {
            Layer::Art(number, _) => ground.shown_by(cx, *number).is_some(),
            Layer::Background(..) => false,
        });
        for (at, &(z, ref layer)) in cx.prepared.layers.iter().enumerate() {
            let (number, index) = match layer {
                Layer::Background(it, sprite) => {
                    self.background(it, *sprite, backdrop, names);
                    continue;
                }
                Layer::Art(number, index) => (*number, index),
            };
            let (is_ground, changes) =
                (ground.shown_by(cx, number).is_some(), ground.of(cx, number));
            let mut draw =
                |canvas: &mut Canvas| draw_layer(cx, canvas, number, index, search, changes);
            let z = scenery_z(z);
            let has_parallax = cx.look.art.layers[number].parallax != DVec2::ONE;
            if has_parallax && z <= 0.0 {
                draw(backdrop);
            } else if first_ground.is_some_and(|first| at < first) {
                // It is the wall behind the ground, and takes the ground's shadow.
                let back = self.composer.kinds.iter().map(|kind| kind.span[0]).fold(z, f64::min);
                self.cards(Order::behind(back), false, draw);
            } else {
                self.paint([z - 1.0, z], draw);
                self.tiles(is_ground, first_ground.is_some() && !has_parallax);
            }
        }
    }

    /// Adds the tiles of an editor's layer, which were painted last. If it `clings`, those that lie
    /// on a box of the tile map go on its front; and if it `is_ground`, they make its sides too.
    fn tiles(&mut self, is_ground: bool, clings: bool) {
        let (pictures, grid) = (std::mem::take(&mut self.composer.pictures), self.grid());
        for &tile in &pictures {
            let cell = grid.cell_at(tile.area().centre());
            let value = self.value_at(grid, cell);
            let (kind, mut z) = (self.composer.kinds[value], tile.corner.z);
            let extrudes = is_ground && tile.across == DVec3::X * tile.across.x;
            if clings && kind.is_box {
                let solid = self.solid_at(grid, cell, value);
                z = z.max(solid.span[1]);
                if extrudes && solid.hidden != [true; 4] {
                    self.extrude(tile, solid, kind.appearance.wedge.map(|it| (it, tile.area())));
                }
            } else if extrudes && let Some(front) = self.slope_under(tile) {
                z = z.max(front);
            }
            let style = Style::card(Order::behind(z), is_ground);
            self.composer.faces.add(Face { corner: tile.corner.with_z(z), ..tile }, style);
        }
        self.composer.pictures = pictures;
    }

    /// An editor's slopes are entities. This gives a top to any that `tile` shows, and gives the z of
    /// its front.
    fn slope_under(&mut self, tile: Face) -> Option<f64> {
        let (cx, area, mut span, mut ends) = (self.cx, tile.area(), None, None::<[Rect; 2]>);
        cx.world.each_overlapping(area.grown(-HAIR).into(), Layers::ALL, |entity, bounds| {
            if entity.is_slope() {
                let (sprite, depth) =
                    (&cx.sprites[SpriteSet::INVISIBLE], Depth::of(entity.spec(), None));
                span = Some(Placement::of(entity, sprite, depth).span(self.extent));
                let columns = entity.boxes(bounds).map(Rect::from);
                for it in columns.filter(|it| it.overlaps(area) && it.max.y <= area.max.y + HAIR) {
                    let [left, right] = ends.get_or_insert([it; 2]);
                    *left = if it.min.x < left.min.x { it } else { *left };
                    *right = if it.max.x > right.max.x { it } else { *right };
                }
            }
        });
        let solid = Solid { span: span?, hidden: [true; 4] };
        if let Some([left, right]) = ends {
            let tops = [left.max.with_x(left.min.x), right.max];
            let slope = Rect { min: tops[0].min(tops[1]), max: tops[0].max(tops[1]) };
            let ramp =
                Ramp { rises_left: left.max.y > right.max.y, is_thin: true, least_depth: 0.0 };
            self.extrude(tile, solid, Some((ramp, slope)));
        }
        Some(solid.span[1])
    }

    /// Adds a background to the backdrop, or as cards, or as a model wherever it would be a card.
    fn background(
        &mut self,
        background: &Background,
        (sprite, tint): (usize, Color),
        backdrop: &mut Canvas,
        names: &mut NameQueries,
    ) {
        let (cx, own) = (self.cx, &self.cx.sprites[sprite]);
        let mut draw =
            |canvas: &mut Canvas| draw_background(cx, canvas, background, (sprite, tint), names);
        let Some(model) = &own.model else {
            // One with parallax looks far off already, and one in front must not reach the camera.
            let is_placed = |z: &f64| *z >= -SCENERY_REACH || background.parallax.is_none();
            return match background.z.filter(is_placed) {
                Some(z) => {
                    let z = if z > 0.0 { scenery_z(z) } else { z };
                    self.cards(Order::behind(z + own.offset_z), false, draw)
                }
                None => draw(backdrop),
            };
        };
        let z = background.z.unwrap_or(self.extent.furthest - 1.0) + own.offset_z;
        let viewport = self.lens.viewport(z - own.overhang(DVec2::ONE));
        let appearance =
            Appearance { sprite, tint, placement: Placement::at(z), ..Appearance::default() };
        each_copy(
            cx,
            &mut viewport.canvas(&mut Vec::new()),
            background,
            own,
            names,
            |canvas, area| {
                let area = viewport.to_world(area.moved(-canvas.visible.min));
                self.model(model, Drawable::idle(cx, appearance, area));
            },
        );
    }
}
