use std::io::Write;

use gamma_engine::render::conformance::{self, Features};
use gamma_engine::render::{Color, Difference, Flip, Quad, TexelRect};
use gamma_render_headless::HeadlessRenderer;
use glam::{UVec2, Vec2};

use super::*;
use crate::sheet::{Sheet, begin_pass};

/// Without an adapter the test is skipped, except in CI.
fn renderer_on(backends: Backends) -> Option<WgpuRenderer> {
    match WgpuRenderer::new(backends, None) {
        Err(error) if std::env::var_os("CI").is_none() => {
            writeln!(std::io::stderr(), "skipped on {backends:?}: {error}").unwrap();
            None
        }
        renderer => Some(renderer.unwrap()),
    }
}

fn agrees_with_headless(backends: Backends) {
    let Some(mut renderer) = renderer_on(backends) else { return };
    conformance::run(&mut renderer).unwrap();
    for features in [Features::Opaque, Features::Blended, Features::Lit, Features::Rotated] {
        let pair: [&mut dyn RenderHelper; 2] = [&mut HeadlessRenderer::new(), &mut renderer];
        let result = conformance::agree(pair, features, 100..160, features.tolerance());
        result.unwrap_or_else(|fault| panic!("{features:?}: {fault}"));
    }
}

#[test]
fn conforms_and_agrees_with_headless() {
    agrees_with_headless(Backends::PRIMARY);
}

#[test]
#[cfg(target_os = "linux")]
fn conforms_and_agrees_with_headless_on_gl() {
    agrees_with_headless(Backends::GL);
}

#[test]
fn no_adapter_is_an_error() {
    let error = WgpuRenderer::new(Backends::empty(), None).err().unwrap();
    assert_eq!(error.to_string(), "no graphics adapter was found");
}

#[test]
fn a_lost_device_is_an_error() {
    let Some(mut renderer) = renderer_on(Backends::all()) else { return };
    let frame = Frame { size: UVec2::ONE, ..Frame::default() };
    renderer.draw(&frame).unwrap();
    renderer.gpu.device.destroy();
    assert!(matches!(renderer.draw(&frame), Err(RenderError::Device(_))));
    assert!(renderer.read_pixels().is_err());
    assert!(renderer.set_texture(TextureId(1), &Image::white()).is_err());
}

#[test]
fn every_grey_reaches_srgb_and_plain_windows_as_it_is() {
    let Some(WgpuRenderer { gpu, .. }) = &renderer_on(Backends::all()) else { return };
    let greys = Image::from_fn(256, 1, |x, _| Color::rgb(x as u8, x as u8, x as u8));
    let picture = Sheet::new(gpu, greys.size(), sheet::FORMAT);
    picture.write(gpu, UVec2::ZERO, &greys);
    for format in [sheet::FORMAT, sheet::FORMAT.add_srgb_suffix()] {
        let window = Sheet::new(gpu, greys.size(), format);
        let copy = pipelines::covering(gpu, format.into());
        let mut encoder = gpu.encoder();
        let mut pass = begin_pass(&mut encoder, &window.view, Color::BLACK.into());
        pipelines::cover(&mut pass, &copy, &picture.binding);
        drop(pass);
        gpu.submit(encoder);
        let difference = Difference::between(&greys, &window.read(gpu).unwrap()).unwrap();
        assert!(difference.largest() <= 1, "{format:?}: {difference}");
    }
}

/// Draws a row of pixels that take turns among textures of these widths, and counts the batches.
fn batches_for(renderer: &mut WgpuRenderer, widths: &[u16]) -> usize {
    let color = |x: u32| Color::rgb((x as usize % widths.len()) as u8, 9, 9);
    for (i, &width) in (0..).zip(widths) {
        let image = Image::from_fn(width.into(), 3, |_, _| color(i.into()));
        renderer.set_texture(TextureId(i + 1), &image).unwrap();
    }
    let quads = (0..48).zip((1..).zip(widths).cycle()).map(|(x, (id, width))| {
        let last = TexelRect { x: width - 1, y: 2, width: 1, height: 1 };
        Quad::textured(Vec2::X * x as f32, Vec2::ONE, TextureId(id), last)
    });
    let frame = Frame { size: UVec2::new(48, 1), quads: quads.collect(), ..Frame::default() };
    renderer.draw(&frame).unwrap();
    assert_eq!(renderer.read_pixels().unwrap(), Image::from_fn(48, 1, |x, _| color(x)));
    renderer.painter.unlit.len()
}

