//! Marks the map of the dynamic bodies with what static objects and lifts do for them.

use gamma_engine::{Aabb, EntityRef, Fixed, Side, Vector};

use crate::bound::map::Map;
use crate::bound::mover::TICK;
use crate::bound::walls::Walls;
use crate::info::{LevelInfo, Motion};
use crate::stock::number;

/// Marks what stays still. The character is at least `crouched` high.
pub(super) fn mark_statics(map: &mut Map, walls: &Walls, crouched: Fixed) {
    let (info, least, most) = (walls.info, map.least, map.most);
    for object in info.with_motion(Motion::Static) {
        let (role, bounds) = (object.role, object.bounds);
        if let Some(height) = role.spring_height {
            map.paint_throw(map.meeting(bounds), height);
        }
        if !role.is_ground() {
            continue;
        }
        let belt = belt_stride(info.view(object));
        let may_vanish = !role.is_permanent || (role.is_gate && !walls.has(object));
        for line in walls.against(bounds, Side::Top, least, most) {
            let line = line.swept((belt, 0)).swept((-belt, 0));
            map.paint_ground(line);
            map.paint(line, |cell| {
                cell.shifts |= belt > 0;
                cell.may_vanish |= may_vanish;
            });
        }
        let (side, Aabb { left, right, top, .. }) = (map.grid.side, bounds);
        // A cell that is taller than the character could hold the character between the wall and a body.
        if walls.has(object) && side <= crouched && bounds.size().x >= most.x + side * 2 {
            let line = Aabb::new(left + side, top, right - side - most.x, top);
            map.paint(line, |cell| cell.is_solid_below = true);
        }
    }
}

/// Marks where lifts may move a body, through a line of others that is `reach` long. Returns those areas.
pub(super) fn mark_lifts(map: &mut Map, info: &LevelInfo, reach: Vector) -> Vec<Aabb> {
    let mut areas = Vec::new();
    for object in info.lifts() {
        let role = object.role;
        if !role.is_ground() && role.spring_height.is_none() {
            continue;
        }
        let throw = role.spring_height.or((info.top_speed(object).1 > 0.0).then_some(0.0));
        for zone in info.zones(object) {
            let area =
                map.meeting(zone).grown(belt_stride(info.view(object))).swept(reach).swept(-reach);
            map.paint_ground(area);
            map.paint(area, |cell| cell.shifts = true);
            throw.into_iter().for_each(|height| map.paint_throw(area, height));
            areas.push(area);
        }
    }
    areas
}

/// How far past its end a belt can take a body.
fn belt_stride(entity: EntityRef) -> Fixed {
    (number(entity.spec(), "platform", "belt_speed").abs() * 2.0 * TICK).into()
}
