//! Skips fetching each texel by itself, for a quad that is magnified or mirrored.
//!
//! It assumes that the quad is upright and not shrunk. The texels for one register of pixels then
//! lie within a register's width of each other, so they are loaded together and shuffled.

use fearless_simd::prelude::*;
use gamma_render::Placement;

use crate::bitmap::Bitmap;
use crate::lanes::{LANES, Pixels};
use crate::paint::{Patch, Sampler, from_corner};

/// Whether rows of pixels follow rows of texels, skipping none, and no pixel of the area is left bare.
#[inline]
pub(crate) fn can_shuffle(placement: &Placement) -> bool {
    let Placement { area, across, down, fraction_bits, .. } = *placement;
    (across.y, down.x) == (0, 0)
        && across.x.abs() <= 1 << fraction_bits
        && placement.texel(area.left, area.top).is_some()
        && placement.texel(area.right - 1, area.bottom - 1).is_some()
}

/// As [`paint_any`](crate::paint::paint_any), for a quad that [`can_shuffle`].
#[inline(never)]
pub(crate) fn paint_shuffled<S: Simd>(
    simd: S,
    patch: Patch,
    placement: &Placement,
    texture: &Bitmap,
    picture: &mut Bitmap,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            patch.paint(
                simd,
                picture,
                #[inline(always)]
                |column| Shuffled::new(simd, placement, texture, column as i32),
            )
        },
    );
}

/// The narrowest registers hold this many pixels.
const MIN_LANES: usize = 4;

struct Shuffled<'a, S: Simd> {
    texels: &'a [u32],
    stride: usize,
    placement: Placement,
    /// For each register: the first texel that it loads, and which of those bytes go where.
    windows: [(usize, S::u8s); LANES / MIN_LANES],
}

impl<'a, S: Simd> Shuffled<'a, S> {
    #[inline(always)]
    fn window(simd: S, placement: &Placement, column: i32) -> (usize, S::u8s) {
        let Placement { origin, across, fraction_bits, .. } = *placement;
        let width = S::i32s::LEN as i32;
        let leftmost = if across.x < 0 { column + width - 1 } else { column };
        let leftmost = leftmost.min(placement.area.size().x as i32 - 1);
        let start = (origin.x + across.x * leftmost) >> fraction_bits;
        let columns = S::i32s::from_fn(simd, |lane| lane as i32) + column;
        let lanes = (((columns * across.x + origin.x) >> fraction_bits) - start) & (width - 1);
        (start as usize, (lanes * 0x0404_0404 + i32::from_ne_bytes([0, 1, 2, 3])).bitcast())
    }

    #[inline(always)]
    fn texel_row(&self, row: u32) -> usize {
        let Placement { origin, down, fraction_bits, .. } = self.placement;
        ((origin.y + down.y * row as i32) as u32 >> fraction_bits) as usize
    }

    #[inline(always)]
    fn new(simd: S, placement: &Placement, texture: &'a Bitmap, column: i32) -> Self {
        let mut windows = [(0, S::u8s::splat(simd, 0)); _];
        for (register, window) in windows[..LANES / S::u32s::LEN].iter_mut().enumerate() {
            *window = Self::window(simd, placement, column + (register * S::u32s::LEN) as i32);
        }
        let texels = from_corner(placement, texture);
        Self { texels, stride: texture.stride(), placement: *placement, windows }
    }
}

impl<S: Simd> Sampler<S> for Shuffled<'_, S> {
    #[inline(always)]
    fn fetch(&self, simd: S, row: u32) -> Pixels<S> {
        let (width, row_start) = (S::u32s::LEN, self.texel_row(row) * self.stride);
        let mut pixels = [0; LANES];
        for register in 0..LANES / width {
            let (start, order) = self.windows[register];
            let window = S::u32s::from_slice(simd, &self.texels[row_start + start..][..width]);
            window.swizzle_dyn(order).store_slice(&mut pixels[register * width..][..width]);
        }
        pixels.simd_into(simd)
    }

    #[inline(always)]
    fn repeats(&self, row: u32) -> bool {
        self.texel_row(row) == self.texel_row(row - 1)
    }
}
