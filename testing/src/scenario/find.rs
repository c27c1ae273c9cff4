//! Finding scenario files, and the games that they belong to.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};

use gamma_levels::{AppError, Disk, Source, holds_game};
use gamma_output::real_path;
use walkdir::{DirEntry, WalkDir};

/// Whether a path ends in `.test.toml` or `.test.json`, in any letter case.
pub fn is_scenario(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.ends_with(".test.toml") || name.ends_with(".test.json")
}

/// The files that were named, and the scenarios in the folders: each once. Finding none is an error.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>, AppError> {
    let mut found = Vec::new();
    for path in paths {
        if path.is_dir() {
            found.extend(files_in(path).filter(|it| it.as_deref().map_or(true, is_scenario)));
        } else {
            found.push(Ok(path.clone()));
        }
    }
    let mut found = found.into_iter().collect::<Result<Vec<_>, _>>()?;
    if paths.len() > 1 {
        let mut seen = HashSet::new();
        found.retain(|path| seen.insert(Disk.full_path(path)));
    }
    if found.is_empty() {
        let places: Vec<_> = paths.iter().map(|path| format!("`{}`", path.display())).collect();
        return Err(format!("no scenario file (*.test.toml) is in {}", places.join(" or ")).into());
    }
    Ok(found)
}

/// The files in and below a folder, in order, without hidden ones or Cargo's `target`.
pub fn files_in(folder: &Path) -> impl Iterator<Item = Result<PathBuf, AppError>> {
    let is_skipped = |entry: &DirEntry| {
        let name = entry.file_name();
        let is_built = || name == "target" && entry.path().with_file_name("Cargo.toml").exists();
        entry.depth() > 0 && (name.as_encoded_bytes().starts_with(b".") || is_built())
    };
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    entries.filter_entry(move |it| !is_skipped(it)).filter_map(|entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) => Some(Ok(entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned())),
        Err(error) => Some(Err(AppError::other(error))),
    })
}

/// A scenario's name without `.test.toml`.
pub(super) fn stem(scenario: &Path) -> String {
    let name = if is_scenario(scenario) { &scenario.with_extension("") } else { scenario };
    name.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The folder whose files a scenario may rewrite and quote. That makes it safe to run a stranger's.
pub(super) struct Project(pub(super) PathBuf);

impl Project {
    /// The nearest folder above a scenario that has a `game.toml` or a `Cargo.toml`, or whose `tests`
    /// it is in; or else its own.
    pub(super) fn of(scenario: &Path) -> Self {
        let own = real_path(scenario.parent().unwrap_or(scenario));
        let is_top = |folder: &&Path| {
            own.starts_with(folder.join("tests"))
                || folder.join("Cargo.toml").exists()
                || holds_game(folder)
        };
        Self(own.ancestors().find(is_top).unwrap_or(&own).into())
    }

    pub(super) fn holds(&self, file: &Path) -> bool {
        real_path(file).starts_with(&self.0)
    }
}

impl fmt::Display for Project {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the scenario's project, `{}`", self.0.display())
    }
}

/// A path with `/` between its parts.
pub fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
