//! Marking what a level does for enemies and crates.

use gamma_engine::{Aabb, EntityRef, Fixed, Side, Vector};

use super::flood::TICK;
use super::map::Map;
use super::momentum::top_velocity;
use super::walls::Walls;
use crate::stock::number;
use crate::survey::{Motion, Survey, Thing};

/// The bodies' map of what stays still. The character is at least `crouched` high.
pub(super) fn chart(
    walls: &Walls,
    least: Vector,
    most: Vector,
    most_cells: usize,
    crouched: Fixed,
) -> Map {
    let (survey, mut map) = (walls.survey, Map::new(walls, least, most, most_cells));
    for thing in survey.things.iter().filter(|thing| thing.traits.motion == Motion::Still) {
        let (traits, bounds) = (thing.traits, thing.bounds);
        if let Some(height) = traits.spring_height {
            map.paint(map.meeting(bounds), |cell| cell.throw_at_least(height));
        }
        if !traits.is_ground() {
            continue;
        }
        let belt = belt_stride(survey.view(thing));
        let is_fickle = !traits.is_lasting || (traits.is_gate && !walls.has(thing));
        for line in walls.against(bounds, Side::Top, least, most) {
            map.paint(line.swept((belt, 0)).swept((-belt, 0)), |cell| {
                (cell.bears, cell.carries, cell.is_fickle) =
                    (true, cell.carries | (belt > 0), cell.is_fickle | is_fickle);
            });
        }
        let inner = map.grid.side + most.x;
        // In a cell taller than the character, that could be between the wall and a body.
        if walls.has(thing) && map.grid.side <= crouched && bounds.size().x >= inner + map.grid.side
        {
            let firm = Aabb::new(
                bounds.left + map.grid.side,
                bounds.top,
                bounds.right - inner,
                bounds.top,
            );
            map.paint(firm, |cell| cell.is_firm = true);
        }
    }
    map
}

/// Marks where lifts may move a body, through a line of others that is `reach` long. Returns those areas.
pub(super) fn mark_lifts(map: &mut Map, survey: &Survey, reach: Vector) -> Vec<Aabb> {
    let mut areas = Vec::new();
    let is_lift = |it: &&Thing| matches!(it.traits.motion, Motion::Routed | Motion::Endless);
    for thing in survey.things.iter().filter(is_lift) {
        let traits = thing.traits;
        if !traits.is_ground() && traits.spring_height.is_none() {
            continue;
        }
        let throw = traits.spring_height.or((top_velocity(survey, thing).1 > 0.0).then_some(0.0));
        for zone in survey.zones(thing) {
            let area =
                map.meeting(zone).grown(belt_stride(survey.view(thing))).swept(reach).swept(-reach);
            map.paint(area, |cell| {
                (cell.bears, cell.carries) = (true, true);
                throw.into_iter().for_each(|height| cell.throw_at_least(height));
            });
            areas.push(area);
        }
    }
    areas
}

/// How far past its end a belt can take a body.
fn belt_stride(entity: EntityRef) -> Fixed {
    (number(entity.spec(), "platform", "belt_speed").abs() * 2.0 * TICK).into()
}
