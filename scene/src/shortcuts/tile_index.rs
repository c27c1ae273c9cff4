//! Skips the loose tiles and objects of an editor's layer that are far from the view.
//!
//! It assumes that they never move within their layer, and that none reaches outside the box that
//! [`reach`] gives it.

use gamma_look::art::{Content, Layer, PlacedTile};
use glam::DVec2;

use crate::palette::Palette;
use crate::rect::Rect;
use crate::rect_index::RectIndex;

/// An index of a layer's loose tiles or objects. It is empty for any other kind of layer.
pub(crate) fn index_tiles(layer: &Layer, palette: &Palette) -> RectIndex {
    let sprites = match &layer.content {
        Content::Loose(sprites) | Content::Sprites(sprites) => &sprites[..],
        _ => &[],
    };
    RectIndex::new(sprites.iter().map(|sprite| reach(sprite, palette)))
}

/// A box that holds a sprite however it is mirrored or turned, in pixels of art.
fn reach(sprite: &PlacedTile, palette: &Palette) -> Rect {
    let own_size = || palette.get(sprite.cell)?.size;
    let side = sprite.size.or_else(own_size).unwrap_or(DVec2::ONE).abs().max_element();
    let area = Rect::at(sprite.position, DVec2::splat(side)).grown(side);
    if area.size().is_finite() { area } else { Rect::default() }
}
