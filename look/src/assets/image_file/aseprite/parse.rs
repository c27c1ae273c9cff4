//! The chunks that bear on a sprite's picture and animation. All numbers are little-endian.

use std::collections::BTreeMap;

use gamma_engine::render::Color;
use glam::{IVec2, UVec2};

use crate::assets::AssetError;

type Result<T> = std::result::Result<T, AssetError>;

/// How deep groups may lie within each other.
const NESTING: usize = 64;

#[derive(Default)]
pub(super) struct Sprite<'a> {
    /// Of one frame. Neither side is zero.
    pub size: UVec2,
    /// 4 for RGBA, 2 for grey with alpha, and 1 for an index into the palette.
    pub pixel_bytes: usize,
    /// The index that is transparent, except on the background.
    pub clear_index: u8,
    /// From back to front, with each group before its layers.
    pub layers: Vec<Layer>,
    /// There is at least one.
    pub frames: Vec<Frame<'a>>,
    pub tags: Vec<Tag>,
    /// Those whose pixels are in this file, by id. Their tiles lie in one column.
    pub tilesets: BTreeMap<u32, (UVec2, Pixels<'a>)>,
    has_opacity: bool,
    blends_groups: bool,
    has_new_palette: bool,
    /// The latest layer and the groups around it, outermost first.
    path: Vec<usize>,
    /// How many layers have been given an `order`, by their `group`.
    counts: BTreeMap<Option<usize>, i32>,
}

pub(super) struct Layer {
    /// It and all its groups are visible, and it is no reference layer.
    pub is_shown: bool,
    pub is_background: bool,
    /// It is a group whose layers are flattened first, and then blended as one.
    pub is_blended_group: bool,
    /// The blended group that it is drawn onto.
    pub group: Option<usize>,
    /// Its place among what is drawn onto the same, which a cel's z-index is added to.
    pub order: i32,
    pub mode: u16,
    pub opacity: u8,
    pub tileset: Option<u32>,
}

#[derive(Default)]
pub(super) struct Frame<'a> {
    pub milliseconds: u16,
    /// By the index of a layer that exists.
    pub cels: BTreeMap<usize, Cel<'a>>,
    /// The entries of the palette that change at this frame.
    pub colors: Vec<(u8, Color)>,
}

#[derive(Clone, Copy)]
pub(super) struct Cel<'a> {
    pub position: IVec2,
    pub opacity: u8,
    pub z_index: i32,
    pub pixels: Pixels<'a>,
    /// Set if its pixels are tiles.
    pub tiles: Option<TileFormat>,
}

#[derive(Clone, Copy)]
pub(super) struct Pixels<'a> {
    pub size: UVec2,
    pub data: &'a [u8],
    pub is_compressed: bool,
}

#[derive(Clone, Copy)]
pub(super) struct TileFormat {
    /// 1, 2 or 4.
    pub bytes: usize,
    /// The bits that hold the tile's number, and its horizontal, vertical and diagonal flips.
    pub masks: [u32; 4],
}

pub(super) struct Tag {
    pub name: String,
    pub first: u32,
    pub last: u32,
    pub is_reversed: bool,
    pub is_ping_pong: bool,
    /// Zero is without end.
    pub repeat: usize,
}

