//! Skips fetching the picture from memory again and again. Quads are sorted into bands of rows, and
//! each band is finished while it is in the CPU's cache.
//!
//! It assumes that a pixel depends only on the quads that cover it, and on their order.

use std::ops::Range;

use fearless_simd::Simd;
use gamma_render::{Placement, Quad, RenderError, TextureId};
use glam::UVec2;

use super::blit::Blit;
use super::should_test_alpha;
use super::shuffle::{can_shuffle, paint_shuffled};
use crate::bitmap::{Bitmap, Textures};
use crate::paint::{Patch, from_corner, paint_any};

/// A band of this many pixels fits in the second-level cache of most CPUs, with room for textures.
const BAND_PIXELS: u32 = 100_000;
const MAX_BANDS: usize = 32;
/// Quads are sorted so many at a time.
pub(crate) const MAX_QUADS: usize = 1 << 15;

/// The part of a quad that lies in one band.
#[derive(Clone, Copy)]
enum Command {
    Blit(Blit),
    /// An index into [`Bands::placements`].
    Placed(u16),
}

/// Kept between frames, so that it allocates nothing.
#[derive(Default)]
pub(crate) struct Bands {
    height: u32,
    /// Every band but the last is 2 to this power of rows tall.
    shift: u32,
    placements: Vec<Placement>,
    /// For each band, in order, each with its texture.
    commands: [Vec<(Command, TextureId)>; MAX_BANDS],
}

impl Bands {
    /// Forgets the quads that it has, and places these, of which there are [`MAX_QUADS`] at most.
    pub(crate) fn sort(
        &mut self,
        quads: &[Quad],
        textures: &Textures,
        size: UVec2,
    ) -> Result<(), RenderError> {
        self.reset(size, quads.len());
        let shift = self.shift;
        for quad in quads {
            let texture = textures.get(quad.texture)?;
            let Some((mut blit, mut top)) = Blit::new(quad, texture, size) else {
                self.place(quad, texture, size);
                continue;
            };
            while blit.rows > 0 {
                let band = top >> shift;
                let part = blit.take_rows(((band + 1) << shift) - top, texture, size);
                self.commands[band as usize].push((Command::Blit(part), quad.texture));
                top = (band + 1) << shift;
            }
        }
        Ok(())
    }

    fn reset(&mut self, size: UVec2, quads: usize) {
        let fewest_rows = size.y.div_ceil(MAX_BANDS as u32).next_power_of_two();
        (self.height, self.shift) = (size.y, (BAND_PIXELS / size.x).max(fewest_rows).ilog2());
        self.placements.clear();
        self.placements.reserve(quads);
        for commands in &mut self.commands[..size.y.div_ceil(1 << self.shift) as usize] {
            commands.clear();
            commands.reserve(quads);
        }
    }

    #[inline(never)]
    fn place(&mut self, quad: &Quad, texture: &Bitmap, size: UVec2) {
        let Some(placement) = Placement::new(quad, texture.size, size) else { return };
        let rows = [placement.area.top, placement.area.bottom - 1];
        let [first, last] = rows.map(|row| usize::from(row) >> self.shift);
        for commands in &mut self.commands[first..last + 1] {
            commands.push((Command::Placed(self.placements.len() as u16), quad.texture));
        }
        self.placements.push(placement);
    }

    /// The rows of each band.
    pub(crate) fn rows(&self) -> impl Iterator<Item = Range<u32>> {
        let tops = (0..self.height).step_by(1 << self.shift);
        tops.map(|top| top..self.height.min(top + (1 << self.shift)))
    }

    /// Blends the quads of the band that has these `rows` into `picture`.
    #[inline(always)]
    pub(crate) fn paint<S: Simd>(
        &self,
        simd: S,
        rows: &Range<u32>,
        textures: &Textures,
        picture: &mut Bitmap,
    ) {
        for (command, texture) in &self.commands[(rows.start >> self.shift) as usize] {
            let Ok(texture) = textures.get(*texture) else { continue };
            match command {
                Command::Blit(blit) => blit.paint(simd, texture, picture),
                Command::Placed(index) => {
                    let placement = &self.placements[usize::from(*index)];
                    let mut patch = Patch::of(placement, rows, picture.size.x);
                    patch.tests_alpha =
                        should_test_alpha(patch.width, from_corner(placement, texture)[0]);
                    let paint = if can_shuffle(placement) { paint_shuffled } else { paint_any };
                    paint(simd, patch, placement, texture, picture);
                }
            }
        }
    }
}
