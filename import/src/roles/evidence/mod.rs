//! What the map itself shows, where names mislead or say nothing.
//!
//! The start is found first, since it shows which layers are ground. The ground then shows what
//! floats, what stands and what is buried. The goal comes last, since it may be whatever is left.
//! Nothing here changes a role that `[editors]` gave.

mod exits;
mod ground;
mod things;

use glam::DVec2;
use itertools::Itertools;

use super::Role;
use super::assign::{Item, LayerRoles, claims};
use super::classify::Classifier;
use crate::map::Map;
use crate::shape::Rect;

/// How many places, names or layers are looked at, to learn what is true of most.
const SAMPLE: usize = 16;

/// The items of each layer, with their roles.
pub(crate) fn assign_roles(map: &Map, classifier: &Classifier) -> Vec<Vec<Item>> {
    let layers = &mut claims(map, classifier);
    ground::drop_misleading_names(layers, map);
    for roles in &mut *layers {
        things::add_hints(roles, map, classifier);
        roles.settle(roles.guess.clone(), map);
    }
    things::find_start(layers, map);
    let start = places_of(layers, &[Role::Start]).next();
    ground::find_art(layers, map, start);
    ground::find_ground(layers, map, start);
    things::find_buried_coins(layers, map);
    things::find_coins_and_enemies(layers, map);
    exits::choose(layers, map, start.unwrap_or(map.bounds.min));
    exits::find_unnamed_goal(layers, map, start.unwrap_or(map.bounds.min));
    layers.drain(..).map(|roles| roles.items).collect()
}

impl LayerRoles<'_> {
    /// Whether an item that passes a test lies in the box between two points.
    fn covers(&self, from: DVec2, to: DVec2, test: impl Fn(&Item) -> bool) -> bool {
        let area = Rect::between(from, to);
        let find = |tile| self.items.binary_search_by_key(&tile, |item| item.index).ok();
        let objects = self.layer.objects.iter().positions(|it| it.solid_bounds().touches(area));
        self.layer.tiles_in(area).filter_map(find).chain(objects).any(|at| test(&self.items[at]))
    }

    /// A point inside each of the first few items that pass a test.
    fn points(&self, test: impl Fn(&Item) -> bool) -> impl Iterator<Item = DVec2> {
        let places =
            self.items.iter().filter(move |it| test(it)).flat_map(|it| it.places(self.layer));
        // A point object is where something's feet are, which is on the edge of the ground.
        places.map(|it| it.center() - DVec2::Y).take(SAMPLE)
    }
}

impl Item {
    /// Whether it has a role, and `[editors]` did not give it.
    fn is_guessed(&self, role: Role) -> bool {
        self.guess.role == role && !self.guess.is_forced()
    }
}

fn has_any(layers: &[LayerRoles], role: Role) -> bool {
    layers.iter().flat_map(|roles| &roles.items).any(|item| item.guess.role == role)
}

fn is_ground(item: &Item) -> bool {
    item.guess.role.is_ground()
}

/// A point inside each of the first few items that have one of some roles.
fn places_of(layers: &[LayerRoles], wanted: &[Role]) -> impl Iterator<Item = DVec2> {
    layers.iter().flat_map(|roles| roles.points(|it| wanted.contains(&it.guess.role))).take(SAMPLE)
}

/// Whether more than half of some places pass a test.
fn most<T>(places: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> bool {
    places.into_iter().map(|it| if test(it) { 1 } else { -1 }).sum::<i32>() > 0
}
