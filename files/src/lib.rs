//! What all of Gamma's readers share: where files come from, a tree for TOML and JSON in which every
//! value knows its place, diagnostics, and the limits on input.
//!
//! Games use these through `gamma-levels`, which exports them again.

mod budget;
mod diagnostics;
mod document;
mod error;
mod files;
pub mod limits;
mod text;

pub use budget::{Allowance, Budget};
pub use diagnostics::{Diagnostic, Diagnostics, Note, Place};
pub use document::{
    Document, Entry, Kind, Node, VERSION, check_version, json_error, json_error_message, too_new,
};
pub use error::AppError;
pub use files::{Bundle, Disk, Files, ReadError, Source, has_extension, resolve, tidy};
pub use text::TextFile;
