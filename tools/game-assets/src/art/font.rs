//! The letters as a TrueType font, in which each run of pixels is a rectangle.

use super::canvas::Canvas;
use super::grids::Grids;

/// Font units. An em is 8 pixels, so sizes that are multiples of 8 are sharp.
const PIXEL: i32 = 128;
const ASCENT: i32 = 7 * PIXEL;
const DESCENT: i32 = -2 * PIXEL;
const WIDEST: i32 = 8 * PIXEL;

pub(super) fn glyphs(letters: &Grids) -> impl Iterator<Item = (char, &Canvas)> {
    letters.sections().flat_map(|(name, frames)| name.chars().zip(frames))
}

pub(super) fn true_type(letters: &Grids) -> Vec<u8> {
    let mut glyphs: Vec<_> = glyphs(letters).collect();
    glyphs.sort_by_key(|glyph| glyph.0);
    let (missing, count) = (Canvas::new(4, 1), glyphs.len() as i32 + 1);
    let (mut outlines, mut offsets, mut metrics) = (Vec::new(), vec![0], Vec::new());
    for glyph in [&missing].into_iter().chain(glyphs.iter().map(|glyph| glyph.1)) {
        outlines.extend(outline(glyph));
        offsets.push(outlines.len() as i32 / 2);
        metrics.extend([(glyph.width + 1) * PIXEL, 0]);
    }
    // Version, revision, checksum, magic number, flags, em and dates; bounds and formats.
    let head = [1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 3, 8 * PIXEL, 0, 0, 0, 0, 0, 0, 0, 0];
    let head = [&head[..], &[0, DESCENT, WIDEST, ASCENT, 0, 8, 2, 0, 0]].concat();
    let hhea = [1, 0, ASCENT, DESCENT, 0, WIDEST, 0, 0, WIDEST, 1, 0, 0, 0, 0, 0, 0, 0, count];
    // A program, even an idle one, stops a rasteriser from hinting the squares out of shape.
    let (maxp, prep) = ([1, 0, count, 128, 32, 0, 0, 2, 0, 0, 0, 0, 8, 2, 0, 0], vec![0x00, 0x01]);
    file(&[
        (b"cmap", character_map(glyphs.iter().map(|glyph| glyph.0 as i32).collect())),
        (b"glyf", outlines),
        (b"head", words(head)),
        (b"hhea", words(hhea)),
        (b"hmtx", words(metrics)),
        (b"loca", words(offsets)),
        (b"maxp", words(maxp)),
        (b"prep", prep),
    ])
}

/// Each number as 16 bits, high byte first.
fn words(numbers: impl IntoIterator<Item = i32>) -> Vec<u8> {
    numbers.into_iter().flat_map(|number| (number as u16).to_be_bytes()).collect()
}

fn outline(glyph: &Canvas) -> Vec<u8> {
    let mut corners = Vec::new();
    for y in 0..glyph.height {
        let starts =
            (0..glyph.width).filter(|&x| glyph.is_inked(x, y) && !glyph.is_inked(x - 1, y));
        for start in starts {
            let length = (start..).take_while(|&x| glyph.is_inked(x, y)).count() as i32;
            let (left, right, top) = (start * PIXEL, (start + length) * PIXEL, ASCENT - y * PIXEL);
            corners.extend([[left, top], [right, top], [right, top - PIXEL], [left, top - PIXEL]]);
        }
    }
    let contours = corners.len() as i32 / 4;
    if contours == 0 {
        return Vec::new();
    }
    let ends = (1..=contours).map(|contour| 4 * contour - 1);
    let header = [contours, 0, DESCENT, glyph.width * PIXEL, ASCENT].into_iter().chain(ends);
    let steps = |axis: usize| {
        let along = corners.iter().map(|corner| corner[axis]);
        words(along.scan(0, |last, at| Some(at - std::mem::replace(last, at))))
    };
    let (no_instructions, on_curve) = ([0], vec![1; corners.len()]);
    [words(header.chain(no_instructions)), on_curve, steps(0), steps(1)].concat()
}

/// One Unicode table of format 12, with a group for each letter.
fn character_map(codes: Vec<i32>) -> Vec<u8> {
    let count = codes.len() as i32;
    let header = [0, 1, 3, 10, 0, 12, 12, 0, 0, 16 + 12 * count, 0, 0, 0, count];
    let groups = (1..).zip(codes).flat_map(|(glyph, code)| [0, code, 0, code, 0, glyph]);
    words(header.into_iter().chain(groups))
}

/// Takes eight tables, in the order of their tags.
fn file(tables: &[(&[u8; 4], Vec<u8>); 8]) -> Vec<u8> {
    let (mut directory, mut body) = (words([1, 0, 8, 128, 3, 0]), Vec::new());
    for (tag, table) in tables {
        let start = body.len();
        body.extend(table);
        body.resize(body.len().next_multiple_of(4), 0);
        let longs = body[start..].as_chunks().0.iter().copied().map(u32::from_be_bytes);
        let (checksum, offset) = (longs.fold(0, u32::wrapping_add), 12 + 16 * tables.len() + start);
        directory.extend(*tag);
        directory
            .extend([checksum, offset as u32, table.len() as u32].map(u32::to_be_bytes).concat());
    }
    [directory, body].concat()
}
