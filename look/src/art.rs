//! Layers of tiles and images, as level editors make them.
//!
//! Art is measured as the editors measure it: in its own pixels, with y pointing down.

use gamma_engine::render::{Color, Flip, TexelRect};
use glam::{DVec2, UVec2};

/// A level's tile and image layers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TileArt {
    /// The point of the world, in units, at which the art's pixel (0, 0) lies.
    pub origin: DVec2,
    /// The art's pixels to a unit along each axis. `None`: the art is measured in units.
    pub pixels_per_unit: Option<DVec2>,
    /// The top-left corner and the size of a picture of the tiles alone. `None`: the level's bounds.
    pub extent: Option<(DVec2, UVec2)>,
    /// The top-left corner and the size of the map, for the camera to keep to. `None`: the level's bounds.
    pub bounds: Option<(DVec2, DVec2)>,
    /// The centre of the view at which layers with parallax lie where they say.
    pub parallax_origin: DVec2,
    /// These layers show the terrain, so the world's own tile map is not drawn.
    pub replaces_terrain: bool,
    /// The files that tiles are cut from.
    pub images: Vec<ArtImage>,
    /// The tiles that [`Cell`]s refer to.
    pub palette: Vec<Tile>,
    /// From back to front, where their `z` is equal.
    pub layers: Vec<Layer>,
}

/// A file that tiles are cut from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ArtImage {
    /// Its name in the [`Assets`](crate::Assets).
    pub path: String,
    /// The colour that stands for transparency.
    pub color_key: Option<Color>,
}

/// One entry of the palette.
#[derive(Clone, Debug, PartialEq)]
pub struct Tile {
    /// What it shows.
    pub paint: Paint,
    /// Its drawn size. `None`: its texels' own, or its cell's for a colour or a template.
    pub size: Option<DVec2>,
    /// Moves it from where a grid would put it. Elsewhere this is ignored.
    pub offset: DVec2,
    /// The tiles that it shows in turn. Empty for a still tile.
    pub animation: Vec<TileFrame>,
    /// An entity is drawn with it instead, so layers of tiles show it only in a picture of the tiles alone.
    pub lifted: bool,
}

impl From<Paint> for Tile {
    fn from(paint: Paint) -> Self {
        Self { paint, size: None, offset: DVec2::ZERO, animation: Vec::new(), lifted: false }
    }
}

/// What a tile shows.
#[derive(Clone, Debug, PartialEq)]
pub enum Paint {
    /// A flat colour.
    Color(Color),
    /// Part of an image.
    Image {
        /// An index into [`TileArt::images`].
        image: usize,
        /// `None` is all of it. What lies outside the image is left out.
        source: Option<TexelRect>,
    },
    /// One of the level's templates, with its animation and automatic edges.
    Template(String),
}

/// One step of a tile's animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileFrame {
    /// An index into [`TileArt::palette`].
    pub tile: u32,
    /// How long it shows. The animation stops for good on a frame of 0.
    pub milliseconds: u32,
}

/// A tile of the palette with its mirrorings, or nothing, in four bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell(u32);

impl Cell {
    /// No tile.
    pub const EMPTY: Self = Self(0);

    /// Entry `tile` of the palette, which must be below 2²⁹ − 1.
    #[inline]
    pub fn new(tile: u32, flip: Flip) -> Self {
        Self((tile + 1) << 3 | u32::from(flip.0 & 7))
    }

    /// The index into [`TileArt::palette`].
    #[inline]
    pub fn tile(self) -> Option<usize> {
        (self.0 as usize >> 3).checked_sub(1)
    }

    /// How the tile is mirrored.
    #[inline]
    pub fn flip(self) -> Flip {
        Flip((self.0 & 7) as u16)
    }
}

/// Art that is drawn together.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// What it holds.
    pub content: Content,
    /// Where its top-left corner lies.
    pub offset: DVec2,
    /// Multiplies its colours.
    pub tint: Color,
    /// From 0 to 1.
    pub opacity: f32,
    /// 1 moves with the level, and 0 stays with the view.
    pub parallax: DVec2,
    /// Scales it in a view that has parallax. Both are then measured from the art's pixel (0, 0),
    /// and not from [`TileArt::parallax_origin`].
    pub parallax_scale: Option<f64>,
    /// Greater is nearer. A layer lies behind the entities of its own `z`, which is 0 by default.
    pub z: f64,
    /// Whether it is drawn.
    pub visible: bool,
}

impl From<Content> for Layer {
    fn from(content: Content) -> Self {
        Self {
            content,
            offset: DVec2::ZERO,
            tint: Color::WHITE,
            opacity: 1.0,
            parallax: DVec2::ONE,
            parallax_scale: None,
            z: 0.0,
            visible: true,
        }
    }
}

/// What a layer holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// Rows of cells.
    Grid(Grid),
    /// Tiles at any place, in drawing order. They may overlap.
    Loose(Vec<PlacedTile>),
    /// The same, but objects: a picture of the tiles alone leaves them out.
    Sprites(Vec<PlacedTile>),
    /// One picture.
    Image {
        /// The picture and its place.
        sprite: PlacedTile,
        /// Repeats it to the left and right without end.
        repeat_x: bool,
        /// Repeats it up and down without end.
        repeat_y: bool,
    },
}

/// Rows of cells. A tile stands on its cell's bottom-left corner, so a large one grows up and right.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid {
    /// The width and height of a cell.
    pub cell_size: DVec2,
    /// Cells in a row.
    pub columns: usize,
    /// Row by row, from the top.
    pub cells: Vec<Cell>,
    /// Draws each row from its right end.
    pub leftward: bool,
    /// Draws the bottom row first.
    pub upward: bool,
}

/// A tile with a place of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedTile {
    /// What it shows.
    pub cell: Cell,
    /// Its top-left corner within the layer, before rotation.
    pub position: DVec2,
    /// `None`: the tile's own size.
    pub size: Option<DVec2>,
    /// Degrees clockwise about its centre.
    pub rotation: f32,
    /// Multiplies its colours.
    pub tint: Color,
    /// Keeps margins of so many texels at its edges, and repeats the rest to fill its size.
    /// `None` stretches it.
    pub border: Option<UVec2>,
}

impl PlacedTile {
    /// A tile at its own size, upright and untinted.
    pub fn new(cell: Cell, position: DVec2) -> Self {
        Self { cell, position, size: None, rotation: 0.0, tint: Color::WHITE, border: None }
    }
}
