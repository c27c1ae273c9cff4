//! A level as either editor describes it. Pixels, with y pointing down.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;

use gamma_engine::render::{Color, Flip, TexelRect};
use gamma_files::{Diagnostic, Place};
use gamma_look::Assets;
use gamma_look::art::{self, ArtImage, Cell, Content, Paint, PlacedTile};
use glam::{DVec2, UVec2, dvec2, uvec2};
use indexmap::IndexSet;

use crate::Result;
use crate::metadata::Metadata;
use crate::shape::{Rect, Shape};

/// Units from a map's origin, far outside the world, up to which all sums are finite and every
/// cell has an `i32`. Scenery may lie anywhere within it.
const FARTHEST: f64 = 1e9;

/// One level.
#[derive(Default)]
pub(crate) struct Map {
    pub name: String,
    /// The map's file, or an LDtk project's with `#` and the level's iid.
    pub path: PathBuf,
    pub place: Place,
    /// Pixels to a unit.
    pub unit: f64,
    /// Where play happens.
    pub bounds: Rect,
    /// What a picture of the tiles alone shows.
    pub picture: Rect,
    pub parallax_origin: DVec2,
    pub background: Option<Color>,
    pub in_world: Option<WorldPosition>,
    pub palette: Palette,
    /// From back to front.
    pub layers: Vec<Layer>,
}

impl Map {
    pub(crate) fn objects(&self) -> impl Iterator<Item = &Object> {
        self.layers.iter().flat_map(|layer| &layer.objects)
    }

    /// Whether a layer that has `count` tiles has one in every cell, and so no room to play in.
    pub(crate) fn is_filled_by(&self, layer: &Layer, count: usize) -> bool {
        let Some(grid) = layer.grid() else { return false };
        let cells = self.bounds.size() / grid.cell_size;
        layer.kind != LayerKind::Values && cells.y > 4.0 && count as f64 >= cells.element_product()
    }

    /// Refuses anything that lies absurdly far away.
    pub(crate) fn check_reach(&self) -> Result<()> {
        let is_near = |point: &DVec2| point.abs().cmple(DVec2::splat(FARTHEST * self.unit)).all();
        let check = |points: &[DVec2], place: &Place| {
            points.iter().all(is_near).then_some(()).ok_or_else(|| outside_the_world(place))
        };
        for layer in &self.layers {
            check(&[layer.art.offset], &layer.place)?;
            for object in &layer.objects {
                let mut shapes = object.shapes.iter().chain([&object.outline]);
                shapes.try_for_each(|shape| check(&shape.points(), &object.place))?;
            }
        }
        for tile in &self.palette.tiles {
            check(&[tile.art.offset], &self.place)?;
            tile.shapes.iter().try_for_each(|(_, shape)| check(&shape.points(), &self.place))?;
        }
        let position = self.in_world.map_or(DVec2::ZERO, |in_world| in_world.position);
        check(&[position, self.bounds.min, self.bounds.max], &self.place)
    }
}

pub(crate) fn outside_the_world(place: &Place) -> Diagnostic {
    place.diagnostic("this reaches outside the world, whose limit is 50,000 units each way")
}

/// Where a level lies in a Tiled or LDtk world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WorldPosition {
    /// Levels are neighbours only within one world, and at one depth.
    pub plane: (usize, i64),
    /// Where the level's pixel (0, 0) lies in the world.
    pub position: DVec2,
    /// The levels are a list: the author never lined their edges up.
    pub listed: bool,
}

/// The tiles that a map uses, and the images that they are cut from.
#[derive(Default)]
pub(crate) struct Palette {
    pub images: IndexSet<ArtImage>,
    pub tiles: Vec<Tile>,
    /// The opaque bounds of each part of an image that has been measured.
    painted: RefCell<HashMap<(usize, TexelRect), Option<Rect>>>,
}

impl Palette {
    /// Adds a tile, and gives its index.
    pub(crate) fn add(&mut self, tile: Tile) -> u32 {
        self.tiles.push(tile);
        self.tiles.len() as u32 - 1
    }

    /// Every cell of its tiles has a [`slot`] below this.
    pub(crate) fn slots(&self) -> usize {
        slot(Cell::new(self.tiles.len() as u32, Flip::NONE))
    }

