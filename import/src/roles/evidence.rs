//! What the map itself shows, where names mislead or say nothing.
//!
//! The layers are compared first. Then the places of the start, the coins, the enemies and the exits
//! show which layers are ground. Last, single tiles and objects are judged. Nothing here changes a
//! role that `[editors]` gave.

use std::path::Path;

use gamma_look::art::{Content, Grid, Paint};
use glam::{DVec2, dvec2};
use itertools::Itertools;

use super::assign::{Item, LayerRoles, leads_on};
use super::classify::Classifier;
use super::words::{Words, destination, has_word, properties_called};
use super::{Basis, Guess, Role};
use crate::map::{LayerKind, Map};
use crate::shape::Rect;

/// How many places are looked at, to learn what is true of most.
const SAMPLE: usize = 16;
/// So many small pictures of one unknown class, all in the air, are taken for coins.
const COINS: usize = 5;

pub(super) fn weigh(layers: &mut [LayerRoles], map: &Map, classifier: &Classifier) {
    drop_misleading_names(layers, map);
    layers.iter_mut().for_each(|roles| guess_unnamed(roles, map, classifier));
    let start = places_of(layers, &[Role::Start]).next();
    find_ground(layers, map, start);
    find_coins(layers, map);
    choose_goal(layers, map, start.unwrap_or(map.bounds.min));
}

impl LayerRoles<'_> {
    fn has_basis(&self, bases: &[Basis]) -> bool {
        self.guess.as_ref().is_some_and(|guess| bases.contains(&guess.basis))
    }

    /// Whether it is a layer of tiles that has its role only by a name such as `Ground`.
    fn is_named_tiles(&self) -> bool {
        let by_name = self.has_basis(&[Basis::Name, Basis::Ambiguous]);
        by_name && self.layer.kind == LayerKind::Tiles && !self.is_collision()
    }

    /// How much of the map's width it could account for, in pixels, if its items lay in a row.
    fn width(&self, test: impl Fn(&Item) -> bool) -> f64 {
        if let Content::Grid(Grid { columns, cell_size, .. }) = &self.layer.art.content {
            return self.count(test).min(*columns) as f64 * cell_size.x;
        }
        let places = self.items.iter().filter(|it| test(it)).flat_map(|it| it.places(self.layer));
        places.map(|area| area.size().x).sum()
    }

    /// Whether an item that passes a test lies in the box between two points.
    fn covers(&self, from: DVec2, to: DVec2, test: impl Fn(&Item) -> bool) -> bool {
        let area = Rect::between(from, to);
        let find = |tile| self.items.binary_search_by_key(&tile, |item| item.index).ok();
        let objects = self.layer.objects.iter().positions(|it| it.solid_bounds().touches(area));
        self.layer.tiles_in(area).filter_map(find).chain(objects).any(|at| test(&self.items[at]))
    }
}

fn is_ground(item: &Item) -> bool {
    item.guess.role.is_ground()
}

/// A point inside each of the first few items that have one of some roles.
fn places_of(layers: &[LayerRoles], wanted: &[Role]) -> impl Iterator<Item = DVec2> {
    let items = layers.iter().flat_map(|roles| roles.items.iter().map(|item| (roles.layer, item)));
    let items = items.filter(|(_, item)| wanted.contains(&item.guess.role));
    // A point is where something's feet are, which is on the edge of the ground.
    items.flat_map(|(layer, item)| item.places(layer)).map(|it| it.center() - DVec2::Y).take(SAMPLE)
}

/// Drops the layers' names that mean something else in this map, and gives each item a role.
fn drop_misleading_names(layers: &mut [LayerRoles], map: &Map) {
    let collision: f64 =
        layers.iter().filter(|it| it.is_collision()).map(|it| it.width(|_| true)).sum();
    let has_named_ground = layers.iter().any(|it| it.is(&Role::Solid) && !it.items.is_empty());
    let has_start = layers.iter().flat_map(|roles| &roles.items).any(|it| it.claims(&Role::Start));
    for roles in layers {
        let is_foreground = roles.is(&Role::Decoration) && roles.has_basis(&[Basis::Ambiguous]);
        let is_named = roles.is_named_tiles() && !roles.is(&Role::Decoration);
        let guess =
            if is_named && roles.is(&Role::Solid) && collision >= roles.width(|_| true) / 2.0 {
                Some(Guess::because(Role::Decoration, "a collision layer says what is solid"))
            } else if is_named && map.is_filled_by(roles.layer, roles.count(|_| true))
                || is_foreground && !has_named_ground
                || has_start && roles.is(&Role::Start) && !roles.has_basis(&[Basis::Override])
            {
                None
            } else {
                roles.guess.clone()
            };
        roles.settle(guess, map);
    }
}

