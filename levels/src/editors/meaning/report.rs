//! The notes that say what was taken for what.

use std::collections::HashMap;
use std::path::PathBuf;

use super::role::{Role, Verdict};
use crate::editors::map::{Layer, LayerKind};
use crate::editors::marks::Marks;
use crate::{Diagnostics, Place};

pub(super) const DECORATION: &str = "left as decoration";
/// Reasons beyond this many in one note are left out.
const REASONS: usize = 8;

/// One note for each layer and role. The levels of one file share theirs.
#[derive(Default)]
pub(super) struct Report {
    lines: Vec<Line>,
    others: Vec<(Place, String)>,
    known: HashMap<(PathBuf, String, String), usize>,
}

struct Line {
    place: Place,
    layer: String,
    noun: &'static str,
    count: usize,
    outcome: String,
    reasons: Vec<String>,
}

impl Report {
    /// `marks` name the things when the verdict has no reason to give.
    pub(super) fn add(&mut self, layer: &Layer, count: usize, verdict: &Verdict, marks: &Marks) {
        let outcome = match &verdict.role {
            Role::Decoration => DECORATION.to_owned(),
            role => format!("taken for `{}`", role.name()),
        };
        let label = [&marks.class, &marks.name].into_iter().find(|label| !label.is_empty());
        let unknown = label.filter(|_| verdict.why.is_empty()).map(|label| format!("`{label}`"));
        self.remark(layer, count, outcome, unknown.as_ref().unwrap_or(&verdict.why));
    }

    /// Says that `count` of a layer's things met with `outcome`.
    pub(super) fn remark(&mut self, layer: &Layer, count: usize, outcome: String, why: &str) {
        let noun = match layer.kind {
            LayerKind::Tiles | LayerKind::AutoTiles => "tile",
            LayerKind::Values => "cell",
            LayerKind::Objects => "object",
            LayerKind::Image => "image",
        };
        let key =
            (layer.place.path().to_owned(), layer.marks.name.clone(), format!("{noun} {outcome}"));
        let at = *self.known.entry(key).or_insert_with(|| {
            let (place, layer) = (layer.place.clone(), layer.marks.name.clone());
            self.lines.push(Line { place, layer, noun, count: 0, outcome, reasons: Vec::new() });
            self.lines.len() - 1
        });
        let line = &mut self.lines[at];
        line.count += count;
        if !why.is_empty()
            && line.reasons.len() <= REASONS
            && !line.reasons.iter().any(|known| known == why)
        {
            line.reasons
                .push(if line.reasons.len() == REASONS { "and more" } else { why }.to_owned());
        }
    }

    /// Says something of a whole level.
    pub(super) fn say(&mut self, place: &Place, message: String) {
        self.others.push((place.clone(), message));
    }

    pub(super) fn publish(self, diagnostics: &mut Diagnostics) {
        for Line { place, layer, noun, count, outcome, reasons } in self.lines {
            let plural = if count == 1 { "" } else { "s" };
            let why = if reasons.is_empty() {
                String::new()
            } else {
                format!(" ({})", reasons.join(", "))
            };
            diagnostics
                .note(place, format!("layer `{layer}`: {count} {noun}{plural} {outcome}{why}"));
        }
        self.others.into_iter().for_each(|(place, message)| diagnostics.note(place, message));
    }
}
