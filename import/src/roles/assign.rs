//! Gives each tile and object of a map its role, from what it and its layer claim.
//!
//! An entry of `[editors]` for the item settles it. Otherwise its own role wins over its layer's,
//! unless it says only how solid it is. `evidence/` then has its say. Every object and every
//! distinct tile of every layer ends as one [`Item`] with one role.

use gamma_files::Place;
use gamma_look::art::Cell;
use glam::DVec2;

use super::classify::Classifier;
use super::words::has_word;
use super::{Basis, Guess, Role};
use crate::map::{Layer, LayerKind, Map, Object, slot};
use crate::metadata::Metadata;
use crate::overrides::Address;
use crate::shape::{Rect, Shape};

/// A tile's first few cells in each mirroring, in order, each with its index in the layer.
type FirstCells = Vec<(usize, Cell)>;

/// An object, or all of a layer's cells that show one tile.
pub(crate) struct Item<'m> {
    pub map: &'m Map,
    pub layer: &'m Layer,
    /// The index of its layer.
    pub number: usize,
    pub object: Option<&'m Object>,
    /// The object's, or the tile's.
    pub metadata: &'m Metadata,
    /// An index into the layer's objects, or into the palette.
    pub index: usize,
    pub count: usize,
    pub cells: FirstCells,
    /// Its final role.
    pub guess: Guess,
    /// The role that it claims for itself, before its layer is considered.
    pub own: Guess,
}

impl<'m> Item<'m> {
    /// Whether it becomes terrain or an entity.
    pub(crate) fn affects_play(&self) -> bool {
        !matches!(self.guess.role, Role::Decoration | Role::Start)
    }

    /// Whether it has a role, and `[editors]` did not give it.
    pub(super) fn is_guessed(&self, role: Role) -> bool {
        self.guess.role == role && !self.guess.is_forced()
    }

    /// Whether it, or the tile that it shows, has collision shapes.
    fn is_shaped(&self) -> bool {
        let tile = || self.map.palette.tiles[self.index].shapes.len();
        self.object.map_or_else(tile, |object| object.shapes.len()) > 0
    }

    pub(crate) fn place(&self) -> &'m Place {
        self.object.map_or(&self.layer.place, |it| &it.place)
    }

    /// Whether it is an object that has no picture.
    pub(crate) fn is_bare(&self) -> bool {
        self.object.is_some_and(|it| it.sprite.is_none())
    }

    /// Its own metadata if that has a name or a class, and otherwise its layer's.
    pub(crate) fn known_by(&self) -> &'m Metadata {
        if self.metadata.label().is_empty() { &self.layer.metadata } else { self.metadata }
    }

    /// Whether it or its layer has a word of a row.
    pub(crate) fn has_word(&self, row: &str) -> bool {
        has_word(self.metadata, row) || has_word(&self.layer.metadata, row)
    }

    /// Where the object is, or the first few of the cells. There is at least one.
    pub(crate) fn places(&self) -> impl Iterator<Item = Rect> {
        let object = self.object.map(|object| object.outline.bounds());
        object.into_iter().chain(self.cells.iter().map(|&(at, _)| self.layer.cell_area(at)))
    }

    /// Whether it is no more than so many units wide and high.
    pub(crate) fn is_within(&self, units: f64) -> bool {
        self.places().all(|it| it.size().max_element() <= units * self.map.unit)
    }

    /// Its own role or its layer's. In a `selective` layer, only what is marked is solid.
    fn guess_within(&self, layer: &Guess, selective: bool) -> Guess {
        let yields = match layer.role {
            _ if self.own.is_forced() || layer.is_blank() => false,
            Role::Decoration if layer.is_forced() || self.own.role == Role::OneWay => true,
            Role::Enemy | Role::Coin if self.own.basis == Basis::Ambiguous => true,
            _ => self.own.is_blank() || self.own.is_weak(),
        };
        match layer.role {
            _ if yields && (layer.is_forced() || layer.role != Role::Solid) => layer.clone(),
            _ if !self.own.is_blank() => self.own.clone(),
            _ if self.is_shaped() => Guess::because(Role::Solid, "collision shapes"),
            Role::Solid if selective => {
                Guess::because(Role::Decoration, "not marked as the solid ones are")
            }
            _ => layer.clone(),
        }
    }

    /// Why an object cannot have the role that its words gave it.
    fn objection(&self, beside_boxes: bool) -> Option<&'static str> {
        let Object { outline, is_text, .. } = self.object?;
        let (size, whole) = (outline.bounds().size(), self.map.bounds.size() * 0.9);
        let is_point = size == DVec2::ZERO && self.own.is_blank();
        Some(match (&self.guess.role, outline) {
            _ if *is_text => "text, which is not drawn",
            (Role::Solid | Role::OneWay | Role::Ladder, _) if is_point => "a point",
            // A click with Tiled's rectangle tool leaves an object of no size.
            (Role::Deadly, _) if is_point && beside_boxes => "a point",
            (Role::Solid, Shape::Box(_)) if size.cmpgt(whole).all() => "it covers the map",
            (Role::Enemy | Role::MovingPlatform, Shape::Line(_)) => "a line",
            _ => return None,
        })
    }
}

/// One layer's own role, and its items.
pub(super) struct LayerRoles<'m> {
    pub layer: &'m Layer,
    pub guess: Guess,
    pub items: Vec<Item<'m>>,
}

