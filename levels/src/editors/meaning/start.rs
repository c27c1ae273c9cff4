//! The character that fits a map, and the places where it can appear.

use gamma_engine::{Spec, folded, same_name};
use gamma_scene::art::{Cell, Content, Sprite};
use gamma_scene::look::Template;
use glam::{DVec2, dvec2};

use super::Plot;
use super::casting::{Part, says};
use super::role::Role;
use super::terrain::Stuff;
use super::things::{Making, link_name, template};
use super::tiles::frame;
use super::words::PLAYERS;
use crate::draft::Piece;
use crate::editors::map::{Layer, Palette};
use crate::editors::shape::Area;

/// The stock character's size, in units.
const USUAL_SIZE: DVec2 = dvec2(0.75, 1.0);
/// Fields that grow with the character, and their values at the usual size. It jumps a tile higher
/// than the stock one, since maps made for other games mostly count on four.
const GROWING: [(&str, f64); 8] = [
    ("speed", 8.0),
    ("jump_height", 4.25),
    ("gravity", 50.0),
    ("max_fall", 30.0),
    ("acceleration", 96.0),
    ("deceleration", 120.0),
    ("climb_speed", 5.0),
    ("stomp_height", 1.5),
];
/// The highest step that it walks up, in units at the usual size: less than half a tile.
const STEP: f64 = 0.375;
/// Units from the left edge within which a start is looked for, before the whole map is.
const FIRST_LOOK: f64 = 24.0;
/// Named points beyond this many are taken to be something other than spawns.
const NAMED_POINTS: usize = 256;
/// How many places are tried before a map is taken to have nowhere to stand.
const TRIES: usize = 400;

/// A place that the author marked as a start.
#[derive(Clone, Copy)]
pub(super) struct Marker {
    pub layer: usize,
    /// Its index among the layer's objects; `None` for a tile.
    pub object: Option<usize>,
    pub area: Area,
    pub sprite: Option<Sprite>,
    /// The least is the level's `main`.
    pub rank: (bool, bool, u32),
}

/// The character of all the levels in a file.
pub(super) struct Hero {
    pub spec: Spec,
    /// In units.
    pub size: DVec2,
    /// How much larger its world feels than the stock character's.
    pub scale: f64,
}

impl Hero {
    /// As large as the first level's start shows it, unless the game describes its own.
    pub(super) fn fitting(plot: &Plot, of_game: &Spec, making: &mut Making) -> Self {
        let marker = plot.starts.first();
        let object = marker.and_then(|marker| {
            Some((marker.layer, &plot.map.layers[marker.layer].objects[marker.object?]))
        });
        let own = object.map(|(layer, object)| {
            plot.piece(&Role::Start, &object.marks, layer, &object.place, making).0.spec
        });

        // A large bare box is more likely a zone to start in than the character's own outline.
        let drawn = marker.map_or(DVec2::ZERO, |marker| marker.area.size() / plot.map.unit);
        let is_portrait = marker.is_some_and(|marker| marker.sprite.is_some())
            || object.is_some_and(|(_, object)| says(&object.marks, PLAYERS));
        let height = if is_portrait && drawn.y >= 0.5 { drawn.y } else { USUAL_SIZE.y };
        // It is narrow, to fit the shafts of ladders, however wide its picture is.
        let fitted = (dvec2((0.4 * height).max(USUAL_SIZE.x), height) * 16.0).floor() / 16.0;

        let stated = |field| of_game.get(field).and_then(|value| value.as_number());
        let size = dvec2(stated("width").unwrap_or(fitted.x), stated("height").unwrap_or(fitted.y));
        let scale =
            if stated("height").is_some() { 1.0 } else { 1.0_f64.midpoint(size.y).max(1.0) };
        let mut spec = own.unwrap_or_default().size(size.x, size.y);
        spec = GROWING.iter().fold(spec, |spec, &(field, usual)| spec.or(field, usual * scale));
        of_game.fields().for_each(|(field, _)| drop(spec.remove(field)));
        Self { spec, size, scale }
    }

