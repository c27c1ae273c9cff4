//! The speed that moving ground lends to a jump.
//!
//! A jump adds the ground's speed to the character's. With a short enough hop, a second jump can add it
//! again before the first has faded, and so on. Unless that is ruled out, there is no top speed.

use gamma_engine::blocks::{AirJump, Shooter};
use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, EntityRef, Fixed, Side, Vector};

use super::abilities::{Abilities, strongest_springs};
use super::flood::TICK;
use super::walls::Walls;
use crate::stock::{number, prefab_of};
use crate::survey::{Motion, Survey, Thing};

/// The most that the character can keep above its top speed, in units a second. It may be infinite.
pub(super) fn most_boost(survey: &Survey, abilities: &Abilities) -> f64 {
    let belts = survey.samples().map(|it| number(survey.view(it).spec(), "platform", "belt_speed"));
    let lifts =
        survey.things.iter().filter(|it| it.traits.motion != Motion::Free && it.traits.is_ground());
    let boost = belts.map(f64::abs).fold(0.0, f64::max)
        + lifts.map(|it| top_velocity(survey, it).0).fold(0.0, f64::max);

    let is_solid_body =
        |it: &&Thing| it.traits.motion == Motion::Free && it.traits.solidity != Solidity::Open;
    let bodies = || survey.samples().filter(is_solid_body);
    let can_ride = bodies().any(|body| abilities.can_ride(body));
    let builds_up = if boost > 0.0 {
        let meets_bodies = can_ride || (abilities.is_hardy && bodies().next().is_some());
        let seconds = boost / abilities.drag + TICK;
        meets_bodies
            || seconds > briefest_rise(survey, abilities)
            || may_hit_head(survey, abilities, boost, seconds)
    } else {
        // A spring may set a crate sliding.
        let is_pushed = strongest_springs(survey).1 > 0.0;
        can_ride && (is_pushed || bodies().any(|body| top_velocity(survey, body).0 > 0.0))
    };
    if builds_up { f64::INFINITY } else { boost }
}

/// The fewest seconds for which the character rises, with nothing overhead.
fn briefest_rise(survey: &Survey, abilities: &Abilities) -> f64 {
    let character = survey.world.character();
    let field = |block, name| number(character.spec(), block, name);
    let air_jump = character.block::<AirJump>().map(|_| field("air_jump", "air_jump_height"));
    let jumps = air_jump.into_iter().chain([field("character", "jump_height")]);
    let hops = jumps.map(|height| height * field("character", "jump_cut").powi(2));
    let springs = survey.samples().filter_map(|it| it.traits.spring_height);
    let stomp = Some(abilities.stomp_height).filter(|&height| height > 0.0);
    let lowest = hops.chain(springs).chain(stomp).fold(f64::INFINITY, f64::min);
    (2.0 * lowest / abilities.mover.gravity).sqrt()
}

/// Whether a ceiling or a door could end a jump from moving ground within so many `seconds`.
fn may_hit_head(survey: &Survey, abilities: &Abilities, boost: f64, seconds: f64) -> bool {
    let Abilities { least, most, mover, peak, .. } = *abilities;
    let run = most.x + (peak.run.max(mover.speed + boost) + boost) * (seconds + mover.extra_hang);
    let overhead = |zone: Aabb| zone.swept((run, most.y + peak.rise * seconds)).swept((-run, 0));
    let mut headroom = Vec::new();
    for ground in survey.things.iter().filter(|it| moves_sideways(survey, it)) {
        headroom.extend(survey.zones(ground).into_iter().map(|it| (ground.entity, overhead(it))));
    }
    let walls = Walls::new(survey, |_| false);
    let undersides = |thing: &Thing| match thing.traits.motion {
        _ if thing.traits.is_door && survey.view(thing).destination().is_some() => {
            survey.zones(thing)
        }
        _ if !thing.traits.solidity.stops_at(Side::Bottom) => Vec::new(),
        Motion::Still => {
            let bare = walls.against(thing.bounds, Side::Bottom, least, most).into_iter();
            bare.map(|line| line.moved((0, least.y)).swept((least.x, 0))).collect()
        }
        Motion::Routed | Motion::Endless => survey.zones(thing),
        Motion::Free => Vec::new(),
    };
    survey.things.iter().any(|ceiling| {
        let rooms =
            || headroom.iter().filter(|it| it.0 != ceiling.entity || ceiling.traits.is_door);
        undersides(ceiling).iter().any(|it| rooms().any(|(_, room)| room.overlaps(it)))
    })
}

/// The fastest that a thing moves by itself, across and up or down.
pub(super) fn top_velocity(survey: &Survey, thing: &Thing) -> (f64, f64) {
    let entity = survey.view(thing);
    let speed = || number(entity.spec(), "moveable", "speed");
    let Vector { x, y } = entity.velocity();
    match thing.traits.motion {
        Motion::Still => (0.0, 0.0),
        Motion::Routed => {
            let extent =
                Aabb::around(survey.zones(thing)).unwrap_or(thing.bounds).union(&thing.bounds);
            let travel = extent.size() - thing.bounds.size();
            // Each tick's movement is rounded to a step.
            let along = |travel: Fixed| if travel > 0 { speed() + 0.01 } else { 0.0 };
            (along(travel.x), along(travel.y))
        }
        _ if entity.has_tag("patrolling") || entity.has_tag("platformer") => {
            (speed().max(x.abs().into()), y.abs().into())
        }
        _ => (x.abs().into(), y.abs().into()),
    }
}

/// Whether it is a belt, or a lift that goes across.
pub(super) fn moves_sideways(survey: &Survey, thing: &Thing) -> bool {
    let is_belt = survey.view(thing).spec().get("belt_speed").is_some();
    thing.traits.motion != Motion::Free && (is_belt || top_velocity(survey, thing).0 > 0.0)
}

/// How far beyond a lift its push can reach through shots and other bodies that are not solid.
pub(super) fn loose_reach(survey: &Survey) -> Vector {
    let size = |entity: EntityRef| {
        entity.block::<Shooter>().and_then(|_| survey.world.prefab_size(&prefab_of(entity)))
    };
    let entities = survey.things.iter().map(|thing| survey.view(thing));
    let loose = entities.clone().filter(|it| it.is_body() && it.solidity() == Solidity::Open);
    let shots = entities.chain([survey.world.character()]).filter_map(size);
    loose.map(|it| it.bounds().size()).chain(shots).fold(Vector::ZERO, |sum, size| sum + size)
}
