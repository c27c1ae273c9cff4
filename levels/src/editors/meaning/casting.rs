//! Gives each tile and object of a map its role, weighing its own marks against its layer's.

use gamma_engine::render::Flip;
use gamma_look::art::{Cell, Content, Grid};
use glam::DVec2;

use super::doors::destination;
use super::role::{Basis, Judge, Role, Subject, Verdict};
use super::tiles::slot;
use super::words::{COLLISION, Words};
use crate::editors::map::{Layer, LayerKind, Map, Object};
use crate::editors::marks::Marks;
use crate::editors::shape::Shape;

/// An object, or all of a layer's cells that show one tile.
pub(super) struct Part {
    /// An index into the layer's objects, or into the palette.
    pub index: usize,
    pub count: usize,
    /// The first of the cells, as an index into the layer's.
    pub first_cell: usize,
    /// The ways in which the cells mirror the tile.
    pub flips: Vec<Flip>,
    pub verdict: Verdict,
}

/// What is known of a part before its layer is considered.
#[derive(Default)]
struct Candidate {
    index: usize,
    count: usize,
    first_cell: usize,
    flips: Vec<Flip>,
    own: Option<Verdict>,
    has_shapes: bool,
    is_line: bool,
}

/// One layer, as the rules see it.
struct Troupe<'m> {
    layer: &'m Layer,
    verdict: Option<Verdict>,
    candidates: Vec<Candidate>,
}

/// The parts of each layer.
pub(super) fn cast(map: &Map, judge: &Judge) -> Vec<Vec<Part>> {
    let tiles =
        map.palette.tiles.iter().map(|tile| judge.own(Subject::Tile, &tile.marks, &tile.key));
    let tiles: Vec<_> = tiles.collect();
    let counts = &mut vec![[0; 4]; slot(Cell::new(tiles.len() as u32, Flip::NONE))];
    let mut troupes: Vec<_> =
        map.layers.iter().map(|layer| Troupe::of(layer, map, &tiles, counts, judge)).collect();
    weigh_layers(&mut troupes, map);

    let mut parts: Vec<_> = troupes.iter().map(Troupe::parts).collect();
    if !parts.iter().flatten().any(|part| part.verdict.role.is_ground())
        && let Some(best) = likeliest_ground(&troupes, map)
    {
        troupes[best].verdict = Some(Verdict::because(Role::Solid, "nothing else is solid"));
        parts[best] = troupes[best].parts();
    }
    parts
}

/// Drops the names that mean something else in this map.
fn weigh_layers(troupes: &mut [Troupe], map: &Map) {
    let collision_width: f64 =
        troupes.iter().filter(|troupe| troupe.is_collision()).map(Troupe::width).sum();
    let has_named_ground =
        troupes.iter().any(|troupe| troupe.is(&Role::Solid) && troupe.count() > 0);
    let is_start =
        |candidate: &Candidate| candidate.own.as_ref().is_some_and(|own| own.role == Role::Start);
    let has_start = troupes.iter().any(|troupe| troupe.count_of(is_start) > 0);
    for troupe in troupes {
        let basis = troupe.verdict.as_ref().map(|verdict| verdict.basis);
        if has_start && troupe.is(&Role::Start)
            || !has_named_ground && basis == Some(Basis::Foreground)
        {
            troupe.verdict = None;
        }
        let by_name = matches!(basis, Some(Basis::Name | Basis::Platform));
        if !by_name || troupe.layer.kind != LayerKind::Tiles || troupe.is_collision() {
            continue;
        }
        if troupe.is(&Role::Solid) && collision_width >= troupe.width() / 2.0 {
            troupe.verdict =
                Some(Verdict::because(Role::Decoration, "a collision layer says what is solid"));
        } else if troupe.is(&Role::Solid) && troupe.fills(map) {
            troupe.verdict = None;
        }
    }
}

/// An IntGrid if there is one, or else the unnamed tile layer with the most tiles and some room.
fn likeliest_ground(troupes: &[Troupe], map: &Map) -> Option<usize> {
    let has_values = troupes.iter().any(|troupe| troupe.layer.kind == LayerKind::Values);
    let kind = if has_values { LayerKind::Values } else { LayerKind::Tiles };
    let open = |troupe: &Troupe| {
        troupe.layer.kind == kind && troupe.verdict.is_none() && !troupe.fills(map)
    };
    (0..troupes.len()).filter(|&at| open(&troupes[at])).max_by_key(|&at| troupes[at].count())
}

pub(super) fn says(marks: &Marks, list: &str) -> bool {
    [&marks.name, &marks.class].into_iter().chain(&marks.tags).any(|name| Words::of(name).has(list))
}

