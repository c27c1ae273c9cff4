//! Which pixels a quad covers and which texels they show, against pictures worked out from the rules.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use super::*;
use crate::Flip;

pub(super) const CASES: &[Case] = &[
    ("coverage", coverage),
    ("order", order),
    ("scaling", scaling),
    ("flips", flips),
    ("rotation", rotation),
    ("sources outside the texture", stray_sources),
    ("quads that make no sense", nonsense),
    ("lines between tiles", tile_seams),
];

const SIX_COLORS: &str = "RGB YCM";
const ALL_SIX: [u16; 4] = [0, 0, 3, 2];

/// Expects each quad, drawn alone from [`SIX_COLORS`], to make the sketch beside it.
fn expect_each(backend: Backend, cases: &[(Quad, &str)]) -> Outcome {
    backend.set_texture(ART, &sketch(SIX_COLORS))?;
    cases.iter().try_for_each(|&(quad, rows)| expect_sketch(backend, &[quad], rows))
}

fn coverage(backend: Backend) -> Outcome {
    let cases = [
        ([1.0, 1.0, 2.0, 1.0], ".... .WW. ...."),
        ([0.5, 0.5, 2.0, 1.0], "WW.. .... ...."),
        ([0.51, 0.51, 2.0, 1.0], ".... .WW. ...."),
        ([0.6, 0.0, 0.8, 3.0], ".... .... ...."),
        ([1.4, 0.0, 0.2, 3.0], ".W.. .W.. .W.."),
        ([-9.0, -9.0, 10.0, 11.0], "W... W... ...."),
        ([3.0, 2.0, 99.0, 99.0], ".... .... ...W"),
        ([-1e30, 1.0, 2e30, 1.0], ".... WWWW ...."),
    ];
    expect_each(backend, &cases.map(|(place, rows)| (block(place, Color::WHITE), rows)))
}

fn order(backend: Backend) -> Outcome {
    backend.set_texture(ART, &sketch(SIX_COLORS))?;
    let red = sprite([0.0, 0.0, 4.0, 1.0], [0, 0, 1, 1]);
    let blue = sprite([2.0, 0.0, 1.0, 1.0], [2, 0, 1, 1]);
    expect_sketch(backend, &[red, block([1.0, 0.0, 3.0, 1.0], Color::WHITE), blue], "RWBW")
}

fn scaling(backend: Backend) -> Outcome {
    let cases = [
        ([0.0, 0.0, 3.0, 2.0], SIX_COLORS),
        ([0.5, 0.5, 3.0, 2.0], "RGB. YCM. ...."),
        ([0.0, 0.0, 6.0, 4.0], "RRGGBB RRGGBB YYCCMM YYCCMM"),
        ([-2.0, -2.0, 9.0, 6.0], "RGGGB YCCCM"),
        ([0.5, 0.0, 9.0, 2.0], "RRRGGGBBB. YYYCCCMMM."),
        ([0.0, 0.0, 4.0, 2.0], "RGGB YCCM"),
        ([0.0, 0.0, 2.0, 1.0], "YM"),
    ];
    expect_each(backend, &cases.map(|(place, rows)| (sprite(place, ALL_SIX), rows)))
}

fn flips(backend: Backend) -> Outcome {
    let flipped = |(bits, rows)| {
        let size = sketch(rows).size().as_vec2();
        (Quad { flip: Flip(bits), ..sprite([0.0, 0.0, size.x, size.y], ALL_SIX) }, rows)
    };
    let straight = [SIX_COLORS, "BGR MCY", "YCM RGB", "MCY BGR"];
    let diagonal = ["RY GC BM", "YR CG MB", "BM GC RY", "MB CG YR"];
    expect_each(backend, &Vec::from_iter((0..).zip([straight, diagonal].concat()).map(flipped)))
}

fn rotation(backend: Backend) -> Outcome {
    let tall = sprite([-0.5, 0.5, 3.0, 2.0], ALL_SIX);
    let cases = [
        (FRAC_PI_2, tall, "YR. CG. MB."),
        (FRAC_PI_2, Quad { flip: Flip::HORIZONTAL, ..tall }, "MB CG YR"),
        (PI, sprite([0.0, 0.0, 3.0, 2.0], ALL_SIX), "MCY BGR"),
        (FRAC_PI_4, block([1.0, 1.0, 3.0, 3.0], Color::WHITE), "..W.. .WWW. WWWWW .WWW. ..W.."),
    ];
    expect_each(backend, &cases.map(|(rotation, quad, rows)| (Quad { rotation, ..quad }, rows)))
}

fn stray_sources(backend: Backend) -> Outcome {
    let showing = |source| sprite([0.0, 0.0, 2.0, 1.0], source);
    expect_each(backend, &[(showing([1, 1, 900, u16::MAX]), "CM")])?;
    let empty = [[3, 0, 1, 1], [0, 0, 0, 1], [u16::MAX; 4]];
    expect_each(backend, &empty.map(|source| (showing(source), "..")))
}

fn nonsense(backend: Backend) -> Outcome {
    let (whole, not_finite) = ([0.0, 0.0, 2.0, 2.0], [f32::NAN, f32::INFINITY, f32::NEG_INFINITY]);
    let turned = |place, rotation| Quad { rotation, ..block(place, Color::WHITE) };
    let mut quads = Vec::from(not_finite.map(|rotation| turned(whole, rotation)));
    for number in not_finite.into_iter().chain([f32::MIN, -9.0]) {
        for field in 0..4 {
            let mut place = whole;
            place[field] = number;
            quads.extend([turned(place, 0.0), turned(place, 1.0)]);
        }
    }
    expect_sketch(backend, &quads, ".. ..")
}

/// A green tile with magenta around it in its atlas fills a blue view, as the camera moves by fractions of a pixel.
fn tile_seams(backend: Backend) -> Outcome {
    let (green, magenta) = (Color::rgb(0, 255, 0), Color::rgb(255, 0, 255));
    let in_tile = |x: u32, y: u32| (1..=16).contains(&x) && (1..=16).contains(&y);
    let atlas = Image::from_fn(18, 18, |x, y| if in_tile(x, y) { green } else { magenta });
    backend.set_texture(ART, &atlas)?;
    for zoom in [1.0, 1.5, 1.94, 3.0] {
        for offset in (0..=16).map(|sixteenths| sixteenths as f32 / 16.0) {
            let edge = |tile: u8| (f32::from(tile) * 16.0 - offset) * zoom;
            let places = (0..24).map(|i| [edge(i % 6), edge(i / 6), 16.0 * zoom, 16.0 * zoom]);
            let tiles: Vec<_> = places.map(|place| sprite(place, [1, 1, 16, 16])).collect();
            let view = frame([80, 45], Color::rgb(0, 0, 255), &tiles);
            expect(backend, &view, &plain([80, 45], green), Tolerance::EXACT)
                .map_err(|error| error.during(format!("zoom {zoom}, offset {offset}")))?;
        }
    }
    Ok(())
}
