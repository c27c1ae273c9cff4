//! IntGrid, auto and tile layers.

use gamma_engine::render::{Color, Flip, TexelRect};
use gamma_files::Diagnostic;
use gamma_look::art::{self, Cell, Content, Grid, Paint, PlacedTile};
use glam::{BVec2, DVec2, dvec2, uvec2};
use rustc_hash::FxHashMap;

use super::schema::{LayerDefinition, LayerInstance, TileInstance};
use super::stack::Stack;
use super::{Picture, Reader};
use crate::Result;
use crate::cell_lists::CellLists;
use crate::cells::{parse_csv, to_cells};
use crate::context::cells_in;
use crate::map::{LayerKind, Tile};
use crate::metadata::Metadata;
use crate::shape::Rect;

impl Reader<'_, '_, '_> {
    pub(super) fn add_layer(&mut self, layer: &LayerInstance, file: &CellLists) -> Result<()> {
        let unknown = LayerDefinition::default();
        let definition = self.definitions.layers.get(&layer.layer_def_uid).unwrap_or(&unknown);
        if layer.grid_size == 0 {
            return Err(self.diagnostic(layer, "has a grid size of 0"));
        }
        let art = art::Layer {
            offset: dvec2(layer.offset_x, layer.offset_y),
            opacity: layer.opacity.unwrap_or(1.0).clamp(0.0, 1.0),
            parallax: 1.0 - dvec2(definition.parallax_factor_x, definition.parallax_factor_y),
            parallax_scale: definition
                .parallax_scaling
                .then(|| (1.0 - definition.parallax_factor_x).max(0.01)),
            visible: layer.visible.unwrap_or(true),
            ..Content::Sprites(Vec::new()).into()
        };
        let values = layer.int_grid_csv.and_then(|[number]| file.list(number));
        if let Some(values) = values.as_ref().map(|it| it.text().trim()).filter(|it| !it.is_empty())
        {
            let content = Content::Grid(self.values(values, layer, definition)?);
            let visible = art.visible && layer.auto_layer_tiles.is_empty();
            self.push(LayerKind::Values, &layer.identifier, art::Layer { content, visible, ..art });
        }
        let placed = [
            (LayerKind::AutoTiles, &layer.auto_layer_tiles),
            (LayerKind::Tiles, &layer.grid_tiles),
        ];
        for (kind, tiles) in placed {
            for (alpha, content) in self.tiles(layer, definition, tiles)? {
                let opacity = art.opacity * (f32::from(alpha) / 255.0);
                self.push(kind, &layer.identifier, art::Layer { content, opacity, ..art });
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
        csv: &str,
        layer: &LayerInstance,
        definition: &LayerDefinition,
    ) -> Result<Grid> {
        let needed = self.claim_cells(layer)?;
        let damaged = |why| self.diagnostic(layer, &format!("is damaged: {why}"));
        let values = parse_csv(csv, needed).map_err(damaged)?;
        if values.len() != needed {
            let what =
                format!("has {} values, but its size needs {needed}", csv.split(',').count());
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

    /// The tiles as grids, each with its opacity. Any that are stacked too deep follow, loose.
    fn tiles(
        &mut self,
        layer: &LayerInstance,
        definition: &LayerDefinition,
        tiles: &[TileInstance],
    ) -> Result<Vec<(u8, Content)>> {
        if tiles.is_empty() {
            return Ok(Vec::new());
        }
        let (size, cell_size) = (uvec2(layer.columns, layer.rows), f64::from(layer.grid_size));
        self.context.budget.layer_cells.check(cells_in(size), &self.place)?;
        let (mut stack, mut loose) = (Stack::new(size, cell_size), Vec::new());
        let tileset = layer.tileset.and_then(|uid| self.definitions.tilesets.get(&uid));
        let side = tileset.map_or(layer.grid_size, |it| it.tile_grid_size);
        let (spare, pivot) =
            (cell_size - f64::from(side), dvec2(definition.tile_pivot_x, definition.tile_pivot_y));
        for tile in tiles {
            // A tile is mirrored together with its cell.
            let mirrored = BVec2::new(tile.flips & 1 != 0, tile.flips & 2 != 0);
            let corner = DVec2::from(tile.px) + DVec2::select(mirrored, 1.0 - pivot, pivot) * spare;
            let area = Rect::at(corner, DVec2::splat(side.into()));
            let Some(at) = stack.cell_of(area) else { continue };
            let offset = corner - at.as_dvec2() * cell_size - dvec2(0.0, spare);
            let [x, y] = tile.src.map(|it| it.try_into().unwrap_or(u16::MAX));
            let (texels, offset) = (
                TexelRect { x, y, width: side, height: side },
                offset.to_array().map(f64::to_bits),
            );
            let picture = Picture { tileset: layer.tileset, texels, id: Some(tile.id), offset };
            let Some(index) = self.tile(picture)? else { continue };
            let cell = Cell::new(index, Flip(tile.flips & 3));
            let alpha = (tile.alpha.unwrap_or(1.0) * 255.0).round() as u8;
            let Some((depth, index)) = stack.room_for(area, at, alpha) else {
                loose.push(PlacedTile {
                    tint: Color([255, 255, 255, alpha]),
                    ..PlacedTile::new(cell, corner)
                });
                continue;
            };
            if depth == stack.grids.len() {
                stack.grids.push((alpha, vec![Cell::EMPTY; self.claim_cells(layer)?]));
            }
            stack.grids[depth].1[index] = cell;
        }
        let grids = stack
            .grids
            .into_iter()
            .map(|(alpha, cells)| (alpha, Content::Grid(grid_of(layer, cells))));
        Ok(grids.chain((!loose.is_empty()).then_some((u8::MAX, Content::Loose(loose)))).collect())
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
    let group = defined.and_then(|it| definition.int_grid_values_groups.get(&it.group_uid?));
    let metadata = Metadata {
        class: defined.and_then(|defined| defined.identifier.clone()).unwrap_or_default(),
        tags: group.and_then(|group| group.identifier.clone()).into_iter().collect(),
        ..Metadata::default()
    };
    Tile { key: format!("{layer}:{value}"), metadata, ..Tile::plain(Paint::Color(color)) }
}
