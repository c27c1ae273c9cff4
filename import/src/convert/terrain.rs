//! What never moves: a grid of unit cells where that fits, and merged boxes for the rest.
//!
//! Layers are added one after another. A tile that fills a unit cell is written into the grid, and
//! any other becomes boxes. Where two layers want one cell, a solid hides what is not solid, and
//! otherwise the later becomes a box. At the end, boxes of one kind are merged greedily, into rows
//! and then into blocks. Merging never changes what is covered, and never joins two entities or ramps.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use gamma_engine::{Name, Spec};
use gamma_files::{Allowance, Diagnostic, Place, limits};
use glam::{DVec2, IVec2};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::Result;
use crate::level::{Archetype, Grid, Placement};
use crate::map::{Layer, Map, slot};
use crate::roles::Item;
use crate::shape::{Rect, Shape};

/// Stairs to a unit.
pub(super) const STAIRS: f64 = 16.0;

/// How terrain or an entity affects a character that is put down in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Material {
    Solid,
    OneWay,
    Deadly,
    Ladder,
    /// Blocks nothing.
    Open,
    /// Each is an entity of its own, and is never merged with the next.
    Entity,
}

impl Material {
    /// `spec` has been through its blocks.
    pub(super) fn of(spec: &Spec) -> Self {
        let tagged = |tags: &[&str]| tags.iter().any(|tag| spec.has_tag(tag));
        let has = |fields: &[&str]| fields.iter().any(|field| spec.get(field).is_some());
        if tagged(&["collectable", "door", "moveable", "weakhead", "region"])
            || has(&["path", "travel", "velocity", "health"])
            || spec.behaviours().next().is_some()
        {
            Self::Entity
        } else if tagged(&["deathtouch"]) {
            Self::Deadly
        } else if tagged(&["ladder"]) {
            Self::Ladder
        } else if spec.get("solid") == Some(&false.into()) {
            Self::Open
        } else if tagged(&["one_way"]) {
            Self::OneWay
        } else {
            Self::Solid
        }
    }

    /// Whether it can be stood on.
    pub(super) fn is_ground(self) -> bool {
        matches!(self, Self::Solid | Self::OneWay)
    }
}

/// A box, and its index in [`Terrain::kinds`].
pub(super) type Piece = (usize, Rect);

/// By its [`slot`], the boxes that each cell of a layer adds, from the cell's top-left corner, and
/// whether the map's art shows them. The grid is never drawn, so only those can be cells of it.
pub(super) type TileBoxes = IndexMap<usize, (Vec<Piece>, bool), FxBuildHasher>;

#[derive(Default)]
pub(super) struct Terrain {
    /// Pixels to a unit.
    unit: f64,
    /// By type and spec.
    pub kinds: IndexMap<(Name, Spec), Archetype>,
    /// The grid's top-left cell, counted from the map's pixel (0, 0), and its columns and rows.
    corner: IVec2,
    size: IVec2,
    /// Row by row from the bottom: zero, or one more than an index into `legend`.
    cells: Vec<u16>,
    /// The box of each entry. The key is the same, as bits.
    legend: IndexMap<(usize, [u64; 4]), Piece>,
    /// The boxes that are not cells.
    pub boxes: Vec<Piece>,
    /// How many more stairs its shapes may have. Each box of a slope takes up to two.
    stairs: usize,
    /// By [`slot`], what [`add_layer`](Self::add_layer) writes in the grid. It is all zeros between layers.
    entries: Vec<u32>,
    /// By index into `cells`: the entry and the box of each ladder that a solid cell hides.
    hidden_ladders: BTreeMap<usize, (u16, Rect)>,
}

/// What a layer covers, if its cells are unit squares in line with the map's own.
fn gridded_area(layer: &Layer, map: &Map) -> Option<Rect> {
    let (first, last) = (layer.cell_area(0), layer.cells().len().checked_sub(1)?);
    let is_unit = layer.grid()?.cell_size == DVec2::splat(map.unit);
    let is_lined_up = (first.min / map.unit).as_ivec2().as_dvec2() == first.min / map.unit;
    (is_unit && is_lined_up).then(|| first.union(layer.cell_area(last)))
}

impl Terrain {
    /// Its grid covers every layer whose tiles affect play.
    pub(super) fn new(map: &Map, items: &[Item], cells: &mut Allowance) -> Result<Self> {
        let active = items.iter().filter(|it| it.affects_play()).map(|it| it.layer);
        let area = active.filter_map(|it| gridded_area(it, map)).reduce(Rect::union);
        let area = area.unwrap_or_default();
        let [corner, size] = [area.min, area.size()].map(|it| (it / map.unit).round());
        cells.spend(size.element_product() as usize, &map.place)?;
        Ok(Self {
            unit: map.unit,
            corner: corner.as_ivec2(),
            size: size.as_ivec2(),
            cells: vec![0; size.element_product() as usize],
            stairs: 2 * limits::ENTITIES,
            ..Self::default()
        })
    }

