use aseprite_loader::binary::chunks::layer::LayerFlags;
use aseprite_loader::binary::chunks::tags::AnimationDirection;
use aseprite_loader::loader::{self, AsepriteFile, LayerSelection};
use gamma_engine::render::{Color, Image};
use glam::UVec2;

use super::{AnimationTag, AssetError, ImageFile, check_size};

pub(super) fn is_one(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&[0xe0, 0xa5])
}

/// Parses the chunks, and leaves the cels compressed. Also gives the size of a frame.
fn parse(bytes: &[u8]) -> Result<(AsepriteFile<'_>, UVec2), AssetError> {
    let has_area = |file: &AsepriteFile| file.size().0.min(file.size().1) > 0;
    let file = AsepriteFile::load(bytes).ok().filter(|it| has_area(it) && !it.frames.is_empty());
    // The parser's own message quotes the rest of the file.
    let file = file.ok_or(AssetError::Damaged("it is cut short, or has a tilemap layer".into()))?;
    let size = UVec2::new(file.size().0.into(), file.size().1.into());
    Ok((file, size))
}

/// All that the file says, apart from its pixels. Its frames will lie in rows.
pub(super) fn header(bytes: &[u8]) -> Result<ImageFile, AssetError> {
    let (file, frame) = parse(bytes)?;
    let count = file.frames.len() as u32;
    let columns = (Image::MAX_SIDE / frame.x).clamp(1, count);
    Ok(ImageFile {
        size: frame * UVec2::new(columns, count.div_ceil(columns)),
        frame_size: Some(frame),
        milliseconds: file.frames.iter().map(|frame| frame.duration.into()).collect(),
        tags: file.tags.iter().map(|tag| play_order(tag, count)).collect(),
        ..ImageFile::default()
    })
}

/// Flattens the visible layers of each frame, and lays the frames in rows on an image of `size`.
pub(super) fn decode(bytes: &[u8], size: UVec2) -> Result<Image, AssetError> {
    let (file, frame) = parse(bytes)?;
    check_cels(&file)?;
    let (layers, columns) = (visible_layers(&file), size.x / frame.x);
    let mut image = Image::from_fn(size.x, size.y, |_, _| Color::TRANSPARENT);
    for index in 0..file.frames.len() as u32 {
        let mut rgba = vec![0; frame.element_product() as usize * 4];
        file.render_frame(index as usize, &mut rgba, &layers).map_err(AssetError::damaged)?;
        let corner = frame * UVec2::new(index % columns, index / columns);
        image.paste(corner, frame.x, bytemuck::cast_slice(&rgba));
    }
    Ok(image)
}

/// Finds the faults on which the library's `render_frame` would panic.
fn check_cels(file: &AsepriteFile) -> Result<(), AssetError> {
    let pixel_size = file.file.header.color_depth.pixel_size().unwrap_or(4);
    for (index, cel) in file.images.iter().enumerate() {
        check_size(UVec2::new(cel.width.into(), cel.height.into()))?;
        let pixels = usize::from(cel.width) * usize::from(cel.height);
        if !cel.compressed && cel.data.len() != pixels * pixel_size {
            return Err(AssetError::Damaged("a cel is not of its stated size".into()));
        }
        file.load_image(index, &mut vec![0; pixels * 4]).map_err(AssetError::damaged)?;
    }
    Ok(())
}

/// A layer shows only if every group around it does.
fn visible_layers(file: &AsepriteFile) -> LayerSelection {
    let mut groups = Vec::new();
    let shown = file.file.layers.iter().map(|layer| {
        groups.truncate(layer.child_level.into());
        let is_visible = layer.flags.contains(LayerFlags::VISIBLE);
        groups.push(is_visible && !layer.flags.contains(LayerFlags::REFERENCE));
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