/// Each layer and its items, with the roles that they claim.
pub(super) fn claims<'m>(map: &'m Map, classifier: &Classifier) -> Vec<LayerRoles<'m>> {
    let (palette, counts) = (&map.palette.tiles, &mut vec![[0; 4]; map.palette.slots()]);
    let roles_of = |(number, layer): (usize, &'m Layer)| {
        let (address, tiles) = (Address { map, number }, count_tiles(layer, counts));
        let item = |(index, count, cells): (usize, _, _)| {
            let object = layer.objects.get(index);
            let metadata = object.map_or_else(|| &palette[index].metadata, |it| &it.metadata);
            let (own, guess) = (classifier.entries.find(address, Some(index)), Guess::default());
            let own = own.or_else(|| classifier.item(metadata, layer)).unwrap_or_default();
            Item { map, layer, number, object, metadata, index, count, cells, guess, own }
        };
        let objects = (0..layer.objects.len()).map(|index| (index, 1, Vec::new()));
        let items = tiles.into_iter().chain(objects).map(item).collect();
        let guess = classifier.entries.find(address, None).or_else(|| classifier.layer(layer));
        let guess = guess.filter(|_| layer.kind != LayerKind::AutoTiles).unwrap_or_default();
        LayerRoles { layer, guess, items }
    };
    map.layers.iter().enumerate().map(roles_of).collect()
}

impl LayerRoles<'_> {
    pub(super) fn count(&self, test: impl Fn(&Item) -> bool) -> usize {
        self.items.iter().filter(|item| test(item)).map(|item| item.count).sum()
    }

    /// Whether it exists to say what is solid, and not to be seen.
    pub(super) fn is_collision(&self) -> bool {
        let is_solid = self.guess.role == Role::Solid;
        match self.layer.kind {
            LayerKind::Values => is_solid || self.any_solid(|_| true),
            _ => is_solid && has_word(&self.layer.metadata, "collision"),
        }
    }

    /// Whether any item claims to be solid, on a basis that passes a test.
    fn any_solid(&self, test: fn(Basis) -> bool) -> bool {
        self.items.iter().any(|it| it.own.role == Role::Solid && test(it.own.basis))
    }

    /// Gives the layer a role, and each item the role that follows from that.
    pub(super) fn settle(&mut self, guess: Guess) {
        self.guess = guess;
        let unmarked = self.count(|it| it.own.is_blank() && !it.is_shaped());
        let shaped = self.count(|it| it.own.is_blank()) - unmarked;
        let marked = self.count(|it| it.own.role == Role::Solid) + shaped;
        // Where the author marks what is solid one by one, the rest is not.
        let by_property = self.any_solid(|basis| basis == Basis::Property);
        let by_count = marked > unmarked && self.layer.kind == LayerKind::Tiles;
        let selective =
            if self.is_collision() { by_property && by_count } else { by_property || by_count };
        // Beside other solid tiles, the word "platform" must mean one-way.
        let beside_walls = self.is_collision() && unmarked > 0
            || self.layer.kind != LayerKind::Objects && self.any_solid(|it| it != Basis::Ambiguous);
        let has_boxes = self.items.iter().any(|it| !it.is_within(0.0));
        for item in &mut self.items {
            // A class such as `grass` is as good a mark as one such as `dirt`.
            let selective = selective && (by_property || !has_word(item.metadata, "material"));
            item.guess = item.guess_within(&self.guess, selective);
            let is_line = item.object.is_some_and(|it| matches!(it.outline, Shape::Line(_)));
            let Guess { role, basis, .. } = &mut item.guess;
            let is_passable = !item.own.is_blank() && (beside_walls || is_line);
            match (&role, basis) {
                _ if item.own.is_forced() => continue,
                (Role::Solid, Basis::Ambiguous) if is_passable => *role = Role::OneWay,
                // Tiles of crates are stacked into walls, and hung in the air.
                (Role::Crate, Basis::Name) if item.object.is_none() => *role = Role::Solid,
                _ => {}
            }
            if let Some(why) = item.objection(has_boxes) {
                item.guess = Guess::because(Role::Decoration, why);
            }
        }
    }
}

/// The tiles that a layer shows, in order, each with its count and its first few cells. `counts` has
/// zeros for each [`slot`], and is left so.
fn count_tiles(layer: &Layer, counts: &mut [[u32; 4]]) -> Vec<(usize, usize, FirstCells)> {
    let mut firsts = Vec::new();
    // Neighbouring cells are mostly alike. Four counters keep their increments independent.
    for (at, &cell) in layer.cells().iter().enumerate() {
        let count = &mut counts[slot(cell)][at % 4];
        if *count == 0 {
            firsts.push((at, cell));
        }
        *count += 1;
    }
    firsts.sort_by_key(|&(_, cell)| cell.tile());
    let tile = |alike: &[(usize, Cell)]| {
        let taken = alike.iter().flat_map(|&(_, cell)| std::mem::take(&mut counts[slot(cell)]));
        let count = taken.sum::<u32>() as usize;
        Some((alike[0].1.tile()?, count, alike.to_vec()))
    };
    firsts.chunk_by(|a, b| a.1.tile() == b.1.tile()).filter_map(tile).collect()
}
