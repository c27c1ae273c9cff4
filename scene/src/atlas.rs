use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use etagere::{AtlasAllocator, size2};
use gamma_engine::render::{Color, Image, Quad, RenderError, RenderHelper, TexelRect, TextureId};
use gamma_look::{Assets, ImageFile};
use glam::UVec2;

use crate::graphic::Graphic;

/// The texture of the letters. The pages of the atlas follow it.
pub(crate) const GLYPH_TEXTURE: TextureId = TextureId(1);
const FIRST_PAGE: u16 = GLYPH_TEXTURE.0 + 1;
/// Not a power of two, which would put all of a sprite's rows in one set of a CPU's cache.
const PAGE_SIDE: u32 = 2000;
/// Images are given whole cells of this side, in texels, so that no cell holds parts of two.
const CELL: u32 = 8;

/// An image's path, and the colour in it that stands for transparency.
type ImageKey = (String, Option<[u8; 4]>);

pub(crate) fn image_key(path: &str, color_key: Option<Color>) -> ImageKey {
    (path.to_owned(), color_key.map(|color| color.0))
}

/// A game's images, packed into few textures so that a GPU draws them in few batches.
///
/// Images are placed by the sizes in their headers, and each is decoded when a frame first shows
/// it. No backend samples outside a quad's own texels, so they need no gaps between them.
pub(crate) struct Atlas {
    pub assets: Assets,
    pages: Vec<Page>,
    places: BTreeMap<ImageKey, Graphic>,
    /// How many images are on no texture yet.
    pending: usize,
}

/// One texture.
struct Page {
    entries: Vec<Entry>,
    /// By [`cell_number`], the entry that has each cell. Those past its end count as the first entry's.
    owners: Vec<u16>,
    /// Whether the backend has every entry that is shown.
    is_uploaded: bool,
}

struct Entry {
    key: ImageKey,
    file: Arc<ImageFile>,
    corner: UVec2,
    /// Whether its pixels belong on the texture. Until then its place is transparent.
    is_shown: bool,
}

impl Atlas {
    /// Keys that `assets` lacks are left out.
    pub(crate) fn new(assets: Assets, keys: BTreeSet<ImageKey>) -> Self {
        // The first page is the one that small images are being added to.
        let (mut pages, mut room) = (vec![Vec::new()], new_allocator(PAGE_SIDE));
        for key in keys {
            let Some(file) = assets.image_file(&key.0).cloned() else { continue };
            let (size, is_shown) = (file.size, file.is_decoded());
            let entry = |corner| Entry { key, file, corner, is_shown };
            if size.max_element() > PAGE_SIDE / 2 {
                pages.push(vec![entry(UVec2::ZERO)]);
                continue;
            }
            let size = size.max(UVec2::ONE).map(|side| side.next_multiple_of(CELL));
            let corner = allocate(&mut room, size).or_else(|| {
                let full = std::mem::take(&mut pages[0]);
                pages.push(full);
                room.clear();
                allocate(&mut room, size)
            });
            pages[0].push(entry(corner.expect("an empty page has room for a small image")));
        }
        let (mut places, mut pending) = (BTreeMap::new(), 0);
        for (texture, entries) in (FIRST_PAGE..=u16::MAX).map(TextureId).zip(&pages) {
            for Entry { key, file, corner, is_shown } in entries {
                places.insert(key.clone(), Graphic::new(texture, *corner, file.size));
                pending += usize::from(!is_shown);
            }
        }
        let pages = pages.into_iter().map(Page::new).collect();
        Self { assets, pages, places, pending }
    }

    /// The whole of an image with that colour `key`, and what its file says about it.
    pub(crate) fn find(&self, path: &str, key: Option<Color>) -> Option<(Graphic, &ImageFile)> {
        Some((*self.places.get(&image_key(path, key))?, self.assets.image_file(path)?))
    }

    /// Says that the next backend has none of the textures.
    pub(crate) fn backend_changed(&mut self) {
        self.pages.iter_mut().for_each(|page| page.is_uploaded = false);
    }

    /// Decodes the images that `quads` show for the first time, and sends the textures that have changed.
    pub(crate) fn upload(
        &mut self,
        renderer: &mut dyn RenderHelper,
        quads: &[Quad],
    ) -> Result<(), RenderError> {
        if self.pending > 0 {
            quads.iter().try_for_each(|quad| self.show(quad.texture, quad.source))?;
        }
        for (texture, page) in (FIRST_PAGE..=u16::MAX).map(TextureId).zip(&mut self.pages) {
            if !page.is_uploaded {
                renderer.set_texture(texture, &*page.image()?)?;
                page.is_uploaded = true;
            }
        }
        Ok(())
    }

