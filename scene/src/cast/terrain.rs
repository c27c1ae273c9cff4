use gamma_engine::World;
use gamma_engine::render::Color;
use glam::DVec2;

use super::{Cast, Outfits, Take};
use crate::bridge::tile_map;
use crate::canvas::Canvas;
use crate::costume::Wardrobe;
use crate::picture::Picture;
use crate::region::Region;
use crate::walk::Walk;

/// How one kind of terrain is drawn. The default is not drawn at all.
#[derive(Default)]
pub(super) struct Ground {
    costume: usize,
    tint: Color,
    depth: usize,
    /// Its one picture, if that is simply stretched over each cell.
    still: Option<Picture>,
}

impl Ground {
    /// By the value of a cell.
    pub(super) fn all(world: &World, wardrobe: &Wardrobe, outfits: &mut Outfits) -> Vec<Self> {
        let terrains = world.terrains().map(|terrain| {
            if !terrain.is_alive() || terrain.has_tag("hidden") {
                return Self::default();
            }
            let outfit = outfits.of(terrain, terrain.spec_number(), wardrobe);
            let still = wardrobe[outfit.costume].still().map(|still| still.tinted(outfit.tint));
            Self { costume: outfit.costume, tint: outfit.tint, depth: outfit.depth, still }
        });
        [Self::default()].into_iter().chain(terrains).collect()
    }
}

/// A column of the tile map, placed once for all its cells.
pub(super) struct Column {
    number: usize,
    /// On the canvas.
    edges: [f64; 2],
    /// On the screen.
    x: f32,
    width: f32,
}

impl Column {
    fn new(canvas: &Canvas, number: i64, edges: [f64; 2]) -> Self {
        let [min, max] = edges.map(DVec2::splat);
        let (position, size) = canvas.on_screen(Region { min, max });
        Self { number: number as usize, edges, x: position.x, width: size.x }
    }
}

impl Cast {
    /// The canvas is only measured: the quads wait for [`by_depth`](Self::by_depth).
    #[inline(never)]
    pub(crate) fn draw_terrain(&mut self, canvas: &Canvas, take: Take) {
        let Take { world, wardrobe, moment } = take;
        let (_, columns, rows) = world.tile_grid();
        let walk = Walk {
            origin: canvas.project(tile_map(world)).min,
            cell: canvas.unit,
            size: [columns, rows].map(|count| count as i64),
            backward: [false; 2],
        };
        let cells_of = |row: i64| world.terrain_row(rows - 1 - row as usize);
        let grounds = &self.grounds[..];
        let level = canvas.project(world.level_bounds().into());
        let costume_at = |column: i64, row: i64| {
            if walk.holds(column, row) {
                return Some(grounds[usize::from(cells_of(row)[column as usize])].costume);
            }
            // Where the level goes on past the map, the ground ends.
            let beyond = Region::at(DVec2::new(column as f64, row as f64), DVec2::ONE).grown(-0.25);
            beyond
                .scaled(walk.cell)
                .moved(walk.origin)
                .overlaps(level)
                .then_some(Wardrobe::INVISIBLE)
        };
        let seen = canvas.visible.grown(self.outfits.overhang * canvas.unit.max_element());
        let [columns, rows] = walk.lanes(seen);
        self.columns.clear();
        self.columns.extend(columns.map(|(number, edges)| Column::new(canvas, number, edges)));
        for (row, [top, bottom]) in rows {
            let cells = cells_of(row);
            let area_of = |Column { edges: [left, right], .. }: &Column| Region {
                min: DVec2::new(*left, top),
                max: DVec2::new(*right, bottom),
            };
            let alike = |one: &Column, next: &Column| cells[one.number] == cells[next.number];
            for run in self.columns.chunk_by(alike) {
                let ground = &grounds[usize::from(cells[run[0].number])];
                if ground.costume == Wardrobe::INVISIBLE {
                    continue;
                }
                let canvas = &mut self.piles.canvas(canvas, ground.depth);
                if let Some(still) = ground.still {
                    let is_seen = |column: &Column| area_of(column).overlaps(canvas.visible);
                    let Some(first) = run.iter().position(is_seen) else { continue };
                    let run = &run[first..=run.iter().rposition(is_seen).unwrap_or(first)];
                    let (position, size) = canvas.on_screen(area_of(&run[0]));
                    let quad =
                        |it: &Column| still.quad(position.with_x(it.x), size.with_x(it.width));
                    canvas.quads.extend(run.iter().map(quad));
                    continue;
                }
                let costume = &wardrobe[ground.costume];
                let picture = costume.idle.at(moment.milliseconds_since(0)).tinted(ground.tint);
                for column in run {
                    let place = [column.number as i64, row];
                    costume.draw_cell(canvas, picture, area_of(column), place, costume_at);
                }
            }
        }
    }
}