    /// Adds a tile that has no metadata, and gives it a place of its own.
    pub(crate) fn place(&mut self, paint: Paint, at: DVec2, size: Option<DVec2>) -> PlacedTile {
        let cell = Cell::new(self.add(Tile::plain(paint)), Flip::NONE);
        PlacedTile { size, ..PlacedTile::new(cell, at) }
    }

    /// The part of a tile that is not transparent, in its own texels.
    pub(crate) fn painted(&self, tile: &Tile, assets: &Assets) -> Option<Rect> {
        let Paint::Image { image, source: Some(source) } = tile.art.paint else { return None };
        let measure = || painted_part(&self.images[image], source, assets);
        *self.painted.borrow_mut().entry((image, source)).or_insert_with(measure)
    }

    /// A still copy of another palette's tile.
    pub(crate) fn copy_tile(&mut self, from: &Self, tile: usize) -> u32 {
        let mut paint = from.tiles[tile].art.paint.clone();
        if let Paint::Image { image, .. } = &mut paint {
            *image = self.images.insert_full(from.images[*image].clone()).0;
        }
        self.add(Tile::plain(paint))
    }
}

fn painted_part(image: &ArtImage, source: TexelRect, assets: &Assets) -> Option<Rect> {
    let (pixels, corner) = (assets.image(&image.path)?, uvec2(source.x.into(), source.y.into()));
    let size = uvec2(pixels.width(), pixels.height()).saturating_sub(corner);
    let size = size.min(uvec2(source.width.into(), source.height.into()));
    let shows = |at: &UVec2| {
        let color = pixels.pixel(corner.x + at.x, corner.y + at.y);
        color.0[3] > 0 && Some(color) != image.color_key
    };
    let texels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y)));
    texels.filter(shows).map(|at| Rect::at(at.as_dvec2(), DVec2::ONE)).reduce(Rect::union)
}

/// A tile of a tileset, or a value of an IntGrid.
#[derive(Clone)]
pub(crate) struct Tile {
    pub art: art::Tile,
    /// How `game.toml` names it: its tileset or IntGrid layer, a colon, and its number.
    pub key: String,
    pub metadata: Metadata,
    /// Its collision shapes, from its top-left corner, at its drawn size.
    pub shapes: Vec<(Metadata, Shape)>,
}

impl Tile {
    pub(crate) fn plain(art: impl Into<art::Tile>) -> Self {
        Self { art: art.into(), key: "".into(), metadata: Metadata::default(), shapes: Vec::new() }
    }

    /// About how much memory a copy takes.
    pub(crate) fn bytes(&self) -> usize {
        let shapes = self.shapes.iter().map(|(metadata, shape)| metadata.bytes() + shape.bytes());
        let frames = self.art.animation.len() * size_of::<Self>();
        self.key.len() + self.metadata.bytes() + frames + shapes.sum::<usize>()
    }

    /// Its size in its image. A flat colour has none.
    pub(crate) fn texel_size(&self) -> Option<DVec2> {
        let Paint::Image { source: Some(texels), .. } = self.art.paint else { return None };
        Some(dvec2(texels.width.into(), texels.height.into()))
    }
}

/// A layer, with the effects of its groups worked in.
pub(crate) struct Layer {
    pub kind: LayerKind,
    pub metadata: Metadata,
    pub place: Place,
    /// The objects' sprites are not here yet, since some will be drawn by entities.
    pub art: art::Layer,
    /// In drawing order. Their shapes include the layer's offset, and their sprites do not.
    pub objects: Vec<Object>,
}

impl Layer {
    pub(crate) fn grid(&self) -> Option<&art::Grid> {
        if let Content::Grid(grid) = &self.art.content { Some(grid) } else { None }
    }

    pub(crate) fn cells(&self) -> &[Cell] {
        self.grid().map_or(&[], |grid| &grid.cells)
    }

    /// The box of a cell of its grid.
    pub(crate) fn cell_area(&self, index: usize) -> Rect {
        let Some(grid) = self.grid() else { return Rect::default() };
        let at = dvec2((index % grid.columns) as f64, (index / grid.columns) as f64);
        Rect::at(self.art.offset + at * grid.cell_size, grid.cell_size)
    }