    /// Decodes the image that `source` is part of, unless that has been done.
    #[inline]
    pub(crate) fn show(
        &mut self,
        texture: TextureId,
        source: TexelRect,
    ) -> Result<(), RenderError> {
        match self.locate(texture, source) {
            Some((page, entry)) if !self.pages[page].entries[entry].is_shown => {
                self.decode(page, entry)
            }
            _ => Ok(()),
        }
    }

    #[cold]
    fn decode(&mut self, page: usize, entry: usize) -> Result<(), RenderError> {
        let Page { entries, is_uploaded, .. } = &mut self.pages[page];
        entries[entry].image()?;
        (entries[entry].is_shown, *is_uploaded) = (true, false);
        self.pending -= 1;
        Ok(())
    }

    /// What gives the colour of each texel of `graphic`. `None` if it has no image, or a damaged one.
    pub(crate) fn texels_of(&self, graphic: Graphic) -> Option<impl Fn(u32, u32) -> Color> {
        let (page, entry) = self.locate(graphic.texture, graphic.source)?;
        let Entry { key: (_, key), file, corner, .. } = &self.pages[page].entries[entry];
        let image = file.pixels().ok()?;
        let start =
            UVec2::new(graphic.source.x.into(), graphic.source.y.into()).checked_sub(*corner)?;
        let fits = (start + graphic.texels()).cmple(image.size()).all();
        fits.then_some(move |x, y| match image.pixel(start.x + x, start.y + y) {
            color if key.is_some_and(|key| key[..3] == color.0[..3]) => Color::TRANSPARENT,
            color => color,
        })
    }

    /// The numbers of the page and the entry that hold the first texel of `source`.
    #[inline]
    fn locate(&self, texture: TextureId, source: TexelRect) -> Option<(usize, usize)> {
        let page = usize::from(texture.0.checked_sub(FIRST_PAGE)?);
        let Page { entries, owners, .. } = self.pages.get(page)?;
        let owner = owners.get(cell_number(UVec2::new(source.x.into(), source.y.into())));
        (!entries.is_empty()).then_some((page, owner.map_or(0, |&it| it.into())))
    }
}

/// The cell of a page that holds a texel, counting row by row.
#[inline]
fn cell_number(texel: UVec2) -> usize {
    (texel.y / CELL * (PAGE_SIDE / CELL) + texel.x / CELL) as usize
}

impl Page {
    fn new(entries: Vec<Entry>) -> Self {
        let mut owners = Vec::new();
        for (number, Entry { file, corner, .. }) in entries.iter().enumerate().skip(1) {
            for y in (0..file.size.y).step_by(CELL as usize) {
                let first = cell_number(corner + UVec2::new(0, y));
                let end = first + file.size.x.div_ceil(CELL) as usize;
                owners.resize(owners.len().max(end), 0);
                owners[first..end].fill(number as u16);
            }
        }
        Self { entries, owners, is_uploaded: false }
    }

    /// The texture, which is just large enough for the entries that are shown.
    fn image(&self) -> Result<Cow<'_, Image>, RenderError> {
        let shown: Vec<_> = self.entries.iter().filter(|entry| entry.is_shown).collect();
        if let [only @ Entry { corner: UVec2::ZERO, .. }] = shown[..] {
            return only.image();
        }
        let mut image =
            blank(shown.iter().map(|it| it.corner + it.file.size).fold(UVec2::ONE, UVec2::max));
        for entry in shown {
            image.paste(entry.corner, entry.file.size.x, entry.image()?.pixels());
        }
        Ok(Cow::Owned(image))
    }
}

impl Entry {
    /// Its pixels, with its colour key made transparent.
    fn image(&self) -> Result<Cow<'_, Image>, RenderError> {
        let (path, color_key) = &self.key;
        let damaged = |error| RenderError::DamagedImage(format!("`{path}` {error}"));
        let mut image = Cow::Borrowed(self.file.pixels().map_err(damaged)?);
        if let Some(key) = color_key {
            let keyed = image.to_mut().pixels_mut().iter_mut().filter(|it| it.0[..3] == key[..3]);
            keyed.for_each(|pixel| *pixel = Color::TRANSPARENT);
        }
        Ok(image)
    }
}

pub(crate) fn new_allocator(side: u32) -> AtlasAllocator {
    AtlasAllocator::new(size2(side as i32, side as i32))
}

/// The corner of a free place of that size.
pub(crate) fn allocate(room: &mut AtlasAllocator, size: UVec2) -> Option<UVec2> {
    let size = size.max(UVec2::ONE).as_ivec2();
    let corner = room.allocate(size2(size.x, size.y))?.rectangle.min;
    Some(UVec2::new(corner.x as u32, corner.y as u32))
}

pub(crate) fn blank(size: UVec2) -> Image {
    let pixels = vec![Color::TRANSPARENT; size.x as usize * size.y as usize];
    Image::new(size.x, size.y, pixels).unwrap_or_default()
}
