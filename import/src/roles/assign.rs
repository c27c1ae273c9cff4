//! Gives each tile and object of a map its final role.
//!
//! 1. Each layer, and each tile and object in it, is classified by its own metadata. A layer with
//!    parallax is decoration.
//! 2. The layers are compared, and a name that misleads is dropped: `Ground` is only art if
//!    collision layers account for at least half of its width.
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
use crate::map::{Layer, LayerKind, Map, Object, Tile, slot};
use crate::overrides::Subject;
use crate::shape::Shape;

/// An object, or all of a layer's cells that show one tile.
#[derive(Default)]
pub(crate) struct Item {
    /// An index into the layer's objects, or into the palette.
    pub index: usize,
    pub count: usize,
    /// The first of the cells, as an index into the layer's.
    pub first_cell: usize,
    /// The ways in which the cells mirror the tile.
    pub flips: Vec<Flip>,
    /// Its final role.
    pub guess: Guess,
    /// The role that it claims for itself, before its layer is considered.
    own: Option<Guess>,
    has_shapes: bool,
    is_line: bool,
}

impl Item {
    /// Whether it becomes terrain or an entity.
    pub(crate) fn affects_play(&self) -> bool {
        !matches!(self.guess.role, Role::Decoration | Role::Start)
    }

    fn claims(&self, role: &Role) -> bool {
        self.own.as_ref().is_some_and(|own| own.role == *role)
    }

    /// Its own role or its layer's. In a `selective` layer, only what is marked is solid.
    fn guess_within(&self, layer: Option<&Guess>, selective: bool) -> Guess {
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
            (None, None) => Guess::default(),
        }
    }
}

/// One layer's own role, and those that its items claim.
struct LayerRoles<'m> {
    layer: &'m Layer,
    guess: Option<Guess>,
    items: Vec<Item>,
}

/// The items of each layer, with their roles.
pub(crate) fn assign_roles(map: &Map, classifier: &Classifier) -> Vec<Vec<Item>> {
    let classify = |tile: &Tile| classifier.own(Subject::Tile, &tile.metadata, &tile.key);
    let tiles: Vec<_> = map.palette.tiles.iter().map(classify).collect();
    let counts = &mut vec![[0; 4]; slot(Cell::new(tiles.len() as u32, Flip::NONE))];
    let roles_of = |layer| {
        let (guess, mut items) = (classify_layer(layer, classifier), count_tiles(layer, counts));
        for item in &mut items {
            item.own = tiles[item.index].clone();
            item.has_shapes = !map.palette.tiles[item.index].shapes.is_empty();
        }
        items.extend(layer.objects.iter().enumerate().map(|(index, object)| Item {
            index,
            count: 1,
            own: classify_object(object, guess.as_ref(), &tiles, classifier),
            has_shapes: !object.shapes.is_empty(),
            is_line: matches!(object.outline, Shape::Line(_)),
            ..Item::default()
        }));
        LayerRoles { layer, guess, items }
    };
    let mut layers: Vec<_> = map.layers.iter().map(roles_of).collect();
    drop_misleading_names(&mut layers, map);

    layers.iter_mut().for_each(LayerRoles::settle_items);
    if !layers.iter().flat_map(|roles| &roles.items).any(|item| item.guess.role.is_ground())
        && let Some(best) = likeliest_ground(&layers, map)
    {
        layers[best].guess = Some(Guess::because(Role::Solid, "nothing else is solid"));
        layers[best].settle_items();
    }
    layers.into_iter().map(|roles| roles.items).collect()
}