    /// Dresses it, in every level, as the start of level `model` is drawn.
    pub(super) fn characters(&self, plots: &mut [Plot], model: Option<usize>) -> Vec<Piece> {
        let uneven = plots.iter().any(Plot::is_uneven);
        let portrait = model.and_then(|model| {
            let (plot, start) = (&mut plots[model], self.size);
            let (sprite, marker) = (plot.starts.first()?.sprite?, plot.starts[0]);
            let area = Area::standing(marker.area.feet(), start * plot.map.unit);
            let template = template(&sprite, &plot.map.layers[marker.layer], area, plot.map.unit);
            let mut palette = Palette::default();
            palette.borrow_tile(&plot.map.palette, sprite.cell.tile()?);
            Some((Template { tint: None, ..template }, sprite.cell.flip(), palette))
        });
        let dress = |plot: &mut Plot| {
            let (mut spec, mut types) = (self.spec.clone(), Vec::new());
            if let Some((template, flip, palette)) = &portrait {
                let tile = Some(Cell::new(plot.map.palette.borrow_tile(palette, 0), *flip));
                spec = plot.put_on(spec, Template { tile, ..template.clone() });
            }
            if uneven {
                types = vec!["step_up".into(), "snap_down".into()];
                spec =
                    spec.or("step_height", STEP * self.scale).or("snap_depth", STEP * self.scale);
            }
            Piece { types, spec, place: plot.map.place.clone() }
        };
        plots.iter_mut().map(dress).collect()
    }
}

impl Plot {
    pub(super) fn add_starts(&mut self, layer: usize, parts: &[Part]) {
        for part in parts.iter().filter(|part| part.verdict.role == Role::Start) {
            let Layer { objects, art, .. } = &self.map.layers[layer];
            let Some(object) = objects.get(part.index) else {
                self.add_tile_start(layer, part.index);
                continue;
            };
            let sprite = object
                .sprite
                .map(|sprite| Sprite { position: sprite.position + art.offset, ..sprite });
            // Of several, "main" is the one, and then the player itself; else the first that was made.
            let rank = (
                !says(&object.marks, "main default"),
                !says(&object.marks, PLAYERS),
                object.key.parse().unwrap_or(0),
            );
            self.starts.push(Marker {
                layer,
                object: Some(part.index),
                area: object.outline.bounds(),
                sprite,
                rank,
            });
        }
    }

    /// The first cell that shows the tile. If the tile is a picture of the player, it leaves the layer.
    fn add_tile_start(&mut self, layer: usize, tile: usize) {
        let Layer { art, marks, .. } = &self.map.layers[layer];
        let Content::Grid(grid) = &art.content else { return };
        let Some(at) = grid.cells.iter().position(|cell| cell.tile() == Some(tile)) else { return };
        let (cell, tile) = (grid.cells[at], &self.map.palette.tiles[tile]);
        let corner = art.offset
            + dvec2((at % grid.columns) as f64, (at / grid.columns) as f64) * grid.cell_size;
        let area = frame(tile, cell, grid.cell_size).1.moved(corner);
        let is_portrait =
            tile.texel_size().is_some() && (says(&tile.marks, PLAYERS) || says(marks, PLAYERS));
        let sprite =
            is_portrait.then(|| Sprite { size: Some(area.size()), ..Sprite::new(cell, area.min) });
        self.starts.push(Marker {
            layer,
            object: None,
            area,
            sprite,
            rank: (true, !is_portrait, 0),
        });
        let left_behind = if is_portrait { self.lift(cell) } else { cell };
        if let Content::Grid(grid) = &mut self.map.layers[layer].art.content {
            grid.cells[at] = left_behind;
        }
    }

    /// Finds `main`, and a spawn for each named start or point and each place that a link leads to.
    /// Gives whether `main` had to be guessed.
    pub(super) fn find_spawns(&mut self, hero: &Hero, is_linked: impl Fn(&str) -> bool) -> bool {
        let size = hero.size * self.map.unit;
        let marked = self
            .starts
            .first()
            .and_then(|start| self.free_near(Area::standing(start.area.feet(), size)));
        let main = marked
            .or_else(|| self.standing_room(size))
            .or_else(|| self.free_near(Area::standing(self.map.bounds.center(), size)));
        let above = Area::standing(
            self.map.bounds.center().with_y(self.map.bounds.min.y - size.y - self.map.unit),
            size,
        );
        self.spawns.push(("main".into(), main.unwrap_or(above)));

        let mut seen = std::collections::HashSet::from([folded("main")]);
        for (layer, parts) in
            self.map.layers.iter().zip(&self.parts).filter(|(layer, _)| !layer.objects.is_empty())
        {
            for part in parts {
                let (object, role) = (&layer.objects[part.index], &part.verdict.role);
                let bounds = object.outline.bounds();
                let is_point = *role == Role::Decoration
                    && bounds.size() == DVec2::ZERO
                    && seen.len() < NAMED_POINTS;
                let named =
                    self.ids.get(&object.key).filter(|_| is_point || *role == Role::Start).cloned();
                let linked = is_linked(&object.key).then(|| link_name(&object.key));
                for name in named.into_iter().chain(linked).filter(|name| seen.insert(folded(name)))
                {
                    self.spawns.extend(
                        self.free_near(Area::standing(bounds.feet(), size))
                            .map(|area| (name, area)),
                    );
                }
            }
        }
        marked.is_none()
    }

