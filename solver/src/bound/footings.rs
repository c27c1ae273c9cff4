//! Marking what a level does for the character, free bodies apart.

use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, Fixed, Side, Vector};

use super::abilities::Abilities;
use super::flood::TICK;
use super::map::Map;
use super::momentum::{loose_reach, moves_sideways, top_velocity};
use super::walls::Walls;
use crate::survey::{Motion, Thing};

/// The character's map of a level.
pub(super) fn chart(walls: &Walls, abilities: &Abilities, most_cells: usize) -> Map {
    let survey = walls.survey;
    let mut map = Map::new(walls, abilities.least, abilities.most, most_cells);
    for thing in survey.things.iter().filter(|thing| thing.traits.motion == Motion::Still) {
        mark_fixture(&mut map, walls, abilities, thing);
    }
    let reach = loose_reach(survey);
    for thing in &survey.things {
        let is_lift = matches!(thing.traits.motion, Motion::Routed | Motion::Endless);
        let reach = if is_lift && thing.traits.is_ground() { reach } else { Vector::ZERO };
        let zones = || survey.zones(thing).into_iter().map(|zone| zone.swept(reach).swept(-reach));
        for zone in moves_sideways(survey, thing).then(zones).into_iter().flatten() {
            map.paint(map.meeting(zone), |cell| {
                (cell.boosts, cell.carries) = (true, cell.carries | is_lift)
            });
        }
        if is_lift {
            let rise = top_velocity(survey, thing).1;
            zones().for_each(|zone| mark_zone(&mut map, abilities, thing, zone, rise));
        }
        // An open edge with no room beyond it undoes a tick's fall, and so holds the character up.
        if thing.traits.is_door && survey.view(thing).spec().get("offset").is_some() {
            for zone in zones().map(|it| it.swept((0, abilities.mover.fall.fastest * TICK))) {
                map.paint(map.meeting(zone), |cell| cell.brakes = true);
            }
        }
    }
    map
}

fn mark_fixture(map: &mut Map, walls: &Walls, abilities: &Abilities, thing: &Thing) {
    let (traits, bounds) = (thing.traits, thing.bounds);
    // What comes and goes may appear around a respawn point, and leave the character on its top.
    let always_kills = traits.is_deadly && traits.is_lasting && !traits.is_gate;
    if always_kills && !traits.is_ground() {
        map.inside(bounds).for_each(|cell| map.cells[cell].is_fatal = true);
    }
    mark_throws(map, abilities, thing, bounds);
    if traits.solidity == Solidity::Open {
        return;
    }
    let (least, most) = (map.least, map.most);
    let bare = |side| walls.against(bounds, side, least, most).into_iter();
    if !always_kills {
        bare(Side::Top).for_each(|line| map.paint(line, |cell| cell.bears = true));
    }
    let has_grip = abilities.slides || abilities.wall_jump.is_some();
    for side in [Side::Left, Side::Right].into_iter().filter(|_| has_grip) {
        for line in bare(side) {
            map.paint(line, |cell| cell.brakes |= abilities.slides);
            if let Some((height, reach)) = abilities.wall_jump {
                map.paint(line.swept(side.by(reach)), |cell| cell.throw_at_least(height));
            }
        }
    }
    mark_corners(map, walls, abilities, bounds);
}

/// A head that is about to clip a solid's lower corner is nudged aside, which takes no time.
fn mark_corners(map: &mut Map, walls: &Walls, abilities: &Abilities, solid: Aabb) {
    let (size, step, reach) = (map.least, Fixed::STEP, abilities.corner_reach);
    let stride = abilities.peak.rise * TICK;
    for (x, inward) in [(solid.left - size.x, Side::Right), (solid.right, Side::Left)] {
        let beside = Aabb::at((x, solid.bottom - size.y), size);
        if reach > 0
            && walls.is_clear(beside.moved((0, step)))
            && walls.is_clear(beside.moved(inward.by(step)))
        {
            let below = Vector::new(0, size.y - map.most.y - stride);
            let area =
                Aabb::at(beside.position(), Vector::ZERO).swept(inward.by(reach)).swept(below);
            map.paint(area, |cell| cell.carries = true);
        }
    }
}

/// Allows for a moving thing being anywhere in `zone`, and rising at up to `rise` units a second.
pub(super) fn mark_zone(
    map: &mut Map,
    abilities: &Abilities,
    thing: &Thing,
    zone: Aabb,
    rise: f64,
) {
    mark_throws(map, abilities, thing, zone);
    if thing.traits.solidity == Solidity::Open {
        return;
    }
    let (wall_jump, wall_reach) = abilities.wall_jump.unzip();
    let widened = |area: Aabb, by: Fixed| area.swept((by, 0)).swept((-by, 0));
    let stride = abilities.peak.rise * TICK;
    // A head can be nudged around its lower corners.
    let undersides =
        Aabb { top: zone.top - thing.bounds.size().y - map.least.y, ..map.meeting(zone) };
    map.paint(widened(undersides, abilities.corner_reach).swept((0, -stride)), |cell| {
        cell.carries |= abilities.corner_reach > 0
    });
    map.paint(widened(map.meeting(zone), wall_reach.unwrap_or_default()), |cell| {
        cell.is_fatal = false;
        cell.brakes |= abilities.slides;
        wall_jump.into_iter().for_each(|height| cell.throw_at_least(height));
    });
    // Even a deadly one pushes the character for a tick, and is ground for one that is put down on it.
    let height = abilities.boosted_jump(rise);
    map.paint(map.meeting(zone), |cell| cell.throw_at_least(height));
}

/// Ladders, springs and things to stomp on, whether solid or not.
fn mark_throws(map: &mut Map, abilities: &Abilities, thing: &Thing, zone: Aabb) {
    let traits = thing.traits;
    if traits.is_ladder {
        // A moving ladder's top is ground, which lends its speed to a jump.
        let height = if traits.motion == Motion::Still { 0.0 } else { abilities.highest_throw() };
        map.paint(map.meeting(zone.grown(abilities.climb_speed * TICK)), |cell| {
            cell.throw_at_least(height)
        });
    }
    let stomp = traits.has_weak_head.then_some(abilities.stomp_height);
    for height in stomp.into_iter().chain(traits.spring_height) {
        map.paint(map.meeting(zone), |cell| cell.throw_at_least(height));
    }
}
