//! What is left of the [`limits`] that span a whole game, however many files it has.

use crate::{Diagnostic, Place, limits};

/// What a game has used of each limit that spans all its files.
#[derive(Clone)]
pub struct Budget {
    /// After `replicate_with`, with those that a map's objects and shapes make.
    pub entities: Allowance,
    /// Those of the levels' own grids.
    pub cells: Allowance,
    /// An editor's objects, which take memory even if they make no entity.
    pub objects: Allowance,
    /// The cells of all the layers of an editor's maps.
    pub layer_cells: Allowance,
    /// Text that is read, and whatever is copied from a type, a template, a tile or a class.
    pub bytes: Allowance,
}

impl Default for Budget {
    fn default() -> Self {
        let allow = |limit, unit| Allowance { limit, spent: 0, unit };
        let bytes = "bytes of levels, with all that is inherited written out,";
        Self {
            entities: allow(limits::ENTITIES, "entities"),
            cells: allow(limits::TILE_CELLS, "tile cells"),
            objects: allow(limits::ENTITIES, "objects"),
            layer_cells: allow(limits::TILE_CELLS, "tile cells in layers"),
            bytes: allow(limits::EXPANDED_BYTES, bytes),
        }
    }
}

impl Budget {
    /// Whether any limit has been passed. That has been reported, and nothing more need be read.
    pub fn is_spent(&self) -> bool {
        let Self { entities, cells, objects, layer_cells, bytes } = self;
        [entities, cells, objects, layer_cells, bytes].iter().any(|it| it.spent > it.limit)
    }
}

/// One limit, and how much has been counted against it.
#[derive(Clone)]
pub struct Allowance {
    limit: usize,
    spent: usize,
    unit: &'static str,
}

impl Allowance {
    /// Counts an amount, and refuses it if that passes the limit.
    pub fn spend(&mut self, amount: usize, place: &Place) -> Result<(), Diagnostic> {
        self.spent = self.spent.saturating_add(amount);
        let Self { limit, spent, unit } = *self;
        if spent <= limit {
            return Ok(());
        }
        Err(place.diagnostic(format!("{spent} {unit} are over the limit of {limit}")))
    }

    /// Refuses an amount that is sure to be spent later, if it will not fit.
    pub fn check(&mut self, amount: usize, place: &Place) -> Result<(), Diagnostic> {
        let fits = self.spent.saturating_add(amount) <= self.limit;
        if fits { Ok(()) } else { self.spend(amount, place) }
    }
}