impl<'a> Sprite<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut file = Bytes(bytes);
        let mut header = Bytes(file.take(128)?);
        let (count, size) = (header.skip(6)?.word()?, header.size()?);
        let (depth, flags, speed) = (header.word()?, header.dword()?, header.word()?);
        if !matches!(depth, 8 | 16 | 32) {
            return Err(AssetError::damaged(format!("it has {depth} bits a pixel")));
        } else if count == 0 || size.min_element() == 0 {
            return Err(AssetError::damaged("it is empty"));
        }
        let mut sprite = Self {
            size,
            pixel_bytes: usize::from(depth / 8),
            clear_index: header.skip(8)?.byte()?,
            has_opacity: flags & 1 != 0,
            blends_groups: flags & 2 != 0,
            ..Self::default()
        };
        (0..count).try_for_each(|_| sprite.add_frame(file.sized()?, speed))?;
        Ok(sprite)
    }

    /// `speed` is the duration of a frame that states none.
    fn add_frame(&mut self, mut bytes: Bytes<'a>, speed: u16) -> Result<()> {
        if bytes.word()? != 0xf1fa {
            return Err(AssetError::damaged("a frame is not where it should be"));
        }
        let (old_count, duration, count) = (bytes.word()?, bytes.word()?, bytes.skip(2)?.dword()?);
        let milliseconds = if duration == 0 { speed } else { duration };
        let mut frame = Frame { milliseconds, ..Frame::default() };
        for _ in 0..if count == 0 { old_count.into() } else { count } {
            let mut chunk = bytes.sized()?;
            match chunk.word()? {
                0x0004 if !self.has_new_palette => old_palette(chunk, &mut frame, |it| it)?,
                0x0011 if !self.has_new_palette => {
                    old_palette(chunk, &mut frame, |six_bits| six_bits << 2 | six_bits >> 4)?
                }
                0x2004 => self.add_layer(chunk)?,
                0x2005 => frame.cels.extend(self.cel(chunk)?),
                0x2018 => self.add_tags(chunk)?,
                0x2019 => palette(chunk, &mut frame).map(|()| self.has_new_palette = true)?,
                0x2023 => self.add_tileset(chunk)?,
                _ => {}
            }
        }
        self.frames.push(frame);
        Ok(())
    }

    fn add_layer(&mut self, mut chunk: Bytes) -> Result<()> {
        let (flags, kind, depth) = (chunk.word()?, chunk.word()?, chunk.word()?);
        let (mode, opacity) = (chunk.skip(4)?.word()?, chunk.byte()?);
        chunk.skip(3)?.text()?;
        let [is_visible, is_background, is_reference] = [1, 8, 64].map(|bit| flags & bit != 0);
        self.path.truncate(depth.into());
        if self.path.len() > NESTING {
            let why = format!("its groups are nested deeper than the limit of {NESTING}");
            return Err(AssetError::Damaged(why));
        }
        let parent = self.path.last().copied();
        let is_reached = parent.is_none_or(|it| self.layers[it].is_shown);
        let group = parent.filter(|&it| self.layers[it].is_blended_group);
        let count = self.counts.entry(group).or_default();
        *count += i32::from(is_reached);
        self.path.push(self.layers.len());
        self.layers.push(Layer {
            is_shown: is_reached && is_visible && !is_reference,
            is_background,
            is_blended_group: kind == 1 && self.blends_groups,
            group,
            order: *count,
            mode: if is_background { 0 } else { mode },
            opacity: if self.has_opacity && !is_background { opacity } else { u8::MAX },
            tileset: (kind == 2).then(|| chunk.dword()).transpose()?,
        });
        Ok(())
    }

    /// A cel with its layer's index. A link to a cel that is not there is none.
    fn cel(&self, mut chunk: Bytes<'a>) -> Result<Option<(usize, Cel<'a>)>> {
        let (layer, position) = (chunk.word()?.into(), IVec2::new(chunk.short()?, chunk.short()?));
        let (opacity, kind, z_index) = (chunk.byte()?, chunk.word()?, chunk.short()?);
        chunk.skip(5)?;
        if layer >= self.layers.len() {
            return Err(AssetError::damaged("a cel belongs to a layer that is not there"));
        } else if kind == 1 {
            let frame = self.frames.get(usize::from(chunk.word()?));
            let linked = frame.and_then(|frame| frame.cels.get(&layer));
            return Ok(linked.map(|&cel| (layer, Cel { position, opacity, z_index, ..cel })));
        } else if kind > 3 {
            return Err(AssetError::damaged(format!("it has a cel of the unknown kind {kind}")));
        }
        let size = chunk.size()?;
        let tiles = (kind == 3).then(|| tile_format(&mut chunk)).transpose()?;
        let pixels = Pixels { size, data: chunk.0, is_compressed: kind != 0 };
        let cel = Cel { position, opacity, z_index, pixels, tiles };
        Ok((size.min_element() > 0).then_some((layer, cel)))
    }

    fn add_tags(&mut self, mut chunk: Bytes) -> Result<()> {
        let count = chunk.word()?;
        chunk.skip(8)?;
        for _ in 0..count {
            let (first, last, direction) = (chunk.word()?, chunk.word()?, chunk.byte()?);
            self.tags.push(Tag {
                first: first.into(),
                last: last.into(),
                is_reversed: matches!(direction, 1 | 3),
                is_ping_pong: matches!(direction, 2 | 3),
                repeat: chunk.word()?.into(),
                name: String::from_utf8_lossy(chunk.skip(10)?.text()?).into_owned(),
            });
        }
        Ok(())
    }

    fn add_tileset(&mut self, mut chunk: Bytes<'a>) -> Result<()> {
        let (id, flags, count, tile) =
            (chunk.dword()?, chunk.dword()?, chunk.dword()?, chunk.size()?);
        chunk.skip(16)?.text()?;
        let [names_a_file, has_pixels] = [1, 2].map(|bit| flags & bit != 0);
        if has_pixels && tile.min_element() > 0 {
            let data = chunk.skip(if names_a_file { 12 } else { 4 })?.0;
            let size = tile.saturating_mul(UVec2::new(1, count));
            self.tilesets.insert(id, (tile, Pixels { size, data, is_compressed: true }));
        }
        Ok(())
    }
}

