//! A quicker way to the same picture, which the figures for wgpu in the manual need: a run of quads
//! that are pixel art is written as [`SpriteInstance`]s, 16 at a time, and drawn by a shorter shader.
//!
//! It assumes that each texel of such a quad covers whole pixels. No pixel's centre is then near a
//! texel's edge, so the GPU's floats pick the texels that a `Placement`'s integers would. The test
//! for that is `Quad::whole_pixels` and a whole zoom, done on vectors.

mod lanes;
mod sprite_instance;

use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch};
use gamma_render::Quad;

use self::lanes::LANES;
pub(crate) use self::sprite_instance::{Group, SpriteInstance};
use crate::instances::Writer;
use crate::pages::TexturePages;

/// A shorter run than this is not worth a draw call of its own.
const MIN_RUN: usize = 64;
/// How far [`write_sprites`] may write past the instances that it keeps.
pub(crate) const SPARE_BYTES: usize = size_of::<[SpriteInstance; LANES]>();

/// Writes the first of `quads`, for as long as they are pixel art on `page`, and gives their number.
///
/// If they are too few it writes nothing, and its error is how many quads to write the plain way
/// before a long run could start. Any number is enough if they are all of the `first` batch.
pub(crate) fn write_sprites(
    quads: &[Quad],
    pages: &TexturePages,
    page: usize,
    first: bool,
    writer: &mut Writer,
) -> Result<usize, usize> {
    let start = writer.len;
    let (done, rejected) = dispatch!(Level::new(), simd => {
        let (mut done, mut padded) = (0, [Quad::zeroed(); LANES]);
        loop {
            // A quad of zeros is rejected, so the last group ends the run.
            let group = quads[done..].first_chunk().unwrap_or_else(|| {
                padded[..quads.len() - done].copy_from_slice(&quads[done..]);
                &padded
            });
            let Group { sprites, rejected } = Group::new(simd, group, pages, page);
            writer.extend([sprites].into_iter());
            if rejected != 0 {
                break (done, rejected);
            }
            done += LANES;
        }
    });
    let count = done + rejected.trailing_zeros() as usize;
    let is_kept = count >= MIN_RUN || first && count == quads.len();
    writer.len = start + if is_kept { count * size_of::<SpriteInstance>() } else { 0 };
    if is_kept { Ok(count) } else { Err(done + LANES - rejected.leading_zeros() as usize) }
}
