//! The notes that say what was taken for what.

use std::path::PathBuf;

use gamma_engine::{Aabb, Name};
use gamma_files::{Diagnostics, Place};
use gamma_look::art::Content;
use indexmap::IndexMap;

use super::terrain::STAIRS;
use super::units::Units;
use crate::map::{Layer, LayerKind, Map, Palette};
use crate::roles::Role;
use crate::roles::assign::Item;
use crate::roles::words::has_word;
use crate::shape::Shape;

const DECORATION: &str = "left as decoration";
/// Reasons beyond this many in one note are left out.
const REASONS: usize = 8;

/// One note for each layer and role. The levels of one file share theirs.
#[derive(Default)]
pub(super) struct Report {
    /// By the layer's file and name, the noun for its items, and what became of them.
    lines: IndexMap<(PathBuf, String, &'static str, String), Line>,
    /// Notes on whole levels.
    pub others: Vec<(Place, String)>,
}

struct Line {
    place: Place,
    count: usize,
    reasons: Vec<String>,
}

impl Report {
    /// Counts all that is in a layer.
    pub(super) fn add_layer(&mut self, layer: &Layer, items: &[Item], palette: &Palette) {
        match &layer.art.content {
            Content::Image { .. } => self.count(layer, 1, DECORATION.into(), ""),
            Content::Loose(tiles) => {
                self.count(layer, tiles.len(), DECORATION.into(), "they keep to no grid")
            }
            Content::Grid(_) | Content::Sprites(_) => {}
        }
        for Item { index, count, guess, .. } in items {
            let (metadata, is_sloped) = match (layer.objects.get(*index), palette.tiles.get(*index))
            {
                (Some(it), _) => (&it.metadata, it.solid_shapes().iter().any(Shape::is_sloped)),
                (_, Some(it)) => (&it.metadata, it.shapes.iter().any(|it| it.1.is_sloped())),
                _ => continue,
            };
            let outcome = match &guess.role {
                Role::Decoration => DECORATION.to_owned(),
                role => format!("taken for `{}`", role.name()),
            };
            // A guess with no reason shows the class or the name that was not understood.
            let label = [&metadata.class, &metadata.name].into_iter().find(|it| !it.is_empty());
            let unknown = label.filter(|_| guess.why.is_empty()).map(|label| format!("`{label}`"));
            self.count(layer, *count, outcome, unknown.as_ref().map_or(&*guess.why, |it| it));
            if is_sloped
                && matches!(guess.role, Role::Solid | Role::OneWay | Role::Deadly | Role::Type(_))
            {
                let stairs = format!("made a staircase of {STAIRS} steps to a unit");
                self.count(layer, *count, format!("with a slope or a polygon, {stairs}"), "");
            }
        }
    }

    /// Adds `count` tiles or objects to the layer's note for `outcome`.
    pub(super) fn count(&mut self, layer: &Layer, count: usize, outcome: String, why: &str) {
        let noun = match layer.kind {
            LayerKind::Tiles | LayerKind::AutoTiles => "tile",
            LayerKind::Values => "cell",
            LayerKind::Objects => "object",
            LayerKind::Image => "image",
        };
        let key = (layer.place.path().to_owned(), layer.metadata.name.clone(), noun, outcome);
        let empty = || Line { place: layer.place.clone(), count: 0, reasons: Vec::new() };
        let Line { count: total, reasons, .. } = self.lines.entry(key).or_insert_with(empty);
        *total += count;
        if !why.is_empty() && reasons.len() <= REASONS && !reasons.iter().any(|it| it == why) {
            reasons.push(if reasons.len() == REASONS { "and more" } else { why }.to_owned());
        }
    }

    pub(super) fn publish(self, diagnostics: &mut Diagnostics) {
        for ((_, layer, noun, outcome), Line { place, count, reasons }) in self.lines {
            let plural = if count == 1 { "" } else { "s" };
            let why =
                if reasons.is_empty() { "".into() } else { format!(" ({})", reasons.join(", ")) };
            let message = format!("layer `{layer}`: {count} {noun}{plural} {outcome}{why}");
            diagnostics.note(place, message);
        }
        self.others.into_iter().for_each(|(place, message)| diagnostics.note(place, message));
    }
}

/// The first few things in a map that have a name which nothing is known of, and where each is.
pub(super) fn unknown(map: &Map, items: &[Vec<Item>]) -> Vec<(Name, Aabb)> {
    let all = map
        .layers
        .iter()
        .zip(items)
        .flat_map(|(layer, items)| items.iter().map(move |it| (layer, it)));
    let described =
        all.filter(|(_, item)| item.is_unknown()).take(256).filter_map(|(layer, item)| {
            let (metadata, units) = (item.metadata(layer, map), Units::of(map));
            let name = [&metadata.class, &metadata.name].into_iter().find(|it| !it.is_empty())?;
            let area = item.places(layer).next().filter(|&it| units.is_near_world(it))?;
            let [left, bottom, right, top] = units.place(0, area).edges;
            (!has_word(metadata, "inert"))
                .then(|| (name.into(), Aabb::new(left, bottom, right, top)))
        });
    described.collect()
}
