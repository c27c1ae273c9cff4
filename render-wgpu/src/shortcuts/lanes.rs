//! Moving numbers between structs and vectors, in which each struct has one lane.
//!
//! Here and in the callers, `#[inline(always)]` is what compiles a function for its caller's
//! instruction set.

use bytemuck::{must_cast, must_cast_ref};
use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use gamma_render::Quad;

/// Quads in a vector. Where registers are narrower, it takes several.
pub(crate) const LANES: usize = 16;

/// A vector for each of the four words that start `offset` bytes into a quad.
#[inline(always)]
pub(crate) fn four_words<S: Simd>(simd: S, quads: &[Quad; LANES], offset: usize) -> [u32x16<S>; 4] {
    let mut rows = [[0; 4]; LANES];
    for (row, quad) in rows.iter_mut().zip(quads) {
        row.copy_from_slice(&must_cast_ref::<_, [u32; 9]>(quad)[offset / 4..][..4]);
    }
    let [a, b, c, d]: [[u32; LANES]; 4] = must_cast(rows);
    let (even, odd) = u32x16::load_array(simd, a).deinterleave(u32x16::load_array(simd, b));
    let later = u32x16::load_array(simd, c).deinterleave(u32x16::load_array(simd, d));
    let ((first, third), (second, fourth)) =
        (even.deinterleave(later.0), odd.deinterleave(later.1));
    [first, second, third, fourth]
}

/// The four words of each lane, side by side.
#[inline(always)]
pub(crate) fn rows_of<S: Simd>(words: [u32x16<S>; 4]) -> [[u32; 4]; LANES] {
    let (even, odd) = (words[0].interleave(words[2]), words[1].interleave(words[3]));
    let ((a, b), (c, d)) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
    must_cast([a.to_array(), b.to_array(), c.to_array(), d.to_array()])
}

/// The first and the second `u16` in each word.
#[inline(always)]
pub(crate) fn halves<S: Simd>(words: u32x16<S>) -> [u32x16<S>; 2] {
    [words & 0xffff, words >> 16]
}

/// Undoes [`halves`].
#[inline(always)]
pub(crate) fn pair<S: Simd>(first: u32x16<S>, second: u32x16<S>) -> u32x16<S> {
    (first & 0xffff) | (second << 16)
}
