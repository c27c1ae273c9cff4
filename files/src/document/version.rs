//! The version of the formats of levels, games, scenarios and tapes.

use std::fmt;
use std::sync::Arc;

use regex_lite::Regex;

use crate::{Diagnostic, Kind, Node, Place, TextFile};

/// The newest that is read, and the one that is written.
pub const VERSION: u32 = 1;

/// How far into a file that cannot be parsed its version is looked for.
const HEAD: usize = 4096;

/// Refuses a table whose `version` is newer than this program reads. None means the first.
pub fn check_version(table: Node) -> Result<(), Diagnostic> {
    match table.get("version").map(|node| (node, node.kind())) {
        Some((node, Kind::Number(version))) if version > VERSION.into() => {
            Err(too_new(node.place(), version))
        }
        Some((node, kind)) if kind != Kind::Number(VERSION.into()) => {
            Err(node.is_not("the version of the format, 1"))
        }
        _ => Ok(()),
    }
}

/// The version's mistake, if a file that cannot be parsed begins by saying that it is newer. Its
/// syntax may be too.
pub(super) fn newer_than_its_syntax(file: &Arc<TextFile>) -> Option<Diagnostic> {
    let head = &file.text()[..file.text().floor_char_boundary(HEAD)];
    let stated = Regex::new(r#"(?im)(?:^|^\s*\{)\s*"?version"?\s*[=:]\s*(\d+)"#).ok()?;
    let digits = stated.captures(head)?.get(1)?;
    let version = digits.as_str().parse().ok().filter(|&version: &u32| version > VERSION)?;
    Some(too_new(Place::new(file, digits.range()), version))
}

/// The mistake of a file whose version is newer than [`VERSION`].
pub fn too_new(place: Place, version: impl fmt::Display) -> Diagnostic {
    let message =
        format!("this file is of version {version}, which is newer than this Gamma reads");
    Diagnostic::new(place, message)
        .help(format!("the newest version that it reads is {VERSION}; update Gamma"))
}
