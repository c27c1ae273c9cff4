//! What both editors' readers do alike: fetch files and images, and keep within the limits.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use gamma_look::Assets;
use gamma_look::FileKind;
use gamma_look::art::ArtImage;
use glam::UVec2;
use serde::de::DeserializeOwned;

use super::Library;
use super::map::{Palette, Tile};
use crate::budget::Budget;
use crate::document::{json_mistake, tally};
use crate::draft::Context;
use crate::{Diagnostic, Diagnostics, Files, Place, TextFile};

/// What the readers of one file, and of all that it names, share.
pub(super) struct Reading<'a, 'f> {
    pub files: &'a mut Files<'f>,
    pub assets: &'a mut Assets,
    pub image_places: &'a mut BTreeMap<String, Place>,
    pub diagnostics: &'a mut Diagnostics,
    pub budget: &'a mut Budget,
    pub library: &'a mut Library,
}

impl<'a, 'f> Reading<'a, 'f> {
    pub(super) fn of(context: &'a mut Context<'_, 'f>) -> Self {
        let Context { files, assets, image_places, diagnostics, budget, library, .. } = context;
        Self { files, assets, image_places, diagnostics, budget, library }
    }

    /// Whether it is at a limit, or has found all the mistakes that anyone would read.
    pub(super) fn is_done(&self) -> bool {
        self.diagnostics.is_full() || self.budget.is_spent()
    }

    pub(super) fn text(&mut self, path: &Path, at: &Place) -> Result<Arc<TextFile>, Diagnostic> {
        let file = self.files.text(path).map_err(|error| error.wanted_at(at.clone()))?;
        self.budget.bytes.spend(file.text().len(), at)?;
        Ok(file)
    }

    /// Refuses JSON that has too many objects in its lists of this key, before it is parsed.
    pub(super) fn foresee_objects(
        &mut self,
        file: &TextFile,
        list: &str,
    ) -> Result<(), Diagnostic> {
        // Each has a brace, and those are counted in no time.
        if self
            .budget
            .objects
            .has_room_for(memchr::memchr_iter(b'{', file.text().as_bytes()).count())
        {
            return Ok(());
        }
        self.budget.objects.foresee(tally(file.text(), list, None), &Place::file(file.path()))
    }

    /// Counts a layer's cells against the limit, before they take any memory.
    pub(super) fn claim_cells(&mut self, size: UVec2, place: &Place) -> Result<usize, Diagnostic> {
        self.budget.layer_cells.spend(cells_in(size), place).map(|()| cells_in(size))
    }

    /// Adds a tile to a palette, and gives its index.
    pub(super) fn add_tile(
        &mut self,
        palette: &mut Palette,
        tile: Tile,
        place: &Place,
    ) -> Result<u32, Diagnostic> {
        self.budget.bytes.spend(tile.bytes(), place).map(|()| palette.add(tile))
    }

    /// Adds an image to a palette, and gives its index and size. Without `embedded` bytes the file
    /// is read. A failure is reported, so that reading can go on to the next.
    pub(super) fn image(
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
    pub(super) fn lacks_image(&self, path: &str) -> bool {
        !self.assets.contains(FileKind::Image, path)
            && !self.assets.is_full()
            && !self.library.damaged.contains(path)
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
            self.library.damaged.insert(path.into());
            Diagnostic::new(at.clone(), format!("`{path}` {error}"))
        })
    }
}

pub(super) fn from_json<T: DeserializeOwned>(file: &Arc<TextFile>) -> Result<T, Diagnostic> {
    serde_json::from_str(file.text()).map_err(|error| json_mistake(file, &error))
}

/// Of so many columns and rows.
pub(super) fn cells_in(size: UVec2) -> usize {
    (size.x as usize).saturating_mul(size.y as usize)
}
