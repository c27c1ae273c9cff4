//! Where level editors' files join in: their readers make drafts, and the loader does the rest.

use std::path::PathBuf;

use std::collections::BTreeMap;

use gamma_engine::{Name, Spec, Vector};
use gamma_look::{Assets, Look};

use crate::budget::Budget;
use crate::editors::{Library, Overrides};
use crate::load::Types;
use crate::{Diagnostics, Files, Node, Place};

/// What the reader of an editor's file works with.
pub(crate) struct Context<'a, 'source> {
    pub(crate) files: &'a mut Files<'source>,
    pub(crate) diagnostics: &'a mut Diagnostics,
    pub(crate) assets: &'a mut Assets,
    /// Where each image is first named.
    pub(crate) image_places: &'a mut BTreeMap<String, Place>,
    pub(crate) budget: &'a mut Budget,
    pub(crate) library: Library,
    pub(crate) overrides: &'a Overrides,
    /// The table that they were read from.
    pub(crate) overrides_table: Option<Node<'a>>,
    /// The game's types, the blocks, and their fields.
    pub(crate) types: &'a Types<'a>,
    /// The fields that the game's `[character]` and its types set.
    pub(crate) character: Spec,
}

/// One level, before types and blocks are applied to it.
pub(crate) struct Draft {
    pub(crate) name: String,
    /// The map's file, or an LDtk project's with `#` and the level's iid.
    pub(crate) path: PathBuf,
    pub(crate) place: Place,
    pub(crate) pieces: Vec<Piece>,
    pub(crate) entities: Vec<Placement>,
    pub(crate) spawns: Vec<(Name, Vector, Place)>,
    pub(crate) tiles: Option<Grid>,
    /// Further abilities, and fields for whatever the game's `[character]` leaves unsaid.
    pub(crate) character: Piece,
    /// Its paths are already resolved. Any that the assets lack are read by the loader.
    pub(crate) look: Look,
}

/// An entity or a kind of tile, but for its box.
#[derive(Clone)]
pub(crate) struct Piece {
    /// Types or blocks, of which the first wins. With no block at all, it is a `platform`.
    pub(crate) types: Vec<Name>,
    /// Its own fields, by their declared names, and its tags.
    pub(crate) spec: Spec,
    /// The fields that its author wrote for this engine, rather than for some other.
    pub(crate) written: Vec<Name>,
    pub(crate) place: Place,
}

impl Piece {
    /// One of a single type, none of whose fields was written for this engine.
    pub(crate) fn new(of_type: &str, spec: Spec, place: &Place) -> Self {
        Self { types: vec![of_type.into()], spec, written: Vec::new(), place: place.clone() }
    }
}

/// A piece and a box. A map may have a million boxes of one piece.
pub(crate) struct Placement {
    /// An index into the draft's `pieces`.
    pub(crate) piece: usize,
    /// Left, bottom, right and top, in units.
    pub(crate) edges: [f64; 4],
}

/// Unit cells.
pub(crate) struct Grid {
    /// The bottom-left corner.
    pub(crate) origin: Vector,
    pub(crate) columns: usize,
    /// Row by row from the bottom: zero for empty, or one more than an index into `legend`.
    pub(crate) cells: Vec<u16>,
    pub(crate) legend: Vec<Placement>,
}
