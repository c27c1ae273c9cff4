//! Whether a map's own art shows a place. What harms or blocks where it does not gets stock art.

use std::cell::OnceCell;

use gamma_look::art::Content;
use glam::{DVec2, dvec2};

use super::free_space::BoxIndex;
use crate::map::{Layer, Map};
use crate::roles::Role;
use crate::roles::assign::Item;
use crate::roles::words::Words;
use crate::shape::Rect;

/// The art that lies where things collide.
#[derive(Default)]
pub(super) struct Art {
    /// Each layer of tiles; how far left and down a cell may be from what its tile covers; and if it
    /// has a tile in every cell, its commonest, which is the sky.
    grids: Vec<(usize, DVec2, Option<usize>)>,
    sprites: OnceCell<BoxIndex>,
}

fn is_seen(layer: &&Layer) -> bool {
    layer.shows() && layer.art.parallax == DVec2::ONE
}

impl Art {
    pub(super) fn of(map: &Map, items: &[Vec<Item>]) -> Self {
        let grids = map.layers.iter().zip(items).enumerate().filter_map(|(at, (layer, items))| {
            let Content::Grid(grid) = &Some(layer).filter(is_seen)?.art.content else {
                return None;
            };
            let is_full = map.is_filled_by(layer, items.iter().map(|item| item.count).sum());
            let commonest = items.iter().max_by_key(|item| item.count)?.index;
            let sizes = items.iter().filter_map(|item| map.palette.tiles[item.index].art.size);
            let reach = sizes.fold(grid.cell_size, DVec2::max) - grid.cell_size;
            Some((at, reach * dvec2(-1.0, 1.0), is_full.then_some(commonest)))
        });
        Self { grids: grids.collect(), sprites: OnceCell::new() }
    }

    /// A picture, or a background that fills the map, shows a hazard only if there is no other art.
    pub(super) fn shows(&self, map: &Map, area: Rect, is_hazard: bool) -> bool {
        let is_strict = is_hazard && self.grids.iter().any(|(.., sky)| sky.is_none());
        let in_grid = |&(at, reach, sky): &(usize, DVec2, Option<usize>)| {
            let layer = &map.layers[at];
            let is_behind = || Words::of(&layer.metadata.name).role() == Some(Role::Decoration);
            !(is_strict && sky.is_some() && is_behind())
                && layer.tiles_in(area.union(area.moved(reach))).any(|tile| Some(tile) != sky)
        };
        let layers = || map.layers.iter().filter(is_seen);
        self.grids.iter().any(in_grid)
            || !is_strict && layers().any(|it| matches!(it.art.content, Content::Image { .. }))
            || self
                .sprites
                .get_or_init(|| BoxIndex::new(layers().flat_map(|it| it.sprites(map)).collect()))
                .near(area)
                .next()
                .is_some()
    }
}
