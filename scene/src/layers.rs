//! Draws an editor's layers, at a cost that depends only on what is on screen.

use gamma_engine::render::Color;
use glam::{BVec2, DVec2, UVec2};

use crate::art::{Cell, Content, Grid, Layer, Paint, Sprite, Tile, TileArt};
use crate::atlas::Atlas;
use crate::canvas::Canvas;
use crate::costume::Wardrobe;
use crate::picture::{Picture, Reel, faded};
use crate::region::Region;
use crate::view::Framing;
use crate::walk::Walk;

/// A level's tiles, with their pictures found.
pub(crate) struct Palette {
    tiles: Vec<Swatch>,
    /// The furthest that a tile reaches from its cell's bottom-left corner, in pixels of art.
    reach: f64,
}

struct Swatch {
    reel: Reel,
    /// `None` takes the size of its cell.
    size: Option<DVec2>,
    offset: DVec2,
    /// What it wears in place of `reel`.
    costume: Option<usize>,
    lifted: bool,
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
                let first_frame =
                    sheet.frame_size.map_or(whole.texels(), |size| size.map(u32::from).into());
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
    fn get(&self, cell: Cell) -> Option<&Swatch> {
        self.tiles.get(cell.tile()?)
    }

    pub(crate) fn reel(&self, cell: Cell) -> Reel {
        let reel = self.get(cell).map_or(Reel::still(Picture::NOTHING), |tile| tile.reel.clone());
        reel.map(|picture| picture.flipped(cell.flip()))
    }
}

/// What is needed to draw any layer of one level at one moment.
pub(crate) struct LayerPainter<'a> {
    pub art: &'a TileArt,
    pub palette: &'a Palette,
    pub wardrobe: &'a Wardrobe,
    pub milliseconds: u64,
    pub framing: Framing,
}

/// Where one layer lies on the canvas.
#[derive(Clone, Copy)]
struct Placing {
    origin: DVec2,
    /// The size of a pixel of art.
    scale: DVec2,
    tint: Color,
}

impl LayerPainter<'_> {
    pub(crate) fn draw(&self, canvas: &mut Canvas, layer: &Layer) {
        let scale = canvas.unit / self.art.pixels_per_unit.unwrap_or(DVec2::ONE);
        let origin = canvas.point(self.art.origin);
        let parallax = if self.framing == Framing::Follow { layer.parallax } else { DVec2::ONE };
        let canvas = &mut canvas.distant(parallax, origin + self.art.parallax_origin * scale);
        let tint = faded(layer.tint, layer.opacity.into());
        let placing = Placing { origin: origin + layer.offset * scale, scale, tint };
        match &layer.content {
            Content::Grid(grid) => self.draw_grid(canvas, grid, placing),
            Content::Loose(sprites) | Content::Sprites(sprites) => {
                let is_object = matches!(layer.content, Content::Sprites(_));
                let shown = |sprite: &&Sprite| {
                    is_object || self.palette.get(sprite.cell).is_some_and(|tile| self.shows(tile))
                };
                for sprite in sprites.iter().filter(shown) {
                    self.draw_sprite(canvas, sprite, placing, BVec2::FALSE);
                }
            }
            Content::Image { sprite, repeat_x, repeat_y } => {
                self.draw_sprite(canvas, sprite, placing, BVec2::new(*repeat_x, *repeat_y));
            }
        }
    }

    fn shows(&self, tile: &Swatch) -> bool {
        !tile.lifted || self.framing == Framing::TilesOnly
    }

    fn picture(&self, tile: &Swatch, cell: Cell, tint: Color) -> Picture {
        let reel = tile.costume.map_or(&tile.reel, |costume| &self.wardrobe[costume].idle);
        reel.at(self.milliseconds).flipped(cell.flip()).tinted(tint)
    }

    fn draw_grid(&self, canvas: &mut Canvas, grid: &Grid, placing: Placing) {
        let size = [grid.columns, grid.cells.len() / grid.columns.max(1)].map(|count| count as i64);
        let cell_at = |column: i64, row: i64| grid.cells[(row * size[0] + column) as usize];
        let walk = Walk {
            origin: placing.origin,
            cell: grid.cell_size * placing.scale,
            size,
            backward: [grid.leftward, grid.upward],
        };
        let costume_at = |column, row| {
            let costume = || self.palette.get(cell_at(column, row))?.costume;
            walk.holds(column, row).then(|| costume().unwrap_or(Wardrobe::INVISIBLE))
        };
        let seen = canvas.visible.grown(self.palette.reach * placing.scale.max_element());
        walk.visit(seen, |[column, row], room| {
            let cell = cell_at(column, row);
            let Some(tile) = self.palette.get(cell).filter(|tile| self.shows(tile)) else { return };
            let picture = self.picture(tile, cell, placing.tint);
            let size = tile.size.map_or(walk.cell, |size| picture.turned(size) * placing.scale);
            let size = size + room.size() - walk.cell;
            let corner = DVec2::new(room.min.x, room.max.y - size.y) + tile.offset * placing.scale;
            let area = Region::at(corner, size);
            match tile.costume {
                Some(costume) => self.wardrobe[costume].draw_cell(
                    canvas,
                    picture,
                    area,
                    [column, row],
                    costume_at,
                ),
                None => canvas.put(picture, area),
            }
        });
    }

    fn draw_sprite(&self, canvas: &mut Canvas, sprite: &Sprite, placing: Placing, endless: BVec2) {
        let Some(tile) = self.palette.get(sprite.cell) else { return };
        let picture = self.picture(tile, sprite.cell, placing.tint).tinted(sprite.tint);
        let size = sprite.size.or(tile.size.map(|size| picture.turned(size))).unwrap_or(DVec2::ONE);
        let area = Region::at(sprite.position, size).scaled(placing.scale).moved(placing.origin);
        if endless.any() {
            canvas.copies(area, endless, |canvas, area| canvas.put(picture, area));
        } else {
            canvas
                .rotated(sprite.rotation.into(), area.centre(), |canvas| canvas.put(picture, area));
        }
    }
}
