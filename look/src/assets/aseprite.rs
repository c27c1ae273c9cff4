use aseprite_loader::binary::chunks::layer::LayerFlags;
use aseprite_loader::binary::chunks::tags::AnimationDirection;
use aseprite_loader::loader::{self, AsepriteFile, LayerSelection};
use gamma_engine::render::{Color, Image};

use super::{AnimationTag, AssetError, ImageFile, check_size};

pub(super) fn is_one(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&[0xe0, 0xa5])
}

/// Flattens the visible layers of each frame, and lays the frames in rows.
pub(super) fn decode(bytes: &[u8]) -> Result<ImageFile, AssetError> {
    // The parser's own message quotes the rest of the file.
    let unreadable = || AssetError::Damaged("it is cut short, or has a tilemap layer".into());
    let file = AsepriteFile::load(bytes).map_err(|_| unreadable())?;
    let (width, height) = (u32::from(file.size().0), u32::from(file.size().1));
    let count = file.frames.len() as u32;
    if width == 0 || height == 0 || count == 0 {
        return Err(unreadable());
    }
    let columns = (Image::MAX_SIDE / width).clamp(1, count);
    let rows = count.div_ceil(columns);
    check_size(columns * width, rows * height)?;
    check_cels(&file)?;

    let layers = visible_layers(&file);
    let mut image = Image::from_fn(columns * width, rows * height, |_, _| Color::TRANSPARENT);
    for index in 0..count {
        let mut rgba = vec![0; (width * height * 4) as usize];
        file.render_frame(index as usize, &mut rgba, &layers).map_err(damaged)?;
        let (left, top) = (index % columns * width, index / columns * height);
        for (at, &pixel) in (0..).zip(rgba.as_chunks().0) {
            let place = (top + at / width) * columns * width + left + at % width;
            image.pixels_mut()[place as usize] = Color(pixel);
        }
    }
    Ok(ImageFile {
        size: image.size(),
        image,
        frame_size: Some([width, height].into()),
        milliseconds: file.frames.iter().map(|frame| frame.duration.into()).collect(),
        tags: file.tags.iter().map(|tag| play_order(tag, count)).collect(),
    })
}

fn damaged(error: loader::LoadImageError) -> AssetError {
    AssetError::Damaged(error.to_string())
}

/// Finds the faults on which the library's `render_frame` would panic.
fn check_cels(file: &AsepriteFile) -> Result<(), AssetError> {
    let pixel_size = file.file.header.color_depth.pixel_size().unwrap_or(4);
    for (index, cel) in file.images.iter().enumerate() {
        check_size(cel.width.into(), cel.height.into())?;
        let pixels = usize::from(cel.width) * usize::from(cel.height);
        if !cel.compressed && cel.data.len() != pixels * pixel_size {
            return Err(AssetError::Damaged("a cel is not of its stated size".into()));
        }
        file.load_image(index, &mut vec![0; pixels * 4]).map_err(damaged)?;
    }
    Ok(())
}

/// A layer shows only if every group around it does.
fn visible_layers(file: &AsepriteFile) -> LayerSelection {
    let mut groups = Vec::new();
    let shown = file.file.layers.iter().map(|layer| {
        groups.truncate(layer.child_level.into());
        groups.push(
            layer.flags.contains(LayerFlags::VISIBLE)
                && !layer.flags.contains(LayerFlags::REFERENCE),
        );
        groups.iter().all(|&visible| visible)
    });
    LayerSelection::Mask(shown.collect())
}

fn play_order(tag: &loader::Tag, count: u32) -> AnimationTag {
    use AnimationDirection::{PingPong, PingPongReverse, Reverse};
    let mut frames: Vec<u32> =
        tag.range.clone().map(u32::from).filter(|&frame| frame < count).collect();
    if matches!(tag.direction, Reverse | PingPongReverse) {
        frames.reverse();
    }
    if matches!(tag.direction, PingPong | PingPongReverse) && frames.len() > 2 {
        let back: Vec<u32> = frames[1..frames.len() - 1].iter().rev().copied().collect();
        frames.extend(back);
    }
    AnimationTag { name: tag.name.clone(), frames, once: tag.repeat == Some(1) }
}
