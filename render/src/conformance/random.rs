//! Seeded random frames, drawn by two backends.

use std::ops::Range;

use fastrand::Rng;
use glam::UVec2;

use super::*;
use crate::{Flip, Light, Lighting, MeshId};

pub(super) const CASES: &[Case] = &[
    ("random opaque frames", |backend| like_reference(backend, Features::Opaque)),
    ("random blended frames", |backend| like_reference(backend, Features::Blended)),
    ("random lit frames", |backend| like_reference(backend, Features::Lit)),
    ("random rotated frames", |backend| like_reference(backend, Features::Rotated)),
];

const TEXTURE_SIZES: [[u32; 2]; 3] = [[64, 48], [17, 33], [5, 3]];

/// What a random frame may hold. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Features {
    /// Opaque quads at any position and scale, flipped and clipped.
    Opaque,
    /// Translucent texels, tints and clear colours.
    Blended,
    /// Ambient, point and spot lights.
    Lit,
    /// Rotation.
    Rotated,
    /// Meshes, with every kind of alpha and lamp, and with shadows and fog.
    Meshes,
    /// Meshes with huge, tiny and undefined numbers. A backend may draw anything, but must not fail.
    Extreme,
}

impl Features {
    /// How far apart two backends may be on such frames.
    pub fn tolerance(self) -> Tolerance {
        match self {
            Self::Opaque => Tolerance::EXACT,
            Self::Blended | Self::Lit => Tolerance::BLENDED,
            Self::Rotated => Tolerance::ROTATED,
            Self::Meshes => Tolerance::MESHES,
            Self::Extreme => Tolerance { channel: u8::MAX, strays: 0.0 },
        }
    }
}

fn like_reference(backend: Backend, features: Features) -> Outcome {
    agree([&mut Reference::default(), backend], features, 0..12, features.tolerance())
}

/// Draws a random frame for each seed on both backends, and stops at the first that they differ on.
pub fn agree(
    [trusted, tested]: [&mut dyn RenderHelper; 2],
    features: Features,
    seeds: Range<u64>,
    tolerance: Tolerance,
) -> Result<(), ConformanceError> {
    for seed in seeds {
        let mut generator = Generator { rng: Rng::with_seed(seed), features };
        for (id, size) in (1..).zip(TEXTURE_SIZES) {
            let image = generator.texture(size);
            trusted.set_texture(TextureId(id), &image)?;
            tested.set_texture(TextureId(id), &image)?;
        }
        let mut frame = generator.frame();
        if features >= Features::Meshes {
            let (rng, is_extreme) = (generator.rng, features == Features::Extreme);
            let mut generator = meshes::random::Generator { rng, is_extreme };
            for id in (0..meshes::random::MESHES).map(MeshId) {
                let mesh = generator.mesh();
                trusted.set_mesh(id, &mesh)?;
                tested.set_mesh(id, &mesh)?;
            }
            // The meshes get room enough for a share of pixels to mean something.
            frame.size += 64;
            frame.quads.truncate(frame.lighting.lit_quads + 2);
            frame.perspective = Some(generator.perspective(TEXTURE_SIZES.len() as u16));
        }
        trusted.draw(&frame)?;
        expect(tested, &frame, &trusted.read_pixels()?, tolerance)
            .map_err(|error| error.during(format!("seed {seed}")))?;
    }
    Ok(())
}

/// Makes random textures and frames.
struct Generator {
    rng: Rng,
    features: Features,
}

impl Generator {
    /// True half of the time, if frames may have `feature`.
    fn uses(&mut self, feature: Features) -> bool {
        self.features >= feature && self.rng.bool()
    }

    /// Unlike `Rng::usize`, this gives the same numbers on 32-bit machines.
    fn below(&mut self, limit: usize) -> usize {
        self.rng.u32(..limit as u32) as usize
    }

    fn color(&mut self) -> Color {
        let alpha = if self.uses(Features::Blended) { self.rng.u8(..) } else { 255 };
        Color([self.rng.u8(..), self.rng.u8(..), self.rng.u8(..), alpha])
    }

    /// As in real art, whole rows may be clear or opaque.
    fn texture(&mut self, [width, height]: [u32; 2]) -> Image {
        Image::from_fn(width, height, |_, y| match (y % 4, self.color()) {
            (1, Color([red, green, blue, _])) => Color::rgb(red, green, blue),
            (2, _) if self.features >= Features::Blended => Color::TRANSPARENT,
            (_, color) => color,
        })
    }

    /// Whole numbers and halves come up often, since they make ties.
    fn point(&mut self, low: Vec2, high: Vec2) -> Vec2 {
        let point = low + (high - low) * Vec2::new(self.rng.f32(), self.rng.f32());
        let grid = [1.0, 2.0, 4096.0][self.below(3)];
        (point * grid).round() / grid
    }

    fn frame(&mut self) -> Frame {
        let size = UVec2::new(self.rng.u32(1..160), self.rng.u32(1..120));
        let quads: Vec<_> = (0..self.below(40)).map(|_| self.quad(size.as_vec2())).collect();
        let mut lighting = Lighting::default();
        if self.features >= Features::Lit {
            let lights = (0..self.below(5)).map(|_| self.light(size.as_vec2())).collect();
            let lit_quads = self.below(quads.len() + 1);
            lighting = Lighting { ambient: self.color(), lights, lit_quads };
        }
        Frame { size, clear: self.color(), quads, lighting, perspective: None }
    }

    fn quad(&mut self, frame: Vec2) -> Quad {
        let texture = self.below(TEXTURE_SIZES.len());
        let [columns, rows] = TEXTURE_SIZES[texture].map(|side| side as u16);
        let (x, y) = (self.rng.u16(..columns), self.rng.u16(..rows));
        let (width, height) = (self.rng.u16(1..=columns - x), self.rng.u16(1..=rows - y));
        let size = match self.rng.u8(..3) {
            0 => Vec2::new(width.into(), height.into()),
            1 => Vec2::new(width.into(), height.into()) * f32::from(self.rng.u8(2..=6)),
            _ => self.point(Vec2::ZERO, Vec2::splat(60.0)),
        };
        let quad = Quad {
            position: self.point(-size, frame),
            size,
            rotation: if self.uses(Features::Rotated) { self.rng.f32() * 14.0 - 7.0 } else { 0.0 },
            source: TexelRect { x, y, width, height },
            tint: if self.uses(Features::Blended) { self.color() } else { Color::WHITE },
            texture: TextureId(texture as u16 + 1),
            flip: if self.rng.bool() { Flip(self.rng.u16(..8)) } else { Flip::NONE },
        };
        let colored = Quad::colored(quad.position, size, self.color());
        if self.rng.u8(..6) == 0 { Quad { rotation: quad.rotation, ..colored } } else { quad }
    }

    fn light(&mut self, frame: Vec2) -> Light {
        Light {
            position: self.point(Vec2::splat(-20.0), frame + 20.0),
            radius: self.rng.f32() * 90.0,
            color: self.color(),
            direction: self.point(Vec2::splat(-9.0), Vec2::splat(9.0)).normalize_or(Vec2::X),
            spread: if self.rng.bool() { -1.0 } else { self.rng.f32() * 1.9 - 0.95 },
        }
    }
}