    pub(super) fn kind(&mut self, archetype: Archetype) -> usize {
        let entry = self.kinds.entry((archetype.types[0].clone(), archetype.spec.clone()));
        let kind = entry.index();
        entry.or_insert(archetype);
        kind
    }

    /// What to write in the grid for a tile, if it can be a cell.
    fn entry(&mut self, boxes: &[Piece]) -> Option<u16> {
        let &[(kind, area)] = boxes else { return None };
        let is_whole = area == Rect::at(DVec2::ZERO, DVec2::splat(self.unit));
        (is_whole || self.material(kind) == Material::Entity).then_some(())?;
        // Adding zero turns -0.0 into 0.0.
        let bits = [area.min.x, area.min.y, area.max.x, area.max.y].map(|it| (it + 0.0).to_bits());
        u16::try_from(self.legend.insert_full((kind, bits), (kind, area)).0 + 1).ok()
    }

    pub(super) fn add_layer(&mut self, layer: &Layer, map: &Map, tiles: &TileBoxes) -> Result<()> {
        // The entry of a tile that is not just one cell.
        const BOXES: u32 = 1 << 16;
        let Some(grid) = layer.grid().filter(|_| !tiles.is_empty()) else { return Ok(()) };
        let (gridded, mut entries) = (gridded_area(layer, map), std::mem::take(&mut self.entries));
        entries.resize(map.palette.slots(), 0);
        for (&slot, (boxes, is_seen)) in tiles {
            let entry = gridded.filter(|_| *is_seen).and_then(|_| self.entry(boxes));
            entries[slot] = entry.map_or(BOXES, u32::from);
        }
        let (mut rest, mut unused) = (Vec::new(), vec![0; grid.columns]);
        for (y, row) in grid.cells.chunks(grid.columns).enumerate() {
            let start = layer.art.offset + DVec2::Y * y as f64 * grid.cell_size;
            let first = gridded.map(|_| self.index((start / self.unit).round().as_ivec2()));
            let cells = first.map_or(&mut unused[..], |first| &mut self.cells[first..]);
            // Whether a cell has a tile cannot be predicted, so only the rare cases get a branch.
            for (x, (old, &cell)) in cells.iter_mut().zip(row).enumerate() {
                let (new, was) = (entries[slot(cell)], u32::from(*old));
                // Both are there, and they differ.
                let clashes = new.min(was).min(new ^ was) != 0;
                if clashes | (new == BOXES) { rest.push(x) } else { *old = (new | was) as u16 }
            }
            for x in rest.drain(..) {
                let cell = first.map(|it| it + x).zip(u16::try_from(entries[slot(row[x])]).ok());
                for &(kind, area) in &tiles[&slot(row[x])].0 {
                    let area = area.moved(start + DVec2::X * x as f64 * grid.cell_size);
                    if !cell.is_some_and(|(at, entry)| self.resolve_overlap(at, entry, area)) {
                        self.add((kind, area))?;
                    }
                }
            }
        }
        tiles.keys().for_each(|&slot| entries[slot] = 0);
        self.entries = entries;
        Ok(())
    }

    fn material_of_entry(&self, entry: u16) -> Option<Material> {
        Some(self.material(self.legend[usize::from(entry).checked_sub(1)?].0))
    }

    /// Keeps the solid one of two entries in a cell. Gives whether that settled it.
    fn resolve_overlap(&mut self, index: usize, entry: u16, area: Rect) -> bool {
        use Material::{Ladder, OneWay, Open, Solid};
        let old = self.cells[index];
        let (solid, hidden) = match [old, entry].map(|entry| self.material_of_entry(entry)) {
            [Some(Solid), Some(Open | Ladder | OneWay)] => (old, entry),
            [Some(Open | Ladder | OneWay), Some(Solid)] => (entry, old),
            _ => return false,
        };
        self.cells[index] = solid;
        if self.material_of_entry(hidden) == Some(Ladder) {
            self.hidden_ladders.insert(index, (hidden, area));
        }
        true
    }

    /// A ladder that is painted up through a floor goes through it, and the floor can still be
    /// walked across. Gives how many cells were opened.
    pub(super) fn open_shafts(&mut self, place: &Place) -> Result<usize> {
        let (hidden, columns) = (std::mem::take(&mut self.hidden_ladders), self.size.x as usize);
        let mut opened = 0;
        for (&index, &(ladder, area)) in &hidden {
            let below = index.checked_sub(columns).map_or(0, |below| self.cells[below]);
            if self.material_of_entry(below) == Some(Material::Ladder) {
                (self.cells[index], opened) = (ladder, opened + 1);
                if !hidden.contains_key(&(index + columns)) {
                    let lid = Archetype::new("one_way", Spec::new(), place).hidden_if(true);
                    let lid = self.kind(Archetype { material: Material::OneWay, ..lid });
                    self.add((lid, area))?;
                }
            }
        }
        Ok(opened)
    }

    /// The index of a column and a row, counted from the map's pixel (0, 0).
    fn index(&self, at: IVec2) -> usize {
        let IVec2 { x, y } = at - self.corner;
        (self.size.y - 1 - y) as usize * self.size.x as usize + x as usize
    }

