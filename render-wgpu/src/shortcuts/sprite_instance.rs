//! The short instance that most quads take, worked out for a group of them at a time.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable, must_cast};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16, u32x16};
use gamma_render::{Color, Flip, Image, Quad, TextureId};

use super::lanes::{LANES, four_words, halves, pair, rows_of};
use crate::pages::TexturePages;

/// Up to these, a float's rounding comes to well under the half pixel that there is to spare.
const MAX_LENGTH: f32 = 8192.0;
const MAX_ZOOM: f32 = 16.0;

/// A quad whose every texel covers whole pixels, as in pixel art and plain rectangles.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SpriteInstance {
    /// Left, top, width and height.
    pub(crate) pixels: [i16; 4],
    /// The texel corners that lie at its top left and at its bottom right.
    pub(crate) texels: [u16; 4],
    pub(crate) tint: Color,
}

/// An instance for each of a group of quads.
pub(crate) struct Group {
    pub(crate) sprites: [SpriteInstance; LANES],
    /// A bit for each quad, from the lowest: set if it cannot be an instance on this page, so that its
    /// instance means nothing.
    pub(crate) rejected: u16,
}

impl Group {
    #[inline(always)]
    pub(crate) fn new<S: Simd>(
        simd: S,
        quads: &[Quad; LANES],
        pages: &TexturePages,
        page: usize,
    ) -> Self {
        let [left, top, width, height] = four_words(simd, quads, offset_of!(Quad, position));
        let [first, count, _, texture_flip] = four_words(simd, quads, offset_of!(Quad, source));
        let rotation = u32x16::from_fn(simd, |lane| quads[lane].rotation.to_bits());
        let [texture, flip] = halves(texture_flip);
        let [corner, size] = slots(simd, texture, pages, page);
        let (first, count) = (halves(first), halves(count));
        let (corner, size) = (halves(corner), halves(size));
        let x = Texels::new(first[0], count[0], corner[0], size[0]);
        let y = Texels::new(first[1], count[1], corner[1], size[1]);
        let x = Span::new(left.bitcast(), width.bitcast(), x, has(flip, Flip::HORIZONTAL));
        let y = Span::new(top.bitcast(), height.bitcast(), y, has(flip, Flip::VERTICAL));
        let fits = x.is_sharp & y.is_sharp & rotation.simd_eq(0) & !has(flip, Flip::DIAGONAL);

        let [start, length] = [pair(x.start, y.start), pair(x.length, y.length)];
        let rows = rows_of([start, length, pair(x.from, y.from), pair(x.to, y.to)]);
        let mut sprites = [SpriteInstance::zeroed(); LANES];
        for (lane, sprite) in sprites.iter_mut().enumerate() {
            let [pixels, texels] = must_cast::<_, [[u16; 4]; 2]>(rows[lane]);
            *sprite = SpriteInstance { pixels: must_cast(pixels), texels, tint: quads[lane].tint };
        }
        Self { sprites, rejected: !fits.to_bitmask() as u16 }
    }
}

/// One axis of each quad's source.
struct Texels<S: Simd> {
    /// The first of them on the page.
    first: u32x16<S>,
    count: u32x16<S>,
    /// Whether they all lie in a texture on that page.
    exist: mask32x16<S>,
}

impl<S: Simd> Texels<S> {
    /// The texture lies from `corner` on the page, and is `side` long.
    #[inline(always)]
    fn new(first: u32x16<S>, count: u32x16<S>, corner: u32x16<S>, side: u32x16<S>) -> Self {
        Self { first: corner + first, count, exist: (first + count).simd_le(side) }
    }
}

/// One axis of each instance.
struct Span<S: Simd> {
    /// In pixels.
    start: u32x16<S>,
    length: u32x16<S>,
    /// The texel edges that lie at its start and at its end.
    from: u32x16<S>,
    to: u32x16<S>,
    /// Whether it has texels, and each covers whole pixels.
    is_sharp: mask32x16<S>,
}

impl<S: Simd> Span<S> {
    #[inline(always)]
    fn new(start: f32x16<S>, length: f32x16<S>, texels: Texels<S>, mirrored: mask32x16<S>) -> Self {
        let Texels { first, count, exist } = texels;
        let zoom = length / count.cast_signed().to_float::<f32x16<S>>();
        Self {
            start: start.to_int::<i32x16<S>>().bitcast(),
            length: length.to_int::<i32x16<S>>().bitcast(),
            from: mirrored.select(first + count, first),
            to: mirrored.select(first, first + count),
            is_sharp: exist
                & is_whole(start.abs(), Image::MAX_SIDE as f32)
                & is_whole(length, MAX_LENGTH)
                & (is_whole(zoom, MAX_ZOOM) | count.simd_eq(1)),
        }
    }
}

/// Whether each is one of 0, 1, 2 and so on up to `most`.
#[inline(always)]
fn is_whole<S: Simd>(numbers: f32x16<S>, most: f32) -> mask32x16<S> {
    let whole: f32x16<S> = numbers.to_int::<i32x16<S>>().to_float();
    whole.simd_eq(numbers.abs()) & numbers.simd_le(most)
}

/// The corner and the size of each texture on `page`, as pairs. One that is not there has no size.
#[inline(always)]
fn slots<S: Simd>(
    simd: S,
    textures: u32x16<S>,
    pages: &TexturePages,
    page: usize,
) -> [u32x16<S>; 2] {
    let slot = |texture: u32| match pages.slot(TextureId(texture as u16)) {
        Ok(slot) if slot.page == page => [slot.corner, slot.size].map(|it| it.x | it.y << 16),
        _ => [0; 2],
    };
    if textures.simd_eq(textures[0]).all_true() {
        let [corner, size] = slot(textures[0]);
        return [u32x16::splat(simd, corner), u32x16::splat(simd, size)];
    }
    let slots = textures.to_array().map(slot);
    [u32x16::from_fn(simd, |lane| slots[lane][0]), u32x16::from_fn(simd, |lane| slots[lane][1])]
}

#[inline(always)]
fn has<S: Simd>(flips: u32x16<S>, flip: Flip) -> mask32x16<S> {
    (flips & u32::from(flip.0)).simd_ne(0)
}
