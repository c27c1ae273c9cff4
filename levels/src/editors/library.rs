//! What the maps of one game have in common, kept so that it is read only once.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use gamma_engine::{Name, folded};

use super::tiled;
use crate::Source;

#[derive(Default)]
pub(crate) struct Library {
    folders: HashMap<PathBuf, Rc<Folder>>,
    /// The images that have been found not to decode, each of which is reported once.
    pub(super) damaged: HashSet<String>,
    pub(super) tiled: tiled::Shared,
}

/// The names of the files in a folder.
#[derive(Default)]
pub(super) struct Folder {
    pub names: BTreeSet<String>,
    by_stem: HashMap<Name, Vec<String>>,
}

impl Library {
    /// A folder that is not there has no files. Looking leaves no record.
    pub(super) fn folder(&mut self, source: &dyn Source, path: &Path) -> Rc<Folder> {
        let list = || {
            let mut folder = Folder::default();
            for name in source.list(path).unwrap_or_default() {
                folder.by_stem.entry(folded_stem(&name)).or_default().push(name.clone());
                folder.names.insert(name);
            }
            Rc::new(folder)
        };
        self.folders.entry(path.to_owned()).or_insert_with(list).clone()
    }
}

impl Folder {
    /// The files whose name is this one, but for its spelling and extension.
    pub(super) fn like(&self, name: &str) -> &[String] {
        self.by_stem.get(&folded_stem(name)).map_or(&[], Vec::as_slice)
    }
}

/// A path's last name, folded and without its extension.
pub(super) fn folded_stem(path: &str) -> Name {
    folded(&Path::new(&path.replace('\\', "/")).file_stem().unwrap_or_default().to_string_lossy())
}
