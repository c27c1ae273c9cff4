//! An expectation that was not met.

use std::path::PathBuf;

use gamma_engine::render::Image;
use gamma_engine::{Aabb, Name, Vector};
use gamma_levels::{Diagnostic, Place};
use gamma_solver::Goal;

use super::variant::Variant;
use crate::inspect::{EntityState, describe};

/// What differed, where the scenario expects it, and what `--bless` would do about it.
pub(super) struct Mismatch {
    pub(super) tick: u64,
    pub(super) diagnostic: Diagnostic,
    pub(super) variant: Option<Variant>,
    pub(super) fix: Option<Fix>,
    pub(super) evidence: Evidence,
}

/// A change that makes an expectation true.
pub(super) enum Fix {
    /// Puts this text in place of a value.
    Text(Edit),
    /// Asks the solver for a tape that leads here.
    Solve(Goal),
    /// Keeps the picture that is the mismatch's evidence.
    Picture,
}

/// New text for a value in a scenario.
#[derive(Clone)]
pub(super) struct Edit {
    pub(super) place: Place,
    /// What the value is, such as "`left`".
    pub(super) what: String,
    pub(super) text: String,
}

impl Edit {
    pub(super) fn new(place: &Place, what: impl Into<String>, text: impl ToString) -> Self {
        Self { place: place.clone(), what: what.into(), text: text.to_string() }
    }

    /// A value of several lines is not quoted.
    pub(super) fn describe(&self, scenario: &str) -> String {
        let Self { place, what, text } = self;
        let old = place.bytes().map_or("", |bytes| &scenario[bytes]);
        match old.contains('\n') || text.contains('\n') || text.len() > 100 {
            true => format!("{place}: {what} is recorded again"),
            false => format!("{place}: {what} was {old}, and is now {text}"),
        }
    }
}

/// What a picture of a mismatch can show.
pub(super) enum Evidence {
    None,
    /// An entity was not where it should have been.
    Path {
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

impl Mismatch {
    pub(super) fn new(tick: u64, place: &Place, message: String) -> Self {
        let diagnostic = Diagnostic::new(place.clone(), message);
        Self { tick, diagnostic, variant: None, fix: None, evidence: Evidence::None }
    }

    /// As [`new`](Self::new), with the tick before the message.
    pub(super) fn at(tick: u64, place: &Place, message: impl std::fmt::Display) -> Self {
        Self::new(tick, place, format!("tick {tick}: {message}"))
    }

    /// Says which entity it concerns, and what that was doing.
    pub(super) fn about(self, state: EntityState) -> Self {
        let evidence = Evidence::Path { id: state.entity.id(), bounds: None, path: Vec::new() };
        Self { evidence, ..self.help(describe(state)) }
    }

    pub(super) fn goal(&self) -> Option<&Goal> {
        if let Some(Fix::Solve(goal)) = &self.fix { Some(goal) } else { None }
    }

    pub(super) fn is_undecided(&self) -> bool {
        matches!(self.evidence, Evidence::Search { is_undecided: true, .. })
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { diagnostic: self.diagnostic.help(help), ..self }
    }

    /// Lets `--bless` write `text` over the value at the mismatch's place.
    pub(super) fn fixed_by(self, what: &str, text: impl ToString) -> Self {
        Self { fix: Some(Fix::Text(Edit::new(&self.diagnostic.place, what, text))), ..self }
    }
}
