//! A screen of 3,600 opaque tiles, and on it discs with translucent rims, all at whole pixels.

use fastrand::Rng;
use gamma_engine::TICKS_PER_SECOND;
use gamma_engine::prelude::*;
use gamma_engine::render::{Color, Image};
use gamma_scene::{Assets, Look, Looks};
use glam::{IVec2, UVec2};

pub(crate) const SCREEN: UVec2 = UVec2::new(1280, 720);
/// The side of every image in pixels, and the pixels to a unit.
pub(crate) const SIDE: u32 = 16;
/// The columns and rows of tiles.
pub(crate) const GRID: UVec2 = UVec2::new(SCREEN.x / SIDE, SCREEN.y / SIDE);
/// The discs' images are numbered from 0, and the tile's follows them.
pub(crate) const TILE: usize = 16;
/// For this many ticks, every disc is wholly on screen.
pub(crate) const TICKS: i32 = 8;
/// An animation shows so many of the discs' images in turn, from its disc's own.
pub(crate) const FRAMES: usize = 4;
pub(crate) const TICKS_A_FRAME: i32 = 3;

#[derive(Clone, Copy)]
pub(crate) struct Disc {
    /// Its top-left corner, in pixels from the screen's.
    pub(crate) corner: IVec2,
    /// Pixels a tick.
    pub(crate) drift: IVec2,
    pub(crate) image: usize,
}

pub(crate) fn discs(count: usize, moving: bool) -> Vec<Disc> {
    let mut random = Rng::with_seed(1);
    let disc = |_| Disc {
        corner: (SCREEN - SIDE)
            .as_ivec2()
            .to_array()
            .map(|room| random.i32(TICKS..=room - TICKS))
            .into(),
        drift: [(); 2].map(|()| [-1, 1][random.usize(..2)] * i32::from(moving)).into(),
        image: random.usize(..TILE),
    };
    (0..count).map(disc).collect()
}

pub(crate) fn images() -> Vec<Image> {
    let disc = |number: usize| {
        Image::from_fn(SIDE, SIDE, |x, y| {
            let depth = 8.0 - (UVec2::new(x, y).as_vec2() - 7.5).length();
            Color([number as u8 * 15, x as u8 * 16, y as u8 * 16, (depth * 128.0) as u8])
        })
    };
    let tile = Image::from_fn(SIDE, SIDE, |x, y| Color::rgb(60 + x as u8, 50 + y as u8, 70));
    (0..TILE).map(disc).chain([tile]).collect()
}

/// The tiles are terrain, and each disc is an entity. One that drifts is a body.
pub(crate) fn level(discs: &[Disc]) -> Level {
    level_with_boxes(discs, 1.0)
}

/// Each disc's box is a square of this `side`, at the middle of its image's lower edge.
fn level_with_boxes(discs: &[Disc], side: f64) -> Level {
    let showing = |spec: Spec, image: usize| {
        spec.set("solid", false).set("template", format!("image{image}").as_str())
    };
    let [columns, rows] = GRID.to_array().map(|count| count as usize);
    let mut tiles = Tiles::new((0, 0), columns, rows).expect("the map is small");
    let tile = tiles.define(showing(Spec::new(), TILE)).expect("the legend is empty");
    (0..columns * rows).for_each(|cell| tiles.set(cell % columns, cell / columns, tile));
    let mut level = Level::new("Sprites");
    level.players(0).tiles(tiles);
    for disc in discs {
        let place = disc.corner.as_dvec2() / f64::from(SIDE);
        let speed = disc.drift.as_dvec2() * f64::from(TICKS_PER_SECOND) / f64::from(SIDE);
        let spec = Spec::at(place.x + (1.0 - side) / 2.0, f64::from(GRID.y - 1) - place.y);
        let spec = showing(spec, disc.image).size(side, side);
        level.add(match disc.drift {
            IVec2::ZERO => spec,
            _ => spec.velocity(speed.x, -speed.y).set("gravity", 0).moveable(),
        });
    }
    level
}

/// A camera that shows just the tiles. `fields` go into each disc's template, and `more` after them.
pub(crate) fn looks(fields: &str, more: &str) -> Looks {
    let mut assets = Assets::default();
    let mut text = "camera = { position = [40, 22.5], height = 45 }\n".to_owned();
    for (number, image) in images().into_iter().enumerate() {
        let (name, fields) = (format!("image{number}"), if number == TILE { "" } else { fields });
        text += &format!("templates.{name} = {{ image = '{name}', faces = 'front', {fields} }}\n");
        assets.add_image(&name, image);
    }
    let look: Look = toml::from_str(&(text + more)).expect("the look is sound");
    Looks { levels: vec![look], assets }
}

/// Discs as a game's characters are drawn: from one sheet, at their natural size on smaller boxes,
/// and with an animation that depends on what each is doing.
pub(crate) fn animated(discs: &[Disc]) -> (Level, Looks) {
    let (mut looks, images) = (looks("", ""), images());
    let texel = |x: u32, y| images[(x / SIDE) as usize].pixel(x % SIDE, y);
    looks.assets.add_image("sheet", Image::from_fn(SIDE * TILE as u32, SIDE, texel));
    for number in 0..TILE {
        let frames: [_; FRAMES] = std::array::from_fn(|step| (number + step) % TILE);
        let fps = TICKS_PER_SECOND as i32 / TICKS_A_FRAME;
        let template = toml::from_str(&format!(
            "image = 'sheet'
             faces = 'front'
             frame_size = {SIDE}
             animations.idle.frames = [{number}]
             animations.run = {{ frames = {frames:?}, fps = {fps} }}"
        ));
        let templates = &mut looks.levels[0].templates;
        templates.insert(format!("image{number}"), template.expect("the template is sound"));
    }
    (level_with_boxes(discs, 0.75), looks)
}
