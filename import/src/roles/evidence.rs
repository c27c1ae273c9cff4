//! What the map itself shows, where names mislead or say nothing.
//!
//! The layers are compared first. Then the places of the start, the coins, the enemies and the exits
//! show which layers are ground. Last, single tiles and objects are judged. Nothing here changes a
//! role that `[editors]` gave.

use std::collections::HashSet;
use std::path::Path;

use gamma_engine::{folded, same_name};
use gamma_look::art::Paint;
use glam::{DVec2, dvec2};
use itertools::Itertools;

use super::assign::{Item, LayerRoles};
use super::classify::Classifier;
use super::words::{Words, destination, has_word, leads_on, properties_called};
use super::{Basis, Guess, Role};
use crate::map::{Layer, LayerKind, Map, Object};
use crate::metadata::{Metadata, Value};
use crate::shape::Rect;

/// How many places are looked at, to learn what is true of most.
const SAMPLE: usize = 16;
/// So many small pictures of one unknown class, all in the air, are taken for coins.
const COINS: usize = 5;

pub(super) fn weigh(layers: &mut [LayerRoles], map: &Map, classifier: &Classifier) {
    drop_misleading_names(layers, map);
    for LayerRoles { layer, guess, items } in &mut *layers {
        let is_ground = |it: &Guess| it.role == Role::Solid && !it.is_forced();
        // Slighter evidence counts in a layer that has no role, and among tiles of ground.
        let is_open = guess.as_ref().is_none_or(|it| is_ground(it) && layer.objects.is_empty());
        for item in items.iter_mut().filter(|it| is_open && it.own.is_none()) {
            item.own = by_properties(item, layer)
                .or_else(|| by_picture(item, layer, map, classifier))
                .or_else(|| as_sensor(item.metadata(layer, map), classifier));
        }
    }
    layers.iter_mut().for_each(|roles| roles.settle(roles.guess.clone(), map));
    let start = places_of(layers, &[Role::Start]).next();
    find_ground(layers, map, start);
    find_coins(layers, map);
    find_gates(layers);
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
        if let Some(grid) = self.layer.grid() {
            return self.count(test).min(grid.columns) as f64 * grid.cell_size.x;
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

/// Drops the layers' names that mean something else in this map.
fn drop_misleading_names(layers: &mut [LayerRoles], map: &Map) {
    let collision: f64 =
        layers.iter().filter(|it| it.is_collision()).map(|it| it.width(|_| true)).sum();
    let has_named_ground = layers.iter().any(|it| it.is(&Role::Solid) && !it.items.is_empty());
    let has_start = layers.iter().flat_map(|roles| &roles.items).any(|it| it.claims(&Role::Start));
    for roles in layers {
        let is_foreground = roles.is(&Role::Decoration) && roles.has_basis(&[Basis::Ambiguous]);
        let is_named = roles.is_named_tiles() && !roles.is(&Role::Decoration);
        let is_bare =
            |it: &Item| it.own.is_none() && it.metadata(roles.layer, map).class.is_empty();
        let is_mostly_bare = || roles.count(is_bare) > roles.count(|it| it.claims(&Role::Solid));
        if is_named && roles.is(&Role::Solid) && collision >= roles.width(|_| true) / 2.0 {
            roles.guess =
                Some(Guess::because(Role::Decoration, "a collision layer says what is solid"));
        } else if roles.guess.is_none() && roles.is_collision() && is_mostly_bare() {
            roles.guess = Some(Guess::because(Role::Solid, "most of the IntGrid has no name"));
        } else if is_named && map.is_filled_by(roles.layer, roles.count(|_| true))
            || is_foreground && !has_named_ground
            || has_start && roles.is(&Role::Start) && !roles.has_basis(&[Basis::Override])
        {
            roles.guess = None;
        }
    }
}

/// What the properties of an object with no role suggest.
fn by_properties(item: &Item, layer: &Layer) -> Option<Guess> {
    let Object { metadata, outline, .. } = layer.objects.get(item.index)?;
    let has = |row| properties_called(metadata, row).any(|value| !value.leaves().is_empty());
    let is_trigger = || [metadata, &layer.metadata].iter().any(|it| has_word(it, "trigger"));
    if destination(metadata).is_some() && (has("goal") || is_trigger()) {
        return Some(Guess::because(Role::Exit, "a trigger that names a level"));
    }
    let size = outline.bounds().size();
    let is_wide = size.x >= 2.0 * size.y.max(1.0) && !has("health");
    let role = if is_wide { Role::MovingPlatform } else { Role::Enemy };
    (has("route") || has("health")).then(|| Guess::because(role, "it has a route or health"))
}

/// Physics engines mark a tile that is touched, but does not block, as a sensor or a trigger.
fn as_sensor(metadata: &Metadata, classifier: &Classifier) -> Option<Guess> {
    let mut properties = metadata.properties.iter();
    let (name, _) =
        properties.find(|(name, it)| classifier.words(name).is("sensor") && it.is_on())?;
    let why = format!("the property `{name}`").into();
    Some(Guess { role: Role::Decoration, basis: Basis::Denial, why })
}

/// What the name of a picture's file suggests. A sheet's says nothing of each tile, unless it is
/// one row, which is an animation.
fn by_picture(item: &Item, layer: &Layer, map: &Map, classifier: &Classifier) -> Option<Guess> {
    let tile = match layer.objects.get(item.index) {
        Some(object) => object.sprite.filter(|_| object.metadata.class.is_empty())?.cell.tile()?,
        None => Some(item.index).filter(|_| layer.kind == LayerKind::Tiles)?,
    };
    let Paint::Image { image, source } = map.palette.tiles[tile].art.paint else { return None };
    let path = &map.palette.images[image].path;
    let is_row = classifier.assets.image_file(path)?.size.y == u32::from(source?.height);
    let name = Path::new(is_row.then_some(path)?).file_stem()?.to_str()?;
    let role = classifier.words(name).role()?;
    let has_effect = !matches!(role, Role::Decoration | Role::Solid | Role::Crate);
    has_effect.then(|| Guess::because(role, format!("its picture is `{name}`")))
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
    let is_behind = |it: &LayerRoles| holds(it, 0.0, is_ground) && buries(it, is_ground);
    if layers.iter().any(|it| holds(it, 2.0 * map.unit, is_ground) && !is_behind(it)) {
        for roles in layers.iter_mut().filter(|it| it.is_named_tiles() && is_behind(it)) {
            roles.settle(Some(Guess::because(Role::Decoration, "the start is inside it")), map);
        }
    }

    let depth = map.bounds.size().y;
    let has_ground = layers.iter().any(|roles| roles.items.iter().any(is_ground));
    let is_settled = |it: &LayerRoles| it.is_collision() || holds(it, depth, is_ground);
    if has_ground && (start.is_none() || layers.iter().any(is_settled)) {
        return;
    }
    let likelihood = |it: &LayerRoles| {
        let (kind, is_full) = (it.layer.kind, map.is_filled_by(it.layer, it.count(|_| true)));
        let fits = holds(it, depth, |it| it.own.is_none()) && (is_full || !buries(it, |_| true));
        let is_bare = |of: &Item| of.own.is_none() && it.layer.objects[of.index].sprite.is_none();
        let is_last_hope = fits && !has_ground && !it.has_basis(&[Basis::Override]);
        let is_possible = match (&it.guess, kind) {
            (_, LayerKind::AutoTiles | LayerKind::Image) => false,
            (None, LayerKind::Objects) => fits && it.width(is_bare) >= map.bounds.size().x / 2.0,
            _ if is_full => is_last_hope && it.items.len() > 1,
            (None, _) => fits || !has_ground,
            _ => is_last_hope && it.is(&Role::Decoration) && it.is_named_tiles(),
        };
        let is_unnamed = it.guess.is_none() && !has_word(&it.layer.metadata, "inert");
        // The most telling comes first.
        let merits =
            [kind == LayerKind::Values, !is_full, fits, is_unnamed, kind == LayerKind::Objects];
        is_possible.then(|| (merits, it.count(|it| it.own.is_none())))
    };
    let ranked = layers.iter_mut().filter_map(|roles| Some((likelihood(roles)?, roles)));
    let Some((([_, has_room, fits, ..], _), best)) = ranked.max_by_key(|it| it.0) else { return };
    let why = if fits { "the start stands on it" } else { "nothing else is solid" };
    best.settle(Some(Guess::because(Role::Solid, why)), map);
    // A layer with a tile in every cell has tiles for the air, and things are placed in those.
    let air = places.iter().flat_map(|&at| best.layer.tiles_in(Rect::between(at, at)));
    let air = air.filter(|_| !has_room).collect_vec();
    for item in best.items.iter_mut().filter(|it| it.own.is_none() && air.contains(&it.index)) {
        item.guess = Guess::because(Role::Decoration, "things are placed in it");
    }
}

/// Tiles of gems that lie in a wall are art, and so is a layer of boxes that all do. If a map has no
/// coins, it may call them something else.
fn find_coins(layers: &mut [LayerRoles], map: &Map) {
    let has_coins = places_of(layers, &[Role::Coin]).next().is_some();
    for at in 0..layers.len().min(4 * SAMPLE) {
        let LayerRoles { layer, items, .. } = &layers[at];
        let is_over_ground = |item: usize, depth: f64| {
            let meets =
                |at| layers.iter().any(|it| it.covers(at, at + DVec2::Y * depth, is_ground));
            items[item].places(layer).map(Rect::center).all(meets)
        };
        let is_gem = |it: &Item| it.guess.role == Role::Coin && !it.guess.is_forced();
        let gems = items.iter().positions(|it| layer.kind == LayerKind::Tiles && is_gem(it));
        let mut buried = gems.take(SAMPLE).filter(|&item| is_over_ground(item, 0.0)).collect_vec();
        // Bare boxes that are drawn over solid tiles mark the blocks that hold coins.
        let boxes = layer.objects.iter().zip(items).positions(|(it, item)| {
            let is_box = it.sprite.is_none() && it.outline.bounds().size() != DVec2::ZERO;
            is_box && is_gem(item) && item.own.is_none()
        });
        if boxes.clone().take(SAMPLE).all(|item| is_over_ground(item, 0.0)) {
            buried.extend(boxes);
        }

        let small = layer.objects.iter().zip(items).filter(|(object, item)| {
            let is_small = || object.outline.bounds().size().max_element() <= map.unit;
            !has_coins && item.is_unknown() && object.sprite.is_some() && is_small()
        });
        let mut classes = small.map(|(it, item)| (&it.metadata.class, item.index)).into_group_map();
        classes.retain(|class, alike| {
            alike.len() >= COINS && !class.is_empty() && !Words::of(class).has("inert")
        });
        let floats = |alike: &Vec<usize>| {
            let grounded = alike[..COINS].iter().filter(|&&it| is_over_ground(it, 0.75 * map.unit));
            grounded.count() <= COINS / 2
        };
        let coins = classes.into_values().sorted().take(SAMPLE).filter(floats).concat();
        let mut set =
            |item: usize, role, why| layers[at].items[item].guess = Guess::because(role, why);
        buried.into_iter().for_each(|it| set(it, Role::Decoration, "it lies in a wall"));
        coins.into_iter().for_each(|it| set(it, Role::Coin, "many small things in the air"));
    }
}

/// What a key or a switch `opens` is a gate, if it would otherwise be nothing. So is a door that
/// leads nowhere, if a switch links to it.
fn find_gates(layers: &mut [LayerRoles]) {
    let objects = || layers.iter().flat_map(|roles| roles.layer.objects.iter().zip(&roles.items));
    let opened = objects().filter_map(|it| it.0.metadata.property("opens")).flat_map(Value::leaves);
    let opened: HashSet<_> = opened.filter_map(|it| it.text().or(it.link())).collect();
    let switches = objects().filter(|(_, item)| same_name(item.guess.role.name(), "switch"));
    let switched: HashSet<_> = switches.flat_map(|(it, _)| it.metadata.links()).collect();
    for LayerRoles { layer, items, .. } in layers {
        for (Object { key, metadata, .. }, item) in layer.objects.iter().zip(items) {
            let is_gate = match item.guess.role {
                Role::Decoration => {
                    [key, &metadata.name].iter().any(|it| !it.is_empty() && opened.contains(&***it))
                }
                Role::Exit if switched.contains(&**key) => {
                    !leads_on(metadata) && !has_word(metadata, "goal")
                }
                _ => false,
            };
            if is_gate && !item.guess.is_forced() {
                item.guess = Guess::because(Role::Type("gate".into()), "something opens it");
            }
        }
    }
}

/// An exit that names no destination.
struct Candidate<'a> {
    guess: &'a mut Guess,
    is_goal: bool,
    is_flag: bool,
    /// It has a key of its own, as `red door` has `red key`.
    is_locked: bool,
    /// From the start, in pixels.
    distance: f64,
}

/// Of the exits that lead nowhere, one that is called a goal beats a door or a flag, and the flag
/// that is farthest from the start beats the other flags.
fn choose_goal(layers: &mut [LayerRoles], map: &Map, start: DVec2) {
    let (mut exits, mut locked) = (Vec::new(), HashSet::new());
    for LayerRoles { layer, items, .. } in &*layers {
        let coins = items.iter().filter(|it| it.guess.role == Role::Coin);
        let names = coins.map(|it| it.named_by(layer, map).label()).dedup().map(folded);
        let keys = names.filter(|it| it.contains("key") && !matches!(&**it, "key" | "keys"));
        locked.extend(keys.map(|it| it.replace("key", "door")));
    }
    for LayerRoles { layer, items, .. } in layers {
        for item in items.iter_mut().filter(|it| it.guess.role == Role::Exit) {
            if item.guess.is_forced() || leads_on(item.metadata(layer, map)) {
                continue;
            }
            let (named, why) = (item.named_by(layer, map), Words::of(&item.guess.why));
            let has = |row| has_word(named, row) || why.has(row);
            let distances = item.places(layer).map(|it| it.center().distance(start));
            exits.push(Candidate {
                is_goal: has("goal"),
                is_flag: has("flag"),
                is_locked: locked.contains(&*folded(named.label())),
                distance: distances.fold(0.0, f64::max),
                guess: &mut item.guess,
            });
        }
    }
    let has_goal = exits.iter().any(|it| it.is_goal);
    let flags = exits.iter().filter(|it| it.is_flag);
    // A flagpole may be several tiles.
    let far = flags.map(|it| it.distance).fold(0.0, f64::max) - 4.0 * map.unit;
    for exit in exits.into_iter().filter(|it| !it.is_goal) {
        if exit.is_flag && (has_goal || exit.distance < far) {
            *exit.guess = Guess::because(Role::Checkpoint, "a flag that is not the goal");
        } else if has_goal || exit.is_locked {
            *exit.guess = Guess::because(Role::Decoration, "a door that is not the goal");
        }
    }
}
