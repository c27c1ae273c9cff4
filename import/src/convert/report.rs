//! The notes that say what was taken for what.

use std::collections::HashMap;
use std::path::PathBuf;

use gamma_files::{Diagnostics, Place};

use crate::map::{Layer, LayerKind};
use crate::metadata::Metadata;
use crate::roles::{Guess, Role};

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
    /// Counts tiles or objects that were given a role. A guess with no reason shows their name.
    pub(super) fn add(&mut self, layer: &Layer, count: usize, guess: &Guess, metadata: &Metadata) {
        let outcome = match &guess.role {
            Role::Decoration => DECORATION.to_owned(),
            role => format!("taken for `{}`", role.name()),
        };
        let label = [&metadata.class, &metadata.name].into_iter().find(|label| !label.is_empty());
        let unknown = label.filter(|_| guess.why.is_empty()).map(|label| format!("`{label}`"));
        self.count(layer, count, outcome, unknown.as_ref().unwrap_or(&guess.why));
    }

    /// Adds `count` tiles or objects to the layer's note for `outcome`.
    pub(super) fn count(&mut self, layer: &Layer, count: usize, outcome: String, why: &str) {
        let noun = match layer.kind {
            LayerKind::Tiles | LayerKind::AutoTiles => "tile",
            LayerKind::Values => "cell",
            LayerKind::Objects => "object",
            LayerKind::Image => "image",
        };
        let key = (
            layer.place.path().to_owned(),
            layer.metadata.name.clone(),
            format!("{noun} {outcome}"),
        );
        let at = *self.known.entry(key).or_insert_with(|| {
            let (place, layer) = (layer.place.clone(), layer.metadata.name.clone());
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
    pub(super) fn note(&mut self, place: &Place, message: String) {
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