#[test]
fn alternating_textures_share_a_draw_call_unless_one_needs_its_own_page() {
    let Some(mut renderer) = renderer_on(Backends::all()) else { return };
    assert_eq!(batches_for(&mut renderer, &[16, 2048, 300, 4096]), 1);
    assert_eq!(batches_for(&mut renderer, &[16, 8000]), 48);
}

#[test]
fn replacing_a_texture_reuses_its_room() {
    let Some(mut renderer) = renderer_on(Backends::all()) else { return };
    for side in (100..200).rev() {
        let image = Image::from_fn(side, side, |_, _| Color::WHITE);
        renderer.set_texture(TextureId(1), &image).unwrap();
    }
    assert!(renderer.atlas.page(0).size().max_element() <= 512);
}

#[test]
fn the_longest_textures_and_frames_fit() {
    let Some(mut renderer) = renderer_on(Backends::all()) else { return };
    let side = renderer.gpu.max_side;
    for size in [[side, 1], [1, side], [2, side - 1]].map(UVec2::from) {
        let image = Image::from_fn(size.x, size.y, |x, y| Color::rgb(x as u8, y as u8, 1));
        renderer.set_texture(TextureId(1), &image).unwrap();
        let source = TexelRect { x: 0, y: 0, width: u16::MAX, height: u16::MAX };
        let quads = vec![Quad::textured(Vec2::ZERO, size.as_vec2(), TextureId(1), source)];
        renderer.draw(&Frame { size, quads, ..Frame::default() }).unwrap();
        assert!(renderer.read_pixels().unwrap() == image, "{size}");
    }
}

const ART_VIEW: Vec2 = Vec2::new(2001.0, 333.0);

/// Runs of `run` quads of magnified pixel art, each followed by one that is off the grid.
fn pixel_art(rng: &mut fastrand::Rng, run: usize) -> Frame {
    let quads = (1..=4 * (run + 1)).map(|number| {
        let [x, y, width, height] = [0..3000, 0..9, 2..512, 1..20].map(|range| rng.u16(range));
        let zoom = Vec2::new(rng.u8(1..=16).into(), rng.u8(1..=4).into());
        let size = Vec2::new(width.into(), height.into()) * zoom;
        let source = TexelRect { x, y, width, height };
        let mut position =
            (Vec2::new(rng.f32(), rng.f32()) * (size + ART_VIEW - 2.0) - size + 1.0).round();
        position.x += if number % (run + 1) == 0 { 0.25 } else { 0.0 };
        Quad { flip: Flip(rng.u16(..4)), ..Quad::textured(position, size, TextureId(1), source) }
    });
    Frame { size: ART_VIEW.as_uvec2(), quads: quads.collect(), ..Frame::default() }
}

#[test]
fn long_runs_of_pixel_art_take_the_short_way_to_the_same_picture() {
    let mut rng = fastrand::Rng::with_seed(1);
    let noise = Image::from_fn(4000, 30, |_, _| Color::rgb(rng.u8(..), rng.u8(..), rng.u8(..)));
    for backends in [Backends::PRIMARY, Backends::GL] {
        let Some(mut renderer) = renderer_on(backends) else { continue };
        for (run, aligned) in [(64, &[true, false].repeat(4)[..]), (63, &[false]), (1, &[false])] {
            let frame = pixel_art(&mut rng, run);
            let pair: [&mut dyn RenderHelper; 2] = [&mut HeadlessRenderer::new(), &mut renderer];
            let [expected, actual] = pair.map(|renderer| {
                renderer.set_texture(TextureId(1), &noise).unwrap();
                renderer.draw(&frame).unwrap();
                renderer.read_pixels().unwrap()
            });
            assert!(actual == expected, "{backends:?}, runs of {run}");
            let batches: Vec<_> =
                renderer.painter.unlit.iter().map(|batch| batch.is_stamps).collect();
            assert_eq!(batches, aligned);
        }
    }
}
