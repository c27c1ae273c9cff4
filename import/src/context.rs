//! What both editors' readers do alike: read files and images, and keep within the limits.

use std::path::Path;
use std::sync::Arc;

use gamma_files::{Diagnostic, Place, TextFile, json_error, limits};
use gamma_look::FileKind;
use gamma_look::art::ArtImage;
use glam::UVec2;
use serde::de::DeserializeOwned;

use crate::Context;
use crate::map::{Palette, Tile};

impl Context<'_, '_> {
    /// Whether it is at a limit, or has found all the mistakes that anyone would read.
    pub(crate) fn is_done(&self) -> bool {
        self.diagnostics.is_full() || self.budget.is_spent()
    }

    /// Reads a file that is named at `at`, and counts its bytes against the limit.
    pub fn text(&mut self, path: &Path, at: &Place) -> Result<Arc<TextFile>, Diagnostic> {
        let file = self.files.text(path).map_err(|error| error.wanted_at(at.clone()))?;
        self.budget.bytes.spend(file.text().len(), at)?;
        Ok(file)
    }

    /// Counts a layer's cells against the limit, before they take any memory.
    pub(crate) fn claim_cells(&mut self, size: UVec2, place: &Place) -> Result<usize, Diagnostic> {
        self.budget.layer_cells.spend(cells_in(size), place).map(|()| cells_in(size))
    }

    /// Adds a tile to a palette, and gives its index.
    pub(crate) fn add_tile(
        &mut self,
        palette: &mut Palette,
        tile: Tile,
        place: &Place,
    ) -> Result<u32, Diagnostic> {
        self.budget.bytes.spend(tile.bytes(), place).map(|()| palette.add(tile))
    }

    /// Adds an image to a palette, and gives its index and size. Without `embedded` bytes the file
    /// is read. A failure is reported, so that reading can go on to the next.
    pub(crate) fn image(
        &mut self,
        palette: &mut Palette,
        image: ArtImage,
        embedded: Option<&[u8]>,
        wanted_at: &Place,
    ) -> Option<(usize, UVec2)> {
        if self.lacks_image(&image.path)
            && let Err(diagnostic) = self.read_image(&image.path, embedded, wanted_at)
        {
            self.diagnostics.push(diagnostic);
        }
        let size = self.assets.image_file(&image.path)?.size;
        Some((palette.add_image(image), size))
    }

    /// Whether an image has yet to be read.
    pub(crate) fn lacks_image(&self, path: &str) -> bool {
        !self.assets.contains(FileKind::Image, path)
            && !self.assets.is_full()
            && !self.cache.damaged.contains(path)
    }

    fn read_image(
        &mut self,
        path: &str,
        embedded: Option<&[u8]>,
        at: &Place,
    ) -> Result<(), Diagnostic> {
        let bytes = match embedded {
            Some(bytes) => bytes.into(),
            None => self.files.bytes(path.as_ref()).map_err(|error| error.wanted_at(at.clone()))?,
        };
        self.image_places.insert(path.into(), at.clone());
        self.assets.add(FileKind::Image, path, &bytes).map_err(|error| {
            self.cache.damaged.insert(path.into());
            Diagnostic::new(at.clone(), format!("`{path}` {error}"))
        })
    }
}

/// Refuses JSON whose tree would take too much memory, before it is parsed.
pub(crate) fn check_json_size(file: &TextFile, limit: usize) -> Result<(), Diagnostic> {
    let count = memchr::memchr_iter(b'{', file.text().as_bytes()).count();
    let message = format!("{count} JSON objects are over the limit of {limit}");
    if count <= limit { Ok(()) } else { Err(Diagnostic::new(Place::file(file.path()), message)) }
}

pub(crate) fn read_json<T: DeserializeOwned>(file: &Arc<TextFile>) -> Result<T, Diagnostic> {
    check_json_size(file, limits::JSON_OBJECTS)?;
    serde_json::from_str(file.text()).map_err(|error| json_error(file, &error))
}

/// The cells in so many columns and rows.
pub(crate) fn cells_in(size: UVec2) -> usize {
    (size.x as usize).saturating_mul(size.y as usize)
}
