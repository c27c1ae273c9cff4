//! A game's images and fonts, and the limits on their size.
//!
//! Adding an image reads only its header. Its pixels are decoded when they are first asked for.

mod font;
mod image_file;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gamma_engine::render::{Color, Image};

pub use self::font::BUILT_IN_FONT;
pub(crate) use self::font::missing_letters;
pub(crate) use self::image_file::AnimationTag;
pub use self::image_file::ImageFile;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// PNG, JPEG or Aseprite.
    Image,
    /// TrueType or OpenType.
    Font,
}

/// A game's images and fonts, by the paths that its looks use. Clones share their pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assets {
    images: BTreeMap<String, Arc<ImageFile>>,
    fonts: BTreeMap<String, Arc<[u8]>>,
    color_keys: BTreeSet<(String, [u8; 4])>,
    /// How much of [`Self::MAX_BYTES`] is taken.
    bytes: u64,
}

impl Assets {
    /// The most memory that all of a game's image and font files may take. An image counts four
    /// bytes a pixel, or the size of its file if that is more.
    pub const MAX_BYTES: u64 = 1 << 30;

    /// Checks a file's header and keeps the file under `path`. The content decides the format.
    pub fn add(&mut self, kind: FileKind, path: &str, bytes: &[u8]) -> Result<(), AssetError> {
        match kind {
            FileKind::Image => {
                let file = ImageFile::open(bytes)?;
                self.spend(file.decoded_bytes().max(bytes.len() as u64))?;
                self.images.insert(path.into(), Arc::new(file));
            }
            FileKind::Font => {
                font::check(bytes)?;
                self.spend(bytes.len() as u64)?;
                self.fonts.insert(path.into(), bytes.into());
            }
        }
        Ok(())
    }

    /// Counts the copy of an image that is drawn with `color` made transparent.
    pub fn add_color_key(&mut self, path: &str, color: Color) -> Result<(), AssetError> {
        let is_new = self.color_keys.insert((path.into(), color.0));
        self.spend(self.images.get(path).filter(|_| is_new).map_or(0, |it| it.decoded_bytes()))
    }

    fn spend(&mut self, bytes: u64) -> Result<(), AssetError> {
        self.bytes += bytes;
        if self.is_full() { Err(AssetError::TooMany) } else { Ok(()) }
    }

    /// Whether a file has been refused for the limit on all files. Every later one would be too.
    pub fn is_full(&self) -> bool {
        self.bytes > Self::MAX_BYTES
    }

    /// Keeps an image that was made in code.
    pub fn add_image(&mut self, path: &str, image: Image) {
        self.images.insert(path.into(), Arc::new(image.into()));
    }

    /// Whether `path` was added as that kind of file.
    pub fn contains(&self, kind: FileKind, path: &str) -> bool {
        match kind {
            FileKind::Image => self.images.contains_key(path),
            FileKind::Font => self.fonts.contains_key(path),
        }
    }

    /// The image that was added under `path`.
    pub fn image_file(&self, path: &str) -> Option<&Arc<ImageFile>> {
        self.images.get(path)
    }

    /// The [`pixels`](ImageFile::pixels) of the image under `path`. `None` if it is missing or damaged.
    pub fn image(&self, path: &str) -> Option<&Image> {
        self.images.get(path)?.pixels().ok()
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
    /// The image is over the limits for one image.
    #[error("is {0}x{1} pixels: the limits are {side} a side, and 256 MB", side = Image::MAX_SIDE)]
    TooLarge(u32, u32),
    /// With this file, the game's files are over [`Assets::MAX_BYTES`].
    #[error("takes the game's images and fonts over the limit of 1,024 MiB, once decoded")]
    TooMany,
}

impl AssetError {
    fn damaged(why: impl ToString) -> Self {
        Self::Damaged(why.to_string())
    }
}
