//! The usual ways of saying where an enemy patrols, and where a platform travels.

use gamma_engine::Value as FieldValue;
use glam::{DVec2, dvec2};
use itertools::Itertools;

use super::Draft;
use crate::level::Archetype;
use crate::map::{Map, Object};
use crate::metadata::Value;
use crate::roles::Role;
use crate::roles::words::{Words, has_word};
use crate::shape::{Rect, Shape};

/// The sizes at which Arcade games draw their maps, and so measure their `boundary_` properties.
const ARCADE_SCALES: [f64; 6] = [1.0, 0.5, 0.25, 2.0, 3.0, 4.0];

impl Draft {
    /// Adds a path or the limits of a patrol. Gives the entity's box, which a patrol may narrow.
    pub(super) fn add_motion(
        &self,
        archetype: &mut Archetype,
        object: &Object,
        role: &Role,
        mut area: Rect,
    ) -> Rect {
        let mut route = self.route(object, role, area);
        let mut spec = std::mem::take(&mut archetype.spec);
        let is_enemy = *role == Role::Enemy;
        let is_called_one = |name| Words::of(name).role() == Some(Role::Enemy);
        if !is_enemy && !matches!(role, Role::Type(name) if is_called_one(name)) {
            let corner = |center: &DVec2| {
                self.terrain.units.corner(area.moved(*center - area.center())).to_array()
            };
            let path: Vec<_> = route.iter().map(corner).collect();
            archetype.spec = if path.len() > 1 { spec.or("path", path) } else { spec };
            return area;
        }
        // A long, bare rectangle is the stretch that its enemy walks.
        let size = area.size();
        if is_enemy && route.is_empty() && object.sprite.is_none() && size.x >= 3.0 * size.y {
            let reach = dvec2(0.5 * (size.x - size.y), 0.0);
            route = vec![area.center() - reach, area.center() + reach];
            area = Rect::standing(area.feet(), DVec2::splat(size.y));
        }
        if has_word(&object.metadata, "flyer") {
            spec = spec.or("gravity", 0);
        }
        if let Some((left, right)) = route.iter().map(|point| point.x).minmax().into_option() {
            let unit = self.map.unit;
            spec = spec.or("limit_left", left / unit).or("limit_right", right / unit);
        }
        let has = |limit| spec.get(limit).and_then(FieldValue::as_number).is_some();
        if is_enemy && (has("limit_left") || has("limit_right")) {
            archetype.types = vec!["patrol_enemy".into()];
        }
        archetype.spec = spec;
        area
    }

    /// Where the centre of a box goes, from where it is now; nothing if it stays.
    pub(super) fn route(&self, object: &Object, role: &Role, area: Rect) -> Vec<DVec2> {
        let here = area.center();
        let moves = matches!(role, Role::Enemy | Role::MovingPlatform);
        let is_route = |name: Words| name.has("route") || moves && name.has("route_end");
        let routes = object.metadata.properties.iter().filter(|(name, value)| {
            value.leaves().iter().any(|leaf| leaf.is_place()) && is_route(Words::of(name))
        });
        let steps = routes.flat_map(|(_, value)| value.leaves()).flat_map(|leaf| match leaf {
            // A point names a cell, so only whole cells of the way to it count.
            Value::Point(point) => {
                vec![here + ((*point - here) / self.map.unit).trunc() * self.map.unit]
            }
            Value::Link(key) => {
                self.object(key).map_or(Vec::new(), |target| follow(&target.outline, here))
            }
            _ => Vec::new(),
        });
        let mut steps = steps.chain(self.arcade_route(object, area)).peekable();
        let first = steps.peek().map(|_| here);
        first.into_iter().chain(steps.skip_while(|step| *step == here)).collect()
    }

    /// The route between an object's `boundary_` properties, which its edges keep within.
    fn arcade_route(&self, object: &Object, area: Rect) -> Vec<DVec2> {
        let ends = boundaries(object, self.arcade_scale, &self.map);
        let Some((axis, [low, high])) = ends else { return Vec::new() };
        let (half, mut points) = (area.size()[axis] / 2.0, vec![area.center(); 2]);
        (points[0][axis], points[1][axis]) = (low + half, high - half);
        points
    }
}

/// The route to a linked object: a point itself, or a line's shape moved to start at `here`.
fn follow(target: &Shape, here: DVec2) -> Vec<DVec2> {
    match target {
        Shape::Box(area) if area.size() == DVec2::ZERO => vec![area.center()],
        Shape::Box(_) => Vec::new(),
        Shape::Line(points) | Shape::Polygon(points) => {
            points.iter().map(|point| here + *point - points[0]).collect()
        }
    }
}

/// A map does not say at what size it is drawn, but objects must start within their boundaries.
pub(super) fn arcade_scale(map: &Map) -> f64 {
    let objects = map.layers.iter().flat_map(|layer| &layer.objects);
    let bounded = objects.filter(|it| boundaries(it, 1.0, map).is_some()).collect_vec();
    let strays = |object: &Object, scale| {
        let center = object.outline.bounds().center();
        let ends = boundaries(object, scale, map);
        ends.is_some_and(|(axis, [low, high])| !(low..=high).contains(&center[axis]))
    };
    let misfits = |&scale: &f64| bounded.iter().filter(|it| strays(it, scale)).count();
    ARCADE_SCALES.into_iter().min_by_key(misfits).unwrap_or(1.0)
}

/// The axis of an object's `boundary_` properties, and their pixels in order. Arcade measures them
/// at its own scale, and up from the map's bottom.
fn boundaries(object: &Object, scale: f64, map: &Map) -> Option<(usize, [f64; 2])> {
    let side = |side| Some(object.metadata.property(side)?.number()? / scale);
    let height = |name| side(name).map(|it| map.bounds.max.y - it);
    let across = side("boundary_left").zip(side("boundary_right")).map(|ends| (0, ends));
    let (axis, (a, b)) =
        across.or_else(|| Some((1, (height("boundary_bottom")?, height("boundary_top")?))))?;
    Some((axis, [a.min(b), a.max(b)]))
}
