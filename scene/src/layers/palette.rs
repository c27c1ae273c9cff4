use glam::{DVec2, UVec2};

use crate::atlas::Atlas;
use crate::costume::Wardrobe;
use crate::picture::{Picture, Reel};
use gamma_look::art::{Cell, Paint, Tile, TileArt};

/// A level's tiles, with their pictures found.
pub(crate) struct Palette {
    tiles: Vec<Swatch>,
    /// The furthest that a tile reaches from its cell's bottom-left corner, in pixels of art.
    pub(super) reach: f64,
}

pub(super) struct Swatch {
    pub reel: Reel,
    /// `None` takes the size of its cell.
    pub size: Option<DVec2>,
    pub offset: DVec2,
    /// What it wears in place of `reel`.
    pub costume: Option<usize>,
    pub lifted: bool,
}

impl Palette {
    pub(crate) fn new(art: &TileArt, atlas: &Atlas) -> Self {
        let images: Vec<_> =
            art.images.iter().map(|image| atlas.find(&image.path, image.color_key)).collect();
        let picture = |tile: &Tile| match tile.paint {
            Paint::Color(color) => Some(Picture::flat(color)),
            Paint::Template(_) => None,
            Paint::Image { image, source } => {
                let (whole, sheet) = (*images.get(image)?)?;
                let first_frame = sheet.frame_size.unwrap_or(sheet.size);
                let whole = whole.part(UVec2::ZERO, first_frame);
                Some(source.map_or(whole, |source| {
                    let [x, y, width, height] =
                        [source.x, source.y, source.width, source.height].map(u32::from);
                    whole.part(UVec2::new(x, y), UVec2::new(width, height))
                }))
            }
        };
        let tiles = art.palette.iter().map(|tile| {
            let still = picture(tile).unwrap_or(Picture::NOTHING);
            let frames = tile.animation.iter().filter_map(|frame| {
                Some((picture(art.palette.get(frame.tile as usize)?)?, frame.milliseconds.into()))
            });
            Swatch {
                reel: Reel::new(frames, false).unwrap_or(Reel::still(still)),
                size: tile.size.or((!still.is_flat()).then(|| still.texels().as_dvec2())),
                offset: tile.offset,
                costume: None,
                lifted: tile.lifted,
            }
        });
        let tiles: Vec<_> = tiles.collect();
        let reach = tiles.iter().map(|tile| {
            tile.size.unwrap_or_default().max_element() + tile.offset.abs().max_element()
        });
        Self { reach: reach.fold(0.0, f64::max), tiles }
    }

    /// Gives the tiles that are templates their costumes.
    pub(crate) fn dress(&mut self, art: &TileArt, wardrobe: &Wardrobe) {
        for (swatch, tile) in self.tiles.iter_mut().zip(&art.palette) {
            if let Paint::Template(name) = &tile.paint {
                swatch.costume = wardrobe.find(name);
            }
        }
    }

    #[inline]
    pub(super) fn get(&self, cell: Cell) -> Option<&Swatch> {
        self.tiles.get(cell.tile()?)
    }

    pub(crate) fn reel(&self, cell: Cell) -> Reel {
        let reel = self.get(cell).map_or(Reel::still(Picture::NOTHING), |tile| tile.reel.clone());
        reel.map(|picture| picture.flipped(cell.flip()))
    }
}
