//! The things that a page points out, each at a place in a level.

use gamma_engine::{Aabb, Input};
use gamma_solver::{Certainty, Moment, Reach};

use super::{Findings, Route};
use crate::inspect::pair_text;
use crate::picture::Trail;

/// No more tight moments than this are marked.
const MOST_TIGHT: usize = 12;

/// From the gravest down.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Obstacle,
    SoftLock,
    Suspect,
    DeadEnd,
    Tight,
    Uncollectable,
    Uncollected,
}

impl Kind {
    /// The class that gives its colour, and by which the legend hides it.
    pub(super) fn class(self) -> &'static str {
        match self {
            Self::Obstacle => "obstacle",
            Self::SoftLock | Self::Suspect => "lock",
            Self::DeadEnd => "dead-end",
            Self::Tight => "tight",
            Self::Uncollectable | Self::Uncollected => "missed",
        }
    }

    /// What the legend calls its class.
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Obstacle => "Obstacles",
            Self::SoftLock | Self::Suspect => "Soft-locks",
            Self::DeadEnd => "Dead ends",
            Self::Tight => "Tight moments",
            Self::Uncollectable | Self::Uncollected => "Not collected",
        }
    }
}

pub(super) struct Mark {
    pub(super) kind: Kind,
    pub(super) level: usize,
    pub(super) site: Aabb,
    /// Plain text, in which names are between backticks.
    pub(super) text: String,
    /// A tape that leads there.
    pub(super) inputs: Option<Vec<Input>>,
}

/// All the marks, by level and then by kind.
pub(super) fn of(findings: Findings, route: &Trail, tight: &[Moment]) -> Vec<Mark> {
    let mark = |kind, level, site, text| Mark { kind, level, site, text, inputs: None };
    let mut marks = Vec::new();
    if let Route::Unreachable(it) | Route::Undecided(it, _) = findings.route {
        let site = route.end.character().bounds();
        let short = it.distance().map(|it| format!(", {:.1} units short", it.to_f64()));
        let text = format!("the nearest approach{}", short.unwrap_or_default());
        marks.push(mark(Kind::Obstacle, route.end.level(), site, text));
        marks.extend(it.obstacles.first().map(|it| {
            mark(Kind::Obstacle, it.level, it.bounds, format!("{} {}", it.name, it.cause))
        }));
    }
    for it in findings.soft_locks.iter().flat_map(|it| &it.found) {
        let kind = if it.certainty == Certainty::Proven { Kind::SoftLock } else { Kind::Suspect };
        let plain = mark(kind, it.level, it.site, it.describe(findings.game));
        marks.push(Mark { inputs: Some(it.inputs.clone()), ..plain });
    }
    for (level, survey) in findings.soft_locks.iter().flat_map(|it| it.levels.iter().enumerate()) {
        let text = "dead end: no way was found to leave or to die, so the player has to quit";
        marks
            .extend(survey.dead_ends.iter().map(|&it| mark(Kind::DeadEnd, level, it, text.into())));
    }
    let size = route.end.character().bounds().size();
    let mut sites: Vec<(usize, Aabb)> = Vec::new();
    for it in tight {
        // One jump may have several, of which the tightest stands for all.
        let site = Aabb::at(it.position, size);
        let is_near =
            |known: &(usize, Aabb)| known.0 == it.level && known.1.grown(2).overlaps(&site);
        if sites.len() < MOST_TIGHT && !sites.iter().any(is_near) {
            sites.push((it.level, site));
            marks.push(mark(Kind::Tight, it.level, site, it.describe(findings.game)));
        }
    }
    for it in findings.collectables.into_iter().flatten() {
        let (kind, verdict) = match it.reach {
            Reach::Reached => continue,
            Reach::Unreachable => (Kind::Uncollectable, "cannot be collected"),
            Reach::Undecided => (Kind::Uncollected, "was not collected, though it may be possible"),
        };
        let text = format!("`{}` at {} {verdict}", it.id, pair_text(it.bounds.position()));
        marks.push(mark(kind, it.level, it.bounds, text));
    }
    marks.sort_by_key(|it| (it.level, it.kind, it.site.left));
    marks
}
