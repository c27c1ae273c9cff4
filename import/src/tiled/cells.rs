//! A tile layer's numbers, in every encoding and compression, whole or in chunks.

use std::cmp::Ordering;
use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use glam::{I64Vec2, UVec2, i64vec2, uvec2};
use ruzstd::decoding::StreamingDecoder;

use super::element::Element;
use crate::cells::parse_csv;
use crate::context::cells_in;
use crate::{Context, Result};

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
        context: &mut Context,
    ) -> Result<Self> {
        let data = layer.child("data").unwrap_or(layer);
        let Some(size) = whole_size(layer, map_size)? else {
            return Self::read_chunks(data, context);
        };
        let gids = decode(data, data, cells_in(size))?;
        Ok(Self { corner: I64Vec2::ZERO, size, gids })
    }

    /// Gathers the chunks into the least rectangle of whole squares that holds all their tiles.
    fn read_chunks(data: &Element, context: &mut Context) -> Result<Self> {
        let mut chunks = Vec::new();
        for chunk in data.all("chunk") {
            let corner = [chunk.required::<i32>("x")?, chunk.required("y")?].map(i64::from).into();
            let size = stated_size(chunk)?;
            chunks.push(Self { corner, size, gids: decode(chunk, data, cells_in(size))? });
        }

        let (mut low, mut high) = (I64Vec2::MAX, I64Vec2::MIN);
        for (start, run) in chunks.iter().flat_map(Self::runs) {
            (low, high) = (low.min(start), high.max(start + i64vec2(run.len() as i64 - 1, 0)));
        }
        if low.x > high.x {
            return Ok(Self::default());
        }
        let square = |at: I64Vec2| at.div_euclid(I64Vec2::splat(CHUNK)) * CHUNK;
        let corner = square(low);
        let size = (square(high) + CHUNK - corner).min(I64Vec2::splat(u32::MAX.into())).as_uvec2();
        let claimed = chunks.iter().map(|chunk| chunk.gids.len()).sum();
        context.budget.layer_cells.spend(cells_in(size).saturating_sub(claimed), &data.place)?;
        let mut gids = vec![0; cells_in(size)];
        for (start, run) in chunks.iter().flat_map(Self::runs) {
            let first = (start.y - corner.y) * i64::from(size.x) + start.x - corner.x;
            for (old, &new) in gids[first as usize..].iter_mut().zip(run) {
                *old = if new == 0 { *old } else { new };
            }
        }
        Ok(Self { corner, size, gids })
    }

    /// Each row from its first tile to its last, and where that starts.
    fn runs(&self) -> impl Iterator<Item = (I64Vec2, &[u32])> {
        self.gids.chunks(self.size.x.max(1) as usize).zip(0..).filter_map(|(row, y)| {
            let first = row.iter().position(|&gid| gid != 0)?;
            let last = row.iter().rposition(|&gid| gid != 0)?;
            Some((self.corner + i64vec2(first as i64, y), &row[first..=last]))
        })
    }
}

/// Counts the cells that the layers say they have against the limit, before any is unpacked.
pub(super) fn claim(
    parent: &Element,
    map_size: Option<UVec2>,
    context: &mut Context,
) -> Result<()> {
    for group in parent.all("group") {
        claim(group, map_size, context)?;
    }
    let mut count =
        |size, holder: &Element| context.budget.layer_cells.spend(cells_in(size), &holder.place);
    for layer in parent.all("layer") {
        let mut chunks = layer.child("data").unwrap_or(layer).all("chunk");
        match whole_size(layer, map_size)? {
            Some(size) => count(size, layer)?,
            None => chunks.try_for_each(|chunk| count(stated_size(chunk)?, chunk))?,
        }
    }
    Ok(())
}

/// A layer's columns and rows, unless it is in chunks.
fn whole_size(layer: &Element, map_size: Option<UVec2>) -> Result<Option<UVec2>> {
    let data = layer.child("data").unwrap_or(layer);
    let Some(map) = map_size.filter(|_| data.child("chunk").is_none()) else { return Ok(None) };
    Ok(Some(uvec2(layer.whole("width")?.unwrap_or(map.x), layer.whole("height")?.unwrap_or(map.y))))
}

/// The columns and rows of a map or a chunk.
pub(super) fn stated_size(element: &Element) -> Result<UVec2> {
    Ok(uvec2(element.required("width")?, element.required("height")?))
}

/// The `count` numbers in the text of `holder`, which `format` says how to read.
fn decode(holder: &Element, format: &Element, count: usize) -> Result<Vec<u32>> {
    let listed = holder.child("csv").map(|list| list.place.text());
    let gids = match format.get("encoding").filter(|_| listed.is_none()) {
        // Tiled takes a layer with no data for an empty one.
        _ if listed.is_none() && holder.text.is_empty() => Ok(vec![0; count]),
        None | Some("csv") => parse_csv(listed.unwrap_or(&holder.text), count),
        Some("base64") => from_binary(&holder.text, format.get("compression"), count),
        Some(other) => Err(format!("unknown encoding `{other}`: Tiled writes csv or base64")),
    };
    let gids = gids.and_then(|gids| match gids.len().cmp(&count) {
        Ordering::Equal => Ok(gids),
        Ordering::Greater => {
            Err(format!("there are more tiles than the {count} that its size needs"))
        }
        Ordering::Less => {
            Err(format!("there are {} tiles, but its size needs {count}", gids.len()))
        }
    });
    gids.map_err(|message| holder.diagnostic(message))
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
