//! A game's images, models and fonts, and the limits on their size.
//!
//! Adding an image reads only its header. Its pixels are decoded when they are first asked for.

mod font;
#[cfg(feature = "perspective")]
mod gltf;
mod image_file;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gamma_engine::render::{Color, Image};

pub use self::font::BUILT_IN_FONT;
pub(crate) use self::font::missing_letters;
pub(crate) use self::image_file::AnimationTag;
pub use self::image_file::ImageFile;
use crate::model::Model;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// PNG, JPEG or Aseprite.
    Image,
    /// TrueType or OpenType.
    Font,
    /// glTF 2, as text or binary.
    Model,
}

/// Reads a file that a model names, given the path as the model has it. It gives a path that is the
/// same for every mention of that file, and the file's bytes.
type ReadBeside<'a, 'bytes> =
    &'a mut dyn FnMut(&str) -> Result<(String, Cow<'bytes, [u8]>), String>;

/// A game's images, models and fonts, by the paths that its looks use. Clones share their pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assets {
    images: BTreeMap<String, Arc<ImageFile>>,
    fonts: BTreeMap<String, Arc<[u8]>>,
    models: BTreeMap<String, Arc<Model>>,
    color_keys: BTreeSet<(String, [u8; 4])>,
    /// How much of [`Self::MAX_BYTES`] is taken.
    bytes: u64,
}

impl Assets {
    /// The most memory that all of a game's images, models and fonts may take. An image counts four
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
            FileKind::Model => {
                self.add_model(path, bytes, &mut |name| Err(format!("cannot find `{name}`")))?;
            }
        }
        Ok(())
    }

    /// Keeps a model under `path`, and adds its images. `read` is asked for each file that it names.
    pub fn add_model(
        &mut self,
        path: &str,
        bytes: &[u8],
        read: ReadBeside,
    ) -> Result<(), AssetError> {
        let model = gltf::read(self, path, bytes, read)?;
        self.spend(model.bytes())?;
        self.models.insert(path.into(), Arc::new(model));
        Ok(())
    }

    /// The model that was added under `path`.
    pub fn model(&self, path: &str) -> Option<&Arc<Model>> {
        self.models.get(path)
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
            FileKind::Model => self.models.contains_key(path),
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

    /// Whether any image, even one inside a model, is a JPEG file.
    pub fn has_jpeg(&self) -> bool {
        self.images.values().any(|file| file.is_jpeg())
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
    /// The bytes are neither form of glTF.
    #[error("is not a glTF model; export it as `.glb` or `.gltf`")]
    NotAModel,
    /// The model needs something that cannot be drawn, or is over a limit.
    #[error("cannot be used: {0}")]
    Unsupported(String),
    /// The format is known, but the rest does not follow it.
    #[error("cannot be decoded: {0}")]
    Damaged(String),
    /// The image is over the limits for one image.
    #[error("is {0}x{1} pixels: the limits are {side} a side, and 256 MB", side = Image::MAX_SIDE)]
    TooLarge(u32, u32),
    /// With this file, the game's files are over [`Assets::MAX_BYTES`].
    #[error("takes the game's images, models and fonts over the limit of 1,024 MiB, once decoded")]
    TooMany,
}

impl AssetError {
    fn damaged(why: impl ToString) -> Self {
        Self::Damaged(why.to_string())
    }
}

#[cfg(not(feature = "perspective"))]
mod gltf {
    use super::{AssetError, Assets, Model, ReadBeside};

    pub(super) fn read(
        _: &mut Assets,
        _: &str,
        _: &[u8],
        _: ReadBeside,
    ) -> Result<Model, AssetError> {
        Err(AssetError::Unsupported(crate::check::NO_PERSPECTIVE.into()))
    }
}
