//! Quads sorted into bands of rows, so that each band is finished while it is in the CPU's cache.

use std::ops::Range;

use gamma_render::{Placement, Quad, RenderError};
use glam::UVec2;

use crate::bitmap::Bitmap;
use crate::paint::Blit;

/// A band of this many pixels fits in the second-level cache of most CPUs, with room for textures.
const BAND_PIXELS: u32 = 100_000;
const MOST_BANDS: usize = 32;
/// Quads are sorted so many at a time.
pub(crate) const MOST_QUADS: usize = 1 << 15;

/// The part of a quad that lies in one band.
#[derive(Clone, Copy)]
pub(crate) enum Job {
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
    pub(crate) placements: Vec<Placement>,
    /// For each band, in order, each with its index in the renderer's textures.
    jobs: [Vec<(Job, u16)>; MOST_BANDS],
}

impl Bands {
    /// Forgets the quads that it has, and places these, of which there are [`MOST_QUADS`] at most.
    pub(crate) fn sort(
        &mut self,
        quads: &[Quad],
        textures: &[Option<Bitmap>],
        size: UVec2,
    ) -> Result<(), RenderError> {
        self.reset(size, quads.len());
        let shift = self.shift;
        for quad in quads {
            let Some(Some(texture)) = textures.get(usize::from(quad.texture.0)) else {
                return Err(RenderError::UnknownTexture(quad.texture));
            };
            let Some((mut blit, mut top)) = Blit::new(quad, texture, size) else {
                self.place(quad, texture, size);
                continue;
            };
            while blit.rows > 0 {
                let band = top >> shift;
                let part = blit.take_rows(((band + 1) << shift) - top, texture, size);
                self.jobs[band as usize].push((Job::Blit(part), quad.texture.0));
                top = (band + 1) << shift;
            }
        }
        Ok(())
    }

    fn reset(&mut self, size: UVec2, quads: usize) {
        let fewest_rows = size.y.div_ceil(MOST_BANDS as u32).next_power_of_two();
        (self.height, self.shift) = (size.y, (BAND_PIXELS / size.x).max(fewest_rows).ilog2());
        self.placements.clear();
        self.placements.reserve(quads);
        for jobs in &mut self.jobs[..size.y.div_ceil(1 << self.shift) as usize] {
            jobs.clear();
            jobs.reserve(quads);
        }
    }

    #[inline(never)]
    fn place(&mut self, quad: &Quad, texture: &Bitmap, size: UVec2) {
        let Some(placement) = Placement::new(quad, texture.size, size) else { return };
        let rows = [placement.area.top, placement.area.bottom - 1];
        let [first, last] = rows.map(|row| usize::from(row) >> self.shift);
        for jobs in &mut self.jobs[first..last + 1] {
            jobs.push((Job::Placed(self.placements.len() as u16), quad.texture.0));
        }
        self.placements.push(placement);
    }

    /// Each band's rows and jobs.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Range<u32>, &[(Job, u16)])> {
        let tops = (0..self.height).step_by(1 << self.shift);
        let rows = tops.map(|top| top..self.height.min(top + (1 << self.shift)));
        rows.zip(self.jobs.iter().map(Vec::as_slice))
    }
}
