//! Finds room in a map for the character.
//!
//! A marked place that is blocked moves by the least distance that leaves it flush with an obstacle,
//! preferring upwards. With no marked place, the tops of the ground are tried from the left. A place
//! that is given overlaps nothing solid or deadly.

use glam::{DVec2, dvec2};
use itertools::Itertools;
use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};

use super::terrain::Material;
use super::{Draft, Entity};
use crate::map::Map;
use crate::shape::Rect;

/// Units from the left edge within which a start is looked for, before the whole map is.
const FIRST_LOOK: f64 = 24.0;
/// How many places are tried before a map is taken to have nowhere to stand.
const TRIES: usize = 400;

/// Boxes that can be found by where they are.
pub(super) struct BoxIndex(Vec<Rect>, StaticAABB2DIndex<f64>);

impl BoxIndex {
    pub(super) fn new(boxes: Vec<Rect>) -> Self {
        let mut index = StaticAABB2DIndexBuilder::new(boxes.len());
        boxes.iter().for_each(|Rect { min, max }| _ = index.add(min.x, min.y, max.x, max.y));
        Self(boxes, index.build().expect("as many boxes were added as were promised"))
    }

    /// Those that touch a box.
    pub(super) fn near(&self, Rect { min, max }: Rect) -> impl Iterator<Item = Rect> {
        self.1.query_iter(min.x, min.y, max.x, max.y).map(|at| self.0[at])
    }
}

/// The obstacles in one level.
pub(super) struct Obstacles<'a> {
    draft: &'a Draft<'a>,
    /// Those that are not cells of the grid.
    boxes: BoxIndex,
}

fn blocks(material: Material) -> bool {
    matches!(material, Material::Solid | Material::Deadly)
}

impl<'a> Obstacles<'a> {
    pub(super) fn of(draft: &'a Draft) -> Self {
        let terrain = draft.terrain.boxes.iter().filter(|it| blocks(draft.terrain.material(it.0)));
        let is_in_the_way =
            |it: &&Entity| blocks(it.0.material) || it.0.material == Material::Entity;
        let entities = draft.entities.iter().filter(is_in_the_way);
        let areas = terrain.map(|it| it.1).chain(entities.map(|it| it.1));
        Self { draft, boxes: BoxIndex::new(areas.collect()) }
    }

    /// Everything in `area` that a character cannot be put down in.
    fn obstacles(&self, area: Rect) -> impl Iterator<Item = Rect> {
        let terrain = &self.draft.terrain;
        let cells = terrain.cells_within(area).filter(|&(kind, _)| blocks(terrain.material(kind)));
        let boxes = self.boxes.near(area).filter(move |it| it.overlap(area).is_some());
        cells.map(|(_, area)| area).chain(boxes)
    }

    /// The free place nearest to `wanted`: itself, or one flush against what is in the way.
    pub(super) fn free_near(&self, wanted: Rect) -> Option<Rect> {
        let (size, reach) = (wanted.size(), wanted.size() + self.draft.map.unit);
        let near: Vec<Rect> = self.obstacles(wanted.grown(reach)).take(TRIES).collect();
        let is_free = |area: &Rect| near.iter().all(|obstacle| obstacle.overlap(*area).is_none());
        if is_free(&wanted) {
            return Some(wanted);
        }
        let shifts = |axis: usize| {
            let flush = near.iter().flat_map(|it| [it.max[axis], it.min[axis] - size[axis]]);
            let by = flush.map(|edge| edge - wanted.min[axis]).filter(|by| by.abs() <= reach[axis]);
            by.chain([0.0]).sorted_by(f64::total_cmp).dedup()
        };
        let moves = shifts(1).cartesian_product(shifts(0).collect_vec()).map(|(y, x)| dvec2(x, y));
        // Going up is the likelier intent: a marker sunk into the ground.
        let cost = |by: &DVec2| by.x.abs() + if by.y < 0.0 { -by.y } else { 3.0 * by.y };
        moves.sorted_by(|a, b| cost(a).total_cmp(&cost(b))).map(|by| wanted.moved(by)).find(is_free)
    }

    /// The leftmost ground with room to stand, and if possible to move.
    pub(super) fn standing_room(&self, size: DVec2) -> Option<Rect> {
        let Map { bounds, unit, .. } = *self.draft.map;
        let all = bounds.grown(dvec2(0.0, unit));
        let left_end = Rect::at(all.min, all.size().with_x(FIRST_LOOK * unit));
        let at_left_end =
            self.standing_room_on(left_end, size).filter(|it| it.min.y >= bounds.min.y);
        at_left_end.or_else(|| self.standing_room_on(all, size))
    }

    fn standing_room_on(&self, area: Rect, size: DVec2) -> Option<Rect> {
        let Draft { map: &Map { bounds, unit, .. }, ref terrain, ref entities, .. } = *self.draft;
        let ground = terrain.within(area).filter(|&(kind, _)| terrain.material(kind).is_ground());
        let named = entities.iter().filter(|it| it.0.material.is_ground());
        let all = ground.map(|it| it.1).chain(named.map(|it| it.1));
        // Cells arrive from the bottom of each column, so a cell covers the one before it.
        let covers = |b: Rect, a: Rect| (b.min.x, b.max) == (a.min.x, a.max.with_y(a.min.y));
        let surfaces = all.coalesce(|a, b| if covers(b, a) { Ok(b) } else { Err((a, b)) });
        let place_on = |ground: Rect| {
            let near_left_end = ground.min.x.max(bounds.min.x) + unit + size.x / 2.0;
            Rect::standing(dvec2(ground.center().x.min(near_left_end), ground.min.y), size)
        };
        let mut places: Vec<Rect> = surfaces.map(place_on).collect();
        places.sort_by(|a, b| a.min.x.total_cmp(&b.min.x).then(b.min.y.total_cmp(&a.min.y)));

        // With a unit to spare, then with none, and at last on top of the map.
        let attempts = [(unit, bounds), (0.0, bounds), (0.0, bounds.grown(dvec2(0.0, size.y)))];
        attempts.into_iter().find_map(|(spare, limits)| {
            let room = |at: &Rect| Rect::between(at.min - spare, at.max + dvec2(spare, 0.0));
            let inside = places.iter().filter(|place| limits.union(room(place)) == limits);
            inside.take(TRIES).find(|place| self.obstacles(room(place)).next().is_none()).copied()
        })
    }
}
