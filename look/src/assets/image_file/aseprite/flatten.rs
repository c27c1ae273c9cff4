//! Draws the cels of a frame onto one picture.
//!
//! The background comes first. The rest are sorted by their layer's order plus their z-index, and
//! then by the z-index alone. A blended group is drawn in the same way onto a picture of its own,
//! which is then blended like a cel.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::io::Read;

use flate2::bufread::ZlibDecoder;
use gamma_engine::render::Color;
use glam::{IVec2, UVec2};
use itertools::Itertools;

use super::blend::{self, blend};
use super::parse::{Cel, Frame, Layer, Pixels, Sprite, TileFormat};
use crate::assets::AssetError;

type Result<T> = std::result::Result<T, AssetError>;

/// The most pixels that are unpacked and blended for all the frames of one file.
const WORK: u64 = 1 << 30;
/// The most pixels that are held beside the frames: of a cel, of the tilesets and of the groups.
const HELD: u64 = 1 << 27;

/// Refuses a file that would take too much time or memory, which a few bytes can ask for.
pub(super) fn check_work(sprite: &Sprite) -> Result<()> {
    let area = |size: UVec2| u64::from(size.x) * u64::from(size.y);
    let cels = || sprite.frames.iter().flat_map(|frame| shown_cels(sprite, frame));
    let work =
        cels().map(|(_, cel)| area(cel.pixels.size) + cel.tiles.map_or(0, |_| area(sprite.size)));
    let groups = shown_groups(sprite).count() as u64 * area(sprite.size);
    let work = work.fold(groups.saturating_mul(sprite.frames.len() as u64), u64::saturating_add);
    let depth =
        |group: usize| std::iter::successors(Some(group), |&it| sprite.layers[it].group).count();
    let held = [
        cels().map(|(_, cel)| area(cel.pixels.size)).max().unwrap_or(0),
        shown_groups(sprite).map(depth).max().unwrap_or(0) as u64 * area(sprite.size),
    ];
    let tilesets = sprite.tilesets.values().map(|(_, pixels)| area(pixels.size));
    let held = tilesets.chain(held).fold(0, u64::saturating_add);
    match [(work, WORK), (held, HELD)].into_iter().find(|(pixels, limit)| pixels > limit) {
        Some((pixels, limit)) => Err(AssetError::Damaged(format!(
            "its layers have {pixels} pixels, over the limit of {limit}"
        ))),
        None => Ok(()),
    }
}

fn shown_cels<'s, 'a>(
    sprite: &'s Sprite,
    frame: &'s Frame<'a>,
) -> impl Iterator<Item = (usize, &'s Cel<'a>)> {
    frame.cels.iter().map(|(&layer, cel)| (layer, cel)).filter(|it| sprite.layers[it.0].is_shown)
}

fn shown_groups(sprite: &Sprite) -> impl Iterator<Item = usize> {
    sprite.layers.iter().positions(|layer| layer.is_shown && layer.is_blended_group)
}

pub(super) struct Flattener<'s> {
    sprite: &'s Sprite<'s>,
    groups: Vec<usize>,
    /// As the frames so far have left it.
    palette: [Color; 256],
    /// By id: the size of a tile, and the pixels of all.
    tilesets: BTreeMap<u32, (UVec2, Cow<'s, [u8]>)>,
}

/// What is drawn onto each group, or onto the frame: a layer, with its cel unless it is a group.
type Plan<'s> = HashMap<Option<usize>, Vec<(usize, Option<&'s Cel<'s>>)>>;

impl<'s> Flattener<'s> {
    pub(super) fn new(sprite: &'s Sprite) -> Result<Self> {
        let tilesets = sprite.tilesets.iter().map(|(&id, &(tile, pixels))| {
            unpack(pixels, sprite.pixel_bytes).map(|bytes| (id, (tile, bytes)))
        });
        let (groups, palette) = (shown_groups(sprite).collect(), [Color::TRANSPARENT; 256]);
        Ok(Self { sprite, groups, palette, tilesets: tilesets.try_collect()? })
    }

    /// The pixels of the next frame, row by row.
    pub(super) fn next(&mut self, frame: &'s Frame) -> Result<Vec<Color>> {
        frame.colors.iter().for_each(|&(index, color)| self.palette[usize::from(index)] = color);
        let layers = &self.sprite.layers;
        let cels = shown_cels(self.sprite, frame).map(|(layer, cel)| (layer, Some(cel)));
        let parts = cels.chain(self.groups.iter().map(|&layer| (layer, None)));
        let parts = parts.sorted_by_key(|&(layer, cel)| {
            let z_index = cel.map_or(0, |cel| cel.z_index);
            (!layers[layer].is_background, layers[layer].order + z_index, z_index)
        });
        self.group(None, &parts.into_group_map_by(|part| layers[part.0].group))
    }

