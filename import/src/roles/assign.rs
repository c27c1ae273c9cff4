//! Gives each tile and object of a map its role, from what it and its layer claim.
//!
//! An entry of `[editors]` for the item settles it. Otherwise its own role wins over its layer's,
//! unless it says only how solid it is. `evidence/` then has its say. Every object and every
//! distinct tile of every layer ends as one [`Item`] with one role.

use gamma_engine::render::Flip;
use gamma_look::art::Cell;
use glam::DVec2;
use itertools::Itertools;

use super::classify::Classifier;
use super::words::has_word;
use super::{Basis, Guess, Role};
use crate::map::{Layer, LayerKind, Map, Object, slot};
use crate::metadata::Metadata;
use crate::overrides::Address;
use crate::shape::{Rect, Shape};

/// An object, or all of a layer's cells that show one tile.
#[derive(Default)]
pub(crate) struct Item {
    /// An index into the layer's objects, or into the palette.
    pub index: usize,
    pub count: usize,
    /// The first few of the cells, as indices into the layer's.
    pub cells: Vec<usize>,
    /// The ways in which the cells mirror the tile.
    pub flips: Vec<Flip>,
    /// Its final role.
    pub guess: Guess,
    /// The role that it claims for itself, before its layer is considered.
    pub own: Option<Guess>,
    /// It, or the tile that it shows, has collision shapes.
    has_shapes: bool,
}

impl Item {
    /// Whether it becomes terrain or an entity.
    pub(crate) fn affects_play(&self) -> bool {
        !matches!(self.guess.role, Role::Decoration | Role::Start)
    }

    /// Whether nothing has said what it is.
    pub(crate) fn is_unknown(&self) -> bool {
        self.guess.why.is_empty()
    }

    pub(crate) fn metadata<'m>(&self, layer: &'m Layer, map: &'m Map) -> &'m Metadata {
        let object = layer.objects.get(self.index);
        object.map_or_else(|| &map.palette.tiles[self.index].metadata, |it| &it.metadata)
    }

    /// Its own metadata if that has a name or a class, and otherwise its layer's.
    pub(crate) fn known_by<'m>(&self, layer: &'m Layer, map: &'m Map) -> &'m Metadata {
        Some(self.metadata(layer, map))
            .filter(|it| !it.label().is_empty())
            .unwrap_or(&layer.metadata)
    }

    /// Where the object is, or the first few of the cells. There is at least one.
    pub(crate) fn places(&self, layer: &Layer) -> impl Iterator<Item = Rect> {
        let object = layer.objects.get(self.index).map(|object| object.outline.bounds());
        object.into_iter().chain(self.cells.iter().map(|&at| layer.cell_area(at)))
    }

    pub(super) fn claims(&self, role: &Role) -> bool {
        self.own.as_ref().is_some_and(|own| own.role == *role)
    }

    /// Its own role or its layer's. In a `selective` layer, only what is marked is solid.
    fn guess_within(&self, layer: Option<&Guess>, selective: bool) -> Guess {
        let forced = layer.is_some_and(Guess::is_forced);
        let yields = |own: &Guess| match layer.map(|layer| &layer.role) {
            Some(Role::Decoration) if forced || own.role.is_ground() => true,
            Some(Role::Enemy | Role::Coin) if own.basis == Basis::Ambiguous => true,
            _ => own.is_weak(),
        };
        match (&self.own, layer) {
            (Some(own), _) if own.is_forced() || !yields(own) => own.clone(),
            (_, Some(layer)) if forced || layer.role != Role::Solid => layer.clone(),
            (Some(own), _) => own.clone(),
            (None, _) if self.has_shapes => Guess::because(Role::Solid, "collision shapes"),
            (None, Some(layer)) if !selective => layer.clone(),
            (None, Some(_)) => Guess::because(Role::Decoration, "not marked as the solid ones are"),
            (None, None) => Guess::default(),
        }
    }
}

/// One layer's own role, and its items.
pub(super) struct LayerRoles<'m> {
    pub layer: &'m Layer,
    pub guess: Option<Guess>,
    pub items: Vec<Item>,
}

/// Each layer and its items, with the roles that they claim.
pub(super) fn claims<'m>(map: &'m Map, classifier: &Classifier) -> Vec<LayerRoles<'m>> {
    let counts = &mut vec![[0; 4]; slot(Cell::new(map.palette.tiles.len() as u32, Flip::NONE))];
    let roles_of = |(number, layer): (usize, _)| {
        let (address, mut items) = (Address { map, number }, count_tiles(layer, counts));
        let object = |index| Item { index, count: 1, ..Item::default() };
        items.extend((0..layer.objects.len()).map(object));
        for item in &mut items {
            let (metadata, object) = (item.metadata(layer, map), layer.objects.get(item.index));
            let forced = classifier.entries.find(address, Some(item.index));
            item.own = forced.or_else(|| classifier.own(metadata));
            if layer.kind == LayerKind::Values {
                // A value is not drawn in front of anything, so `fg` says nothing against its layer.
                item.own.take_if(|it| it.role == Role::Decoration && it.basis == Basis::Ambiguous);
                if item.own.is_none() && has_word(metadata, "material") {
                    item.own = Some(Guess::because(Role::Solid, format!("`{}`", metadata.class)));
                }
            }
            let tile = || map.palette.tiles[item.index].shapes.len();
            item.has_shapes = object.map_or_else(tile, |it| it.shapes.len()) > 0;
        }
        let guess =
            classifier.entries.find(address, None).or_else(|| classify_layer(layer, classifier));
        LayerRoles { layer, guess: guess.filter(|_| layer.kind != LayerKind::AutoTiles), items }
    };
    map.layers.iter().enumerate().map(roles_of).collect()
}