    pub(super) fn has_spawn(&self, name: &str) -> bool {
        self.spawns.iter().any(|(known, _)| same_name(known, name))
    }

    /// Everything in `area` that a character cannot be put down in.
    fn obstacles(&self, area: Area) -> impl Iterator<Item = Area> {
        let blocks = |stuff| matches!(stuff, Stuff::Solid | Stuff::Deadly);
        let terrain =
            self.terrain.within(area).filter(move |(kind, _)| blocks(self.terrain.stuff(*kind)));
        let things = self
            .things
            .iter()
            .filter(move |thing| blocks(thing.stuff) || thing.stuff == Stuff::Thing)
            .map(|thing| thing.area);
        terrain
            .map(|(_, area)| area)
            .chain(things.filter(move |thing| thing.overlap(area).is_some()))
    }

    /// The free place nearest to `wanted`: itself, or one flush against what is in the way.
    fn free_near(&self, wanted: Area) -> Option<Area> {
        let (size, reach) = (wanted.size(), wanted.size() + self.map.unit);
        let near: Vec<Area> = self.obstacles(wanted.grown(reach)).take(TRIES).collect();
        let is_free = |area: &Area| near.iter().all(|obstacle| obstacle.overlap(*area).is_none());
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
    fn standing_room(&self, size: DVec2) -> Option<Area> {
        let all = self.map.bounds.grown(dvec2(0.0, self.map.unit));
        let left_end = Area::at(all.min, all.size().with_x(FIRST_LOOK * self.map.unit));
        let inside = |place: &Area| place.min.y >= self.map.bounds.min.y;
        self.standing_room_on(left_end, size)
            .filter(inside)
            .or_else(|| self.standing_room_on(all, size))
    }

    fn standing_room_on(&self, area: Area, size: DVec2) -> Option<Area> {
        let (bounds, unit) = (self.map.bounds, self.map.unit);
        let mut last_top = f64::NAN;
        let ground = self
            .terrain
            .within(area)
            .filter(|(kind, _)| matches!(self.terrain.stuff(*kind), Stuff::Solid | Stuff::OneWay));
        let named =
            self.things.iter().filter(|thing| matches!(thing.stuff, Stuff::Solid | Stuff::OneWay));
        // Cells come up each column, so one that rests on the last shows that the last has no surface.
        let mut surfaces = Vec::<Area>::new();
        for area in ground.map(|(_, area)| area).chain(named.map(|thing| thing.area)) {
            surfaces.pop_if(|below| {
                last_top == area.max.y && (below.min.x, below.max.x) == (area.min.x, area.max.x)
            });
            last_top = area.min.y;
            surfaces.push(area);
        }
        let feet = |ground: &Area| {
            dvec2(
                ground.center().x.min(ground.min.x.max(bounds.min.x) + unit + size.x / 2.0),
                ground.min.y,
            )
        };
        let mut places: Vec<Area> =
            surfaces.iter().map(|ground| Area::standing(feet(ground), size)).collect();
        places.sort_by(|a, b| a.min.x.total_cmp(&b.min.x).then(b.min.y.total_cmp(&a.min.y)));

        // With a unit to spare, then with none, and at last on top of the map.
        [(unit, bounds), (0.0, bounds), (0.0, bounds.grown(dvec2(0.0, size.y)))]
            .into_iter()
            .find_map(|(spare, limits)| {
                let room =
                    |place: &Area| Area::between(place.min - spare, place.max + dvec2(spare, 0.0));
                let inside = places.iter().filter(|place| limits.union(room(place)) == limits);
                inside
                    .take(TRIES)
                    .find(|place| self.obstacles(room(place)).next().is_none())
                    .copied()
            })
    }
}
