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
    grids: Vec<TileLayer>,
    sprites: OnceCell<BoxIndex>,
}

struct TileLayer {
    index: usize,
    /// How far left and down a cell may be from what its tile covers.
    reach: DVec2,
    /// The commonest tile, if every cell has one.
    sky: Option<usize>,
}

fn is_seen(layer: &&Layer) -> bool {
    layer.shows() && layer.art.parallax == DVec2::ONE
}

impl Art {
    pub(super) fn of(map: &Map, items: &[Vec<Item>]) -> Self {
        let grids =
            map.layers.iter().zip(items).enumerate().filter_map(|(index, (layer, items))| {
                let grid = layer.grid().filter(|_| is_seen(&layer))?;
                let is_full = map.is_filled_by(layer, items.iter().map(|item| item.count).sum());
                let commonest = items.iter().max_by_key(|item| item.count)?.index;
                let sizes = items.iter().filter_map(|item| map.palette.tiles[item.index].art.size);
                let reach = sizes.fold(grid.cell_size, DVec2::max) - grid.cell_size;
                let sky = is_full.then_some(commonest);
                Some(TileLayer { index, reach: reach * dvec2(-1.0, 1.0), sky })
            });
        Self { grids: grids.collect(), sprites: OnceCell::new() }
    }

    /// A picture, or a background that fills the map, shows a hazard only if there is no other art.
    pub(super) fn shows(&self, map: &Map, area: Rect, is_hazard: bool) -> bool {
        let is_strict = is_hazard && self.grids.iter().any(|it| it.sky.is_none());
        let in_grid = |&TileLayer { index, reach, sky }: &TileLayer| {
            let layer = &map.layers[index];
            let is_behind = || Words::of(&layer.metadata.name).role() == Some(Role::Decoration);
            !(is_strict && sky.is_some() && is_behind())
                && layer.tiles_in(area.union(area.moved(reach))).any(|tile| Some(tile) != sky)
        };
        let layers = || map.layers.iter().filter(is_seen);
        let sprites = || BoxIndex::new(layers().flat_map(|it| it.sprites(map)).collect());
        self.grids.iter().any(in_grid)
            || !is_strict && layers().any(|it| matches!(it.art.content, Content::Image { .. }))
            || self.sprites.get_or_init(sprites).near(area).next().is_some()
    }
}
