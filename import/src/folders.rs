//! The files in a folder, which is listed only once however many maps ask for it.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use gamma_engine::{Name, folded};
use gamma_files::Source;

/// The folders that have been listed.
#[derive(Default)]
pub(crate) struct Folders(HashMap<PathBuf, Rc<Folder>>);

/// The names of the files in a folder.
#[derive(Default)]
pub(crate) struct Folder {
    pub names: BTreeSet<String>,
    by_stem: HashMap<Name, Vec<String>>,
}

impl Folders {
    /// A folder that is not there has no files. Looking leaves no record.
    pub(crate) fn get(&mut self, source: &dyn Source, path: &Path) -> Rc<Folder> {
        let list = || {
            let mut folder = Folder::default();
            for name in source.list(path).unwrap_or_default() {
                folder.by_stem.entry(folded_stem(&name)).or_default().push(name.clone());
                folder.names.insert(name);
            }
            Rc::new(folder)
        };
        self.0.entry(path.to_owned()).or_insert_with(list).clone()
    }
}

impl Folder {
    /// The files whose name is this one, but for its spelling and extension.
    pub(crate) fn like(&self, name: &str) -> &[String] {
        self.by_stem.get(&folded_stem(name)).map_or(&[], Vec::as_slice)
    }
}

/// A path's last name, folded and without its extension.
pub(crate) fn folded_stem(path: &str) -> Name {
    folded(&Path::new(&path.replace('\\', "/")).file_stem().unwrap_or_default().to_string_lossy())
}
