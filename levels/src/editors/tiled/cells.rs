//! A tile layer's numbers, in every encoding and compression, whole or in chunks.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use glam::{I64Vec2, UVec2, i64vec2, uvec2};
use ruzstd::decoding::StreamingDecoder;

use super::element::Element;
use crate::Mistake;
use crate::editors::map::Reading;

/// Tiled measures an infinite map in squares of this many tiles, however it was saved.
const CHUNK: i64 = 16;

/// A rectangle of global tile ids, with their flip bits.
#[derive(Default)]
pub(super) struct Gids {
    /// The column and row of the first.
    pub corner: I64Vec2,
    pub size: UVec2,
    pub gids: Vec<u32>,
}

impl Gids {
    /// `map_size` is `None` in an infinite map.
    pub(super) fn read(
        layer: &Element,
        map_size: Option<UVec2>,
        reading: &mut Reading,
    ) -> Result<Self, Mistake> {
        let data = layer.child("data").unwrap_or(layer);
        let Some(map_size) = map_size.filter(|_| data.child("chunk").is_none()) else {
            return Self::read_chunks(data, reading);
        };
        let columns = layer.whole("width")?.unwrap_or(map_size.x);
        let size = uvec2(columns, layer.whole("height")?.unwrap_or(map_size.y));
        let gids = decode(data, data, reading.claim_cells(size, &layer.place)?)?;
        Ok(Self { corner: I64Vec2::ZERO, size, gids })
    }

    /// Gathers the chunks into the least rectangle of whole squares that holds all their tiles.
    fn read_chunks(data: &Element, reading: &mut Reading) -> Result<Self, Mistake> {
        let claimed = reading.cells;
        let mut chunks = Vec::new();
        for chunk in data.all("chunk") {
            let corner = [chunk.required::<i32>("x")?, chunk.required("y")?].map(i64::from).into();
            let size = uvec2(chunk.required("width")?, chunk.required("height")?);
            let gids = decode(chunk, data, reading.claim_cells(size, &chunk.place)?)?;
            chunks.push(Self { corner, size, gids });
        }
        reading.cells = claimed;

        let (mut low, mut high) = (I64Vec2::MAX, I64Vec2::MIN);
        for (at, _) in chunks.iter().flat_map(Self::used) {
            (low, high) = (low.min(at), high.max(at));
        }
        if low.x > high.x {
            return Ok(Self::default());
        }
        let square = |at: I64Vec2| at.div_euclid(I64Vec2::splat(CHUNK)) * CHUNK;
        let corner = square(low);
        let size = (square(high) + CHUNK - corner).min(I64Vec2::splat(u32::MAX.into())).as_uvec2();
        let mut gids = vec![0; reading.claim_cells(size, &data.place)?];
        for (at, gid) in chunks.iter().flat_map(Self::used) {
            gids[((at.y - corner.y) * i64::from(size.x) + at.x - corner.x) as usize] = gid;
        }
        Ok(Self { corner, size, gids })
    }

    fn used(&self) -> impl Iterator<Item = (I64Vec2, u32)> {
        self.gids.chunks(self.size.x.max(1) as usize).zip(0..).flat_map(move |(row, y)| {
            let used = row.iter().zip(0..).filter(|(gid, _)| **gid != 0);
            used.map(move |(&gid, x)| (self.corner + i64vec2(x, y), gid))
        })
    }
}

/// The `count` numbers in the text of `holder`, which `format` says how to read.
fn decode(holder: &Element, format: &Element, count: usize) -> Result<Vec<u32>, Mistake> {
    let gids = match format.get("encoding") {
        None | Some("csv") => from_csv(&holder.text, count),
        Some("base64") => from_binary(&holder.text, format.get("compression"), count),
        Some(other) => Err(format!("unknown encoding `{other}`: Tiled writes csv or base64")),
    };
    match gids.map_err(|message| holder.mistake(message))? {
        gids if gids.len() == count => Ok(gids),
        gids if gids.len() > count => {
            Err(holder
                .mistake(format!("there are more tiles than the {count} that its size needs")))
        }
        gids => {
            Err(holder
                .mistake(format!("there are {} tiles, but its size needs {count}", gids.len())))
        }
    }
}

/// Stops after one number too many.
fn from_csv(text: &str, count: usize) -> Result<Vec<u32>, String> {
    let mut gids = Vec::with_capacity(count.min(text.len()));
    let bytes = text.as_bytes();
    let mut at = 0;
    while at < bytes.len() && gids.len() <= count {
        let (start, mut gid) = (at, 0_u64);
        while let Some(digit) =
            bytes.get(at).map(|byte| byte.wrapping_sub(b'0')).filter(|d| *d < 10)
        {
            gid = gid.wrapping_mul(10).wrapping_add(digit.into());
            at += 1;
        }
        let ends = matches!(bytes.get(at), None | Some(b',' | b' ' | b'\n' | b'\r' | b'\t'));
        if !ends || at - start > 10 || gid > u32::MAX.into() {
            let word = text[start..].split([',', '\n', '\r']).next().unwrap_or_default();
            return Err(format!("`{word}` is not a tile number"));
        }
        if at > start {
            gids.push(gid as u32);
        }
        at += 1;
    }
    Ok(gids)
}

/// Unpacks no more than one number too many, whatever the data claims.
fn from_binary(text: &str, compression: Option<&str>, count: usize) -> Result<Vec<u32>, String> {
    let packed = from_base64(text)?;
    let damaged = |error: io::Error| format!("the tiles cannot be unpacked: {error}");
    let mut unpacker: Box<dyn Read> = match compression {
        None => Box::new(&*packed),
        Some("zlib") => Box::new(ZlibDecoder::new(&*packed)),
        Some("gzip") => Box::new(GzDecoder::new(&*packed)),
        Some("zstd") => {
            Box::new(StreamingDecoder::new(&*packed).map_err(|e| damaged(io::Error::other(e)))?)
        }
        Some(other) => {
            Err(format!("unknown compression `{other}`: Tiled writes zlib, gzip or zstd"))?
        }
    };
    let mut gids = vec![0_u32; count + 1];
    let (bytes, mut filled): (&mut [u8], _) = (bytemuck::cast_slice_mut(&mut gids), 0);
    while filled < bytes.len()
        && let more @ 1.. = unpacker.read(&mut bytes[filled..]).map_err(damaged)?
    {
        filled += more;
    }
    gids.truncate(filled / 4);
    Ok(gids.into_iter().map(u32::from_le).collect())
}

pub(super) fn from_base64(text: &str) -> Result<Vec<u8>, String> {
    // Tiled writes one line, but other programs wrap theirs.
    let unwrapped =
        |_| STANDARD_PAD_INDIFFERENT.decode(text.split_whitespace().collect::<String>());
    let bytes = STANDARD_PAD_INDIFFERENT.decode(text.trim()).or_else(unwrapped);
    bytes.map_err(|error| format!("this is not base64: {error}"))
}