/// Judges what has no role of its own by its properties, or by the name of its picture's file.
fn guess_unnamed(roles: &mut LayerRoles, map: &Map, classifier: &Classifier) {
    let (layer, has_no_role) = (roles.layer, roles.guess.is_none());
    let is_open = has_no_role || roles.is(&Role::Solid) && roles.is_named_tiles();
    for item in roles.items.iter_mut().filter(|it| is_open && it.own.is_none()) {
        let (metadata, object) = (item.metadata(layer, map), layer.objects.get(item.index));
        let has = |row| properties_called(metadata, row).any(|value| !value.leaves().is_empty());
        let tile = object.map_or(Some(item.index), |object| object.sprite?.cell.tile());
        if object.is_some() && item.is_unknown() && (has("route") || has("health")) {
            let size = layer.objects[item.index].outline.bounds().size();
            let role = if has("health") || size.x < 2.0 * size.y.max(1.0) {
                Role::Enemy
            } else {
                Role::MovingPlatform
            };
            item.own = Some(Guess::because(role, "it has a route or health"));
        } else if object.is_some()
            && destination(metadata).is_some()
            && (has("goal") || [metadata, &layer.metadata].iter().any(|it| has_word(it, "trigger")))
        {
            item.own = Some(Guess::because(Role::Exit, "a trigger that names a level"));
        } else if let Some(Paint::Image { image, source: Some(part) }) = tile.map(|it| &map.palette.tiles[it].art.paint)
            && let path = &map.palette.images[*image].path
            // A sheet's name says nothing of each tile, unless it is one row: an animation.
            && classifier.assets.image_file(path).is_some_and(|it| it.size.y == u32::from(part.height))
            && let Some(name) = Path::new(path).file_stem().and_then(|stem| stem.to_str())
            && let Some(role) = classifier.words(name).role()
            && !matches!(role, Role::Decoration | Role::Solid | Role::Crate)
            && layer.kind != LayerKind::AutoTiles
            && (metadata.class.is_empty() || object.is_none())
        {
            item.own = Some(Guess::because(role, format!("its picture is `{name}`")));
        }
    }
    roles.settle(roles.guess.clone(), map);
}

/// Makes art of a solid layer that the start is in front of, and makes solid what it stands on.
fn find_ground(layers: &mut [LayerRoles], map: &Map, start: Option<DVec2>) {
    let things = [Role::Start, Role::Coin, Role::Enemy, Role::Exit];
    let places = places_of(layers, &things).collect_vec();
    let buries = |roles: &LayerRoles, test: fn(&Item) -> bool| {
        2 * places.iter().filter(|&&at| roles.covers(at, at, test)).count() > places.len()
    };
    let holds = |roles: &LayerRoles, depth: f64, test: fn(&Item) -> bool| {
        start.is_some_and(|at| roles.covers(at, at + dvec2(0.0, depth), test))
    };
    for at in 0..layers.len() {
        let is_behind =
            |roles: &LayerRoles| holds(roles, 0.0, is_ground) && buries(roles, is_ground);
        if layers[at].is_named_tiles()
            && is_behind(&layers[at])
            && layers.iter().any(|it| !is_behind(it) && holds(it, 2.0 * map.unit, is_ground))
        {
            layers[at]
                .settle(Some(Guess::because(Role::Decoration, "the start is inside it")), map);
        }
    }

    let depth = map.bounds.size().y;
    let has_ground = layers.iter().any(|roles| roles.items.iter().any(is_ground));
    let is_settled = |it: &LayerRoles| it.is_collision() || holds(it, depth, is_ground);
    if has_ground && (start.is_none() || layers.iter().any(is_settled)) {
        return;
    }
    let likelihood = |roles: &LayerRoles| {
        let (kind, count) = (roles.layer.kind, roles.count(|it| it.own.is_none()));
        let is_full = map.is_filled_by(roles.layer, roles.count(|_| true));
        let is_under = holds(roles, depth, |it| it.own.is_none());
        let fits = is_under && (is_full || !buries(roles, |_| true));
        let is_bare =
            |it: &Item| it.own.is_none() && roles.layer.objects[it.index].sprite.is_none();
        let is_possible = match (&roles.guess, kind) {
            (_, LayerKind::AutoTiles | LayerKind::Image) => false,
            (None, LayerKind::Objects) => fits && roles.width(is_bare) >= map.bounds.size().x / 2.0,
            _ if is_full => {
                !has_ground && fits && !roles.has_basis(&[Basis::Override]) && roles.items.len() > 1
            }
            (None, _) => fits || !has_ground,
            _ => fits && !has_ground && roles.is(&Role::Decoration) && roles.is_named_tiles(),
        };
        let is_unnamed = roles.guess.is_none() && !has_word(&roles.layer.metadata, "inert");
        is_possible.then_some((
            kind == LayerKind::Values,
            !is_full,
            fits,
            is_unnamed,
            kind == LayerKind::Objects,
            count,
        ))
    };
    let ranked = layers.iter().enumerate().filter_map(|(at, roles)| Some((likelihood(roles)?, at)));
    let Some(((_, has_room, fits, ..), best)) = ranked.max() else { return };
    let why = if fits { "the start stands on it" } else { "nothing else is solid" };
    let best = &mut layers[best];
    best.settle(Some(Guess::because(Role::Solid, why)), map);
    // A layer with a tile in every cell has tiles for the air, and things are placed in those.
    let air =
        places.iter().flat_map(|&at| best.layer.tiles_in(Rect::at(at, DVec2::ZERO))).collect_vec();
    for item in
        best.items.iter_mut().filter(|it| !has_room && it.own.is_none() && air.contains(&it.index))
    {
        item.guess = Guess::because(Role::Decoration, "things are placed in it");
    }
}

