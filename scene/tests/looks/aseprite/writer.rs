//! Writes Aseprite files, chunk by chunk.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use gamma_engine::render::Color;

pub(crate) type Chunk = Vec<u8>;

pub(crate) const VISIBLE: u16 = 1;
pub(crate) const GROUP: u16 = 1;

pub(crate) fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn dwords(dwords: &[u32]) -> Vec<u8> {
    dwords.iter().flat_map(|dword| dword.to_le_bytes()).collect()
}

pub(crate) fn sized(parts: &[Vec<u8>]) -> Chunk {
    [dwords(&[parts.concat().len() as u32 + 4]), parts.concat()].concat()
}

fn text(text: &str) -> Vec<u8> {
    [words(&[text.len() as u16]), text.into()].concat()
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).and_then(|()| packer.finish()).unwrap()
}

/// Each frame has its duration and its chunks. The header's speed is 70 ms.
pub(crate) fn file(
    size: [u16; 2],
    depth: u16,
    flags: u16,
    frames: &[(u16, Vec<Chunk>)],
) -> Vec<u8> {
    let mut header = words(&[0xa5e0, frames.len() as u16, size[0], size[1], depth, flags, 0, 70]);
    header.resize(124, 0);
    let frames = frames.iter().flat_map(|(duration, chunks)| {
        sized(&[words(&[0xf1fa, chunks.len() as u16, *duration, 0, 0, 0]), chunks.concat()])
    });
    sized(&[header, frames.collect()])
}

/// A tilemap layer, of kind 2, uses tileset 0.
pub(crate) fn layer(flags: u16, kind: u16, depth: u16, mode: u16, opacity: u8) -> Chunk {
    let fields = words(&[0x2004, flags, kind, depth, 0, 0, mode, opacity.into(), 0]);
    sized(&[fields, text("layer"), dwords(&[0])])
}

#[derive(Clone, Copy)]
pub(crate) struct Cel {
    pub layer: u16,
    pub at: [i16; 2],
    pub opacity: u8,
    pub z_index: i16,
}

pub(crate) fn on(layer: u16) -> Cel {
    Cel { layer, at: [0, 0], opacity: 255, z_index: 0 }
}

impl Cel {
    fn chunk(self, kind: u16, content: &[Vec<u8>]) -> Chunk {
        let place = words(&[0x2005, self.layer, self.at[0] as u16, self.at[1] as u16]);
        let rest = words(&[kind, self.z_index as u16]);
        sized(&[place, vec![self.opacity], rest, vec![0; 5], content.concat()])
    }

    pub(crate) fn raw(self, size: [u16; 2], pixels: &[u8]) -> Chunk {
        self.chunk(0, &[words(&size), pixels.into()])
    }

    /// One row, compressed.
    pub(crate) fn row(self, colors: &[Color]) -> Chunk {
        let pixels: Vec<u8> = colors.iter().flat_map(|color| color.0).collect();
        self.chunk(2, &[words(&[colors.len() as u16, 1]), packed(&pixels)])
    }

    pub(crate) fn link(self, frame: u16) -> Chunk {
        self.chunk(1, &[words(&[frame])])
    }

    /// One row of tiles, whose three highest bits mirror x, y and the diagonal.
    pub(crate) fn tiles(self, tiles: &[u32]) -> Chunk {
        let masks = dwords(&[0x1fff_ffff, 1 << 31, 1 << 30, 1 << 29]);
        self.chunk(
            3,
            &[words(&[tiles.len() as u16, 1, 32]), masks, vec![0; 10], packed(&dwords(tiles))],
        )
    }
}

/// Tiles of 2 by 2 pixels.
pub(crate) fn tileset(tiles: &[[Color; 4]]) -> Chunk {
    let pixels = packed(&Vec::from_iter(tiles.as_flattened().iter().flat_map(|color| color.0)));
    let head = [words(&[0x2023]), dwords(&[0, 6, tiles.len() as u32]), words(&[2, 2, 1])].concat();
    sized(&[head, vec![0; 14], text("set"), dwords(&[pixels.len() as u32]), pixels])
}

/// Changes some of 256 colours, each of which has a name.
pub(crate) fn palette(first: u32, colors: &[Color]) -> Chunk {
    let range = dwords(&[256, first, first + colors.len() as u32 - 1, 0, 0]);
    let entries = colors.iter().flat_map(|it| [words(&[1]), it.0.into(), text("name")].concat());
    sized(&[words(&[0x2019]), range, entries.collect()])
}

/// Each has its name, its first and last frame, its direction and its repeats.
pub(crate) fn tags(tags: &[(&str, [u16; 2], u8, u16)]) -> Chunk {
    let each = tags.iter().flat_map(|&(name, frames, direction, repeat)| {
        [words(&frames), vec![direction], words(&[repeat]), vec![0; 10], text(name)].concat()
    });
    sized(&[words(&[0x2018, tags.len() as u16, 0, 0, 0, 0]), each.collect()])
}
