//! The edges of levels: open where a neighbour shares them, and walled elsewhere.
//!
//! Levels are grouped by the lines of the world on which their edges lie, so that each finds its
//! neighbours without a search. A shared stretch gets a door just outside it, and a copy of the
//! neighbour's nearest terrain for the character to stand on while it crosses.

use gamma_engine::Spec;
use gamma_files::Allowance;
use glam::DVec2;
use itertools::Itertools;

use super::player::Player;
use super::terrain::Material;
use super::{Draft, Entity};
use crate::Result;
use crate::shape::Rect;

/// How far beyond an edge its door begins, in units, so that the door back is not touched at once.
const GAP: f64 = 1.0 / 64.0;

/// One of a level's four edges.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Edge {
    axis: usize,
    /// Right or bottom.
    far: bool,
}

const EDGES: [Edge; 4] = [
    Edge { axis: 0, far: false },
    Edge { axis: 0, far: true },
    Edge { axis: 1, far: false },
    Edge { axis: 1, far: true },
];

impl Edge {
    fn of(self, area: Rect) -> f64 {
        if self.far { area.max[self.axis] } else { area.min[self.axis] }
    }

    /// The strip that lies from `near` to `far` pixels outside this edge of `area`.
    fn strip(self, area: Rect, near: f64, far: f64) -> Rect {
        let (mut from, mut to, out) = (area.min, area.max, if self.far { 1.0 } else { -1.0 });
        (from[self.axis], to[self.axis]) = (self.of(area) + out * near, self.of(area) + out * far);
        Rect::between(from, to)
    }
}

/// For each level, the doors into its neighbours, a little of their ground, and walls elsewhere.
pub(super) fn entities(
    drafts: &[Draft],
    player: &Player,
    walls: bool,
    allowance: &mut Allowance,
) -> Result<Vec<Vec<Entity>>> {
    let line = |draft: &Draft, edge: Edge| {
        let in_world = draft.map.in_world?;
        let along = edge.of(draft.map.bounds.moved(in_world.position)).round() as i64;
        Some((in_world.plane, edge.axis, along))
    };
    let sides = drafts.iter().cartesian_product(EDGES);
    let by_line =
        sides.map(|(draft, edge)| ((line(draft, edge), !edge.far), draft)).into_group_map();
    let entities = |draft: &Draft| {
        let mut entities = Vec::new();
        for edge in EDGES {
            let facing = line(draft, edge).and_then(|line| by_line.get(&(Some(line), edge.far)));
            let open = |next: &&Draft| open(draft, next, edge, player, &mut entities);
            let openings: Vec<Rect> = facing.into_iter().flatten().filter_map(open).collect();
            if walls && edge.axis == 0 {
                entities.extend(walls_along(draft, edge, openings, player));
            }
        }
        allowance.spend(entities.len(), &draft.map.place).map(|()| entities)
    };
    drafts.iter().map(entities).collect()
}

/// Opens the part of an edge that `next` shares, and gives that part.
fn open(
    draft: &Draft,
    next: &Draft,
    edge: Edge,
    player: &Player,
    entities: &mut Vec<Entity>,
) -> Option<Rect> {
    let (in_world, units, unit) = (draft.map.in_world?, draft.terrain.units, draft.map.unit);
    let shift = next.map.in_world?.position - in_world.position;
    let depth = (player.size.max_element() + 2.0 * player.scale) * unit;
    let shared =
        edge.strip(draft.map.bounds, GAP * unit, depth).overlap(next.map.bounds.moved(shift))?;
    let door = |spec: Spec| {
        draft.invisible_entity("door", spec.set("level", &*next.map.name), shared, Material::Open)
    };
    if in_world.listed && edge.far && !next.starts.is_empty() {
        entities.push(door(Spec::new()));
        return Some(shared);
    }
    let offset = next.terrain.units.point(-shift) - units.point(DVec2::ZERO);
    entities.push(door(Spec::new().set("offset", offset.to_array())));
    // Half of the character is over the edge before it goes through, and must meet what is there.
    let margin =
        edge.strip(draft.map.bounds, 0.0, (player.size[edge.axis] * unit).ceil()).moved(-shift);
    let terrain = &next.terrain;
    let ground = terrain.within(margin).filter(|it| terrain.material(it.0) != Material::Entity);
    let ground = ground.filter_map(|(kind, area)| Some((kind, area.overlap(margin)?.moved(shift))));
    for (kind, area) in terrain.merged(ground.collect()) {
        let archetype = terrain.archetype(kind).clone().invisible();
        entities.push(Entity { archetype, area, material: terrain.material(kind) });
    }
    Some(shared)
}

/// Walls along a side, but for its openings, and too high to jump over.
fn walls_along(draft: &Draft, edge: Edge, mut openings: Vec<Rect>, player: &Player) -> Vec<Entity> {
    let side = edge.strip(draft.map.bounds, 0.0, draft.map.unit);
    openings.sort_by(|a, b| a.min.y.total_cmp(&b.min.y));
    let top = side.min.y - (player.size.y + 8.0 * player.scale) * draft.map.unit;
    let tops = [top].into_iter().chain(openings.iter().map(|area| area.max.y));
    let bottoms = openings.iter().map(|area| area.min.y).chain([side.max.y]);
    let wall = |(top, bottom): (f64, f64)| {
        let area = Rect::between(side.min.with_y(top), side.max.with_y(bottom));
        draft.invisible_entity("rectangle", Spec::new(), area, Material::Solid)
    };
    tops.zip(bottoms).filter(|(top, bottom)| top < bottom).map(wall).collect()
}
