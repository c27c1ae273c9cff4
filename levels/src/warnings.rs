//! What looks wrong in a game that was made from editors' maps, and so probably is a wrong guess.

use gamma_engine::{Aabb, EntityRef, Layers, World};
use itertools::Itertools;

use crate::{Loaded, Note};

/// How many things one warning lists.
const LISTED: usize = 6;

impl Loaded {
    /// Warnings about the levels that are Tiled or LDtk maps: a start with no ground under it, no
    /// goal, a coin in a wall, or a name that means nothing.
    ///
    /// This looks at every entity, so loading does not do it.
    pub fn map_warnings(&self) -> Vec<Note> {
        let maps = self.settings.places.iter().enumerate().filter(|(_, places)| places.is_map);
        let Some((_, first)) = maps.clone().next() else { return Vec::new() };
        let (mut warnings, mut has_goal) = (Vec::new(), false);
        for (level, places) in self.settings.places.iter().enumerate() {
            let Ok(game) = self.game.clone().starting_at(level) else { continue };
            let world = World::new(&game);
            let doors = || world.entities().filter(|entity| entity.has_tag("door"));
            let is_edge =
                |door: &EntityRef| door.destination().is_some_and(|to| to.offset.is_some());
            let is_teleport =
                |door: &EntityRef| door.destination().is_some_and(|to| to.level == level);
            has_goal |= doors().any(|door| !is_edge(&door) && !is_teleport(&door));
            if !places.is_map {
                continue;
            }
            let (me, name) = (world.character(), world.level_name());
            let mut warn = |message| warnings.push(Note::warning(places.file.clone(), message));
            let below = Aabb { bottom: Aabb::WORLD.bottom, ..me.bounds() };
            let is_caught =
                |it: EntityRef| it.has_tag("one_way") || it.has_tag("ladder") || is_edge(&it);
            let mut has_ground = me.solids_in(below).is_some();
            world.each_overlapping(below, Layers::ALL, |it, _| has_ground |= is_caught(it));
            if level == self.game.first_level() && !has_ground {
                warn(format!(
                    "there is no ground under the start, at {} in `{name}`",
                    at(me.bounds())
                ));
            }
            for (tag, what) in [("collectable", "coin"), ("door", "exit"), ("enemy", "enemy")] {
                let things = world.entities().filter(|it| it.has_tag(tag) && is_buried(*it));
                let buried =
                    things.filter(|it| !is_edge(it)).map(|it| at(it.bounds())).collect_vec();
                if !buried.is_empty() {
                    warn(format!("in `{name}`, a wall buries the {what} at {}", list(buried)));
                }
            }
        }
        if !has_goal {
            let message = "there is no goal: no `exit` leads out of its level";
            warnings.push(Note::warning(first.file.clone(), message));
        }
        let unknown = maps.flat_map(|(_, places)| &places.unknown).map(|(name, _)| name);
        let names = unknown.unique().map(|name| format!("`{name}`")).collect_vec();
        if !names.is_empty() {
            let message =
                format!("left as decoration, since Gamma does not know the name: {}", list(names));
            warnings.push(Note::warning(first.file.clone(), message));
        }
        warnings
    }
}

/// Whether something solid that can never move or break lies at its middle and at each corner.
fn is_buried(entity: EntityRef) -> bool {
    let Aabb { left, bottom, right, top } = entity.bounds();
    let (x, y) = ((right - left) / 8, (top - bottom) / 8);
    let corners = [left + x, right - x].into_iter().cartesian_product([bottom + y, top - y]);
    corners.map(Into::into).chain([entity.bounds().center()]).all(|point| {
        let (mut is_walled, area) = (false, Aabb::at(point, (0.001, 0.001)));
        entity.world_ref().each_overlapping(area, Layers::ALL, |other, _| {
            let yields =
                ["one_way", "breakable", "crumbling", "gate"].iter().any(|it| other.has_tag(it));
            is_walled |= other.has_tag("platform") && !other.is_body() && !yields;
        });
        is_walled
    })
}

fn at(bounds: Aabb) -> String {
    let [x, y] = [bounds.left, bounds.bottom].map(|it| (it.to_f64() * 1000.0).round() / 1000.0);
    format!("[{x}, {y}]")
}

fn list(items: Vec<String>) -> String {
    let more = items.len().checked_sub(LISTED + 1).map(|rest| format!(" and {} more", rest + 1));
    items.iter().take(LISTED).join(", ") + &more.unwrap_or_default()
}
