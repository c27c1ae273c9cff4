//! The places in a map where the character can appear.

use std::collections::HashSet;

use gamma_engine::folded;
use gamma_files::limits;
use gamma_look::art::{Content, PlacedTile};
use glam::{DVec2, dvec2};

use super::Draft;
use super::doors::{LinkedLevels, point_name};
use super::free_space::Obstacles;
use super::player::Player;
use super::tiles::frame;
use crate::map::link_name;
use crate::metadata::Value;
use crate::roles::Role;
use crate::roles::assign::Item;
use crate::roles::words::{Words, destination, has_word};
use crate::shape::Rect;

/// Named points and doors beyond this many are taken to be something other than spawns.
const NAMED_POINTS: usize = 256;

/// A place that the author marked as a start.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub layer: usize,
    /// Its index among the layer's objects, if it describes the character.
    pub object: Option<usize>,
    pub area: Rect,
    pub sprite: Option<PlacedTile>,
    /// The least is the level's `main`: the one called so, then the player itself, then one that
    /// spawns nothing else, then the oldest.
    pub rank: (bool, bool, bool, u32),
}

impl Draft {
    pub(super) fn add_starts(&mut self, layer: usize, items: &[Item]) {
        for item in items {
            let (role, of) = (&item.guess.role, &self.map.layers[layer]);
            let Some(marker) = of.objects.get(item.index) else {
                (*role == Role::Start).then(|| self.add_tile_start(layer, item));
                continue;
            };
            let (name, has) = (&marker.metadata.name, |row| has_word(&marker.metadata, row));
            let (area, sprite) = (marker.outline.bounds(), of.sprite_of(marker));
            if *role == Role::Start {
                let is_other = !name.is_empty() && Words::of(name).role() != Some(Role::Start);
                let rank =
                    (!has("main"), !has("player"), is_other, marker.key.parse().unwrap_or(0));
                self.starts.push(Start { layer, object: Some(item.index), area, sprite, rank });
            } else if matches!(role, Role::Exit | Role::Checkpoint)
                && (has("spawn") || Words::of(name).is("main"))
            {
                // A game may begin at a door called "main", or at a flag called "start".
                let rank = (true, true, false, u32::MAX);
                self.starts.push(Start { layer, object: None, area, sprite: None, rank });
            }
        }
    }

    /// The first cell that shows the tile. If the tile is a picture of the player, it leaves the layer.
    fn add_tile_start(&mut self, layer: usize, item: &Item) {
        let (of, at) = (&self.map.layers[layer], item.cells[0]);
        let Some(grid) = of.grid() else { return };
        let (cell, tile) = (grid.cells[at], &self.map.palette.tiles[item.index]);
        let area = frame(tile, cell, grid.cell_size).1.moved(of.cell_area(at).min);
        let is_picture = tile.texel_size().is_some()
            && (has_word(&tile.metadata, "player") || has_word(&of.metadata, "player"));
        let sprite = is_picture
            .then(|| PlacedTile { size: Some(area.size()), ..PlacedTile::new(cell, area.min) });
        let rank = (true, !is_picture, false, 0);
        self.starts.push(Start { layer, object: None, area, sprite, rank });
        let left_behind = if is_picture { self.lift(cell) } else { cell };
        if let Content::Grid(grid) = &mut self.map.layers[layer].art.content {
            grid.cells[at] = left_behind;
        }
    }

    /// Finds `main`, and a spawn for each named start or point and each place that a link leads to.
    /// Gives whether `main` had to be guessed.
    pub(super) fn find_spawns(&mut self, player: &Player, linked: &LinkedLevels) -> bool {
        let (size, obstacles) = (player.size * self.map.unit, Obstacles::of(self));
        let near = |feet| obstacles.free_near(Rect::standing(feet, size));
        let stated = player.corner.map(|at| at + dvec2(player.size.x / 2.0, 0.0));
        let stated = stated.map(|feet| self.terrain.units.pixel(feet));
        let marked = self.starts.first().map(|start| start.area.feet()).or(stated).and_then(near);
        let center = self.map.bounds.center();
        let main = marked.or_else(|| obstacles.standing_room(size)).or_else(|| near(center));
        let above = center.with_y(self.map.bounds.min.y - size.y - self.map.unit);
        let main = ("main".to_owned(), main.unwrap_or(Rect::standing(above, size)));
        let others = self.named_places(linked).into_iter();
        let others = others.filter_map(|(name, feet)| Some((name, near(feet)?)));
        // One too many is enough for the loader to refuse.
        self.spawns = [main].into_iter().chain(others.take(limits::SPAWNS)).collect();
        self.spawn_names = self.spawns.iter().map(|(name, _)| folded(name)).collect();
        marked.is_none()
    }

    /// The name of each spawn but `main`, and where its feet should be.
    fn named_places(&self, linked: &LinkedLevels) -> Vec<(String, DVec2)> {
        let (mut places, mut seen) = (Vec::new(), HashSet::from([folded("main")]));
        let layers = self.map.layers.iter().zip(&self.items);
        for (object, item) in layers.flat_map(|(layer, items)| layer.objects.iter().zip(items)) {
            let (bounds, role) = (object.outline.bounds(), &item.guess.role);
            let is_point = *role == Role::Decoration && bounds.size() == DVec2::ZERO;
            let is_spawn = *role == Role::Start
                || (is_point || *role == Role::Exit) && seen.len() < NAMED_POINTS;
            let named = self.ids.get(&object.key).filter(|_| is_spawn);
            let link = linked.contains_key(&object.key).then(|| link_name(&object.key));
            let names = named.cloned().into_iter().chain(link);
            places.extend(names.filter(|it| seen.insert(folded(it))).map(|it| (it, bounds.feet())));
        }
        for (_, door) in &self.doors {
            if let Some(&Value::Point(middle)) = destination(&door.metadata) {
                places.push((point_name(door), middle + dvec2(0.0, self.map.unit / 2.0)));
            }
        }
        places
    }

    pub(super) fn has_spawn(&self, name: &str) -> bool {
        self.spawn_names.contains(&folded(name))
    }
}
