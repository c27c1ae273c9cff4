//! The state of loading one game's files, through which files and images are read within the limits.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use gamma_engine::Spec;
use gamma_files::{
    Budget, Diagnostic, Diagnostics, Files, Node, Place, TextFile, json_error, limits, resolve,
};
use gamma_look::art::ArtImage;
use gamma_look::{Assets, FileKind};
use glam::UVec2;
use serde::de::DeserializeOwned;

use crate::map::Palette;
use crate::overrides::Entries;
use crate::{Cache, Guesses, Overrides, Result, Types};

/// What an import knows of the game that it is for. One serves all the files of a game.
pub struct Context<'a, 'source> {
    /// Where tilesets, templates, images and levels are read from.
    pub files: &'a mut Files<'source>,
    /// Takes the mistakes, and the notes on what was guessed.
    pub diagnostics: &'a mut Diagnostics,
    /// The images and fonts that have been read.
    pub assets: Assets,
    /// Where each image or font is first named.
    pub image_places: BTreeMap<String, Place>,
    /// What is left of the game's limits.
    pub budget: Budget,
    /// Some levels are in our own format, so the character is the game's, and is not fitted to a map.
    pub is_mixed: bool,
    /// What `[editors]` says of whether an exit with no destination leads to the game's next map.
    pub next_map: Option<bool>,
    /// If there is one, it records what is taken for what.
    pub guesses: Option<Guesses>,
    /// The game's `[editors]` table, from which the next two were read.
    editors: Option<Node<'a>>,
    pub(crate) entries: Entries,
    pub(crate) walls: bool,
    pub(crate) types: &'a dyn Types,
    /// The fields that the game's `[character]` and its types set.
    pub(crate) character: Spec,
    pub(crate) cache: Cache,
}

impl<'a, 'source> Context<'a, 'source> {
    /// `editors` is the game's `[editors]` table, and `character` what its `[character]` sets.
    pub fn new(
        files: &'a mut Files<'source>,
        diagnostics: &'a mut Diagnostics,
        editors: Option<Node<'a>>,
        types: &'a dyn Types,
        character: Spec,
    ) -> Self {
        let overrides: Overrides =
            editors.and_then(|table| table.read(diagnostics)).unwrap_or_default();
        let (assets, image_places, budget, cache) = Default::default();
        Self {
            files,
            diagnostics,
            assets,
            image_places,
            budget,
            is_mixed: false,
            next_map: overrides.next_map,
            guesses: None,
            editors,
            walls: overrides.walls.unwrap_or(true),
            entries: Entries::new(overrides, types),
            types,
            character,
            cache,
        }
    }

    /// Forgets the maps that have been read, so that they can be read as part of a mixed game.
    pub fn start_again_mixed(&mut self) {
        (self.is_mixed, self.cache, self.budget) = (true, Cache::default(), Budget::default());
        self.guesses.iter_mut().for_each(|guesses| *guesses = Guesses::default());
    }

    /// Reports what is wrong in `[editors]`, once every map is read. `map` is the first of them.
    pub fn review_overrides(&mut self, map: &Place) {
        if let Some(table) = self.editors {
            self.entries.review(table, map, self.types, self.diagnostics);
        }
    }

    /// Whether it is at a limit, or has found all the mistakes that anyone would read.
    pub(crate) fn is_done(&self) -> bool {
        self.diagnostics.is_full() || self.budget.is_spent()
    }

    /// Reads a file that is named at `at`, and counts its bytes against the limit.
    pub fn text(&mut self, path: &Path, at: &Place) -> Result<Arc<TextFile>> {
        let file = self.files.text(path).map_err(|error| error.wanted_at(at.clone()))?;
        self.budget.bytes.spend(file.text().len(), at)?;
        Ok(file)
    }

    /// Whether a file is there. Looking leaves no record.
    pub(crate) fn has_file(&mut self, path: &Path) -> bool {
        self.cache.folders.has_file(self.files.source(), path)
    }

    /// Adds an image to a palette, and gives its index and its first frame's size. A failure is reported.
    pub(crate) fn image(
        &mut self,
        palette: &mut Palette,
        image: ArtImage,
        embedded: Option<&[u8]>,
        wanted_at: &Place,
    ) -> Option<(usize, UVec2)> {
        if self.lacks(FileKind::Image, &image.path) {
            self.add_asset(FileKind::Image, &image.path, embedded, wanted_at);
        }
        let file = self.assets.image_file(&image.path)?;
        Some((palette.images.insert_full(image).0, file.frame_size.unwrap_or(file.size)))
    }

    /// Whether an image, a model or a font has yet to be read.
    pub fn lacks(&self, kind: FileKind, path: &str) -> bool {
        !(self.assets.contains(kind, path)
            || self.assets.is_full()
            || self.cache.damaged.contains(path))
    }

    /// Adds an image, a model or a font that is named at `at`, or reports why it cannot be added. Without
    /// `embedded` bytes the file is read.
    pub fn add_asset(&mut self, kind: FileKind, path: &str, embedded: Option<&[u8]>, at: &Place) {
        let bytes = embedded.map_or_else(|| self.files.bytes(path.as_ref()), |it| Ok(it.into()));
        let mut read_beside = |name: &str| {
            let beside = resolve(path.as_ref(), name);
            let bytes = self.files.bytes(&beside).map_err(|error| error.to_string())?;
            Ok((beside.to_string_lossy().into_owned(), bytes))
        };
        let added = bytes.map(|bytes| match kind {
            FileKind::Model => self.assets.add_model(path, &bytes, &mut read_beside),
            _ => self.assets.add(kind, path, &bytes),
        });
        match added {
            Ok(Ok(())) => {
                let images = self.assets.model(path).into_iter().flat_map(|it| it.images());
                let named = images.chain([path]).map(|path| (path.to_owned(), at.clone()));
                self.image_places.extend(named);
            }
            Ok(Err(error)) => {
                self.cache.damaged.insert(path.into());
                self.diagnostics.report(at.clone(), format!("`{path}` {error}"));
            }
            Err(error) => self.diagnostics.push(error.wanted_at(at.clone())),
        }
    }
}

/// Refuses JSON whose tree would take too much memory, before it is parsed.
pub(crate) fn check_json_size(file: &TextFile, limit: usize) -> Result<()> {
    let count = memchr::memchr_iter(b'{', file.text().as_bytes()).count();
    let message = format!("{count} JSON objects are over the limit of {limit}");
    if count <= limit { Ok(()) } else { Err(Diagnostic::new(Place::file(file.path()), message)) }
}

pub(crate) fn read_json<T: DeserializeOwned>(file: &Arc<TextFile>) -> Result<T> {
    check_json_size(file, limits::JSON_OBJECTS)?;
    serde_json::from_str(file.text()).map_err(|error| json_error(file, &error))
}

/// The cells in so many columns and rows.
pub(crate) fn cells_in(size: UVec2) -> usize {
    (size.x as usize).saturating_mul(size.y as usize)
}
