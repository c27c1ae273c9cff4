use glam::DVec2;

use super::{Cast, Take, at_depth};
use crate::bridge::{is_shown, tile_map};
use crate::canvas::Canvas;
use crate::costume::Wardrobe;
use crate::region::Region;
use crate::walk::Walk;

impl Cast {
    /// The canvas is only measured: the quads wait for [`by_depth`](Self::by_depth).
    pub(crate) fn draw_terrain(&mut self, canvas: &Canvas, take: Take) {
        let Take { world, wardrobe, moment } = take;
        let (_, columns, rows) = world.tile_grid();
        let origin = canvas.project(tile_map(world)).min;
        let walk = Walk {
            origin,
            cell: canvas.unit,
            size: [columns, rows].map(|count| count as i64),
            backward: [false; 2],
        };
        let terrain = |column, row| {
            world
                .terrain_at(column as usize, rows - 1 - row as usize)
                .filter(|&cell| is_shown(cell))
        };
        let seen = canvas.visible.grown(self.outfits.overhang * canvas.unit.max_element());
        let level = canvas.project(world.level_bounds().into());
        walk.visit(seen, |[column, row], area| {
            let Some(cell) = terrain(column, row) else { return };
            let outfit = self.outfits.of(cell, wardrobe);
            if outfit.costume == Wardrobe::INVISIBLE {
                return;
            }
            let costume = &wardrobe[outfit.costume];
            let picture = costume.idle.at(moment.milliseconds_since(0)).tinted(outfit.tint);
            let canvas = &mut at_depth(canvas, &mut self.depths, outfit);
            costume.draw_cell(canvas, picture, area, [column, row], |column, row| {
                let costume = |cell| self.outfits.of(cell, wardrobe).costume;
                if walk.holds(column, row) {
                    return Some(terrain(column, row).map_or(Wardrobe::INVISIBLE, costume));
                }
                // Where the level goes on past the map, the ground ends.
                let beyond = Region::at(DVec2::new(column as f64, row as f64), DVec2::ONE);
                beyond
                    .grown(-0.25)
                    .scaled(walk.cell)
                    .moved(origin)
                    .overlaps(level)
                    .then_some(Wardrobe::INVISIBLE)
            });
        });
    }
}
