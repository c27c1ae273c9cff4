use std::io::Write;

use fearless_simd::{Level, dispatch};
use gamma_render::conformance::{self, Features};
use gamma_render::{Color, Difference, Flip, Quad, TexelRect};
use gamma_render_headless::HeadlessRenderer;
use glam::{UVec2, Vec2};

use super::*;
use crate::gpu::FORMAT;
use crate::pages::TexturePages;
use crate::shortcuts::{Group, SpriteInstance};
use crate::texture::{Texture, begin_pass};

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
    let mut kinds = vec![Features::Opaque, Features::Blended, Features::Lit, Features::Rotated];
    if cfg!(feature = "perspective") {
        conformance::run_meshes(&mut renderer).unwrap();
        kinds.extend([Features::Meshes, Features::Extreme]);
    }
    for features in kinds {
        let pair: [&mut dyn RenderHelper; 2] = [&mut HeadlessRenderer::new(), &mut renderer];
        let result = conformance::agree(pair, features, 100..130, features.tolerance());
        result.unwrap_or_else(|error| panic!("{features:?}: {error}"));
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
#[cfg(feature = "perspective")]
fn a_lost_device_is_an_error_for_meshes() {
    use gamma_render::{Instance, Mesh, MeshId, Perspective};
    let instances = vec![Instance::new(MeshId(0), glam::Affine3::IDENTITY)];
    let perspective = Some(Perspective { instances, ..Perspective::default() });
    let frame = Frame { size: UVec2::ONE, perspective, ..Frame::default() };
    let Some(mut renderer) = renderer_on(Backends::all()) else { return };
    renderer.set_mesh(MeshId(0), &Mesh::card()).unwrap();
    renderer.gpu.device.destroy();
    assert!(matches!(renderer.draw(&frame), Err(RenderError::Device(_))));
    // wgpu reports the loss when it is next polled.
    assert!(renderer.finish().is_err());
    assert!(matches!(renderer.set_mesh(MeshId(0), &Mesh::card()), Err(RenderError::Device(_))));
}

/// Only Vulkan and DirectX 12 report their allocations.
#[test]
#[cfg(all(feature = "perspective", target_os = "linux"))]
fn uploads_do_not_pile_up_while_frames_have_no_area() {
    use gamma_render::{Mesh, MeshId};
    let Some(mut renderer) = renderer_on(Backends::VULKAN) else { return };
    let [early, late] = [(); 2].map(|()| {
        for _ in 0..20 {
            renderer.set_mesh(MeshId(0), &Mesh::card()).unwrap();
            renderer.draw(&Frame::default()).unwrap();
        }
        renderer.gpu.device.generate_allocator_report().unwrap().allocations.len()
    });
    assert_eq!(late, early);
}

#[test]
fn every_grey_reaches_srgb_and_plain_windows_as_it_is() {
    let Some(WgpuRenderer { gpu, .. }) = &renderer_on(Backends::all()) else { return };
    let greys = Image::from_fn(256, 1, |x, _| Color::rgb(x as u8, x as u8, x as u8));
    let picture = Texture::new(gpu, greys.size(), FORMAT);
    picture.write(gpu, UVec2::ZERO, &greys);
    for format in [FORMAT, FORMAT.add_srgb_suffix()] {
        let window = Texture::new(gpu, greys.size(), format);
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
    renderer.frame_renderer.unlit.len()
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
    assert!(renderer.frame_renderer.pages.page(0).size().max_element() <= 512);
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
                renderer.frame_renderer.unlit.iter().map(|batch| batch.is_sprites).collect();
            assert_eq!(batches, aligned);
            renderer.frame_renderer.shortcuts = false;
            renderer.draw(&frame).unwrap();
            assert!(renderer.read_pixels().unwrap() == actual, "{backends:?}, runs of {run}");
            assert!(renderer.frame_renderer.unlit.iter().all(|batch| !batch.is_sprites));
            renderer.frame_renderer.shortcuts = true;
        }
    }
}