fn tile_format(chunk: &mut Bytes) -> Result<TileFormat> {
    let bits = chunk.word()?;
    let masks = [chunk.dword()?, chunk.dword()?, chunk.dword()?, chunk.dword()?];
    chunk.skip(10)?;
    match bits {
        8 | 16 | 32 => Ok(TileFormat { bytes: usize::from(bits / 8), masks }),
        _ => Err(AssetError::damaged(format!("a tilemap has {bits} bits a tile"))),
    }
}

/// A palette may be of any length, but a pixel can name only its first 256 colours.
fn palette(mut chunk: Bytes, frame: &mut Frame) -> Result<()> {
    let (first, last) = (chunk.skip(4)?.dword()?, chunk.dword()?);
    chunk.skip(8)?;
    for index in first..=last.min(255) {
        let has_name = chunk.word()? & 1 != 0;
        frame.colors.push((index as u8, Color(chunk.array()?)));
        if has_name {
            chunk.text()?;
        }
    }
    Ok(())
}

fn old_palette(mut chunk: Bytes, frame: &mut Frame, to_8_bits: fn(u8) -> u8) -> Result<()> {
    let mut next = 0_u32;
    for _ in 0..chunk.word()? {
        let [skipped, count] = chunk.array()?.map(u32::from);
        let first = next + skipped;
        next = first + if count == 0 { 256 } else { count };
        for index in first..next {
            let [red, green, blue] = chunk.array()?.map(to_8_bits);
            frame
                .colors
                .extend(index.try_into().map(|index| (index, Color::rgb(red, green, blue))));
        }
    }
    Ok(())
}

/// What is left to read of a file, a frame or a chunk.
struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| AssetError::damaged("it is cut short"))
    }

    fn skip(&mut self, count: usize) -> Result<&mut Self> {
        self.take(count).map(|_| self)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N).map(|bytes| std::array::from_fn(|index| bytes[index]))
    }

    fn byte(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    fn word(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    fn short(&mut self) -> Result<i32> {
        self.array().map(|bytes| i16::from_le_bytes(bytes).into())
    }

    fn dword(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    fn size(&mut self) -> Result<UVec2> {
        Ok(UVec2::new(self.word()?.into(), self.word()?.into()))
    }

    fn text(&mut self) -> Result<&'a [u8]> {
        let length = self.word()?;
        self.take(length.into())
    }

    /// A frame or a chunk. Its length comes first, and counts itself.
    fn sized(&mut self) -> Result<Self> {
        let length = self.dword()?.saturating_sub(4);
        self.take(length as usize).map(Self)
    }
}
