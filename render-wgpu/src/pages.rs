//! Textures packed onto shared pages, so that going from one to another costs no draw call.
//!
//! They need no margins, since a quad never samples outside its source.

use etagere::{AllocId, AtlasAllocator, size2};
use gamma_render::{Image, RenderError, TexelRect, TextureId};
use glam::UVec2;

use crate::gpu::{FORMAT, Gpu};
use crate::texture::Texture;

/// How wide a page may grow, unless its first texture is wider.
const PAGE_WIDTH: u32 = 4096;

#[derive(Default)]
pub(crate) struct TexturePages {
    pages: Vec<Page>,
    /// By [`TextureId`].
    slots: Vec<Option<Slot>>,
}

struct Page {
    /// Shares out all the room that the page may grow into.
    allocator: AtlasAllocator,
    /// Only as large as what has been shared out so far.
    texture: Texture,
}

/// Where one texture lies.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub(crate) page: usize,
    pub(crate) corner: UVec2,
    pub(crate) size: UVec2,
    allocation: AllocId,
}

impl Slot {
    /// Where texels that lie inside the texture are on its page.
    #[inline(always)]
    pub(crate) fn on_page(&self, texels: TexelRect) -> TexelRect {
        let (x, y) = (texels.x + self.corner.x as u16, texels.y + self.corner.y as u16);
        TexelRect { x, y, ..texels }
    }
}

impl TexturePages {
    /// Keeps `image`, which is within the device's limit, in place of what `id` held.
    pub(crate) fn insert(&mut self, gpu: &Gpu, id: TextureId, image: &Image) {
        let index = usize::from(id.0);
        self.slots.resize(self.slots.len().max(index + 1), None);
        if let Some(old) = self.slots[index] {
            self.pages[old.page].allocator.deallocate(old.allocation);
        }
        let slot = self.allocate(gpu, image.size());
        self.slots[index] = Some(slot);

        let texture = &mut self.pages[slot.page].texture;
        let needed =
            (slot.corner + slot.size).map(|side| side.next_power_of_two().min(gpu.max_side));
        if needed.cmpgt(texture.size()).any() {
            texture.grow(gpu, needed.max(texture.size()));
        }
        if !image.pixels().is_empty() {
            texture.write(gpu, slot.corner, image);
        }
    }

    fn allocate(&mut self, gpu: &Gpu, size: UVec2) -> Slot {
        let place_on = |(number, page): (usize, &mut Page)| {
            let room =
                page.allocator.allocate(size2(size.x.max(1) as i32, size.y.max(1) as i32))?;
            let corner = UVec2::new(room.rectangle.min.x as u32, room.rectangle.min.y as u32);
            Some(Slot { page: number, corner, size, allocation: room.id })
        };
        self.pages.iter_mut().enumerate().find_map(place_on).unwrap_or_else(|| {
            let width = size.x.next_power_of_two().max(PAGE_WIDTH).min(gpu.max_side);
            let allocator = AtlasAllocator::new(size2(width as i32, gpu.max_side as i32));
            let (number, texture) = (self.pages.len(), Texture::new(gpu, UVec2::ONE, FORMAT));
            let page = self.pages.push_mut(Page { allocator, texture });
            place_on((number, page)).expect("an empty page has room for any texture")
        })
    }

    #[inline]
    pub(crate) fn slot(&self, id: TextureId) -> Result<&Slot, RenderError> {
        match self.slots.get(usize::from(id.0)) {
            Some(Some(slot)) => Ok(slot),
            _ => Err(RenderError::UnknownTexture(id)),
        }
    }

    pub(crate) fn page(&self, number: usize) -> &Texture {
        &self.pages[number].texture
    }
}
