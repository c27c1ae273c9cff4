use gamma_engine::World;
use glam::{DVec2, UVec2};

use crate::math::snap;
use crate::rect::Rect;
use crate::world::tile_map;
use gamma_look::Look;

const WINDOW: UVec2 = UVec2::new(1280, 720);
/// The longest side that a picture of a whole level has unless it is given a size.
const MAX_WHOLE_SIDE: f64 = 4096.0;

/// What part of a level a picture shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Framing {
    /// What a player sees.
    #[default]
    Follow,
    /// The whole level, with no parallax, HUD, message, shake or fade.
    Whole,
    /// Only its tile and image layers: whole, still, and on a transparent ground.
    TilesOnly,
}

/// A title and a list to choose from, drawn over the dimmed level.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Menu {
    /// Its first line is large. Any further lines are ordinary text.
    pub title: String,
    /// From top to bottom. A list too long for the screen scrolls. A tab parts an item in two,
    /// which go to the two ends of its line.
    pub items: Vec<String>,
    /// The index of the highlighted item.
    pub selected: usize,
}

/// Everything about a frame that neither the world nor its look decides.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    /// Width and height in pixels.
    pub size: UVec2,
    /// What part of the level to show.
    pub framing: Framing,
    /// The instant to show: 0 is the tick before the world's, and 1 is the world's own.
    pub alpha: f32,
    /// A menu, in place of the HUD and messages.
    pub menu: Option<&'a Menu>,
    /// The map of the levels visited, in place of all that. It also shows while the world's
    /// screen is `map`.
    pub map: bool,
    /// Lines for the error panel.
    pub error: Option<&'a str>,
    /// Shows boxes, contacts, the jump arc and `frame_times`.
    pub debug: bool,
    /// The milliseconds that recent frames took, oldest first.
    pub frame_times: &'a [f32],
}

impl View<'_> {
    /// What a player sees at the world's own tick, with nothing over it.
    pub fn new(size: UVec2) -> Self {
        Self {
            size,
            framing: Framing::Follow,
            alpha: 1.0,
            menu: None,
            map: false,
            error: None,
            debug: false,
            frame_times: &[],
        }
    }

    pub(crate) fn shows_map(&self, world: &World) -> bool {
        self.map
            || self.menu.is_none() && self.framing == Framing::Follow && world.screen() == "map"
    }
}

impl Framing {
    /// The part of the world that this framing keeps to, in units.
    pub(crate) fn area(self, look: &Look, world: &World) -> Rect {
        let art = &look.art;
        let in_world = |corner, size| {
            let pixels = art.pixels_per_unit.unwrap_or(DVec2::ONE);
            Rect::at(corner, size).scaled(pixels.recip()).inverted().moved(art.origin)
        };
        let level = art
            .bounds
            .map_or(world.visible_bounds().into(), |(corner, size)| in_world(corner, size));
        if self != Self::TilesOnly {
            return level;
        }
        let extent = art.extent.map(|(corner, size)| in_world(corner, size.as_dvec2()));
        extent.or(Some(tile_map(world)).filter(|map| map.size().x > 0.0)).unwrap_or(level)
    }

    /// The pixels to a unit at which the art is neither enlarged nor shrunk.
    fn own_scale(self, look: &Look) -> DVec2 {
        let of_art = look.art.pixels_per_unit.filter(|_| self == Self::TilesOnly);
        of_art.unwrap_or(DVec2::splat(look.pixels_per_unit()))
    }

    pub(crate) fn natural_size(self, look: &Look, world: &World) -> UVec2 {
        let size = (self.area(look, world).size() * self.own_scale(look)).max(DVec2::ONE);
        let enlarged = (WINDOW.as_dvec2() / size).min_element().floor().max(1.0);
        let scale = match self {
            Self::Follow => return WINDOW,
            Self::TilesOnly => 1.0,
            Self::Whole => enlarged.min(MAX_WHOLE_SIDE / size.max_element()),
        };
        snap(size * scale).as_uvec2().max(UVec2::ONE)
    }

    /// The pixels to a unit, and the visible part of the canvas, that just fit `area` on a screen.
    pub(crate) fn fit(self, look: &Look, area: Rect, screen: DVec2) -> (DVec2, Rect) {
        let own = self.own_scale(look);
        let unit = own * (screen / (area.size() * own).max(DVec2::ONE)).min_element();
        let centre = area.inverted().scaled(unit).centre();
        (unit, Rect::at(snap(centre - screen / 2.0), screen))
    }
}
