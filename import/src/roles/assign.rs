//! Gives each tile and object of a map its final role.
//!
//! 1. Each layer, and each tile and object in it, is classified by its own metadata. A layer with
//!    parallax is decoration.
//! 2. The layers are compared, and a name that misleads is dropped: `Ground` is only art if a
//!    collision layer covers the map.
//! 3. A tile's or an object's own role wins over its layer's, unless it says only how solid it is.
//! 4. If there is then no ground at all, the likeliest layer is made solid.
//!
//! Every object and every distinct tile of every layer ends as one [`Item`] with one role, and a
//! role from `[editors]` is never changed by these steps.

use gamma_engine::render::Flip;
use gamma_look::art::{Cell, Content, Grid};
use glam::DVec2;

use super::classify::Classifier;
use super::words::{COLLISION, Words, destination, has_word};
use super::{Basis, Guess, Role};
use crate::map::{Layer, LayerKind, Map, Object, slot};
use crate::overrides::Subject;
use crate::shape::Shape;

/// An object, or all of a layer's cells that show one tile.
pub(crate) struct Item {
    /// An index into the layer's objects, or into the palette.
    pub index: usize,
    pub count: usize,
    /// The first of the cells, as an index into the layer's.
    pub first_cell: usize,
    /// The ways in which the cells mirror the tile.
    pub flips: Vec<Flip>,
    pub guess: Guess,
}

impl Item {
    /// Whether it becomes terrain or an entity.
    pub(crate) fn affects_play(&self) -> bool {
        !matches!(self.guess.role, Role::Decoration | Role::Start)
    }
}

/// What is known of an item before its layer is considered.
#[derive(Default)]
struct Candidate {
    index: usize,
    count: usize,
    first_cell: usize,
    flips: Vec<Flip>,
    own: Option<Guess>,
    has_shapes: bool,
    is_line: bool,
}

/// One layer's own role, and those that its items claim.
struct LayerRoles<'m> {
    layer: &'m Layer,
    guess: Option<Guess>,
    candidates: Vec<Candidate>,
}

/// The items of each layer, with their roles.
pub(crate) fn assign_roles(map: &Map, classifier: &Classifier) -> Vec<Vec<Item>> {
    let tiles = map
        .palette
        .tiles
        .iter()
        .map(|tile| classifier.own(Subject::Tile, &tile.metadata, &tile.key));
    let tiles: Vec<_> = tiles.collect();
    let counts = &mut vec![[0; 4]; slot(Cell::new(tiles.len() as u32, Flip::NONE))];
    let mut layers: Vec<_> = map
        .layers
        .iter()
        .map(|layer| LayerRoles::of(layer, map, &tiles, counts, classifier))
        .collect();
    drop_misleading_names(&mut layers, map);

    let mut items: Vec<_> = layers.iter().map(LayerRoles::items).collect();
    if !items.iter().flatten().any(|item| item.guess.role.is_ground())
        && let Some(best) = likeliest_ground(&layers, map)
    {
        layers[best].guess = Some(Guess::because(Role::Solid, "nothing else is solid"));
        items[best] = layers[best].items();
    }
    items
}

/// Drops the names that mean something else in this map.
fn drop_misleading_names(layers: &mut [LayerRoles], map: &Map) {
    let collision_width: f64 =
        layers.iter().filter(|roles| roles.is_collision()).map(LayerRoles::width).sum();
    let has_named_ground = layers.iter().any(|roles| roles.is(&Role::Solid) && roles.count() > 0);
    let is_start =
        |candidate: &Candidate| candidate.own.as_ref().is_some_and(|own| own.role == Role::Start);
    let has_start = layers.iter().any(|roles| roles.count_of(is_start) > 0);
    for roles in layers {
        let basis = roles.guess.as_ref().map(|guess| guess.basis);
        if has_start && roles.is(&Role::Start)
            || !has_named_ground && basis == Some(Basis::Foreground)
        {
            roles.guess = None;
        }
        let by_name = matches!(basis, Some(Basis::Name | Basis::Platform));
        if !by_name || roles.layer.kind != LayerKind::Tiles || roles.is_collision() {
            continue;
        }
        if roles.is(&Role::Solid) && collision_width >= roles.width() / 2.0 {
            roles.guess =
                Some(Guess::because(Role::Decoration, "a collision layer says what is solid"));
        } else if roles.is(&Role::Solid) && roles.fills(map) {
            roles.guess = None;
        }
    }
}

