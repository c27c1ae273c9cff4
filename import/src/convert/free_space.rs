//! Finds room in a map for the character.
//!
//! A marked place that is blocked moves by the least distance that leaves it flush with an obstacle,
//! preferring upwards. With no marked place, the tops of the ground are tried from the left. A place
//! that is given overlaps nothing solid or deadly.

use glam::{DVec2, dvec2};
use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};

use super::Draft;
use super::terrain::Material;
use crate::shape::Rect;

/// Units from the left edge within which a start is looked for, before the whole map is.
const FIRST_LOOK: f64 = 24.0;
/// How many places are tried before a map is taken to have nowhere to stand.
const TRIES: usize = 400;

/// The obstacles in one level.
pub(super) struct Obstacles<'a> {
    draft: &'a Draft,
    /// Those that are not cells of the grid.
    boxes: Vec<Rect>,
    index: StaticAABB2DIndex<f64>,
}

fn blocks(material: Material) -> bool {
    matches!(material, Material::Solid | Material::Deadly)
}

impl<'a> Obstacles<'a> {
    pub(super) fn of(draft: &'a Draft) -> Self {
        let terrain =
            draft.terrain.boxes().filter(|&(kind, _)| blocks(draft.terrain.material(kind)));
        let entities = draft
            .entities
            .iter()
            .filter(|it| blocks(it.material) || it.material == Material::Entity);
        let areas = terrain.map(|(_, area)| area).chain(entities.map(|entity| entity.area));
        let boxes: Vec<Rect> = areas.collect();
        let mut index = StaticAABB2DIndexBuilder::new(boxes.len());
        for Rect { min, max } in &boxes {
            index.add(min.x, min.y, max.x, max.y);
        }
        Self {
            draft,
            boxes,
            index: index.build().expect("as many boxes were added as were promised"),
        }
    }

    /// Everything in `area` that a character cannot be put down in.
    fn obstacles(&self, area: Rect) -> impl Iterator<Item = Rect> {
        let terrain = &self.draft.terrain;
        let cells = terrain.cells_within(area).filter(|&(kind, _)| blocks(terrain.material(kind)));
        let mut near = self.index.query(area.min.x, area.min.y, area.max.x, area.max.y);
        near.sort_unstable();
        let boxes = near.into_iter().map(|at| self.boxes[at]);
        cells.map(|(_, area)| area).chain(boxes.filter(move |it| it.overlap(area).is_some()))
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
            let mut all: Vec<f64> = flush
                .map(|edge| edge - wanted.min[axis])
                .filter(|by| by.abs() <= reach[axis])
                .chain([0.0])
                .collect();
            all.sort_by(f64::total_cmp);
            all.dedup();
            all
        };
        let (across, down) = (shifts(0), shifts(1));
        let mut moves: Vec<DVec2> =
            down.iter().flat_map(|&y| across.iter().map(move |&x| dvec2(x, y))).collect();
        // Going up is the likelier intent: a marker sunk into the ground.
        let cost = |by: &DVec2| by.x.abs() + if by.y < 0.0 { -by.y } else { 3.0 * by.y };
        moves.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        moves.into_iter().map(|by| wanted.moved(by)).find(is_free)
    }

    /// The leftmost ground with room to stand, and if possible to move.
    pub(super) fn standing_room(&self, size: DVec2) -> Option<Rect> {
        let all = self.draft.map.bounds.grown(dvec2(0.0, self.draft.map.unit));
        let left_end = Rect::at(all.min, all.size().with_x(FIRST_LOOK * self.draft.map.unit));
        let inside = |place: &Rect| place.min.y >= self.draft.map.bounds.min.y;
        self.standing_room_on(left_end, size)
            .filter(inside)
            .or_else(|| self.standing_room_on(all, size))
    }

    fn standing_room_on(&self, area: Rect, size: DVec2) -> Option<Rect> {
        let (bounds, unit) = (self.draft.map.bounds, self.draft.map.unit);
        let mut last_top = f64::NAN;
        let ground = self.draft.terrain.within(area).filter(|(kind, _)| {
            matches!(self.draft.terrain.material(*kind), Material::Solid | Material::OneWay)
        });
        let named = self
            .draft
            .entities
            .iter()
            .filter(|entity| matches!(entity.material, Material::Solid | Material::OneWay));
        // Cells arrive from the bottom of each column, so a cell covers the one before it.
        let mut surfaces = Vec::<Rect>::new();
        for area in ground.map(|(_, area)| area).chain(named.map(|entity| entity.area)) {
            surfaces.pop_if(|below| {
                last_top == area.max.y && (below.min.x, below.max.x) == (area.min.x, area.max.x)
            });
            last_top = area.min.y;
            surfaces.push(area);
        }
        let feet = |ground: &Rect| {
            dvec2(
                ground.center().x.min(ground.min.x.max(bounds.min.x) + unit + size.x / 2.0),
                ground.min.y,
            )
        };
        let mut places: Vec<Rect> =
            surfaces.iter().map(|ground| Rect::standing(feet(ground), size)).collect();
        places.sort_by(|a, b| a.min.x.total_cmp(&b.min.x).then(b.min.y.total_cmp(&a.min.y)));

        // With a unit to spare, then with none, and at last on top of the map.
        [(unit, bounds), (0.0, bounds), (0.0, bounds.grown(dvec2(0.0, size.y)))]
            .into_iter()
            .find_map(|(spare, limits)| {
                let room =
                    |place: &Rect| Rect::between(place.min - spare, place.max + dvec2(spare, 0.0));
                let inside = places.iter().filter(|place| limits.union(room(place)) == limits);
                inside
                    .take(TRIES)
                    .find(|place| self.obstacles(room(place)).next().is_none())
                    .copied()
            })
    }
}
