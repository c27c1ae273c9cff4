//! Which scenarios use each tape and golden picture, so that blessing one does not change another.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use gamma_levels::{Disk, Document, Files, Node, resolve};
use gamma_output::real_path;

use super::find::{Project, files_in, is_scenario};
use super::golden::Golden;

/// For each folder that has been searched: real paths of files, each with a scenario that uses it.
#[derive(Default)]
pub(super) struct FileUsers(Mutex<HashMap<PathBuf, Vec<(PathBuf, PathBuf)>>>);

impl FileUsers {
    /// Another scenario that uses `file`, if that exists. Those that are not being run count too.
    /// The search covers the scenario's project, its git repository, and the current folder.
    pub(super) fn other_than(&self, scenario: &Path, file: &Path) -> Option<PathBuf> {
        let mut searched = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (own, file) = (real_path(scenario), file.canonicalize().ok()?);
        let repository = own.ancestors().find(|folder| folder.join(".git").exists());
        let folders = [PathBuf::from("."), Project::of(scenario).0];
        folders.into_iter().chain(repository.map(Path::to_owned)).find_map(|folder| {
            let uses = searched.entry(folder).or_insert_with_key(|folder| uses_in(folder));
            let mut users = uses.iter().filter(|(used, _)| *used == file).map(|(_, user)| user);
            users.find(|user| real_path(user) != own).cloned()
        })
    }
}

/// A folder or a scenario that cannot be read is passed over.
fn uses_in(folder: &Path) -> Vec<(PathBuf, PathBuf)> {
    let mut uses = Vec::new();
    for scenario in files_in(folder).flatten().filter(|file| is_scenario(file)) {
        let Ok(document) = Document::open(&mut Files::new(&Disk), &scenario) else { continue };
        let root = document.root();
        let tape = root.get("tape").and_then(Node::text).map(|tape| resolve(&scenario, tape));
        let pictures = root.get("picture").into_iter().flat_map(Node::one_or_many);
        let files = pictures.map(Golden::path_in).chain(tape);
        uses.extend(files.map(|file| (real_path(&file), scenario.clone())));
    }
    uses
}
