//! Whether a map's own art shows a place. What harms or blocks where it does not gets stock art.

use std::cell::OnceCell;

use gamma_look::art::Content;
use glam::{DVec2, dvec2};

use super::free_space::BoxIndex;
use crate::map::{Layer, Map};
use crate::roles::words::Words;
use crate::roles::{Item, Role};
use crate::shape::Rect;

/// The art that lies where things collide.
pub(super) struct Art<'m> {
    map: &'m Map,
    /// Each layer of tiles, how far left and down a cell may be from what its tile covers, and its
    /// sky. That is the commonest tile, if every cell has one.
    grids: Vec<(&'m Layer, DVec2, Option<usize>)>,
    sprites: OnceCell<BoxIndex>,
}

fn is_seen(layer: &&Layer) -> bool {
    layer.shows() && layer.art.parallax == DVec2::ONE
}

impl<'m> Art<'m> {
    pub(super) fn of(map: &'m Map, items: &[Item<'m>]) -> Self {
        let grids = items.chunk_by(|a, b| a.number == b.number).filter_map(|items| {
            let layer = Some(items[0].layer).filter(is_seen)?;
            let is_full = map.is_filled_by(layer, items.iter().map(|item| item.count).sum());
            let (cell, commonest) =
                (layer.grid()?.cell_size, items.iter().max_by_key(|it| it.count)?);
            let sizes = items.iter().filter_map(|item| map.palette.tiles[item.index].art.size);
            let reach = (sizes.fold(cell, DVec2::max) - cell) * dvec2(-1.0, 1.0);
            Some((layer, reach, is_full.then_some(commonest.index)))
        });
        Self { map, grids: grids.collect(), sprites: OnceCell::new() }
    }

    /// A picture, or a background that fills the map, shows a hazard only if there is no other art.
    pub(super) fn shows(&self, area: Rect, is_hazard: bool) -> bool {
        let is_strict = is_hazard && self.grids.iter().any(|(.., sky)| sky.is_none());
        let in_grid = |&(layer, reach, sky): &(&Layer, DVec2, Option<usize>)| {
            let is_behind = || Words::of(&layer.metadata.name).role() == Some(Role::Decoration);
            !(is_strict && sky.is_some() && is_behind())
                && layer.tiles_in(area.union(area.moved(reach))).any(|tile| Some(tile) != sky)
        };
        let layers = || self.map.layers.iter().filter(is_seen);
        let sprites = || BoxIndex::new(layers().flat_map(|it| it.sprites(self.map)).collect());
        self.grids.iter().any(in_grid)
            || !is_strict && layers().any(|it| matches!(it.art.content, Content::Image { .. }))
            || self.sprites.get_or_init(sprites).near(area).next().is_some()
    }
}
