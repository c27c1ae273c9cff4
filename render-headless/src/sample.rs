//! Three ways to fetch the texels that [`Placement::texel`] names, from quickest to most general.

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, u32x16};
use gamma_render::{Placement, TexelRect};

use crate::bitmap::Bitmap;
use crate::lanes::{self, LANES, Pixels};

/// Fetches texels for a strip of a quad that is one vector wide.
///
/// Columns and rows count from the corner of the quad's area. Lanes beyond its right edge
/// may hold anything.
pub(crate) trait Sampler<S: Simd> {
    fn fetch(&self, simd: S, row: u32) -> Pixels<S>;

    /// Whether `row` is known to show the same texels as the row above it.
    #[inline(always)]
    fn repeats(&self, _row: u32) -> bool {
        false
    }
}

/// The texels from the corner of a placement's source onwards.
#[inline(always)]
pub(crate) fn from_corner<'a>(placement: &Placement, texture: &'a Bitmap) -> &'a [u32] {
    let TexelRect { x, y, .. } = placement.source;
    &texture.pixels()[usize::from(y) * texture.stride() + usize::from(x)..]
}

/// For a [`Blit`](crate::paint::Blit): the texels are loaded as they lie.
pub(crate) struct Copied<'a> {
    texels: &'a [u32],
    column: u32,
    stride: u32,
}

impl<'a> Copied<'a> {
    /// `texels` are those of `texture` from the blit's first.
    #[inline(always)]
    pub(crate) fn new(texels: &'a [u32], texture: &Bitmap, column: u32) -> Self {
        Self { texels, column, stride: texture.size.x }
    }
}

impl<S: Simd> Sampler<S> for Copied<'_> {
    #[inline(always)]
    fn fetch(&self, simd: S, row: u32) -> Pixels<S> {
        lanes::load(simd, self.texels, (row * self.stride + self.column) as usize)
    }
}

/// The narrowest registers hold this many pixels.
const FEWEST_LANES: usize = 4;

/// For a magnified or mirrored quad: the texels for each register of pixels lie within one
/// register's width of each other, so they are loaded together and shuffled.
pub(crate) struct Shuffled<'a, S: Simd> {
    texels: &'a [u32],
    stride: usize,
    placement: Placement,
    /// For each register: the first texel that it loads, and which of those bytes go where.
    windows: [(usize, S::u8s); LANES / FEWEST_LANES],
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
    pub(crate) fn new(simd: S, placement: &Placement, texture: &'a Bitmap, column: i32) -> Self {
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

/// For any quad, be it rotated, transposed or shrunk: each lane is fetched by itself.
pub(crate) struct Gathered<'a, S: Simd> {
    texels: &'a [u32],
    stride: u32,
    placement: Placement,
    /// The texel coordinates of the strip's first row, in the placement's fixed point.
    u: i32x16<S>,
    v: i32x16<S>,
}

impl<'a, S: Simd> Gathered<'a, S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, placement: &Placement, texture: &'a Bitmap, column: i32) -> Self {
        let columns = lanes::numbers(simd) + column;
        Self {
            texels: from_corner(placement, texture),
            stride: texture.size.x,
            placement: *placement,
            u: columns * placement.across.x + placement.origin.x,
            v: columns * placement.across.y + placement.origin.y,
        }
    }
}

impl<S: Simd> Sampler<S> for Gathered<'_, S> {
    #[inline(always)]
    fn fetch(&self, simd: S, row: u32) -> Pixels<S> {
        let Placement { source, down, fraction_bits, .. } = self.placement;
        let u: u32x16<S> = ((self.u + down.x * row as i32) >> fraction_bits).bitcast();
        let v: u32x16<S> = ((self.v + down.y * row as i32) >> fraction_bits).bitcast();
        let inside = u.simd_lt(u32::from(source.width)) & v.simd_lt(u32::from(source.height));
        let nothing = Pixels::splat(simd, 0);
        if inside.all_false() {
            return nothing;
        }
        let indices = inside.select(v * self.stride + u, nothing);
        // `min` changes nothing, but shows the compiler that no lane needs a bounds check.
        let Some(last) = self.texels.len().checked_sub(1) else { return nothing };
        let texels = Pixels::from_fn(simd, |lane| self.texels[(indices[lane] as usize).min(last)]);
        inside.select(texels, nothing)
    }
}