impl LayerRoles<'_> {
    pub(super) fn is(&self, role: &Role) -> bool {
        self.guess.as_ref().is_some_and(|guess| guess.role == *role)
    }

    pub(super) fn count(&self, test: impl Fn(&Item) -> bool) -> usize {
        self.items.iter().filter(|item| test(item)).map(|item| item.count).sum()
    }

    /// Whether it exists to say what is solid, and not to be seen.
    pub(super) fn is_collision(&self) -> bool {
        match self.layer.kind {
            LayerKind::Values => self.is(&Role::Solid) || self.any_solid(|_| true),
            _ => self.is(&Role::Solid) && has_word(&self.layer.metadata, "collision"),
        }
    }

    /// Whether any item claims to be solid, on a basis that passes a test.
    fn any_solid(&self, test: fn(Basis) -> bool) -> bool {
        let mut claims = self.items.iter().filter_map(|item| item.own.as_ref());
        claims.any(|own| own.role == Role::Solid && test(own.basis))
    }

    /// Gives the layer a role, and each item the role that follows from that.
    pub(super) fn settle(&mut self, guess: Option<Guess>, map: &Map) {
        self.guess = guess;
        let unmarked = self.count(|it| it.own.is_none() && !it.has_shapes);
        let marked = self.count(|it| it.claims(&Role::Solid) || it.own.is_none() && it.has_shapes);
        // Where the author marks what is solid one by one, the rest is not.
        let by_property = self.any_solid(|basis| basis == Basis::Property);
        let by_count = marked > unmarked && self.layer.kind == LayerKind::Tiles;
        let selective =
            if self.is_collision() { by_property && by_count } else { by_property || by_count };
        // Beside other solid tiles, the word "platform" must mean one-way.
        let beside_walls = self.is_collision() && unmarked > 0
            || self.layer.kind != LayerKind::Objects && self.any_solid(|it| it != Basis::Ambiguous);
        let has_boxes =
            self.layer.objects.iter().any(|it| it.outline.bounds().size() != DVec2::ZERO);
        for item in &mut self.items {
            // A class such as `grass` is as good a mark as one such as `dirt`.
            let is_ground = || !by_property && has_word(item.metadata(self.layer, map), "material");
            item.guess = item.guess_within(self.guess.as_ref(), selective && !is_ground());
            let object = self.layer.objects.get(item.index);
            let is_line = object.is_some_and(|it| matches!(it.outline, Shape::Line(_)));
            match (&item.guess.role, item.guess.basis, item.own.as_ref().map(|own| own.basis)) {
                (.., Some(Basis::Override)) => continue,
                (Role::Solid, Basis::Ambiguous, Some(_)) if beside_walls || is_line => {
                    item.guess.role = Role::OneWay;
                }
                // Tiles of crates are stacked into walls, and hung in the air.
                (Role::Crate, Basis::Name, _) if object.is_none() => item.guess.role = Role::Solid,
                _ => {}
            }
            if let Some(why) = object.and_then(|object| objection(item, object, has_boxes, map)) {
                item.guess = Guess::because(Role::Decoration, why);
            }
        }
    }
}

/// What a layer says of itself.
fn classify_layer(layer: &Layer, classifier: &Classifier) -> Option<Guess> {
    if layer.art.parallax != DVec2::ONE {
        let why = "it has parallax".into();
        return Some(Guess { role: Role::Decoration, basis: Basis::Override, why });
    }
    let own = classifier.own(&layer.metadata)?;
    let why = match own.why.trim_matches('`') == layer.metadata.name {
        true => "the layer's name".into(),
        false => format!("{} on the layer", own.why).into(),
    };
    Some(Guess { why, ..own })
}

/// Why an object cannot have the role that its words gave it.
fn objection(item: &Item, object: &Object, has_boxes: bool, map: &Map) -> Option<&'static str> {
    let size = object.outline.bounds().size();
    let is_point = size == DVec2::ZERO && item.own.is_none();
    Some(match (&item.guess.role, &object.outline) {
        _ if object.is_text => "text, which is not drawn",
        (Role::Solid | Role::OneWay | Role::Ladder, _) if is_point => "a point",
        // A click with Tiled's rectangle tool leaves an object of no size.
        (Role::Deadly, _) if is_point && has_boxes => "a point",
        (Role::Solid, Shape::Box(_)) if size.cmpgt(map.bounds.size() * 0.9).all() => {
            "it covers the map"
        }
        (Role::Enemy | Role::MovingPlatform, Shape::Line(_)) => "a line",
        _ => return None,
    })
}

/// The tiles that a layer shows, in order. `counts` has zeros for each [`slot`], and is left so.
fn count_tiles(layer: &Layer, counts: &mut [[u32; 4]]) -> Vec<Item> {
    let Some(grid) = layer.grid() else { return Vec::new() };
    let mut firsts = Vec::new();
    // Neighbouring cells are mostly alike. Four counters keep their increments independent.
    for (at, &cell) in grid.cells.iter().enumerate() {
        let count = &mut counts[slot(cell)][at % 4];
        if *count == 0 {
            firsts.push((at, cell));
        }
        *count += 1;
    }
    firsts.sort_by_key(|&(_, cell)| slot(cell));
    let item = |alike: &[(usize, Cell)]| {
        let taken = alike.iter().flat_map(|&(_, cell)| std::mem::take(&mut counts[slot(cell)]));
        Some(Item {
            count: taken.sum::<u32>() as usize,
            index: alike[0].1.tile()?,
            cells: alike.iter().map(|&(at, _)| at).sorted().collect(),
            flips: alike.iter().map(|(_, cell)| cell.flip()).dedup().collect(),
            ..Item::default()
        })
    };
    firsts.chunk_by(|a, b| a.1.tile() == b.1.tile()).filter_map(item).collect()
}
