//! One tree for TOML and JSON, in which every key and value knows its place.

mod de;
mod json;
mod node;
mod syntax_hints;
mod toml;
mod toml_size;
mod version;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use smol_str::SmolStr;

use crate::files::has_extension;
use crate::{Diagnostic, Diagnostics, Files, TextFile, limits};

pub use json::{json_error, json_error_message};
pub use node::{Entry, Kind, Node};
pub use version::{VERSION, check_version, too_new};

/// A parsed TOML or JSON file.
///
/// ```
/// # use gamma_files::{Document, Diagnostics, TextFile};
/// #[derive(serde::Deserialize)]
/// struct Jump {
///     jump_height: f64,
/// }
///
/// let file = TextFile::new("jump.toml", "jumpHeight = 3\nheigth = 1");
/// let mut diagnostics = Diagnostics::default();
/// let jump: Jump = Document::parse(file).unwrap().root().read(&mut diagnostics).unwrap();
/// assert_eq!(jump.jump_height, 3.0);
/// assert!(diagnostics.to_string().contains("jump.toml:2:1"));
/// ```
#[derive(Debug)]
pub struct Document {
    file: Arc<TextFile>,
    root: Tree,
}

impl Document {
    /// Reads and parses a file.
    pub fn open(files: &mut Files, path: &Path) -> Result<Self, Diagnostics> {
        Ok(Self::parse(files.text(path)?)?)
    }

    /// Parses JSON if the file's name ends in `.json`, and otherwise TOML.
    ///
    /// Only the first syntax error is reported, since what follows one has no sure meaning.
    pub fn parse(file: Arc<TextFile>) -> Result<Self, Diagnostic> {
        let parse = if has_extension(file.path(), "json") { json::parse } else { toml::parse };
        match parse(&file) {
            Ok(root) => Ok(Self { root, file }),
            Err(diagnostic) => Err(version::newer_than_its_syntax(&file)
                .unwrap_or_else(|| syntax_hints::explain(diagnostic, file.text()))),
        }
    }

    /// The outermost value.
    pub fn root(&self) -> Node<'_> {
        Node { file: &self.file, tree: &self.root }
    }
}

/// Bytes of the file, which is never larger than `u32` counts.
#[derive(Clone, Copy, Debug)]
struct Span(u32, u32);

impl Span {
    fn new(range: Range<usize>) -> Self {
        Self(range.start as u32, range.end as u32)
    }

    fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

#[derive(Debug)]
struct Tree {
    span: Span,
    data: Data,
}

#[derive(Debug)]
enum Data {
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(SmolStr),
    List(Box<[Tree]>),
    /// In the order of the file.
    Table(Box<[Pair]>),
}

#[derive(Debug)]
struct Pair {
    key: SmolStr,
    span: Span,
    value: Tree,
}

fn too_deep() -> String {
    format!("nesting is deeper than the limit of {} tables and lists", limits::BRACKETS)
}
