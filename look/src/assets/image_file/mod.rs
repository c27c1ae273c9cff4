mod aseprite;

use std::io::Cursor;
use std::sync::OnceLock;

use gamma_engine::render::Image;
use glam::UVec2;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::AssetError;

/// The most memory that one decoded image may take.
const MAX_BYTES: u64 = 256 << 20;

/// An image, with whatever its file says about frames.
#[derive(Debug, Default)]
pub struct ImageFile {
    /// Its width and height. An Aseprite file's frames lie in rows.
    pub size: UVec2,
    /// The size of each frame of an Aseprite file.
    pub frame_size: Option<UVec2>,
    /// How long each frame shows.
    pub(crate) milliseconds: Vec<u32>,
    pub(crate) tags: Vec<AnimationTag>,
    /// The file. It is empty for an image that was made in code.
    bytes: Vec<u8>,
    pixels: OnceLock<Result<Image, AssetError>>,
}

/// A named run of frames.
#[derive(Debug)]
pub(crate) struct AnimationTag {
    pub name: String,
    pub frames: Vec<u32>,
    pub once: bool,
}

impl ImageFile {
    /// Reads the header, and decodes nothing.
    pub(super) fn open(bytes: &[u8]) -> Result<Self, AssetError> {
        let header = if aseprite::is_one(bytes) {
            aseprite::header(bytes)?
        } else {
            Self { size: decoder(bytes)?.dimensions().into(), ..Self::default() }
        };
        check_size(header.size)?;
        Ok(Self { bytes: bytes.into(), ..header })
    }

    /// Its pixels. The first call decodes them.
    pub fn pixels(&self) -> Result<&Image, AssetError> {
        self.pixels.get_or_init(|| self.decode()).as_ref().map_err(Clone::clone)
    }

    /// Whether [`pixels`](Self::pixels) has nothing left to decode.
    pub fn is_decoded(&self) -> bool {
        self.pixels.get().is_some()
    }

    pub(super) fn is_jpeg(&self) -> bool {
        image::guess_format(&self.bytes).is_ok_and(|format| format == ImageFormat::Jpeg)
    }

    pub(super) fn decoded_bytes(&self) -> u64 {
        bytes_of(self.size)
    }

    fn decode(&self) -> Result<Image, AssetError> {
        if aseprite::is_one(&self.bytes) {
            return aseprite::decode(&self.bytes, self.size);
        }
        let rgba = DynamicImage::from_decoder(decoder(&self.bytes)?)
            .map_err(AssetError::damaged)?
            .into_rgba8();
        let pixels = bytemuck::try_cast_vec(rgba.into_raw()).ok();
        pixels.and_then(|it| Image::new(self.size.x, self.size.y, it)).ok_or(AssetError::NotAnImage)
    }
}

impl From<Image> for ImageFile {
    fn from(image: Image) -> Self {
        Self { size: image.size(), pixels: Ok(image).into(), ..Self::default() }
    }
}

/// Files are compared by their bytes, and images that were made in code by their pixels.
impl PartialEq for ImageFile {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes && (!self.bytes.is_empty() || self.pixels == other.pixels)
    }
}

fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder, AssetError> {
    let format = image::guess_format(bytes).ok().filter(|format| format.reading_enabled());
    let format = format.ok_or(AssetError::NotAnImage)?;
    ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(AssetError::damaged)
}

fn bytes_of(size: UVec2) -> u64 {
    u64::from(size.x) * u64::from(size.y) * 4
}

fn check_size(size: UVec2) -> Result<(), AssetError> {
    let fits = size.max_element() <= Image::MAX_SIDE && bytes_of(size) <= MAX_BYTES;
    if fits { Ok(()) } else { Err(AssetError::TooLarge(size.x, size.y)) }
}