/// What a [`Group`] should make of one quad on the first page.
fn plain_instance(quad: &Quad, pages: &TexturePages) -> Option<SpriteInstance> {
    let slot = pages.slot(quad.texture).ok().filter(|slot| slot.page == 0)?;
    let pixels = quad.whole_pixels(slot.size)?;
    let source = slot.on_page(quad.source);
    let ends = |pixels: i32, first: u16, count: u16, flip| {
        let is_zoomed = (0..=16).any(|zoom| pixels == zoom * i32::from(count));
        let is_sharp = count > 0 && (0..=8192).contains(&pixels) && (count == 1 || is_zoomed);
        let last = first + count;
        is_sharp.then_some(if quad.flip.has(flip) { [last, first] } else { [first, last] })
    };
    let [left, right] = ends(pixels[2], source.x, source.width, Flip::HORIZONTAL)?;
    let [top, bottom] = ends(pixels[3], source.y, source.height, Flip::VERTICAL)?;
    let (pixels, texels) = (pixels.map(|number| number as i16), [left, top, right, bottom]);
    (!quad.flip.has(Flip::DIAGONAL)).then_some(SpriteInstance { pixels, texels, tint: quad.tint })
}

/// Pixel art, in which any number is now and then at a limit or past one.
fn nearly_pixel_art(rng: &mut fastrand::Rng, texture: TextureId) -> Quad {
    const ODD: [f32; 12] = [
        0.0,
        1e-9,
        0.5,
        7.0,
        8192.0,
        8193.0,
        16384.0,
        16385.0,
        65536.0,
        3e9,
        f32::INFINITY,
        f32::NAN,
    ];
    let [x, y, width, height] = [(); 4].map(|()| match rng.u8(..30) {
        0 => rng.u16(..),
        1..10 => rng.u16(..2),
        _ => rng.u16(1..40),
    });
    let size = [width, height].map(|texels| f32::from(texels) * f32::from(rng.u8(..=18)));
    let usual = [rng.i8(..).into(), rng.i8(..).into(), size[0], size[1], 0.0];
    let [left, top, across, down, rotation] = usual.map(|usual| match rng.u8(..24) {
        0 => ODD[rng.usize(..ODD.len())],
        1 => -ODD[rng.usize(..ODD.len())],
        _ => usual,
    });
    let (position, size) = (Vec2::new(left, top), Vec2::new(across, down));
    let (tint, flip) = (Color(rng.u32(..).to_le_bytes()), Flip(rng.u16(..5)));
    Quad {
        position,
        size,
        rotation,
        source: TexelRect { x, y, width, height },
        tint,
        texture,
        flip,
    }
}

#[test]
fn every_instruction_set_makes_the_instances_of_the_plain_rule() {
    let Some(mut renderer) = renderer_on(Backends::all()) else { return };
    for (id, width) in [(1, 60), (2, 70), (3, 8000)] {
        renderer
            .set_texture(TextureId(id), &Image::from_fn(width, 64, |_, _| Color::WHITE))
            .unwrap();
    }
    let (pages, mut rng, best) =
        (&renderer.frame_renderer.pages, fastrand::Rng::with_seed(1), Level::new());
    let mut levels = Vec::from([Level::baseline(), best]);
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)].iter().flatten(),
    );
    let mut fitting = 0;
    for _ in 0..500 {
        // One texture or several, among them one on another page and one that was never set.
        let textures = rng.u16(..=2)..=rng.u16(2..=4);
        let quads = std::array::from_fn(|_| {
            let texture = TextureId(rng.u16(textures.clone()));
            nearly_pixel_art(&mut rng, texture)
        });
        for &level in &levels {
            let group = dispatch!(level, simd => Group::new(simd, &quads, pages, 0));
            for (lane, quad) in quads.iter().enumerate() {
                let sprite = (group.rejected >> lane & 1 == 0).then_some(group.sprites[lane]);
                assert_eq!(sprite, plain_instance(quad, pages), "{level:?}: {quad:?}");
                fitting += usize::from(sprite.is_some());
            }
        }
    }
    assert!(fitting > 1000 * levels.len(), "only {fitting} were instances");
}
