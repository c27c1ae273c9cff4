//! A level as either editor describes it. Pixels, with y pointing down.

use std::path::Path;

use gamma_engine::render::Color;
use gamma_scene::Assets;
use gamma_scene::art::{self, ArtImage, Paint, Sprite};
use gamma_scene::look::FileKind;
use glam::{DVec2, UVec2, dvec2, uvec2};
use serde::de::DeserializeOwned;

use super::marks::Marks;
use super::shape::{Area, Shape};
use crate::document::json_mistake;
use crate::{Files, Mistake, Mistakes, Place, limits};

/// One level.
pub(super) struct Map {
    pub name: String,
    pub place: Place,
    /// Pixels to a unit.
    pub unit: f64,
    /// Where play happens.
    pub bounds: Area,
    /// What a picture of the tiles alone shows.
    pub picture: Area,
    pub parallax_origin: DVec2,
    pub background: Option<Color>,
    pub site: Option<Site>,
    pub palette: Palette,
    /// From back to front.
    pub layers: Vec<Layer>,
}

/// Where a level lies among others.
#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    /// Levels are neighbours only within one world, and at one depth.
    pub plane: (usize, i64),
    /// Where the level's pixel (0, 0) lies in the world.
    pub position: DVec2,
    /// The levels are a list: the author never lined their edges up.
    pub listed: bool,
}

/// The tiles that a map uses, and the images that they are cut from.
#[derive(Default)]
pub(super) struct Palette {
    pub images: Vec<ArtImage>,
    pub tiles: Vec<Tile>,
}

impl Palette {
    /// Gives the tile's index.
    pub(super) fn add(&mut self, tile: Tile) -> u32 {
        self.tiles.push(tile);
        self.tiles.len() as u32 - 1
    }

    /// Gives the image's index.
    pub(super) fn add_image(&mut self, image: ArtImage) -> usize {
        self.images.iter().position(|known| *known == image).unwrap_or_else(|| {
            self.images.push(image);
            self.images.len() - 1
        })
    }

    /// The part of a tile that is not transparent, in its own texels.
    pub(super) fn painted(&self, tile: &Tile, assets: &Assets) -> Option<Area> {
        let Paint::Image { image, source: Some(source) } = tile.art.paint else { return None };
        let ArtImage { path, color_key } = &self.images[image];
        let (image, corner) = (assets.image(path)?, uvec2(source.x.into(), source.y.into()));
        let size = uvec2(image.width(), image.height()).saturating_sub(corner);
        let size = size.min(uvec2(source.width.into(), source.height.into()));
        let shows = |at: &UVec2| {
            let color = image.pixel(corner.x + at.x, corner.y + at.y);
            color.0[3] > 0 && Some(color) != *color_key
        };
        let texels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y)));
        texels.filter(shows).map(|at| Area::at(at.as_dvec2(), DVec2::ONE)).reduce(Area::union)
    }

    /// A still copy of another palette's tile.
    pub(super) fn borrow_tile(&mut self, from: &Self, tile: usize) -> u32 {
        let mut paint = from.tiles[tile].art.paint.clone();
        if let Paint::Image { image, .. } = &mut paint {
            *image = self.add_image(from.images[*image].clone());
        }
        self.add(Tile::plain(paint))
    }
}

/// A tile of a tileset, or a value of an IntGrid.
#[derive(Clone)]
pub(super) struct Tile {
    pub art: art::Tile,
    /// How `game.toml` names it: its tileset or IntGrid layer, a colon, and its number.
    pub key: String,
    pub marks: Marks,
    /// Its collision shapes, from its top-left corner, at its drawn size.
    pub shapes: Vec<(Marks, Shape)>,
}

impl Tile {
    pub(super) fn plain(art: impl Into<art::Tile>) -> Self {
        Self { art: art.into(), key: String::new(), marks: Marks::default(), shapes: Vec::new() }
    }

    /// Its size in its image. A flat colour has none.
    pub(super) fn texel_size(&self) -> Option<DVec2> {
        let Paint::Image { source: Some(texels), .. } = self.art.paint else { return None };
        Some(dvec2(texels.width.into(), texels.height.into()))
    }
}

