//! The files in a folder, which is listed only once however many maps ask for it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gamma_engine::{Name, folded};
use gamma_files::Source;
use itertools::Itertools;

/// The names of the files in a folder, by their [`folded_stem`].
type Folder = HashMap<Name, Vec<String>>;

/// The folders that have been listed.
#[derive(Default)]
pub(crate) struct Folders(HashMap<PathBuf, Folder>);

impl Folders {
    /// Whether a file is there. Looking leaves no record.
    pub(crate) fn has_file(&mut self, source: &dyn Source, path: &Path) -> bool {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return false };
        self.like(source, folder, &name.to_string_lossy()).iter().any(|file| name == file.as_str())
    }

    /// A folder that is not there has no files. Looking leaves no record.
    pub(crate) fn get(&mut self, source: &dyn Source, path: &Path) -> &Folder {
        let names = || source.list(path).unwrap_or_default().into_iter();
        self.0.entry(path.into()).or_insert_with(|| names().into_group_map_by(|it| folded_stem(it)))
    }

    /// The files in a folder whose name is this one, but for its spelling and extension.
    pub(crate) fn like(&mut self, source: &dyn Source, folder: &Path, name: &str) -> &[String] {
        self.get(source, folder).get(&folded_stem(name)).map_or(&[], Vec::as_slice)
    }
}

/// A path's last name, folded and without its extension.
pub(crate) fn folded_stem(path: &str) -> Name {
    folded(&Path::new(&path.replace('\\', "/")).file_stem().unwrap_or_default().to_string_lossy())
}
