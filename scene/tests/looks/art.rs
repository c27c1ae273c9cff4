//! The art that the tests draw with.

use gamma_engine::render::{Color, Image};
use gamma_scene::Assets;
use gamma_scene::look::FileKind;

use crate::aseprite::writer::{GROUP, VISIBLE, file, layer, on, tags};

pub(crate) const RED: Color = Color::rgb(220, 60, 60);
pub(crate) const GREEN: Color = Color::rgb(60, 180, 90);
pub(crate) const BLUE: Color = Color::rgb(60, 100, 220);
pub(crate) const GOLD: Color = Color::rgb(250, 200, 50);
pub(crate) const MAGENTA: Color = Color::rgb(255, 0, 255);
const INK: Color = Color::rgb(30, 30, 50);

/// The colours of the frames of `hero.png` and of `film.aseprite`.
pub(crate) const FRAMES: [Color; 8] = [
    RED,
    GREEN,
    BLUE,
    GOLD,
    Color::WHITE,
    Color::rgb(0, 200, 200),
    Color::rgb(255, 130, 0),
    Color::rgb(120, 120, 120),
];

pub(crate) fn assets() -> Assets {
    let mut assets = Assets::default();
    let images = [
        ("letter.png", Image::from_fn(8, 8, letter)),
        ("panel.png", Image::from_fn(12, 12, panel)),
        ("hero.png", Image::from_fn(64, 8, hero)),
        ("ground.png", Image::from_fn(32, 40, ground)),
        (
            "ramp.png",
            Image::from_fn(32, 32, |x, y| if x + y > 30 { FRAMES[0] } else { Color::TRANSPARENT }),
        ),
        ("hills.png", Image::from_fn(32, 24, hills)),
        (
            "moat.png",
            Image::from_fn(48, 48, |x, y| if (x / 16, y / 16) == (1, 1) { GREEN } else { MAGENTA }),
        ),
    ];
    for (path, image) in images {
        assets.add_image(path, image);
    }
    assets.add(FileKind::Image, "film.aseprite", &aseprite(8)).unwrap();
    assets.add(FileKind::Font, "own.ttf", epaint_default_fonts::UBUNTU_LIGHT).unwrap();
    assets
}

/// An F, which looks different under each of the eight flips.
fn letter(x: u32, y: u32) -> Color {
    let stroke = matches!((x, y), (1..3, 1..7) | (1..7, 1) | (1..5, 3));
    if stroke { INK } else { GOLD }
}

fn panel(x: u32, y: u32) -> Color {
    match [x, y].map(|at| !(3..9).contains(&at)) {
        [true, true] => RED,
        [false, false] if (x + y).is_multiple_of(6) => INK,
        [false, false] => Color::WHITE,
        _ => BLUE,
    }
}

/// Each frame has its own colour, and a dark eye on the right.
fn hero(x: u32, y: u32) -> Color {
    if matches!((x % 8, y), (5..8, 1..3)) { INK } else { FRAMES[x as usize / 8] }
}

/// A block of edge tiles with a gold rim, then a frame of inside corners and a variant.
fn ground(x: u32, y: u32) -> Color {
    let rim = |at: u32| matches!(at, 0 | 23 | 24 | 31);
    match (x, y) {
        (_, ..32) if rim(x) || rim(y) => GOLD,
        (0 | 7, 32 | 39) => RED,
        (..8, 32..) => Color::TRANSPARENT,
        (11..13, 35..37) => INK,
        _ => GREEN,
    }
}

fn hills(x: u32, y: u32) -> Color {
    if y > x.abs_diff(16) { Color::WHITE } else { Color::TRANSPARENT }
}

/// An Aseprite file of four 50 ms frames, `side` pixels square. The tag `Idle` bounces over the
/// first three, and `run` is the last. A magenta layer lies on top, in a hidden group.
pub(crate) fn aseprite(side: u16) -> Vec<u8> {
    let cel = |layer, color: Color| on(layer).raw([8, 8], &color.0.repeat(64));
    let mut frames = [0, 1, 2, 3].map(|at| (50, vec![cel(0, FRAMES[at]), cel(2, MAGENTA)]));
    let layers = [(VISIBLE, 0, 0), (0, GROUP, 0), (VISIBLE, 0, 1)];
    frames[0].1.splice(..0, layers.map(|(flags, kind, depth)| layer(flags, kind, depth, 0, 255)));
    frames[0].1.push(tags(&[("Idle", [0, 2], 2, 0), ("run", [3, 3], 0, 0)]));
    file([side; 2], 32, 1, &frames)
}
