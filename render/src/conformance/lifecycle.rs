//! What a backend keeps from one call to the next, and what it refuses.

use super::*;

pub(super) const CASES: &[Case] = &[
    ("resizing through zero", resizing),
    ("replacing a texture", replacing),
    ("many textures", many_textures),
    ("refusals", refusals),
];

/// A frame with no area leaves the last picture in place.
fn resizing(backend: Backend) -> Outcome {
    let mut expected = Image::default();
    for size in [[1280, 720], [0, 0], [1280, 0], [1, 1], [0, 7], [65, 33], [1280, 720]] {
        if !size.contains(&0) {
            expected = plain(size, Color::BLACK);
            expected.pixels_mut()[0] = Color::WHITE;
        }
        let frame = frame(size, Color::BLACK, &[block([0.0, 0.0, 1.0, 1.0], Color::WHITE)]);
        expect(backend, &frame, &expected, Tolerance::EXACT)
            .map_err(|error| error.during(format!("at {size:?}")))?;
    }
    Ok(())
}

fn replacing(backend: Backend) -> Outcome {
    let quad = sprite([0.0, 0.0, 2.0, 1.0], [0, 0, 2, 1]);
    for (texture, rows) in [("RG", "RG"), ("BY", "BY"), ("CMW WWW", "CM"), ("R", "RR"), ("", "..")]
    {
        backend.set_texture(ART, &sketch(texture))?;
        expect_sketch(backend, &[quad], rows)?;
    }
    Ok(())
}

/// Each quad shows the last texel of a texture of its own, and these come in many shapes.
fn many_textures(backend: Backend) -> Outcome {
    let color = |i: u16| Color::rgb(i as u8, 255 - i as u8, 7);
    let mut quads = Vec::new();
    for i in 0..40 {
        let (texture, width, height) = (TextureId(u16::MAX - i), 1 + i * i, 1 + i * 7 % 90);
        backend.set_texture(texture, &plain([width.into(), height.into()], color(i)))?;
        let last_texel = [width - 1, height - 1, 1, 1];
        quads.push(Quad { texture, ..sprite([i.into(), 0.0, 1.0, 1.0], last_texel) });
    }
    let expected = Image::from_fn(40, 1, |x, _| color(x as u16));
    expect(backend, &frame([40, 1], Color::BLACK, &quads), &expected, Tolerance::EXACT)
}

/// After each refusal, the backend still draws.
fn refusals(backend: Backend) -> Outcome {
    let (texture, too_wide) = (TextureId(4321), [Image::MAX_SIDE + 1, 1]);
    let unknown = Quad { texture, ..block([-9.0, 0.0, 1.0, 1.0], Color::WHITE) };
    let results = [
        backend.draw(&frame([1, 1], Color::BLACK, &[unknown])),
        backend.draw(&frame(too_wide, Color::BLACK, &[])),
        backend.set_texture(ART, &plain(too_wide, Color::BLACK)),
    ];
    use RenderError::{TooLarge, UnknownTexture};
    if !matches!(results, [Err(UnknownTexture(_)), Err(TooLarge { .. }), Err(TooLarge { .. })]) {
        let asked = "an unknown texture, too wide a frame and too wide a texture";
        return Err(ConformanceError::new(format!("{asked} gave {results:?}"), None));
    }
    expect_sketch(backend, &[block([0.0, 0.0, 1.0, 1.0], Color::WHITE)], "W.")
}
