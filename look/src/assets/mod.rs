//! Decoded images and fonts.

mod aseprite;

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use gamma_engine::render::{Color, Image};
use glam::UVec2;
use image::{DynamicImage, ImageDecoder, ImageReader};
use read_fonts::{FontRef, types::Tag};

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// PNG, JPEG or Aseprite.
    Image,
    /// TrueType or OpenType.
    Font,
}

/// The most memory that one decoded image may take.
const MAX_BYTES: u64 = 256 << 20;

/// A game's images and fonts, by the paths that its looks use. Cloning copies no pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assets {
    sheets: BTreeMap<String, Arc<ImageFile>>,
    fonts: BTreeMap<String, Arc<[u8]>>,
}

impl Assets {
    /// Decodes a file's bytes and keeps the result under `path`. The content decides the format.
    pub fn add(&mut self, kind: FileKind, path: &str, bytes: &[u8]) -> Result<(), AssetError> {
        match kind {
            FileKind::Image => {
                self.sheets.insert(path.into(), Arc::new(ImageFile::decode(bytes)?));
            }
            FileKind::Font => {
                check_font(bytes)?;
                self.fonts.insert(path.into(), bytes.into());
            }
        }
        Ok(())
    }

    /// Keeps an image that was made in code.
    pub fn add_image(&mut self, path: &str, image: Image) {
        self.sheets.insert(path.into(), Arc::new(image.into()));
    }

    /// Whether `path` was added as that kind of file.
    pub fn contains(&self, kind: FileKind, path: &str) -> bool {
        match kind {
            FileKind::Image => self.sheets.contains_key(path),
            FileKind::Font => self.fonts.contains_key(path),
        }
    }

    /// The pixels that were added under `path`. An Aseprite file's frames lie in rows.
    pub fn image(&self, path: &str) -> Option<&Image> {
        self.sheets.get(path).map(|sheet| &sheet.image)
    }

    /// The image that was added under `path`.
    pub fn image_file(&self, path: &str) -> Option<&Arc<ImageFile>> {
        self.sheets.get(path)
    }

    /// The bytes of the font that was added under `path`.
    pub fn font(&self, path: &str) -> Option<Arc<[u8]>> {
        self.fonts.get(path).cloned()
    }
}

/// Why a file cannot be used. The message reads on from the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AssetError {
    /// The bytes are of no known image format.
    #[error("is not a PNG, JPEG or Aseprite image")]
    NotAnImage,
    /// The bytes are of no known font format.
    #[error("is not a TrueType or OpenType font")]
    NotAFont,
    /// The format is known, but the rest does not follow it.
    #[error("cannot be decoded: {0}")]
    Damaged(String),
    /// The image is over the limits.
    #[error("is {0}x{1} pixels: the limits are {side} a side, and 256 MB", side = Image::MAX_SIDE)]
    TooLarge(u32, u32),
}

/// An image, with whatever its file says about frames.
#[derive(Debug, Default, PartialEq)]
pub struct ImageFile {
    /// Its pixels.
    pub image: Image,
    /// Its width and height.
    pub size: UVec2,
    /// The size of each frame, in an Aseprite file.
    pub frame_size: Option<UVec2>,
    /// How long each frame shows.
    pub(crate) milliseconds: Vec<u32>,
    /// Named runs of frames.
    pub(crate) tags: Vec<AnimationTag>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct AnimationTag {
    pub name: String,
    pub frames: Vec<u32>,
    pub once: bool,
}

impl From<Image> for ImageFile {
    fn from(image: Image) -> Self {
        Self { size: image.size(), image, ..Self::default() }
    }
}

impl ImageFile {
    fn decode(bytes: &[u8]) -> Result<Self, AssetError> {
        if aseprite::is_one(bytes) {
            return aseprite::decode(bytes);
        }
        let format = image::guess_format(bytes).ok().filter(|format| format.reading_enabled());
        let reader =
            ImageReader::with_format(Cursor::new(bytes), format.ok_or(AssetError::NotAnImage)?);
        let damaged = |error: image::ImageError| AssetError::Damaged(error.to_string());
        let decoder = reader.into_decoder().map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        check_size(width, height)?;
        let rgba = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8();
        let pixels = rgba.as_chunks().0.iter().map(|&pixel| Color(pixel)).collect();
        Image::new(width, height, pixels).map(Self::from).ok_or(AssetError::NotAnImage)
    }
}

/// A font that is cut short would otherwise draw blanks.
fn check_font(bytes: &[u8]) -> Result<(), AssetError> {
    let font = FontRef::from_index(bytes, 0).map_err(|_| AssetError::NotAFont)?;
    let has = |table| font.table_data(Tag::new(table)).is_some();
    if [b"head", b"cmap", b"hmtx"].into_iter().all(has)
        && [b"glyf", b"CFF ", b"CFF2"].into_iter().any(has)
    {
        return Ok(());
    }
    Err(AssetError::Damaged("it is cut short, or has no outlines".into()))
}

fn check_size(width: u32, height: u32) -> Result<(), AssetError> {
    let fits = width.max(height) <= Image::MAX_SIDE && u64::from(width * height) * 4 <= MAX_BYTES;
    if fits { Ok(()) } else { Err(AssetError::TooLarge(width, height)) }
}
