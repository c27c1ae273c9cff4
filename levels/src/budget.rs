//! What is left of the [`limits`] that span a whole game, however many files it has.

use crate::{Diagnostic, Place, limits};

pub(crate) struct Budget {
    pub(crate) entities: Allowance,
    /// Those of the levels' own grids.
    pub(crate) cells: Allowance,
    /// An editor's objects and layers take memory even where they make no entity or terrain.
    pub(crate) objects: Allowance,
    pub(crate) layer_cells: Allowance,
    /// Text that is read, and whatever is copied from a type, a template, a tile or a class.
    pub(crate) bytes: Allowance,
}

impl Budget {
    pub(crate) fn new() -> Self {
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

    /// Whether any limit has been passed. That has been reported, and nothing more need be read.
    pub(crate) fn is_spent(&self) -> bool {
        let Self { entities, cells, objects, layer_cells, bytes } = self;
        [entities, cells, objects, layer_cells, bytes].iter().any(|it| it.spent > it.limit)
    }
}

/// One limit, and how much has been counted against it.
pub(crate) struct Allowance {
    limit: usize,
    spent: usize,
    unit: &'static str,
}

impl Allowance {
    fn new(limit: usize, unit: &'static str) -> Self {
        Self { limit, spent: 0, unit }
    }

    pub(crate) fn spend(&mut self, amount: usize, place: &Place) -> Result<(), Diagnostic> {
        self.spend_with(amount, || place.clone())
    }

    /// Refuses an amount that is sure to be spent later, if it will not fit.
    pub(crate) fn check(&mut self, amount: usize, place: &Place) -> Result<(), Diagnostic> {
        let fits = self.spent.saturating_add(amount) <= self.limit;
        if fits { Ok(()) } else { self.spend(amount, place) }
    }

    /// As [`spend`](Self::spend), where the place is seldom needed and not at hand.
    pub(crate) fn spend_with(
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
