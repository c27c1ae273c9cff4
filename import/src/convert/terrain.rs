//! What never moves: a grid of unit cells where that fits, and merged boxes for the rest.
//!
//! Layers are added one after another. A tile that fills a unit cell is written into the grid, and
//! any other becomes boxes. Where two layers want one cell, a solid hides what is not solid, and
//! otherwise the later becomes a box. At the end, boxes of one kind are merged greedily, into rows
//! and then into blocks. Merging never changes what is covered, and never joins two entities or ramps.

use std::collections::BTreeMap;

use gamma_engine::{Name, Spec};
use gamma_files::{Allowance, Diagnostic, Place, limits};
use gamma_look::art;
use glam::{DVec2, IVec2, dvec2};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::units::{Units, vector};
use crate::Result;
use crate::level::{Archetype, Grid, Placement};
use crate::map::{Map, slot};
use crate::shape::{Rect, Shape};

/// Stairs to a unit.
pub(super) const STAIRS: f64 = 16.0;

/// How terrain or an entity affects a character that is put down in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Material {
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

/// A kind of terrain.
struct Kind {
    archetype: Archetype,
    material: Material,
}

/// One box of a tile, from the top-left corner of its cell.
#[derive(Clone, Copy)]
pub(super) struct TileBox {
    pub kind: usize,
    pub area: Rect,
    /// What to write in the grid, if the box can be a cell of it.
    pub entry: Option<u16>,
}

/// What each cell of a layer adds, by its [`slot`].
pub(super) type TileBoxes = FxHashMap<usize, Vec<TileBox>>;

#[derive(Default)]
pub(super) struct Terrain {
    pub units: Units,
    /// By type and spec.
    kinds: IndexMap<(Name, Spec), Kind>,
    /// The grid's top-left cell, counted from the map's pixel (0, 0), and its columns and rows.
    corner: IVec2,
    size: IVec2,
    /// Row by row from the bottom: zero, or one more than an index into `legend`.
    cells: Vec<u16>,
    /// The kind and the box of each entry. The key is the same, with the box as bits.
    legend: IndexMap<(usize, [u64; 4]), (usize, Rect)>,
    /// The boxes that are not cells, each with its kind.
    pub boxes: Vec<(usize, Rect)>,
    /// How many more stairs its shapes may have. Each box of a slope takes up to two.
    stairs: usize,
    /// By [`slot`], what [`add_layer`](Self::add_layer) writes in the grid. It is all zeros between layers.
    entries: Vec<u32>,
    /// By index into `cells`: the entries of ladders that a solid cell hides.
    hidden_ladders: BTreeMap<usize, u16>,
}

impl Terrain {
    /// `gridded` is what the grid must cover, in whole units.
    pub(super) fn new(map: &Map, gridded: Rect, cells: &mut Allowance) -> Result<Self> {
        let size = gridded.size() / map.unit;
        cells.spend(size.element_product() as usize, &map.place)?;
        Ok(Self {
            units: Units::of(map),
            corner: (gridded.min / map.unit).as_ivec2(),
            size: size.as_ivec2(),
            cells: vec![0; size.element_product() as usize],
            stairs: 2 * limits::ENTITIES,
            ..Self::default()
        })
    }

    pub(super) fn kind(&mut self, archetype: Archetype, material: Material) -> usize {
        let entry = self.kinds.entry((archetype.types[0].clone(), archetype.spec.clone()));
        let kind = entry.index();
        entry.or_insert(Kind { archetype, material });
        kind
    }

    /// `gridded` says that the tile's cells are the grid's.
    pub(super) fn tile_box(&mut self, kind: usize, area: Rect, gridded: bool) -> TileBox {
        let whole = area == Rect::at(DVec2::ZERO, DVec2::splat(self.units.unit));
        let is_cell = gridded && (whole || self.material(kind) == Material::Entity);
        // Adding zero turns -0.0 into 0.0.
        let bits = [area.min.x, area.min.y, area.max.x, area.max.y].map(|it| (it + 0.0).to_bits());
        let entry = is_cell.then(|| self.legend.insert_full((kind, bits), (kind, area)).0);
        TileBox { kind, area, entry: entry.and_then(|entry| u16::try_from(entry + 1).ok()) }
    }

