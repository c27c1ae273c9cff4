//! The edges of levels: open where a neighbour shares them, and walled elsewhere.
//!
//! Levels are grouped by the lines of the world on which their edges lie, so that each finds its
//! neighbours without a search. A shared stretch gets a door just outside it, and a copy of the
//! neighbour's nearest terrain for the character to stand on while it crosses.

use gamma_engine::Spec;
use gamma_files::Budget;
use glam::DVec2;
use itertools::Itertools;

use super::player::Player;
use super::terrain::{Material, Piece};
use super::{Draft, Entity};
use crate::Result;
use crate::level::Archetype;
use crate::shape::Rect;

/// How far beyond an edge its door begins, in units, so that the door back is not touched at once.
const GAP: f64 = 1.0 / 64.0;

/// One of a level's four edges: an axis, and whether it is the right or the bottom one.
type Edge = (usize, bool);

const EDGES: [Edge; 4] = [(0, false), (0, true), (1, false), (1, true)];

/// The strip that lies from `inner` to `outer` pixels outside an edge of `area`.
fn strip(area: Rect, (axis, is_far): Edge, inner: f64, outer: f64) -> Rect {
    let (line, out) = if is_far { (area.max[axis], 1.0) } else { (area.min[axis], -1.0) };
    let (mut from, mut to) = (area.min, area.max);
    (from[axis], to[axis]) = (line + out * inner, line + out * outer);
    Rect::between(from, to)
}

/// Gives each level the doors into its neighbours, a little of their ground, and walls elsewhere.
pub(super) fn add(
    drafts: &mut [Draft],
    player: &Player,
    walls: bool,
    budget: &mut Budget,
) -> Result<()> {
    let line = |draft: &Draft, edge: Edge| {
        let in_world = draft.map.in_world?;
        let along = strip(draft.map.bounds.moved(in_world.position), edge, 0.0, 0.0).min[edge.0];
        Some((in_world.plane, edge.0, along.round() as i64))
    };
    let sides = (0..drafts.len()).cartesian_product(EDGES);
    let facing = sides.clone().map(|(at, edge)| ((line(&drafts[at], edge), !edge.1), at));
    let facing = facing.into_group_map();
    for (at, edge) in sides {
        let (draft, mut entities) = (&drafts[at], Vec::new());
        let facing = line(draft, edge).and_then(|line| facing.get(&(Some(line), edge.1)));
        let open = |&next: &usize| draft.open(&drafts[next], edge, player, &mut entities);
        let mut openings = facing.into_iter().flatten().filter_map(open).collect_vec();
        openings.sort_by(|a, b| a.min.y.total_cmp(&b.min.y));
        if walls && edge.0 == 0 {
            entities.extend(draft.walls_along(edge, &openings, player));
        }
        budget.entities.spend(entities.len(), &draft.map.place)?;
        drafts[at].entities.extend(entities);
    }
    Ok(())
}

impl Draft<'_> {
    /// An entity that is not in the map: a floor, a wall or an edge's door.
    pub(super) fn invisible(&self, block: &str, spec: Spec, area: Rect) -> Entity {
        let material = if block == "door" { Material::Open } else { Material::Solid };
        let archetype = Archetype::new(block, spec, &self.map.place).hidden_if(true);
        (Archetype { material, ..archetype }, area)
    }

    /// Opens the part of an edge that `next` shares, and gives that part.
    fn open(&self, next: &Self, edge: Edge, player: &Player, to: &mut Vec<Entity>) -> Option<Rect> {
        let (in_world, bounds, unit) = (self.map.in_world?, self.map.bounds, self.map.unit);
        let shift = next.map.in_world?.position - in_world.position;
        let depth = (player.size.max_element() + 2.0 * player.scale) * unit;
        let shared =
            strip(bounds, edge, GAP * unit, depth).overlap(next.map.bounds.moved(shift))?;
        let door = Spec::new().set("level", &*next.map.name);
        if in_world.listed && edge.1 && next.start.is_some() {
            to.push(self.invisible("door", door, shared));
            return Some(shared);
        }
        let offset = next.map.point(-shift) - self.map.point(DVec2::ZERO);
        to.push(self.invisible("door", door.set("offset", offset.to_array()), shared));
        // Half of the character is over the edge before it goes through, and must meet what is there.
        let margin = strip(bounds, edge, 0.0, (player.size[edge.0] * unit).ceil()).moved(-shift);
        let terrain = &next.terrain;
        let ground = terrain.within(margin).filter(|it| terrain.material(it.0) != Material::Entity);
        let ground = ground.filter_map(|it| Some((it.0, it.1.overlap(margin)?.moved(shift))));
        let copy = |(kind, area): Piece| (terrain.kinds[kind].clone().hidden_if(true), area);
        to.extend(terrain.merged(ground.collect()).into_iter().map(copy));
        Some(shared)
    }

    /// Walls along a side, too high to jump over, but for its openings, which are in order.
    fn walls_along(&self, edge: Edge, openings: &[Rect], player: &Player) -> Vec<Entity> {
        let side = strip(self.map.bounds, edge, 0.0, self.map.unit);
        let top = side.min.y - (player.size.y + 8.0 * player.scale) * self.map.unit;
        let ends = openings.iter().flat_map(|area| [area.min.y, area.max.y]);
        let ends = [top].into_iter().chain(ends).chain([side.max.y]).tuples();
        let area = |(top, bottom)| Rect::between(side.min.with_y(top), side.max.with_y(bottom));
        let walls = ends.filter(|(top, bottom)| top < bottom).map(area);
        walls.map(|area| self.invisible("rectangle", Spec::new(), area)).collect()
    }
}
