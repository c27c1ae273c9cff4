//! The ways from one level to another: doors, and the edges that levels share.

use std::collections::HashMap;
use std::path::Path;

use gamma_engine::{Spec, same_name};
use glam::DVec2;

use super::start::Hero;
use super::terrain::Stuff;
use super::things::link_name;
use super::words::Words;
use super::{Plot, Thing};
use crate::draft::Context;
use crate::editors::marks::{Marks, Value};
use crate::editors::shape::Area;
use crate::resolve;

/// Properties that say where a door leads, and at which spawn it arrives.
const DESTINATIONS: &str = "level map to target destination dest next nextlevel nextmap tolevel tomap targetlevel targetmap goto scene room";
const ARRIVALS: &str = "spawn spawnid targetspawn tospawn entrance";
/// How far beyond an edge its door begins, in units, so that the door back is not touched at once.
const GAP: f64 = 1.0 / 64.0;

/// The property that names another level, if there is one.
pub(super) fn destination(marks: &Marks) -> Option<&Value> {
    let named = marks
        .properties
        .iter()
        .filter(|(name, _)| Words::of(name).is(DESTINATIONS))
        .map(|(_, value)| value);
    marks.property("level").into_iter().chain(named).find(|value| !value.name().is_empty())
}

/// Sets the `level` and `spawn` of each door in one level.
pub(super) fn connect_doors(plots: &mut [Plot], from: usize, context: &mut Context) {
    for (thing, marks, leads_on) in std::mem::take(&mut plots[from].doors) {
        let piece = &plots[from].things[thing].piece;
        let mut spec = piece.spec.clone();
        let written = marks
            .properties
            .iter()
            .find(|(name, _)| Words::of(name).is(ARRIVALS))
            .and_then(|(_, value)| value.text());
        // What was written for this engine is handed on as it is, for the loader to check.
        let typed = context.types.knows(&marks.class);
        let linked = marks.links().find_map(|key| {
            // Tiled's ids are a map's own, while LDtk's are unique.
            let level = [from]
                .into_iter()
                .chain(0..plots.len())
                .find(|&level| plots[level].object(key).is_some())?;
            Some((level, link_name(key))).filter(|(_, spawn)| plots[level].has_spawn(spawn))
        });
        match (linked, destination(&marks)) {
            (Some((level, spawn)), _) => {
                spec = spec.set("level", &*plots[level].map.name).set("spawn", spawn)
            }
            (None, Some(value)) => match find_level(value, plots, &plots[from], context) {
                Some((name, level)) => {
                    let known = |spawn: &&str| {
                        typed || level.is_some_and(|level| plots[level].has_spawn(spawn))
                    };
                    spec = written
                        .filter(known)
                        .into_iter()
                        .fold(spec.set("level", name), |spec, spawn| spec.set("spawn", spawn));
                }
                None if typed && marks.property("level").is_some() => {
                    spec = spec.set(
                        "level",
                        value
                            .number()
                            .map_or_else(|| value.name().into(), gamma_engine::Value::Number),
                    );
                    spec = written.into_iter().fold(spec, |spec, spawn| spec.set("spawn", spawn));
                }
                None => {
                    let message =
                        format!("there is no level `{}`, so this exit ends the game", value.name());
                    context.mistakes.note(piece.place.clone(), message);
                }
            },
            (None, None) => {
                let known = |spawn: &&str| {
                    typed && !spawn.is_empty() || leads_on || plots[from].has_spawn(spawn)
                };
                spec = written
                    .filter(known)
                    .into_iter()
                    .fold(spec, |spec, spawn| spec.set("spawn", spawn));
            }
        }
        let (start, door) = (plots[from].spawns[0].1, &mut plots[from].things[thing]);
        let ends_game =
            !leads_on && ["level", "spawn"].iter().all(|field| spec.get(field).is_none());
        if ends_game && door.area.overlap(start).is_some() {
            door.piece.types = vec!["region".into()];
            context.mistakes.note(
                door.piece.place.clone(),
                "the character starts in this door, so it is no way out",
            );
        }
        door.piece.spec = spec;
    }
}

/// A level of this file, or else a file beside the map. Games often name their exported copies, so
/// the folder and the extension may differ.
fn find_level(
    value: &Value,
    plots: &[Plot],
    from: &Plot,
    context: &Context,
) -> Option<(String, Option<usize>)> {
    let (written, here) = (value.name(), from.map.place.path());
    let stem =
        |name: &str| Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let wanted = stem(&written.replace('\\', "/"));
    if let Some(level) = plots.iter().position(|plot| same_name(&plot.map.name, &wanted)) {
        return Some((plots[level].map.name.clone(), Some(level)));
    }
    let source = context.files.source();
    let exact = if let Value::File(path) = value { path.clone() } else { resolve(here, &written) };
    let beside = |folder: &Path| source.list(folder).unwrap_or_default();
    if exact
        .parent()
        .is_some_and(|folder| beside(folder).iter().any(|name| folder.join(name) == exact))
    {
        let up = here.parent().into_iter().flat_map(Path::ancestors).enumerate();
        let relative = up.into_iter().find_map(|(up, base)| {
            Some("../".repeat(up) + exact.strip_prefix(base).ok()?.to_str()?)
        });
        return Some((relative.unwrap_or(written), None));
    }
    let is_level = |name: &&String| {
        let path = Path::new(name);
        same_name(&stem(name), &wanted)
            && (path.extension() == here.extension()
                || crate::editors::opens(path)
                || name.ends_with(".toml"))
    };
    let names = beside(&resolve(here, ""));
    let best = names
        .iter()
        .filter(is_level)
        .min_by_key(|name| (Path::new(name).extension() != here.extension(), *name));
    Some((best?.clone(), None))
}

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
pub(super) fn edges(plots: &[Plot], hero: &Hero, walls: bool) -> Vec<Vec<Thing>> {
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
        things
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
        piece: next.terrain.piece(kind).unseen(),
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