    /// Adds a layer whose top-left corner is at `offset`. Its cells have fewer than `slots`.
    pub(super) fn add_layer(
        &mut self,
        layer: &art::Grid,
        offset: DVec2,
        gridded: bool,
        (tile_boxes, slots): (&TileBoxes, usize),
    ) -> Result<()> {
        // The entry of a tile that is not just one cell.
        const BOXES: u32 = 1 << 16;
        let entry = |tile_boxes: &Vec<TileBox>| match tile_boxes[..] {
            [] => 0,
            [TileBox { entry: Some(entry), .. }] => entry.into(),
            _ => BOXES,
        };
        let mut entries = std::mem::take(&mut self.entries);
        entries.resize(slots, 0);
        tile_boxes.iter().for_each(|(&slot, tile_boxes)| entries[slot] = entry(tile_boxes));
        let (mut rest, mut unused) = (Vec::new(), vec![0; layer.columns]);
        for (y, row) in layer.cells.chunks(layer.columns).enumerate() {
            let start = offset + dvec2(0.0, y as f64) * layer.cell_size;
            let first =
                gridded.then(|| self.index((start / self.units.unit).as_ivec2() - self.corner));
            let cells = first.map_or(&mut unused[..], |first| &mut self.cells[first..]);
            // Whether a cell has a tile cannot be predicted, so only the rare cases get a branch.
            for (x, (old, &cell)) in cells.iter_mut().zip(row).enumerate() {
                let (new, was) = (entries[slot(cell)], u32::from(*old));
                // Both are there, and they differ.
                let clashes = new.min(was).min(new ^ was) != 0;
                if clashes | (new == BOXES) { rest.push(x) } else { *old = (new | was) as u16 }
            }
            for x in rest.drain(..) {
                for tile_box in &tile_boxes[&slot(row[x])] {
                    let corner = start + dvec2(x as f64, 0.0) * layer.cell_size;
                    let cell = first.zip(tile_box.entry);
                    if !cell.is_some_and(|(first, entry)| self.resolve_overlap(first + x, entry)) {
                        self.add(tile_box.kind, tile_box.area.moved(corner))?;
                    }
                }
            }
        }
        tile_boxes.keys().for_each(|&slot| entries[slot] = 0);
        self.entries = entries;
        Ok(())
    }

    fn material_of_entry(&self, entry: u16) -> Option<Material> {
        Some(self.material(self.legend[usize::from(entry).checked_sub(1)?].0))
    }

    /// Keeps the solid one of two entries in a cell. Gives whether that settled it.
    fn resolve_overlap(&mut self, index: usize, entry: u16) -> bool {
        use Material::{Ladder, OneWay, Open, Solid};
        let old = self.cells[index];
        let (solid, hidden) = match [old, entry].map(|entry| self.material_of_entry(entry)) {
            [Some(Solid), Some(Open | Ladder | OneWay)] => (old, entry),
            [Some(Open | Ladder | OneWay), Some(Solid)] => (entry, old),
            _ => return false,
        };
        self.cells[index] = solid;
        if self.material_of_entry(hidden) == Some(Ladder) {
            self.hidden_ladders.insert(index, hidden);
        }
        true
    }

    /// A ladder that is painted up through a floor goes through it, and the floor can still be
    /// walked across. Gives how many cells were opened.
    pub(super) fn open_shafts(&mut self, place: &Place) -> Result<usize> {
        let (hidden, columns) = (std::mem::take(&mut self.hidden_ladders), self.size.x as usize);
        let mut opened = 0;
        for (&index, &ladder) in &hidden {
            let below = index.checked_sub(columns).map_or(0, |below| self.cells[below]);
            if self.material_of_entry(below) != Some(Material::Ladder) {
                continue;
            }
            (self.cells[index], opened) = (ladder, opened + 1);
            if !hidden.contains_key(&(index + columns)) {
                let (x, y) = ((index % columns) as i32, self.size.y - 1 - (index / columns) as i32);
                let (cell, unit) = ((self.corner + IVec2::new(x, y)).as_dvec2(), self.units.unit);
                let lid = Archetype::new("one_way", Spec::new(), place).invisible();
                let lid = self.kind(lid, Material::OneWay);
                self.add(lid, Rect::at(cell * unit, DVec2::splat(unit)))?;
            }
        }
        Ok(opened)
    }

    /// The index of a column and a row, counted from the grid's top-left cell.
    fn index(&self, at: IVec2) -> usize {
        (self.size.y - 1 - at.y) as usize * self.size.x as usize + at.x as usize
    }

    /// Adds a box, as part of the last one if it continues that one.
    pub(super) fn add(&mut self, kind: usize, area: Rect) -> Result<()> {
        let of @ Kind { archetype, .. } = &self.kinds[kind];
        if !self.boxes.last_mut().is_some_and(|last| join(last, (kind, area), of, 0)) {
            self.boxes.push((kind, area));
        }
        if self.boxes.len() > limits::ENTITIES { Err(too_many(&archetype.place)) } else { Ok(()) }
    }

