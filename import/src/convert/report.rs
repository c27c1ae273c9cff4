//! The notes that say what was taken for what.

use gamma_engine::{Aabb, Name};
use gamma_files::Diagnostics;
use gamma_look::art::Content;
use glam::DVec2;
use indexmap::IndexMap;
use itertools::Itertools;

use super::Draft;
use super::terrain::STAIRS;
use crate::map::{Layer, LayerKind, Map};
use crate::roles::words::{Words, has_word};
use crate::roles::{Basis, Guess, Item, Role};
use crate::shape::Shape;

const DECORATION: &str = "left as decoration";
/// Reasons beyond this many in one note are left out.
const REASONS: usize = 8;

/// What became of so many tiles or objects of a layer, and why.
pub(super) struct Remark<'m> {
    layer: &'m Layer,
    count: usize,
    outcome: String,
    why: Name,
    /// Whether it rests on so little that it is a warning.
    is_doubtful: bool,
}

/// Gives one note for each layer and outcome. The levels of one file share theirs.
pub(super) fn publish(drafts: &[Draft], diagnostics: &mut Diagnostics) {
    let mut notes = IndexMap::<_, Vec<_>>::new();
    for it @ Remark { layer, outcome, .. } in drafts.iter().flat_map(|draft| &draft.remarks) {
        let noun = match layer.kind {
            LayerKind::Tiles | LayerKind::AutoTiles => "tile",
            LayerKind::Values => "cell",
            LayerKind::Objects => "object",
            LayerKind::Image => "image",
        };
        let key = (layer.place.path(), &layer.metadata.name, noun, outcome);
        notes.entry(key).or_default().push(it);
    }
    for ((_, layer, noun, outcome), all) in notes {
        let count: usize = all.iter().map(|it| it.count).sum();
        let mut reasons = all.iter().map(|it| &it.why).filter(|it| !it.is_empty()).unique();
        let listed = reasons.by_ref().take(REASONS).join(", ");
        let more = reasons.next().map_or("", |_| ", and more");
        let why = if listed.is_empty() { listed } else { format!(" ({listed}{more})") };
        let plural = if count == 1 { "" } else { "s" };
        let message = format!("layer `{layer}`: {count} {noun}{plural} {outcome}{why}");
        let is_doubtful = all.iter().any(|it| it.is_doubtful);
        let tell = if is_doubtful { Diagnostics::warn } else { Diagnostics::note };
        tell(diagnostics, all[0].layer.place.clone(), message);
    }
}

impl<'m> Draft<'m> {
    pub(super) fn remark(&mut self, layer: &'m Layer, count: usize, outcome: String, why: &str) {
        self.remarks.push(Remark { layer, count, outcome, why: why.into(), is_doubtful: false });
    }

    /// Says what a layer's pictures and items were taken for.
    pub(super) fn remark_on(&mut self, layer: &'m Layer, items: &[Item]) {
        match &layer.art.content {
            Content::Image { .. } => self.remark(layer, 1, DECORATION.into(), ""),
            Content::Loose(all) => {
                self.remark(layer, all.len(), DECORATION.into(), "they keep to no grid")
            }
            Content::Grid(_) | Content::Sprites(_) => {}
        }
        for item @ &Item { count, guess: Guess { ref role, basis, ref why }, .. } in items {
            let outcome = match role {
                Role::Decoration => DECORATION.to_owned(),
                role => format!("taken for `{}`", role.name()),
            };
            // A guess with no reason shows the class or the name that was not understood.
            let label = Some(item.metadata.label()).filter(|it| !it.is_empty() && why.is_empty());
            let why = label.map_or(why.clone(), |label| format!("`{label}`").into());
            let is_doubtful = basis == Basis::Layout;
            self.remarks.push(Remark { layer, count, outcome, why, is_doubtful });
            let is_sloped = match item.object {
                Some(object) => object.solid_shapes().iter().any(Shape::is_sloped),
                None => self.map.palette.tiles[item.index].shapes.iter().any(|it| it.1.is_sloped()),
            };
            let is_cut = matches!(role, Role::Solid | Role::OneWay | Role::Deadly | Role::Type(_));
            if is_sloped && is_cut {
                let stairs = format!("made a staircase of {STAIRS} steps to a unit");
                self.remark(layer, count, format!("with a slope or a polygon, {stairs}"), "");
            }
        }
    }

    /// Says how large the character is, and where it starts. That is a warning unless it `is_marked`.
    pub(super) fn report_start(&self, is_marked: bool, size: DVec2, to: &mut Diagnostics) {
        let (Map { name, unit, place, .. }, [width, height]) = (self.map, size.to_array());
        let [x, y] = ((self.map.corner(self.spawns[0].1) * 1000.0).round() / 1000.0).to_array();
        let how = match self.start {
            _ if is_marked => "starts",
            None => "has no start marked, so it starts",
            Some(_) => "has its start inside a wall, so it starts",
        };
        let character = format!("the character is {width} x {height} units of {unit} pixels");
        let tell = if is_marked { Diagnostics::note } else { Diagnostics::warn };
        tell(to, place.clone(), format!("{character}, and {how} at [{x}, {y}] in `{name}`"));
    }

    /// The first few things that have a name which nothing is known of, and where each is.
    pub(super) fn unknown(&self) -> Vec<(Name, Aabb)> {
        let describe = |item: &Item| {
            let (metadata, is_named) = (item.known_by(), !item.metadata.label().is_empty());
            // A shape with no name and no picture is there only for what its layer is called.
            let counts = is_named || item.is_bare() && !Words::of(metadata.label()).is_blank;
            let area = item.places().next().filter(|&it| counts && self.map.is_near_world(it))?;
            let [left, bottom, right, top] = self.map.placement((0, area)).edges;
            let bounds = Aabb::new(left, bottom, right, top);
            (!has_word(metadata, "inert")).then(|| (metadata.label().into(), bounds))
        };
        self.items.iter().filter(|it| it.guess.is_blank()).take(256).filter_map(describe).collect()
    }
}
