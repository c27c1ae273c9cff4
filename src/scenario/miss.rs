//! An expectation that was not met.

use std::path::PathBuf;

use gamma_engine::render::Image;
use gamma_engine::{Aabb, Name, Vector};
use gamma_levels::{Diagnostic, Place};
use gamma_solver::Goal;

use super::bless::Edit;
use super::variant::Variant;
use crate::inspect::{EntityState, describe};

/// What differed, where the scenario expects it, and what `--bless` would do about it.
pub(super) struct Miss {
    pub(super) tick: u64,
    pub(super) mistake: Diagnostic,
    pub(super) variant: Option<Variant>,
    pub(super) mend: Option<Mend>,
    pub(super) evidence: Evidence,
}

/// A change that makes an expectation true.
pub(super) enum Mend {
    /// Puts this text in place of a value.
    Text(Edit),
    /// Asks the solver for a tape that leads here.
    Solve(Goal),
    /// Keeps the picture that is the miss's evidence.
    Picture,
}

/// What a picture of a miss can show.
pub(super) enum Evidence {
    None,
    /// An entity went astray.
    Course {
        id: Name,
        /// Where it should have been.
        bounds: Option<Aabb>,
        /// The way that its bottom-left corner should have gone, with the ticks.
        path: Vec<(u64, Vector)>,
    },
    Pictures {
        file: PathBuf,
        expected: Option<Image>,
        actual: Image,
    },
    /// The solver did not get there.
    Search {
        is_undecided: bool,
        picture: Image,
    },
}

impl Miss {
    pub(super) fn new(tick: u64, place: &Place, message: String) -> Self {
        let mistake = Diagnostic::new(place.clone(), message);
        Self { tick, mistake, variant: None, mend: None, evidence: Evidence::None }
    }

    /// As [`new`](Self::new), with the tick before the message.
    pub(super) fn at(tick: u64, place: &Place, message: impl std::fmt::Display) -> Self {
        Self::new(tick, place, format!("tick {tick}: {message}"))
    }

    /// Says which entity it concerns, and what that was doing.
    pub(super) fn about(self, state: EntityState) -> Self {
        let evidence = Evidence::Course { id: state.entity.id(), bounds: None, path: Vec::new() };
        Self { evidence, ..self.help(describe(state)) }
    }

    pub(super) fn goal(&self) -> Option<&Goal> {
        if let Some(Mend::Solve(goal)) = &self.mend { Some(goal) } else { None }
    }

    pub(super) fn is_undecided(&self) -> bool {
        matches!(self.evidence, Evidence::Search { is_undecided: true, .. })
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { mistake: self.mistake.help(help), ..self }
    }

    /// Lets `--bless` write `text` over the value at the miss's place.
    pub(super) fn mended_by(self, what: &str, text: impl ToString) -> Self {
        Self { mend: Some(Mend::Text(Edit::new(&self.mistake.place, what, text))), ..self }
    }
}