    /// The boxes of a shape, and their kind. Those of sloping ground are a slope's steps, not ramps.
    pub(super) fn boxes_of(
        &mut self,
        shape: &Shape,
        mut kind: usize,
        place: &Place,
    ) -> Result<(usize, Vec<Rect>)> {
        let step = self.units.unit / STAIRS;
        let boxes = shape.boxes(step, self.stairs.min(limits::ENTITIES));
        let boxes = boxes.ok_or_else(|| too_many(place))?;
        let spent = shape.stairs(step).max(boxes.len().saturating_sub(1));
        self.stairs = self.stairs.saturating_sub(spent);
        let Kind { archetype, material } = &self.kinds[kind];
        let is_cut_ramp = archetype.is_ramp() && !matches!(shape, Shape::Box(_));
        if is_cut_ramp || material.is_ground() && shape.is_sloped() {
            let spec = archetype.spec.clone().set("rises", "flat");
            kind = self.kind(Archetype { spec, ..archetype.clone() }, *material);
        }
        Ok((kind, boxes))
    }

    /// Joins boxes into runs, and runs into blocks.
    pub(super) fn merged(&self, mut boxes: Vec<(usize, Rect)>) -> Vec<(usize, Rect)> {
        for axis in [0, 1] {
            let key = |area: Rect| [area.min[1 - axis], area.max[1 - axis], area.min[axis]];
            let order =
                |a: Rect, b: Rect| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal);
            boxes.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| order(a.1, b.1)));
            boxes.dedup_by(|next, kept| join(kept, *next, &self.kinds[next.0], axis));
        }
        boxes
    }

    pub(super) fn material(&self, kind: usize) -> Material {
        self.kinds[kind].material
    }

    /// The cells and then the boxes that overlap `area`, each with its kind.
    pub(super) fn within(&self, area: Rect) -> impl Iterator<Item = (usize, Rect)> {
        let boxes = self.boxes.iter().copied().filter(move |(_, it)| it.overlap(area).is_some());
        self.cells_within(area).chain(boxes)
    }

    /// The cells that overlap `area`, from the left and up each column.
    pub(super) fn cells_within(&self, area: Rect) -> impl Iterator<Item = (usize, Rect)> {
        let cell = |pixel: DVec2| {
            (pixel - self.corner.as_dvec2()).clamp(DVec2::ZERO, self.size.as_dvec2()).as_ivec2()
        };
        let (low, high) =
            (cell((area.min / self.units.unit).floor()), cell((area.max / self.units.unit).ceil()));
        let places =
            (low.x..high.x).flat_map(move |x| (low.y..high.y).rev().map(move |y| IVec2::new(x, y)));
        let cells = places.filter_map(|at| {
            let entry = self.cells[self.index(at)];
            let (kind, area) = self.legend[usize::from(entry).checked_sub(1)?];
            Some((kind, area.moved((at + self.corner).as_dvec2() * self.units.unit)))
        });
        cells.filter(move |(_, found)| found.overlap(area).is_some())
    }

    pub(super) fn archetype(&self, kind: usize) -> &Archetype {
        &self.kinds[kind].archetype
    }

    /// The archetypes, and the grid and the boxes that are made of them.
    pub(super) fn finish(self) -> (Vec<Archetype>, Option<Grid>, Vec<Placement>) {
        let Self { units, kinds, corner, size, cells, legend, boxes, .. } = self;
        let in_cell = |(kind, area)| units.within_cell().place(kind, area);
        let legend: Vec<_> = legend.into_values().map(in_cell).collect();
        let origin = vector(units.point((corner + size * IVec2::Y).as_dvec2() * units.unit));
        let grid = Grid { origin, columns: size.x as usize, cells, legend };
        let archetypes = kinds.into_values().map(|kind| kind.archetype).collect();
        let boxes = boxes.into_iter().map(|(kind, area)| units.place(kind, area)).collect();
        (archetypes, Some(grid).filter(|grid| !grid.legend.is_empty()), boxes)
    }
}

/// Grows `kept` over `next`, a box `of` some kind, if the two make one box along the axis.
fn join(kept: &mut (usize, Rect), (kind, next): (usize, Rect), of: &Kind, axis: usize) -> bool {
    let (area, across) = (kept.1, 1 - axis);
    let level = (area.min[across], area.max[across]) == (next.min[across], next.max[across]);
    let touches = (area.min[axis]..=area.max[axis]).contains(&next.min[axis]);
    let may = of.material != Material::Entity && (axis == 0 || of.material != Material::OneWay);
    let joins = kept.0 == kind && level && touches && may && !of.archetype.is_ramp();
    if joins {
        kept.1 = area.union(next);
    }
    joins
}

fn too_many(place: &Place) -> Diagnostic {
    place.diagnostic(format!("this needs more boxes than the limit of {}", limits::ENTITIES))
}
