//! Three ways to fetch the texels that [`Placement::texel`] names, from quickest to most general.

use fearless_simd::prelude::*;
use gamma_engine::render::Placement;

use crate::bitmap::Bitmap;
use crate::lanes::{self, Pixels};

/// Fetches texels for a strip of a quad that is one vector wide.
///
/// Columns and rows count from the corner of the placement's area. Lanes beyond its right edge
/// may hold anything.
pub(crate) trait Sampler<'a, S: Simd> {
    /// Whether it pays to test for clear and for opaque texels before blending them.
    const TESTS_ALPHA: bool;

    fn new(simd: S, placement: &Placement, texture: &'a Bitmap, column: i32) -> Self;

    fn fetch(&self, simd: S, row: i32) -> Pixels<S>;
}

/// The index of the texel at the corner of a placement's source.
#[inline(always)]
fn corner(placement: &Placement, texture: &Bitmap) -> usize {
    usize::from(placement.source.y) * texture.stride() + usize::from(placement.source.x)
}

/// For a quad whose texels run rightwards, one to a pixel: they are loaded as they lie.
pub(crate) struct Copied<'a> {
    texels: &'a [u32],
    stride: usize,
    /// In the placement's fixed point: the first row of texels, and the step to the next.
    top: i32,
    step: i32,
    fraction_bits: u32,
}

impl<'a> Copied<'a> {
    #[inline(always)]
    fn from_texel(placement: &Placement, texture: &'a Bitmap, texel: i32) -> Self {
        Self {
            texels: &texture.pixels[corner(placement, texture) + texel as usize..],
            stride: texture.stride(),
            top: placement.origin.y,
            step: placement.down.y,
            fraction_bits: placement.fraction_bits,
        }
    }
}

impl<'a, S: Simd> Sampler<'a, S> for Copied<'a> {
    const TESTS_ALPHA: bool = false;

    #[inline(always)]
    fn new(_: S, placement: &Placement, texture: &'a Bitmap, column: i32) -> Self {
        let texel = (placement.origin.x >> placement.fraction_bits) + column;
        Self::from_texel(placement, texture, texel)
    }

    #[inline(always)]
    fn fetch(&self, simd: S, row: i32) -> Pixels<S> {
        let row = (self.top + self.step * row) as u32 >> self.fraction_bits;
        lanes::load(simd, self.texels, row as usize * self.stride)
    }
}

/// For a magnified or mirrored quad: a strip's texels lie within one vector, which is shuffled.
pub(crate) struct Shuffled<'a, S: Simd> {
    window: Copied<'a>,
    /// Which byte of the window each byte of the strip takes.
    order: S::u8s,
}

impl<'a, S: Simd> Sampler<'a, S> for Shuffled<'a, S> {
    const TESTS_ALPHA: bool = true;

    #[inline(always)]
    fn new(simd: S, placement: &Placement, texture: &'a Bitmap, column: i32) -> Self {
        let Placement { origin, across, fraction_bits, .. } = *placement;
        let last = (column + lanes::count::<S>() as i32).min(placement.area.size().x as i32) - 1;
        let leftmost = if across.x < 0 { last } else { column };
        let start = (origin.x + across.x * leftmost) >> fraction_bits;
        let texels = ((lanes::numbers(simd) + column) * across.x + origin.x) >> fraction_bits;
        let lane = (texels - start) & (lanes::count::<S>() as i32 - 1);
        let order = lane * 0x0404_0404 + i32::from_ne_bytes([0, 1, 2, 3]);
        Self { window: Copied::from_texel(placement, texture, start), order: order.bitcast() }
    }

    #[inline(always)]
    fn fetch(&self, simd: S, row: i32) -> Pixels<S> {
        self.window.fetch(simd, row).swizzle_dyn(self.order)
    }
}

/// For any quad, be it rotated, transposed or shrunk: each lane is fetched by itself.
pub(crate) struct Gathered<'a, S: Simd> {
    texels: &'a [u32],
    stride: u32,
    placement: Placement,
    /// The texel coordinates of the strip's first row, in the placement's fixed point.
    u: S::i32s,
    v: S::i32s,
}

impl<'a, S: Simd> Sampler<'a, S> for Gathered<'a, S> {
    const TESTS_ALPHA: bool = false;

    #[inline(always)]
    fn new(simd: S, placement: &Placement, texture: &'a Bitmap, column: i32) -> Self {
        let columns = lanes::numbers(simd) + column;
        Self {
            texels: &texture.pixels[corner(placement, texture)..],
            stride: texture.size.x,
            placement: *placement,
            u: columns * placement.across.x + placement.origin.x,
            v: columns * placement.across.y + placement.origin.y,
        }
    }

    #[inline(always)]
    fn fetch(&self, simd: S, row: i32) -> Pixels<S> {
        let Placement { source, down, fraction_bits, .. } = self.placement;
        let u: S::u32s = ((self.u + down.x * row) >> fraction_bits).bitcast();
        let v: S::u32s = ((self.v + down.y * row) >> fraction_bits).bitcast();
        let inside = u.simd_lt(u32::from(source.width)) & v.simd_lt(u32::from(source.height));
        let nothing = Pixels::<S>::splat(simd, 0);
        if inside.all_false() {
            return nothing;
        }
        let mut texels = inside.select(v * self.stride + u, nothing);
        for texel in texels.as_mut_slice() {
            *texel = self.texels[*texel as usize];
        }
        inside.select(texels, nothing)
    }
}
