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

use super::assign::{LayerRoles, claims};
use super::{Classifier, Item, Role};
use crate::map::Map;
use crate::shape::Rect;

/// How many places, names or layers are looked at, to learn what is true of most.
const SAMPLE: usize = 16;

/// The items of a map with their roles, layer by layer.
pub(crate) fn assign_roles<'m>(map: &'m Map, classifier: &Classifier) -> Vec<Item<'m>> {
    let layers = &mut claims(map, classifier);
    ground::drop_misleading_names(layers, map);
    for roles in &mut *layers {
        things::add_hints(roles, classifier);
        roles.settle(roles.guess.clone());
    }
    things::find_start(layers);
    let start = points(items(layers).filter(|it| it.guess.role == Role::Start)).first().copied();
    ground::find_art(layers, map, start);
    ground::find_ground(layers, map, start);
    things::find_buried_coins(layers, map);
    things::find_coins_and_enemies(layers);
    exits::choose(layers, map, start.unwrap_or(map.bounds.min));
    exits::find_unnamed_goal(layers, map, start.unwrap_or(map.bounds.min));
    layers.drain(..).flat_map(|roles| roles.items).collect()
}

impl LayerRoles<'_> {
    /// Whether an item that passes a test lies in the box between two points.
    fn covers(&self, from: DVec2, to: DVec2, test: impl Fn(&Item) -> bool) -> bool {
        let area = Rect::between(from, to);
        let find = |tile| self.items.binary_search_by_key(&tile, |item| item.index).ok();
        let objects = self.layer.objects.iter().positions(|it| it.solid_bounds().touches(area));
        self.layer.tiles_in(area).filter_map(find).chain(objects).any(|at| test(&self.items[at]))
    }
}

fn items<'a, 'm>(layers: &'a [LayerRoles<'m>]) -> impl Iterator<Item = &'a Item<'m>> {
    layers.iter().flat_map(|roles| &roles.items)
}

fn has_any(layers: &[LayerRoles], role: Role) -> bool {
    items(layers).any(|item| item.guess.role == role)
}

fn is_ground(item: &Item) -> bool {
    matches!(item.guess.role, Role::Solid | Role::OneWay)
}

/// A point inside each of the first few items.
fn points<'a>(items: impl Iterator<Item = &'a Item<'a>>) -> Vec<DVec2> {
    // A point object is where something's feet are, which is on the edge of the ground.
    items.flat_map(Item::places).map(|it| it.center() - DVec2::Y).take(SAMPLE).collect()
}

/// Whether more than half of some places pass a test.
fn most<T>(places: &[T], test: impl Fn(&T) -> bool) -> bool {
    2 * places.iter().filter(|it| test(it)).count() > places.len()
}
