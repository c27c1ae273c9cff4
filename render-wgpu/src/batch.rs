//! Quads, in order, grouped into draw calls.

use std::ops::Range;

use gamma_engine::render::{Flip, Placement, Quad, RenderError, TexelRect};
use glam::{UVec2, Vec2};

use crate::atlas::Atlas;
use crate::instances::Writer;

/// Fewer aligned quads than this, before one that is not, are not worth a draw call of their own.
const SHORTEST_RUN: usize = 64;

/// One draw call: successive quads whose textures share a page.
pub(crate) struct Batch {
    pub(crate) page: usize,
    /// Whether [`is_aligned`] holds for all of them.
    pub(crate) aligned: bool,
    pub(crate) instances: Range<usize>,
}

/// Adds the visible `quads` to `placements`, and puts their draw calls in `batches`.
pub(crate) fn place(
    quads: &[Quad],
    atlas: &Atlas,
    frame: UVec2,
    placements: &mut Writer<Placement>,
    batches: &mut Vec<Batch>,
) -> Result<(), RenderError> {
    batches.clear();
    for quad in quads {
        let slot = atlas.slot(quad.texture)?;
        let Some(mut placement) = Placement::new(quad, slot.size, frame) else { continue };
        placement.source.x += slot.corner.x as u16;
        placement.source.y += slot.corner.y as u16;
        let (page, aligned, index) =
            (slot.page, is_aligned(quad, placement.source), placements.len);
        placements.push(placement);
        match batches.last_mut() {
            Some(last) if (last.page, last.aligned) == (page, aligned) => last.instances.end += 1,
            _ => open(batches, Batch { page, aligned, instances: index..index + 1 }),
        }
    }
    Ok(())
}

/// Starts a batch. One that is not aligned swallows a short aligned run before it, and so may
/// join the batch before that.
fn open(batches: &mut Vec<Batch>, mut batch: Batch) {
    let joins = |last: &mut Batch| {
        let is_short = last.instances.len() < SHORTEST_RUN;
        last.page == batch.page && !batch.aligned && (is_short || !last.aligned)
    };
    while let Some(last) = batches.pop_if(joins) {
        batch.instances.start = last.instances.start;
    }
    batches.push(batch);
}

/// Whether each texel covers whole pixels, as in pixel art and plain rectangles.
///
/// Then no pixel's centre is near a texel's edge, and floats pick the same texels as integers do.
#[inline]
fn is_aligned(quad: &Quad, source: TexelRect) -> bool {
    // Within these limits, rounding comes to well under the half pixel that there is to spare.
    const LARGEST_ZOOM: Vec2 = Vec2::splat(16.0);
    const LARGEST_SIZE: Vec2 = Vec2::splat(8192.0);
    // Next to this number, floats lie 1 apart.
    const ROUNDER: f32 = (3 << 22) as f32;
    let rounded = |number: Vec2| number + ROUNDER - ROUNDER;

    let texels = Vec2::new(source.width.into(), source.height.into());
    let whole_size = (rounded(quad.size / texels).min(LARGEST_ZOOM) * texels).min(LARGEST_SIZE);
    let on_grid = rounded(quad.position).cmpeq(quad.position) & whole_size.cmpeq(quad.size);
    let upright = quad.rotation == 0.0 && !quad.flip.contains(Flip::DIAGONAL);
    upright && (on_grid | texels.cmpeq(Vec2::ONE)).all()
}