impl<'m> Troupe<'m> {
    fn of(
        layer: &'m Layer,
        map: &Map,
        tiles: &[Option<Verdict>],
        counts: &mut [[u32; 4]],
        judge: &Judge,
    ) -> Self {
        let verdict = judge
            .own(Subject::Layer, &layer.marks, "")
            .filter(|_| layer.kind != LayerKind::AutoTiles);
        let verdict = match verdict {
            Some(forced) if forced.basis == Basis::Override => Some(forced),
            _ if layer.art.parallax != DVec2::ONE => Some(Verdict {
                basis: Basis::Override,
                ..Verdict::because(Role::Decoration, "it has parallax")
            }),
            Some(own) if own.why.trim_matches('`') == layer.marks.name => {
                Some(Verdict { why: "the layer's name".into(), ..own })
            }
            verdict => {
                verdict.map(|own| Verdict { why: format!("{} on the layer", own.why), ..own })
            }
        };
        let objects = layer.objects.iter().enumerate().map(|(index, object)| Candidate {
            index,
            count: 1,
            first_cell: 0,
            flips: Vec::new(),
            own: judge_object(object, verdict.as_ref(), tiles, judge),
            has_shapes: !object.shapes.is_empty(),
            is_line: matches!(object.outline, Shape::Line(_)),
        });
        let cells = count_tiles(layer, counts).into_iter().map(|cells| Candidate {
            own: tiles[cells.index].clone(),
            has_shapes: !map.palette.tiles[cells.index].shapes.is_empty(),
            ..cells
        });
        let candidates = objects.chain(cells).collect();
        Self { layer, verdict, candidates }
    }

    fn is(&self, role: &Role) -> bool {
        self.verdict.as_ref().is_some_and(|verdict| verdict.role == *role)
    }

    fn count(&self) -> usize {
        self.count_of(|_| true)
    }

    fn count_of(&self, test: impl Fn(&Candidate) -> bool) -> usize {
        self.candidates
            .iter()
            .filter(|candidate| test(candidate))
            .map(|candidate| candidate.count)
            .sum()
    }

    /// Whether it exists to say what is solid, and not to be seen.
    fn is_collision(&self) -> bool {
        match self.layer.kind {
            LayerKind::Values => self.is(&Role::Solid) || self.count_of(Candidate::is_solid) > 0,
            _ => self.is(&Role::Solid) && says(&self.layer.marks, COLLISION),
        }
    }

    /// How much of the map's width it can account for, in pixels.
    fn width(&self) -> f64 {
        match &self.layer.art.content {
            Content::Grid(Grid { columns, cell_size, .. }) => {
                self.count().min(*columns) as f64 * cell_size.x
            }
            _ => self.layer.objects.iter().map(|object| object.outline.bounds().size().x).sum(),
        }
    }

    /// A layer with a tile in every cell leaves no room to play in, whatever its name.
    fn fills(&self, map: &Map) -> bool {
        let Content::Grid(grid) = &self.layer.art.content else { return false };
        let cells = map.bounds.size() / grid.cell_size;
        self.layer.kind == LayerKind::Tiles
            && cells.y > 4.0
            && self.count() as f64 >= cells.element_product()
    }

    fn parts(&self) -> Vec<Part> {
        let by_property = |candidate: &Candidate| {
            candidate.is_solid()
                && candidate.own.as_ref().is_some_and(|own| own.basis == Basis::Property)
        };
        let unmarked = self.count_of(|candidate| candidate.own.is_none() && !candidate.has_shapes);
        let marked = self.count_of(|candidate| {
            candidate.is_solid() || candidate.own.is_none() && candidate.has_shapes
        });
        // Where the author marks what is solid one by one, the rest is not.
        let selective = self.count_of(by_property) > 0
            || marked > unmarked && self.layer.kind == LayerKind::Tiles;
        let forced = self.verdict.as_ref().is_some_and(|verdict| verdict.basis == Basis::Override);
        let selective = selective && !forced && !self.is_collision();

        // Beside other ground, "platform" would be no news unless it meant one-way.
        let walls = self.count_of(|it| {
            it.is_solid() && it.own.as_ref().is_some_and(|own| own.basis != Basis::Platform)
        });
        let beside_walls = self.is_collision() && unmarked > 0
            || self.layer.kind != LayerKind::Objects && walls > 0;
        let part = |candidate: &Candidate| {
            let mut verdict = candidate.verdict(self.verdict.as_ref(), selective);
            if verdict.basis == Basis::Platform
                && candidate.own.is_some()
                && (beside_walls || candidate.is_line)
            {
                verdict.role = Role::OneWay;
            }
            Part {
                index: candidate.index,
                count: candidate.count,
                first_cell: candidate.first_cell,
                flips: candidate.flips.clone(),
                verdict,
            }
        };
        self.candidates.iter().map(part).collect()
    }
}

