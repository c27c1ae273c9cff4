use schemars::JsonSchema;
use serde::Deserialize;

use super::{Direction, Hex, Pair, Point};

/// What part of the level is in view.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Camera {
    /// Whether things have depth. Default: `flat`.
    pub projection: Option<Projection>,
    /// In perspective, the degrees from the bottom of the view to its top. Default: 35.
    pub fov: Option<f64>,
    /// In perspective, the degrees from above at which it sees the middle of the view. Default: 12.
    pub tilt: Option<f64>,
    /// The id or tag of what it follows. Default: every character.
    pub attached: Option<String>,
    /// Looks `[x, y]` units away from what it follows.
    pub offset: Option<[f64; 2]>,
    /// Holds the centre of the view at `[x, y]`, following nothing.
    pub position: Option<[f64; 2]>,
    /// How many units fit from the bottom of the view to its top. Default: 15.
    pub height: Option<f64>,
    /// Magnifies the view. Default: 1.
    pub zoom: Option<f64>,
    /// The `[width, height]` in units within which the target moves freely. Default: `[1, 3]`.
    pub dead_zone: Option<Pair>,
    /// How many units it leads a running target by. Default: 2.
    pub look_ahead: Option<f64>,
    /// Roughly the seconds it takes to catch up; 0 is rigid. Default: 0.15.
    pub smoothing: Option<f64>,
    /// Keeps the view inside the level. Default: true.
    pub bounded: Option<bool>,
    /// Draws each pixel of art as a whole number of screen pixels. Default: false.
    pub pixel_perfect: Option<bool>,
    /// How many pixels of art make one unit. Default: an editor's tile size, else 16.
    pub pixels_per_unit: Option<f64>,
    /// Rooms. The view keeps to the smallest one that its target is in, and scrolls to the next.
    pub regions: Option<Vec<Region>>,
    /// The tag of entities whose boxes are regions too, such as rectangles drawn in an editor.
    pub region_tag: Option<String>,
    /// Cuts the rest of the level into regions of `[width, height]` units, from its bottom-left corner.
    pub region_size: Option<[f64; 2]>,
}

/// How the world is put on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Projection {
    /// Pictures, one over another.
    Flat,
    /// Lit boxes, cards and models, which are smaller the further off they are.
    Perspective,
}

/// A part of the level that the camera keeps to. One smaller than the view is shown in its middle.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Region {
    /// Its left edge, in units.
    pub left: f64,
    /// Its bottom edge, in units.
    pub bottom: f64,
    /// Units.
    pub width: f64,
    /// Units.
    pub height: f64,
    /// Magnifies the view within it. Default: 1.
    pub zoom: Option<f64>,
}

impl Camera {
    /// How many units it shows from bottom to top, with its zoom.
    pub fn view_height(&self) -> f64 {
        self.height.unwrap_or(15.0) / self.zoom.unwrap_or(1.0)
    }

    /// Whether its projection is [`Projection::Perspective`].
    pub fn is_perspective(&self) -> bool {
        self.projection == Some(Projection::Perspective)
    }

    pub(super) fn or(self, shared: Self) -> Self {
        // A level that says what to watch replaces both ways of saying it.
        let aimed = self.attached.is_some() || self.position.is_some();
        Self {
            projection: self.projection.or(shared.projection),
            fov: self.fov.or(shared.fov),
            tilt: self.tilt.or(shared.tilt),
            attached: if aimed { self.attached } else { shared.attached },
            position: if aimed { self.position } else { shared.position },
            offset: self.offset.or(shared.offset),
            height: self.height.or(shared.height),
            zoom: self.zoom.or(shared.zoom),
            dead_zone: self.dead_zone.or(shared.dead_zone),
            look_ahead: self.look_ahead.or(shared.look_ahead),
            smoothing: self.smoothing.or(shared.smoothing),
            bounded: self.bounded.or(shared.bounded),
            pixel_perfect: self.pixel_perfect.or(shared.pixel_perfect),
            pixels_per_unit: self.pixels_per_unit.or(shared.pixels_per_unit),
            regions: self.regions.or(shared.regions),
            region_tag: self.region_tag.or(shared.region_tag),
            region_size: self.region_size.or(shared.region_size),
        }
    }
}