    fn group(&self, group: Option<usize>, plan: &Plan) -> Result<Vec<Color>> {
        let (size, pixel_bytes) = (self.sprite.size, self.sprite.pixel_bytes);
        let mut canvas = vec![Color::TRANSPARENT; size.element_product() as usize];
        for &(index, cel) in plan.get(&group).into_iter().flatten() {
            let layer = &self.sprite.layers[index];
            // Grey has no hue or saturation, so Aseprite draws those modes as normal.
            let is_moot = pixel_bytes == 2 && blend::OF_WHOLE_COLORS.contains(&layer.mode);
            let mode = if is_moot { 0 } else { layer.mode };
            let opacity = cel.map_or(layer.opacity, |it| blend::product(it.opacity, layer.opacity));
            let mut draw = |corner: IVec2, extent: UVec2, color: &dyn Fn(UVec2) -> Color| {
                let end = corner.saturating_add_unsigned(extent).min(size.as_ivec2());
                for y in corner.y.max(0)..end.y {
                    for x in corner.x.max(0)..end.x {
                        let under = &mut canvas[y as usize * size.x as usize + x as usize];
                        let over = color((IVec2::new(x, y) - corner).as_uvec2());
                        *under = blend(*under, over, mode, opacity);
                    }
                }
            };
            match cel {
                None => {
                    let pixels = self.group(Some(index), plan)?;
                    draw(IVec2::ZERO, size, &|at| pixels[index_of(at, size)]);
                }
                Some(&Cel { position, pixels, tiles: None, .. }) => {
                    let bytes = unpack(pixels, pixel_bytes)?;
                    draw(position, pixels.size, &|at| {
                        self.color(&bytes, index_of(at, pixels.size), layer)
                    });
                }
                Some(&Cel { position, pixels, tiles: Some(format), .. }) => {
                    let tileset = layer.tileset.and_then(|id| self.tilesets.get(&id));
                    let lost = || AssetError::damaged("a tilemap's tileset is not in this file");
                    let (&(tile, ref tiles), map) =
                        (tileset.ok_or_else(lost)?, unpack(pixels, format.bytes)?);
                    draw(position, pixels.size * tile, &|at| {
                        let entry = &map[index_of(at / tile, pixels.size) * format.bytes..];
                        let texel = texel_of_tile(&entry[..format.bytes], format, at % tile, tile);
                        texel.map_or(Color::TRANSPARENT, |texel| self.color(tiles, texel, layer))
                    });
                }
            }
        }
        Ok(canvas)
    }

    /// One of the pixels in `bytes`. Any beyond their end is transparent.
    fn color(&self, bytes: &[u8], index: usize, layer: &Layer) -> Color {
        match bytes.chunks_exact(self.sprite.pixel_bytes).nth(index) {
            Some(&[red, green, blue, alpha]) => Color([red, green, blue, alpha]),
            Some(&[grey, alpha]) => Color([grey, grey, grey, alpha]),
            Some(&[entry]) if entry != self.sprite.clear_index || layer.is_background => {
                self.palette[usize::from(entry)]
            }
            _ => Color::TRANSPARENT,
        }
    }
}

/// The index in its tileset of the pixel that a tilemap's `entry` shows `at` a place in its cell.
fn texel_of_tile(entry: &[u8], format: TileFormat, at: UVec2, tile: UVec2) -> Option<usize> {
    let entry = entry.iter().rev().fold(0, |high, &byte| high << 8 | u32::from(byte));
    let [number, across, down, diagonal] = format.masks.map(|mask| entry & mask);
    let number = number.checked_shr(format.masks[0].trailing_zeros())?;
    let x = if across == 0 { at.x } else { tile.x - 1 - at.x };
    let y = if down == 0 { at.y } else { tile.y - 1 - at.y };
    let at = if diagonal == 0 { UVec2::new(x, y) } else { UVec2::new(y, x) };
    let first = (number as usize).checked_mul(tile.element_product() as usize)?;
    first.checked_add(index_of(at, tile)).filter(|_| at.cmplt(tile).all())
}

fn index_of(at: UVec2, size: UVec2) -> usize {
    at.y as usize * size.x as usize + at.x as usize
}

/// Just as many bytes as the size needs, however many the data holds.
fn unpack(pixels: Pixels<'_>, bytes_each: usize) -> Result<Cow<'_, [u8]>> {
    let length = pixels.size.element_product() as usize * bytes_each;
    if !pixels.is_compressed {
        let short = || AssetError::damaged("a cel is not of its stated size");
        return pixels.data.get(..length).map(Cow::Borrowed).ok_or_else(short);
    }
    let mut bytes = vec![0; length];
    let unpacked = ZlibDecoder::new(pixels.data).read_exact(&mut bytes);
    unpacked.map_err(|_| AssetError::damaged("a cel or a tileset cannot be unpacked"))?;
    Ok(bytes.into())
}
