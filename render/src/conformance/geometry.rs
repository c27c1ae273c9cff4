//! Which pixels a quad covers and which texels they show, against pictures worked out from the rules.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use super::{
    ART, Backend, Case, Outcome, block, expect, expect_sketch, frame, plain, sketch, sprite,
};
use crate::{Color, Flip, Image, Quad, Tolerance};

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

fn coverage(backend: Backend) -> Outcome {
    [
        ([1.0, 1.0, 2.0, 1.0], ".... .WW. ...."),
        ([0.5, 0.5, 2.0, 1.0], "WW.. .... ...."),
        ([0.51, 0.51, 2.0, 1.0], ".... .WW. ...."),
        ([0.6, 0.0, 0.8, 3.0], ".... .... ...."),
        ([1.4, 0.0, 0.2, 3.0], ".W.. .W.. .W.."),
        ([-9.0, -9.0, 10.0, 11.0], "W... W... ...."),
        ([3.0, 2.0, 99.0, 99.0], ".... .... ...W"),
        ([-1e30, 1.0, 2e30, 1.0], ".... WWWW ...."),
    ]
    .into_iter()
    .try_for_each(|(place, rows)| expect_sketch(backend, &[block(place, Color::WHITE)], rows))
}

fn order(backend: Backend) -> Outcome {
    backend.set_texture(ART, &sketch(SIX_COLORS))?;
    let quads = [
        sprite([0.0, 0.0, 4.0, 1.0], [0, 0, 1, 1]),
        block([1.0, 0.0, 3.0, 1.0], Color::WHITE),
        sprite([2.0, 0.0, 1.0, 1.0], [2, 0, 1, 1]),
    ];
    expect_sketch(backend, &quads, "RWBW")
}

fn scaling(backend: Backend) -> Outcome {
    backend.set_texture(ART, &sketch(SIX_COLORS))?;
    [
        ([0.0, 0.0, 3.0, 2.0], SIX_COLORS),
        ([0.5, 0.5, 3.0, 2.0], "RGB. YCM. ...."),
        ([0.0, 0.0, 6.0, 4.0], "RRGGBB RRGGBB YYCCMM YYCCMM"),
        ([-2.0, -2.0, 9.0, 6.0], "RGGGB YCCCM"),
        ([0.5, 0.0, 9.0, 2.0], "RRRGGGBBB. YYYCCCMMM."),
        ([0.0, 0.0, 4.0, 2.0], "RGGB YCCM"),
        ([0.0, 0.0, 2.0, 1.0], "YM"),
    ]
    .into_iter()
    .try_for_each(|(place, rows)| expect_sketch(backend, &[sprite(place, ALL_SIX)], rows))
}

fn flips(backend: Backend) -> Outcome {
    backend.set_texture(ART, &sketch(SIX_COLORS))?;
    let flipped = [
        SIX_COLORS, "BGR MCY", "YCM RGB", "MCY BGR", "RY GC BM", "YR CG MB", "BM GC RY", "MB CG YR",
    ];
    (0..).zip(flipped).try_for_each(|(bits, rows)| {
        let size = sketch(rows).size().as_vec2();
        let quad = Quad { flip: Flip(bits), ..sprite([0.0, 0.0, size.x, size.y], ALL_SIX) };
        expect_sketch(backend, &[quad], rows)
    })
}

fn rotation(backend: Backend) -> Outcome {
    backend.set_texture(ART, &sketch(SIX_COLORS))?;
    let turned = |rotation, quad| [Quad { rotation, ..quad }];
    let tall = sprite([-0.5, 0.5, 3.0, 2.0], ALL_SIX);
    expect_sketch(backend, &turned(FRAC_PI_2, tall), "YR. CG. MB.")?;
    expect_sketch(
        backend,
        &turned(FRAC_PI_2, Quad { flip: Flip::HORIZONTAL, ..tall }),
        "MB CG YR",
    )?;
    expect_sketch(backend, &turned(PI, sprite([0.0, 0.0, 3.0, 2.0], ALL_SIX)), "MCY BGR")?;
    let diamond = turned(FRAC_PI_4, block([1.0, 1.0, 3.0, 3.0], Color::WHITE));
    expect_sketch(backend, &diamond, "..W.. .WWW. WWWWW .WWW. ..W..")
}

fn stray_sources(backend: Backend) -> Outcome {
    backend.set_texture(ART, &sketch(SIX_COLORS))?;
    [
        ([1, 1, 900, u16::MAX], "CM"),
        ([3, 0, 1, 1], ".."),
        ([0, 0, 0, 1], ".."),
        ([u16::MAX; 4], ".."),
    ]
    .into_iter()
    .try_for_each(|(source, rows)| {
        expect_sketch(backend, &[sprite([0.0, 0.0, 2.0, 1.0], source)], rows)
    })
}

fn nonsense(backend: Backend) -> Outcome {
    let whole = [0.0, 0.0, 2.0, 2.0];
    let mut quads = Vec::new();
    for number in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        quads.push(Quad { rotation: number, ..block(whole, Color::WHITE) });
    }
    for number in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MIN, -9.0] {
        for field in 0..4 {
            let mut place = whole;
            place[field] = number;
            quads
                .extend([0.0, 1.0].map(|rotation| Quad { rotation, ..block(place, Color::WHITE) }));
        }
    }
    expect_sketch(backend, &quads, ".. ..")
}

/// A green tile with magenta around it in its atlas fills a blue view, as the camera creeps.
fn tile_seams(backend: Backend) -> Outcome {
    let (green, magenta) = (Color::rgb(0, 255, 0), Color::rgb(255, 0, 255));
    let in_tile = |x: u32, y: u32| (1..=16).contains(&x) && (1..=16).contains(&y);
    let atlas = Image::from_fn(18, 18, |x, y| if in_tile(x, y) { green } else { magenta });
    backend.set_texture(ART, &atlas)?;
    for zoom in [1.0, 1.5, 1.94, 3.0] {
        for offset in (0..=16).map(|sixteenths| sixteenths as f32 / 16.0) {
            let edge = |tile: u8| (f32::from(tile) * 16.0 - offset) * zoom;
            let tile = |i: u8| {
                sprite([edge(i % 6), edge(i / 6), 16.0 * zoom, 16.0 * zoom], [1, 1, 16, 16])
            };
            let tiles: Vec<_> = (0..24).map(tile).collect();
            let view = frame([80, 45], Color::rgb(0, 0, 255), &tiles);
            expect(backend, &view, &plain([80, 45], green), Tolerance::EXACT)
                .map_err(|fault| fault.during(format!("zoom {zoom}, offset {offset}")))?;
        }
    }
    Ok(())
}
