//! The usual ways of saying where an enemy patrols, and where a platform travels.

use gamma_engine::Value as FieldValue;
use glam::{DVec2, dvec2};
use itertools::Itertools;

use super::Draft;
use crate::level::Archetype;
use crate::map::Object;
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
        if !is_enemy
            && !matches!(role, Role::Type(name) if Words::of(name).role() == Some(Role::Enemy))
        {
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
            spec = spec
                .or("limit_left", left / self.map.unit)
                .or("limit_right", right / self.map.unit);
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
        let steps: Vec<_> = steps.chain(self.arcade_route(object, area)).collect();
        if steps.is_empty() {
            steps
        } else {
            [here].into_iter().chain(steps.into_iter().skip_while(|step| *step == here)).collect()
        }
    }

    /// The two ends that `boundary_left` and its kin set, in scaled pixels from the map's bottom.
    fn arcade_route(&self, object: &Object, area: Rect) -> Vec<DVec2> {
        let Some((axis, ends)) = boundaries(object) else { return Vec::new() };
        let ends = ends.map(|end| self.arcade_pixel(axis, end, self.arcade_scale));
        let half = area.size()[axis] / 2.0;
        let inset = [ends[0].min(ends[1]) + half, ends[0].max(ends[1]) - half];
        let mut points = vec![area.center(); 2];
        (points[0][axis], points[1][axis]) = inset.into();
        points
    }

    fn arcade_pixel(&self, axis: usize, boundary: f64, scale: f64) -> f64 {
        if axis == 0 { boundary / scale } else { self.map.bounds.max.y - boundary / scale }
    }

    /// The map does not say at what size it is drawn, but objects must start within their boundaries.
    pub(super) fn guess_arcade_scale(&self) -> f64 {
        let objects = self.map.layers.iter().flat_map(|layer| &layer.objects);
        let bounded =
            objects.filter_map(|it| Some((it.outline.bounds().center(), boundaries(it)?)));
        let bounded: Vec<_> = bounded.collect();
        let strays = |scale: f64| {
            let outside = bounded.iter().filter(|&&(center, (axis, ends))| {
                let [one, other] =
                    ends.map(|end| self.arcade_pixel(axis, end, scale) - center[axis]);
                one * other > 0.0
            });
            outside.count()
        };
        ARCADE_SCALES.into_iter().min_by_key(|&scale| strays(scale)).unwrap_or(1.0)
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

fn boundaries(object: &Object) -> Option<(usize, [f64; 2])> {
    let side = |side| object.metadata.property(side)?.number();
    let pair = |axis, low, high| Some((axis, [side(low)?, side(high)?]));
    pair(0, "boundary_left", "boundary_right")
        .or_else(|| pair(1, "boundary_bottom", "boundary_top"))
}