/// Tiles of gems that lie in a wall are art. If a map has no coins, it may call them something else.
fn find_coins(layers: &mut [LayerRoles], map: &Map) {
    let has_coins = places_of(layers, &[Role::Coin]).next().is_some();
    for at in 0..layers.len() {
        let LayerRoles { layer, items, .. } = &layers[at];
        let meets_ground = |item: &Item, below: f64| {
            let meets = |at: DVec2| {
                layers.iter().any(|it| it.covers(at, at + dvec2(0.0, below), is_ground))
            };
            item.places(layer).all(|area| meets(area.center()))
        };
        let mut changes = Vec::new();
        if layer.kind == LayerKind::Tiles {
            let is_gem =
                |it: &Item| it.guess.role == Role::Coin && it.guess.basis != Basis::Override;
            let gems = items.iter().positions(is_gem).take(SAMPLE);
            let buried = gems.filter(|&item| meets_ground(&items[item], 0.0));
            changes.extend(buried.map(|item| (item, Role::Decoration, "it lies in a wall")));
        }
        let small = layer.objects.iter().zip(items).filter(|(object, item)| {
            let is_small = || object.outline.bounds().size().max_element() <= map.unit;
            !has_coins && item.is_unknown() && object.sprite.is_some() && is_small()
        });
        let classes = small.map(|(object, item)| (&object.metadata.class, item.index)).sorted();
        for (class, alike) in classes.chunk_by(|it| it.0).into_iter().take(SAMPLE) {
            let alike = alike.map(|it| it.1).collect_vec();
            let grounded =
                alike.iter().take(SAMPLE).filter(|&&it| meets_ground(&items[it], 0.75 * map.unit));
            let is_unknown = !class.is_empty() && !Words::of(class).has("inert");
            if is_unknown && alike.len() >= COINS && 2 * grounded.count() < alike.len().min(SAMPLE)
            {
                changes.extend(
                    alike.iter().map(|&it| (it, Role::Coin, "many small things in the air")),
                );
            }
        }
        for (item, role, why) in changes {
            layers[at].items[item].guess = Guess::because(role, why);
        }
    }
}

/// Of the exits that lead nowhere, one that is called a goal beats a door or a flag, and the flag
/// that is farthest from the start beats the other flags.
fn choose_goal(layers: &mut [LayerRoles], map: &Map, start: DVec2) {
    let mut exits = Vec::new();
    for LayerRoles { layer, items, .. } in layers {
        for item in items.iter_mut().filter(|it| it.guess.role == Role::Exit) {
            let (metadata, why) = (item.metadata(layer, map), Words::of(&item.guess.why));
            let named = if item.own.is_some() { metadata } else { &layer.metadata };
            let [is_goal, is_flag] =
                ["goal", "flag"].map(|row| has_word(named, row) || why.has(row));
            let distance =
                item.places(layer).map(|it| it.center().distance(start)).fold(0.0, f64::max);
            let is_open = !leads_on(metadata) && item.guess.basis != Basis::Override;
            exits.extend(is_open.then_some((&mut item.guess, is_goal, is_flag, distance)));
        }
    }
    let has_goal = exits.iter().any(|&(_, is_goal, ..)| is_goal);
    let flags = exits.iter().filter(|&&(_, _, is_flag, _)| is_flag);
    // A flagpole may be several tiles.
    let far = flags.map(|&(.., distance)| distance).fold(0.0, f64::max) - 4.0 * map.unit;
    for (guess, _, is_flag, distance) in exits.into_iter().filter(|&(_, is_goal, ..)| !is_goal) {
        if is_flag && (has_goal || distance < far) {
            *guess = Guess::because(Role::Checkpoint, "a flag that is not the goal");
        } else if has_goal {
            *guess =
                Guess::because(Role::Decoration, "a door that leads nowhere, and is not the goal");
        }
    }
}
