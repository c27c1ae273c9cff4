use glam::DVec2;
use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};

use super::Palette;
use crate::region::Region;
use gamma_look::art::{Content, Layer, Sprite};

/// An index of a layer's loose tiles or sprites, so that those off screen cost nothing.
pub(crate) struct Scatter(StaticAABB2DIndex<f64>);

/// The memory that searches reuse.
#[derive(Default)]
pub(crate) struct Search {
    stack: Vec<usize>,
    found: Vec<usize>,
}

impl Scatter {
    /// It is empty for any other kind of layer.
    pub(crate) fn new(layer: &Layer, palette: &Palette) -> Self {
        let sprites = match &layer.content {
            Content::Loose(sprites) | Content::Sprites(sprites) => &sprites[..],
            _ => &[],
        };
        let mut index = StaticAABB2DIndexBuilder::new(sprites.len());
        for Region { min, max } in sprites.iter().map(|sprite| reach(sprite, palette)) {
            index.add(min.x, min.y, max.x, max.y);
        }
        Self(index.build().expect("each sprite has been added"))
    }

    /// The numbers of the sprites that may overlap `area` of the layer, in drawing order.
    pub(super) fn find<'a>(&self, area: Region, search: &'a mut Search) -> &'a [usize] {
        let (Region { min, max }, Search { stack, found }) = (area, search);
        found.clear();
        let mut note = |number| found.push(number);
        self.0.visit_query_with_stack(min.x, min.y, max.x, max.y, &mut note, stack);
        found.sort_unstable();
        found
    }
}

/// A box that holds a sprite however it is mirrored or turned, in pixels of art.
fn reach(sprite: &Sprite, palette: &Palette) -> Region {
    let own_size = || palette.get(sprite.cell)?.size;
    let side = sprite.size.or_else(own_size).unwrap_or(DVec2::ONE).abs().max_element();
    let area = Region::at(sprite.position, DVec2::splat(side)).grown(side);
    if area.size().is_finite() { area } else { Region::default() }
}
