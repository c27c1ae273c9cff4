//! The places in a map where the character can appear.

use gamma_engine::{Spec, folded};
use gamma_files::{Diagnostics, limits};
use gamma_look::art::PlacedTile;
use glam::{DVec2, dvec2};
use itertools::Itertools;

use super::Draft;
use super::doors::{LinkedLevels, point_name};
use super::free_space::Obstacles;
use super::player::Player;
use super::tiles::{frame, sprite};
use crate::map::{Map, link_name};
use crate::metadata::Value;
use crate::roles::words::{Words, destination, has_word};
use crate::roles::{Item, Role};
use crate::shape::Rect;

/// Named points and doors beyond this many are taken to be something other than spawns.
const NAMED_POINTS: usize = 256;

/// A place that the author marked as a start.
#[derive(Clone, Copy)]
pub(super) struct Start<'m> {
    pub item: &'m Item<'m>,
    pub area: Rect,
    /// The picture of the player.
    pub sprite: Option<PlacedTile>,
    /// The least is the level's `main`: the one called so, then the player itself, then one that
    /// spawns nothing else, then the oldest.
    pub rank: (bool, bool, bool, u32),
}

impl<'m> Start<'m> {
    /// The start that an item marks, if any. Of a tile's cells, the first does.
    pub(super) fn of(item: &'m Item) -> Option<Self> {
        let (name, has) = (&item.metadata.name, |row| has_word(item.metadata, row));
        let area = item.places().next()?;
        let is_named = || has("spawn") || Words::of(name).is("main");
        let (area, sprite, rank) = match (&item.guess.role, item.object) {
            (Role::Start, Some(it)) => {
                let is_other = !name.is_empty() && Words::of(name).role() != Some(Role::Start);
                let rank = (!has("main"), !has("player"), is_other, it.key.parse().unwrap_or(0));
                (area, item.layer.sprite_of(it), rank)
            }
            (Role::Start, None) => {
                let (tile, cell) = (&item.map.palette.tiles[item.index], item.cells[0].1);
                let area = frame(tile, cell, item.layer).1.moved(area.min);
                let is_picture = tile.texel_size().is_some() && item.has_word("player");
                (area, is_picture.then(|| sprite(cell, area)), (true, !is_picture, false, 0))
            }
            // A game may begin at a door called "main", or at a flag called "start".
            (Role::Exit | Role::Checkpoint, Some(_)) if is_named() => {
                (area, None, (true, true, false, u32::MAX))
            }
            _ => return None,
        };
        Some(Self { item, area, sprite, rank })
    }
}

impl Draft<'_> {
    /// Gives a floor to a map that has nothing to stand on.
    pub(super) fn ensure_floor(&mut self, diagnostics: &mut Diagnostics) {
        let mut roles = self.items.iter().map(|item| &item.guess.role);
        if !roles.any(|role| matches!(role, Role::Solid | Role::OneWay | Role::Type(_))) {
            let Map { bounds, unit, ref place, .. } = *self.map;
            let message = "nothing here is solid, so the bottom edge is given a floor";
            diagnostics.warn(place.clone(), message);
            let area = Rect::at(bounds.min.with_y(bounds.max.y), bounds.size().with_y(unit));
            self.entities.push(self.invisible("platform", Spec::new(), area));
        }
    }

    /// Finds `main`, and a spawn for each named start or point and each place that a link leads to.
    /// Gives whether `main` is where the map or the game says.
    pub(super) fn find_spawns(&mut self, player: &Player, linked: &LinkedLevels) -> bool {
        let Map { bounds, unit, .. } = *self.map;
        let (size, obstacles) = (player.size * unit, Obstacles::of(self));
        let near = |feet| obstacles.free_near(Rect::standing(feet, size));
        let stated = player.feet.map(|at| dvec2(at.x * unit, bounds.max.y - at.y * unit));
        let marked = self.start.map(|start| start.area.feet()).or(stated).and_then(near);
        let (center, above) = (bounds.center(), bounds.min.y - size.y - unit);
        let main = marked.or_else(|| obstacles.standing_room(size)).or_else(|| near(center));
        let main = ("main".into(), main.unwrap_or(Rect::standing(center.with_y(above), size)));
        let others = self.named_places(linked).filter_map(|(name, feet)| Some((name, near(feet)?)));
        // One too many is enough for the loader to refuse.
        let all = [main].into_iter().chain(others.take(limits::SPAWNS));
        let all = all.map(|(name, area)| (folded(&name), (name.into(), area)));
        self.spawns = all.unique_by(|it| it.0.clone()).collect();
        marked.is_some()
    }

    /// The name of each spawn but `main`, and where its feet should be.
    fn named_places(&self, linked: &LinkedLevels) -> impl Iterator<Item = (String, DVec2)> {
        let mut places = Vec::new();
        for (item, object) in self.items.iter().filter_map(|it| Some((it, it.object?))) {
            let (bounds, role) = (object.outline.bounds(), &item.guess.role);
            let may_be = *role == Role::Exit || *role == Role::Decoration && item.is_within(0.0);
            let is_spawn = *role == Role::Start || may_be && places.len() + 1 < NAMED_POINTS;
            let named = self.id(&object.key).filter(|_| is_spawn).map(String::from);
            let link = linked.contains_key(&*object.key).then(|| link_name(&object.key));
            places.extend(named.into_iter().chain(link).dedup().map(|name| (name, bounds.feet())));
        }
        for (_, door) in &self.doors {
            if let Some(&Value::Point(middle)) = destination(&door.metadata) {
                places.push((point_name(door), middle + dvec2(0.0, self.map.unit / 2.0)));
            }
        }
        places.into_iter()
    }

    pub(super) fn has_spawn(&self, name: &str) -> bool {
        self.spawns.contains_key(&folded(name))
    }
}
