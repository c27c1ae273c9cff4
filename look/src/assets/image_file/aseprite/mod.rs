//! Aseprite's files, as `docs/ase-file-specs.md` in its repository describes them.
//!
//! `parse` reads the chunks and leaves the pixels compressed, and `flatten` draws each frame as
//! Aseprite exports it. A colour profile and a pixel ratio are ignored, as they are in a PNG.

mod blend;
mod flatten;
mod parse;

use gamma_engine::render::{Color, Image};
use glam::UVec2;

use self::flatten::Flattener;
use self::parse::{Sprite, Tag};
use super::{AnimationTag, AssetError, ImageFile};

/// A tag whose repeats come to more frames than this repeats without end.
const LONGEST_REPEAT: usize = 4096;
/// The most frames in all of a file's tags.
const TAGGED_FRAMES: usize = 4_000_000;

pub(super) fn is_one(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&[0xe0, 0xa5])
}

/// All that the file says, apart from its pixels. Its frames will lie in rows.
pub(super) fn header(bytes: &[u8]) -> Result<ImageFile, AssetError> {
    let sprite = Sprite::parse(bytes)?;
    let count = sprite.frames.len() as u32;
    let columns = (Image::MAX_SIDE / sprite.size.x).clamp(1, count);
    let size = sprite.size * UVec2::new(columns, count.div_ceil(columns));
    super::check_size(size)?;
    flatten::check_work(&sprite)?;
    let (mut tags, mut tagged) = (Vec::new(), 0);
    for tag in &sprite.tags {
        tagged += tags.push_mut(play_order(tag, count)).frames.len();
        if tagged > TAGGED_FRAMES {
            let why = format!("its tags have more frames than the limit of {TAGGED_FRAMES}");
            return Err(AssetError::Damaged(why));
        }
    }
    let milliseconds = sprite.frames.iter().map(|frame| frame.milliseconds.into()).collect();
    Ok(ImageFile { size, frame_size: Some(sprite.size), milliseconds, tags, ..Default::default() })
}

/// Flattens each frame, and lays the frames in rows on an image of `size`.
pub(super) fn decode(bytes: &[u8], size: UVec2) -> Result<Image, AssetError> {
    let sprite = Sprite::parse(bytes)?;
    let (mut flattener, columns) = (Flattener::new(&sprite)?, size.x / sprite.size.x);
    let mut image = Image::from_fn(size.x, size.y, |_, _| Color::TRANSPARENT);
    for (frame, index) in sprite.frames.iter().zip(0..) {
        let corner = sprite.size * UVec2::new(index % columns, index / columns);
        image.paste(corner, sprite.size.x, &flattener.next(frame)?);
    }
    Ok(image)
}

/// A ping-pong counts each way as one repeat, and shows the frame at which it turns only once.
fn play_order(tag: &Tag, count: u32) -> AnimationTag {
    let mut way: Vec<u32> = (tag.first..count.min(tag.last + 1)).collect();
    if tag.is_reversed {
        way.reverse();
    }
    let mut cycle = way.clone();
    if tag.is_ping_pong && way.len() > 2 {
        cycle.extend(way[1..way.len() - 1].iter().rev());
    }
    let turns = if tag.is_ping_pong && way.len() > 1 { tag.repeat.saturating_sub(1) } else { 0 };
    let length = way.len() * tag.repeat - turns;
    let once = tag.repeat == 1 || tag.repeat > 1 && length <= LONGEST_REPEAT;
    let frames = if once { cycle.into_iter().cycle().take(length).collect() } else { cycle };
    AnimationTag { name: tag.name.clone(), frames, once }
}
