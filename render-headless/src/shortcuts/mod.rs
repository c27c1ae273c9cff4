//! Quicker ways to the same pixels. Each says what it assumes, and each is needed for a figure in the
//! manual's page on performance. `tests/agreement/` draws random frames with and without them.

mod bands;
mod blit;
mod shuffle;

pub(crate) use self::bands::{Bands, MAX_QUADS};
use crate::paint::OPAQUE;

/// From this width on, clear and opaque texels come in long runs.
const WIDE: u32 = 128;

/// Whether to test alpha before blending a quad of this `width` and top-left texel.
///
/// That pays where the answer rarely changes: on backdrops, and on tiles, which are opaque right into
/// their corners. On a sprite's outline it would be mispredicted.
#[inline(always)]
fn should_test_alpha(width: u32, corner: u32) -> bool {
    width >= WIDE || corner >= OPAQUE
}
