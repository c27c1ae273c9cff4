use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::{Hex, Pair, Point, Rotation, Scale};
use crate::art::Cell;

/// A named look, which an entity or a tile wears with `template = "NAME"`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Template {
    /// A flat colour, for a template with no image.
    pub color: Option<Hex>,
    /// A PNG, JPEG or Aseprite file. An Aseprite file brings its frames, and its tags as animations.
    pub image: Option<String>,
    /// A glTF file, `.glb` or `.gltf`, which is shown in perspective. It brings its animations.
    pub model: Option<String>,
    /// What a picture or a colour is drawn as in perspective. Default: a box for a colour and for
    /// the picture of something solid, else a card.
    pub shape: Option<Form>,
    /// The template that a box wears on its top in perspective.
    pub top: Option<String>,
    /// The part of the image to use, in pixels from its top-left corner: `[x, y, width, height]`.
    pub region: Option<[u16; 4]>,
    /// Cuts the image into frames of `[width, height]` pixels, numbered from 0 along each row.
    #[serde(deserialize_with = "Pixels::read")]
    #[schemars(with = "Option<Pixels>")]
    pub frame_size: Option<[u16; 2]>,
    /// The frame to show when no animation applies. Default: 0.
    pub frame: Option<u32>,
    /// Animations by state: `idle`, `run`, `jump`, `fall`, `climb`, `die`, or the name of a tag.
    pub animations: BTreeMap<String, Animation>,
    /// How the picture meets the entity's box. Default: `nine_slice` with a `border`, `natural`
    /// for a sheet of frames and for the model of something that is animated or turns, else `stretch`.
    pub fit: Option<Fit>,
    /// The nine-slice margins in pixels: one number, or `[left and right, top and bottom]`.
    pub border: Option<Pair>,
    /// The size of this picture's pixels. Default: the camera's `pixels_per_unit`.
    pub pixels_per_unit: Option<f64>,
    /// The picture's `[width, height]` in units, whatever the size of the box.
    pub size: Option<[f64; 2]>,
    /// The point that picture and box share, in parts of each from its bottom-left corner.
    /// Default: `[0.5, 0]`, the feet.
    pub anchor: Option<[f64; 2]>,
    /// Moves the picture by `[x, y]` or `[x, y, z]` units. It is mirrored along with the picture.
    pub offset: Option<Point>,
    /// Enlarges the picture about its anchor.
    pub scale: Option<Scale>,
    /// Degrees anticlockwise about the picture's centre, or a model's about `[x, y, z]`.
    pub rotation: Option<Rotation>,
    /// Multiplies the picture's colours.
    pub tint: Option<Hex>,
    /// Greater is nearer. An entity's own `z` wins. Default: 0.
    pub z: Option<f64>,
    /// The way the art looks. It is mirrored when its wearer faces the other way. Default: `right`.
    pub faces: Option<Faces>,
    /// Makes a tile choose its frame by its neighbours, from a block of 4 by 4 frames. An entity
    /// is drawn as a slab of such tiles.
    pub edges: Option<Edges>,
    /// A tile of the level's [`TileArt`](crate::art::TileArt), in place of an image.
    #[serde(skip)]
    pub tile: Option<Cell>,
}

/// A run of frames.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Animation {
    /// The numbers of its frames, in order.
    pub frames: Vec<u32>,
    /// The Aseprite tag, or the model's animation, to play instead.
    pub tag: Option<String>,
    /// Frames a second. Default: an Aseprite file's own timing, else 10.
    pub fps: Option<f64>,
    /// Multiplies the pace of a model's animation. Default: 1.
    pub speed: Option<f64>,
    /// Stops on the last frame. Default: true for `jump` and `die`.
    pub once: Option<bool>,
}

impl Animation {
    /// Whether it stops at its end, given its `name` and what its file says of that.
    pub fn plays_once(&self, name: &str, once_in_file: bool) -> bool {
        self.once.unwrap_or(once_in_file || matches!(name, "jump" | "die"))
    }
}

/// What a picture is drawn as in perspective.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// Flat, and facing the camera.
    #[default]
    Card,
    /// The front of a box, whose other faces are made from it.
    Box,
}

/// How a picture meets a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fit {
    /// Stretched over the box.
    Stretch,
    /// At its own size, on its anchor. A model keeps its proportions, and is as high as the box.
    Natural,
    /// Repeated at its own size, from the box's top-left corner.
    Repeat,
    /// Corners kept, with the sides and the middle repeated between them.
    NineSlice,
}

/// The way that art looks as it was drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Faces {
    /// To the left.
    Left,
    /// To the right.
    Right,
    /// Neither way: it is never mirrored.
    Front,
}

/// Automatic edges. The template's frame is the top-left one of a 4 by 4 block that shows a 3 by 3
/// slab, a pillar to its right, a ledge beneath it, and a lone tile in the last corner.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Edges {
    /// A frame whose four quarters are drawn over the tile's inside corners.
    pub inner_corners: Option<u32>,
    /// Frames that now and then stand in for the middle of the slab.
    pub variants: Vec<u32>,
    /// Other templates that this one meets without an edge.
    pub joins: Vec<String>,
}

/// The side of a square, or `[width, height]`.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a whole number of pixels, or `[width, height]`")]
enum Pixels {
    Square(u16),
    Each([u16; 2]),
}

impl Pixels {
    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Option<[u16; 2]>, D::Error> {
        Self::deserialize(from).map(|size| match size {
            Self::Square(side) => Some([side, side]),
            Self::Each(size) => Some(size),
        })
    }
}