/// A layer, with the effects of its groups worked in.
pub(super) struct Layer {
    pub kind: LayerKind,
    pub marks: Marks,
    pub place: Place,
    /// The objects' sprites are not here yet, since some will be worn by entities.
    pub art: art::Layer,
    /// In drawing order. Their shapes include the layer's offset, and their sprites do not.
    pub objects: Vec<Object>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LayerKind {
    /// Tiles that the author placed.
    Tiles,
    /// Tiles that rules derived from an IntGrid: only their own marks mean anything.
    AutoTiles,
    /// An IntGrid.
    Values,
    Objects,
    Image,
}

/// A Tiled object, or an LDtk entity.
#[derive(Clone)]
pub(super) struct Object {
    /// What links to it hold: Tiled's id, or LDtk's iid.
    pub key: String,
    pub marks: Marks,
    pub place: Place,
    pub outline: Shape,
    /// Its tile's collision shapes.
    pub shapes: Vec<Shape>,
    pub sprite: Option<Sprite>,
    /// A faint box, for a decoration whose picture is built into the editor.
    pub stand_in: Option<Sprite>,
    pub visible: bool,
    /// Words for people to read, which mean nothing to the game.
    pub is_text: bool,
}

impl Object {
    /// What it collides with: its tile's shapes, or else its outline.
    pub(super) fn solid_shapes(&self) -> &[Shape] {
        if self.shapes.is_empty() { std::slice::from_ref(&self.outline) } else { &self.shapes }
    }

    pub(super) fn solid_bounds(&self) -> Area {
        self.solid_shapes().iter().map(Shape::bounds).reduce(Area::union).unwrap_or_default()
    }
}

/// What the readers of one file, and of all that it names, share.
pub(super) struct Reading<'a, 'f> {
    pub files: &'a mut Files<'f>,
    pub assets: &'a mut Assets,
    pub mistakes: &'a mut Mistakes,
    /// Tile cells so far.
    pub cells: usize,
}

impl Reading<'_, '_> {
    pub(super) fn json<T: DeserializeOwned>(
        &mut self,
        path: &Path,
        at: &Place,
    ) -> Result<T, Mistake> {
        let file = self.files.text(path).map_err(|error| error.wanted_at(at.clone()))?;
        serde_json::from_str(file.text()).map_err(|error| json_mistake(&file, &error))
    }

    /// Counts a layer's cells against the limit, before they take any memory.
    pub(super) fn claim_cells(&mut self, size: UVec2, place: &Place) -> Result<usize, Mistake> {
        let count = u64::from(size.x) * u64::from(size.y);
        if count > (limits::TILE_CELLS - self.cells) as u64 {
            let (limit, [columns, rows]) = (limits::TILE_CELLS, size.to_array());
            let message = format!("{columns} x {rows} more tiles pass the limit of {limit} cells");
            return Err(Mistake::new(place.clone(), message));
        }
        self.cells += count as usize;
        Ok(count as usize)
    }

    /// Adds an image to a palette, and gives its index and size. Without `embedded` bytes the file
    /// is read. A failure is reported, so that reading can go on to the next.
    pub(super) fn image(
        &mut self,
        palette: &mut Palette,
        image: ArtImage,
        embedded: Option<&[u8]>,
        wanted_at: &Place,
    ) -> Option<(usize, UVec2)> {
        if let Err(mistake) = self.decode(&image.path, embedded, wanted_at) {
            self.mistakes.push(mistake);
        }
        let pixels = self.assets.image(&image.path)?;
        Some((palette.add_image(image), uvec2(pixels.width(), pixels.height())))
    }

    fn decode(&mut self, path: &str, embedded: Option<&[u8]>, at: &Place) -> Result<(), Mistake> {
        if self.assets.contains(FileKind::Image, path) {
            return Ok(());
        }
        let bytes = match embedded {
            Some(bytes) => bytes.into(),
            None => self.files.bytes(path.as_ref()).map_err(|error| error.wanted_at(at.clone()))?,
        };
        let added = self.assets.add(FileKind::Image, path, &bytes);
        added.map_err(|error| Mistake::new(at.clone(), format!("`{path}` {error}")))
    }
}
