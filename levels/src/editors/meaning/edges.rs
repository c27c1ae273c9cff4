//! The edges of levels: open where a neighbour shares them, and walled elsewhere.

use std::collections::HashMap;

use gamma_engine::Spec;
use glam::DVec2;

use super::hero::Hero;
use super::terrain::Stuff;
use super::{Plot, Thing};
use crate::Diagnostic;
use crate::budget::Allowance;
use crate::editors::shape::Area;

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
    fn of(self, area: Area) -> f64 {
        if self.far { area.max[self.axis] } else { area.min[self.axis] }
    }

    /// The strip that lies from `near` to `far` pixels outside this edge of `area`.
    fn strip(self, area: Area, near: f64, far: f64) -> Area {
        let (mut from, mut to, out) = (area.min, area.max, if self.far { 1.0 } else { -1.0 });
        (from[self.axis], to[self.axis]) = (self.of(area) + out * near, self.of(area) + out * far);
        Area::between(from, to)
    }
}

/// For each level, the doors into its neighbours, a little of their ground, and walls elsewhere.
pub(super) fn things(
    plots: &[Plot],
    hero: &Hero,
    walls: bool,
    entities: &mut Allowance,
) -> Result<Vec<Vec<Thing>>, Diagnostic> {
    let line = |plot: &Plot, edge: Edge| {
        let site = plot.map.site?;
        Some((site.plane, edge.axis, edge.of(plot.map.bounds.moved(site.position)).round() as i64))
    };
    let mut by_line = HashMap::<_, Vec<&Plot>>::new();
    for (plot, edge) in plots.iter().flat_map(|plot| EDGES.map(|edge| (plot, edge))) {
        by_line.entry((line(plot, edge), !edge.far)).or_default().push(plot);
    }
    let things = |plot: &Plot| {
        let mut things = Vec::new();
        for edge in EDGES {
            let facing = line(plot, edge).and_then(|line| by_line.get(&(Some(line), edge.far)));
            let openings = facing
                .into_iter()
                .flatten()
                .filter_map(|next| open(plot, next, edge, hero, &mut things));
            let openings: Vec<Area> = openings.collect();
            if walls && edge.axis == 0 {
                things.extend(wall_up(plot, edge, openings, hero));
            }
        }
        entities.spend(things.len(), &plot.map.place).map(|()| things)
    };
    plots.iter().map(things).collect()
}

/// Opens the part of an edge that `next` shares, and gives that part.
fn open(
    plot: &Plot,
    next: &Plot,
    edge: Edge,
    hero: &Hero,
    things: &mut Vec<Thing>,
) -> Option<Area> {
    let (site, ruler, unit) = (plot.map.site?, plot.terrain.ruler, plot.map.unit);
    let shift = next.map.site?.position - site.position;
    let depth = (hero.size.max_element() + 2.0 * hero.scale) * unit;
    let shared =
        edge.strip(plot.map.bounds, GAP * unit, depth).overlap(next.map.bounds.moved(shift))?;
    let door =
        |spec: Spec| plot.fixture("door", spec.set("level", &*next.map.name), shared, Stuff::Open);
    if site.listed && edge.far && !next.starts.is_empty() {
        things.push(door(Spec::new()));
        return Some(shared);
    }
    let offset = next.terrain.ruler.point(-shift) - ruler.point(DVec2::ZERO);
    things.push(door(Spec::new().set("offset", offset.to_array())));
    // Half of the character is over the edge before it goes through, and must meet what is there.
    let apron =
        edge.strip(plot.map.bounds, 0.0, (hero.size[edge.axis] * unit).ceil()).moved(-shift);
    let ground =
        next.terrain.within(apron).filter(|(kind, _)| next.terrain.stuff(*kind) != Stuff::Thing);
    let ground = next.terrain.merged(
        ground.filter_map(|(kind, area)| Some((kind, area.overlap(apron)?.moved(shift)))).collect(),
    );
    things.extend(ground.into_iter().map(|(kind, area)| Thing {
        piece: next.terrain.piece(kind).clone().unseen(),
        area,
        stuff: next.terrain.stuff(kind),
    }));
    Some(shared)
}

/// Walls along a side, but for its openings, and too high to jump over.
fn wall_up(plot: &Plot, edge: Edge, mut openings: Vec<Area>, hero: &Hero) -> Vec<Thing> {
    let side = edge.strip(plot.map.bounds, 0.0, plot.map.unit);
    openings.sort_by(|a, b| a.min.y.total_cmp(&b.min.y));
    let tops = [side.min.y - (hero.size.y + 8.0 * hero.scale) * plot.map.unit]
        .into_iter()
        .chain(openings.iter().map(|area| area.max.y));
    let bottoms = openings.iter().map(|area| area.min.y).chain([side.max.y]);
    let wall = |(top, bottom): (f64, f64)| {
        let area = Area::between(side.min.with_y(top), side.max.with_y(bottom));
        plot.fixture("rectangle", Spec::new(), area, Stuff::Solid)
    };
    tops.zip(bottoms).filter(|(top, bottom)| top < bottom).map(wall).collect()
}