    /// The tiles of its grid that touch a box. In a very large box, some rows and columns are skipped.
    pub(crate) fn tiles_in(&self, area: Rect) -> impl Iterator<Item = usize> {
        const MOST: usize = 256;
        self.grid().into_iter().flat_map(move |grid| {
            let size = dvec2(grid.columns as f64, (grid.cells.len() / grid.columns.max(1)) as f64);
            let cell = |pixel: DVec2| ((pixel - self.art.offset) / grid.cell_size).floor();
            let [low, high] =
                [cell(area.min), cell(area.max) + 1.0].map(|it| it.max(DVec2::ZERO).min(size));
            let [columns, rows] = [0, 1].map(|axis| low[axis] as usize..high[axis] as usize);
            let across = columns.clone().step_by(columns.len() / 16 + 1);
            let down = rows.clone().step_by(rows.len() * across.len() / MOST + 1);
            down.flat_map(move |y| {
                across.clone().filter_map(move |x| grid.cells[y * grid.columns + x].tile())
            })
        })
    }

    /// The boxes of its pictures that keep to no grid: loose tiles, and objects that show a tile.
    pub(crate) fn sprites(&self, map: &Map) -> impl Iterator<Item = Rect> {
        let loose = if let Content::Loose(tiles) = &self.art.content { &tiles[..] } else { &[] };
        let loose = loose.iter().filter_map(|it| {
            let size = it.size.or(map.palette.tiles[it.cell.tile()?].texel_size())?;
            Some(Rect::at(it.position + self.art.offset, size))
        });
        let objects = self.objects.iter().filter(|it| it.visible && it.sprite.is_some());
        loose.chain(objects.map(|object| object.outline.bounds()))
    }

    /// Whether the editor shows it.
    pub(crate) fn shows(&self) -> bool {
        self.art.visible && self.art.opacity > 0.0
    }

    /// An object's sprite, with the layer's offset.
    pub(crate) fn sprite_of(&self, object: &Object) -> Option<PlacedTile> {
        object.sprite.map(|it| PlacedTile { position: it.position + self.art.offset, ..it })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LayerKind {
    /// Tiles that the author placed.
    Tiles,
    /// Tiles that rules derived from an IntGrid: only their own metadata gives them a role.
    AutoTiles,
    /// An IntGrid.
    Values,
    Objects,
    Image,
}

/// A Tiled object, or an LDtk entity.
#[derive(Clone)]
pub(crate) struct Object {
    /// What links to it hold: Tiled's id, or LDtk's iid.
    pub key: String,
    pub metadata: Metadata,
    pub place: Place,
    pub outline: Shape,
    /// Its tile's collision shapes.
    pub shapes: Vec<Shape>,
    pub sprite: Option<PlacedTile>,
    /// A faint box, for a decoration whose picture is built into the editor.
    pub placeholder: Option<PlacedTile>,
    pub visible: bool,
    /// Words for people to read, which mean nothing to the game.
    pub is_text: bool,
}

impl Object {
    /// About how much memory its metadata and shapes take.
    pub(crate) fn bytes(&self) -> usize {
        self.metadata.bytes()
            + self.shapes.iter().chain([&self.outline]).map(Shape::bytes).sum::<usize>()
    }

    /// What it collides with: its tile's shapes, or else its outline.
    pub(crate) fn solid_shapes(&self) -> &[Shape] {
        if self.shapes.is_empty() { std::slice::from_ref(&self.outline) } else { &self.shapes }
    }

    pub(crate) fn solid_bounds(&self) -> Rect {
        self.solid_shapes().iter().map(Shape::bounds).reduce(Rect::union).unwrap_or_default()
    }
}

/// A small number for each tile and mirroring, to index tables with.
#[inline]
pub(crate) fn slot(cell: Cell) -> usize {
    cell.tile().map_or(0, |tile| tile + 1) * 8 + usize::from(cell.flip().0)
}

/// The id, and the spawn, of an object that is known only by a link to it.
pub(crate) fn link_name(key: &str) -> String {
    format!("object_{key}")
}
