//! An expectation that was not met.

use std::path::{Path, PathBuf};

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
    /// The solver ran out of time or memory, so the expectation may yet be true.
    pub(super) is_undecided: bool,
    /// The entity that it concerns, whose path can be drawn by playing the run again.
    pub(super) expected_path: Option<ExpectedPath>,
    pub(super) figures: Vec<Figure>,
    /// In a game with rules, a sentence on those that had fired last.
    pub(super) rules: Option<String>,
}

/// A change that makes an expectation true.
pub(super) enum Fix {
    Text(Edit),
    /// Asks the solver for a tape that leads here.
    Solve(Goal),
    /// Keeps this picture in this file.
    Picture(PathBuf, Image),
}

/// New text for a value in a scenario.
#[derive(Clone)]
pub(super) struct Edit {
    pub(super) place: Place,
    /// What the value is, such as "`left`".
    pub(super) what: String,
    pub(super) text: String,
}

/// Where an entity should have been, as far as the scenario says.
pub(super) struct ExpectedPath {
    pub(super) id: Name,
    /// Its box at the tick of the mismatch.
    pub(super) bounds: Option<Aabb>,
    pub(super) points: Points,
}

/// An entity's bottom-left corner at some ticks.
type Points = Vec<(u64, Vector)>;

/// A picture of a failure.
pub(super) struct Figure {
    pub(super) caption: &'static str,
    /// Where it is to be written. A golden picture is on the disk already, and has none.
    pub(super) path: Option<PathBuf>,
    pub(super) png: Vec<u8>,
}

impl Mismatch {
    pub(super) fn new(tick: u64, place: &Place, message: impl Into<String>) -> Self {
        Self {
            tick,
            diagnostic: Diagnostic::new(place.clone(), message),
            variant: None,
            fix: None,
            is_undecided: false,
            expected_path: None,
            figures: Vec::new(),
            rules: None,
        }
    }

    /// As [`new`](Self::new), with the tick before the message.
    pub(super) fn at(tick: u64, place: &Place, message: impl std::fmt::Display) -> Self {
        Self::new(tick, place, format!("tick {tick}: {message}"))
    }

    /// Says which entity it concerns, if any, and what that was doing.
    pub(super) fn about(self, state: Option<EntityState>) -> Self {
        let Some(state) = state else { return self };
        self.about_path(state, None, Vec::new())
    }

    /// As [`about`](Self::about), with the box and the points of an [`ExpectedPath`].
    pub(super) fn about_path(
        self,
        state: EntityState,
        bounds: Option<Aabb>,
        points: Points,
    ) -> Self {
        let expected_path = Some(ExpectedPath { id: state.entity.id(), bounds, points });
        Self { expected_path, ..self.help(describe(state)) }
    }

    pub(super) fn goal(&self) -> Option<&Goal> {
        if let Some(Fix::Solve(goal)) = &self.fix { Some(goal) } else { None }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { diagnostic: self.diagnostic.help(help), ..self }
    }

    /// Lets `--bless` write `text` over the value at the mismatch's place.
    pub(super) fn fixed_by(self, what: &str, text: impl ToString) -> Self {
        Self { fix: Some(Fix::Text(Edit::new(&self.diagnostic.place, what, text))), ..self }
    }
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

impl Figure {
    pub(super) fn new(caption: &'static str, path: Option<PathBuf>, image: &Image) -> Self {
        Self { caption, path, png: gamma_output::encode_png(image) }
    }

    /// Where a scenario's diagram goes.
    pub(super) fn diagram_path(scenario: &Path) -> PathBuf {
        scenario.with_file_name(format!("{}.paths.failed.png", super::find::stem(scenario)))
    }
}