/// A point light or, with a `direction`, a spot light. With a `direction` of three numbers and no
/// place it is directional, as the sun is. It shows where `ambient` is darker than white.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Light {
    /// Where it is, `[x, y]` or `[x, y, z]`.
    pub position: Option<Point>,
    /// An id or a tag: every such entity carries one of these lights at its centre.
    pub attached: Option<String>,
    /// Moves it by `[x, y]` or `[x, y, z]` units. It is mirrored when its carrier faces left.
    pub offset: Option<Point>,
    /// Its colour; alpha is its strength. Default: white, or grey for a directional light.
    pub color: Option<Hex>,
    /// How many units it reaches. Default: 6.
    pub radius: Option<f64>,
    /// Where it points: degrees anticlockwise from the right, or `[x, y, z]`. It is mirrored like `offset`.
    pub direction: Option<Direction>,
    /// The width of a spot's cone in degrees. Default: 60.
    pub angle: Option<f64>,
    /// How much its radius wavers, from 0 to 1. Default: 0.
    pub flicker: Option<f64>,
    /// Whether it casts shadows, as one directional light can. Default: false.
    pub shadows: Option<bool>,
}

impl Light {
    /// The way that it shines, if it is directional.
    pub fn parallel_rays(&self) -> Option<[f64; 3]> {
        match (self.direction, self.position, &self.attached) {
            (Some(Direction::Vector(way)), None, None) => Some(way),
            _ => None,
        }
    }
}

/// What hides distant things in perspective. It leaves the sky as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Fog {
    /// Its colour; alpha is how much it hides at most. Default: the sky's at the horizon.
    pub color: Option<Hex>,
    /// How many units behind the plane z = 0 it begins. Default: 0.
    pub start: Option<f64>,
    /// How many units behind that plane it is thickest. Default: 50 more than `start`.
    pub end: Option<f64>,
}

/// What lies behind everything, and never moves.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sky {
    /// Its colour.
    pub color: Option<Hex>,
    /// The colour at the bottom of the view, to which `color` shades.
    pub horizon: Option<Hex>,
    /// A picture, enlarged until it covers the view.
    pub image: Option<String>,
}

/// Scenery that nothing collides with.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Background {
    /// A PNG, JPEG or Aseprite file.
    pub image: Option<String>,
    /// A template to wear instead.
    pub template: Option<String>,
    /// A flat colour or, with a picture, its tint.
    pub color: Option<Hex>,
    /// Its left edge, as seen from the level's bottom-left corner. Default: the level's.
    pub left: Option<f64>,
    /// Its bottom edge, as seen from the level's bottom-left corner. Default: the level's.
    pub bottom: Option<f64>,
    /// Units. Default: the picture's own, or for a flat colour the level's.
    pub width: Option<f64>,
    /// Units. Default: the picture's own, or for a flat colour the level's.
    pub height: Option<f64>,
    /// 1 moves with the level, 0 stays with the view, and between them is far away. Default: 1.
    pub parallax: Option<Pair>,
    /// Repeats it to the left and right without end.
    pub repeat_x: bool,
    /// Repeats it up and down without end.
    pub repeat_y: bool,
    /// Drifts at `[x, y]` units a second.
    pub velocity: Option<[f64; 2]>,
    /// The id or tag of an entity on whose centre it stays.
    pub attached: Option<String>,
    /// Moves it by `[x, y]` units.
    pub offset: Option<[f64; 2]>,
    /// Above 0 it is in front of the entities. Default: behind everything, in the order listed.
    pub z: Option<f64>,
}

/// How a level shows on the game's map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MapLook {
    /// Where its bottom-left corner is on the map, in units. Default: beside the door that leads to it.
    pub position: Option<[f64; 2]>,
    /// Default: blue.
    pub color: Option<Hex>,
}
