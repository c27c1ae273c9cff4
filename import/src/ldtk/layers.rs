//! IntGrid, auto and tile layers.

use gamma_engine::render::{Color, Flip, TexelRect};
use gamma_files::Diagnostic;
use gamma_look::art::{self, Cell, Content, Grid, Paint, PlacedTile};
use glam::{DVec2, dvec2, uvec2};
use rustc_hash::FxHashMap;

use super::Reader;
use super::schema::{LayerDefinition, LayerInstance, TileInstance};
use crate::Result;
use crate::cells::to_cells;
use crate::context::cells_in;
use crate::map::{LayerKind, Tile};
use crate::metadata::Metadata;

/// A layer whose tiles are stacked deeper than this is kept as loose sprites.
const DEEPEST_STACK: usize = 8;

impl Reader<'_, '_, '_> {
    pub(super) fn add_layer(&mut self, mut layer: LayerInstance) -> Result<()> {
        let (values, layer) = (layer.int_grid_csv.take(), &layer);
        let unknown = LayerDefinition::default();
        let definition = self.definitions.layers.get(&layer.layer_def_uid).unwrap_or(&unknown);
        if layer.grid_size == 0 {
            return Err(self.diagnostic(layer, "has a grid size of 0"));
        }
        let art = art::Layer {
            offset: dvec2(layer.offset_x, layer.offset_y),
            opacity: layer.opacity.unwrap_or(1.0).clamp(0.0, 1.0),
            parallax: 1.0 - dvec2(definition.parallax_factor_x, definition.parallax_factor_y),
            visible: layer.visible.unwrap_or(true),
            ..Content::Sprites(Vec::new()).into()
        };
        if let Some(values) = values.filter(|values| !values.is_empty()) {
            let content = Content::Grid(self.values(values, layer, definition)?);
            let visible = art.visible && layer.auto_layer_tiles.is_empty();
            self.push(LayerKind::Values, &layer.identifier, art::Layer { content, visible, ..art });
        }
        let placed = [
            (LayerKind::AutoTiles, &layer.auto_layer_tiles),
            (LayerKind::Tiles, &layer.grid_tiles),
        ];
        for (kind, tiles) in placed {
            for content in self.tiles(layer, tiles)? {
                self.push(kind, &layer.identifier, art::Layer { content, ..art });
            }
        }
        if !layer.entity_instances.is_empty() {
            self.context.budget.objects.spend(layer.entity_instances.len(), &self.place)?;
            let objects = layer.entity_instances.iter().map(|entity| self.entity(entity, layer));
            let objects = objects.collect::<Result<_, _>>()?;
            self.push(LayerKind::Objects, &layer.identifier, art).objects = objects;
        }
        Ok(())
    }

    fn values(
        &mut self,
        values: Vec<u32>,
        layer: &LayerInstance,
        definition: &LayerDefinition,
    ) -> Result<Grid> {
        let needed = self.claim_cells(layer)?;
        if values.len() != needed {
            let what = format!("has {} values, but its size needs {needed}", values.len());
            return Err(self.diagnostic(layer, &what));
        }
        let mut known = FxHashMap::default();
        let cells = to_cells(values, |value| match known.get(&value) {
            Some(&cell) => Ok(cell),
            None => {
                let index = self.add_tile(value_tile(value, &layer.identifier, definition))?;
                Ok(*known.entry(value).or_insert(Cell::new(index, Flip::NONE)))
            }
        });
        Ok(grid_of(layer, cells?))
    }

    /// Tiles may be stacked, so this gives a grid for each depth. If any is off the grid, it gives sprites.
    fn tiles(&mut self, layer: &LayerInstance, tiles: &[TileInstance]) -> Result<Vec<Content>> {
        let tileset = layer.tileset.and_then(|uid| self.definitions.tilesets.get(&uid));
        let Some(tileset) = tileset else { return Ok(Vec::new()) };
        let side = tileset.tile_grid_size;
        let mut sprites = Vec::with_capacity(tiles.len());
        for tile in tiles {
            let texels = TexelRect { x: tile.src[0], y: tile.src[1], width: side, height: side };
            let Some(index) = self.tile(tileset.uid, texels, Some(tile.id))? else { continue };
            let sprite = PlacedTile::new(Cell::new(index, Flip(tile.flips & 3)), tile.px.into());
            let alpha = (tile.alpha.unwrap_or(1.0) * 255.0).round() as u8;
            sprites.push(PlacedTile { tint: Color([255, 255, 255, alpha]), ..sprite });
        }
        let grids = if side == layer.grid_size { self.stack(layer, &sprites)? } else { None };
        Ok(match grids {
            Some(grids) => grids.into_iter().map(Content::Grid).collect(),
            None => vec![Content::Loose(sprites)],
        })
    }

    fn stack(
        &mut self,
        layer: &LayerInstance,
        sprites: &[PlacedTile],
    ) -> Result<Option<Vec<Grid>>> {
        let mut grids = Vec::<Grid>::new();
        for sprite in sprites {
            let at = sprite.position / f64::from(layer.grid_size);
            let inside = at.as_uvec2().as_dvec2() == at
                && at.as_uvec2().cmplt(uvec2(layer.columns, layer.rows)).all();
            if !inside || sprite.tint != Color::WHITE {
                return Ok(None);
            }
            let index = at.y as usize * layer.columns as usize + at.x as usize;
            let free = match grids.iter().position(|grid| grid.cells[index] == Cell::EMPTY) {
                Some(depth) => &mut grids[depth],
                None if grids.len() == DEEPEST_STACK => return Ok(None),
                None => grids.push_mut(grid_of(layer, vec![Cell::EMPTY; self.claim_cells(layer)?])),
            };
            free.cells[index] = sprite.cell;
        }
        Ok(Some(grids))
    }

    /// Counts a layer's cells against the limit, before they take any memory.
    fn claim_cells(&mut self, layer: &LayerInstance) -> Result<usize> {
        let count = cells_in(uvec2(layer.columns, layer.rows));
        self.context.budget.layer_cells.spend(count, &self.place).map(|()| count)
    }

    fn diagnostic(&self, layer: &LayerInstance, what: &str) -> Diagnostic {
        self.place.diagnostic(format!("the layer `{}` {what}", layer.identifier))
    }
}

fn grid_of(layer: &LayerInstance, cells: Vec<Cell>) -> Grid {
    let cell_size = DVec2::splat(layer.grid_size.into());
    Grid { cell_size, columns: layer.columns as usize, cells, ..Grid::default() }
}

/// An IntGrid value as a tile: its name is its class, and its group a tag.
fn value_tile(value: u32, layer: &str, definition: &LayerDefinition) -> Tile {
    let defined = definition.int_grid_values.get(&value.into());
    let color = defined.and_then(|defined| defined.color.parse().ok()).unwrap_or(Color::BLACK);
    let group = defined.and_then(|it| definition.int_grid_values_groups.get(&it.group_uid));
    let metadata = Metadata {
        class: defined.and_then(|defined| defined.identifier.clone()).unwrap_or_default(),
        tags: group.and_then(|group| group.identifier.clone()).into_iter().collect(),
        ..Metadata::default()
    };
    Tile { key: format!("{layer}:{value}"), metadata, ..Tile::plain(Paint::Color(color)) }
}