    /// Adds a box, as part of the last one if it continues that one.
    pub(super) fn add(&mut self, piece: Piece) -> Result<()> {
        let kind = &self.kinds[piece.0];
        if !self.boxes.last_mut().is_some_and(|last| join(last, piece, kind, 0)) {
            self.boxes.push(piece);
        }
        if self.boxes.len() > limits::ENTITIES { Err(too_many(&kind.place)) } else { Ok(()) }
    }

    /// The boxes of a shape of some kind. Those of sloping ground are a slope's steps, not ramps.
    pub(super) fn cut(&mut self, shape: &Shape, mut kind: usize, at: &Place) -> Result<Vec<Piece>> {
        let (step, limit) = (self.unit / STAIRS, self.stairs.min(limits::ENTITIES));
        let boxes = shape.boxes(step, limit).ok_or_else(|| too_many(at))?;
        let spent = shape.stairs(step).max(boxes.len().saturating_sub(1));
        self.stairs = self.stairs.saturating_sub(spent);
        let archetype = &self.kinds[kind];
        let is_cut_ramp = archetype.is_ramp() && !matches!(shape, Shape::Box(_));
        if is_cut_ramp || archetype.material.is_ground() && shape.is_sloped() {
            let spec = archetype.spec.clone().set("rises", "flat");
            kind = self.kind(Archetype { spec, ..archetype.clone() });
        }
        Ok(boxes.into_iter().map(|area| (kind, area)).collect())
    }

    /// Joins boxes into runs, and runs into blocks.
    pub(super) fn merged(&self, mut boxes: Vec<Piece>) -> Vec<Piece> {
        for axis in [0, 1] {
            let key = |&(of, it): &Piece| (of, it.min[1 - axis], it.max[1 - axis], it.min[axis]);
            boxes.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal));
            boxes.dedup_by(|next, kept| join(kept, *next, &self.kinds[next.0], axis));
        }
        boxes
    }

    pub(super) fn material(&self, kind: usize) -> Material {
        self.kinds[kind].material
    }

    /// The cells and then the boxes that overlap `area`.
    pub(super) fn within(&self, area: Rect) -> impl Iterator<Item = Piece> {
        let boxes = self.boxes.iter().copied().filter(move |(_, it)| it.overlap(area).is_some());
        self.cells_within(area).chain(boxes)
    }

    /// The cells that overlap `area`, from the left and up each column.
    pub(super) fn cells_within(&self, area: Rect) -> impl Iterator<Item = Piece> {
        let ends = [(area.min / self.unit).floor(), (area.max / self.unit).ceil()];
        let [low, high] = ends.map(|it| it.as_ivec2().clamp(self.corner, self.corner + self.size));
        let cells = (low.x..high.x).cartesian_product((low.y..high.y).rev()).filter_map(|at| {
            let entry = usize::from(self.cells[self.index(at.into())]);
            let (kind, area) = self.legend[entry.checked_sub(1)?];
            Some((kind, area.moved(IVec2::from(at).as_dvec2() * self.unit)))
        });
        cells.filter(move |(_, found)| found.overlap(area).is_some())
    }

    /// The archetypes, and the grid and the boxes that are made of them.
    pub(super) fn finish(self, map: &Map) -> (Vec<Archetype>, Option<Grid>, Vec<Placement>) {
        let Self { unit, kinds, corner, size, cells, legend, boxes, .. } = self;
        // A cell's box is measured as if the cell stood at the map's bottom left.
        let down = DVec2::Y * (map.bounds.max.y - unit);
        let in_cell = |(kind, area): Piece| map.placement((kind, area.moved(down)));
        let legend = legend.into_values().map(in_cell).collect();
        let boxes = boxes.into_iter().map(|it| map.placement(it)).collect();
        let DVec2 { x, y } = map.point((corner + size * IVec2::Y).as_dvec2() * unit);
        let grid = Grid { origin: (x, y).into(), columns: size.x as usize, cells, legend };
        (kinds.into_values().collect(), Some(grid).filter(|grid| !grid.legend.is_empty()), boxes)
    }
}

/// Grows `kept` over `next`, a box `of` some kind, if the two make one box along the axis.
fn join(kept: &mut Piece, (kind, next): Piece, of: &Archetype, axis: usize) -> bool {
    let (area, across) = (kept.1, 1 - axis);
    let level = (area.min[across], area.max[across]) == (next.min[across], next.max[across]);
    let touches = (area.min[axis]..=area.max[axis]).contains(&next.min[axis]);
    let may = of.material != Material::Entity && (axis == 0 || of.material != Material::OneWay);
    let joins = kept.0 == kind && level && touches && may && !of.is_ramp();
    if joins {
        kept.1 = area.union(next);
    }
    joins
}

fn too_many(place: &Place) -> Diagnostic {
    place.diagnostic(format!("this needs more boxes than the limit of {}", limits::ENTITIES))
}
