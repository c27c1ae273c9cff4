//! Skips the loose tiles and objects of an editor's layer that are far from the view.
//!
//! It assumes that they never move within their layer, and that none reaches outside the box that
//! [`reach`] gives it.

use glam::DVec2;
use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};

use crate::palette::Palette;
use crate::rect::Rect;
use gamma_look::art::{Content, Layer, PlacedTile};

/// A packed R-tree of a layer's loose tiles or objects.
pub(crate) struct TileIndex(StaticAABB2DIndex<f64>);

/// The memory that searches reuse.
#[derive(Default)]
pub(crate) struct TileSearch {
    stack: Vec<usize>,
    found: Vec<usize>,
}

impl TileIndex {
    /// It is empty for any other kind of layer.
    pub(crate) fn new(layer: &Layer, palette: &Palette) -> Self {
        let sprites = match &layer.content {
            Content::Loose(sprites) | Content::Sprites(sprites) => &sprites[..],
            _ => &[],
        };
        let mut index = StaticAABB2DIndexBuilder::new(sprites.len());
        for Rect { min, max } in sprites.iter().map(|sprite| reach(sprite, palette)) {
            index.add(min.x, min.y, max.x, max.y);
        }
        Self(index.build().expect("each sprite has been added"))
    }

    /// The numbers of the sprites that may overlap `area` of the layer, in drawing order.
    pub(crate) fn find<'a>(&self, area: Rect, search: &'a mut TileSearch) -> &'a [usize] {
        let (Rect { min, max }, TileSearch { stack, found }) = (area, search);
        found.clear();
        let mut note = |number| found.push(number);
        self.0.visit_query_with_stack(min.x, min.y, max.x, max.y, &mut note, stack);
        found.sort_unstable();
        found
    }
}

/// A box that holds a sprite however it is mirrored or turned, in pixels of art.
fn reach(sprite: &PlacedTile, palette: &Palette) -> Rect {
    let own_size = || palette.get(sprite.cell)?.size;
    let side = sprite.size.or_else(own_size).unwrap_or(DVec2::ONE).abs().max_element();
    let area = Rect::at(sprite.position, DVec2::splat(side)).grown(side);
    if area.size().is_finite() { area } else { Rect::default() }
}