impl Candidate {
    fn is_solid(&self) -> bool {
        self.own.as_ref().is_some_and(|own| own.role == Role::Solid)
    }

    fn verdict(&self, layer: Option<&Verdict>, selective: bool) -> Verdict {
        let scenery = layer.is_some_and(|layer| layer.role == Role::Decoration);
        let forced = layer.is_some_and(|layer| layer.basis == Basis::Override);
        // These marks say only how solid a thing is, which matters less than its layer.
        let weak = |own: &Verdict| {
            own.role == Role::Solid
                || own.basis == Basis::Denial
                || scenery && (forced || own.role.is_ground())
        };
        match (&self.own, layer) {
            (Some(own), _) if own.basis == Basis::Override || !weak(own) => own.clone(),
            (_, Some(layer)) if forced || layer.role != Role::Solid => layer.clone(),
            (Some(own), _) => own.clone(),
            (None, _) if self.has_shapes => Verdict::because(Role::Solid, "collision shapes"),
            (None, Some(layer)) if !selective => layer.clone(),
            (None, Some(_)) => {
                Verdict::because(Role::Decoration, "not marked as the solid ones are")
            }
            (None, None) => Verdict::because(Role::Decoration, ""),
        }
    }
}

/// What an object says of itself, with its shape and its other properties considered.
fn judge_object(
    object: &Object,
    layer: Option<&Verdict>,
    tiles: &[Option<Verdict>],
    judge: &Judge,
) -> Option<Verdict> {
    let (marks, own) = (&object.marks, judge.own(Subject::Object, &object.marks, ""));
    let tile = object.sprite.and_then(|sprite| tiles[sprite.cell.tile()?].as_ref());
    if let Some(forced) = own.iter().chain(tile).find(|verdict| verdict.basis == Basis::Override) {
        return Some(forced.clone());
    }
    let leads_on = || destination(marks).is_some() || marks.links().next().is_some();
    let decoration = |why| Some(Verdict::because(Role::Decoration, why));
    let is_point = object.outline.bounds().size() == DVec2::ZERO;
    match own.as_ref().or(layer).map(|verdict| &verdict.role) {
        _ if object.is_text => decoration("text, which is not drawn"),
        _ if own.is_none() && destination(marks).is_some() && says(marks, "trigger transition") => {
            Some(Verdict::because(Role::Exit, "a trigger that names a level"))
        }
        Some(Role::Exit)
            if !leads_on()
                && marks
                    .properties
                    .keys()
                    .any(|name| Words::of(name).has("locked open opened key")) =>
        {
            decoration("a door with a lock, which leads to no level")
        }
        Some(Role::Exit) if !leads_on() && says(marks, "teleport teleporter warp") => {
            decoration("a teleport that leads nowhere")
        }
        Some(Role::Solid | Role::OneWay | Role::Ladder) if is_point && own.is_none() => {
            decoration("a point")
        }
        Some(Role::Enemy | Role::MovingPlatform) if matches!(object.outline, Shape::Line(_)) => {
            decoration("a line")
        }
        _ => own,
    }
}

/// The tiles that a layer shows, in order. `counts` has zeros for each [`slot`], and is left so.
fn count_tiles(layer: &Layer, counts: &mut [[u32; 4]]) -> Vec<Candidate> {
    let Content::Grid(grid) = &layer.art.content else { return Vec::new() };
    let mut firsts = Vec::new();
    // Neighbours are mostly alike, and would wait on each other if they shared a counter.
    for (at, &cell) in grid.cells.iter().enumerate() {
        let count = &mut counts[slot(cell)][at % 4];
        if *count == 0 {
            firsts.push((at, cell));
        }
        *count += 1;
    }
    firsts.sort_by_key(|&(_, cell)| slot(cell));
    firsts.dedup_by_key(|&mut (_, cell)| cell);
    let candidate = |alike: &[(usize, Cell)]| {
        let taken = alike.iter().flat_map(|&(_, cell)| std::mem::take(&mut counts[slot(cell)]));
        Some(Candidate {
            count: taken.sum::<u32>() as usize,
            index: alike[0].1.tile()?,
            first_cell: alike.iter().map(|&(at, _)| at).min()?,
            flips: alike.iter().map(|(_, cell)| cell.flip()).collect(),
            ..Candidate::default()
        })
    };
    firsts.chunk_by(|a, b| a.1.tile() == b.1.tile()).filter_map(candidate).collect()
}
