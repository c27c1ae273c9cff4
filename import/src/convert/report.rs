//! The notes that say what was taken for what.

use std::path::PathBuf;

use gamma_engine::{Aabb, Name};
use gamma_files::{Diagnostics, Place};
use gamma_look::art::Content;
use indexmap::IndexMap;

use super::Draft;
use super::terrain::STAIRS;
use crate::map::{Layer, LayerKind, Map};
use crate::roles::assign::Item;
use crate::roles::words::{Words, has_word};
use crate::roles::{Basis, Role};
use crate::shape::Shape;

const DECORATION: &str = "left as decoration";
/// Reasons beyond this many in one note are left out.
const REASONS: usize = 8;

/// One note for each layer and role. The levels of one file share theirs.
#[derive(Default)]
pub(super) struct Report {
    /// By the layer's file and name, the noun for its items, and what became of them.
    lines: IndexMap<(PathBuf, String, &'static str, String), Line>,
}

struct Line {
    place: Place,
    count: usize,
    reasons: Vec<String>,
    /// Whether it rests on so little that it is a warning.
    is_doubtful: bool,
}

impl Report {
    /// Counts all that is in a layer.
    pub(super) fn add_layer(&mut self, layer: &Layer, items: &[Item], map: &Map) {
        match &layer.art.content {
            Content::Image { .. } => self.count(layer, 1, DECORATION.into(), ""),
            Content::Loose(tiles) => {
                self.count(layer, tiles.len(), DECORATION.into(), "they keep to no grid")
            }
            Content::Grid(_) | Content::Sprites(_) => {}
        }
        for item @ Item { count, guess, .. } in items {
            let outcome = match &guess.role {
                Role::Decoration => DECORATION.to_owned(),
                role => format!("taken for `{}`", role.name()),
            };
            // A guess with no reason shows the class or the name that was not understood.
            let label = Some(item.metadata(layer, map).label()).filter(|it| !it.is_empty());
            let unknown = label.filter(|_| item.is_unknown()).map(|label| format!("`{label}`"));
            let line = self.add(layer, *count, outcome, unknown.as_deref().unwrap_or(&guess.why));
            line.is_doubtful |= guess.basis == Basis::Layout;
            let is_sloped = match layer.objects.get(item.index) {
                Some(object) => object.solid_shapes().iter().any(Shape::is_sloped),
                None => map.palette.tiles[item.index].shapes.iter().any(|it| it.1.is_sloped()),
            };
            let is_cut =
                guess.role.is_ground() || matches!(guess.role, Role::Deadly | Role::Type(_));
            if is_sloped && is_cut {
                let stairs = format!("made a staircase of {STAIRS} steps to a unit");
                self.count(layer, *count, format!("with a slope or a polygon, {stairs}"), "");
            }
        }
    }

    /// Adds `count` tiles or objects to the layer's note for `outcome`.
    pub(super) fn count(&mut self, layer: &Layer, count: usize, outcome: String, why: &str) {
        self.add(layer, count, outcome, why);
    }

    fn add(&mut self, layer: &Layer, count: usize, outcome: String, why: &str) -> &mut Line {
        let noun = match layer.kind {
            LayerKind::Tiles | LayerKind::AutoTiles => "tile",
            LayerKind::Values => "cell",
            LayerKind::Objects => "object",
            LayerKind::Image => "image",
        };
        let key = (layer.place.path().to_owned(), layer.metadata.name.clone(), noun, outcome);
        let empty = || Line {
            place: layer.place.clone(),
            count: 0,
            reasons: Vec::new(),
            is_doubtful: false,
        };
        let line = self.lines.entry(key).or_insert_with(empty);
        let Line { count: total, reasons, .. } = line;
        *total += count;
        if !why.is_empty() && reasons.len() <= REASONS && !reasons.iter().any(|it| it == why) {
            reasons.push(if reasons.len() == REASONS { "and more" } else { why }.to_owned());
        }
        line
    }

    pub(super) fn publish(self, diagnostics: &mut Diagnostics) {
        for ((_, layer, noun, outcome), Line { place, count, reasons, is_doubtful }) in self.lines {
            let plural = if count == 1 { "" } else { "s" };
            let why =
                if reasons.is_empty() { "".into() } else { format!(" ({})", reasons.join(", ")) };
            let message = format!("layer `{layer}`: {count} {noun}{plural} {outcome}{why}");
            match is_doubtful {
                true => diagnostics.warn(place, message),
                false => diagnostics.note(place, message),
            }
        }
    }
}

impl Draft {
    /// The first few things that have a name which nothing is known of, and where each is.
    pub(super) fn unknown(&self) -> Vec<(Name, Aabb)> {
        let describe = |(layer, item): (&Layer, &Item)| {
            let (metadata, units) = (item.known_by(layer, &self.map), self.terrain.units);
            // A shape with no name and no picture is there only for what its layer is called.
            let is_bare = layer.objects.get(item.index).is_some_and(|it| it.sprite.is_none());
            let is_named = !item.metadata(layer, &self.map).label().is_empty();
            let name = Some(metadata.label())
                .filter(|it| is_named || is_bare && !Words::of(it).is_blank)?;
            let area = item.places(layer).next().filter(|&it| units.is_near_world(it))?;
            let [left, bottom, right, top] = units.place(0, area).edges;
            let is_known = has_word(metadata, "inert");
            (!is_known).then(|| (name.into(), Aabb::new(left, bottom, right, top)))
        };
        self.items().filter(|(_, it)| it.is_unknown()).take(256).filter_map(describe).collect()
    }
}