/// An IntGrid if there is one, or else the unnamed tile layer with the most tiles and some room.
fn likeliest_ground(layers: &[LayerRoles], map: &Map) -> Option<usize> {
    let has_values = layers.iter().any(|roles| roles.layer.kind == LayerKind::Values);
    let kind = if has_values { LayerKind::Values } else { LayerKind::Tiles };
    let open =
        |roles: &LayerRoles| roles.layer.kind == kind && roles.guess.is_none() && !roles.fills(map);
    (0..layers.len()).filter(|&at| open(&layers[at])).max_by_key(|&at| layers[at].count())
}

impl<'m> LayerRoles<'m> {
    fn of(
        layer: &'m Layer,
        map: &Map,
        tiles: &[Option<Guess>],
        counts: &mut [[u32; 4]],
        classifier: &Classifier,
    ) -> Self {
        let guess = classifier
            .own(Subject::Layer, &layer.metadata, "")
            .filter(|_| layer.kind != LayerKind::AutoTiles);
        let guess = match guess {
            Some(forced) if forced.basis == Basis::Override => Some(forced),
            _ if layer.art.parallax != DVec2::ONE => Some(Guess {
                basis: Basis::Override,
                ..Guess::because(Role::Decoration, "it has parallax")
            }),
            Some(own) if own.why.trim_matches('`') == layer.metadata.name => {
                Some(Guess { why: "the layer's name".into(), ..own })
            }
            guess => guess.map(|own| Guess { why: format!("{} on the layer", own.why), ..own }),
        };
        let objects = layer.objects.iter().enumerate().map(|(index, object)| Candidate {
            index,
            count: 1,
            first_cell: 0,
            flips: Vec::new(),
            own: classify_object(object, guess.as_ref(), tiles, classifier),
            has_shapes: !object.shapes.is_empty(),
            is_line: matches!(object.outline, Shape::Line(_)),
        });
        let cells = count_tiles(layer, counts).into_iter().map(|cells| Candidate {
            own: tiles[cells.index].clone(),
            has_shapes: !map.palette.tiles[cells.index].shapes.is_empty(),
            ..cells
        });
        let candidates = objects.chain(cells).collect();
        Self { layer, guess, candidates }
    }

    fn is(&self, role: &Role) -> bool {
        self.guess.as_ref().is_some_and(|guess| guess.role == *role)
    }

    fn count(&self) -> usize {
        self.count_of(|_| true)
    }

    fn count_of(&self, test: impl Fn(&Candidate) -> bool) -> usize {
        self.candidates
            .iter()
            .filter(|candidate| test(candidate))
            .map(|candidate| candidate.count)
            .sum()
    }

    /// Whether it exists to say what is solid, and not to be seen.
    fn is_collision(&self) -> bool {
        match self.layer.kind {
            LayerKind::Values => self.is(&Role::Solid) || self.count_of(Candidate::is_solid) > 0,
            _ => self.is(&Role::Solid) && has_word(&self.layer.metadata, COLLISION),
        }
    }

    /// How much of the map's width it can account for, in pixels.
    fn width(&self) -> f64 {
        match &self.layer.art.content {
            Content::Grid(Grid { columns, cell_size, .. }) => {
                self.count().min(*columns) as f64 * cell_size.x
            }
            _ => self.layer.objects.iter().map(|object| object.outline.bounds().size().x).sum(),
        }
    }

    /// A layer with a tile in every cell leaves no room to play in, whatever its name.
    fn fills(&self, map: &Map) -> bool {
        let Content::Grid(grid) = &self.layer.art.content else { return false };
        let cells = map.bounds.size() / grid.cell_size;
        self.layer.kind == LayerKind::Tiles
            && cells.y > 4.0
            && self.count() as f64 >= cells.element_product()
    }

    fn items(&self) -> Vec<Item> {
        let by_property = |candidate: &Candidate| {
            candidate.is_solid()
                && candidate.own.as_ref().is_some_and(|own| own.basis == Basis::Property)
        };
        let unmarked = self.count_of(|candidate| candidate.own.is_none() && !candidate.has_shapes);
        let marked = self.count_of(|candidate| {
            candidate.is_solid() || candidate.own.is_none() && candidate.has_shapes
        });
        // Where the author marks what is solid one by one, the rest is not.
        let selective = self.count_of(by_property) > 0
            || marked > unmarked && self.layer.kind == LayerKind::Tiles;
        let forced = self.guess.as_ref().is_some_and(|guess| guess.basis == Basis::Override);
        let selective = selective && !forced && !self.is_collision();

        // Beside other solid tiles, the word "platform" must mean one-way.
        let walls = self.count_of(|it| {
            it.is_solid() && it.own.as_ref().is_some_and(|own| own.basis != Basis::Platform)
        });
        let beside_walls = self.is_collision() && unmarked > 0
            || self.layer.kind != LayerKind::Objects && walls > 0;
        let item = |candidate: &Candidate| {
            let mut guess = candidate.guess(self.guess.as_ref(), selective);
            if guess.basis == Basis::Platform
                && candidate.own.is_some()
                && (beside_walls || candidate.is_line)
            {
                guess.role = Role::OneWay;
            }
            Item {
                index: candidate.index,
                count: candidate.count,
                first_cell: candidate.first_cell,
                flips: candidate.flips.clone(),
                guess,
            }
        };
        self.candidates.iter().map(item).collect()
    }
}

