//! Quads, in order, grouped into draw calls. Each quad becomes one [`Placement`] instance.

use std::ops::Range;

use gamma_render::{Placement, Quad, RenderError};
use glam::UVec2;

use crate::instances::Writer;
use crate::pages::TexturePages;
use crate::shortcuts::{SPARE_BYTES, write_sprites};

/// One draw call: successive quads whose textures share a page.
pub(crate) struct Batch {
    pub(crate) page: usize,
    /// Whether its instances are [`SpriteInstance`](crate::shortcuts::SpriteInstance)s, or else [`Placement`]s.
    pub(crate) is_sprites: bool,
    pub(crate) bytes: Range<usize>,
}

/// The room that a writer needs for [`place`] to be given so many quads.
pub(crate) fn max_bytes(quads: usize) -> usize {
    quads * size_of::<Placement>() + SPARE_BYTES
}

/// Writes an instance for each of `quads` that may show, and puts their draw calls in `batches`.
pub(crate) fn place(
    mut quads: &[Quad],
    pages: &TexturePages,
    frame: UVec2,
    shortcuts: bool,
    writer: &mut Writer,
    batches: &mut Vec<Batch>,
) -> Result<(), RenderError> {
    batches.clear();
    while let Some(first) = quads.first() {
        let (page, start) = (pages.slot(first.texture)?.page, writer.len);
        let run = shortcuts.then(|| write_sprites(quads, pages, page, batches.is_empty(), writer));
        let plain = match run.unwrap_or(Err(quads.len())) {
            Ok(written) => {
                batches.push(Batch { page, is_sprites: true, bytes: start..writer.len });
                quads = &quads[written..];
                continue;
            }
            Err(plain) => plain,
        };
        let mut placed = 0;
        let slot_of = |quad: &Quad| pages.slot(quad.texture).ok().filter(|slot| slot.page == page);
        let on_page = quads.iter().take(plain).map_while(|quad| Some((quad, slot_of(quad)?)));
        let bytes = writer.extend(on_page.filter_map(|(quad, slot)| {
            placed += 1;
            let placement = Placement::new(quad, slot.size, frame)?;
            Some(Placement { source: slot.on_page(placement.source), ..placement })
        }));
        quads = &quads[placed..];
        match batches.last_mut() {
            Some(last) if last.page == page && !last.is_sprites => last.bytes.end = bytes.end,
            _ => batches.push(Batch { page, is_sprites: false, bytes }),
        }
    }
    Ok(())
}
