//! The arithmetic of [`gamma_engine::render::Premultiplied`], on a vector of pixels at a time.
//!
//! Here and in the loops, `#[inline(always)]` is what compiles a function for its caller's
//! instruction set.

use fearless_simd::prelude::*;

/// As many `0xAARRGGBB` pixels as the CPU holds in a register.
pub(crate) type Pixels<S> = <S as Simd>::u32s;

#[inline(always)]
pub(crate) fn count<S: Simd>() -> usize {
    Pixels::<S>::LEN
}

/// 0, 1, 2 and so on.
#[inline(always)]
pub(crate) fn numbers<S: Simd>(simd: S) -> S::i32s {
    S::i32s::from_fn(simd, |lane| lane as i32)
}

/// All bits set in the first `wanted` lanes, and none in the rest.
#[inline(always)]
pub(crate) fn first<S: Simd>(simd: S, wanted: usize) -> Pixels<S> {
    ((numbers(simd) - wanted as i32) >> 31).bitcast()
}

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, pixels: &[u32], start: usize) -> Pixels<S> {
    Pixels::<S>::from_slice(simd, &pixels[start..start + count::<S>()])
}

#[inline(always)]
pub(crate) fn store<S: Simd>(vector: Pixels<S>, pixels: &mut [u32], start: usize) {
    vector.store_slice(&mut pixels[start..start + count::<S>()]);
}

/// Multiplies channel by channel.
#[inline(always)]
pub(crate) fn times<S: Simd>(pixels: Pixels<S>, factors: Pixels<S>) -> Pixels<S> {
    let factors: S::u16s = factors.bitcast();
    multiply::<S>(pixels, factors & 0xff, factors >> 8)
}

/// Multiplies all four channels of each pixel by its share, from 0 to 255.
#[inline(always)]
pub(crate) fn scale<S: Simd>(pixels: Pixels<S>, shares: S::u32s) -> Pixels<S> {
    let shares: S::u16s = (shares | (shares << 16)).bitcast();
    multiply::<S>(pixels, shares, shares)
}

/// Adds channel by channel, up to 255.
#[inline(always)]
pub(crate) fn plus<S: Simd>(a: Pixels<S>, b: Pixels<S>) -> Pixels<S> {
    a.bitcast::<S::u8s>().saturating_add(b.bitcast::<S::u8s>()).bitcast()
}

/// `front` drawn on top of `behind`. Where `front` is zero, `behind` comes through unchanged.
#[inline(always)]
pub(crate) fn over<S: Simd>(front: Pixels<S>, behind: Pixels<S>) -> Pixels<S> {
    plus::<S>(front, scale::<S>(behind, !front >> 24))
}

/// Multiplies the low and the high byte of each pair by its own factor, over 255, rounding exactly.
#[inline(always)]
fn multiply<S: Simd>(pixels: Pixels<S>, low_factors: S::u16s, high_factors: S::u16s) -> Pixels<S> {
    let pairs: S::u16s = pixels.bitcast();
    let low = (pairs & 0xff) * low_factors + 128;
    let high = (pairs >> 8) * high_factors + 128;
    (((low + (low >> 8)) >> 8) | ((high + (high >> 8)) & 0xff00)).bitcast()
}
