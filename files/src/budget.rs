//! What is left of the [`limits`] that span a whole game, however many files it has.

use crate::{Diagnostic, Place, limits};

/// What a game has used of each limit that spans all its files.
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
        Self {
            entities: Allowance::new(limits::ENTITIES, "entities"),
            cells: Allowance::new(limits::TILE_CELLS, "tile cells"),
            objects: Allowance::new(limits::ENTITIES, "objects"),
            layer_cells: Allowance::new(limits::TILE_CELLS, "tile cells in layers"),
            bytes: Allowance::new(
                limits::EXPANDED_BYTES,
                "bytes of levels, with all that is inherited written out,",
            ),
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
pub struct Allowance {
    limit: usize,
    spent: usize,
    unit: &'static str,
}

impl Allowance {
    fn new(limit: usize, unit: &'static str) -> Self {
        Self { limit, spent: 0, unit }
    }

    /// Counts an amount, and refuses it if that passes the limit.
    pub fn spend(&mut self, amount: usize, place: &Place) -> Result<(), Diagnostic> {
        self.spend_with(amount, || place.clone())
    }

    /// Refuses an amount that is sure to be spent later, if it will not fit.
    pub fn check(&mut self, amount: usize, place: &Place) -> Result<(), Diagnostic> {
        let fits = self.spent.saturating_add(amount) <= self.limit;
        if fits { Ok(()) } else { self.spend(amount, place) }
    }

    /// As [`spend`](Self::spend), where the place is seldom needed and not at hand.
    pub fn spend_with(
        &mut self,
        amount: usize,
        place: impl FnOnce() -> Place,
    ) -> Result<(), Diagnostic> {
        self.spent = self.spent.saturating_add(amount);
        let Self { limit, spent, unit } = *self;
        if spent <= limit {
            return Ok(());
        }
        Err(Diagnostic::new(place(), format!("{spent} {unit} are over the limit of {limit}")))
    }
}
