//! Blending, tinting and lighting, against values worked out from the rules.

use super::*;
use crate::{Light, Lighting};

pub(super) const CASES: &[Case] = &[
    ("grey stays grey", no_gamma),
    ("blending", blending),
    ("tints", tints),
    ("ambient light", ambient),
    ("point and spot lights", lights),
];

const PIXEL: [f32; 4] = [0.0, 0.0, 1.0, 1.0];
const GREY: Color = Color::rgb(128, 128, 128);

/// Expects `texel`, tinted and drawn over `behind`, to give `result`.
fn expect_color(backend: Backend, [texel, tint, behind, result]: [Color; 4]) -> Outcome {
    backend.set_texture(ART, &plain([1, 1], texel))?;
    let frame = frame([1, 1], behind, &[Quad { tint, ..sprite(PIXEL, [0, 0, 1, 1]) }]);
    expect(backend, &frame, &plain([1, 1], result), Tolerance::BLENDED)
}

/// 188 would mean one sRGB encoding too many, and 55 one too few.
fn no_gamma(backend: Backend) -> Outcome {
    backend.set_texture(ART, &plain([1, 1], GREY))?;
    let quads = [sprite(PIXEL, [0, 0, 1, 1]), block([1.0, 0.0, 1.0, 1.0], GREY)];
    expect(backend, &frame([3, 1], GREY, &quads), &plain([3, 1], GREY), Tolerance::EXACT)
}

fn blending(backend: Backend) -> Outcome {
    let (half_red, blue) = (Color([255, 0, 0, 128]), Color::rgb(0, 0, 255));
    expect_color(backend, [half_red, Color::WHITE, blue, Color::rgb(128, 0, 127)])?;
    expect_color(backend, [Color([255, 255, 0, 0]), Color::WHITE, blue, blue])?;
    expect_color(backend, [half_red, Color::WHITE, Color::TRANSPARENT, half_red])?;
    let (half_blue, both) = (Color([0, 0, 255, 128]), Color([170, 0, 85, 192]));
    expect_color(backend, [half_red, Color::WHITE, half_blue, both])
}

fn tints(backend: Backend) -> Outcome {
    let (texel, black) = (Color::rgb(200, 100, 50), Color::BLACK);
    expect_color(backend, [texel, Color::rgb(255, 128, 0), black, Color::rgb(200, 50, 0)])?;
    expect_color(backend, [texel, Color([255, 255, 255, 51]), black, Color::rgb(40, 20, 10)])
}

fn ambient(backend: Backend) -> Outcome {
    let quads = [block(PIXEL, Color::WHITE), block([1.0, 0.0, 1.0, 1.0], Color::WHITE)];
    let (dusk, dim) = (Color::rgb(255, 128, 0), Color([128, 64, 0, 128]));
    let mut frame = frame([3, 1], Color([128; 4]), &quads);
    for (lit_quads, row) in [(1, [dusk, Color::WHITE, dim]), (99, [dusk, dusk, dim])] {
        frame.lighting = Lighting { ambient: dusk, lights: Vec::new(), lit_quads };
        expect(backend, &frame, &Image::from_fn(3, 1, |x, _| row[x as usize]), Tolerance::BLENDED)?;
    }
    Ok(())
}

fn lights(backend: Backend) -> Outcome {
    let position = Vec2::new(3.0, 0.5);
    let point =
        Light { position, radius: 2.5, color: Color::WHITE, direction: Vec2::X, spread: -1.0 };
    let broken = [Light { radius: f32::NAN, ..point }, Light { radius: -3.0, ..point }];
    let cases = [
        (vec![point], [10, 114, 245, 245, 114, 10]),
        (vec![point; 2], [10, 218, 255, 255, 218, 10]),
        (vec![Light { color: Color([255, 255, 255, 51]), ..point }], [10, 31, 57, 57, 31, 10]),
        (vec![Light { spread: 0.5, ..point }], [10, 10, 10, 245, 114, 10]),
        (broken.to_vec(), [10; 6]),
    ];
    cases.into_iter().try_for_each(|(lights, row)| {
        let grey = |level| Color::rgb(level, level, level);
        let mut frame = frame([6, 1], Color::WHITE, &[]);
        frame.lighting = Lighting { ambient: grey(10), lights, lit_quads: 0 };
        let expected = Image::from_fn(6, 1, |x, _| grey(row[x as usize]));
        expect(backend, &frame, &expected, Tolerance::BLENDED)
    })
}
