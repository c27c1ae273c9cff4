//! What an import gives: a level to which the loader has yet to apply types and blocks.

use std::path::PathBuf;

use gamma_engine::render::Flip;
use gamma_engine::{Aabb, Name, Spec, Value, Vector, same_name};
use gamma_files::Place;
use gamma_look::Look;

use crate::convert::Material;

/// One level, before types and blocks are applied to it.
pub struct Level {
    /// The name of the map's file, or the level's identifier.
    pub name: String,
    /// The map's file, or an LDtk project's with `#` and the level's iid.
    pub path: PathBuf,
    /// The file that holds it.
    pub place: Place,
    /// What its entities and tiles are, without their boxes.
    pub archetypes: Vec<Archetype>,
    /// Everything that is not a cell of `tiles`.
    pub entities: Vec<Placement>,
    /// Names, and where the character's bottom-left corner goes.
    pub spawns: Vec<(Name, Vector)>,
    /// The terrain that fills whole unit cells.
    pub tiles: Option<Grid>,
    /// Further abilities, and fields for whatever the game's `[character]` leaves unsaid.
    pub character: Archetype,
    /// Its paths are already resolved. Any that the assets lack are read by the loader.
    pub look: Look,
    /// The first few things that have a name which nothing is known of, and where each is.
    pub unknown: Vec<(Name, Aabb)>,
    /// The exits that lead nowhere, and so end the game, as indices into `archetypes`.
    pub(crate) goals: Vec<usize>,
}

impl Level {
    /// Whether it has an exit that names no destination.
    pub fn has_goal(&self) -> bool {
        !self.goals.is_empty()
    }

    /// Makes each such exit lead to the level of this name or path.
    pub fn lead_goals_to(&mut self, level: &str) {
        for goal in self.goals.drain(..) {
            let spec = &mut self.archetypes[goal].spec;
            *spec = std::mem::take(spec).set("level", level);
        }
    }
}

/// An entity or a kind of tile, but for its box.
#[derive(Clone)]
pub struct Archetype {
    /// Types or blocks, of which the first wins. With no block at all, it is a `platform`.
    pub types: Vec<Name>,
    /// Its own fields, by their declared names, and its tags.
    pub spec: Spec,
    /// The fields that its author wrote for this engine, rather than for some other.
    pub written: Vec<Name>,
    /// The object or the layer that it was made from.
    pub place: Place,
    pub(crate) material: Material,
}

impl Archetype {
    /// A solid one of a single type, none of whose fields was written for this engine.
    pub(crate) fn new(of_type: &str, spec: Spec, place: &Place) -> Self {
        let (types, place) = (vec![of_type.into()], place.clone());
        Self { types, spec, written: Vec::new(), place, material: Material::Solid }
    }

    /// Whether it fills only half of its box, as a slope that rises to one side.
    pub(crate) fn is_ramp(&self) -> bool {
        self.spec.get("rises").and_then(Value::as_text).is_some_and(|it| !same_name(it, "flat"))
    }

    /// Turns a ramp to rise the other way, if its tile is flipped from left to right.
    pub(crate) fn flipped(mut self, flip: Flip) -> Self {
        if flip.has(Flip::HORIZONTAL) && self.is_ramp() {
            let rises = self.spec.get("rises").and_then(Value::as_text).unwrap_or_default();
            let other = if same_name(rises, "left") { "right" } else { "left" };
            self.spec = self.spec.set("rises", other);
        }
        self
    }

    /// Hides it, as when the map's own art shows it already.
    pub(crate) fn hidden_if(self, is_hidden: bool) -> Self {
        if is_hidden { Self { spec: self.spec.set("template", "invisible"), ..self } } else { self }
    }
}

/// An archetype and a box. A map may have a million boxes of one archetype.
pub struct Placement {
    /// An index into the level's `archetypes`.
    pub archetype: usize,
    /// Left, bottom, right and top, in units.
    pub edges: [f64; 4],
}

/// Unit cells.
pub struct Grid {
    /// The bottom-left corner.
    pub origin: Vector,
    /// The cells in a row.
    pub columns: usize,
    /// Row by row from the bottom: zero for empty, or one more than an index into `legend`.
    pub cells: Vec<u16>,
    /// Each kind of cell, with its box measured from the cell's bottom-left corner.
    pub legend: Vec<Placement>,
}
