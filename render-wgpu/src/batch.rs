//! Quads, in order, grouped into draw calls.

use std::ops::Range;

use bytemuck::Zeroable;
use fearless_simd::{Level, Simd, dispatch};
use gamma_render::{Placement, Quad, RenderError};
use glam::UVec2;

use crate::atlas::Atlas;
use crate::instances::Writer;
use crate::lanes::LANES;
use crate::stamp::{Group, Stamp};

/// Fewer stamps than this, before a quad that is not one, are not worth a draw call of their own.
const SHORTEST_RUN: usize = 64;

/// One draw call: successive quads whose textures share a page.
pub(crate) struct Batch {
    pub(crate) page: usize,
    /// Whether its instances are [`Stamp`]s, or else [`Placement`]s.
    pub(crate) is_stamps: bool,
    pub(crate) bytes: Range<usize>,
}

/// The room that a writer needs for [`place`] to be given so many quads.
pub(crate) fn most_bytes(quads: usize) -> usize {
    quads * size_of::<Placement>() + size_of::<[Stamp; LANES]>()
}

/// Writes an instance for each of `quads` that may show, and puts their draw calls in `batches`.
pub(crate) fn place(
    mut quads: &[Quad],
    atlas: &Atlas,
    frame: UVec2,
    writer: &mut Writer,
    batches: &mut Vec<Batch>,
) -> Result<(), RenderError> {
    batches.clear();
    while let Some(first) = quads.first() {
        let (page, start) = (atlas.slot(first.texture)?.page, writer.len);
        let Run { stamps, misfits_end } =
            dispatch!(Level::new(), simd => write_stamps(simd, quads, atlas, page, writer));
        if stamps >= SHORTEST_RUN || (stamps == quads.len() && batches.is_empty()) {
            batches.push(Batch { page, is_stamps: true, bytes: start..writer.len });
            quads = &quads[stamps..];
            continue;
        }
        writer.len = start;
        let mut placed = 0;
        let slot_of = |quad: &Quad| atlas.slot(quad.texture).ok().filter(|slot| slot.page == page);
        let on_page = quads.iter().take(misfits_end).map_while(|quad| Some((quad, slot_of(quad)?)));
        let bytes = writer.extend(on_page.filter_map(|(quad, slot)| {
            placed += 1;
            let placement = Placement::new(quad, slot.size, frame)?;
            Some(Placement { source: slot.on_page(placement.source), ..placement })
        }));
        quads = &quads[placed..];
        match batches.last_mut() {
            Some(last) if last.page == page && !last.is_stamps => last.bytes.end = bytes.end,
            _ => batches.push(Batch { page, is_stamps: false, bytes }),
        }
    }
    Ok(())
}

/// How some quads begin.
struct Run {
    /// How many are stamps, before the first that is not.
    stamps: usize,
    /// Past the last quad that was seen not to be one. No long run can start before here.
    misfits_end: usize,
}

/// Writes the first of `quads`, for as long as they are stamps on `page`.
#[inline(always)]
fn write_stamps<S: Simd>(
    simd: S,
    quads: &[Quad],
    atlas: &Atlas,
    page: usize,
    writer: &mut Writer,
) -> Run {
    let (start, mut done, mut padded) = (writer.len, 0, None);
    let misfits = loop {
        let rest = &quads[done..];
        // A quad of zeros is no stamp, so the last group ends the run.
        let group = rest.first_chunk().unwrap_or_else(|| {
            padded.insert(std::array::from_fn(|at| rest.get(at).copied().unwrap_or(Quad::zeroed())))
        });
        let Group { stamps, misfits } = Group::new(simd, group, atlas, page);
        writer.extend([stamps].into_iter());
        if misfits != 0 {
            break misfits;
        }
        done += LANES;
    };
    let stamps = done + misfits.trailing_zeros() as usize;
    writer.len = start + stamps * size_of::<Stamp>();
    Run { stamps, misfits_end: done + LANES - misfits.leading_zeros() as usize }
}
