use glam::{DVec2, UVec2};

use crate::atlas::Atlas;
use crate::graphic::{Clip, Graphic};
use gamma_look::art::{Cell, Paint, Tile, TileArt};

/// A level's tiles, with their graphics found.
pub(crate) struct Palette {
    pub tiles: Vec<PaletteTile>,
    /// The furthest that a tile reaches from its cell's bottom-left corner, in pixels of art.
    pub(crate) reach: f64,
}

pub(crate) struct PaletteTile {
    pub clip: Clip,
    /// `None` takes the size of its cell.
    pub size: Option<DVec2>,
    pub offset: DVec2,
    /// The sprite that it shows in place of `clip`, if it is a template.
    pub sprite: Option<usize>,
    /// Whether an entity stands in for it.
    pub lifted: bool,
}

impl Palette {
    pub(crate) fn new(art: &TileArt, atlas: &Atlas) -> Self {
        let images: Vec<_> =
            art.images.iter().map(|image| atlas.find(&image.path, image.color_key)).collect();
        let graphic = |tile: &Tile| match tile.paint {
            Paint::Color(color) => Some(Graphic::flat(color)),
            Paint::Template(_) => None,
            Paint::Image { image, source } => {
                let (whole, file) = (*images.get(image)?)?;
                let first_frame = whole.part(UVec2::ZERO, file.frame_size.unwrap_or(file.size));
                let Some(it) = source else { return Some(first_frame) };
                let [x, y, width, height] = [it.x, it.y, it.width, it.height].map(u32::from);
                Some(first_frame.part(UVec2::new(x, y), UVec2::new(width, height)))
            }
        };
        let tiles = art.palette.iter().map(|tile| {
            let still = graphic(tile).unwrap_or(Graphic::NOTHING);
            let held = tile.animation.iter().position(|frame| frame.milliseconds == 0);
            let shown = held.map_or(&*tile.animation, |last| &tile.animation[..=last]);
            let frames = shown.iter().filter_map(|frame| {
                Some((graphic(art.palette.get(frame.tile as usize)?)?, frame.milliseconds.into()))
            });
            PaletteTile {
                clip: Clip::new(frames, held.is_some()).unwrap_or(Clip::still(still)),
                size: tile.size.or((!still.is_flat()).then(|| still.texels().as_dvec2())),
                offset: tile.offset,
                sprite: None,
                lifted: tile.lifted,
            }
        });
        let tiles: Vec<_> = tiles.collect();
        let reach = tiles.iter().map(|tile| {
            tile.size.unwrap_or_default().max_element() + tile.offset.abs().max_element()
        });
        Self { reach: reach.fold(0.0, f64::max), tiles }
    }

    #[inline]
    pub(crate) fn get(&self, cell: Cell) -> Option<&PaletteTile> {
        self.tiles.get(cell.tile()?)
    }

    pub(crate) fn clip(&self, cell: Cell) -> Clip {
        let clip = self.get(cell).map_or(Clip::still(Graphic::NOTHING), |tile| tile.clip.clone());
        clip.map(|graphic| graphic.flipped(cell.flip()))
    }
}