/// Drops the names that mean something else in this map.
fn drop_misleading_names(layers: &mut [LayerRoles], map: &Map) {
    let collision_width: f64 =
        layers.iter().filter(|roles| roles.is_collision()).map(LayerRoles::width).sum();
    let has_named_ground = layers.iter().any(|roles| roles.is(&Role::Solid) && roles.count() > 0);
    let has_start = layers.iter().flat_map(|roles| &roles.items).any(|it| it.claims(&Role::Start));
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

impl LayerRoles<'_> {
    fn is(&self, role: &Role) -> bool {
        self.guess.as_ref().is_some_and(|guess| guess.role == *role)
    }

    fn count(&self) -> usize {
        self.count_of(|_| true)
    }

    fn count_of(&self, test: impl Fn(&Item) -> bool) -> usize {
        self.items.iter().filter(|item| test(item)).map(|item| item.count).sum()
    }

    /// Whether it exists to say what is solid, and not to be seen.
    fn is_collision(&self) -> bool {
        match self.layer.kind {
            LayerKind::Values => self.is(&Role::Solid) || self.any_solid(|_| true),
            _ => self.is(&Role::Solid) && has_word(&self.layer.metadata, COLLISION),
        }
    }

    /// How much of the map's width it could account for, in pixels, if its tiles lay in a row.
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
        let is_full = self.count() as f64 >= cells.element_product();
        self.layer.kind == LayerKind::Tiles && cells.y > 4.0 && is_full
    }

    /// Whether any item claims to be solid, on a basis that passes a test.
    fn any_solid(&self, test: fn(Basis) -> bool) -> bool {
        let mut claims = self.items.iter().filter_map(|item| item.own.as_ref());
        claims.any(|own| own.role == Role::Solid && test(own.basis))
    }

    /// Gives each item its final role.
    fn settle_items(&mut self) {
        let unmarked = self.count_of(|it| it.own.is_none() && !it.has_shapes);
        let marked =
            self.count_of(|it| it.claims(&Role::Solid) || it.own.is_none() && it.has_shapes);
        // Where the author marks what is solid one by one, the rest is not.
        let selective = self.any_solid(|basis| basis == Basis::Property)
            || marked > unmarked && self.layer.kind == LayerKind::Tiles;
        let forced = self.guess.as_ref().is_some_and(|guess| guess.basis == Basis::Override);
        let selective = selective && !forced && !self.is_collision();

        // Beside other solid tiles, the word "platform" must mean one-way.
        let beside_walls = self.is_collision() && unmarked > 0
            || self.layer.kind != LayerKind::Objects && self.any_solid(|it| it != Basis::Platform);
        for item in &mut self.items {
            item.guess = item.guess_within(self.guess.as_ref(), selective);
            let says_platform = item.guess.basis == Basis::Platform && item.own.is_some();
            if says_platform && (beside_walls || item.is_line) {
                item.guess.role = Role::OneWay;
            }
        }
    }
}

/// What a layer says of itself. Parallax makes it decoration, unless `[editors]` says otherwise.
fn classify_layer(layer: &Layer, classifier: &Classifier) -> Option<Guess> {
    let own = classifier.own(Subject::Layer, &layer.metadata, "");
    match own.filter(|_| layer.kind != LayerKind::AutoTiles) {
        Some(forced) if forced.basis == Basis::Override => Some(forced),
        _ if layer.art.parallax != DVec2::ONE => Some(Guess {
            role: Role::Decoration,
            basis: Basis::Override,
            why: "it has parallax".into(),
        }),
        Some(own) if own.why.trim_matches('`') == layer.metadata.name => {
            Some(Guess { why: "the layer's name".into(), ..own })
        }
        own => own.map(|own| Guess { why: format!("{} on the layer", own.why), ..own }),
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
    let is_transition =
        || destination(metadata).is_some() && has_word(metadata, "trigger transition");
    let is_of_lock = |property: &String| Words::of(property).has("locked open opened key");
    let decoration = |why| Some(Guess::because(Role::Decoration, why));
    let is_point = object.outline.bounds().size() == DVec2::ZERO;
    match own.as_ref().or(layer).map(|guess| &guess.role) {
        _ if object.is_text => decoration("text, which is not drawn"),
        _ if own.is_none() && is_transition() => {
            Some(Guess::because(Role::Exit, "a trigger that names a level"))
        }
        Some(Role::Exit) if !leads_on() && metadata.properties.keys().any(is_of_lock) => {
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
fn count_tiles(layer: &Layer, counts: &mut [[u32; 4]]) -> Vec<Item> {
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
    let item = |alike: &[(usize, Cell)]| {
        let taken = alike.iter().flat_map(|&(_, cell)| std::mem::take(&mut counts[slot(cell)]));
        Some(Item {
            count: taken.sum::<u32>() as usize,
            index: alike[0].1.tile()?,
            first_cell: alike.iter().map(|&(at, _)| at).min()?,
            flips: alike.iter().map(|(_, cell)| cell.flip()).collect(),
            ..Item::default()
        })
    };
    firsts.chunk_by(|a, b| a.1.tile() == b.1.tile()).filter_map(item).collect()
}