impl Candidate {
    fn is_solid(&self) -> bool {
        self.own.as_ref().is_some_and(|own| own.role == Role::Solid)
    }

    fn guess(&self, layer: Option<&Guess>, selective: bool) -> Guess {
        let scenery = layer.is_some_and(|layer| layer.role == Role::Decoration);
        let forced = layer.is_some_and(|layer| layer.basis == Basis::Override);
        // A guess that says only how solid the item is matters less than the layer's role.
        let weak = |own: &Guess| {
            own.role == Role::Solid
                || own.basis == Basis::Denial
                || scenery && (forced || own.role.is_ground())
        };
        match (&self.own, layer) {
            (Some(own), _) if own.basis == Basis::Override || !weak(own) => own.clone(),
            (_, Some(layer)) if forced || layer.role != Role::Solid => layer.clone(),
            (Some(own), _) => own.clone(),
            (None, _) if self.has_shapes => Guess::because(Role::Solid, "collision shapes"),
            (None, Some(layer)) if !selective => layer.clone(),
            (None, Some(_)) => Guess::because(Role::Decoration, "not marked as the solid ones are"),
            (None, None) => Guess::because(Role::Decoration, ""),
        }
    }
}

/// What an object says of itself, with its shape and its other properties considered.
fn classify_object(
    object: &Object,
    layer: Option<&Guess>,
    tiles: &[Option<Guess>],
    classifier: &Classifier,
) -> Option<Guess> {
    let (metadata, own) = (&object.metadata, classifier.own(Subject::Object, &object.metadata, ""));
    let tile = object.sprite.and_then(|sprite| tiles[sprite.cell.tile()?].as_ref());
    if let Some(forced) = own.iter().chain(tile).find(|guess| guess.basis == Basis::Override) {
        return Some(forced.clone());
    }
    let leads_on = || destination(metadata).is_some() || metadata.links().next().is_some();
    let decoration = |why| Some(Guess::because(Role::Decoration, why));
    let is_point = object.outline.bounds().size() == DVec2::ZERO;
    match own.as_ref().or(layer).map(|guess| &guess.role) {
        _ if object.is_text => decoration("text, which is not drawn"),
        _ if own.is_none()
            && destination(metadata).is_some()
            && has_word(metadata, "trigger transition") =>
        {
            Some(Guess::because(Role::Exit, "a trigger that names a level"))
        }
        Some(Role::Exit)
            if !leads_on()
                && metadata
                    .properties
                    .keys()
                    .any(|name| Words::of(name).has("locked open opened key")) =>
        {
            decoration("a door with a lock, which leads to no level")
        }
        Some(Role::Exit) if !leads_on() && has_word(metadata, "teleport teleporter warp") => {
            decoration("a teleport that leads nowhere")
        }
        Some(Role::Solid | Role::OneWay | Role::Ladder) if is_point && own.is_none() => {
            decoration("a point")
        }
        Some(Role::Enemy | Role::MovingPlatform) if matches!(object.outline, Shape::Line(_)) => {
            decoration("a line")
        }
        _ => own,
    }
}

/// The tiles that a layer shows, in order. `counts` has zeros for each [`slot`], and is left so.
fn count_tiles(layer: &Layer, counts: &mut [[u32; 4]]) -> Vec<Candidate> {
    let Content::Grid(grid) = &layer.art.content else { return Vec::new() };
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
    firsts.dedup_by_key(|&mut (_, cell)| cell);
    let candidate = |alike: &[(usize, Cell)]| {
        let taken = alike.iter().flat_map(|&(_, cell)| std::mem::take(&mut counts[slot(cell)]));
        Some(Candidate {
            count: taken.sum::<u32>() as usize,
            index: alike[0].1.tile()?,
            first_cell: alike.iter().map(|&(at, _)| at).min()?,
            flips: alike.iter().map(|(_, cell)| cell.flip()).collect(),
            ..Candidate::default()
        })
    };
    firsts.chunk_by(|a, b| a.1.tile() == b.1.tile()).filter_map(candidate).collect()
}
