//! The pictures that Moonwell does not share with Foxfire.

mod king;

use std::f32::consts::TAU;

use fastrand::Rng;

use super::canvas::Canvas;
use super::grids::Grids;
use super::ground::{self, COBBLES, SLABS, TILE};
use super::land::{cavern, forest, hills, mountains};
use super::palette::{CLEAR, Ramp, color, translucent};
use super::plants::{crown, tree};
use super::sky::orb;
use super::{encoded, fox, logo};
use crate::{Files, Outcome};

pub(crate) fn files() -> Outcome<Files> {
    let drawn = Grids::parse(include_str!("../../../grids/moonwell.txt"));
    let decor = Grids::parse(include_str!("../../../grids/decor.txt"));
    let creatures = Grids::parse(include_str!("../../../grids/creatures.txt"));
    let letters = Grids::parse(concat!(
        include_str!("../../../grids/font.txt"),
        "\n",
        include_str!("../../../grids/accents.txt")
    ));

    let whole = drawn.sections().filter(|(name, _)| !["crown", "eye"].contains(name));
    let mut pictures: Vec<_> = whole.map(|(name, frames)| (name, Canvas::strip(frames))).collect();
    pictures.extend([
        ("fox", fox::armed_sheet()),
        ("logo", logo::draw("Moonwell", &Ramp::new("w wi i iA A Aa"), color('N'), &letters)),
        ("king", king::sheet(&drawn, "d g gG G L")),
        ("king_cross", king::sheet(&drawn, "b O o Y y")),
        ("king_swollen", king::sheet(&drawn, "n R Rr r p")),
        ("toad", recoloured(&Canvas::strip(&creatures["frog"]), "aAi", "gGL")),
        ("cottage", recoloured(&decor["den"][0], "wlV", "yYt")),
        ("moon", orb(7, &Ramp::new("yw w"), &[(-2, -2, 1), (2, 2, 2)])),
        ("water", water()),
        ("ground_dusk", ground::sheet("kb b bB B Bt t", &COBBLES, "turf", "k kd d g G GL")),
        ("ground_halls", ground::sheet("k kd d ds sS S", &SLABS, "turf", "k kd d g gG GL")),
    ]);
    pictures.extend(backdrops());
    encoded(pictures, &letters)
}

fn backdrops() -> Vec<(&'static str, Canvas)> {
    let hazy = |steps, percent| Ramp::new(steps).hazed("vVa", percent);
    let copse = |random: &mut Rng| {
        crown(random.i32(16..30), random.i32(14..20), &hazy("n n d d da g", 58), random.u64(..))
    };
    let orchard = |random: &mut Rng| {
        let (size, leaves) = (random.i32(30..42), hazy("kn n d d dg g", 30));
        tree(size, size + 2, &leaves, &hazy("k kn n", 30), random.u64(..999))
    };
    let trunks = |percent| Ramp::new("kn n nd d d dg").hazed("aAv", percent);
    vec![
        ("dusk_mountains", mountains(176, 6, &Ramp::new("Nv v Vp p pV").hazed("vVp", 45), 14)),
        ("dusk_far", hills(140, &hazy("n d dg", 55), (26, copse), 8)),
        ("dusk_near", hills(126, &hazy("n nd dg", 28), (7, orchard), 3)),
        ("grove_far", forest(12, 5, 120, &trunks(62), 4)),
        ("grove_near", forest(5, 11, 86, &trunks(28), 9)),
        ("halls_far", cavern(15, 70, &Ramp::new("da a A i"), 3)),
        ("halls_near", cavern(11, 42, &Ramp::new("nd da G L"), 8)),
    ]
}

/// With each colour of `from` changed to the one at the same place in `to`.
fn recoloured(picture: &Canvas, from: &str, to: &str) -> Canvas {
    Canvas::from_fn(picture.width, picture.height, |x, y| {
        let pair = from.chars().zip(to.chars()).find(|it| color(it.0) == picture.get(x, y));
        pair.map_or(picture.get(x, y), |it| color(it.1))
    })
}

/// Four blocks for automatic edges, one for each frame of the wave. What is behind shows through.
fn water() -> Canvas {
    let block = |step: i32| {
        Canvas::from_fn(4 * TILE, 4 * TILE, |x, y| {
            let wave = (TAU * (x + 4 * step) as f32 / TILE as f32).sin().round() as i32;
            let is_surface = y / TILE % 3 == 0;
            match if is_surface { y % TILE - 1 - wave } else { TILE } {
                ..0 => CLEAR,
                0 => color('i'),
                1..3 => translucent(color('A'), 190),
                _ => translucent(Ramp::new("aA").at(0), 120),
            }
        })
    };
    Canvas::sheet(&[0, 1, 2, 3].map(block), 1)
}
