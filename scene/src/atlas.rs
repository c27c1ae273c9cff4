use std::collections::BTreeMap;
use std::sync::Arc;

use etagere::{AtlasAllocator, size2};
use gamma_engine::render::{Color, Image, RenderError, RenderHelper, TextureId};
use glam::UVec2;

use crate::picture::Picture;
use gamma_look::{Assets, ImageFile};

/// The texture of the letters. The pages of the atlas follow it.
pub(crate) const GLYPH_TEXTURE: TextureId = TextureId(1);
/// Not a power of two, which would put all of a sprite's rows in one set of a CPU's cache.
const PAGE_SIDE: u32 = 2000;

/// An image's path, and the colour in it that stands for transparency.
type ImageKey = (String, Option<[u8; 4]>);

pub(crate) fn image_key(path: &str, color_key: Option<Color>) -> ImageKey {
    (path.to_owned(), color_key.map(|color| color.0))
}

/// A game's images, packed into few textures so that a GPU draws them in few batches.
///
/// No backend samples outside a quad's own texels, so they need no gaps between them.
pub(crate) struct Atlas {
    assets: Assets,
    pages: Vec<Arc<ImageFile>>,
    places: BTreeMap<ImageKey, Picture>,
}

impl Atlas {
    /// Keys that `assets` lacks are left out.
    pub(crate) fn new(assets: Assets, keys: impl IntoIterator<Item = ImageKey>) -> Self {
        let sheets: BTreeMap<_, _> = keys
            .into_iter()
            .filter_map(|key| Some((key.clone(), assets.image_file(&key.0)?.clone())))
            .collect();
        let mut atlas = Self { assets, pages: Vec::new(), places: BTreeMap::new() };
        let mut page = Page::new();
        for (key, sheet) in sheets {
            let sheet = match key.1 {
                Some(color) => Arc::new(without(&sheet.image, Color(color)).into()),
                None => sheet,
            };
            if sheet.image.size().max_element() > PAGE_SIDE / 2 {
                let texture = page_texture(atlas.pages.len());
                atlas.places.insert(key, Picture::new(texture, UVec2::ZERO, sheet.image.size()));
                atlas.pages.push(sheet);
            } else if !page.add(&key, &sheet) {
                atlas.finish(std::mem::replace(&mut page, Page::new()));
                page.add(&key, &sheet);
            }
        }
        atlas.finish(page);
        atlas
    }

    fn finish(&mut self, page: Page) {
        let ends = page.members.iter().map(|(_, sheet, corner)| corner + sheet.image.size());
        let size = ends.fold(UVec2::ONE, UVec2::max);
        let mut image = blank(size);
        for (key, sheet, corner) in page.members {
            paste(&mut image, corner, sheet.image.width(), sheet.image.pixels());
            let picture = Picture::new(page_texture(self.pages.len()), corner, sheet.image.size());
            self.places.insert(key, picture);
        }
        self.pages.push(Arc::new(image.into()));
    }

    /// The whole of an image, and what its file says about it.
    pub(crate) fn find(
        &self,
        path: &str,
        color_key: Option<Color>,
    ) -> Option<(Picture, &ImageFile)> {
        let picture = self.places.get(&image_key(path, color_key))?;
        Some((*picture, self.assets.image_file(path)?))
    }

    pub(crate) fn upload(&self, renderer: &mut dyn RenderHelper) -> Result<(), RenderError> {
        let mut pages = self.pages.iter().enumerate();
        pages.try_for_each(|(index, page)| renderer.set_texture(page_texture(index), &page.image))
    }
}

fn page_texture(index: usize) -> TextureId {
    TextureId(GLYPH_TEXTURE.0 + 1 + index as u16)
}

struct Page {
    room: AtlasAllocator,
    members: Vec<(ImageKey, Arc<ImageFile>, UVec2)>,
}

impl Page {
    fn new() -> Self {
        Self { room: empty_room(PAGE_SIDE), members: Vec::new() }
    }

    fn add(&mut self, key: &ImageKey, sheet: &Arc<ImageFile>) -> bool {
        let corner = find_room(&mut self.room, sheet.image.size());
        self.members.extend(corner.map(|corner| (key.clone(), sheet.clone(), corner)));
        corner.is_some()
    }
}

pub(crate) fn empty_room(side: u32) -> AtlasAllocator {
    AtlasAllocator::new(size2(side as i32, side as i32))
}

/// The corner of a free place of that size.
pub(crate) fn find_room(room: &mut AtlasAllocator, size: UVec2) -> Option<UVec2> {
    let size = size.max(UVec2::ONE).as_ivec2();
    let corner = room.allocate(size2(size.x, size.y))?.rectangle.min;
    Some(UVec2::new(corner.x as u32, corner.y as u32))
}

pub(crate) fn blank(size: UVec2) -> Image {
    let pixels = vec![Color::TRANSPARENT; size.x as usize * size.y as usize];
    Image::new(size.x, size.y, pixels).unwrap_or_default()
}

/// Copies rows of `width` pixels into `image`, where they must fit.
pub(crate) fn paste(image: &mut Image, corner: UVec2, width: u32, pixels: &[Color]) {
    let stride = image.width() as usize;
    let rows = image.pixels_mut().chunks_mut(stride).skip(corner.y as usize);
    for (row, source) in rows.zip(pixels.chunks(width.max(1) as usize)) {
        row[corner.x as usize..][..source.len()].copy_from_slice(source);
    }
}

fn without(image: &Image, color_key: Color) -> Image {
    let mut image = image.clone();
    let keyed = image.pixels_mut().iter_mut().filter(|pixel| pixel.0[..3] == color_key.0[..3]);
    keyed.for_each(|pixel| *pixel = Color::TRANSPARENT);
    image
}
