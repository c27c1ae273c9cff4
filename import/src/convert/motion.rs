//! The usual ways of saying where an enemy patrols, and where a platform travels.

use std::iter::repeat;

use glam::DVec2;
use itertools::Itertools;

use super::Draft;
use crate::level::Archetype;
use crate::map::{Map, Object};
use crate::metadata::{Metadata, Value};
use crate::roles::words::{Words, has_word};
use crate::roles::{Item, Role};
use crate::shape::{Rect, Shape};

/// The sizes at which Arcade games draw their maps, and so measure their `boundary_` properties.
const ARCADE_SCALES: [f64; 6] = [1.0, 0.5, 0.25, 2.0, 3.0, 4.0];

impl Draft<'_> {
    /// Adds a path or the limits of a patrol. Gives the entity's box, which a patrol may narrow.
    pub(super) fn add_motion(&self, to: &mut Archetype, item: &Item, mut area: Rect) -> Rect {
        let (mut route, mut spec) = (self.route(item, area), std::mem::take(&mut to.spec));
        let (role, size) = (&item.guess.role, area.size());
        let is_called_one = |name| Words::of(name).role() == Some(Role::Enemy);
        let is_enemy =
            *role == Role::Enemy || matches!(role, Role::Type(name) if is_called_one(name));
        // A patrol goes only left and right.
        let flies = has_word(item.metadata, "flyer");
        if !is_enemy || flies && !route.iter().map(|point| point.y).all_equal() {
            let corner = |&it: &DVec2| self.map.corner(area.moved(it - area.center())).to_array();
            let path = route.iter().map(corner).collect_vec();
            to.spec = if path.len() > 1 { spec.or("path", path) } else { spec };
            return area;
        }
        // A long, bare rectangle is the stretch that its enemy walks.
        if *role == Role::Enemy && route.is_empty() && item.is_bare() && size.x >= 3.0 * size.y {
            route = [-0.5, 0.5].map(|side| area.center() + side * (size.x - size.y)).into();
            area = Rect::standing(area.feet(), DVec2::splat(size.y));
        }
        if flies {
            spec = spec.or("gravity", 0);
        }
        let limits = route.iter().map(|point| point.x / self.map.unit).minmax();
        if let Some((left, right)) = limits.into_option() {
            spec = spec.or("limit_left", left).or("limit_right", right);
        }
        let has = |limit| spec.get(limit).is_some_and(|it| it.as_number().is_some());
        if *role == Role::Enemy && (has("limit_left") || has("limit_right")) {
            to.types = vec!["patrol_enemy".into()];
        }
        to.spec = spec;
        area
    }

    /// Where the centre of a box goes, from where it is now; nothing if it stays.
    pub(super) fn route(&self, item: &Item, area: Rect) -> Vec<DVec2> {
        let (here, unit, mut steps) = (area.center(), self.map.unit, Vec::new());
        let moves = matches!(item.guess.role, Role::Enemy | Role::MovingPlatform);
        let is_route = |name: Words| name.has("route") || moves && name.has("route_end");
        let values = item.metadata.properties.iter().flat_map(|it| repeat(it.0).zip(it.1.leaves()));
        for (_, place) in values.filter(|(name, it)| it.is_place() && is_route(Words::of(name))) {
            let linked = place.link().and_then(|key| Some(&self.object(key)?.outline));
            steps.extend(match (place, linked) {
                // A point names a cell, so only whole cells of the way to it count.
                (Value::Point(at), _) => vec![here + ((*at - here) / unit).trunc() * unit],
                (_, Some(Shape::Box(it))) if it.size() == DVec2::ZERO => vec![it.center()],
                (_, Some(Shape::Box(_)) | None) => continue,
                // A line's shape is moved to start here.
                (_, Some(Shape::Line(points) | Shape::Polygon(points))) => {
                    points.iter().map(|point| here + *point - points[0]).collect()
                }
            });
        }
        // Its edges keep within its `boundary_` properties.
        if let Some((axis, [low, high])) = boundaries(item.metadata, self.arcade_scale, self.map) {
            let (half, mut ends) = (area.size()[axis] / 2.0, [here; 2]);
            (ends[0][axis], ends[1][axis]) = (low + half, high - half);
            steps.extend(ends);
        }
        let first = steps.first().map(|_| here);
        first.into_iter().chain(steps.into_iter().skip_while(|step| *step == here)).collect()
    }
}

/// A map does not say at what size it is drawn, but objects must start within their boundaries.
pub(super) fn arcade_scale(map: &Map) -> f64 {
    let strays = |object: &Object, scale| {
        let (axis, [low, high]) = boundaries(&object.metadata, scale, map)?;
        Some(!(low..=high).contains(&object.outline.bounds().center()[axis]))
    };
    let bounded = map.objects().filter(|object| strays(object, 1.0).is_some()).collect_vec();
    let misfits =
        |&scale: &f64| bounded.iter().filter(|it| strays(it, scale) == Some(true)).count();
    ARCADE_SCALES.into_iter().min_by_key(misfits).unwrap_or(1.0)
}

/// The axis of an object's `boundary_` properties, and their pixels in order. Arcade measures them
/// at its own scale, and up from the map's bottom.
fn boundaries(of: &Metadata, scale: f64, map: &Map) -> Option<(usize, [f64; 2])> {
    let side = |side| Some(of.property(side)?.number()? / scale);
    let height = |name| side(name).map(|it| map.bounds.max.y - it);
    let across = side("boundary_left").zip(side("boundary_right")).map(|ends| (0, ends));
    let (axis, (a, b)) =
        across.or_else(|| Some((1, (height("boundary_bottom")?, height("boundary_top")?))))?;
    Some((axis, [a.min(b), a.max(b)]))
}
