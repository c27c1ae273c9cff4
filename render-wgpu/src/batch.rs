//! Quads, in order, grouped into draw calls.

use std::hint::select_unpredictable;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use gamma_engine::render::{Color, Flip, Placement, Quad, RenderError};
use glam::UVec2;

use crate::atlas::{Atlas, Slot};
use crate::instances::Writer;

/// Fewer stamps than this, before a quad that is not one, are not worth a draw call of their own.
const SHORTEST_RUN: usize = 64;

/// One draw call: successive quads whose textures share a page.
pub(crate) struct Batch {
    pub(crate) page: usize,
    /// Whether its instances are [`Stamp`]s, or else [`Placement`]s.
    pub(crate) is_stamps: bool,
    pub(crate) bytes: Range<usize>,
}

/// A quad whose every texel covers whole pixels, as in pixel art and plain rectangles.
///
/// No pixel's centre is near a texel's edge, so the GPU can place and clip it, and in floats will
/// pick the texels that a [`Placement`] picks in integers.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Stamp {
    /// Left, top, width and height.
    pixels: [i16; 4],
    /// The texel corners that lie at its top left and at its bottom right.
    texels: [u16; 4],
    tint: Color,
}

impl Stamp {
    #[inline(always)]
    fn new(quad: &Quad, slot: &Slot) -> Option<Self> {
        let pixels @ [_, _, width, height] = quad.whole_pixels(slot.size)?;
        let source = slot.on_page(quad.source);
        if !is_sharp(width, source.width) || !is_sharp(height, source.height) {
            return None;
        }
        let mut texels = [source.x, source.y, source.x + source.width, source.y + source.height];
        if quad.flip != Flip::NONE {
            let [left, top, right, bottom] = texels;
            let ends = |one, other, flip| {
                select_unpredictable(quad.flip.contains(flip), [other, one], [one, other])
            };
            let ([left, right], [top, bottom]) =
                (ends(left, right, Flip::HORIZONTAL), ends(top, bottom, Flip::VERTICAL));
            texels = (!quad.flip.contains(Flip::DIAGONAL)).then_some([left, top, right, bottom])?;
        }
        Some(Self { pixels: pixels.map(|number| number as i16), texels, tint: quad.tint })
    }
}

/// Whether each of so many texels covers whole pixels, and few enough of them that a float's
/// rounding comes to well under the half pixel that there is to spare.
#[inline(always)]
fn is_sharp(pixels: i32, texels: u16) -> bool {
    const LONGEST: i32 = 8192;
    const LARGEST_ZOOM: i32 = 16;
    let texels = i32::from(texels);
    let is_zoomed = || pixels <= LARGEST_ZOOM * texels && pixels % texels == 0;
    (0..=LONGEST).contains(&pixels) && (pixels == texels || texels == 1 || is_zoomed())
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
        let page = atlas.slot(first.texture)?.page;
        let slot_of = |quad: &Quad| atlas.slot(quad.texture).ok().filter(|slot| slot.page == page);
        let bytes = writer.extend(quads.iter().map_while(|quad| Stamp::new(quad, slot_of(quad)?)));
        let stamps = bytes.len() / size_of::<Stamp>();
        let run;
        (run, quads) = quads.split_at(stamps.max(1));
        if stamps >= SHORTEST_RUN || (stamps > 0 && quads.is_empty() && batches.is_empty()) {
            batches.push(Batch { page, is_stamps: true, bytes });
            continue;
        }
        writer.len = bytes.start;
        let bytes = writer.extend(run.iter().filter_map(|quad| {
            let slot = slot_of(quad)?;
            let placement = Placement::new(quad, slot.size, frame)?;
            Some(Placement { source: slot.on_page(placement.source), ..placement })
        }));
        match batches.last_mut() {
            Some(last) if last.page == page && !last.is_stamps => last.bytes.end = bytes.end,
            _ => batches.push(Batch { page, is_stamps: false, bytes }),
        }
    }
    Ok(())
}
