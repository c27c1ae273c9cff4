//! The frames that are timed.

use fastrand::Rng;
use gamma_engine::render::{
    Color, Frame, Image, Light, Lighting, Quad, RenderError, RenderHelper, TexelRect, TextureId,
};
use glam::{UVec2, Vec2};

const SCREEN: Vec2 = Vec2::new(1280.0, 720.0);
const CELL: TexelRect = TexelRect { x: 0, y: 0, width: 16, height: 16 };
/// Textures 1 to 16 are discs.
const DISCS: u16 = 16;
const TILE: TextureId = TextureId(DISCS + 1);
const HILLS: TextureId = TextureId(DISCS + 2);
const HILLS_SOURCE: TexelRect = TexelRect { x: 0, y: 0, width: 640, height: 360 };

pub(crate) fn set_textures(renderer: &mut dyn RenderHelper) -> Result<(), RenderError> {
    for id in 1..=DISCS {
        let disc = Image::from_fn(16, 16, |x, y| {
            let inside = 8.0 - (UVec2::new(x, y).as_vec2() - 7.5).length();
            Color([id as u8 * 15, x as u8 * 16, y as u8 * 16, (inside * 128.0) as u8])
        });
        renderer.set_texture(TextureId(id), &disc)?;
    }
    let tile = Image::from_fn(16, 16, |x, y| Color::rgb(60 + x as u8, 50 + y as u8, 70));
    renderer.set_texture(TILE, &tile)?;
    let hills = Image::from_fn(HILLS_SOURCE.width.into(), HILLS_SOURCE.height.into(), |x, y| {
        let depth = y.saturating_sub(40 + (x % 120).abs_diff(60));
        Color([30, 90 + (x ^ y) as u8 % 32, 60, (depth * 40).min(255) as u8])
    });
    renderer.set_texture(HILLS, &hills)
}

pub(crate) fn all() -> impl Iterator<Item = (String, Frame)> {
    type Variant = (&'static str, fn(usize) -> Frame);
    let variants: [Variant; 6] = [
        ("sprites", |count| sprites(count, |_, _| {})),
        ("scaled", |count| sprites(count, |quad, rng| quad.size *= 1.0 + rng.f32() * 2.0)),
        ("shrunk", |count| sprites(count, |quad, rng| quad.size /= 1.0 + rng.f32())),
        ("rotated", |count| sprites(count, |quad, rng| quad.rotation = rng.f32() * 6.0)),
        ("tinted", |count| {
            sprites(count, |quad, rng| quad.tint = Color([255, rng.u8(..), 90, 200]))
        }),
        ("lit", |count| lit(sprites(count, |_, _| {}))),
    ];
    let crowds = variants.into_iter().flat_map(|(name, frame)| {
        [1_000, 10_000, 100_000].map(|count| (format!("{name} {count}"), frame(count)))
    });
    crowds.chain([2, 3, 6].map(|zoom| (format!("game {zoom}x"), game(zoom as f32))))
}

/// Opaque tiles of `side` pixels, from the row at `top` to the bottom of the screen.
fn tiles(side: f32, top: f32) -> impl Iterator<Item = Quad> {
    let cells = ((SCREEN - Vec2::Y * top) / side).ceil().as_uvec2();
    (0..cells.element_product()).map(move |i| {
        let position = UVec2::new(i % cells.x, i / cells.x).as_vec2() * side + Vec2::Y * top;
        Quad::textured(position, Vec2::splat(side), TILE, CELL)
    })
}

/// Discs at whole pixels, on screen before `vary` changes them.
fn discs(count: usize, vary: impl Fn(&mut Quad, &mut Rng)) -> impl Iterator<Item = Quad> {
    let mut rng = Rng::with_seed(1);
    (0..count).map(move |_| {
        let position = (Vec2::new(rng.f32(), rng.f32()) * (SCREEN - 16.0)).round();
        let mut quad =
            Quad::textured(position, Vec2::splat(16.0), TextureId(rng.u16(1..=DISCS)), CELL);
        vary(&mut quad, &mut rng);
        quad
    })
}

fn frame(quads: impl Iterator<Item = Quad>) -> Frame {
    Frame {
        size: SCREEN.as_uvec2(),
        clear: Color::BLACK,
        quads: quads.collect(),
        ..Frame::default()
    }
}

/// 3,600 tiles, then `count` discs.
fn sprites(count: usize, vary: fn(&mut Quad, &mut Rng)) -> Frame {
    frame(tiles(16.0, 0.0).chain(discs(count, vary)))
}

/// Twelve point lights and four spots, each 400 pixels across.
fn lit(frame: Frame) -> Frame {
    let mut rng = Rng::with_seed(2);
    let lights = (0..16).map(|i| Light {
        position: Vec2::new(rng.f32(), rng.f32()) * SCREEN,
        radius: 200.0,
        color: Color([255, 220, 160, 200]),
        direction: Vec2::Y,
        spread: if i < 4 { 0.7 } else { -1.0 },
    });
    let (ambient, lit_quads) = (Color::rgb(70, 70, 110), frame.quads.len());
    Frame { lighting: Lighting { ambient, lights: lights.collect(), lit_quads }, ..frame }
}

/// Magnified pixel art: a sky, four parallax layers, half a screen of tiles, and 200 sprites of
/// which some are rotated and some tinted, all lit and under a fade.
fn game(zoom: f32) -> Frame {
    let sky = Quad::colored(Vec2::ZERO, SCREEN, Color::rgb(120, 170, 240));
    let size = Vec2::new(HILLS_SOURCE.width.into(), HILLS_SOURCE.height.into()) * zoom;
    let layers = [0.0, 37.3, 81.0, 140.6].into_iter().flat_map(|scroll| {
        [-scroll, size.x - scroll].map(|x| Quad::textured(Vec2::X * x, size, HILLS, HILLS_SOURCE))
    });
    let actors = discs(200, |quad, rng| {
        quad.size *= zoom;
        match rng.u8(..8) {
            0 => quad.rotation = rng.f32() * 6.0,
            1 | 2 => quad.tint = Color([255, 200, 200, 160]),
            _ => {}
        }
    });
    let mut frame =
        lit(frame([sky].into_iter().chain(layers).chain(tiles(16.0 * zoom, 360.0)).chain(actors)));
    frame.quads.push(Quad::colored(Vec2::ZERO, SCREEN, Color([0, 0, 0, 40])));
    frame
}
