//! The renderer against the rules of `gamma_render`, with and without its shortcuts.

#[cfg(feature = "perspective")]
mod meshes;

use fearless_simd::Level;
use gamma_render::conformance::{self, Features, Reference};
use gamma_render::{
    Color, Flip, Frame, Image, Light, Lighting, Quad, RenderHelper, TexelRect, TextureId, Tolerance,
};
use gamma_render_headless::HeadlessRenderer;
use glam::{UVec2, Vec2};

/// How many quads the renderer sorts into bands at a time.
const MAX_QUADS: usize = 1 << 15;

/// Each instruction set that this CPU has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = Vec::from([Level::baseline(), best]);
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        best.as_sse4_2().map(Level::Sse4_2).into_iter().chain(best.as_avx2().map(Level::Avx2)),
    );
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

/// A renderer for each of those, with its shortcuts and without.
fn at_every_level() -> impl Iterator<Item = HeadlessRenderer> {
    levels()
        .into_iter()
        .flat_map(|level| [true, false].map(|on| HeadlessRenderer::for_tests(level, on)))
}

#[test]
fn conforms() {
    conformance::run(&mut HeadlessRenderer::new()).unwrap();
}

#[test]
fn every_level_gives_the_bytes_of_the_plain_rules() {
    for (number, mut renderer) in at_every_level().enumerate() {
        for features in [Features::Blended, Features::Rotated] {
            let pair: [&mut dyn RenderHelper; 2] = [&mut Reference::default(), &mut renderer];
            let result = conformance::agree(pair, features, 100..130, Tolerance::EXACT);
            result.unwrap_or_else(|error| panic!("renderer {number}, {features:?}: {error}"));
        }
    }
}

/// Quads and lights made of numbers at the ends of their ranges, and of some ordinary ones.
fn extreme_frame(seed: u64) -> Frame {
    const FLOATS: [f32; 16] = {
        let (tiny, max, nan, inf) = (f32::MIN_POSITIVE, f32::MAX, f32::NAN, f32::INFINITY);
        [0.0, tiny, 1e-9, 0.004, 0.5, 0.499, 1.0, 3.0, 17.3, 40.0, 7e4, 3e9, 1e19, max, nan, inf]
    };
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut bits = rng.fork();
    let mut float = || FLOATS[rng.usize(..16)] * [1.0, 1.0, -1.0, -0.5][rng.usize(..4)];
    let mut frame = Frame { size: UVec2::new(37, 21), ..Frame::default() };
    frame.lighting =
        Lighting { ambient: Color::rgb(90, 90, 90), lights: Vec::new(), lit_quads: 20 };
    for _ in 0..40 {
        let [x, y, width, height] = [(); 4].map(|()| [0, 1, 2, 9, 300, 65535][bits.usize(..6)]);
        let (position, size) = (Vec2::new(float(), float()), Vec2::new(float(), float()));
        let color = Color(bits.u32(..).to_le_bytes());
        frame.quads.push(Quad {
            rotation: if bits.bool() { float() } else { 0.0 },
            flip: Flip(bits.u16(..)),
            tint: color,
            ..Quad::textured(position, size, TextureId(1), TexelRect { x, y, width, height })
        });
        let (radius, spread) = (float(), float());
        frame.lighting.lights.push(Light { position, radius, color, direction: size, spread });
    }
    frame
}

fn with_texture<R: RenderHelper>(mut renderer: R) -> R {
    let image = Image::from_fn(400, 11, |x, y| Color([x as u8, y as u8 * 20, 99, 200]));
    renderer.set_texture(TextureId(1), &image).unwrap();
    renderer
}

#[test]
fn extreme_numbers_follow_the_same_rules() {
    let mut reference = with_texture(Reference::default());
    let mut renderers: Vec<_> = at_every_level().map(with_texture).collect();
    for seed in 0..200 {
        let frame = extreme_frame(seed);
        reference.draw(&frame).unwrap();
        for renderer in &mut renderers {
            renderer.draw(&frame).unwrap();
            assert!(renderer.read_pixels() == reference.read_pixels(), "seed {seed}");
        }
    }
}

#[test]
fn a_frame_of_many_bands_and_passes_follows_the_same_rules() {
    let (mut rng, size) = (fastrand::Rng::with_seed(1), UVec2::new(3001, 70));
    let quads = (0..2 * MAX_QUADS + 9).map(|number| {
        let side = if number % 999 == 0 { 50.0 } else { 3.0 };
        let position = Vec2::new(rng.f32(), rng.f32()) * (size.as_vec2() + side) - side;
        let source = TexelRect { x: rng.u16(..300), y: 0, width: 3, height: 3 };
        let quad = Quad::textured(position, Vec2::splat(side), TextureId(1), source);
        Quad { rotation: f32::from(number % 7 == 0), ..quad }
    });
    let (position, direction) = (size.as_vec2() / 2.0, Vec2::X);
    let lights =
        vec![Light { position, radius: 60.0, color: Color::WHITE, direction, spread: -1.0 }];
    let lighting = Lighting { ambient: Color::rgb(90, 90, 90), lights, lit_quads: MAX_QUADS + 5 };
    let frame = Frame {
        size,
        clear: Color([9, 9, 9, 99]),
        quads: quads.collect(),
        lighting,
        perspective: None,
    };
    let mut reference = with_texture(Reference::default());
    let mut renderer = with_texture(HeadlessRenderer::new());
    reference.draw(&frame).and(renderer.draw(&frame)).unwrap();
    assert!(renderer.read_pixels() == reference.read_pixels());
}

#[test]
fn a_warm_frame_allocates_nothing() {
    let mut renderer = with_texture(HeadlessRenderer::new());
    let frames: Vec<_> = (0..50).map(extreme_frame).collect();
    let cold = allocation_counter::measure(|| renderer.draw(&frames[0]).unwrap());
    let warm = allocation_counter::measure(|| {
        frames.iter().for_each(|frame| renderer.draw(frame).unwrap());
    });
    assert!(cold.count_total > 0);
    assert_eq!(warm.count_total, 0);
}

#[test]
fn pixels_are_laid_out_as_a_window_wants_them() {
    let mut renderer = HeadlessRenderer::new();
    assert!(renderer.pixels().is_empty());
    let quads = vec![Quad::colored(Vec2::Y, Vec2::ONE, Color::rgb(0x12, 0x34, 0x56))];
    renderer.draw(&Frame { size: UVec2::new(3, 2), quads, ..Frame::default() }).unwrap();
    assert_eq!(renderer.pixels(), [0, 0, 0, 0xff12_3456, 0, 0]);
}
