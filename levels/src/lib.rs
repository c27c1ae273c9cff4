//! Level files for the Gamma platformer engine: TOML, JSON, Tiled and LDtk.

mod document;
mod files;
pub mod limits;
mod mistakes;
mod names;

pub use document::{Document, Entry, Kind, Node};
pub use files::{Bundle, Disk, Files, ReadError, Source, TextFile, resolve};
pub use mistakes::{Mistake, Mistakes, Note, Place};
