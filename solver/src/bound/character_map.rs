//! Marks the character's map with what static objects and lifts do for it.

use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, Fixed, Side, Vector};

use super::abilities::Abilities;
use super::flight::speed_for;
use super::flood::Budget;
use super::map::Map;
use super::mover::TICK;
use super::slopes;
use super::walls::Walls;
use crate::info::{Motion, Object};

/// A throw this high, in units, is not rounded to nothing.
const LEAST_RISE: f64 = 0.001;

/// The character's map of a level.
pub(super) fn build(walls: &Walls, abilities: &Abilities, budget: &Budget) -> Map {
    let info = walls.info;
    let mut map = Map::new(walls, abilities.least, abilities.most, budget);
    map.find_roofs(walls);
    for run in map.runs(info).filter(|run| run[0].role.motion == Motion::Static) {
        let bounds = Aabb::around(run.iter().map(|it| it.bounds)).expect("no run is empty");
        mark_static(&mut map, walls, abilities, &Object { bounds, ..run[0] });
        if run.len() > 1 {
            map.paint_ground(slopes::tops(run).swept((-map.most.x, 0)));
        }
    }
    let reach = info.nonsolid_reach();
    for lift in info.lifts() {
        let (shifts, rise) = (info.moves_sideways(lift), info.top_speed(lift).1);
        let reach = if lift.role.is_ground() { reach } else { Vector::ZERO };
        for zone in info.zones(lift).into_iter().map(|zone| zone.swept(reach).swept(-reach)) {
            mark_zone(&mut map, abilities, lift, zone, rise);
            if shifts {
                map.paint(map.meeting(zone), |cell| {
                    (cell.is_moving_ground, cell.shifts) = (true, true)
                });
            }
        }
    }
    // An open edge with no room beyond it undoes a tick's fall, and so holds the character up.
    let is_edge = |it: &&Object| info.destination(it).is_some_and(|to| to.offset.is_some());
    for zone in info.objects.iter().filter(is_edge).flat_map(|edge| info.zones(edge)) {
        let zone = zone.swept((0, abilities.mover.fall.fastest * TICK));
        map.paint(map.meeting(zone), |cell| cell.slows_fall = true);
    }
    map
}

fn mark_static(map: &mut Map, walls: &Walls, abilities: &Abilities, object: &Object) {
    let (role, bounds) = (object.role, object.bounds);
    // A deadly solid that can vanish may come back over a respawn point, and leave the character on its top.
    let always_kills = role.is_deadly && role.is_permanent && !role.is_gate;
    if always_kills && !role.is_ground() {
        map.inside(bounds).for_each(|cell| map.cells[cell].is_fatal = true);
    }
    if walls.info.moves_sideways(object) {
        map.paint(map.meeting(bounds), |cell| cell.is_moving_ground = true);
    }
    mark_throws(map, abilities, object, bounds);
    if role.solidity == Solidity::Open {
        return;
    }
    let (least, most) = (map.least, map.most);
    let bare = |side| walls.against(bounds, side, least, most).into_iter();
    if !always_kills {
        bare(Side::Top).for_each(|line| map.paint_ground(line));
    }
    let has_grip = abilities.slides || abilities.wall_reach.is_some();
    for side in [Side::Left, Side::Right].into_iter().filter(|_| has_grip) {
        for line in bare(side) {
            map.paint(line, |cell| cell.slows_fall |= abilities.slides);
            if let Some(reach) = abilities.wall_reach {
                map.paint_foothold(line.swept(side.by(reach)));
            }
        }
    }
    mark_corners(map, walls, abilities, bounds);
}

/// A head that is about to clip a solid's lower corner is nudged aside, which takes no time. A dash that
/// is about to clip an upper one is lifted onto the solid.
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
            map.paint(area, |cell| cell.shifts = true);
        }
        let level = Aabb::at((x, solid.top), size);
        if abilities.has_dash
            && walls.is_clear(level.moved((0, -step)))
            && walls.is_clear(level.moved(inward.by(step)))
        {
            map.paint_ground(Aabb::at(level.position(), Vector::ZERO).swept((0, -reach)));
        }
    }
}

/// Allows for a moving object being anywhere in `zone`, and rising at up to `rise` units a second.
pub(super) fn mark_zone(
    map: &mut Map,
    abilities: &Abilities,
    object: &Object,
    zone: Aabb,
    rise: f64,
) {
    mark_throws(map, abilities, object, zone);
    if object.role.solidity == Solidity::Open {
        return;
    }
    let widened = |area: Aabb, by: Fixed| area.swept((by, 0)).swept((-by, 0));
    let stride = abilities.peak.rise * TICK;
    // A head can be nudged around its lower corners.
    let undersides =
        Aabb { top: zone.top - object.bounds.size().y - map.least.y, ..map.meeting(zone) };
    map.paint(widened(undersides, abilities.corner_reach).swept((0, -stride)), |cell| {
        cell.shifts |= abilities.corner_reach > 0
    });
    let beside = widened(map.meeting(zone), abilities.wall_reach.unwrap_or_default());
    if abilities.wall_reach.is_some() {
        map.paint_foothold(beside);
    }
    map.paint(beside, |cell| {
        cell.is_fatal = false;
        cell.slows_fall |= abilities.slides;
    });
    // Even a deadly one pushes the character for a tick, and is ground for one that is put down on it.
    map.paint_throw(map.meeting(zone), abilities.boosted_jump(rise));
}

/// Marks ladders, springs and things to stomp on, whether solid or not.
fn mark_throws(map: &mut Map, abilities: &Abilities, object: &Object, zone: Aabb) {
    let role = object.role;
    if role.is_ladder {
        // A moving ladder's top is ground, which lends its speed to a jump.
        let rise = if role.motion == Motion::Static { 0.0 } else { abilities.peak.rise };
        let area = map.meeting(zone.grown(abilities.climb_speed * TICK));
        map.paint_throw(area, abilities.height_for(rise));
    }
    let stomp = role.has_weak_head.then_some(abilities.stomp_height);
    for height in stomp.into_iter().chain(role.spring_height) {
        // The throw begins where the tick of the touch ends. A flight allows for that at its own speed.
        let faster = abilities.peak.rise - speed_for(height, abilities.mover.gravity);
        let area = map.meeting(zone).swept((0, faster.max(0.0) * TICK));
        // Only a rise ends coyote time.
        if height >= LEAST_RISE {
            map.paint_launch(area, height)
        } else {
            map.paint_throw(area, height)
        }
    }
}
