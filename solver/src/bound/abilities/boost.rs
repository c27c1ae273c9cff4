//! Limits the sideways speed that moving ground lends to a jump.
//!
//! A jump adds the ground's speed to the character's. After a short enough hop, a second jump can add
//! it again before the first has faded, and so on. Unless that is ruled out, there is no top speed.

use gamma_engine::blocks::AirJump;
use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, Side};

use super::Abilities;
use crate::bound::mover::TICK;
use crate::bound::walls::Walls;
use crate::info::{LevelInfo, Motion, Object};
use crate::stock::number;

/// The most that the character can keep above its top speed, in units a second. It may be infinite.
pub(super) fn most_boost(info: &LevelInfo, abilities: &Abilities) -> f64 {
    let belts =
        info.one_per_spec().map(|it| number(info.view(it).spec(), "platform", "belt_speed"));
    let lifts = info.lifts().filter(|it| it.role.is_ground()).map(|it| info.top_speed(it).0);
    let boost = belts.map(f64::abs).fold(0.0, f64::max) + lifts.fold(0.0, f64::max);
    let bodies =
        || info.with_motion(Motion::Dynamic).filter(|it| it.role.solidity != Solidity::Open);
    let can_ride = bodies().any(|body| abilities.can_ride(body));
    let builds_up = if boost > 0.0 {
        let meets_bodies = can_ride || (abilities.survives_harm && bodies().next().is_some());
        let seconds = boost / abilities.drag + TICK;
        meets_bodies
            || seconds > shortest_rise(info, abilities)
            || may_hit_head(info, abilities, boost, seconds)
    } else {
        // A spring may set a crate sliding.
        let is_pushed = info.strongest_springs().1 > 0.0;
        can_ride && (is_pushed || bodies().any(|body| info.top_speed(body).0 > 0.0))
    };
    if builds_up { f64::INFINITY } else { boost }
}

/// The fewest seconds for which the character rises, with nothing overhead.
fn shortest_rise(info: &LevelInfo, abilities: &Abilities) -> f64 {
    let character = info.world.character();
    let field = |block, name| number(character.spec(), block, name);
    let air_jump = character.block::<AirJump>().map(|_| field("air_jump", "air_jump_height"));
    let jumps = air_jump.into_iter().chain([field("character", "jump_height")]);
    let hops = jumps.map(|height| height * field("character", "jump_cut").powi(2));
    let springs = info.one_per_spec().filter_map(|it| it.role.spring_height);
    let stomp = Some(abilities.stomp_height).filter(|&height| height > 0.0);
    let lowest = hops.chain(springs).chain(stomp).fold(f64::INFINITY, f64::min);
    (2.0 * lowest / abilities.mover.gravity).sqrt()
}

/// Whether a ceiling or a door could end a jump from moving ground within so many `seconds`.
fn may_hit_head(info: &LevelInfo, abilities: &Abilities, boost: f64, seconds: f64) -> bool {
    let Abilities { least, most, mover, peak, .. } = *abilities;
    let run = most.x + (peak.run.max(mover.speed + boost) + boost) * (seconds + abilities.hang);
    let overhead = |zone: Aabb| zone.swept((run, most.y + peak.rise * seconds)).swept((-run, 0));
    let mut headroom = Vec::new();
    for ground in info.objects.iter().filter(|it| info.moves_sideways(it)) {
        headroom.extend(info.zones(ground).into_iter().map(|it| (ground.entity, overhead(it))));
    }
    let walls = Walls::new(info, |_| false);
    let undersides = |object: &Object| match object.role.motion {
        _ if info.destination(object).is_some() => info.zones(object),
        _ if !object.role.solidity.stops_at(Side::Bottom) => Vec::new(),
        Motion::Static => {
            let bare = walls.against(object.bounds, Side::Bottom, least, most).into_iter();
            bare.map(|line| line.moved((0, least.y)).swept((least.x, 0))).collect()
        }
        Motion::OnPath | Motion::Drifting => info.zones(object),
        Motion::Dynamic => Vec::new(),
    };
    info.objects.iter().any(|ceiling| {
        let rooms = || headroom.iter().filter(|it| it.0 != ceiling.entity || ceiling.role.is_door);
        undersides(ceiling).iter().any(|it| rooms().any(|(_, room)| room.overlaps(it)))
    })
}
