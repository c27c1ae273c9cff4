//! The screen in SDL2's software blitter. The tiles cover it, so it is never cleared.

use gamma_engine::render::{Color, Image};
use sdl2::pixels::PixelFormatEnum;
use sdl2::rect::Rect;
use sdl2::render::BlendMode;
use sdl2::surface::{Surface, SurfaceRef};

use super::workload::{self, SCREEN, SIDE, TILE};
use super::{Painter, Sprite, screenshot};
use crate::race::Outcome;

/// The screen and every image have this format, so that nothing is converted.
const FORMAT: PixelFormatEnum = PixelFormatEnum::ARGB8888;

pub(super) struct Sdl {
    pub(super) screen: Surface<'static>,
    pub(super) images: Vec<Surface<'static>>,
    run_length: bool,
}

impl Sdl {
    /// It divides by 256 and rounds down, which adds up under many layers.
    pub(super) const TOLERANCE: u8 = 16;

    /// With `run_length`, SDL encodes the discs so as to skip clear texels and copy opaque ones.
    pub(super) fn new(run_length: bool) -> Outcome<Self> {
        let surface = |(number, image): (usize, &Image)| {
            let mut surface = Surface::new(SIDE, SIDE, FORMAT)?;
            surface.with_lock_mut(|bytes| {
                for (bytes, &Color([r, g, b, a])) in bytes.chunks_mut(4).zip(image.pixels()) {
                    bytes.copy_from_slice(&u32::from_be_bytes([a, r, g, b]).to_ne_bytes());
                }
            });
            if number == TILE {
                surface.set_blend_mode(BlendMode::NONE)?;
            } else if run_length {
                surface.enable_RLE();
            }
            Ok(surface)
        };
        let images = workload::images().iter().enumerate().map(surface).collect::<Outcome<_>>()?;
        Ok(Self { screen: Surface::new(SCREEN.x, SCREEN.y, FORMAT)?, images, run_length })
    }
}

impl Painter for Sdl {
    fn name(&self) -> &'static str {
        if self.run_length { "SDL2 with RLE" } else { "SDL2" }
    }

    fn tolerance(&self) -> u8 {
        Self::TOLERANCE
    }

    fn draw(&mut self, sprites: &[Sprite]) -> Outcome<()> {
        for &Sprite { image, corner, .. } in sprites {
            let place = Rect::new(corner.x, corner.y, SIDE, SIDE);
            self.images[image].blit(None, &mut self.screen, place)?;
        }
        Ok(())
    }

    fn picture(&mut self) -> Outcome<Image> {
        Ok(picture_of(&self.screen))
    }
}

pub(super) fn picture_of(screen: &SurfaceRef) -> Image {
    screen.with_lock(|bytes| {
        screenshot(|pixel| {
            let [_, color @ ..] = u32::from_ne_bytes(bytes.as_chunks().0[pixel]).to_be_bytes();
            color
        })
    })
}
